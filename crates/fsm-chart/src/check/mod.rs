//! From the syntax tree to a [`Chart`]: names, types, constants and targets.

mod actions;
mod attributes;
mod calls;
mod condition;
mod cycles;
mod declarations;
mod exprs;
mod mismatch;
mod paths;
mod rows;
mod scope;
mod spelling;
mod states;
mod values;

use std::collections::{HashMap, HashSet};

pub use condition::check_condition;
pub use spelling::PathWriter;

use crate::model::{Chart, Decl, Symbol};
use crate::syntax::ast::{self, File, Item, Name};
use crate::{
    Code, Diagnostic, EnumId, EventId, Fix, FnId, Lint, RowId, Span, StateId, Undeclared, limits,
    nearest,
};

/// The chart, and what the lints need to know about how far it can be trusted.
pub(crate) struct Checked {
    pub chart: Chart,
    pub diagnostics: Vec<Diagnostic>,
    /// Where `#[allow(…)]` silences each lint.
    pub allowed: Vec<(Lint, Span)>,
    /// Transitions with an error in them. Their guards and targets may be missing.
    pub broken_rows: HashSet<RowId>,
    /// Whether every state, transition and target was understood.
    pub graph_is_whole: bool,
    /// `let`s that nothing reads.
    pub unread_lets: Vec<Name>,
    /// Entries of `layout` that name no state.
    pub stale_positions: Vec<ast::Path>,
}

pub(crate) fn check(source: &str, file: &File, syntax_errors: Vec<Diagnostic>) -> Checked {
    let chart = Chart {
        source: source.to_owned(),
        rate: Chart::DEFAULT_RATE,
        capacity: Chart::DEFAULT_CAPACITY,
        ..Chart::default()
    };
    let mut checker = Checker::new(chart, file, syntax_errors);
    checker.declare_states();
    checker.out.chart.states.shrink_to_fit();
    checker.declare_interface();
    checker.declare_values();
    checker.lower_entries();
    checker.lower_behaviour();
    checker.place_states();
    checker.find_cycles();
    checker.out.chart.references.sort_by_key(|(span, _)| span.start);
    checker.out
}

struct Checker<'a> {
    out: Checked,
    file: &'a File,
    parsed_cleanly: bool,
    /// The syntax of each state, by id.
    written: Vec<&'a ast::State>,
    paths: paths::Index<'a>,
    enums: HashMap<&'a str, EnumId>,
    variants: HashMap<(EnumId, &'a str), u32>,
    events: HashMap<&'a str, EventId>,
    functions: HashMap<&'a str, FnId>,
    /// Constants and variables, by the state that declares them.
    values: HashMap<(StateId, &'a str), Symbol>,
    /// Declarations with an error in their type or value. Their uses fail without another error.
    untyped: HashSet<Symbol>,
    /// Constants and variables whose values are not checked yet.
    pending: HashSet<Symbol>,
    /// Constants and variables that are declared with a time.
    times: HashSet<Symbol>,
    /// Errors met so far, those that went unreported included.
    failures: usize,
    /// What is left to spend on "did you mean", which would otherwise grow with errors × names.
    comparisons_left: usize,
}

impl<'a> Checker<'a> {
    fn new(chart: Chart, file: &'a File, syntax_errors: Vec<Diagnostic>) -> Self {
        let parsed_cleanly = syntax_errors.is_empty();
        Self {
            out: Checked {
                chart,
                diagnostics: syntax_errors,
                allowed: Vec::new(),
                broken_rows: HashSet::new(),
                graph_is_whole: parsed_cleanly,
                unread_lets: Vec::new(),
                stale_positions: Vec::new(),
            },
            file,
            parsed_cleanly,
            written: Vec::new(),
            paths: paths::Index::default(),
            enums: HashMap::new(),
            variants: HashMap::new(),
            events: HashMap::new(),
            functions: HashMap::new(),
            values: HashMap::new(),
            untyped: HashSet::new(),
            pending: HashSet::new(),
            times: HashSet::new(),
            failures: 0,
            comparisons_left: 2_000_000,
        }
    }

    fn chart(&self) -> &Chart {
        &self.out.chart
    }

    /// Records `error`, and gives the `None` that the failed step returns.
    fn report<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.error(error);
        None
    }

    fn error(&mut self, error: Diagnostic) {
        self.failures += 1;
        let count = self.out.diagnostics.len();
        if count < limits::ERRORS {
            self.out.diagnostics.push(error);
        } else if count == limits::ERRORS {
            let message = format!("stopped at the limit of {} errors", limits::ERRORS);
            let last = Diagnostic::error(Code::Limit, error.span, message);
            self.out.diagnostics.push(last.help("mend these to see the rest"));
        }
    }

    /// Fails because of an error that has been reported elsewhere.
    fn fail_quietly<T>(&mut self) -> Option<T> {
        self.failures += 1;
        None
    }

    /// Reports that there is no `what` called `name`, with the nearest of `known`, else `advice`.
    fn unknown<T>(
        &mut self,
        what: &str,
        name: &Name,
        known: impl FnOnce(&Self) -> Vec<&str>,
        advice: &str,
        undeclared: Option<Undeclared>,
    ) -> Option<T> {
        if self.file.skipped_words.contains(&name.text) {
            return self.fail_quietly();
        }
        let message = format!("there is no {what} `{}`", name.text);
        let mut error = Diagnostic::error(Code::Unknown, name.span, message).help(advice);
        error.fixes.extend(undeclared.map(Fix::Declare));
        if self.comparisons_left > 0 && self.out.diagnostics.len() < limits::ERRORS {
            let known = known(self);
            let spent = known.len();
            if let Some(meant) = nearest(&name.text, known) {
                error = error.suggest(meant);
            }
            self.comparisons_left = self.comparisons_left.saturating_sub(spent);
        }
        self.report(error)
    }

    fn duplicate(&mut self, what: &str, name: &Name, first: Span) {
        let message = format!("there are two {what} named `{}`", name.text);
        let error = Diagnostic::error(Code::Duplicate, name.span, message);
        self.error(error.related(first, "the first is here").help("rename or remove one of them"));
    }

    /// Reports each of `names` that repeats an earlier one.
    fn require_distinct<'n>(&mut self, what: &str, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = HashMap::new();
        for name in names {
            let first = *seen.entry(&name.text).or_insert(name.span);
            if first != name.span && name.text != "_" {
                self.duplicate(what, name, first);
            }
        }
    }

    fn refuse_builtin(&mut self, what: &str, name: &Name, builtins: &[&str]) -> bool {
        let is_builtin = builtins.contains(&name.text.as_str());
        if is_builtin {
            let message = format!("`{}` is built in, so it cannot name {what}", name.text);
            self.error(
                Diagnostic::error(Code::Duplicate, name.span, message).help("choose another name"),
            );
        }
        is_builtin
    }

    fn refer(&mut self, span: Span, symbol: Symbol) {
        self.out.chart.references.push((span, symbol));
    }
}

fn decl(item: &Item, name: &Name, label: Option<&ast::Label>) -> Decl {
    let was = item.attributes.iter().flat_map(|attribute| match &attribute.kind {
        ast::AttributeKind::Was(paths) => &paths[..],
        _ => &[],
    });
    Decl {
        name: name.text.clone(),
        label: label.map(|label| label.text.clone()),
        docs: item.docs.clone(),
        was: was.map(ast::Path::joined).collect(),
        name_span: name.span,
        span: item.span,
    }
}

/// "1 value", "2 values".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
