//! The ticks on which a transition fires or a state is entered, in order.

use std::ops::RangeInclusive;
use std::slice;

use fsm_chart::{RowId, StateId};
use fsm_core::{Call, Observer, Variables};
use fsm_record::{Agent, ChartId, Entry, Moment, Tick};

use crate::calls::{RecordedCall, calls, ticks_of};

pub(super) fn fired(
    agent: Agent,
    chart: ChartId,
    row: RowId,
    ticks: RangeInclusive<Tick>,
) -> Vec<Tick> {
    let is_it =
        |entry: &Entry| matches!(entry, Entry::Acted(it) | Entry::Transition(it) if *it == row);
    let firings = agent.journal(ticks).filter(|noted| noted.chart == chart && is_it(&noted.entry));
    firings.map(|noted| noted.tick).collect()
}

/// A recording keeps only the end of each tick, so ticks with transitions are stepped again.
pub(super) fn entered(
    agent: Agent,
    chart: ChartId,
    state: StateId,
    ticks: RangeInclusive<Tick>,
) -> Vec<Tick> {
    let calls = calls(agent, ticks.clone());
    let may_enter = |entry: Entry| {
        matches!(entry, Entry::Start | Entry::Transition(_) | Entry::Replaced | Entry::Seen)
    };
    if !calls.is_empty() && !agent.journal(ticks.clone()).any(|noted| may_enter(noted.entry)) {
        return Vec::new();
    }
    let mut entries =
        Entries { kind: (chart, state), calls: calls.iter(), now: None, ticks: vec![] };
    match ticks_of(&calls).map(|called| agent.restep(called, &mut entries)) {
        Some(Ok(_)) => entries.ticks,
        _ => seen_to_enter(agent, chart, state, ticks),
    }
}

/// For a log, and for ticks that cannot be stepped again.
fn seen_to_enter(
    agent: Agent,
    chart: ChartId,
    state: StateId,
    ticks: RangeInclusive<Tick>,
) -> Vec<Tick> {
    let is_in = |moment: Moment| moment.chart_id() == chart && moment.is_active(state);
    let is_in_at = |tick: Tick| agent.at(tick).is_some_and(is_in);
    let mut stays = agent.stays(ticks.clone());
    stays.retain(|stay| stay.chart == chart && ticks.contains(&stay.from) && is_in_at(stay.from));
    stays.retain(|stay| stay.state == state || !stay.from.checked_sub(1).is_some_and(is_in_at));
    let mut found: Vec<_> = stays.iter().map(|stay| stay.from).collect();
    found.sort_unstable();
    found
}

struct Entries<'a> {
    kind: (ChartId, StateId),
    calls: slice::Iter<'a, RecordedCall>,
    now: Option<&'a RecordedCall>,
    ticks: Vec<Tick>,
}

impl Observer for Entries<'_> {
    fn begin(&mut self, _: Call<'_>, _: &dyn Variables) {
        self.now = self.calls.next();
    }

    fn entered(&mut self, state: StateId) {
        let call = self.now.filter(|call| (call.chart, state) == self.kind);
        self.ticks.extend(call.map(|call| call.tick));
    }
}
