//! Firing rows: exits, actions and entries.

use std::mem;

use fsm_chart::model::Deed;
use fsm_types::Number;

use super::eval::Place;
use super::step::Step;
use crate::{Deferred, FaultKind, Observer, RowId, Signal, StateId, StateKind, Value};

impl<O: Observer + ?Sized> Step<'_, O> {
    /// As [`fire`](Self::fire), but quick for a row that only does simple things.
    #[inline(always)]
    pub(super) fn fire_alone(&mut self, id: RowId) {
        let shortcut = &self.plan.shortcuts[id.index()];
        let Some(deeds) = shortcut.deeds.as_deref().filter(|_| !self.observer.wants_reasons())
        else {
            return self.fire(&[id]);
        };
        self.progress.fired(id, shortcut.source, self.observer);
        for &deed in deeds {
            match deed {
                Deed::Add(var, step) => {
                    let bits = &mut self.memory.vars[var.index()];
                    *bits = Value::I32(Number::add(*bits as i32, step)).to_bits();
                }
                Deed::Set(var, bits) => self.memory.vars[var.index()] = bits,
                Deed::Call(function) => {
                    self.host.call(function, &[]);
                    self.observer.asked(function, &[], None);
                }
            }
        }
    }

    #[inline(never)]
    pub(super) fn fire(&mut self, rows: &[RowId]) {
        let chart = self.chart;
        for &row in rows {
            self.progress.fired(row, chart[row].source, self.observer);
            if chart[row].hold.is_some() {
                self.memory.held[row.index()] = (0, false);
            }
        }
        for domain in rows.iter().rev().filter_map(|&row| chart[row].domain) {
            self.exit_all(StateId(domain.0 + 1), chart[domain].last);
        }
        for &row in rows {
            self.run_block(&chart[row].block, Place::row(chart[row].source, row));
        }
        for row in rows.iter().map(|&row| &chart[row]) {
            if let Some(domain) = row.domain {
                self.enter_toward(domain, &row.targets, false);
            }
        }
        self.finish_if_final();
    }

    /// Exits the active states with ids from `first` to `last`, the last first.
    fn exit_all(&mut self, first: StateId, last: StateId) {
        let active = &self.memory.active;
        let leaving = active.partition_point(|&state| state < first)
            ..active.partition_point(|&state| state <= last);
        for at in leaving.clone() {
            self.remember(at);
        }
        for at in leaving.rev() {
            self.exit(at);
        }
    }

    /// Fills the history states of the active state at `at`.
    pub(super) fn remember(&mut self, at: usize) {
        let chart = self.chart;
        let parent = self.memory.active[at];
        for &history in &chart[parent].histories {
            let below = self.memory.active[at + 1..]
                .iter()
                .copied()
                .take_while(|&state| state <= chart[parent].last);
            let remembered = &mut self.memory.remembered[history.index()];
            remembered.clear();
            remembered.extend(below.filter(|&state| match chart[history].kind {
                StateKind::History { deep: true } => chart[state].kind.is_leaf(),
                _ => chart[state].parent == Some(parent),
            }));
        }
    }

    pub(super) fn exit(&mut self, at: usize) {
        let chart = self.chart;
        let state = self.memory.active[at];
        self.run_block(&chart[state].exit, Place::state(state));
        if !chart[state].timers.is_empty() {
            let is_own =
                |signal| matches!(signal, Signal::Timer(timer) if chart[timer].state == state);
            self.memory.agenda.cancel(is_own);
        }
        for row in &self.plan.rows[state.index()].holds {
            self.memory.held[row.index()] = (0, false);
        }
        self.memory.active.remove(at);
        self.observer.exited(state);
    }

    /// Enters `state`, and below it `targets` or else its defaults.
    pub(super) fn enter(&mut self, id: StateId, targets: &[StateId]) {
        let state = &self.chart[id];
        let at = self.memory.active.partition_point(|&other| other < id);
        self.memory.active.insert(at, id);
        self.memory.entered_at[id.index()] = self.memory.now;
        self.set_up(id, |_| true);
        if targets.is_empty() {
            self.run_block(&state.initial.block, Place::state(id));
            self.enter_toward(id, &state.initial.targets, true);
        } else {
            self.enter_toward(id, targets, true);
        }
    }

    /// Does as much as `is_due` of what entering a state does once it is active.
    #[inline]
    pub(super) fn set_up(&mut self, id: StateId, is_due: impl Fn(Deferred) -> bool) {
        let chart = self.chart;
        let (state, place) = (&chart[id], Place::state(id));
        let is_entry = is_due(Deferred::Enter(id));
        if is_entry {
            self.observer.entered(id);
        }
        for &var in
            state.vars.iter().filter(|&&it| id != StateId::ROOT && is_due(Deferred::Var(it)))
        {
            self.memory.vars[var.index()] =
                self.eval(&chart[var].start, place).unwrap_or(chart[var].ty().zero().to_bits());
        }
        if is_entry {
            self.run_block(&state.enter, place);
        }
        for &timer in state.timers.iter().filter(|&&it| is_due(Deferred::Timer(it))) {
            if let Ok(delay) = self.eval(&chart[timer].delay, Place::row(id, chart[timer].rows[0]))
            {
                self.memory.arm(delay as i32, Signal::Timer(timer), &[]);
            }
        }
        if is_entry && state.kind == StateKind::Final {
            self.announce_done(id);
        }
    }

    /// Enters what lies between `state`, which is active, and `targets`.
    fn enter_toward(&mut self, state: StateId, targets: &[StateId], is_fresh: bool) {
        let chart = self.chart;
        for (child, below) in chart.descend(state, targets) {
            if chart[child].kind.is_history() {
                self.resume(state, child, is_fresh);
            } else {
                self.enter(child, below);
            }
        }
    }

    /// A default's block runs only if `parent` has just been entered, as in the W3C algorithm.
    fn resume(&mut self, parent: StateId, mut history: StateId, is_fresh: bool) {
        let chart = self.chart;
        while self.memory.remembered[history.index()].is_empty() {
            let default = &chart[history].initial;
            if is_fresh {
                self.run_block(&default.block, Place::state(parent));
            }
            match default.targets[..] {
                [next] if chart[parent].histories.binary_search(&next).is_ok() => history = next,
                _ => return self.enter_toward(parent, &default.targets, is_fresh),
            }
        }
        let remembered = mem::take(&mut self.memory.remembered[history.index()]);
        self.enter_toward(parent, &remembered, is_fresh);
        self.memory.remembered[history.index()] = remembered;
    }

    fn announce_done(&mut self, reached: StateId) {
        let chart = self.chart;
        for state in chart.completed_by(reached) {
            if !self.is_done(state) {
                return;
            }
            if !chart.awaits_done(state) {
                continue;
            }
            if self.scratch.inner.len() < chart.capacity {
                self.scratch.inner.add(0, Signal::Done(state), &[]);
            } else {
                self.progress.fault(FaultKind::QueueFull, reached, None, self.observer);
            }
        }
    }

    fn is_done(&self, state: StateId) -> bool {
        let mut children = self.chart[state].children.iter().copied();
        match self.chart[state].kind {
            StateKind::Parallel => children.rev().all(|region| self.is_done(region)),
            _ => children.any(|child| {
                self.chart[child].kind == StateKind::Final && self.memory.is_active(child)
            }),
        }
    }

    pub(super) fn finish_if_final(&mut self) {
        if let [_, last] = self.memory.active[..]
            && self.chart.ends_machine(last)
        {
            self.finish();
            self.memory.active.extend([StateId::ROOT, last]);
        }
    }

    pub(super) fn finish(&mut self) {
        self.exit_all(StateId::ROOT, self.chart[StateId::ROOT].last);
        self.memory.agenda.clear();
        self.memory.is_ended = true;
    }
}
