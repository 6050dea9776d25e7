//! The canonical form. Only the space between tokens changes, so no comment can be lost.

use unicode_width::UnicodeWidthStr;

use crate::Diagnostics;
use crate::syntax::{Role, Token, TokenKind, parse};

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// `source` in the canonical form, or its syntax errors. Its line ends and any BOM are kept.
///
/// ```
/// let tidy = fsm_chart::format("machine M{state A{on tick{x+=1;}}}")?;
/// assert_eq!(tidy, "machine M {\n    state A {\n        on tick { x += 1; }\n    }\n}\n");
/// # Ok::<(), fsm_chart::Diagnostics>(())
/// ```
pub fn format(source: &str) -> Result<String, Diagnostics> {
    let parse = parse(source);
    if !parse.errors.is_empty() {
        return Err(Diagnostics::new(source, parse.errors));
    }
    let mut printer = Printer {
        source,
        tokens: &parse.tokens,
        out: String::new(),
        open: Vec::new(),
        line_start: 0,
        owes_break: false,
        mid_item: false,
        has_closed_body: false,
    };
    let mut next = 0;
    while next < parse.tokens.len() {
        next = printer.print(next);
    }
    let uses_crlf = source.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let text = printer.out + "\n";
    let text = if uses_crlf { text.replace('\n', "\r\n") } else { text };
    Ok(if source.starts_with('\u{feff}') { format!("\u{feff}{text}") } else { text })
}

struct Printer<'a> {
    source: &'a str,
    tokens: &'a [Token],
    out: String,
    /// The roles of the braces that are open over several lines.
    open: Vec<Role>,
    line_start: usize,
    /// The next token, unless it is a trailing comment, starts a line.
    owes_break: bool,
    /// Part of an item has been printed, so a line that starts now continues it.
    mid_item: bool,
    /// The last `}` ended a machine, a behaviour, a state or the layout.
    has_closed_body: bool,
}

impl<'a> Printer<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.source[token.span.range()])
    }

    fn is_comment(&self, at: usize) -> bool {
        self.tokens[at].kind == TokenKind::Comment
    }

    fn newlines_before(&self, at: usize) -> usize {
        let Some(previous) = at.checked_sub(1) else { return 0 };
        let next_start = self.tokens.get(at).map_or(self.source.len(), |token| token.span.start);
        self.source[self.tokens[previous].span.end..next_start].matches('\n').count()
    }

    /// Prints the token `at`, and any that go on one line with it. Returns the next to print.
    fn print(&mut self, at: usize) -> usize {
        if self.is_comment(at) {
            self.comment(at);
            return at + 1;
        }
        let text = self.text(at);
        if self.tokens[at].role == Role::Value {
            self.separate(at);
            self.push(at);
            self.owes_break = false;
            self.mid_item = true;
            return at + 1;
        }
        if text == "}" {
            self.has_closed_body = self.open.pop() == Some(Role::Body);
            self.owes_break = true;
            self.mid_item = false;
        }
        let follows_brace = at > 0 && self.text(at - 1) == "}";
        if follows_brace && (text == ";" || text == "else" && self.tokens[at].role == Role::Keyword)
        {
            self.owes_break = false;
        }
        self.separate(at);
        if text == "{" {
            if let Some((line, next)) = self.on_one_line(at) {
                self.out.push_str(&line);
                self.has_closed_body = self.tokens[at].role == Role::Body;
                self.owes_break = true;
                self.mid_item = false;
                return next;
            }
            self.open.push(self.tokens[at].role);
        }
        self.push(at);
        let ends_variant = text == "," && self.open.last() == Some(&Role::Variants);
        self.owes_break = ends_variant || matches!(text, "{" | "}" | ";" | "]");
        self.mid_item = !self.owes_break;
        at + 1
    }

    fn comment(&mut self, at: usize) {
        let owed = self.owes_break;
        let trails = at > 0 && self.newlines_before(at) == 0;
        self.owes_break = !trails;
        self.separate(at);
        self.push(at);
        let ends_line = self.text(at).starts_with("//") || self.newlines_before(at + 1) > 0;
        self.owes_break = ends_line || (trails && owed);
    }

    fn push(&mut self, at: usize) {
        let text = self.text(at);
        let mut lines = text.split('\n').peekable();
        while let Some(line) = lines.next() {
            if lines.peek().is_some() {
                self.out.push_str(line.trim_end_matches('\r'));
                self.out.push('\n');
                self.line_start = self.out.len();
            } else {
                self.out.push_str(line);
            }
        }
    }

    /// Writes what goes before the token `at`: a line break, a space or nothing.
    fn separate(&mut self, at: usize) {
        if at == 0 {
            return;
        }
        if !self.owes_break {
            return self.out.push_str(self.gap(at));
        }
        let at_edge = self.text(at - 1) == "{" || self.text(at) == "}" || self.mid_item;
        let between_sections = self.open.is_empty()
            && self.has_closed_body
            && self.text(at - 1) == "}"
            && self.text(at) != "}";
        if between_sections || (self.newlines_before(at) > 1 && !at_edge) {
            self.out.push('\n');
        }
        self.out.push('\n');
        self.line_start = self.out.len();
        self.out.push_str(&INDENT.repeat(self.open.len() + usize::from(self.mid_item)));
    }

    fn gap(&self, at: usize) -> &'static str {
        let (before, after) = (self.tokens[at - 1], self.tokens[at]);
        let clings = before.role == Role::Prefix
            || after.role == Role::Arguments
            || matches!(self.text(at - 1), "(" | "[" | "#" | "." | "::")
            || matches!(self.text(at), ")" | "]" | "," | ";" | ":" | "::")
            || (self.text(at) == "." && after.role != Role::Prefix)
            || (self.text(at - 1), self.text(at)) == ("{", "}");
        if clings && !self.is_comment(at) { "" } else { " " }
    }

    /// The braces that open at `open` as one line, if they may and do fit, and the token after them.
    fn on_one_line(&self, open: usize) -> Option<(String, usize)> {
        let is_branch =
            self.tokens[open].role == Role::Plain && self.open.last() == Some(&Role::Plain);
        let must_break = is_branch || self.tokens[open].role == Role::Body;
        let mut line = String::from("{");
        for at in open + 1..self.tokens.len() {
            let text = self.text(at);
            let is_value = self.tokens[at].role == Role::Value;
            if self.is_comment(at)
                || (text == "{" && !is_value)
                || (must_break && text != "}")
                || line.len() > 4 * WIDTH
            {
                return None;
            }
            line = line + self.gap(at) + text;
            if text == "}" && !is_value {
                let fits =
                    line == "{}" || self.out[self.line_start..].width() + line.width() <= WIDTH;
                return fits.then_some((line, at + 1));
            }
        }
        None
    }
}
