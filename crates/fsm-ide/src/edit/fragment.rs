//! Lines of a chart with their indentation taken off, ready to be put in at any depth.

use fsm_chart::Span;
use fsm_chart::syntax::{TokenKind, tokenize};

use super::Document;
use super::rewrite::Snippet;

#[derive(Clone, Debug, Default)]
pub struct Fragment(Vec<Line>);

#[derive(Clone, Debug)]
struct Line {
    text: String,
    /// Where the old text had it.
    origin: Option<Span>,
    /// It starts inside a label, where spaces are part of the text.
    is_in_string: bool,
}

impl Fragment {
    pub fn new(text: &str) -> Self {
        Self::cut(text, "", None)
    }

    /// The old text at `span`, which is moving.
    pub fn lifted(old: &Document, span: Span) -> Self {
        Self::cut(old.slice(span), old.indent_at(span.start), Some(span.start))
    }

    /// A copy of the text at `span`.
    pub fn copied(from: &Document, span: Span) -> Self {
        Self::cut(from.slice(span), from.indent_at(span.start), None)
    }

    fn cut(text: &str, indent: &str, origin: Option<usize>) -> Self {
        let tokens = tokenize(text);
        let mut start = 0;
        let lines = text.split('\n').map(|raw| {
            let around = tokens.get(tokens.partition_point(|token| token.span.end <= start));
            let is_in_string =
                around.is_some_and(|it| it.kind == TokenKind::Text && it.span.start < start);
            let bare = raw.strip_prefix(indent).filter(|_| !is_in_string).unwrap_or(raw);
            let from = origin.map(|origin| origin + start + raw.len() - bare.len());
            start += raw.len() + 1;
            let text = bare.strip_suffix('\r').unwrap_or(bare).to_owned();
            Line { origin: from.map(|from| Span::new(from, from + text.len())), text, is_in_string }
        });
        Self(lines.collect())
    }

    /// Adds the lines of `other` below these.
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// `head`, and these lines in braces, indented by `unit`.
    pub fn inside(mut self, head: &str, unit: &str) -> Self {
        for line in self.0.iter_mut().filter(|line| !line.is_in_string && !line.text.is_empty()) {
            line.text.insert_str(0, unit);
            line.origin = None;
        }
        let mut all = Self::new(&format!("{head} {{"));
        all.extend(self);
        all.extend(Self::new("}"));
        all
    }

    /// Whether other text may follow it on its line.
    pub fn fits_inline(&self) -> bool {
        matches!(&self.0[..], [only] if !only.text.contains("//"))
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// The text, for a place where the first line's indentation is there already.
    pub fn render(&self, indent: &str, newline: &str) -> Snippet {
        let mut out = Snippet::default();
        for (at, line) in self.0.iter().enumerate() {
            if at > 0 {
                out.push(newline);
                out.push(if line.is_in_string || line.text.is_empty() { "" } else { indent });
            }
            match line.origin {
                Some(origin) => out.push_from(&line.text, origin),
                None => out.push(&line.text),
            }
        }
        out
    }
}
