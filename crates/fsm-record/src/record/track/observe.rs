//! What a track makes of a machine's calls.

use std::sync::atomic::Ordering::Acquire;

use fsm_core::Snapshot;
use fsm_core::{Call, EventId, Fault, FnId, Observer, RowId, StateId, Value, VarId, Variables};

use super::Track;
use crate::format::journal::{fault_code, write_snapshot};
use crate::record::word::{self, Tag, word};

// `begin` and `end` are always inlined, so that reading a compiled machine's variables is no call.
impl Observer for Track {
    #[inline(always)]
    fn begin(&mut self, call: Call<'_>, machine: &dyn Variables) {
        if matches!(call, Call::Tick) && self.is_routine(machine) {
            self.now += 1;
            return self.push(word(Tag::NextTick, 0));
        }
        self.keep_time();
        if call == Call::Start {
            self.forget_machine();
        }
        if self.snapshot_program != machine.program_id() {
            self.snapshot(machine);
        }
        self.push_changes(Tag::Written, machine);
        match call {
            Call::Start => self.push(word(Tag::Start, 0)),
            Call::Tick => self.push(word(Tag::Tick, 0)),
            Call::Advance(ticks) => self.push_all([word(Tag::Advance, 0), ticks]),
            Call::Stop => self.push(word(Tag::Stop, 0)),
            Call::Send(event, payload) => {
                if let Some(sender) = self.sender.take() {
                    self.push_all([word(Tag::Sender, 0), sender.0]);
                }
                self.push_args(payload);
                self.push(word::of_event(Tag::Send, event));
            }
            Call::Leave(states) => self.push_states(Tag::Leave, states),
            _ => {}
        }
    }

    #[inline(always)]
    fn end(&mut self, machine: &dyn Variables) {
        self.push_changes(Tag::Changed, machine);
        self.feed.publish();
    }

    #[inline]
    fn dropped(&mut self, event: EventId, payload: &[Value]) {
        self.push_args(payload);
        self.push(word::of_event(Tag::Dropped, event));
    }

    #[inline(always)]
    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        self.push_args(args);
        match answer {
            Some(answer) => self.push_value(Tag::Answered, function.index(), answer),
            None => self.push(word(Tag::Called, function.index())),
        }
    }

    #[inline]
    fn fired(&mut self, row: RowId) {
        self.push(word(Tag::Fired, row.index()));
    }

    #[inline]
    fn entered(&mut self, state: StateId) {
        self.push(word(Tag::Entered, state.index()));
    }

    #[inline]
    fn exited(&mut self, state: StateId) {
        self.push(word(Tag::Exited, state.index()));
    }

    fn fault(&mut self, fault: Fault) {
        self.push(word(Tag::Fault, fault.state.index()));
        self.push_all([fault.row.map_or(0, |row| row.0 + 1), fault_code(fault.kind)]);
    }
}

impl Track {
    /// The machine says which chart it runs, and what the ids of that stand for.
    fn learn_chart(&mut self, machine: &dyn Variables) {
        self.program_id = machine.program_id();
        let Some(id) = machine.source().map(|source| self.shared.chart_id(source)) else { return };
        self.shared.describe(id, |_| Ok(machine.symbols().unwrap_or_default()));
        if std::mem::replace(&mut self.chart, id) != id {
            self.is_replaced |= self.knows_machine;
            self.forget_machine();
        }
    }

    #[cold]
    fn snapshot(&mut self, machine: &dyn Variables) {
        if !self.knows_machine || self.program_id != machine.program_id() {
            self.learn_chart(machine);
        }
        self.snapshot_program = self.program_id;
        let should_follow = std::mem::replace(&mut self.knows_machine, true);
        if self.vars.is_empty() {
            self.vars.extend(values(machine).map(|(_, value)| value.to_bits()));
        }
        if self.muted.is_none() {
            self.push_all([word(Tag::Chart, 0), self.chart.0]);
            let snapshot = write_snapshot(&Snapshot::of(machine));
            self.push_bytes(Tag::Snapshot, should_follow.into(), &snapshot);
        }
        if std::mem::take(&mut self.is_replaced) {
            self.push(word(Tag::Replaced, 0));
        }
    }

    /// Whether a tick would begin as most do: on the clock's next, with nothing new to tell.
    #[inline(always)]
    fn is_routine(&self, machine: &dyn Variables) -> bool {
        let is_as_left =
            |(index, value): (usize, Value)| self.vars.get(index) == Some(&value.to_bits());
        self.is_next(self.shared.now.load(Acquire))
            && self.snapshot_program == machine.program_id()
            && values(machine).all(is_as_left)
    }

    #[inline(always)]
    fn push_changes(&mut self, tag: Tag, machine: &dyn Variables) {
        for (index, value) in values(machine) {
            if let Some(bits) = self.vars.get_mut(index).filter(|bits| **bits != value.to_bits()) {
                *bits = value.to_bits();
                self.push_value(tag, index, value);
            }
        }
    }
}

/// They are counted first, so that a compiled machine's loop has a constant length and is unrolled.
#[inline(always)]
fn values(machine: &dyn Variables) -> impl Iterator<Item = (usize, Value)> {
    let count = (0..).take_while(|&var| machine.get(VarId(var)).is_some()).count();
    (0..count).map(|index| (index, machine.get(VarId::at(index)).unwrap_or(Value::I32(0))))
}
