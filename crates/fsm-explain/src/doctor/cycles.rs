//! Finds an agent that goes on round its states, but no longer by way of one that it used to reach.

use std::collections::BTreeMap;

use fsm_chart::StateId;
use fsm_record::Tick;

use super::cases::{AgentCases, CaseKey};
use super::frames::Frame;

/// Fewer visits are no habit.
const MIN_VISITS: u64 = 4;

/// An agent that still gets to more states than this has only stopped meeting one of its many occasions.
const MAX_CYCLE: usize = 6;
/// The habit is broken after this many times its longest interval, and this many seconds.
const MIN_MULTIPLE: Tick = 5;
const MIN_SECONDS: Tick = 30;

/// One agent's visits to each leaf.
#[derive(Default)]
pub struct Cycles(BTreeMap<StateId, Visits>);

struct Visits {
    first: Tick,
    last: Tick,
    count: u64,
    longest_interval: Tick,
}

impl Cycles {
    pub fn read(&mut self, frame: &Frame) {
        let now = frame.ticks.start;
        // A state that is passed through within a tick has no stay.
        let targets = frame.fired().flat_map(|row| &frame.chart[row].targets).copied();
        for state in
            frame.entered().chain(targets).filter(|&state| frame.chart[state].kind.is_leaf())
        {
            let visits = self.0.entry(state).or_insert(Visits {
                first: now,
                last: now,
                count: 1,
                longest_interval: 0,
            });
            if visits.last < now {
                visits.longest_interval = visits.longest_interval.max(now - visits.last);
                visits.last = now;
                visits.count += 1;
            }
        }
    }

    pub fn finish(self, chart: &fsm_chart::Chart, last: Tick, cases: &mut AgentCases) {
        let is_dropped = |it: &Visits| {
            last.saturating_sub(it.last)
                > cases.seconds(MIN_SECONDS).max(MIN_MULTIPLE * it.longest_interval)
        };
        let lost = self.0.iter().filter(|(_, it)| {
            it.count >= MIN_VISITS && it.longest_interval <= 2 * it.interval() && is_dropped(it)
        });
        let Some((&state, visits)) = lost.clone().max_by_key(|(_, it)| it.last) else { return };
        let in_region = |other: &StateId| chart.region_of(*other) == chart.region_of(state);
        let midway = visits.last.midpoint(last);
        let cycle = Vec::from_iter(
            self.0
                .iter()
                .filter(|(other, it)| in_region(other) && it.last > midway && !is_dropped(it)),
        );
        // With states that are new, it has moved on to another phase.
        let is_old = cycle
            .iter()
            .any(|(_, it)| it.first < visits.last && it.count >= visits.count + MIN_MULTIPLE);
        if is_old && cycle.len() <= MAX_CYCLE {
            let lost = lost.map(|it| *it.0).filter(in_region).collect();
            let key =
                CaseKey::NoProgress { lost, cycle: cycle.into_iter().map(|it| *it.0).collect() };
            cases.add(key, visits.last..=last, last - visits.last, visits.interval());
        }
    }
}

impl Visits {
    fn interval(&self) -> Tick {
        (self.last - self.first) / (self.count - 1).max(1)
    }
}
