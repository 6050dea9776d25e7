//! Taking an interpreter apart, and resuming one from a snapshot.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::vec::Vec;

use super::{Chart, Interpreter, MachineView, Memory, is_of_type};
use crate::agenda::elapsed;
use crate::{Deferred, Part, Signal, Snapshot, StateId, StateKind, Value, VarId, Variables};

/// No machine of the chart could have given the snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResumeError(&'static str);

impl fmt::Display for ResumeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the snapshot's {} do not fit the chart", self.0)
    }
}

impl std::error::Error for ResumeError {}

impl Variables for MachineView<'_> {
    #[inline]
    fn get(&self, var: VarId) -> Option<Value> {
        Some(Value::from_bits(
            self.chart.vars.get(var.index())?.ty(),
            self.memory.vars[var.index()],
        ))
    }

    #[inline]
    fn program_id(&self) -> u64 {
        self.chart.program().id
    }

    fn source(&self) -> Option<&str> {
        Some(&self.chart.source)
    }

    fn symbols(&self) -> Option<crate::Symbols> {
        Some(self.chart.symbols())
    }

    fn parts(&self, give: &mut dyn FnMut(Part<'_>)) {
        let Self { chart, memory } = *self;
        chart.var_ids().filter_map(|var| Some(Part::Var(var, self.get(var)?))).for_each(&mut *give);
        for &state in memory.active.iter() {
            give(Part::Active(state));
            give(Part::Elapsed(state, memory.elapsed(state)));
            for &row in &chart.program()[state].counts {
                give(Part::Held(row, memory.held[row.index()].0));
            }
        }
        for &work in &memory.deferred {
            give(Part::Deferred(work));
            if let Deferred::Exit(state) = work {
                give(Part::Elapsed(state, memory.elapsed(state)));
            }
        }
        for (parent, states) in chart.state_ids().zip(&memory.remembered) {
            states.iter().for_each(|&state| give(Part::Remembered(parent, state)));
        }
        for (due, signal, payload) in memory.agenda.iter() {
            give(Part::Waiting(elapsed(due.max(memory.now + 1), memory.now), signal, payload));
        }
    }
}

impl Interpreter {
    /// A machine that goes on exactly as the one that gave `snapshot` would.
    pub fn resume(chart: Arc<Chart>, snapshot: &Snapshot) -> Result<Self, ResumeError> {
        let mut machine = Self::blank(chart);
        let Self { chart, memory, .. } = &mut machine;
        let active = with_ancestors(chart, &snapshot.active, StateId::ROOT)
            .filter(|states| states.iter().all(|&state| has_its_children(chart, states, state)));
        memory.active.extend(active.ok_or(ResumeError("active states"))?);
        memory.is_ended = memory.active.last().is_none_or(|&last| chart.ends_machine(last));
        // Far enough on for any `elapsed()`.
        memory.now = i32::MAX as u64;
        memory.entered_at.fill(memory.now);

        for &(var, value) in &snapshot.vars {
            let declared = chart.vars.get(var.index());
            declared
                .filter(|it| is_of_type(chart, value, it.ty()))
                .ok_or(ResumeError("variables"))?;
            memory.vars[var.index()] = value.to_bits();
        }
        for &(state, ticks) in &snapshot.elapsed {
            *memory.entered_at.get_mut(state.index()).ok_or(ResumeError("clocks"))? =
                memory.now - ticks.max(0) as u64;
        }
        for &(row, count) in &snapshot.held {
            memory.held.get_mut(row.index()).ok_or(ResumeError("`for` counts"))?.0 = count;
        }
        remember(chart, memory, &snapshot.remembered).ok_or(ResumeError("histories"))?;
        for (ticks, signal, payload) in &snapshot.waiting {
            if !can_wait(chart, memory, *signal, payload) {
                return Err(ResumeError("timers and delayed events"));
            }
            memory.schedule(0, *ticks, *signal, payload);
        }
        if !snapshot.deferred.iter().all(|&work| is_of_chart(chart, work)) {
            return Err(ResumeError("deferred entries"));
        }
        memory.deferred.clone_from(&snapshot.deferred);
        Ok(machine)
    }
}

/// `states`, and those above them up to `top`.
fn with_ancestors(chart: &Chart, states: &[StateId], top: StateId) -> Option<BTreeSet<StateId>> {
    let fits = |&state: &StateId| chart.is_within(state, top) && !chart[state].kind.is_history();
    let lineages = states.iter().flat_map(|&state| chart.lineage(state));
    states.iter().all(fits).then(|| lineages.filter(|&state| state >= top).collect())
}

fn has_its_children(chart: &Chart, states: &BTreeSet<StateId>, state: StateId) -> bool {
    let children = &chart[state].children;
    let needed = if chart[state].kind == StateKind::Compound { 1 } else { children.len() };
    children.iter().filter(|child| states.contains(child)).count() == needed
}

fn remember(chart: &Chart, memory: &mut Memory, pairs: &[(StateId, StateId)]) -> Option<()> {
    // The machine itself is left only when it ends, so its own history is never used.
    let parents: BTreeSet<_> = pairs.iter().map(|pair| pair.0).collect();
    for parent in parents.into_iter().filter(|&parent| parent != StateId::ROOT) {
        let state = chart.states.get(parent.index())?;
        let given: Vec<_> = pairs.iter().filter(|it| it.0 == parent).map(|it| it.1).collect();
        let mut states = with_ancestors(chart, &given, parent)?;
        if state.kind == StateKind::Parallel {
            states.extend(&state.children);
        }
        if !state.histories.is_empty() {
            let is_deep = chart.has_deep_history(parent);
            let mut checked = states.iter().filter(|&&it| is_deep || it == parent);
            checked.all(|&it| has_its_children(chart, &states, it)).then_some(())?;
            let is_kept =
                |&it: &StateId| it != parent && (is_deep || chart[it].parent == Some(parent));
            memory.remembered[parent.index()].extend(states.into_iter().filter(is_kept));
        }
    }
    Some(())
}

fn is_of_chart(chart: &Chart, work: Deferred) -> bool {
    match work {
        Deferred::Exit(state)
        | Deferred::Enter(state)
        | Deferred::Initial(state)
        | Deferred::Task(state) => state.index() < chart.states.len(),
        Deferred::Var(var) => var.index() < chart.vars.len(),
        Deferred::Timer(timer) => timer.index() < chart.timers.len(),
    }
}

fn can_wait(chart: &Chart, memory: &Memory, signal: Signal, payload: &[Value]) -> bool {
    match signal {
        Signal::Timer(timer) => {
            chart.timers.get(timer.index()).is_some_and(|timer| memory.is_active(timer.state))
        }
        Signal::Event(event) => super::is_declared(chart, event, payload),
        Signal::Tick | Signal::Done(_) | Signal::Failed(_) => false,
    }
}
