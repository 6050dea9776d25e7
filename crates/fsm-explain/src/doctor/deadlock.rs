//! Finds agents that each wait, to the end of the run, for an event from the next.

use std::collections::{BTreeMap, BTreeSet};

use fsm_chart::{Chart, EventId, StateId};
use fsm_record::{AgentId, ChartId, Entry, Stay, Tick};

use super::Case;
use super::cases::{AgentCases, CaseKey, Cases};
use super::frames::Frame;
use super::structure::{awaited_events, is_initial};

const MIN_SECONDS: Tick = 5;

/// Who has sent one agent its events.
#[derive(Default)]
pub struct Senders {
    /// The last of each event. `None` is the game.
    by_event: BTreeMap<EventId, Option<AgentId>>,
    last: Option<(AgentId, Tick)>,
}

/// An agent's wait for another.
pub struct Wait {
    chart: ChartId,
    state: StateId,
    event: EventId,
    on: AgentId,
    since: Tick,
    is_initial: bool,
}

impl Senders {
    pub fn read(&mut self, frame: &Frame) {
        for entry in frame.entries {
            if let Entry::Send(event, _, sender) = *entry {
                self.by_event.insert(event, sender);
                self.last = sender.map(|sender| (sender, frame.ticks.end - 1)).or(self.last);
            }
        }
    }

    pub fn has_any(&self) -> bool {
        self.last.is_some()
    }

    /// Whom the agent waits for in one of the `active` states: the one that sent that event before,
    /// or else one that it heard from as the wait began.
    pub fn wait(
        &self,
        chart: &Chart,
        active: &[Stay],
        last: Tick,
        cases: &AgentCases,
    ) -> Option<Wait> {
        let (latest, heard) = self.last?;
        let mut long = active
            .iter()
            .filter(|stay| last.saturating_sub(stay.from) > cases.seconds(MIN_SECONDS));
        long.find_map(|stay| {
            let events = awaited_events(chart, stay.state);
            let known = events.iter().find_map(|event| Some((*event, *self.by_event.get(event)?)));
            let is_recent = heard + cases.seconds(1) >= stay.from;
            let (event, on) =
                known.or_else(|| Some((*events.first()?, is_recent.then_some(latest))))?;
            let Stay { chart: id, state, from: since, .. } = *stay;
            Some(Wait {
                chart: id,
                state,
                event,
                on: on?,
                since,
                is_initial: is_initial(chart, state),
            })
        })
    }
}

/// Files a case for each ring in `waits`. Agents that are all back where they started are at rest.
pub fn judge(waits: &BTreeMap<AgentId, Wait>, last: Tick, cases: &mut Cases) {
    let mut met = BTreeSet::new();
    for &first in waits.keys() {
        let chain = std::iter::successors(Some(first), |agent| Some(waits.get(agent)?.on));
        let chain = Vec::from_iter(
            chain.take_while(|&agent| waits.contains_key(&agent) && met.insert(agent)),
        );
        let closes_at =
            chain.last().and_then(|end| chain.iter().position(|&agent| agent == waits[end].on));
        let ring = closes_at.map_or(&[][..], |at| &chain[at..]);
        let Some(&agent) = ring.iter().find(|agent| ring.len() > 1 && !waits[agent].is_initial)
        else {
            continue;
        };
        let Wait { chart, state, event, on, .. } = waits[&agent];
        let since = ring.iter().map(|agent| waits[agent].since).max().unwrap_or(0);
        let other = &waits[&on];
        let key = CaseKey::Deadlock {
            state,
            event,
            other: (other.chart, other.state, other.event),
            agents: ring.len(),
        };
        cases.add(
            chart,
            key,
            Case { evidence: on.0.into(), ..Case::new(agent, since, last, last - since) },
        );
    }
}
