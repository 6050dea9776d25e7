//! How a compiled machine keeps its active states.
//!
//! It has one *slot* per region, holding the deepest active state of that region. States are
//! numbered in written order, so "is `S` active" is a range check on one slot.

use fsm_chart::{Chart, StateId};
use proc_macro2::TokenStream;
use quote::quote;

use crate::{Generator, number};

pub struct Slots<'a> {
    chart: &'a Chart,
    /// The region of each slot. The first is the machine.
    regions: Vec<StateId>,
}

impl<'a> Slots<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        Self { chart, regions: chart.regions().collect() }
    }

    pub fn len(&self) -> usize {
        self.regions.len()
    }

    /// The slot that tells whether `state` is active.
    pub fn of(&self, state: StateId) -> usize {
        let region = self.chart.region_of(state);
        self.regions.partition_point(|&other| other < region)
    }

    /// The slots that the history of `state` keeps, its own first.
    pub fn saved_by(&self, state: StateId) -> impl Iterator<Item = usize> + use<> {
        let last = if self.chart.has_deep_history(state) { self.chart[state].last } else { state };
        let after = |state| self.regions.partition_point(|&region| region <= state);
        [self.of(state)].into_iter().chain(after(state)..after(last))
    }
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

    /// A pattern for the ids of `state` and all below it.
    pub(crate) fn subtree_pattern(self, state: StateId) -> TokenStream {
        let (first, last) = (number(state.index()), number(self.chart[state].last.index()));
        if self.chart[state].last == state { quote!(#first) } else { quote!(#first..=#last) }
    }

    /// Whether `state` is active in `machine`.
    pub(crate) fn is_active(self, machine: &TokenStream, state: StateId) -> TokenStream {
        let slot = number(self.slots.of(state));
        let pattern = self.subtree_pattern(state);
        quote!(::core::matches!(#machine.slots[#slot], #pattern))
    }

    pub(crate) fn has_clock(self) -> bool {
        self.program.capacity.agenda > 0 || !self.program.clocks.is_empty()
    }
}
