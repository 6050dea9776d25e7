//! The events that `buffer`s hold.

use std::vec::Vec;

use fsm_chart::Chart;
use fsm_chart::model::Slot;

use super::call::{CallRunner, explain};
use super::{Memory, Reasoning};
use crate::{EventId, Observer, Signal, Value};

impl Memory {
    /// `None` if the slot is empty.
    fn rank(&self, slot: &Slot) -> Option<i32> {
        (self.vars[slot.is_held.index()] != 0).then(|| self.vars[slot.rank.index()] as i32)
    }

    fn copy_payload(&self, chart: &Chart, slot: &Slot, to: &mut Vec<Value>) {
        to.extend(
            slot.payload
                .iter()
                .map(|&var| Value::from_bits(chart[var].ty(), self.vars[var.index()])),
        );
    }

    /// Empties the slot of `event`, if it has one.
    pub(super) fn release(&mut self, chart: &Chart, event: EventId) {
        if let Some(slot) = &chart[event].slot {
            self.vars[slot.is_held.index()] = 0;
            self.agenda.cancel(|signal| Some(signal) == slot.timer.map(Signal::Timer));
        }
    }
}

impl<O: Observer + ?Sized> CallRunner<'_, O> {
    /// Holds the event that is being offered, and says whether it is new.
    #[inline(never)]
    pub(super) fn hold(&mut self, event: EventId) -> bool {
        let Some(slot) = &self.chart[event].slot else { return false };
        if !self.scratch.is_reoffering {
            self.drop_held(event);
            let last = self.chart.slots().filter_map(|(_, slot)| self.memory.rank(slot)).max();
            self.memory.vars[slot.rank.index()] =
                Value::I32(last.unwrap_or(0).saturating_add(1)).to_bits();
            for (var, value) in slot.payload.iter().zip(&*self.scratch.payload) {
                self.memory.vars[var.index()] = value.to_bits();
            }
        }
        self.memory.vars[slot.is_held.index()] = 1;
        !self.scratch.is_reoffering
    }

    pub(super) fn drop_held(&mut self, event: EventId) {
        if let Some(slot) =
            self.chart[event].slot.as_ref().filter(|it| self.memory.rank(it).is_some())
        {
            self.memory.copy_payload(self.chart, slot, &mut self.scratch.args);
            self.observer.dropped(event, &self.scratch.args);
            self.scratch.args.clear();
        }
        self.memory.release(self.chart, event);
    }

    /// Offers the next held event of the round, and says whether there was one.
    #[inline(never)]
    pub(super) fn reoffer(&mut self) -> bool {
        let Some(last) = self.scratch.reoffered.take() else { return false };
        let held = self
            .chart
            .slots()
            .filter_map(|(event, slot)| Some((self.memory.rank(slot)?, event, slot)));
        let Some((rank, event, slot)) = held.filter(|it| it.0 > last).min_by_key(|it| it.0) else {
            return false;
        };
        if self.steps.is_spent() || !self.steps.step(self.observer) {
            return false;
        }
        explain(self.observer, Reasoning::Reoffering);
        self.memory.copy_payload(self.chart, slot, &mut self.scratch.payload);
        self.memory.vars[slot.is_held.index()] = 0;
        self.scratch.reoffered = Some(rank);
        self.scratch.is_reoffering = true;
        self.offer(Signal::Event(event));
        self.scratch.is_reoffering = false;
        if self.memory.rank(slot).is_none() {
            self.memory.release(self.chart, event);
        }
        true
    }
}
