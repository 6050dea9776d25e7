//! Adds and removes whole items, in the indentation and line ends that the text already has.

use fsm_chart::syntax::ast::{Item, ItemKind};
use fsm_chart::syntax::{Token, TokenKind, doc_text};
use fsm_chart::{Span, StateId};

use super::Document;
use super::fragment::Fragment;
use super::rewrite::{Rewrite, Snippet};

/// The kinds of item, in the order that they usually stand in a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Uses,
    Rate,
    Consts,
    Enums,
    Vars,
    Events,
    Functions,
    Initial,
    Hooks,
    Run,
    Rows,
    States,
}

impl Section {
    fn of(item: &Item) -> Self {
        match item.kind {
            ItemKind::Rate(_) => Self::Rate,
            ItemKind::Use(_) => Self::Uses,
            ItemKind::Run(_)
            | ItemKind::Choose(_)
            | ItemKind::Score(_)
            | ItemKind::Buffer(_)
            | ItemKind::Always(_) => Self::Run,
            ItemKind::Const(_) | ItemKind::Preset(_) => Self::Consts,
            ItemKind::Enum(_) => Self::Enums,
            ItemKind::Var(_) => Self::Vars,
            ItemKind::Event(_) => Self::Events,
            ItemKind::Function(_) | ItemKind::Task(_) => Self::Functions,
            ItemKind::Initial(_) => Self::Initial,
            ItemKind::Hook(..) => Self::Hooks,
            ItemKind::Row(_) => Self::Rows,
            ItemKind::State(_) | ItemKind::Behaviour(_) | ItemKind::Test(_) => Self::States,
        }
    }
}

const SPACES: [char; 2] = [' ', '\t'];

impl Document {
    /// The line end that the text uses.
    pub fn newline(&self) -> &'static str {
        let first = self.text().split_once('\n');
        if first.is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
    }

    /// One level of the text's indentation.
    pub fn indent_unit(&self) -> &str {
        let chart = &self.chart;
        let nested = chart.state_ids().skip(1).find(|&it| !chart.is_definition(it));
        let first = nested.map(|it| chart[it].decl.span).filter(|&it| self.holds(it));
        let indent = first.map(|span| self.indent_at(span.start));
        indent.filter(|indent| !indent.is_empty()).unwrap_or("    ")
    }

    /// The spaces that start the line of `offset`.
    pub(super) fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text()[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches(SPACES).len()]
    }

    fn line_start(&self, offset: usize) -> usize {
        let text = self.text();
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        text[..offset].rfind('\n').map_or(first.min(offset), |newline| newline + 1)
    }

    /// Where the line of `offset` ends, before any line end.
    fn line_end(&self, offset: usize) -> usize {
        offset + self.text()[offset..].lines().next().map_or(0, str::len)
    }

    fn next_line(&self, offset: usize) -> usize {
        self.text()[offset..].find('\n').map_or(self.text().len(), |at| offset + at + 1)
    }

    fn is_blank(&self, from: usize, to: usize) -> bool {
        self.text()[from..to].trim().is_empty()
    }

    pub(super) fn starts_line(&self, offset: usize) -> bool {
        self.is_blank(self.line_start(offset), offset)
    }

    fn ends_line(&self, offset: usize) -> bool {
        self.is_blank(offset, self.line_end(offset))
    }

    /// The comments just before `offset`, the nearest first.
    pub(super) fn comments_before(&self, offset: usize) -> impl Iterator<Item = Span> {
        let earlier = &self.tokens()[..self.tokens().partition_point(|it| it.span.start < offset)];
        earlier.iter().rev().map_while(comment)
    }

    pub(super) fn is_doc(&self, comment: Span) -> bool {
        doc_text(self.slice(comment)).is_some()
    }

    /// `span`, and a comment that finishes its line.
    fn with_trailing_comment(&self, span: Span) -> Span {
        let next = self.tokens().get(self.tokens().partition_point(|it| it.span.start < span.end));
        let trailing = next.and_then(comment).filter(|&comment| {
            comment.start <= self.line_end(span.end) && self.ends_line(comment.end)
        });
        trailing.map_or(span, |comment| span.to(comment))
    }

    /// The item at `span` with what goes when it is deleted. A plain comment above it stays, since
    /// it may be a heading for more than this item.
    fn with_docs(&self, span: Span) -> Span {
        let first = self.comments_before(span.start).filter(|&it| self.is_doc(it)).last();
        self.with_trailing_comment(first.unwrap_or(span).to(span))
    }

    /// The item at `span` with the comments that go along when it moves.
    pub(super) fn with_comments(&self, span: Span) -> Span {
        let mut whole = self.with_docs(span);
        for comment in self.comments_before(whole.start) {
            let is_just_above = self.next_line(comment.end) >= self.line_start(whole.start);
            if !is_just_above || !self.starts_line(comment.start) {
                break;
            }
            whole = comment.to(whole);
        }
        whole
    }
}

fn comment(token: &Token) -> Option<Span> {
    (token.kind == TokenKind::Comment).then_some(token.span)
}

impl Rewrite<'_> {
    /// Removes the item at `span`, with its docs.
    pub fn remove(&mut self, span: Span) {
        self.erase(self.old.with_docs(span));
    }

    /// Removes the item at `span` with its comments, and gives them to put elsewhere.
    pub fn lift(&mut self, span: Span) -> Fragment {
        let whole = self.old.with_comments(span);
        self.erase(whole);
        Fragment::lifted(self.old, whole)
    }

    /// Removes `span`, and the lines or spaces that it alone needed.
    pub fn erase(&mut self, span: Span) {
        let old = self.old;
        let text = self.old.text();
        if !old.ends_line(span.end) {
            let end = text.len() - text[span.end..].trim_start_matches(SPACES).len();
            return self.replace(Span::new(span.start, end), "");
        }
        if !old.starts_line(span.start) {
            let start = text[..span.start].trim_end_matches(SPACES).len();
            return self.replace(Span::new(start, span.end), "");
        }
        let (mut start, mut end) = (old.line_start(span.start), old.next_line(span.end));
        let above =
            old.line_start(text[..start].trim_end_matches('\u{feff}').len().saturating_sub(1));
        let is_blank_above = old.is_blank(above, start);
        let is_blank_below = old.ends_line(end);
        if is_blank_above && end == text.len() {
            start = above;
        } else if is_blank_below && (is_blank_above || text[..start].trim_end().ends_with('{')) {
            end = old.next_line(end);
        } else if is_blank_above && text[end..].trim_start().starts_with('}') {
            start = above;
        }
        self.replace(Span::new(start, end), "");
    }

    /// Adds `new` to the body of `owner`, after the others of its section.
    pub fn add(&mut self, owner: StateId, section: Section, new: &Fragment) {
        let old = self.old;
        let written = self.old.state(owner);
        let whole = old.chart[owner].decl.span;
        let is_top_level = owner == StateId::ROOT && old.chart.is_library;
        let Some(body) = written.body.or(is_top_level.then_some(whole)) else {
            return self.open_up(Span::new(whole.end - 1, whole.end), " ", new);
        };
        let last = |is_it: &dyn Fn(Section) -> bool| {
            written.items.iter().rfind(|item| is_it(Section::of(item)))
        };
        let previous = last(&|other| other == section).or_else(|| last(&|other| other < section));
        // The machine's sections are set apart by blank lines.
        let starts_section = owner == StateId::ROOT
            && previous.is_none_or(|item| Section::of(item) != section)
            || is_top_level && section == Section::States;
        match (previous, written.items.first()) {
            (Some(previous), _) => self.add_after(previous.span, new, starts_section),
            (None, Some(first)) => {
                self.add_above(old.with_comments(first.span).start, new, starts_section);
            }
            (None, None) if is_top_level => {
                self.add_above(old.with_comments(whole).start, new, true);
            }
            (None, None) => self.fill(body, new),
        }
    }

    /// Adds `new` before the item at `span` and its comments.
    pub fn add_before(&mut self, span: Span, new: &Fragment) {
        self.add_above(self.old.with_comments(span).start, new, false);
    }

    /// Adds `new` so that it ends just before `offset`.
    pub fn add_above(&mut self, offset: usize, new: &Fragment, is_set_apart: bool) {
        let old = self.old;
        let newline = self.old.newline();
        let indent = self.old.indent_at(offset);
        let text = new.render(indent, newline);
        if old.starts_line(offset) {
            let after = newline.repeat(1 + usize::from(is_set_apart));
            self.replace(Span::at(old.line_start(offset)), between(indent, &text, &after));
        } else {
            let gap = if new.fits_inline() { " ".to_owned() } else { [newline, indent].concat() };
            self.replace(Span::at(offset), between("", &text, &gap));
        }
    }

    /// Adds `new` after the item at `span`.
    pub fn add_after(&mut self, span: Span, new: &Fragment, is_set_apart: bool) {
        let old = self.old;
        let newline = self.old.newline();
        let indent = self.old.indent_at(span.start);
        let end = old.with_trailing_comment(span).end;
        let text = new.render(indent, newline);
        let fresh_line = [newline, indent].concat();
        if old.ends_line(end) {
            let before = [if is_set_apart { newline } else { "" }, &fresh_line].concat();
            self.replace(Span::at(old.line_end(end)), between(&before, &text, ""));
        } else if new.fits_inline() {
            self.replace(Span::at(end), between(" ", &text, ""));
        } else {
            self.replace(Span::at(end), between(&fresh_line, &text, &fresh_line));
        }
    }

    /// Puts `new` in `body`, a pair of braces with at most comments between them.
    pub fn fill(&mut self, body: Span, new: &Fragment) {
        let old = self.old;
        let closing = body.end - 1;
        if old.is_blank(body.start + 1, closing) {
            return self.open_up(body, "", new);
        }
        let indent = [old.indent_at(body.start), old.indent_unit()].concat();
        let text = new.render(&indent, old.newline());
        let at = if old.starts_line(closing) { old.line_start(closing) } else { closing };
        self.replace(Span::at(at), between(&indent, &text, old.newline()));
    }

    /// Puts `gap`, and `new` in braces on lines of its own, in place of `span`.
    pub fn open_up(&mut self, span: Span, gap: &str, new: &Fragment) {
        let old = self.old;
        let newline = self.old.newline();
        let outer = self.old.indent_at(span.start);
        let inner = [outer, old.indent_unit()].concat();
        let opening = format!("{gap}{{{newline}{inner}");
        let closing = format!("{newline}{outer}}}");
        self.replace(span, between(&opening, &new.render(&inner, newline), &closing));
    }
}

fn between(before: &str, text: &Snippet, after: &str) -> Snippet {
    let mut all = Snippet::from(before);
    all.append(text);
    all.push(after);
    all
}
