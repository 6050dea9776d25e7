use std::ops::RangeInclusive;

use fsm_chart::StateId;

use crate::Tick;

/// Where one region of a machine was over time: its deepest active state at the end of each tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub(crate) region: StateId,
    /// By rising tick. `None` while the region is not active.
    pub(crate) changes: Vec<(Tick, Option<StateId>)>,
}

/// One visit to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stay {
    /// The state.
    pub state: StateId,
    /// The tick on which it was entered.
    pub from: Tick,
    /// The tick on which it was left, if it has been.
    pub until: Option<Tick>,
}

impl Lane {
    pub(crate) fn set(&mut self, tick: Tick, state: Option<StateId>) {
        self.changes.pop_if(|(last, _)| *last == tick);
        self.changes.push((tick, state));
    }

    /// The region, or the machine itself for the first lane.
    pub fn region(&self) -> StateId {
        self.region
    }

    /// The visit that is under way at the end of `tick`.
    pub fn stay_at(&self, tick: Tick) -> Option<Stay> {
        self.stays(tick..=tick).next()
    }

    /// The visits that are under way on any of `ticks`.
    pub fn stays(&self, ticks: RangeInclusive<Tick>) -> impl Iterator<Item = Stay> + '_ {
        let after = |tick: &Tick| self.changes.partition_point(|(changed, _)| changed <= tick);
        (after(ticks.start()).saturating_sub(1)..after(ticks.end())).filter_map(|at| {
            let (from, state) = self.changes[at];
            Some(Stay {
                state: state?,
                from,
                until: self.changes.get(at + 1).map(|&(next, _)| next),
            })
        })
    }
}
