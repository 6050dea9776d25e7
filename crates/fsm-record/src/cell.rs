//! How a table's cells are spelled. Traces are written and logs are read by the same rules.

use std::borrow::Cow;

/// Stands for the state of a stopped machine, and for a variable that a new chart does not have.
/// An empty cell would mean "as before".
pub const NOTHING: &str = "(none)";

/// The doc comment of a chart that was inferred from a log. Its labels are the log's own words.
pub const INFERRED: &str = "Inferred from a log.";

/// The doc comment of a state that an inferred chart needs, and the log does not name.
pub const IMPLIED: &str = "Not named in the log.";

pub const TRUTHS: &[&str] = &["true", "false"];
pub const NOT_NUMBERS: &[&str] = &["nan", "-nan", "-nan(ind)"];
pub const INFINITIES: &[&str] =
    &["inf", "-inf", "infinity", "-infinity", "+inf", "+infinity", "∞", "-∞", "+∞"];

pub fn is_any(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn is_blank(cell: &str) -> bool {
    is_any(cell, &["", "null", "n/a", "#n/a"]) || cell == "NA"
}

/// Whether a log's reader takes `cell` for text.
fn is_text(cell: &str) -> bool {
    match Numeral::split(cell) {
        Some(numeral) if numeral.is_whole() => numeral.whole().is_none(),
        Some(numeral) => numeral.decimal().is_none(),
        None => {
            !is_blank(cell)
                && !is_any(cell, &[TRUTHS, NOT_NUMBERS, INFINITIES].concat())
                && vector(cell).is_none()
        }
    }
}

/// The two to four numbers of `(1.0, 2.0)`, `[1, 2]` or `Vector2(1, 2)`.
pub fn vector(cell: &str) -> Option<Vec<&str>> {
    let brackets = [('(', ')'), ('[', ']'), ('<', '>')];
    let (ty, inside) = brackets
        .into_iter()
        .find_map(|(open, close)| cell.strip_suffix(close)?.split_once(open))?;
    let is_type = ty.is_empty() || ty.to_lowercase().contains("vec") || ty.starts_with("float");
    // With decimal commas, a space or a semicolon parts them.
    let separator = [";", ", ", ","].into_iter().find(|it| inside.contains(it))?;
    let numbers = Vec::from_iter(inside.splitn(5, separator).map(str::trim));
    let is_number = |it: &&str| {
        !it.contains(['(', '[', '<']) && !is_blank(it) && !is_any(it, TRUTHS) && !is_text(it)
    };
    (is_type && numbers.len() <= 4 && numbers.iter().all(is_number)).then_some(numbers)
}

/// The `1` of an agent that is called `1.0`.
pub fn without_zero_fraction(name: &str) -> Option<&str> {
    let (whole, fraction) = name.split_once(['.', ','])?;
    (whole.parse::<i64>().is_ok() && matches!(fraction, "0" | "00" | "000000")).then_some(whole)
}

/// The parts of what may be a number, such as `-1.234,5e3`.
pub struct Numeral<'a> {
    is_negative: bool,
    unsigned: &'a str,
    pub grouped: &'a str,
    pub mark: Option<u8>,
    pub fraction: &'a str,
    pub exponent: &'a str,
}

impl<'a> Numeral<'a> {
    pub fn split(cell: &'a str) -> Option<Self> {
        let negated = cell.strip_prefix(['-', '−']);
        let unsigned = negated.or_else(|| cell.strip_prefix('+')).unwrap_or(cell);
        match unsigned.as_bytes() {
            // `00e5` is a code.
            [b'0', b'0'..=b'9', ..] if unsigned.contains(['e', 'E']) => return None,
            [b'0'..=b'9', ..] | [b'.' | b',', b'0'..=b'9', ..] => {}
            _ => return None,
        }
        let digits_end = unsigned.find(['e', 'E']).unwrap_or(unsigned.len());
        let (digits, exponent) = unsigned.split_at(digits_end);
        let last_mark = digits.rfind(['.', ',']);
        let mark_at = last_mark.filter(|&at| !digits[..at].contains(&digits[at..=at]));
        let (grouped, fraction) =
            mark_at.map_or((digits, ""), |at| (&digits[..at], &digits[at + 1..]));
        let mark = mark_at.map(|at| digits.as_bytes()[at]);
        Some(Self { is_negative: negated.is_some(), unsigned, grouped, mark, fraction, exponent })
    }

    /// No whole number is `-0`.
    pub fn is_whole(&self) -> bool {
        let is_negative_zero = self.is_negative && self.unsigned == "0";
        self.mark.is_none() && self.exponent.is_empty() && !is_negative_zero
    }

    pub fn whole(&self) -> Option<i128> {
        let size: i128 = ungrouped(self.grouped)?.parse().ok()?;
        Some(if self.is_negative { -size } else { size })
    }

    pub fn decimal(&self) -> Option<f64> {
        let whole = ungrouped(self.grouped)?;
        let Self { fraction, exponent, .. } = self;
        let respelled = |_| format!("{whole}.{fraction}{exponent}").parse();
        let size: f64 = self.unsigned.parse().or_else(respelled).ok()?;
        Some(if self.is_negative { -size } else { size })
    }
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
    /// The name of a column or a state.
    Name,
    Agent,
    /// A value, which could also be taken for a number.
    Value,
}

impl Role {
    /// Whether a spreadsheet would run `text` as a formula, or a log's reader take it for another.
    pub fn needs_escape(self, text: &str) -> bool {
        let text = text.trim_start_matches('\'');
        text.starts_with(['=', '+', '-', '@'])
            || text.trim() != text
            || (self == Self::Agent && without_zero_fraction(text).is_some())
            || (self == Self::Value && !text.is_empty() && !is_text(text))
    }

    /// Puts a `'` before a text that needs one to stay as it is.
    pub fn escape(self, text: &str) -> Cow<'_, str> {
        match self.needs_escape(text) {
            true => format!("'{text}").into(),
            false => text.into(),
        }
    }
}
