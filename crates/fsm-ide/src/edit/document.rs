//! One version of the text, with all that can be learnt from it.

use std::sync::Arc;

use fsm_chart::model::Symbol;
use fsm_chart::syntax::ast::{self, Item, ItemKind, StateKeyword};
use fsm_chart::syntax::{Parse, Token};
use fsm_chart::{Analysis, Chart, Diagnostic, RowId, Span, StateId};

/// A text, its syntax tree, its chart and its problems.
#[derive(Debug)]
pub struct Document {
    /// As much of the chart as could be understood.
    pub chart: Arc<Chart>,
    /// Every error and lint, in written order.
    pub problems: Vec<Diagnostic>,
    parse: Parse,
}

impl Document {
    pub fn new(text: &str) -> Self {
        let (Analysis { chart, diagnostics }, parse) = fsm_chart::analyze_with_syntax(text);
        Self { chart: Arc::new(chart), problems: diagnostics, parse }
    }

    pub fn text(&self) -> &str {
        &self.chart.source
    }

    /// The first place at which the text leaves the grammar.
    pub fn syntax_error(&self) -> Option<&Diagnostic> {
        self.parse.errors.first()
    }

    /// Whether parts of the text could not be read. It can then only be changed by typing.
    pub fn is_broken(&self) -> bool {
        self.syntax_error().is_some()
    }

    /// The first problem that keeps the chart from running.
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.problems.iter().find(|problem| problem.is_error())
    }

    /// The problems that start in `span`.
    pub fn problems_in(&self, span: Span) -> &[Diagnostic] {
        let before = |offset| self.problems.partition_point(|problem| problem.span.start < offset);
        &self.problems[before(span.start)..before(span.end)]
    }

    /// The state with this dotted path, which for the machine is empty.
    pub fn state_at(&self, path: &str) -> Option<StateId> {
        if path.is_empty() { Some(StateId::ROOT) } else { self.chart.state_at(path) }
    }

    /// The word that `state` is declared with.
    pub fn keyword(&self, state: StateId) -> StateKeyword {
        self.state(state).keyword
    }

    /// The innermost state that is written around `offset`, and the transition there, if any.
    pub fn at(&self, offset: usize) -> (StateId, Option<RowId>) {
        let chart = &self.chart;
        let holds = |span: Span| span.contains(Span::at(offset));
        let begun = chart.states.partition_point(|state| state.decl.span.start <= offset);
        let mut outward = chart.lineage(StateId::at(begun.saturating_sub(1)));
        let state = outward.find(|&it| holds(chart[it].decl.span)).unwrap_or(StateId::ROOT);
        (state, chart[state].rows.iter().copied().rfind(|&row| holds(chart[row].span)))
    }

    /// The names that `row` gives to its event's payload.
    pub fn payload(&self, row: RowId) -> Vec<&str> {
        let ast::Trigger::On(patterns) = &self.row(row).trigger else { return Vec::new() };
        let names = patterns.iter().flat_map(|pattern| pattern.bindings.iter().flatten());
        names.map(|name| &*name.text).filter(|&name| name != "_").collect()
    }

    /// Whether `row` names its targets with a leading dot.
    pub(super) fn is_dotted(&self, row: RowId) -> bool {
        self.row(row).targets.iter().any(|path| path.dotted)
    }

    /// What the last name in `span` means.
    pub(super) fn symbol_at(&self, span: Span) -> Option<Symbol> {
        self.chart.references_in(span).last().map(|&(_, symbol)| symbol)
    }

    /// What `path` means.
    pub(super) fn state_named(&self, path: &ast::Path) -> Option<StateId> {
        match self.symbol_at(path.span)? {
            Symbol::State(state) => Some(state),
            _ => None,
        }
    }

    pub(super) fn slice(&self, span: Span) -> &str {
        &self.text()[span.range()]
    }

    pub fn tokens(&self) -> &[Token] {
        &self.parse.tokens
    }

    pub(super) fn layout(&self) -> Option<&ast::Layout> {
        self.parse.file.layout.as_ref()
    }

    /// The innermost item around `span`, which must come from the chart.
    pub(super) fn item(&self, span: Span) -> &Item {
        let mut item = self.parse.file.machine.as_ref().expect("a text that parses has a machine");
        while let ItemKind::State(state) = &item.kind {
            let next = state.items.partition_point(|inner| inner.span.end < span.end);
            match state.items.get(next).filter(|inner| inner.span.contains(span)) {
                Some(inner) => item = inner,
                None => break,
            }
        }
        item
    }

    pub(super) fn state(&self, state: StateId) -> &ast::State {
        match &self.item(self.chart[state].decl.span).kind {
            ItemKind::State(written) => written,
            _ => unreachable!("every state of the chart comes from an item of that kind"),
        }
    }

    pub(super) fn row(&self, row: RowId) -> &ast::Row {
        match &self.item(self.chart[row].span).kind {
            ItemKind::Row(written) => written,
            _ => unreachable!("every transition of the chart comes from an item of that kind"),
        }
    }

    /// The `initial` of `state`, or the default of a history state, with the item that holds it.
    pub(super) fn entry(&self, state: StateId) -> Option<(&Item, &ast::Entry)> {
        let written = self.state(state);
        let default = written.default.as_ref();
        default.map(|entry| (self.item(self.chart[state].decl.span), entry)).or_else(|| {
            written.items.iter().find_map(|item| match &item.kind {
                ItemKind::Initial(entry) => Some((item, entry)),
                _ => None,
            })
        })
    }

    /// The state in which the `initial` or default of `state` is looked up.
    pub fn entry_scope(&self, state: StateId) -> StateId {
        let chart = &self.chart;
        chart[state].parent.filter(|_| chart[state].kind.is_history()).unwrap_or(state)
    }
}
