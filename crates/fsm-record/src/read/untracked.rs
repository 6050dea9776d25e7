//! Ticks that were recorded, and that the agent's machine then contradicted.
//!
//! They may be in blocks that were written long before, so they are cut out as chunks are read.

use std::collections::BTreeMap;
use std::ops::Range;

use super::blocks::overlap;
use crate::{AgentId, Tick};

/// The end of each run of ticks, by its agent and start. An agent's runs do not overlap.
#[derive(Clone, Default)]
pub struct Untracked(BTreeMap<(AgentId, Tick), Tick>);

impl Untracked {
    /// It replaces the runs that start within it, since a later block knows better.
    pub fn add(&mut self, agent: AgentId, ticks: &Range<Tick>) {
        self.0.extract_if((agent, ticks.start)..(agent, ticks.end), |_, _| true).for_each(drop);
        self.0.insert((agent, ticks.start), ticks.end);
    }

    /// The parts of `ticks` that are not known of `agent`, the latest first.
    pub fn within(&self, agent: AgentId, ticks: Range<Tick>) -> impl Iterator<Item = Range<Tick>> {
        let earlier = self.0.range((agent, 0)..(agent, ticks.end)).rev();
        let parts = earlier.map(move |(&(_, from), &until)| overlap(&(from..until), &ticks));
        parts.take_while(|part| !part.is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = (AgentId, Range<Tick>)> {
        self.0.iter().map(|(&(agent, from), &until)| (agent, from..until))
    }
}
