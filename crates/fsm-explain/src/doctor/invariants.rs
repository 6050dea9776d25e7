//! Finds an `always` that does not hold. That can be so between two calls of one tick, so the calls are stepped again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::vec;

use fsm_core::{Observer, Variables};
use fsm_record::{Agent, ChartId, Recording, Segment, Tick};

use super::Case;
use super::cases::{CaseKey, Cases};
use crate::calls::{RecordedCall, calls};
use crate::invariants::InvariantChecker;

struct Listener {
    calls: vec::IntoIter<RecordedCall>,
    chart: ChartId,
    checker: InvariantChecker,
    /// By `always`.
    cases: BTreeMap<usize, Case>,
    agent: fsm_record::AgentId,
}

impl Observer for Listener {
    fn end(&mut self, machine: &dyn Variables) {
        let Some(RecordedCall { tick, .. }) = self.calls.next().filter(|it| it.chart == self.chart)
        else {
            return;
        };
        self.checker.end(machine);
        for &invariant in self.checker.broken() {
            let case = self.cases.entry(invariant).or_insert(Case::new(self.agent, tick, tick, 0));
            case.to = tick;
            case.count += 1;
        }
    }
}

/// Ticks that cannot be stepped again tell nothing.
fn listen(
    recording: &Recording,
    agent: Agent,
    chart: ChartId,
    ticks: RangeInclusive<Tick>,
) -> Option<Listener> {
    let checker = InvariantChecker::new(recording.chart(chart)?);
    let calls = calls(agent, ticks.clone()).into_iter();
    let mut listener =
        Listener { calls, chart, checker, cases: BTreeMap::new(), agent: agent.id() };
    agent.restep(ticks, &mut listener).ok().map(|_| listener)
}

pub fn read(recording: &Recording, segment: &Segment, cases: &mut Cases) {
    let (chart, ticks) = (segment.chart_id(), segment.ticks());
    let agent = recording.agent(segment.agent()).filter(|_| !segment.chart().invariants.is_empty());
    let found =
        agent.and_then(|agent| listen(recording, agent, chart, ticks.start..=ticks.end - 1));
    for (invariant, case) in found.into_iter().flat_map(|it| it.cases) {
        cases.add(chart, CaseKey::Invariant(invariant), case);
    }
}

/// The condition with the values that it read as `case` began.
pub fn values(
    recording: &Recording,
    chart: ChartId,
    invariant: usize,
    case: Case,
) -> Option<String> {
    let mut listener =
        listen(recording, recording.agent(case.agent)?, chart, case.from..=case.from)?;
    listener
        .checker
        .take_violations()
        .into_iter()
        .find(|it| it.invariant == invariant)
        .map(|it| it.values)
}
