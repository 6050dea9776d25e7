//! Reads numbers and strings as Rust writes them.

/// A number as written, before its sign and its range are considered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Integer(u128),
    /// A number with a point, an exponent or the suffix `f32`.
    Float(f32),
    /// Exactly `numerator / denominator` seconds.
    Duration {
        /// The digits, without the point.
        numerator: u128,
        /// A power of ten.
        denominator: u128,
    },
}

impl Literal {
    /// Reads one number token, or says what is wrong with it.
    pub fn parse(written: &str) -> Result<Self, &'static str> {
        const MALFORMED: &str = "write a number such as `3`, `0.5`, `1.5s` or `100ms`";
        let digits = written.replace('_', "");
        if !written.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(MALFORMED);
        }
        for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
            if let Some(rest) = digits.strip_prefix(prefix) {
                return whole(rest.strip_suffix("i32").unwrap_or(rest), radix).ok_or(MALFORMED);
            }
        }
        if let Some(amount) = digits.strip_suffix("ms") {
            duration(amount, 1000)
        } else if let Some(amount) = digits.strip_suffix('s') {
            duration(amount, 1)
        } else if let Some(integer) = whole(digits.strip_suffix("i32").unwrap_or(&digits), 10) {
            Ok(integer)
        } else {
            match digits.strip_suffix("f32").unwrap_or(&digits).parse::<f32>() {
                Ok(float) if float.is_finite() => Ok(Self::Float(float)),
                Ok(_) => Err("the largest `f32` is about 3.4e38"),
                Err(_) => Err(MALFORMED),
            }
        }
    }

    /// The whole number, or the duration's ticks at `rate`, rounded up. `None` for a float.
    pub fn count(self, rate: u32) -> Option<u128> {
        match self {
            Self::Integer(value) => Some(value),
            Self::Float(_) => None,
            Self::Duration { numerator, denominator } => {
                Some((numerator * u128::from(rate)).div_ceil(denominator))
            }
        }
    }
}

fn whole(digits: &str, radix: u32) -> Option<Literal> {
    let is_whole = !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    is_whole.then(|| Literal::Integer(u128::from_str_radix(digits, radix).unwrap_or(u128::MAX)))
}

fn duration(amount: &str, per_second: u128) -> Result<Literal, &'static str> {
    // With this many, multiplying by any `u32` rate still fits a `u128`.
    const MAX_DIGITS: usize = 28;
    let (integer, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("{integer}{fraction}");
    match whole(&digits, 10) {
        Some(Literal::Integer(numerator)) if digits.len() <= MAX_DIGITS => Ok(Literal::Duration {
            numerator,
            denominator: per_second * 10_u128.pow(fraction.len() as u32),
        }),
        Some(_) => Err("a duration has at most 28 digits"),
        None => Err("write a duration such as `1.5s` or `100ms`"),
    }
}

/// The text of a string literal, or `None` if it is not one that Rust would take.
pub fn unquote(written: &str) -> Option<String> {
    let written = written.replace("\r\n", "\n");
    if let Some(raw) = written.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.to_owned());
    }
    let mut rest = written.strip_prefix('"')?.strip_suffix('"')?;
    let mut text = String::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        text.push_str(plain);
        let (meant, after) = unescape(escaped)?;
        text.extend(meant);
        rest = after;
    }
    Some(text + rest)
}

fn unescape(escaped: &str) -> Option<(Option<char>, &str)> {
    let code = |hex: &str| {
        let digits = hex.replace('_', "");
        digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(())?;
        char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
    };
    let (first, rest) = escaped.split_at_checked(1)?;
    let (meant, rest) = match first {
        "n" => ('\n', rest),
        "r" => ('\r', rest),
        "t" => ('\t', rest),
        "0" => ('\0', rest),
        "\\" | "\"" | "'" => (first.chars().next()?, rest),
        "\n" => return Some((None, rest.trim_start())),
        "x" => (code(rest.get(..2)?).filter(char::is_ascii)?, &rest[2..]),
        "u" => {
            let (hex, rest) = rest.strip_prefix('{')?.split_once('}')?;
            (code(hex)?, rest)
        }
        _ => return None,
    };
    Some((Some(meant), rest))
}

/// `text` as a string literal, for a label.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        // rustc refuses a literal that holds a raw change of text direction.
        let turns_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if matches!(c, '"' | '\\') || c.is_control() || turns_text {
            quoted.extend(c.escape_default());
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

/// Whether `c` has no look of its own: XML forbids it, or it moves the text around it.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line, with each invisible character written as its Rust escape.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if is_invisible(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_exact_and_round_up() {
        let ticks = |written, rate| Literal::parse(written).unwrap().count(rate).unwrap();
        assert_eq!(ticks("0.1s", 60), 6);
        assert_eq!(ticks("1.1s", 50), 55);
        assert_eq!(ticks("10ms", 60), 1);
        assert_eq!(ticks("1_000.5ms", 1000), 1001);
        assert_eq!(ticks("0s", 60), 0);
    }

    #[test]
    fn numbers_are_rusts() {
        assert_eq!(Literal::parse("0xff"), Ok(Literal::Integer(255)));
        assert_eq!(Literal::parse("1_000i32"), Ok(Literal::Integer(1000)));
        assert_eq!(Literal::parse("2f32"), Ok(Literal::Float(2.0)));
        assert_eq!(Literal::parse("1e-1"), Ok(Literal::Float(0.1)));
        for wrong in ["3m", "1u8", "0x", "1e99", "1e3s", "inf"] {
            assert!(Literal::parse(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn any_label_survives_quoting() {
        let label = "say \"hi\"\\\n\t\0 闲逛 it's \u{202e}";
        assert_eq!(unquote(&quote(label)).as_deref(), Some(label));
        assert_eq!(unquote("\"a\\\r\n   b\\x41\\u{1F600}\"").as_deref(), Some("abA😀"));
        assert_eq!(unquote("r#\"\"#\"#\"#").as_deref(), Some("\"#\"#"));
        assert_eq!(unquote("\"\\é\""), None);
    }
}
