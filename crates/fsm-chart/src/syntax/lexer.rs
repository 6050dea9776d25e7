//! Cuts text into tokens. It never fails: what is wrong with a token is for the parser to say.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword. Keywords are told apart by where they stand.
    Word,
    /// A number, with any suffix.
    Number,
    /// A string, plain or raw.
    Text,
    /// Punctuation or an operator.
    Symbol,
    /// A `//` or `/* */` comment, doc comments included.
    Comment,
    /// A string or comment that the text ends in.
    Unclosed,
    /// A character that the language has no use for.
    Stray,
}

/// What the parser found a token to be doing, where its text alone does not tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// A word read as a keyword.
    Keyword,
    /// An operator that clings to what follows: `-x`, `!x`, `.Child`.
    Prefix,
    /// A parenthesis that clings to the name before it.
    Arguments,
    /// The brace that opens a machine, a state or the layout.
    Body,
    /// The brace that opens an enum's variants.
    Variants,
    /// A brace of an `if` expression.
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// What it does. Only [`parse`](super::parse) fills this in.
    pub role: Role,
    pub span: Span,
}

const PAIRS: &[&str] =
    &["->", "::", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "=>"];
const SINGLES: &str = "{}()[],;:.#|=<>!+-*/%&^";

/// The tokens of `text`, comments included.
pub fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let Some(first) = rest.chars().next() else { return tokens };
        let (kind, length) = next_token(rest, first);
        let start = text.len() - rest.len();
        tokens.push(Token { kind, role: Role::Plain, span: Span::new(start, start + length) });
        rest = &rest[length..];
    }
}

/// What follows the `///` of `comment`, if it is a doc comment.
pub fn doc_text(comment: &str) -> Option<&str> {
    comment.strip_prefix("///").filter(|text| !text.starts_with('/'))
}

/// Whether `text` is exactly one name.
pub fn is_name(text: &str) -> bool {
    text != "_" && text.starts_with(starts_word) && word_length(text) == text.len()
}

fn next_token(rest: &str, first: char) -> (TokenKind, usize) {
    let closed = |kind, length: Option<usize>| {
        length.map_or((TokenKind::Unclosed, rest.len()), |n| (kind, n))
    };
    if rest.starts_with("//") {
        let line = rest.split('\n').next().unwrap_or(rest);
        (TokenKind::Comment, line.trim_end().len())
    } else if rest.starts_with("/*") {
        closed(TokenKind::Comment, block_comment_length(rest))
    } else if first == '"' {
        closed(TokenKind::Text, string_length(rest))
    } else if let Some(hashes) = raw_string_hashes(rest) {
        let closer = format!("\"{}", "#".repeat(hashes));
        let open = hashes + 2;
        closed(TokenKind::Text, rest[open..].find(&closer).map(|at| open + at + closer.len()))
    } else if let Some(raw) = rest.strip_prefix("r#").filter(|raw| raw.starts_with(starts_word)) {
        (TokenKind::Word, 2 + word_length(raw))
    } else if starts_word(first) {
        (TokenKind::Word, word_length(rest))
    } else if first.is_ascii_digit() {
        (TokenKind::Number, number_length(rest))
    } else if PAIRS.iter().any(|pair| rest.starts_with(pair)) {
        (TokenKind::Symbol, 2)
    } else if SINGLES.contains(first) {
        (TokenKind::Symbol, 1)
    } else {
        (TokenKind::Stray, first.len_utf8())
    }
}

fn starts_word(c: char) -> bool {
    c == '_' || is_xid_start(c)
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mut end = word_length(text);
    let is_whole = text[..end].bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    if let Some(fraction) = text[end..].strip_prefix('.')
        && is_whole
        && !fraction.starts_with(|c| c == '.' || starts_word(c))
    {
        end += 1 + word_length(fraction);
    }
    if let Some(exponent) = text[end..].strip_prefix(['+', '-'])
        && text[..end].ends_with(['e', 'E'])
        && !text.starts_with("0x")
    {
        end += 1 + word_length(exponent);
    }
    end
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

fn raw_string_hashes(text: &str) -> Option<usize> {
    let after_r = text.strip_prefix('r')?;
    let after_hashes = after_r.trim_start_matches('#');
    after_hashes.starts_with('"').then_some(after_r.len() - after_hashes.len())
}

fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut at = 0;
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Vec<&str> {
        tokenize(text).iter().map(|token| &text[token.span.range()]).collect()
    }

    #[test]
    fn numbers_keep_their_suffix_and_exponent() {
        assert_eq!(
            pieces("1.5s 1e-3 0xe-1 2.+1"),
            ["1.5s", "1e-3", "0xe", "-", "1", "2.", "+", "1"]
        );
    }

    #[test]
    fn comments_nest_and_strings_hide_them() {
        assert_eq!(
            pieces("/* a /* b */ */ r#\"x\"//\"# \"\\\"\" r#type // end\r\n"),
            ["/* a /* b */ */", "r#\"x\"//\"#", "\"\\\"\"", "r#type", "// end"]
        );
    }
}
