//! The edits that have no meaning across the edge of a behaviour, or of the text.

use fsm_chart::StateId;
use fsm_chart::model::Symbol;

use super::{Document, Edit, Field, Item, Result, refuse};

impl Edit {
    pub(super) fn require_within_edges(&self, document: &Document) -> Result<()> {
        document.require_own_page()?;
        let chart = &*document.chart;
        let symbol = match *self {
            Self::Undeclare(symbol)
            | Self::Define(symbol, _)
            | Self::Set(Field::Name(symbol) | Field::Definition(symbol), _) => Some(symbol),
            Self::AddVariant(of) => Some(Symbol::Enum(of)),
            _ => None,
        };
        if let Some(decl) = symbol.map(|it| chart.decl(it)).filter(|it| !document.holds(it.span)) {
            let library = chart.files[chart.file_at(decl.span)].source.path();
            return refuse(format!(
                "`{}` is declared in {library}: open that to change it",
                decl.name
            ));
        }
        if !chart.is_library {
            return Ok(());
        }
        let behaviour = |state: StateId| {
            (state != StateId::ROOT).then(|| chart.child_toward(StateId::ROOT, state))
        };
        let joins = |from: StateId, to: StateId| {
            behaviour(from) == behaviour(to) && chart[to].owner.is_some()
        };
        let is_whole = |state: StateId| chart.is_definition(state);
        let why = match *self {
            Self::AddRow { source: StateId::ROOT, .. }
            | Self::MoveRow { state: StateId::ROOT, .. }
            | Self::Paste { parent: StateId::ROOT, .. } => INSIDE,
            Self::Set(field, _) if field.item() == Item::state(StateId::ROOT) => {
                "this page has only behaviours"
            }
            Self::AddState { parent, from: Some(from), .. }
                if behaviour(parent) != behaviour(from) =>
            {
                NO_CROSSING
            }
            Self::AddRow { source, target: Some(target) } if !joins(source, target) => NO_CROSSING,
            Self::Retarget { row, to, .. } if !joins(chart[row].source, to) => NO_CROSSING,
            Self::MoveRow { row, state, .. }
                if behaviour(chart[row].source) != behaviour(state) =>
            {
                NO_CROSSING
            }
            Self::Nest { ref states, parent }
                if states.iter().any(|it| chart[it.0].owner != behaviour(parent)) =>
            {
                "a state stays in its behaviour, and behaviours stand side by side: to put one in another, add a state that uses it"
            }
            Self::SetKind(state, _) | Self::MakeInitial(state) if is_whole(state) => {
                "that is for states, and this is a behaviour"
            }
            _ => return Ok(()),
        };
        refuse(why)
    }
}

const INSIDE: &str = "states and transitions stand inside a behaviour";
const NO_CROSSING: &str = "no transition crosses the edge of a behaviour";

impl Document {
    pub(super) fn require_own_page(&self) -> Result<()> {
        self.foreign_library().map_or(Ok(()), |library| {
            refuse(format!("this is in {library}: open that to change it"))
        })
    }
}
