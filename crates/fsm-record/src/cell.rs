//! What the text of a table's cell means. Traces are written and logs are read by the same rules.
#![cfg_attr(not(feature = "logs"), allow(dead_code))]

use std::borrow::Cow;

/// Stands for the state of a stopped machine, and for a variable that a new chart does not have.
/// An empty cell would mean "as before".
pub const NOTHING: &str = "(none)";

/// The doc comment of a chart that was inferred from a log. Its labels are the log's own words.
pub const INFERRED: &str = "Inferred from a log.";

/// The doc comment of a state that an inferred chart needs, and the log does not name.
pub const IMPLIED: &str = "Not named in the log.";

/// A cell that is not text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plain {
    Empty,
    Bool(bool),
    Whole(i128),
    Decimal(f64, Option<Mark>),
}

/// The decimal mark of a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub is_comma: bool,
    /// It could as well set off thousands, as in `1,234`.
    pub is_doubtful: bool,
}

/// `None` if `cell`, which is trimmed, is text.
pub fn plain(cell: &str) -> Option<Plain> {
    let is_any = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    number(cell).or_else(|| match () {
        () if is_any(&["", "null", "n/a", "#n/a"]) || cell == "NA" => Some(Plain::Empty),
        () if is_any(&["true", "false"]) => Some(Plain::Bool(is_any(&["true"]))),
        () if is_any(&["nan", "-nan", "-nan(ind)"]) => Some(Plain::Decimal(f64::NAN, None)),
        () if is_any(&["inf", "-inf", "infinity", "-infinity"]) => {
            Some(Plain::Decimal(cell.parse().ok()?, None))
        }
        () => None,
    })
}

fn number(cell: &str) -> Option<Plain> {
    let negated = cell.strip_prefix(['-', '−']);
    let unsigned = negated.or_else(|| cell.strip_prefix('+')).unwrap_or(cell);
    match unsigned.as_bytes() {
        // `00e5` is a code.
        [b'0', b'0'..=b'9', ..] if unsigned.contains(['e', 'E']) => return None,
        [b'0'..=b'9', ..] | [b'.' | b',', b'0'..=b'9', ..] => {}
        _ => return None,
    }
    let signed = |size: i128| if negated.is_some() { -size } else { size };
    if let Some(size) = unsigned.parse().ok().filter(|_| cell != "-0") {
        return Some(Plain::Whole(signed(size)));
    }
    let digits_end = unsigned.find(['e', 'E']).unwrap_or(unsigned.len());
    let (digits, exponent) = unsigned.split_at(digits_end);
    let last_mark = digits.rfind(['.', ',']);
    let mark_at = last_mark.filter(|&at| !digits[..at].contains(&digits[at..=at]));
    let (grouped, fraction) = mark_at.map_or((digits, ""), |at| (&digits[..at], &digits[at + 1..]));
    let whole = ungrouped(grouped)?;
    if mark_at.is_none() && exponent.is_empty() && cell != "-0" {
        return whole.parse().ok().map(signed).map(Plain::Whole);
    }
    let size: f64 =
        unsigned.parse().or_else(|_| format!("{whole}.{fraction}{exponent}").parse()).ok()?;
    let mark = mark_at.map(|at| Mark {
        is_comma: digits[at..].starts_with(','),
        is_doubtful: (1..=3).contains(&grouped.len())
            && !grouped.starts_with('0')
            && fraction.len() == 3
            && exponent.is_empty(),
    });
    Some(Plain::Decimal(if negated.is_some() { -size } else { size }, mark))
}

/// The digits of `1234567` or `1,234,567`.
fn ungrouped(text: &str) -> Option<Cow<'_, str>> {
    let Some(separator) = text.chars().find(|it| !it.is_ascii_digit()) else {
        return Some(text.into());
    };
    let fits = |(at, group): (usize, &str)| {
        let lengths = if at == 0 { 1..=3 } else { 3..=3 };
        lengths.contains(&group.len()) && group.bytes().all(|it| it.is_ascii_digit())
    };
    (!text.starts_with('0')
        && ".,'’ \u{a0}\u{202f}".contains(separator)
        && text.split(separator).enumerate().all(fits))
    .then(|| text.replace(separator, "").into())
}

/// Where a text stands in a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The name of a column, an agent or a state.
    Name,
    /// A value, which could also be taken for a number.
    Value,
}

impl Role {
    /// Whether a spreadsheet would run `text` as a formula, or a log's reader take it for another.
    fn needs_escape(self, text: &str) -> bool {
        let text = text.trim_start_matches('\'');
        text.starts_with(['=', '+', '-', '@'])
            || text.trim() != text
            || (self == Self::Value && !text.is_empty() && plain(text).is_some())
    }

    /// Puts a `'` before a text that needs one to stay as it is.
    pub fn escape(self, text: &str) -> Cow<'_, str> {
        match self.needs_escape(text) {
            true => format!("'{text}").into(),
            false => text.into(),
        }
    }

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
            Some(Plain::Whole(whole)) => Some(whole as f64),
            Some(Plain::Decimal(number, _)) => Some(number),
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
