//! Joins the stays of one lane into stays in the states above them.

use std::collections::HashMap;

use fsm_chart::{Chart, StateId};
use fsm_record::{AgentId, Stay, Tick};

use super::overstay::{StayLengths, Visit};

/// The parents that one agent is in, in one region.
#[derive(Default)]
pub struct Parents {
    /// From the outermost inward.
    open: Vec<Visit>,
    /// The lane's first tick.
    began: Option<Tick>,
    left_at: HashMap<StateId, Tick>,
}

impl Parents {
    /// Takes the lane's next stay, and how much of it was meant to be long. If that is flicker, it has gone on since `hasty_since`.
    pub fn add(
        &mut self,
        agent: AgentId,
        chart: &Chart,
        (stay, meant): (Stay, Tick),
        hasty_since: Option<Tick>,
        lengths: &mut StayLengths,
    ) {
        let began = *self.began.get_or_insert(stay.from);
        let is_left = |visit: &mut Visit| {
            visit.stay.until != stay.from || !chart.is_within(stay.state, visit.stay.state)
        };
        while let Some(left) = self.open.pop_if(is_left) {
            self.left_at.insert(left.stay.state, left.stay.until);
            lengths.add(left);
        }
        // A region lasts as long as its parallel state, which is measured in the lane above.
        let kept = self.open.len();
        let outer = self.open.last().map(|visit| visit.stay.state);
        let entered =
            chart.lineage(stay.state).take_while(|&it| it != stay.region && Some(it) != outer);
        for state in entered.filter(|&it| !chart[it].kind.is_leaf()) {
            let left_at = self.left_at.get(&state);
            let mut visit = Visit::new(agent, stay, true);
            visit.stay.state = state;
            visit.is_first = left_at.is_none();
            visit.away = stay.from.saturating_sub(*left_at.unwrap_or(&began));
            self.open.insert(kept, visit);
        }
        for visit in &mut self.open {
            visit.stay.until = stay.until;
            visit.excused = visit.excused.max(meant);
            visit.is_example = hasty_since.is_none_or(|since| visit.stay.from < since);
        }
    }

    /// The lane has no more stays, and the last one may not have ended.
    pub fn finish(self, has_ended: bool, lengths: &mut StayLengths) {
        for visit in self.open {
            lengths.add(Visit {
                is_example: visit.is_example && has_ended,
                is_open: !has_ended,
                ..visit
            });
        }
    }
}
