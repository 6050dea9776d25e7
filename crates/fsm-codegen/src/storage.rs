//! What a compiled machine has to keep.
//!
//! The active states are one *slot* per region, holding the deepest active state of that region.
//! States are numbered in written order, so "is `S` active" is a range check on one slot.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fsm_chart::{Chart, EventId, RowId, StateId, StateKind};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{Generator, number};

pub struct Storage {
    /// The region of each slot. The first is the machine.
    pub regions: Vec<StateId>,
    /// The states with a history, and the slots that each saves besides its own.
    pub histories: BTreeMap<StateId, Range<usize>>,
    /// The states that use `elapsed()`.
    pub stamped: BTreeSet<StateId>,
    /// The rows with a `for`.
    pub holds: Vec<RowId>,
    /// The events that are sent with a delay.
    pub delayed: BTreeSet<EventId>,
    /// The most timers and delayed events that can wait at once.
    pub agenda: usize,
    pub has_inner_queue: bool,
    pub has_outer_queue: bool,
}

impl Storage {
    pub fn new(chart: &Chart) -> Self {
        let regions: Vec<StateId> = chart.regions().collect();
        let saved_slots = |state: StateId| {
            let first = regions.partition_point(|&region| region <= state);
            let end = regions.partition_point(|&region| region <= chart[state].last);
            first..if has_deep_history(chart, state) { end } else { first }
        };
        let with_history = chart.state_ids().filter(|&state| !chart[state].histories.is_empty());
        let plan = chart.plan();
        Self {
            histories: with_history.map(|state| (state, saved_slots(state))).collect(),
            stamped: plan.clocks.clone(),
            holds: chart.row_ids().filter(|&row| chart[row].hold.is_some()).collect(),
            agenda: plan.most_waiting,
            delayed: plan.delayed.clone(),
            has_inner_queue: plan.has_inner_queue,
            has_outer_queue: plan.has_outer_queue,
            regions,
        }
    }

    pub fn has_clock(&self) -> bool {
        self.agenda > 0 || !self.stamped.is_empty()
    }

    pub fn has_regions(&self) -> bool {
        self.regions.len() > 1
    }
}

pub fn has_deep_history(chart: &Chart, state: StateId) -> bool {
    chart[state]
        .histories
        .iter()
        .any(|&history| chart[history].kind == StateKind::History { deep: true })
}

impl Generator<'_> {
    /// The integer type of a slot. Its largest value means that the region is not active.
    pub(crate) fn slot_type(self) -> TokenStream {
        if self.chart.states.len() < usize::from(u8::MAX) {
            quote!(::core::primitive::u8)
        } else {
            quote!(::core::primitive::u16)
        }
    }

    /// The index of the slot that tells whether `state` is active.
    pub(crate) fn slot_of(self, state: StateId) -> proc_macro2::Literal {
        let region = self.chart.region_of(state);
        number(self.storage.regions.partition_point(|&other| other < region))
    }

    /// A pattern for the ids of `state` and all below it.
    pub(crate) fn subtree_pattern(self, state: StateId) -> TokenStream {
        let (first, last) = (number(state.index()), number(self.chart[state].last.index()));
        if self.chart[state].last == state { quote!(#first) } else { quote!(#first..=#last) }
    }
}
