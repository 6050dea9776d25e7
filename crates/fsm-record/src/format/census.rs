//! How many agents are in each state, on each tick of a block.

use std::ops::Range;

use fsm_core::StateId;
use rustc_hash::FxHashMap;

use super::bytes::Encode;
use super::series;
use crate::format::tree::StateTree;
use crate::{ChartId, Tick};

/// By how much the number of agents in a state changes on a tick.
#[derive(Default)]
pub struct Census(FxHashMap<(ChartId, StateId, Tick), i64>);

impl Census {
    /// Counts an agent in `deepest`, and in all above it in its region.
    pub fn add(&mut self, chart: &StateTree, deepest: StateId, ticks: Range<Tick>) {
        for state in std::iter::successors(Some(deepest), |&state| chart.parent_in_lane(state)) {
            *self.0.entry((chart.id, state, ticks.start)).or_default() += 1;
            *self.0.entry((chart.id, state, ticks.end)).or_default() -= 1;
        }
    }

    pub fn to_bytes(&self, block: &Range<Tick>) -> Vec<u8> {
        let mut steps = Vec::from_iter(self.0.iter().filter(|(key, _)| key.2 < block.end));
        steps.sort_unstable();
        let mut bytes = Vec::new();
        for steps in steps.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
            let counts = steps.iter().scan(0, |count, (key, step)| {
                *count += **step;
                Some((key.2, *count as u64))
            });
            let &(chart, state, _) = steps[0].0;
            let mut one = Vec::new();
            series::write(&mut one, block.start, &Vec::from_iter(counts));
            bytes.number(chart.0.into());
            bytes.number(state.0.into());
            bytes.section(&one);
        }
        bytes
    }
}
