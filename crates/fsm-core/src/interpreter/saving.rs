//! Saves of interpreted machines.

use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use fsm_chart::model::Decl;

use super::{Chart, Interpreter};
use crate::save::{Fit, Names, Node, Outline};
use crate::{EnumId, EventId, RowId, Save, SaveError, Snapshot, StateId, TimerId, Type};

impl Interpreter {
    /// All that it remembers, by name.
    pub fn save(&self) -> Save {
        Save::take(&*self.chart, &Snapshot::of(self))
    }

    /// A machine of `chart` that goes on as the saved one would. No `enter` is run.
    pub fn restore(chart: Arc<Chart>, save: &Save) -> Result<Self, SaveError> {
        let snapshot = Fit::new(&*chart, save).exact()?;
        Ok(Self::fitted(chart, &snapshot))
    }

    pub(crate) fn fitted(chart: Arc<Chart>, snapshot: &Snapshot) -> Self {
        Self::resume(chart, snapshot).expect("fitting a save gives a sound snapshot")
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Interpreter {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

fn names(decl: &Decl) -> Names<'_> {
    Names { now: &decl.name, was: decl.was.iter().map(String::as_str).collect() }
}

impl Outline for Chart {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn state(&self, state: StateId) -> Node<'_> {
        let state = &self[state];
        Node {
            names: names(&state.decl),
            kind: state.kind,
            parent: state.parent,
            last: state.last,
            initial: &state.initial.targets,
        }
    }

    fn vars(&self) -> impl Iterator<Item = (Names<'_>, StateId, Type)> {
        self.vars.iter().map(|var| (names(&var.decl), var.state, var.ty()))
    }

    fn events(&self) -> impl Iterator<Item = Names<'_>> {
        self.events.iter().map(|event| names(&event.decl))
    }

    fn payload(&self, event: EventId) -> Vec<Type> {
        self[event].params.iter().map(|param| param.ty).collect()
    }

    fn variants(&self, of: EnumId) -> impl Iterator<Item = &str> {
        self[of].variants.iter().map(|variant| variant.name.as_str())
    }

    fn timers(&self, state: StateId) -> Vec<(TimerId, String)> {
        self[state].timers.iter().map(|&timer| (timer, self.show_delay(timer))).collect()
    }

    fn holds(&self, state: StateId) -> Vec<(RowId, String)> {
        let guard = |row: RowId| self[row].guard_span.map(|span| self.excerpt(span));
        let rows = self[state].rows.iter().filter(|&&row| self[row].hold.is_some());
        rows.map(|&row| (row, guard(row).unwrap_or_default())).collect()
    }
}
