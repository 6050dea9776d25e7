//! Finds an event that is dropped just before the state that then waits for it in vain.

use std::collections::BTreeMap;

use fsm_chart::{EventId, Signal, StateId};
use fsm_record::{Entry, Tick};

use super::cases::{AgentCases, CaseKey};
use super::frames::Frame;
use super::structure::leaves;

/// No shorter wait is in vain.
const MIN_SECONDS: Tick = 5;

/// Nor is one under this many times the longest that the event has ended.
const MIN_MULTIPLE: Tick = 5;

/// So many waits that something else ended, and none that the event did, are no accident.
const MIN_MISSES: u64 = 3;

#[derive(Default)]
pub struct EarlyEvents {
    /// When each was last dropped, if that is under a second ago.
    dropped: BTreeMap<EventId, Tick>,
    waits: BTreeMap<(StateId, EventId), Waits>,
}

/// One state's waits for one event.
#[derive(Default)]
struct Waits {
    /// When the one under way began.
    since: Option<Tick>,
    /// The tick of the drop and that of the entry, if the event came early for the one under way.
    early: Option<(Tick, Tick)>,
    /// The first of those that ended without the event after it had come early, and their number.
    missed: Option<((Tick, Tick), u64)>,
    /// The longest that the event ended.
    longest: Option<Tick>,
}

impl EarlyEvents {
    pub fn read(&mut self, frame: &Frame, second: Tick) {
        let chart = frame.chart;
        let now = frame.ticks.start;
        for entry in frame.entries {
            if let Entry::Dropped(event, _) = *entry {
                self.dropped.insert(event, frame.ticks.end - 1);
            }
        }
        if !frame.entries.iter().any(|entry| matches!(entry, Entry::Transition(_) | Entry::Start)) {
            return;
        }
        self.dropped.retain(|_, tick| *tick + second >= now);
        for (&(state, event), waits) in &mut self.waits {
            let Some(since) = waits.since else { continue };
            if frame.fired().any(|row| chart[row].trigger.takes(Some(Signal::Event(event)))) {
                *waits =
                    Waits { longest: waits.longest.max(Some(now - since)), ..Waits::default() };
            } else if !frame.is_active(state) {
                waits.since = None;
                if let Some(early) = waits.early.take() {
                    waits.missed.get_or_insert((early, 0)).1 += 1;
                }
            }
        }
        let entered = frame
            .entered()
            .flat_map(|leaf| chart.lineage(leaf))
            .filter(|&state| !frame.was_active(state));
        for state in entered {
            let rows = chart[state]
                .rows
                .iter()
                .map(|&row| &chart[row])
                .filter(|row| leaves(chart, row, state));
            for &signal in rows.flat_map(|row| row.trigger.signals()) {
                let Signal::Event(event) = signal else { continue };
                let waits = self.waits.entry((state, event)).or_default();
                waits.since = Some(now);
                waits.early = self.dropped.get(&event).map(|&dropped| (dropped, now));
            }
        }
    }

    /// `last` is the agent's last tick.
    pub fn finish(self, last: Tick, cases: &mut AgentCases) {
        for ((state, event), Waits { early, missed, longest, .. }) in self.waits {
            let least = cases.seconds(MIN_SECONDS).max(MIN_MULTIPLE * longest.unwrap_or(0));
            if let Some((dropped, entered)) = early.filter(|it| last.saturating_sub(it.1) > least) {
                let key = CaseKey::EarlyEvent { event, state, is_waiting: true };
                cases.add(key, dropped..=last, last - entered, entered - dropped);
            } else if let Some(((dropped, entered), count @ MIN_MISSES..)) = missed {
                let key = CaseKey::EarlyEvent { event, state, is_waiting: false };
                cases.add(key, dropped..=entered, count, entered - dropped);
            }
        }
    }
}
