//! Which states and transitions an edit is about.

use std::collections::BTreeSet;

use fsm_chart::model::Symbol;
use fsm_chart::{Chart, RowId, StateId};

use super::Item;

/// Some of a chart's states and transitions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Never the machine itself.
    pub states: BTreeSet<StateId>,
    pub rows: BTreeSet<RowId>,
}

impl Selection {
    pub fn state(state: StateId) -> Self {
        Self::states([state])
    }

    /// These states. The machine is left out.
    pub fn states(states: impl IntoIterator<Item = StateId>) -> Self {
        let states = states.into_iter().filter(|&state| state != StateId::ROOT).collect();
        Self { states, rows: BTreeSet::new() }
    }

    pub fn row(row: RowId) -> Self {
        Self { states: BTreeSet::new(), rows: BTreeSet::from([row]) }
    }

    pub fn len(&self) -> usize {
        self.states.len() + self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The state, if that is all it holds.
    pub fn only_state(&self) -> Option<StateId> {
        self.states.first().copied().filter(|_| self.len() == 1)
    }

    /// The transition, if that is all it holds.
    pub fn only_row(&self) -> Option<RowId> {
        self.rows.first().copied().filter(|_| self.len() == 1)
    }

    /// What is in one of the two and not in the other.
    #[must_use]
    pub fn toggled(&self, other: &Self) -> Self {
        Self { states: &self.states ^ &other.states, rows: &self.rows ^ &other.rows }
    }

    /// Its states that lie in none of the others, in written order.
    pub fn roots(&self, chart: &Chart) -> Vec<StateId> {
        let mut roots: Vec<StateId> = self.states.iter().copied().collect();
        roots.dedup_by(|later, earlier| chart.is_within(*later, *earlier));
        roots
    }
}

impl FromIterator<Item> for Selection {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let mut selection = Self::default();
        for item in items {
            match item {
                Item::Symbol(Symbol::State(state)) => _ = selection.states.insert(state),
                Item::Row(row) => _ = selection.rows.insert(row),
                Item::Symbol(_) => {}
            }
        }
        selection
    }
}
