//! Learns how long a stay in each state usually is, and finds those that are far longer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use fsm_chart::model::Trigger;
use fsm_chart::{Chart, Signal, StateId, StateKind, Value};
use fsm_record::{AgentId, Recording, Stay, Tick};

use super::notes::{Notes, Subject};
use super::{Case, ChartState};

/// How many of the longest stays are kept for each state.
const CANDIDATES: usize = 4096;

/// No shorter stay is worth a warning.
const FEWEST_SECONDS: Tick = 5;

/// Where an agent may stay for good, in any game.
const RESTING: [&str; 12] = [
    "idle", "idling", "rest", "resting", "dead", "done", "off", "inactive", "disabled", "dormant",
    "standby", "finished",
];

#[derive(Default)]
pub struct Lengths(BTreeMap<ChartState, OfState>);

#[derive(Default)]
struct OfState {
    /// How many finished stays have each length, to its first few bits.
    counts: BTreeMap<Tick, u64>,
    longest: BinaryHeap<Reverse<(Tick, Tick, AgentId)>>,
}

struct Usual {
    median: Tick,
    /// What a stay must outlast to be a finding.
    limit: Tick,
    is_regular: bool,
}

impl Lengths {
    /// A stay that has not ended is no example of what is usual, but may still be too long.
    pub fn add(&mut self, agent: AgentId, stay: Stay, is_example: bool) {
        let (of_state, length) =
            (self.0.entry((stay.chart, stay.state)).or_default(), stay.length());
        if is_example {
            let coarse = length.max(1).ilog2().saturating_sub(6);
            *of_state.counts.entry(length >> coarse << coarse).or_default() += 1;
        }
        let candidate = Reverse((length, stay.from, agent));
        if of_state.longest.len() < CANDIDATES {
            of_state.longest.push(candidate);
        } else if let Some(mut shortest) = of_state.longest.peek_mut().filter(|it| candidate < **it)
        {
            *shortest = candidate;
        }
    }

    pub fn judge(self, recording: &Recording, notes: &mut Notes) {
        for ((id, state), of_state) in self.0 {
            let Some((chart, usual)) = recording.chart(id).zip(of_state.usual()) else { continue };
            let waits = !recording.is_inferred(id) && only_waits(chart, state);
            // A stay in a parent, or in a region with no children, lasts as long as others make it.
            let is_frame = !chart[state].kind.is_leaf() || chart.is_region(state);
            if is_frame
                || is_for_rest(chart, state)
                || (is_home(chart, state) && (waits || !usual.is_regular))
            {
                continue;
            }
            let limit = usual.limit.max(FEWEST_SECONDS * Tick::from(chart.rate));
            for Reverse((length, from, agent)) in of_state.longest {
                if length > limit.max(longest_timer(chart, state)) {
                    let case = Case::new(agent, from, from + length - 1, length);
                    notes.add(id, Subject::Stuck { state, usual: usual.median }, case);
                }
            }
        }
    }
}

impl OfState {
    /// The fewer and the more scattered the lengths, the more it takes to stand out from them.
    fn usual(&self) -> Option<Usual> {
        let count: u64 = self.counts.values().sum();
        let ranked = |rank: u64| {
            let mut below = 0;
            let found = self.counts.iter().find(|&(_, count)| {
                below += count;
                below > rank
            });
            found.map(|(&length, _)| length)
        };
        // The few longest are left out, because they are the suspects.
        let high = ranked(count.checked_sub(1 + (count / 50).max(1))?)?;
        let (low, median) = (ranked(count / 10)?, ranked(count / 2)?);
        let is_regular = high <= 2 * low;
        let factor = match count {
            4.. if is_regular => 5,
            30.. => 10,
            8.. => 25,
            _ => return None,
        };
        Some(Usual { median, limit: factor * high, is_regular })
    }
}

pub fn is_for_rest(chart: &Chart, state: StateId) -> bool {
    let is_named_so = |above: StateId| {
        RESTING.iter().any(|word| chart[above].decl.name.eq_ignore_ascii_case(word))
    };
    chart[state].kind == StateKind::Final || chart.lineage(state).any(is_named_so)
}

/// Whether an agent to which nothing happens is in `state`.
fn is_home(chart: &Chart, state: StateId) -> bool {
    chart.lineage(state).all(|above| {
        let starts_there = |parent: StateId| {
            chart[parent].initial.targets.iter().any(|&target| chart.is_within(target, above))
        };
        chart.is_region(above) || chart[above].parent.is_none_or(starts_there)
    })
}

/// Whether only an event of the game's can end a stay.
fn only_waits(chart: &Chart, state: StateId) -> bool {
    let rows = chart.lineage(state).flat_map(|above| &chart[above].rows).map(|&row| &chart[row]);
    rows.filter(|row| row.domain.is_some()).all(|row| {
        row.trigger != Trigger::When
            && row.trigger.signals().iter().all(|signal| matches!(signal, Signal::Event(_)))
    })
}

/// A stay that a timer of its own is still to end is as long as was meant.
fn longest_timer(chart: &Chart, state: StateId) -> Tick {
    let delays = chart[state].timers.iter().map(|&timer| match chart[timer].delay.constant() {
        Some(Value::I32(delay)) => delay.max(0) as Tick,
        _ => 0,
    });
    delays.max().unwrap_or(0)
}
