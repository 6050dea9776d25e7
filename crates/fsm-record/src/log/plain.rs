//! The value in a cell that is not text.

use super::time;
use crate::cell::{self, Numeral, Role};

/// A cell that is not text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlainCell {
    Empty,
    Bool(bool),
    Whole(i128),
    Decimal(f64, Option<DecimalMark>),
}

/// The decimal mark of a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecimalMark {
    pub is_comma: bool,
    /// It could as well set off thousands, as in `1,234`.
    pub is_doubtful: bool,
}

/// `None` if `cell`, which is trimmed, is text.
pub fn plain(cell: &str) -> Option<PlainCell> {
    if let Some(whole) = cell.parse().ok().filter(|_| cell != "-0") {
        return Some(PlainCell::Whole(whole));
    }
    let is_any = |words| cell::is_any(cell, words);
    match Numeral::split(cell) {
        Some(numeral) if numeral.is_whole() => numeral.whole().map(PlainCell::Whole),
        Some(numeral) => Some(PlainCell::Decimal(numeral.decimal()?, mark(&numeral))),
        None if cell::is_blank(cell) => Some(PlainCell::Empty),
        None if is_any(cell::TRUTHS) => Some(PlainCell::Bool(cell.eq_ignore_ascii_case("true"))),
        None if is_any(cell::NOT_NUMBERS) => Some(PlainCell::Decimal(f64::NAN, None)),
        None if is_any(cell::INFINITIES) => Some(PlainCell::Decimal(
            if cell.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY },
            None,
        )),
        None => None,
    }
}

fn mark(numeral: &Numeral) -> Option<DecimalMark> {
    let Numeral { grouped, mark, fraction, exponent, .. } = *numeral;
    Some(DecimalMark {
        is_comma: mark? == b',',
        is_doubtful: (1..=3).contains(&grouped.len())
            && !grouped.starts_with('0')
            && fraction.len() == 3
            && exponent.is_empty(),
    })
}

/// Whether `cell` could be a row's tick or time.
pub fn is_moment(cell: &str) -> bool {
    let cell = cell.trim();
    matches!(plain(cell), Some(PlainCell::Whole(_) | PlainCell::Decimal(..)))
        || time::of_date(cell).is_some()
}

impl Role {
    /// The text of `cell`, without an escape or the spaces around it.
    pub fn unescape(self, cell: &str) -> &str {
        cell.strip_prefix('\'').filter(|text| self.needs_escape(text)).unwrap_or(cell.trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_however_they_are_spelled() {
        let size = |cell| match plain(cell) {
            Some(PlainCell::Whole(whole)) => Some(whole as f64),
            Some(PlainCell::Decimal(number, _)) => Some(number),
            _ => None,
        };
        for cell in
            ["-1234.5", "−1234,5", "-1,234.50", "-1.234,5", "-1 234,5", "-1,2345E+03", "-001234.5"]
        {
            assert_eq!(size(cell), Some(-1234.5), "{cell}");
        }
        assert_eq!(size("+1,000,000"), Some(1e6));
        for cell in [
            "00e5",
            "010.000.000.001",
            "1.2.3",
            "1,2,3",
            "12 34",
            "1e",
            "3rd",
            "-",
            "1.5m",
            "10.0.0.1",
        ] {
            assert_eq!(size(cell), None, "{cell}");
        }
    }

    #[test]
    fn an_escape_is_undone_exactly() {
        for text in ["=1", "'=1", "''@", " a", "a ", "\tb", "'tis", "'", "5", "'5", "true", "-"] {
            for role in [Role::Name, Role::Value] {
                assert_eq!(role.unescape(&role.escape(text)), text);
            }
        }
    }
}
