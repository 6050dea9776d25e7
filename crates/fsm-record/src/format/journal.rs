//! An agent's entries, tick by tick. Ticks in a row with the same entries are stored once.

use std::iter;
use std::ops::Range;

use fsm_core::Snapshot;
use fsm_core::{Deferred, EventId, FnId, RowId, Signal, StateId, TimerId, VarId};
use fsm_core::{Fault, FaultKind};

use super::bytes::{Encode, Reader};
use crate::{AgentId, Entry, Tick};

/// The most ticks that are stored as one, which bounds what a few bytes can unfold to.
const MAX_RUN: Tick = 256;

/// A fault's code is its place here.
pub const FAULTS: [FaultKind; 3] =
    [FaultKind::DivisionByZero, FaultKind::QueueFull, FaultKind::TooManySteps];

pub fn fault_code(kind: FaultKind) -> u32 {
    FAULTS.iter().take_while(|&&other| other != kind).count() as u32
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    bytes: Vec<u8>,
    /// Where the last stored run ended, counted from the start of the chunk.
    stored_until: Tick,
    run: Range<Tick>,
    run_entries: Vec<u8>,
    /// Those of the tick under way.
    entries: Vec<u8>,
    pub has_incidents: bool,
}

impl Journal {
    #[inline(always)]
    pub fn add(&mut self, entry: Entry) {
        self.has_incidents |= entry.is_incident();
        write_entry(&mut self.entries, entry);
    }

    /// Gives the entries since the last call to the tick at `offset`.
    #[inline]
    pub fn end_tick(&mut self, offset: Tick) {
        if self.entries.is_empty() {
            return;
        }
        let has_room = offset - self.run.start < MAX_RUN;
        if self.run.end == offset && has_room && self.entries == self.run_entries {
            self.run.end += 1;
        } else {
            self.store_run();
            self.run = offset..offset + 1;
            std::mem::swap(&mut self.entries, &mut self.run_entries);
        }
        self.entries.clear();
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.store_run();
        self.bytes
    }

    fn store_run(&mut self) {
        if !self.run.is_empty() {
            self.bytes.number(self.run.start - self.stored_until);
            self.bytes.number(self.run.end - self.run.start);
            self.bytes.section(&self.run_entries);
            self.stored_until = self.run.end;
        }
    }
}

/// Each run of ticks, with the entries that every one of them has.
pub fn runs(mut bytes: Reader, mut tick: Tick) -> impl Iterator<Item = (Range<Tick>, Reader)> {
    iter::from_fn(move || {
        let from = tick.checked_add(bytes.number()?)?;
        tick = from.checked_add(bytes.number().filter(|&count| count <= MAX_RUN)?)?;
        Some((from..tick, bytes.section()?))
    })
}

pub fn entries(mut bytes: Reader) -> impl Iterator<Item = Entry> {
    iter::from_fn(move || read_entry(&mut bytes))
}

#[inline(always)]
fn write_entry(out: &mut Vec<u8>, entry: Entry) {
    let mut open = |tag: u8, id: u32| {
        out.push(tag);
        out.number(id.into());
    };
    match entry {
        Entry::Start => out.push(0),
        Entry::Tick => out.push(1),
        Entry::Stop => out.push(2),
        Entry::Seen => out.push(3),
        Entry::Replaced => out.push(13),
        Entry::Acted(row) => open(4, row.0),
        Entry::Transition(row) => open(5, row.0),
        Entry::Write(var, value) => {
            open(6, var.0);
            out.value(value);
        }
        Entry::Send(event, payload, sender) => {
            open(7, event.0);
            out.values(&payload);
            out.optional(sender.map(|sender| sender.0));
        }
        Entry::Dropped(event, payload) => {
            open(8, event.0);
            out.values(&payload);
        }
        Entry::Asked(function, args, answer) => {
            open(9 + u8::from(answer.is_some()), function.0);
            out.values(&args);
            answer.inspect(|&answer| out.value(answer));
        }
        Entry::Fault(fault) => {
            open(11, fault_code(fault.kind));
            out.number(fault.state.0.into());
            out.optional(fault.row.map(|row| row.0));
        }
        Entry::Snapshot(snapshot) => {
            out.push(12);
            out.section(&write_snapshot(&snapshot));
        }
        Entry::Advance(ticks) => {
            let mut section = Vec::new();
            section.number(ticks.into());
            out.push(15);
            out.section(&section);
        }
        Entry::Leave(states) => {
            let mut section = Vec::new();
            section.list(&states, |out, state| out.number(state.0.into()));
            out.push(14);
            out.section(&section);
        }
    }
}

fn read_entry(bytes: &mut Reader) -> Option<Entry> {
    loop {
        return Some(match bytes.number()? {
            0 => Entry::Start,
            1 => Entry::Tick,
            2 => Entry::Stop,
            3 => Entry::Seen,
            4 => Entry::Acted(RowId(bytes.small()?)),
            5 => Entry::Transition(RowId(bytes.small()?)),
            6 => Entry::Write(VarId(bytes.small()?), bytes.value()?),
            7 => Entry::Send(
                EventId(bytes.small()?),
                bytes.values()?,
                bytes.optional()?.map(AgentId),
            ),
            8 => Entry::Dropped(EventId(bytes.small()?), bytes.values()?),
            9 => Entry::Asked(FnId(bytes.small()?), bytes.values()?, None),
            10 => Entry::Asked(FnId(bytes.small()?), bytes.values()?, Some(bytes.value()?)),
            11 => Entry::Fault(Fault {
                kind: *FAULTS.get(bytes.small::<usize>()?)?,
                state: StateId(bytes.small()?),
                row: bytes.optional()?.map(RowId),
            }),
            12 => Entry::Snapshot(Box::new(read_snapshot(bytes.section()?)?)),
            13 => Entry::Replaced,
            14 => Entry::Leave(bytes.section()?.list(|it| it.small().map(StateId))?),
            15 => Entry::Advance(bytes.section()?.small()?),
            // A later release's entry is one section.
            _ => {
                bytes.section()?;
                continue;
            }
        });
    }
}

pub fn write_snapshot(snapshot: &Snapshot) -> Vec<u8> {
    fn pair(out: &mut Vec<u8>, id: impl Into<u64>, number: impl Into<i64>) {
        out.number(id.into());
        out.signed(number.into());
    }
    let mut out = Vec::with_capacity(64);
    out.list(&snapshot.active, |out, state| out.number(state.0.into()));
    out.list(&snapshot.vars, |out, &(var, value)| {
        out.number(var.0.into());
        out.value(value);
    });
    out.list(&snapshot.elapsed, |out, &(state, ticks)| pair(out, state.0, ticks));
    out.list(&snapshot.held, |out, &(row, count)| pair(out, row.0, count));
    out.list(&snapshot.remembered, |out, &(parent, state)| pair(out, parent.0, state.0));
    out.list(&snapshot.waiting, |out, (ticks, signal, payload)| {
        let code = match *signal {
            Signal::Timer(timer) => 2 * u64::from(timer.0),
            Signal::Event(event) => 2 * u64::from(event.0) + 1,
            Signal::Tick | Signal::Done(_) | Signal::Failed(_) => u64::MAX,
        };
        pair(out, code, *ticks);
        out.values(payload);
    });
    if !snapshot.deferred.is_empty() {
        out.list(&snapshot.deferred, |out, work| match *work {
            Deferred::Exit(state) => pair(out, 0_u8, state.0),
            Deferred::Enter(state) => pair(out, 1_u8, state.0),
            Deferred::Initial(state) => pair(out, 2_u8, state.0),
            Deferred::Var(var) => pair(out, 3_u8, var.0),
            Deferred::Timer(timer) => pair(out, 4_u8, timer.0),
            Deferred::Task(state) => pair(out, 5_u8, state.0),
        });
    }
    out
}

pub fn read_snapshot(mut bytes: Reader) -> Option<Snapshot> {
    fn pair<A: TryFrom<u64>, B: TryFrom<i64>>(bytes: &mut Reader) -> Option<(A, B)> {
        Some((bytes.small()?, bytes.signed()?.try_into().ok()?))
    }
    let mut snapshot = Snapshot::default();
    snapshot.active = bytes.list(|it| it.small().map(StateId))?;
    snapshot.vars = bytes.list(|it| Some((VarId(it.small()?), it.value()?)))?;
    snapshot.elapsed = bytes.list(|it| pair(it).map(|(state, ticks)| (StateId(state), ticks)))?;
    snapshot.held = bytes.list(|it| pair(it).map(|(row, count)| (RowId(row), count)))?;
    snapshot.remembered = bytes.list(|it| pair(it).map(|(a, b)| (StateId(a), StateId(b))))?;
    snapshot.waiting = bytes.list(|it| {
        let (code, ticks): (u64, _) = pair(it)?;
        let id = u32::try_from(code / 2).ok()?;
        let signal =
            if code % 2 == 0 { Signal::Timer(TimerId(id)) } else { Signal::Event(EventId(id)) };
        Some((ticks, signal, it.values()?))
    })?;
    if !bytes.0.is_empty() {
        snapshot.deferred = bytes.list(|it| {
            let (kind, id): (u8, u32) = pair(it)?;
            let state = id.try_into().ok().map(StateId);
            match kind {
                0 => state.map(Deferred::Exit),
                1 => state.map(Deferred::Enter),
                2 => state.map(Deferred::Initial),
                5 => state.map(Deferred::Task),
                3 => Some(Deferred::Var(VarId(id))),
                4 => Some(Deferred::Timer(TimerId(id))),
                _ => None,
            }
        })?;
    }
    Some(snapshot)
}
