//! One version of the text, with all that can be learnt from it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use fsm_chart::model::Symbol;
use fsm_chart::syntax::ast::{self, Item, ItemKind, StateKeyword};
use fsm_chart::syntax::{Parse, Token};
use fsm_chart::{Analysis, Chart, Diagnostic, RowId, SourceMap, Span, StateId};

use crate::Buffers;

/// The part of a text that is drawn and edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Machine,
    /// Those of one of the chart's [files](Chart::files), side by side.
    Behaviours(usize),
}

/// A text, its syntax tree, its chart and its problems.
#[derive(Debug)]
pub struct Document {
    /// As much of its page as could be understood. Each use of a behaviour is one state.
    pub chart: Arc<Chart>,
    /// The chart as it runs.
    pub expanded: Arc<Chart>,
    /// Every error and lint, in written order. One in a library that is read from disk stands at its `use` line.
    pub problems: Vec<Diagnostic>,
    pub page: Page,
    /// Of the text. The libraries that were read for it follow it in the chart's source.
    length: usize,
    pub(super) parse: Parse,
    pub(super) unexpanded: OnceLock<Vec<Arc<Chart>>>,
    /// Stands for the root of a page of behaviours, and holds what is outside the machine.
    top_level: Option<ast::State>,
}

impl Document {
    /// For a text that has no folder to find libraries in.
    pub fn new(text: &str) -> Self {
        Self::of(text, text.len(), Page::Machine)
    }

    /// For the text of the file at `path`, whose libraries are read. It opens on `page` if it has such a one.
    pub fn read(text: &str, path: Option<&Path>, page: Page, buffers: &Buffers) -> Self {
        let source =
            path.map_or_else(|| text.to_owned(), |path| buffers.with_libraries(text, path));
        Self::of(&source, text.len(), page)
    }

    /// With another `source`, unless that has changed a library which is not part of the text.
    pub(super) fn with_source(&self, source: &str) -> Option<Self> {
        let text = source.strip_suffix(&self.chart.source[self.length..])?;
        Some(Self::of(source, text.len(), self.page))
    }

    fn of(source: &str, length: usize, page: Page) -> Self {
        let (Analysis { chart, diagnostics }, parse) = fsm_chart::analyze_with_syntax(source);
        let expanded = Arc::new(chart);
        let has_behaviours =
            |file| expanded.behaviours.iter().any(|it| expanded.file_at(it.decl.span) == file);
        let page = match page {
            Page::Behaviours(file)
                if has_behaviours(file)
                    || !parse.errors.is_empty() && file < expanded.files.len() =>
            {
                page
            }
            _ if expanded.is_library => Page::Behaviours(0),
            _ => Page::Machine,
        };
        let file = if let Page::Behaviours(file) = page { Some(file) } else { None };
        let chart = match expanded.behaviours.is_empty() && expanded.is_library == file.is_some() {
            true => expanded.clone(),
            false => Arc::new(fsm_chart::unexpanded(source, &parse, file)),
        };
        let top_level = file
            .and_then(|file| parse.files().nth(file))
            .map(|file| ast::State::holding(file.items.clone()));
        let problems = within_text(diagnostics, &expanded, length);
        Self {
            chart,
            expanded,
            problems,
            page,
            length,
            parse,
            unexpanded: OnceLock::new(),
            top_level,
        }
    }

    pub fn text(&self) -> &str {
        &self.chart.source[..self.length]
    }

    /// Whether `span` is in the text, and not in a library that was read for it.
    pub fn holds(&self, span: Span) -> bool {
        span.end <= self.length
    }

    pub fn has_machine(&self) -> bool {
        self.parse.file.machine.is_some()
    }

    /// That of its own text.
    pub(crate) fn syntax(&self) -> &ast::File {
        &self.parse.file
    }

    /// What stands at the top of its libraries.
    pub(crate) fn library_items(&self) -> impl Iterator<Item = &Item> {
        self.parse.libraries.iter().flat_map(|file| &file.items)
    }

    /// The arguments of the behaviours and the states called `name`.
    pub(crate) fn params_of(&self, name: &str) -> impl Iterator<Item = &ast::Param> {
        let chart = &self.expanded;
        let decls = chart
            .behaviours
            .iter()
            .map(|it| &it.decl)
            .chain(chart.states.iter().map(|it| &it.decl));
        let item = decls.filter(|it| it.name == name).find_map(|it| self.find_item(it.name_span));
        item.into_iter().flat_map(|item| match &item.kind {
            ItemKind::State(it) | ItemKind::Behaviour(it) => &it.params[..],
            _ => &[],
        })
    }

    /// The item that has its name at `name`, on one line and without its braces.
    pub(crate) fn header(&self, name: Span) -> Option<String> {
        let item = self.find_item(name)?;
        let tokens = self.all_tokens();
        let later = tokens[tokens.partition_point(|it| it.span.start < name.start)..]
            .iter()
            .map(|it| it.span);
        let last = later
            .take_while(|&it| item.span.contains(it) && !matches!(self.slice(it), "{" | ";"))
            .last()?;
        Some(self.chart.excerpt(item.keyword.to(last)))
    }

    /// The file that its page shows.
    pub(super) fn file(&self) -> &ast::File {
        let index = if let Page::Behaviours(file) = self.page { file } else { 0 };
        self.parse.files().nth(index).unwrap_or(&self.parse.file)
    }

    /// The path from its folder of the library that its page shows, if that is not part of the text.
    pub fn foreign_library(&self) -> Option<&str> {
        let source = &self.file().source;
        (!self.holds(source.span)).then(|| source.path())
    }

    /// The page that has the behaviour which `state` uses, and where that one's name is.
    pub fn definition_of(&self, state: StateId) -> Option<(Page, Span)> {
        let used =
            self.chart[state].behaviour.as_ref().filter(|_| !self.chart.is_definition(state))?;
        let name = self.chart.behaviours[used.behaviour].decl.name_span;
        Some((Page::Behaviours(self.chart.file_at(name)), name))
    }

    /// The page that shows what is written at `offset`, if only one does.
    pub fn page_at(&self, offset: usize) -> Option<Page> {
        let chart = &self.expanded;
        let place = Span::at(offset);
        match chart.behaviours.iter().any(|it| it.decl.span.contains(place)) {
            true => Some(Page::Behaviours(chart.file_at(place))),
            false => self
                .parse
                .file
                .machine
                .as_ref()
                .filter(|it| it.span.contains(place))
                .map(|_| Page::Machine),
        }
    }

    /// The first place at which the text leaves the grammar.
    pub fn syntax_error(&self) -> Option<&Diagnostic> {
        self.parse.errors.iter().find(|error| self.holds(error.span))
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
        let begun = chart.states[1..].partition_point(|state| state.decl.span.start <= offset);
        let mut outward = chart.lineage(StateId::at(begun));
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
        match self.symbol_at(path.segments.last()?.span)? {
            Symbol::State(state) => Some(state),
            _ => None,
        }
    }

    pub(super) fn slice(&self, span: Span) -> &str {
        &self.chart.source[span.range()]
    }

    /// Those of the text.
    pub fn tokens(&self) -> &[Token] {
        &self.parse.tokens[..self.parse.tokens.partition_point(|it| self.holds(it.span))]
    }

    /// With those of its libraries.
    pub(super) fn all_tokens(&self) -> &[Token] {
        &self.parse.tokens
    }

    pub(super) fn layout(&self) -> Option<&ast::Layout> {
        self.file().layout.as_ref()
    }

    /// The innermost item around `span`, which must come from the chart.
    pub(super) fn item(&self, span: Span) -> &Item {
        self.find_item(span).expect("it comes from an item")
    }

    pub(crate) fn find_item(&self, span: Span) -> Option<&Item> {
        let mut outermost = self
            .parse
            .files()
            .flat_map(|file| file.items.iter().chain(&file.machine).chain(&file.tests));
        let mut item = outermost.find(|it| it.span.contains(span))?;
        while let ItemKind::State(state) | ItemKind::Behaviour(state) = &item.kind {
            let next = state.items.partition_point(|inner| inner.span.end < span.end);
            match state.items.get(next).filter(|inner| inner.span.contains(span)) {
                Some(inner) => item = inner,
                None => break,
            }
        }
        Some(item)
    }

    pub(super) fn state(&self, state: StateId) -> &ast::State {
        if let Some(top_level) = self.top_level.as_ref().filter(|_| state == StateId::ROOT) {
            return top_level;
        }
        match &self.item(self.chart[state].decl.span).kind {
            ItemKind::State(written) | ItemKind::Behaviour(written) => written,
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

/// Moves each problem that is past the first `length` bytes to the `use` line that brings it in.
fn within_text(mut problems: Vec<Diagnostic>, chart: &Chart, length: usize) -> Vec<Diagnostic> {
    let mut files = None;
    for problem in problems.iter_mut().filter(|it| it.span.end > length) {
        let files = files.get_or_insert_with(|| SourceMap::new(&chart.source));
        let at = problem.span.start;
        problem.message =
            format!("{}:{}: {}", files.file(at).path(), files.place(at).line, problem.message);
        *problem = problem.clone().moved_to(chart.use_line_for(problem.span).unwrap_or_default());
    }
    problems.sort_by_key(|problem| problem.span.start);
    problems
}
