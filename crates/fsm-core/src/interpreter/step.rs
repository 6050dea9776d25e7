//! One call: offering signals, choosing rows, and running to completion.

use std::mem;
use std::vec::Vec;

use fsm_chart::Chart;
use fsm_chart::model::{Plan, Test};

use super::eval::Place;
use super::{DynHost, Inside, Memory, Reasoning, Scratch, Standing};
use crate::report::Progress;
use crate::{Call, Observer, Report, RowId, Signal, StateId, Value};

pub(super) struct Step<'a, O: ?Sized> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub memory: &'a mut Memory,
    pub scratch: &'a mut Scratch,
    pub host: &'a mut dyn DynHost,
    pub observer: &'a mut O,
    pub progress: Progress,
}

impl<'a, O: Observer + ?Sized> Step<'a, O> {
    #[inline]
    pub fn new(
        chart: &'a Chart,
        (memory, scratch): (&'a mut Memory, &'a mut Scratch),
        host: &'a mut dyn DynHost,
        observer: &'a mut O,
    ) -> Self {
        let (plan, progress) = (chart.plan(), Progress::default());
        Self { chart, plan, memory, scratch, host, observer, progress }
    }

    #[inline(always)]
    pub fn run(mut self, call: Call<'_>) -> Report {
        self.observer.begin(call, &Inside { chart: self.chart, memory: self.memory });
        self.scratch.payload.clear();
        if !self.memory.deferred.is_empty() && !matches!(call, Call::Leave(_)) {
            self.run_deferred();
        }
        let mut taken = false;
        match call {
            Call::Leave(states) => self.leave(states),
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
            Call::Send(event, payload) => {
                self.scratch.payload.extend_from_slice(payload);
                taken = self.progress.step(self.observer) && self.offer(Signal::Event(event));
                self.settle();
            }
            Call::Stop => self.finish(),
        }
        if self.memory.is_ended || self.progress.is_spent() {
            self.scratch.inner.clear();
            self.scratch.outer.clear();
        }
        self.observer.end(&Inside { chart: self.chart, memory: self.memory });
        self.progress.report(taken)
    }

    #[inline(always)]
    fn tick(&mut self) -> bool {
        self.memory.now += 1;
        if self.plan.has_updates {
            self.update();
        }
        self.progress.step(self.observer);
        self.observer.offered(Signal::Tick, &[]);
        let taken = self.round(Some(Signal::Tick));
        self.settle();
        if self.memory.agenda.is_due(self.memory.now) {
            self.run_agenda();
        }
        taken
    }

    #[inline(never)]
    fn update(&mut self) {
        let (chart, plan) = (self.chart, self.plan);
        for at in 0..self.memory.active.len() {
            let state = self.memory.active[at];
            if plan.rows[state.index()].updates {
                self.run_block(&chart[state].update, Place::state(state));
            }
        }
        if !self.memory.held.is_empty() {
            for at in 0..self.memory.active.len() {
                let holds = &plan.rows[self.memory.active[at].index()].holds;
                holds.iter().for_each(|&row| self.count_hold(row));
            }
        }
    }

    #[inline(never)]
    fn run_agenda(&mut self) {
        while !self.progress.is_spent()
            && self.memory.agenda.is_due(self.memory.now)
            && self.progress.step(self.observer)
            && let Some(due) = self.memory.agenda.pop(&mut self.scratch.payload)
        {
            self.offer(due);
            self.settle();
        }
    }

    /// Asks the guard of a `for` row, which happens once a tick whichever row wins.
    fn count_hold(&mut self, id: RowId) {
        let row = &self.chart[id];
        let Some(needed) = &row.hold else { return };
        self.memory.held[id.index()] = if self.guard_holds(id, row) {
            let count = self.memory.held[id.index()].0.saturating_add(1);
            let needed = self.eval(needed, Place::row(row.source, id)).ok().map(|bits| bits as i32);
            self.observer.reasoned(Reasoning::Counted { row: id, count, needed });
            (count, needed.is_some_and(|needed| count >= needed))
        } else {
            (0, false)
        };
    }

    /// Runs `when` rows, then raised events, then sent ones, until nothing is left.
    #[inline(always)]
    pub(super) fn settle(&mut self) {
        while !self.memory.is_ended {
            self.scratch.payload.clear();
            if self.round(None) {
                continue;
            }
            let Scratch { inner, outer, payload, .. } = &mut *self.scratch;
            let Some(next) = inner.pop(payload).or_else(|| outer.pop(payload)) else { return };
            if self.progress.is_spent() || !self.progress.step(self.observer) {
                return;
            }
            self.offer(next);
        }
    }

    /// Offers anything but a tick, with the payload that is in the scratch.
    #[inline(never)]
    fn offer(&mut self, signal: Signal) -> bool {
        self.observer.offered(signal, &self.scratch.payload);
        let taken = self.round(Some(signal));
        if !taken && let Signal::Event(event) = signal {
            self.observer.dropped(event, &self.scratch.payload);
        }
        taken
    }

    /// Lets each leaf choose a row for `signal`, or a `when` row for `None`. Says whether any fired.
    #[inline(always)]
    fn round(&mut self, signal: Option<Signal>) -> bool {
        let standing = Standing(self.memory);
        self.observer.reasoned(Reasoning::Choosing(signal, &self.scratch.payload, standing));
        if self.plan.has_regions {
            return self.round_of_regions(signal);
        }
        let Some(&leaf) = self.memory.active.last() else { return false };
        let Some(row) = self.pick(leaf, signal) else { return false };
        let may_fire = signal.is_some() || self.progress.step(self.observer);
        if may_fire {
            self.fire_alone(row);
        }
        may_fire
    }

    #[inline(never)]
    fn round_of_regions(&mut self, signal: Option<Signal>) -> bool {
        let mut chosen = mem::take(&mut self.scratch.chosen);
        chosen.clear();
        let (chart, mut previous) = (self.chart, StateId::ROOT);
        for at in 0..self.memory.active.len() {
            let leaf = self.memory.active[at];
            if chart[leaf].kind.is_leaf() {
                // Only the row of a state around an earlier leaf can have been chosen already.
                let is_new = |row: &RowId| chart[*row].source > previous || !chosen.contains(row);
                let row = self.pick(leaf, signal).filter(is_new);
                chosen.extend(row);
                previous = leaf;
            }
        }
        drop_conflicts(self.chart, &mut chosen, self.observer);
        let may_fire =
            !chosen.is_empty() && (signal.is_some() || self.progress.step(self.observer));
        if may_fire {
            self.fire(&chosen);
        }
        self.scratch.chosen = chosen;
        may_fire
    }

    /// The first row that applies, of `leaf` or above it.
    #[inline(always)]
    fn pick(&mut self, leaf: StateId, signal: Option<Signal>) -> Option<RowId> {
        let (chart, mut state) = (self.chart, leaf);
        loop {
            let sorted = &self.plan.rows[state.index()];
            let (rows, above, is_sorted) = match signal {
                None => (&sorted.when, sorted.above, true),
                Some(Signal::Tick) => (&sorted.tick, sorted.above, true),
                Some(_) => (&chart[state].rows, chart[state].parent, false),
            };
            for &id in rows {
                if (is_sorted || chart[id].trigger.takes(signal)) && self.applies(id) {
                    self.observer.reasoned(Reasoning::Chose { leaf, row: id });
                    return Some(id);
                }
            }
            state = above?;
        }
    }

    #[inline(always)]
    fn applies(&mut self, id: RowId) -> bool {
        match self.plan.shortcuts[id.index()].test {
            Test::Always => true,
            _ if self.observer.wants_reasons() => self.applies_in_full(id),
            Test::Within(var, least, most) => {
                let value = self.memory.vars[var.index()] as i64;
                least <= value && value <= most
            }
            Test::Answers(function, wanted) => {
                let answer = matches!(self.host.call(function, &[]), Some(Value::Bool(true)));
                self.observer.asked(function, &[], Some(Value::Bool(answer)));
                answer == wanted
            }
            Test::Other => self.applies_in_full(id),
        }
    }

    #[inline(never)]
    fn applies_in_full(&mut self, id: RowId) -> bool {
        let row = &self.chart[id];
        match row.hold {
            Some(_) => self.memory.held[id.index()].1,
            None => self.guard_holds(id, row),
        }
    }
}

/// Of two rows that would exit the same state the earlier wins, unless the later stands below it.
fn drop_conflicts(chart: &Chart, chosen: &mut Vec<RowId>, observer: &mut (impl Observer + ?Sized)) {
    let conflict = |a: RowId, b: RowId| {
        chart[a]
            .domain
            .zip(chart[b].domain)
            .is_some_and(|(a, b)| chart.is_within(a, b) || chart.is_within(b, a))
    };
    // The last state that any earlier row might exit. Most rows lie beyond it, in regions of their own.
    let (mut winners, mut reach) = (0, None);
    while let Some(&row) = chosen.get(winners) {
        let is_clear = chart[row].domain.is_none_or(|domain| reach < Some(domain));
        reach = reach.max(chart[row].domain.map(|domain| chart[domain].last));
        if is_clear {
            winners += 1;
            continue;
        }
        let mut rivals = chosen[..winners].iter().filter(|&&rival| conflict(row, rival));
        if let Some(&by) = rivals.find(|&&it| !chart.is_below(chart[row].source, chart[it].source))
        {
            observer.reasoned(Reasoning::Overruled { row, by });
            chosen.remove(winners);
            continue;
        }
        for rival in chosen.extract_if(..winners, |rival| conflict(row, *rival)) {
            observer.reasoned(Reasoning::Overruled { row: rival, by: row });
            winners -= 1;
        }
        winners += 1;
    }
}
