//! An agent's entries, tick by tick. Ticks in a row with the same entries are stored once.
//!
//! An `f32` is seldom the same on two ticks, so entries hold only its place. Each place has a series.

use std::iter;
use std::ops::Range;

use fsm_core::{Deferred, EventId, FnId, RowId, Signal, StateId, TimerId, VarId};
use fsm_core::{Fault, FaultKind};
use fsm_core::{Snapshot, Value};

use super::bytes::{Encode, Reader};
use super::series::{self, Changes};
use crate::{AgentId, Entry, Tick};

/// The most ticks that are stored as one, which bounds what a few bytes can unfold to.
const MAX_RUN: Tick = 256;

/// A run's length is stored with this many times the number of its series.
const PER_SERIES: u64 = 512;

/// More floats than one tick of an agent can be recorded with.
const MAX_PLACES: u64 = 1 << 20;

/// In place of a value's kind and bits: it is the `f32` of the run's next series.
const IN_A_SERIES: u8 = 6;

/// A fault's code is its place here.
pub const FAULTS: [FaultKind; 3] =
    [FaultKind::DivisionByZero, FaultKind::QueueFull, FaultKind::TooManySteps];

pub fn fault_code(kind: FaultKind) -> u32 {
    FAULTS.iter().take_while(|&&other| other != kind).count() as u32
}

#[derive(Clone, Debug, Default)]
struct Entries {
    bytes: Vec<u8>,
    floats: Vec<u32>,
}

impl Encode for Entries {
    #[inline]
    fn number(&mut self, number: u64) {
        self.bytes.number(number);
    }

    fn section(&mut self, bytes: &[u8]) {
        self.bytes.section(bytes);
    }

    #[inline]
    fn signed(&mut self, number: i64) {
        self.bytes.signed(number);
    }

    #[inline(always)]
    fn value(&mut self, value: Value) {
        match value {
            Value::F32(float) => {
                self.push(IN_A_SERIES);
                self.floats.push(float.to_bits());
            }
            _ => self.bytes.value(value),
        }
    }
}

impl Entries {
    #[inline]
    fn push(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    #[inline(always)]
    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        self.push(9 + u8::from(answer.is_some()));
        self.number(function.0.into());
        self.number(args.len() as u64);
        for &value in args.iter().chain(&answer) {
            self.value(value);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    bytes: Vec<u8>,
    /// Where the last stored run ended, counted from the start of the chunk.
    stored_until: Tick,
    run: Range<Tick>,
    run_entries: Vec<u8>,
    /// The bytes of the tick under way, and the floats of the run and then of that tick.
    entries: Entries,
    floats_in_run: usize,
    pub has_incidents: bool,
}

impl Journal {
    #[inline(always)]
    pub fn add(&mut self, entry: Entry) {
        self.has_incidents |= entry.is_incident();
        write_entry(&mut self.entries, entry);
    }

    /// Adds an [`Entry::Asked`], with no need to own its arguments.
    #[inline(always)]
    pub fn add_asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        self.entries.asked(function, args, answer);
    }

    /// Gives the entries since the last call to the tick at `offset`.
    #[inline]
    pub fn end_tick(&mut self, offset: Tick) {
        if self.entries.bytes.is_empty() {
            return;
        }
        let has_room = offset - self.run.start < MAX_RUN;
        if self.run.end == offset && has_room && self.entries.bytes == self.run_entries {
            self.run.end += 1;
        } else {
            self.store_run();
            self.run = offset..offset + 1;
            std::mem::swap(&mut self.entries.bytes, &mut self.run_entries);
        }
        self.entries.bytes.clear();
        self.floats_in_run = self.entries.floats.len();
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.store_run();
        self.bytes
    }

    fn store_run(&mut self) {
        if self.run.is_empty() {
            return;
        }
        let length = self.run.end - self.run.start;
        let floats = self.entries.floats.drain(..self.floats_in_run);
        let places = floats.len() / length as usize;
        self.bytes.number(self.run.start - self.stored_until);
        self.bytes.number(length + PER_SERIES * places as u64);
        self.bytes.section(&self.run_entries);
        self.stored_until = self.run.end;
        let mut changes = Vec::new();
        let mut one = Vec::new();
        for place in 0..places {
            changes.clear();
            let ticks = floats.as_slice().chunks_exact(places).enumerate();
            changes.extend(ticks.map(|(tick, floats)| (tick as Tick, floats[place].into())));
            one.clear();
            one.reserve(3 * changes.len() + 16);
            series::write(&mut one, 0, &changes);
            self.bytes.section(&one);
        }
    }
}

/// Each run of ticks, with the entries that every one of them has.
pub fn runs(
    mut bytes: Reader,
    mut tick: Tick,
) -> impl Iterator<Item = (Range<Tick>, impl Iterator<Item = Entry>)> {
    let stored = iter::from_fn(move || {
        let from = tick.checked_add(bytes.number()?)?;
        let size = bytes.number().filter(|size| size % PER_SERIES <= MAX_RUN)?;
        tick = from.checked_add(size % PER_SERIES)?;
        let entries = bytes.section()?;
        let places = Some(size / PER_SERIES).filter(|&places| places <= MAX_PLACES)?;
        let series = (0..places).map(|_| Some(Changes::new(bytes.section()?, from).peekable()));
        Some((from..tick, entries, series.collect::<Option<Vec<_>>>()?))
    });
    stored.flat_map(|(mut ticks, bytes, mut series)| {
        let mut floats = vec![0; series.len()];
        iter::from_fn(move || {
            let from = ticks.next()?;
            ticks.start = ticks.end;
            for (float, changes) in floats.iter_mut().zip(&mut series) {
                changes.next_if(|it| it.0 == from).inspect(|it| *float = it.1 as u32);
                let next = changes.peek().map(|it| it.0).filter(|&next| next > from);
                ticks.start = ticks.start.min(next.unwrap_or(Tick::MAX));
            }
            let mut reader = EntryReader { bytes, floats: floats.clone().into_iter() };
            Some((from..ticks.start, iter::from_fn(move || reader.entry())))
        })
    })
}

#[inline(always)]
fn write_entry(out: &mut Entries, entry: Entry) {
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
        Entry::Asked(function, args, answer) => out.asked(function, &args, answer),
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

struct EntryReader<'a> {
    bytes: Reader<'a>,
    floats: std::vec::IntoIter<u32>,
}

impl EntryReader<'_> {
    #[inline]
    fn value(&mut self) -> Option<Value> {
        let Some(rest) = self.bytes.0.strip_prefix(&[IN_A_SERIES]) else {
            return self.bytes.value();
        };
        self.bytes.0 = rest;
        Some(Value::F32(f32::from_bits(self.floats.next()?)))
    }

    fn values(&mut self) -> Option<Vec<Value>> {
        (0..self.bytes.list_length()?).map(|_| self.value()).collect()
    }

    fn entry(&mut self) -> Option<Entry> {
        loop {
            return Some(match self.bytes.number()? {
                0 => Entry::Start,
                1 => Entry::Tick,
                2 => Entry::Stop,
                3 => Entry::Seen,
                4 => Entry::Acted(RowId(self.bytes.small()?)),
                5 => Entry::Transition(RowId(self.bytes.small()?)),
                6 => Entry::Write(VarId(self.bytes.small()?), self.value()?),
                7 => Entry::Send(
                    EventId(self.bytes.small()?),
                    self.values()?,
                    self.bytes.optional()?.map(AgentId),
                ),
                8 => Entry::Dropped(EventId(self.bytes.small()?), self.values()?),
                9 => Entry::Asked(FnId(self.bytes.small()?), self.values()?, None),
                10 => Entry::Asked(FnId(self.bytes.small()?), self.values()?, Some(self.value()?)),
                11 => Entry::Fault(Fault {
                    kind: *FAULTS.get(self.bytes.small::<usize>()?)?,
                    state: StateId(self.bytes.small()?),
                    row: self.bytes.optional()?.map(RowId),
                }),
                12 => Entry::Snapshot(Box::new(read_snapshot(self.bytes.section()?)?)),
                13 => Entry::Replaced,
                14 => Entry::Leave(self.bytes.section()?.list(|it| it.small().map(StateId))?),
                15 => Entry::Advance(self.bytes.section()?.small()?),
                // A later release's entry is one section.
                _ => {
                    self.bytes.section()?;
                    continue;
                }
            });
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_come_back_bit_for_bit_and_split_no_run_in_which_they_stand_still() {
        let float = |it: f32| Value::F32(it);
        let entries = |tick: Tick| {
            let moving = [f32::NAN, -0.0, 1e-40, 3.5][tick.min(3) as usize]
                + tick.saturating_sub(300) as f32 / 7.0;
            let asked =
                Entry::Asked(FnId(1), vec![float(1.5), Value::I32(-4)], Some(float(moving)));
            let sent = Entry::Send(EventId(0), vec![float(tick as f32)], None);
            Vec::from_iter(
                [Entry::Tick, asked].into_iter().chain((tick % 100 == 99).then_some(sent)),
            )
        };
        let ticks = (0..700).filter(|tick| !(400..420).contains(tick));
        let mut journal = Journal::default();
        for tick in ticks.clone() {
            entries(tick).into_iter().for_each(|entry| journal.add(entry));
            journal.end_tick(tick);
        }
        let bytes = journal.finish();
        let read =
            Vec::from_iter(runs(Reader(&bytes), 0).map(|(run, all)| (run, Vec::from_iter(all))));
        assert_eq!(read[3].0, 3..99);
        let read = read.into_iter().flat_map(|(run, all)| run.map(move |tick| (tick, all.clone())));
        assert!(read.eq(ticks.map(|tick| (tick, entries(tick)))));
    }
}
