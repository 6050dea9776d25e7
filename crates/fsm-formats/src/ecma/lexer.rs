//! Cuts an expression into tokens.

/// Longer expressions are not translated, which bounds every recursion over one.
const MAX_TOKENS: usize = 1000;

/// Longest first. `++` and `--` are here so that they are not taken for two signs.
const SYMBOLS: &[&str] = &[
    "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "<", ">", "+", "-", "*", "/",
    "%", "!", "(", ")", ",", ".",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Integer(i32),
    Float(f32),
    Word(&'a str),
    Text(&'a str),
    Symbol(&'static str),
}

pub fn tokenize(code: &str) -> Option<Vec<Token<'_>>> {
    let mut rest = code.trim().trim_end_matches(';');
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (token, length) = next_token(rest, first).filter(|_| tokens.len() < MAX_TOKENS)?;
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Some(tokens)
}

fn next_token(rest: &str, first: char) -> Option<(Token<'_>, usize)> {
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        let length = number_length(rest);
        Some((number(&rest[..length])?, length))
    } else if is_in_word(first) {
        let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        Some((Token::Word(&rest[..length]), length))
    } else if matches!(first, '\'' | '"') {
        let (text, _) = rest[1..].split_once(first).filter(|(text, _)| !text.contains('\\'))?;
        Some((Token::Text(text), text.len() + 2))
    } else {
        let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol))?;
        Some((Token::Symbol(symbol), symbol.len()))
    }
}

fn is_in_word(c: char) -> bool {
    c == '$' || unicode_ident::is_xid_continue(c)
}

fn number_length(text: &str) -> usize {
    let is_exponent_sign = |at: usize, c: char| {
        matches!(c, '+' | '-') && text[..at].ends_with(['e', 'E']) && !text.starts_with("0x")
    };
    let end = text
        .char_indices()
        .find(|&(at, c)| !(is_in_word(c) || c == '.' || is_exponent_sign(at, c)));
    end.map_or(text.len(), |(at, _)| at)
}

fn number(written: &str) -> Option<Token<'static>> {
    if let Some(digits) = written.strip_prefix("0x") {
        i32::from_str_radix(digits, 16).ok().map(Token::Integer)
    } else if written.bytes().all(|byte| byte.is_ascii_digit()) {
        let may_be_octal = written.len() > 1 && written.starts_with('0');
        written.parse().ok().filter(|_| !may_be_octal).map(Token::Integer)
    } else {
        written.parse().ok().filter(|float: &f32| float.is_finite()).map(Token::Float)
    }
}
