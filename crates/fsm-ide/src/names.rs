//! What each name in a text stands for.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use fsm_chart::model::Symbol;
use fsm_chart::{Chart, Span, StateId, VarKind};

use crate::edit::{Document, Item};
use crate::outline::declared_by;

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    State,
    Behaviour,
    Event,
    Variable,
    Argument,
    Constant,
    Enum,
    /// Or a preset.
    Variant,
    /// Or a task.
    Function,
}

/// A name where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub span: Span,
    /// One that has the declaration: the machine, or some behaviours by themselves.
    pub chart: &'a Chart,
    pub symbol: Symbol,
}

impl Name<'_> {
    /// The declaration in a library of `document` whose place it takes, if it is called `text`.
    pub(crate) fn replaced_in(&self, document: &Document, text: &str) -> Option<Span> {
        let is_of_machine = Item::Symbol(self.symbol).owner(self.chart) == Some(StateId::ROOT);
        let mut shared = document.library_items().filter_map(declared_by);
        shared
            .find(|(it, kind)| is_of_machine && it.text == text && *kind == self.kind())
            .map(|it| it.0.span)
    }

    /// Where it is declared, in the chart's source.
    pub fn declared(&self) -> Span {
        self.chart.decl(self.symbol).name_span
    }

    pub fn kind(&self) -> NameKind {
        match self.symbol {
            Symbol::State(state) if self.chart.is_definition(state) => NameKind::Behaviour,
            Symbol::State(_) => NameKind::State,
            Symbol::Behaviour(_) => NameKind::Behaviour,
            Symbol::Event(_) => NameKind::Event,
            Symbol::Var(var) if self.chart[var].kind == VarKind::Declared => NameKind::Variable,
            Symbol::Const(at) if !self.chart.consts[at].is_argument => NameKind::Constant,
            Symbol::Var(_) | Symbol::Const(_) => NameKind::Argument,
            Symbol::Enum(_) => NameKind::Enum,
            Symbol::Variant(..) => NameKind::Variant,
            Symbol::Function(_) | Symbol::OwnFunction(_) => NameKind::Function,
        }
    }
}

/// Every declared name of a document's text, and every use of one.
pub struct Names {
    charts: Vec<Arc<Chart>>,
    /// By where they start: where they end, which of the charts, and what in it.
    written: BTreeMap<usize, (usize, usize, Symbol)>,
}

impl Names {
    pub fn new(document: &Document) -> Self {
        // In the expanded chart an argument may stand for what it was given, so that is asked last.
        let mut charts = document.unexpanded_charts().to_vec();
        charts.push(document.expanded.clone());
        let mut written = BTreeMap::new();
        let mut declared = HashMap::new();
        for (at, chart) in charts.iter().enumerate() {
            let declarations = symbols(chart).map(|it| (chart.decl(it).name_span, it));
            for (span, symbol) in declarations.chain(chart.references.iter().copied()) {
                declared.entry(chart.decl(symbol).name_span).or_insert((at, symbol));
                if document.holds(span) && span.start < span.end {
                    written.entry(span.start).or_insert((span.end, at, symbol));
                }
            }
        }
        for (span, param) in document.named_arguments(&charts) {
            written.extend(
                declared.get(&param).map(|&(at, symbol)| (span.start, (span.end, at, symbol))),
            );
        }
        Self { charts, written }
    }

    /// In written order.
    pub fn all(&self) -> impl Iterator<Item = Name<'_>> {
        self.written.iter().map(|(&start, found)| self.name(start, *found))
    }

    /// The one that holds `offset`, or ends there.
    pub fn at(&self, offset: usize) -> Option<Name<'_>> {
        let (&start, &found) = self.written.range(..=offset).next_back()?;
        (offset <= found.0).then(|| self.name(start, found))
    }

    fn name(&self, start: usize, (end, chart, symbol): (usize, usize, Symbol)) -> Name<'_> {
        Name { span: Span::new(start, end), chart: &self.charts[chart], symbol }
    }
}

/// All that `chart` declares by name.
pub(crate) fn symbols(chart: &Chart) -> impl Iterator<Item = Symbol> {
    let presets = chart
        .preset_enum()
        .into_iter()
        .flat_map(|of| (1..chart.presets().len() as u32).map(move |at| Symbol::Variant(of, at)));
    let declared = Item::all(chart)
        .filter_map(|item| if let Item::Symbol(symbol) = item { Some(symbol) } else { None });
    let arguments = chart.var_ids().filter(|&it| chart[it].kind.is_written()).map(Symbol::Var);
    declared
        .chain(presets)
        .chain(arguments)
        .chain((0..chart.behaviours.len()).map(Symbol::Behaviour))
}
