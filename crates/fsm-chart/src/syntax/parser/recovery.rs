//! Reads what stands between braces, and finds its feet again after an error.

use super::{Parsed, Parser, Reported, normalise};
use crate::syntax::{Token, TokenKind};
use crate::{Code, Diagnostic, Span};

/// How many more `{` than `}` there are among `tokens`.
pub(super) fn open_braces(text: &str, tokens: &[Token]) -> isize {
    let opened = |token: &Token| match &text[token.span.range()] {
        "{" => 1,
        "}" => -1,
        _ => 0,
    };
    tokens.iter().map(opened).sum()
}

impl Parser<'_> {
    /// Parses things up to the `}` that matches the `{` at `open`, recovering after each bad one.
    pub(super) fn braced<T>(
        &mut self,
        open: Span,
        starters: &[&str],
        mut parse: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Vec<T> {
        let mut parsed = Vec::new();
        let mut indent = None;
        loop {
            let is_left_open = self.missing_braces > 0
                && self.starts_line()
                && self.is_outdented(*indent.get_or_insert_with(|| self.indent_at(open)));
            if !is_left_open && self.eat("}") {
                break;
            }
            if is_left_open || self.at_end() || self.is_past_machine() {
                self.missing_braces -= 1;
                let error = Diagnostic::error(Code::Syntax, open, "this `{` is never closed");
                let swallowed =
                    self.tokens.last().is_some_and(|last| last.kind == TokenKind::Unclosed);
                if !swallowed {
                    self.report(error.help("add the `}` that ends it"));
                }
                break;
            }
            if self.eat(";") {
                continue;
            }
            let first = self.next;
            match parse(self) {
                Ok(thing) => parsed.push(thing),
                Err(Reported) => self.recover(first, starters),
            }
        }
        // Most hold one or two things, which are large, and a vector starts with room for four.
        parsed.shrink_to_fit();
        parsed
    }

    fn indent_at(&self, span: Span) -> usize {
        let line = self.text[..span.start].rsplit('\n').next().unwrap_or_default();
        line.len() - line.trim_start().len()
    }

    /// Whether the next token stands too far left to be inside a brace opened at `indent`.
    fn is_outdented(&self, indent: usize) -> bool {
        indent > 0 && self.indent_at(self.span()) + usize::from(self.at("}")) <= indent
    }

    /// Whether `layout {` or `test "…"` starts a line, which means that a brace above it is missing.
    fn is_past_machine(&self) -> bool {
        let is_section = self.at("layout") && self.second_is("{")
            || self.at("test") && matches!(self.ahead(1), Some((TokenKind::Text, _)));
        is_section && self.text[..self.span().start].ends_with('\n')
    }

    /// Skips what is left of the thing that began at token `first`.
    pub(super) fn recover(&mut self, first: usize, starters: &[&str]) {
        let text = self.text;
        let mut depth = open_braces(text, &self.tokens[first..self.next]);
        while !self.at_end() {
            let next_thing =
                self.next > first && starters.contains(&self.peek()) && self.starts_line();
            if depth <= 0 && (self.at("}") || next_thing) {
                break;
            }
            if self.kind() == Some(TokenKind::Unclosed) {
                self.expected("more");
            }
            depth += open_braces(text, &self.tokens[self.next..=self.next]);
            let ends = depth <= 0 && matches!(self.peek(), ";" | "}");
            self.take();
            if ends && !self.at("else") {
                break;
            }
        }
        if !self.halted {
            let words =
                self.tokens[first..self.next].iter().filter(|token| token.kind == TokenKind::Word);
            self.file.skipped_words.extend(words.map(|token| normalise(&text[token.span.range()])));
        }
    }
}
