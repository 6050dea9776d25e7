//! A document's strings as chart text. Each is refused unless it is only what its field says, so
//! that none can add to the chart's structure. `at` is the string's JSON pointer.

use super::Problem;
use crate::syntax::{TokenKind, is_name, parse_condition, quote, tokenize, visible};

pub fn name<'a>(at: &str, text: &'a str) -> Result<&'a str, Problem> {
    if text == "_" || is_name(text) {
        return Ok(text);
    }
    let help = "a name is a Rust identifier; free text goes in `label`";
    Err(Problem::new(at, format!("{text:?} is not a name"), help))
}

pub fn names(at: &str, list: &[String], separator: &str) -> Result<String, Problem> {
    let checked: Result<Vec<_>, _> = list.iter().map(|text| name(at, text)).collect();
    Ok(checked?.join(separator))
}

/// The name after `lead`, or nothing.
pub fn optional_name(at: &str, lead: &str, text: Option<&str>) -> Result<String, Problem> {
    text.map_or(Ok(String::new()), |text| Ok(format!("{lead}{}", name(at, text)?)))
}

/// The label after a space, or nothing.
pub fn label(text: Option<&str>) -> String {
    text.map(|text| format!(" {}", quote(text))).unwrap_or_default()
}

pub fn expression<'a>(at: &str, code: &'a str) -> Result<&'a str, Problem> {
    let tokens = tokenize(code);
    let has =
        |words: &[&str]| tokens.iter().any(|token| words.contains(&&code[token.span.range()]));
    let strays =
        tokens.iter().any(|token| matches!(token.kind, TokenKind::Comment | TokenKind::Unclosed))
            || has(&[";", "->", "for"])
            || has(&["{", "}", "if"]) && parse_condition(code, &[]).is_err();
    if strays || tokens.is_empty() {
        let help = "write it as in a chart, such as `hunger < 20`";
        return Err(Problem::new(at, "this is not one expression", help));
    }
    Ok(code)
}

/// `(a, name: b)`, or nothing if there are no `values`.
pub fn arguments(at: &str, values: &[String]) -> Result<String, Problem> {
    for value in values {
        let named = value
            .split_once(':')
            .filter(|(name, rest)| is_name(name.trim()) && !rest.starts_with(':'));
        expression(at, named.map_or(value, |(_, rest)| rest))?;
    }
    Ok(if values.is_empty() { String::new() } else { format!("({})", values.join(", ")) })
}

/// The statement or comment, with its ending and on a line of its own.
pub fn statement(at: &str, code: &str) -> Result<String, Problem> {
    let tokens = tokenize(code);
    let mut words = tokens.iter().map(|token| &code[token.span.range()]);
    let depth = words.try_fold(0_usize, |depth, word| match word {
        "{" => Some(depth + 1),
        "}" => depth.checked_sub(1),
        _ => Some(depth),
    });
    if depth != Some(0) || tokens.iter().any(|token| token.kind == TokenKind::Unclosed) {
        let help = "close every brace and comment that it opens, and no other";
        return Err(Problem::new(at, "this is not a whole statement", help));
    }
    Ok(terminated(code))
}

/// A statement or comment with its ending, on a line of its own.
pub fn terminated(code: &str) -> String {
    let tokens = tokenize(code);
    let last_word = tokens.iter().rfind(|token| token.kind != TokenKind::Comment);
    let ending = match (last_word.map(|token| &code[token.span.range()]), tokens.last()) {
        (None | Some(";"), _) => "",
        (Some("}"), _)
            if tokens
                .iter()
                .find(|it| it.kind != TokenKind::Comment)
                .is_some_and(|it| &code[it.span.range()] == "if") =>
        {
            ""
        }
        (_, Some(last)) if last.kind == TokenKind::Comment => "\n;",
        _ => ";",
    };
    format!("{}{ending}\n", code.trim())
}

/// A line of a comment that starts with `mark`, and that `line` cannot break out of.
pub fn comment(mark: &str, line: &str) -> String {
    format!("{mark} {}\n", Vec::from_iter(line.trim_end().split('\t').map(visible)).join("\t"))
}

/// The line of a `run`, a `choose`, a `score` or a `buffer`, of which `code` follows the keyword.
pub fn item(at: &str, keyword: &str, code: &str) -> Result<String, Problem> {
    let is_stray = |token: &crate::syntax::Token| {
        token.kind == TokenKind::Comment || &code[token.span.range()] == ";"
    };
    let line = format!("{keyword} {code};\n");
    if tokenize(code).iter().any(is_stray)
        || !crate::syntax::parse(&format!("behaviour B {{ {line} }}")).errors.is_empty()
    {
        let help = format!("write what follows `{keyword}` in a chart, without the `;`");
        return Err(Problem::new(at, format!("this is not one `{keyword}`"), help));
    }
    Ok(line)
}
