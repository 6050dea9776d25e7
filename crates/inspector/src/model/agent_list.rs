//! What holds for a recording's agents at every tick: their names, their order, and where they roam.

use std::collections::{HashMap, HashSet};

use egui::{Pos2, Rect};
use fsm_record::{Agent, AgentId, Recording, Tick};

use super::names::flattened;

/// Every agent that was ever there.
pub struct AgentList {
    labels: HashMap<AgentId, String>,
    by_label: Vec<AgentId>,
    extent: Option<Rect>,
}

impl AgentList {
    pub(super) fn new(recording: &Recording) -> Self {
        const SAMPLES: u64 = 8;
        let labels = recording.agents().map(|agent| {
            (agent.id(), agent.name().map_or_else(|| agent.id().to_string(), |it| flattened(&it)))
        });
        let labels: HashMap<_, _> = labels.collect();
        let mut by_label: Vec<_> = labels.keys().copied().collect();
        by_label.sort_by_cached_key(|id| (natural(&labels[id]), *id));

        let (first, last) = recording.ticks().into_inner();
        let ticks = (0..=SAMPLES).map(|sample| first + (last - first) * sample / SAMPLES);
        let places = ticks.flat_map(|tick| recording.crowd(tick)).filter_map(|it| it.position());
        let extent = super::extent::extent(places.map(Pos2::from));
        Self { labels, by_label, extent }
    }

    /// The agent's name, or else its number.
    pub fn label(&self, agent: AgentId) -> &str {
        self.labels.get(&agent).map_or("", String::as_str)
    }

    /// In the order of their labels, with "guard 9" before "guard 10".
    pub(crate) fn in_order(&self) -> &[AgentId] {
        &self.by_label
    }

    /// Whether there is more than one.
    pub fn is_crowd(&self) -> bool {
        self.by_label.len() > 1
    }

    /// Where they stood on a few ticks across the run. `None` if none had a position there.
    pub(crate) fn extent(&self) -> Option<Rect> {
        self.extent
    }
}

/// The agent that goes through the most states, of a sample of those that are there on `tick` or at any time.
pub fn most_eventful(recording: &Recording, tick: Option<Tick>) -> Option<AgentId> {
    const MAX_SAMPLED: usize = 500;
    const MAX_TICKS: Tick = 10_000;
    let present = Vec::from_iter(
        recording.agents().filter(|it| tick.is_none_or(|tick| it.life().contains(&tick))),
    );
    let sample = present.iter().step_by(present.len().div_ceil(MAX_SAMPLED).max(1));
    let variety = |agent: &&Agent| {
        let first = *agent.life().start();
        let stays = agent.stays(first..=first.saturating_add(MAX_TICKS));
        (
            HashSet::<_>::from_iter(stays.iter().map(|stay| (stay.chart, stay.state))).len(),
            stays.len(),
        )
    };
    sample.rev().max_by_key(variety).map(|agent| agent.id())
}

/// Each run of other characters, with the number that follows it.
fn natural(label: &str) -> Vec<(String, Option<u128>)> {
    let mut parts = Vec::new();
    let mut rest = label;
    while !rest.is_empty() {
        let (words, after) =
            rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        parts.push((words.to_lowercase(), after[..after.len() - rest.len()].parse().ok()));
    }
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_sort_by_size_wherever_they_stand() {
        let mut labels = ["Guard (10)", "guard (2)", "10", "9"];
        labels.sort_by_key(|label| super::natural(label));
        assert_eq!(labels, ["9", "10", "guard (2)", "Guard (10)"]);
    }
}
