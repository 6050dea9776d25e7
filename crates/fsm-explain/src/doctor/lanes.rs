//! Joins an agent's stays across passages, and finds flicker in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use fsm_chart::{Chart, StateId};
use fsm_record::{AgentId, Passage, Stay, Tick};

use super::notes::{Notes, Subject};
use super::overstay::Visit;
use super::parents::Parents;
use super::{Case, Gathered};

/// Fewer stays than this may be one quick decision.
const FEWEST_STAYS: u64 = 8;

/// A streak goes round its states at least this often.
const FEWEST_ROUNDS: u64 = 3;

/// A streak ends at a stay longer than this part of a second.
const LONGEST_STAY: u32 = 4;

/// Its stays last at most this part of a second, on average.
const MEAN_STAY: u32 = 10;

pub struct Lanes {
    agent: AgentId,
    chart: Arc<Chart>,
    by_region: BTreeMap<StateId, Lane>,
}

#[derive(Default)]
struct Lane {
    /// The stay that the last passage cut off.
    open: Option<Stay>,
    streak: Option<Streak>,
    parents: Parents,
}

/// Short stays, one after the other.
struct Streak {
    first: Stay,
    until: Tick,
    stays: u64,
    /// Those that did not just run out their timer.
    untimed: u64,
    /// Sorted.
    states: Vec<StateId>,
}

impl Lanes {
    pub fn new(agent: AgentId, chart: Arc<Chart>) -> Self {
        Self { agent, chart, by_region: BTreeMap::new() }
    }

    pub fn read(&mut self, passage: &Passage, gathered: &mut Gathered) {
        let (agent, chart) = (self.agent, &*self.chart);
        for stay in passage.stays() {
            let lane = self.by_region.entry(stay.region).or_default();
            if let Some(open) = lane.open.replace(stay).filter(|open| open.from != stay.from) {
                lane.add(agent, chart, open, gathered);
            }
        }
        for lane in self.by_region.values_mut() {
            if let Some(left) = lane.open.take_if(|open| open.until < passage.ticks().end) {
                lane.add(agent, chart, left, gathered);
            }
        }
    }

    pub fn finish(self, gathered: &mut Gathered) {
        for mut lane in self.by_region.into_values() {
            lane.end_streak(self.agent, &self.chart, &mut gathered.notes);
            if let Some(open) = lane.open {
                lane.parents.add(self.agent, &self.chart, open, None, &mut gathered.lengths);
                if self.chart[open.state].kind.is_leaf() {
                    gathered.lengths.add(Visit::new(self.agent, open, false));
                }
            }
            lane.parents.finish(lane.open.is_none(), &mut gathered.lengths);
        }
    }
}

impl Lane {
    fn add(&mut self, agent: AgentId, chart: &Chart, stay: Stay, gathered: &mut Gathered) {
        let is_short = stay.length() <= Tick::from(chart.rate / LONGEST_STAY).max(1);
        if !is_short || self.streak.as_ref().is_some_and(|streak| streak.until != stay.from) {
            self.end_streak(agent, chart, &mut gathered.notes);
        }
        // Flicker must not teach what is usual.
        let hasty = self.streak.as_ref().filter(|streak| streak.states.contains(&stay.state));
        let hasty_since = hasty.map(|streak| streak.first.from);
        self.parents.add(agent, chart, stay, hasty_since, &mut gathered.lengths);
        if chart[stay.state].kind.is_leaf() {
            gathered.lengths.add(Visit::new(agent, stay, hasty.is_none()));
        }
        if is_short {
            let begin =
                || Streak { first: stay, until: 0, stays: 0, untimed: 0, states: Vec::new() };
            let streak = self.streak.get_or_insert_with(begin);
            streak.until = stay.until;
            streak.stays += 1;
            streak.untimed += u64::from(!is_timed(chart, stay));
            if let Err(place) = streak.states.binary_search(&stay.state) {
                streak.states.insert(place, stay.state);
            }
        }
    }

    fn end_streak(&mut self, agent: AgentId, chart: &Chart, notes: &mut Notes) {
        let Some(Streak { first, until, stays, untimed, states }) = self.streak.take() else {
            return;
        };
        if stays >= FEWEST_STAYS.max(FEWEST_ROUNDS * states.len() as u64)
            && untimed >= FEWEST_STAYS / 2
            && until - first.from <= stays * Tick::from(chart.rate / MEAN_STAY).max(1)
        {
            let case = Case::new(agent, first.from, until, stays);
            notes.add(first.chart, Subject::Flicker(states), case);
        }
    }
}

/// Whether the chart's author chose this length: a blinking lamp does not flicker.
fn is_timed(chart: &Chart, stay: Stay) -> bool {
    let mut timers = chart.lineage(stay.state).flat_map(|state| &chart[state].timers);
    timers.any(|&timer| match chart[timer].fixed_ticks() {
        Some(ticks) => ticks as Tick == stay.length(),
        None => chart[timer].rows.iter().any(|&row| chart[row].is_certain()),
    })
}
