//! From the syntax tree to a [`Chart`]: names, types, constants and targets.

mod actions;
mod arguments;
mod attributes;
mod behaviours;
mod buffers;
mod calls;
mod choices;
mod condition;
mod cycles;
mod declarations;
mod exprs;
mod functions;
mod layout;
mod libraries;
mod mismatch;
mod paths;
mod presets;
mod rows;
mod scope;
mod spelling;
mod states;
mod steps;
mod tasks;
mod tests;
mod values;

use std::collections::{HashMap, HashSet};

pub use condition::check_condition;
pub(crate) use libraries::Linked;
pub use spelling::PathWriter;

use crate::model::{Behaviour, Chart, Decl, Symbol};
use crate::syntax::ast::{self, Item, Name};
use crate::{
    Code, Diagnostic, EnumId, EventId, Fix, Lint, RowId, Span, StateId, Undeclared, VarId, limits,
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
    /// Where the names are declared that something uses.
    pub used: HashSet<Span>,
    /// The entries of `layout` that name a state.
    pub placed: HashSet<Span>,
    /// The variables that are given a time, or compared with one.
    pub timed_vars: HashSet<VarId>,
    /// Whether anything reads `dt()` or `dt_ticks()`.
    pub reads_dt: bool,
}

/// What a check makes a chart of.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Machine {
        /// The one preset whose values the constants have, for lints to see.
        preset: Option<usize>,
    },
    /// Each of these as a child of the root, with nothing known of its arguments.
    Behaviours(&'a [usize]),
}

pub(crate) fn check(linked: &Linked, subject: Subject) -> Checked {
    let behaviour = |it: &behaviours::Behaviour| Behaviour {
        decl: decl(it.item, &it.written.name, it.written.label.as_ref()),
    };
    let chart = Chart {
        source: linked.source.to_owned(),
        files: linked.files.clone(),
        is_library: matches!(subject, Subject::Behaviours(_)),
        behaviours: linked.behaviours.iter().map(behaviour).collect(),
        rate: Chart::DEFAULT_RATE,
        capacity: Chart::DEFAULT_CAPACITY,
        ..Chart::default()
    };
    let mut checker = Checker::new(chart, linked, subject);
    checker.declare_states();
    checker.out.chart.states.shrink_to_fit();
    checker.declare_interface();
    checker.declare_values();
    checker.lower_entries();
    checker.lower_behaviour();
    checker.lower_buffers();
    checker.lower_choices();
    checker.lower_invariants();
    checker.lower_tests();
    checker.lower_implicit_arguments();
    checker.keep_counters();
    checker.apply_layouts();
    checker.find_cycles();
    checker.out.chart.references.sort_by_key(|(span, _)| span.start);
    checker.out
}

struct Checker<'a> {
    out: Checked,
    linked: &'a Linked<'a>,
    subject: Subject<'a>,
    /// The syntax of each state, by id.
    written: Vec<&'a ast::State>,
    /// By state: what stands in its behaviour, then what stands in its own braces.
    items: Vec<Vec<&'a Item>>,
    /// The state whose text is being checked.
    current: StateId,
    /// The kind of code that is being checked.
    site: steps::Site,
    paths: paths::Index<'a>,
    enums: HashMap<&'a str, EnumId>,
    variants: HashMap<(EnumId, &'a str), u32>,
    events: HashMap<&'a str, EventId>,
    functions: HashMap<&'a str, Symbol>,
    /// By the chart's own function.
    bodies: Vec<Option<functions::Checked>>,
    /// Constants and variables: by the state that has them, and the use of the behaviour that they are
    /// written in.
    values: HashMap<(StateId, Option<StateId>, &'a str), Symbol>,
    /// For each constant that the machine declares again, the library's declaration.
    replaced: HashMap<Symbol, &'a ast::Binding>,
    /// The count behind each `since(State)`.
    since: HashMap<StateId, VarId>,
    ways_in: arguments::WaysIn,
    /// The states that can fail, in written order.
    fallible: Vec<StateId>,
    /// The locals below this belong to functions.
    first_local: usize,
    /// What is left of [`limits::OPERATIONS`]. `None` once it has been passed.
    operations_left: Option<usize>,
    /// The errors in behaviours, which each use would repeat.
    reported: HashSet<(Span, Code)>,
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
    fn new(chart: Chart, linked: &'a Linked<'a>, subject: Subject<'a>) -> Self {
        Self {
            out: Checked {
                chart,
                diagnostics: Vec::new(),
                allowed: Vec::new(),
                broken_rows: HashSet::new(),
                graph_is_whole: linked.errors.is_empty(),
                unread_lets: Vec::new(),
                used: HashSet::new(),
                placed: HashSet::new(),
                timed_vars: HashSet::new(),
                reads_dt: false,
            },
            linked,
            subject,
            written: Vec::new(),
            items: Vec::new(),
            current: StateId::ROOT,
            site: steps::Site::Other,
            paths: paths::Index::default(),
            enums: HashMap::new(),
            variants: HashMap::new(),
            events: HashMap::new(),
            functions: HashMap::new(),
            bodies: Vec::new(),
            values: HashMap::new(),
            replaced: HashMap::new(),
            since: HashMap::new(),
            ways_in: arguments::WaysIn::default(),
            fallible: Vec::new(),
            first_local: 0,
            operations_left: Some(limits::OPERATIONS),
            reported: HashSet::new(),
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

    fn error(&mut self, mut error: Diagnostic) {
        self.failures += 1;
        if self.linked.behaviour_at(error.span).is_some() {
            if !self.reported.insert((error.span, error.code)) {
                return;
            }
            error = error.in_state(self.chart(), self.current);
        }
        if self.out.diagnostics.len() <= limits::ERRORS {
            self.out.diagnostics.push(error);
        }
    }

    /// Counts code that expansion adds to the chart, and says whether there is room for it.
    fn spend(&mut self, operations: usize, span: Span) -> Option<()> {
        let Some(left) = self.operations_left else { return self.fail_quietly() };
        self.operations_left = left.checked_sub(operations);
        if self.operations_left.is_some() {
            return Some(());
        }
        let message = "once expanded, the chart's code is over the limit of 2,000,000 operations";
        let error = Diagnostic::error(Code::Limit, span, message);
        self.report(error.help(
            "each call of a function with a body is a copy of it: leave long work to the game",
        ))
    }

    /// `symbol`, which belongs to the whole machine, unless the text at `name` cannot see it.
    fn in_view(&mut self, what: &str, name: &Name, symbol: Symbol) -> Option<Symbol> {
        if !self.sees(name.span, symbol) {
            return self.report(self.linked.out_of_view(
                what,
                name,
                self.chart().decl(symbol).name_span,
            ));
        }
        self.refer(name.span, symbol);
        Some(symbol)
    }

    fn sees(&self, user: Span, symbol: Symbol) -> bool {
        // A behaviour's argument may stand for a variable of the state that uses it.
        if matches!(symbol, Symbol::Var(var) if self.chart()[var].state != StateId::ROOT) {
            return true;
        }
        let replaced = self.replaced.get(&symbol).map(|first| first.name.span);
        replaced
            .into_iter()
            .chain([self.chart().decl(symbol).name_span])
            .any(|it| self.linked.sees(user, it))
    }

    /// Whether `name` may well be declared in text that is missing or did not parse.
    fn may_be_declared(&self, name: &str) -> bool {
        self.linked.is_muddled || self.linked.skipped_words.contains(name)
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
        if self.may_be_declared(&name.text) {
            return self.fail_quietly();
        }
        let message = format!("there is no {what} `{}`", name.text);
        let mut error = Diagnostic::error(Code::Unknown, name.span, message).help_for_text(advice);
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
        if !self.linked.is_muddled || self.linked.file_at(first) == self.linked.file_at(name.span) {
            self.error(duplicate(what, name, first));
        }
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
        self.out.used.insert(self.chart().decl(symbol).name_span);
    }
}

fn duplicate(what: &str, name: &Name, first: Span) -> Diagnostic {
    let message = format!("there are two {what} named `{}`", name.text);
    let error = Diagnostic::error(Code::Duplicate, name.span, message);
    error.related(first, "the first is here").help("rename or remove one of them")
}

/// Of something that has no item of its own.
fn bare_decl(name: impl Into<String>, span: Span) -> Decl {
    Decl { name: name.into(), name_span: span, span, ..Decl::default() }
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
