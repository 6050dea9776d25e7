//! One call: offering signals, choosing rows, and running to completion.

use std::mem;
use std::vec::Vec;

use fsm_chart::Chart;

use super::eval::Place;
use super::{DynHost, Inside, Memory, Reasoning, Scratch, Standing};
use crate::report::Progress;
use crate::{Call, Observer, Report, RowId, Scalar, Signal, StateId, Value};

pub(super) struct Step<'a, O: ?Sized> {
    pub chart: &'a Chart,
    pub memory: &'a mut Memory,
    pub scratch: &'a mut Scratch,
    pub host: &'a mut dyn DynHost,
    pub observer: &'a mut O,
    pub progress: Progress,
}

impl<O: Observer + ?Sized> Step<'_, O> {
    pub fn run(mut self, call: Call<'_>) -> Report {
        self.observer.begin(call, &Inside { chart: self.chart, memory: self.memory });
        let mut taken = false;
        match call {
            Call::Send(event, payload) if self.memory.is_ended => {
                self.observer.dropped(event, payload);
            }
            _ if self.memory.is_ended => {}
            Call::Start => {
                self.enter(StateId::ROOT, &[]);
                self.finish_if_final();
                self.settle();
            }
            Call::Tick => taken = self.tick(),
            Call::Send(event, payload) => taken = self.process(Signal::Event(event), payload),
            Call::Stop => self.finish(),
        }
        self.scratch.inner.clear();
        self.scratch.outer.clear();
        self.observer.end(&Inside { chart: self.chart, memory: self.memory });
        self.progress.report(taken)
    }

    fn tick(&mut self) -> bool {
        let chart = self.chart;
        self.memory.now += 1;
        for at in 0..self.memory.active.len() {
            let state = self.memory.active[at];
            self.run_block(&chart[state].update, Place::state(state));
        }
        for at in 0..self.memory.active.len() {
            for &row in &chart[self.memory.active[at]].rows {
                self.count_hold(row);
            }
        }
        let taken = self.process(Signal::Tick, &[]);
        while !self.progress.is_spent()
            && self.memory.agenda.front().is_some_and(|&(due, _)| due <= self.memory.now)
            && self.progress.step(self.observer)
            && let Some((_, due)) = self.memory.agenda.pop_front()
        {
            self.offer(due.signal, &due.payload);
            self.settle();
        }
        taken
    }

    /// Asks the guard of a `for` row, which happens once a tick whichever row wins.
    fn count_hold(&mut self, id: RowId) {
        let row = &self.chart[id];
        let Some(needed) = &row.hold else { return };
        let place = Place::row(row.source, id, &[]);
        self.memory.held[id.index()] = if self.guard_holds(id, &[]) {
            let count = self.memory.held[id.index()].0.saturating_add(1);
            let needed = self.eval(needed, place).ok().and_then(i32::from_value);
            self.observer.reasoned(Reasoning::Counted { row: id, count, needed });
            (count, needed.is_some_and(|needed| count >= needed))
        } else {
            (0, false)
        };
    }

    /// Offers the call's own signal, and runs to completion.
    fn process(&mut self, signal: Signal, payload: &[Value]) -> bool {
        let taken = self.progress.step(self.observer) && self.offer(signal, payload);
        self.settle();
        taken
    }

    /// Runs `when` rows, then raised events, then sent ones, until nothing is left.
    fn settle(&mut self) {
        while !self.memory.is_ended {
            let next = match self.choose(None, &[]) {
                true => None,
                false => {
                    match self.scratch.inner.pop_front().or_else(|| self.scratch.outer.pop_front())
                    {
                        None => return,
                        next => next,
                    }
                }
            };
            if !self.progress.step(self.observer) {
                return;
            }
            match next {
                Some(next) => _ = self.offer(next.signal, &next.payload),
                None => self.fire_chosen(&[]),
            }
        }
    }

    fn offer(&mut self, signal: Signal, payload: &[Value]) -> bool {
        self.observer.offered(signal, payload);
        let taken = self.choose(Some(signal), payload);
        if taken {
            self.fire_chosen(payload);
        } else if let Signal::Event(event) = signal {
            self.observer.dropped(event, payload);
        }
        taken
    }

    /// Lets each leaf choose a row for `signal`, or a `when` row for `None`. Says whether any did.
    fn choose(&mut self, signal: Option<Signal>, payload: &[Value]) -> bool {
        let chart = self.chart;
        self.observer.reasoned(Reasoning::Choosing(signal, payload, Standing(self.memory)));
        self.scratch.chosen.clear();
        for at in 0..self.memory.active.len() {
            let leaf = self.memory.active[at];
            if !chart[leaf].kind.is_leaf() {
                continue;
            }
            let mut rows = chart.lineage(leaf).flat_map(|state| &chart[state].rows).copied();
            if let Some(row) =
                rows.find(|&row| chart[row].trigger.takes(signal) && self.applies(row, payload))
            {
                self.observer.reasoned(Reasoning::Chose { leaf, row });
                if !self.scratch.chosen.contains(&row) {
                    self.scratch.chosen.push(row);
                }
            }
        }
        if self.scratch.chosen.len() > 1 {
            self.scratch.chosen = without_conflicts(chart, &self.scratch.chosen, self.observer);
        }
        !self.scratch.chosen.is_empty()
    }

    fn applies(&mut self, id: RowId, payload: &[Value]) -> bool {
        match self.chart[id].hold {
            Some(_) => self.memory.held[id.index()].1,
            None => self.guard_holds(id, payload),
        }
    }

    fn fire_chosen(&mut self, payload: &[Value]) {
        let chosen = mem::take(&mut self.scratch.chosen);
        self.fire(&chosen, payload);
        self.scratch.chosen = chosen;
    }
}

/// Of two rows that would exit the same state the earlier wins, unless the later stands below it.
fn without_conflicts(
    chart: &Chart,
    chosen: &[RowId],
    observer: &mut (impl Observer + ?Sized),
) -> Vec<RowId> {
    let conflict = |a: RowId, b: RowId| {
        chart[a]
            .domain
            .zip(chart[b].domain)
            .is_some_and(|(a, b)| chart.is_within(a, b) || chart.is_within(b, a))
    };
    let mut winners: Vec<RowId> = Vec::new();
    for &row in chosen {
        let mut rivals = winners.iter().filter(|&&rival| conflict(row, rival));
        if let Some(&by) = rivals.find(|&&it| !chart.is_below(chart[row].source, chart[it].source))
        {
            observer.reasoned(Reasoning::Overruled { row, by });
            continue;
        }
        for rival in winners.extract_if(.., |rival| conflict(row, *rival)) {
            observer.reasoned(Reasoning::Overruled { row: rival, by: row });
        }
        winners.push(row);
    }
    winners
}
