//! Which states can be done, and why the others cannot.

use crate::model::{Chart, Row};
use crate::{Signal, StateId, StateKind};

/// Whether `row` can fire only when its state is done.
pub(super) fn is_awaited_by(row: &Row) -> bool {
    let signals = row.trigger.signals();
    !signals.is_empty() && signals.iter().all(|signal| matches!(signal, Signal::Done(_)))
}

/// For each state, how many more of its children must finish for it to be done.
pub(super) struct Completion(Vec<usize>);

impl Completion {
    pub fn new(chart: &Chart) -> Self {
        let needed = chart.states.iter().map(|state| match state.kind {
            StateKind::Parallel => state.children.len(),
            _ => 1,
        });
        Self(needed.collect())
    }

    pub fn can_be_done(&self, state: StateId) -> bool {
        self.0[state.index()] == 0
    }

    /// Notes that `reached` can be entered. Gives the states that can now be done, by it as a final state
    /// or by its task.
    pub fn finish(&mut self, chart: &Chart, reached: StateId) -> Vec<StateId> {
        let mut done = Vec::new();
        if chart[reached].task.is_some() {
            self.0[reached.index()] = self.0[reached.index()].min(1);
            done = self.complete(chart.completed_with(reached));
        }
        if chart[reached].kind == StateKind::Final {
            done.extend(self.complete(chart.completed_by(reached)));
        }
        done
    }

    fn complete(&mut self, states: impl Iterator<Item = StateId>) -> Vec<StateId> {
        let completes = |state: &StateId| {
            let needed = &mut self.0[state.index()];
            let was_last = *needed == 1;
            *needed = needed.saturating_sub(1);
            was_last
        };
        states.take_while(completes).collect()
    }

    /// Why `state` is never done.
    pub fn obstacle(&self, chart: &Chart, state: StateId) -> String {
        if state == StateId::ROOT {
            return "the machine is never done: a final state directly in it ends it".to_owned();
        }
        let unfinished_region = |&state: &StateId| {
            let mut children = chart[state].children.iter().copied();
            children.find(|&child| chart.is_region(child) && !self.can_be_done(child))
        };
        let stuck = std::iter::successors(Some(state), unfinished_region).last().unwrap_or(state);
        let finals = chart[stuck].children.iter().filter(|&&it| chart[it].kind == StateKind::Final);
        let end = finals.min_by_key(|&&it| chart[it].is_failure);
        let why = match end {
            Some(&end) if chart[end].is_failure => format!("`{}` is a failure", chart.path(end)),
            Some(&end) => format!("nothing enters `{}`", chart.path(end)),
            None if stuck == state => "it has no `final` child".to_owned(),
            None => format!("its region `{}` has no `final` child", chart.path(stuck)),
        };
        format!("`{}` is never done: {why}", chart.path(state))
    }
}
