//! The parts of a chart that keep their identity from one text to the next.

use fsm_chart::model::Symbol;
use fsm_chart::{Chart, RowId, Span, StateId};

/// Something that is declared, or a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Symbol(Symbol),
    Row(RowId),
}

impl Item {
    /// Those of `chart`, each after its owner.
    pub fn all(chart: &Chart) -> impl Iterator<Item = Self> {
        let variants = chart.enum_ids().flat_map(|of| {
            (0..chart[of].variants.len() as u32).map(move |at| Symbol::Variant(of, at))
        });
        let symbols = (chart.state_ids().map(Symbol::State))
            .chain(chart.var_ids().map(Symbol::Var))
            .chain(chart.event_ids().map(Symbol::Event))
            .chain(chart.function_ids().map(Symbol::Function))
            .chain((0..chart.own_functions.len()).map(Symbol::OwnFunction))
            .chain((0..chart.consts.len()).map(Symbol::Const))
            .chain(chart.enum_ids().map(Symbol::Enum))
            .chain(variants);
        symbols
            .filter(|&it| chart.is_declared(it))
            .map(Self::Symbol)
            .chain(chart.row_ids().map(Self::Row))
    }

    pub fn state(state: StateId) -> Self {
        Self::Symbol(Symbol::State(state))
    }

    /// The state that it is written in. `None` for the machine.
    pub fn owner(self, chart: &Chart) -> Option<StateId> {
        match self {
            Self::Row(row) => Some(chart[row].source),
            Self::Symbol(Symbol::State(state)) => chart[state].parent,
            Self::Symbol(Symbol::Var(var)) => Some(chart[var].state),
            Self::Symbol(Symbol::Const(at)) => Some(chart.consts[at].state),
            Self::Symbol(_) => Some(StateId::ROOT),
        }
    }

    /// Its name, or all of a transition from its trigger on.
    pub fn span(self, chart: &Chart) -> Span {
        match self {
            Self::Symbol(symbol) => chart.decl(symbol).name_span,
            Self::Row(row) => Span::new(chart[row].condition_span.start, chart[row].span.end),
        }
    }
}
