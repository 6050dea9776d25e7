//! Leaving and entering states because the chart was edited, and not because a transition fired.

use std::mem;

use super::eval::Place;
use super::step::Step;
use super::{Reasoning, Scratch, Standing};
use crate::report::Progress;
use crate::{Deferred, Observer, StateId};

impl<O: Observer + ?Sized> Step<'_, O> {
    /// Runs it to completion, on a count of steps of its own.
    #[cold]
    #[inline(never)]
    pub(super) fn run_deferred(&mut self) {
        let chart = self.chart;
        let deferred = mem::take(&mut self.memory.deferred);
        let is_due = |work| deferred.contains(&work);
        for state in chart.state_ids().rev().filter(|&state| is_due(Deferred::Exit(state))) {
            self.run_block(&chart[state].exit, Place::state(state));
            self.observer.exited(state);
        }
        for at in 0..self.memory.active.len() {
            let state = self.memory.active[at];
            self.set_up(state, is_due);
            for &owner in [&state].into_iter().chain(&chart[state].histories) {
                if is_due(Deferred::Initial(owner)) {
                    self.run_block(&chart[owner].initial.block, Place::state(state));
                }
            }
        }
        self.finish_if_final();
        self.settle();
        self.scratch.inner.clear();
        self.scratch.outer.clear();
        self.scratch.payload.clear();
        let report = mem::take::<Progress>(&mut self.progress).report(false);
        self.progress.follow(report);
        self.observer.reasoned(Reasoning::CaughtUp(Standing(self.memory)));
    }

    #[cold]
    pub(super) fn leave(&mut self, states: &[StateId]) {
        let leaving =
            (0..self.memory.active.len()).filter(|&at| states.contains(&self.memory.active[at]));
        let leaving = std::vec::Vec::from_iter(leaving);
        leaving.iter().for_each(|&at| self.remember(at));
        leaving.into_iter().rev().for_each(|at| self.exit(at));
        let Scratch { inner, outer, payload, .. } = &mut *self.scratch;
        while let Some(signal) = inner.pop(payload).or_else(|| outer.pop(payload)) {
            self.memory.arm(1, signal, payload);
        }
    }
}
