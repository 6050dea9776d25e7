//! A block's text, cut into its statements.

use fsm_chart::syntax::{TokenKind, tokenize};
use fsm_chart::{Chart, Span};

/// A statement without its `;`, or a comment between two.
pub struct Statement {
    pub span: Span,
    pub is_comment: bool,
}

/// What stands in the block at `span`, whose braces it includes.
pub fn statements(chart: &Chart, span: Span) -> Vec<Statement> {
    let inside = span.start + 1;
    let text = &chart.source[inside..span.end - 1];
    let tokens = tokenize(text);
    let mut found = Vec::new();
    let mut add = |start: usize, end: usize, is_comment| {
        found.push(Statement { span: Span::new(inside + start, inside + end), is_comment });
    };
    let mut start = None;
    let mut is_if = false;
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        let goes_on = || {
            let next = tokens[at + 1..].iter().find(|next| next.kind != TokenKind::Comment);
            // The braces of an `if` in a condition are followed by more of that.
            next.is_some_and(|next| match &text[next.span.range()] {
                ";" => false,
                "else" | "as" => true,
                _ => next.kind == TokenKind::Symbol,
            })
        };
        let word = &text[token.span.range()];
        depth += i32::from(word == "{") - i32::from(word == "}");
        match (start, word) {
            (None, _) if token.kind == TokenKind::Comment => {
                add(token.span.start, token.span.end, true);
            }
            (None, ";") => {}
            (None, _) => {
                start = Some(token.span.start);
                is_if = word == "if";
            }
            (Some(first), ";" | "}") if depth == 0 && (word == ";" || is_if && !goes_on()) => {
                add(
                    first,
                    if word == ";" { tokens[at - 1].span.end } else { token.span.end },
                    false,
                );
                start = None;
            }
            _ => {}
        }
    }
    if let Some((first, last)) = start.zip(tokens.last()) {
        add(first, last.span.end, false);
    }
    found
}
