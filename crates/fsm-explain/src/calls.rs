//! What the journal knows of each call, which an observer of `Agent::restep` is not told.

use std::mem;
use std::ops::RangeInclusive;

use fsm_chart::{Value, VarId};
use fsm_core::interpreter::Snapshot;
use fsm_record::{Agent, AgentId, ChartId, Entry, JournalEntry, Tick};

/// One call of an agent's machine.
pub(crate) struct RecordedCall {
    pub tick: Tick,
    pub chart: ChartId,
    pub sender: Option<AgentId>,
    /// What the game had written since the call before.
    pub writes: Vec<(VarId, Value)>,
    /// The machine as the call found it, if that was kept.
    pub snapshot: Option<Box<Snapshot>>,
    /// Whether the machine is another than the call before left.
    pub is_replaced: bool,
}

/// The calls on `ticks`, in the order in which stepping them again begins them.
pub(crate) fn calls(agent: Agent, ticks: RangeInclusive<Tick>) -> Vec<RecordedCall> {
    let mut calls = vec![];
    let mut writes = vec![];
    let mut snapshot = None;
    let mut is_replaced = false;
    for JournalEntry { tick, chart, entry, .. } in agent.journal(ticks) {
        match entry {
            Entry::Snapshot(taken) => snapshot = Some(taken),
            Entry::Replaced => is_replaced = true,
            Entry::Write(var, value) => writes.push((var, value)),
            Entry::Start
            | Entry::Tick
            | Entry::Advance(_)
            | Entry::Send(..)
            | Entry::Stop
            | Entry::Leave(_) => calls.push(RecordedCall {
                tick,
                chart,
                sender: if let Entry::Send(.., sender) = entry { sender } else { None },
                writes: mem::take(&mut writes),
                snapshot: snapshot.take(),
                is_replaced: mem::take(&mut is_replaced),
            }),
            _ => {}
        }
    }
    calls
}

/// The ticks from the first of `calls` to the last.
pub(crate) fn ticks_of(calls: &[RecordedCall]) -> Option<RangeInclusive<Tick>> {
    Some(calls.first()?.tick..=calls.last()?.tick)
}
