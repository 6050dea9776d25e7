//! Notices that a machine is not in the states that its track last heard of.
//!
//! That is so after a call without the track, or a rollback that it was not told of. It shows when the
//! machine fires a transition of another state or leaves one, and at the latest in the next snapshot.
//! All of this runs on the recorder's thread.

use fsm_core::StateId;

use crate::Tick;
use crate::format::chunk::OpenChunk;

#[derive(Clone, Debug, Default)]
pub struct StateCheck {
    /// For each lane, the last tick on which it was known to be right. Empty before a snapshot.
    confirmed: Vec<Tick>,
    /// Once a lane has been contradicted, the first tick that may be wrong.
    pub wrong_since: Option<Tick>,
}

impl StateCheck {
    /// Begins again, from a snapshot.
    pub fn restart(&mut self, open: &OpenChunk, tick: Tick) {
        self.confirmed.clear();
        self.confirmed.resize(open.lanes.len(), tick);
    }

    /// The machine has entered `state`.
    pub fn entered(&mut self, open: &OpenChunk, state: StateId, tick: Tick) {
        if let Some(lane) = self.lane_of(open, state) {
            self.confirmed[lane] = tick;
        }
    }

    /// The machine has done something that it can do only while `state` is active.
    #[inline]
    pub fn expect_active(&mut self, open: &OpenChunk, state: StateId, tick: Tick) {
        let Some(lane) = self.lane_of(open, state) else { return };
        match open.deepest(lane) {
            Some(deepest) if deepest == state => self.confirmed[lane] = tick,
            Some(deepest) if open.chart.is_within(deepest, state) => {}
            _ => self.contradict(lane),
        }
    }

    /// A snapshot that should follow from the earlier calls has these `active` states.
    pub fn expect_snapshot(&mut self, open: &OpenChunk, active: &[StateId]) {
        if active.is_empty() && open.has_ended() {
            return;
        }
        let lanes = open.chart.deepest_by_lane(active).into_iter().take(self.confirmed.len());
        for (lane, deepest) in lanes.enumerate() {
            if open.deepest(lane) != deepest {
                self.contradict(lane);
            }
        }
    }

    #[inline]
    fn lane_of(&self, open: &OpenChunk, state: StateId) -> Option<usize> {
        (open.chart.has(state) && !self.confirmed.is_empty()).then(|| open.chart.lane_of(state))
    }

    #[cold]
    fn contradict(&mut self, lane: usize) {
        let since = self.confirmed[lane];
        self.wrong_since = Some(self.wrong_since.map_or(since, |earlier| earlier.min(since)));
    }
}
