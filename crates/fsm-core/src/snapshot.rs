use alloc::vec::Vec;

use crate::{Deferred, Part, RowId, Signal, StateId, Value, VarId, Variables};

/// A compiled or interpreted machine between two calls, by the ids of its chart.
///
/// Each field holds the [`Part`]s of that name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// At least the deepest active state of each region. Empty before the start and after `stop`.
    pub active: Vec<StateId>,
    /// The variables.
    pub vars: Vec<(VarId, Value)>,
    /// At least the `elapsed()` that the chart reads.
    pub elapsed: Vec<(StateId, i32)>,
    /// The counts of `for` transitions.
    pub held: Vec<(RowId, i32)>,
    /// A state with a history, and a state that was active when it was last left.
    pub remembered: Vec<(StateId, StateId)>,
    /// Timers and delayed events with the ticks left, in the order they will fire.
    pub waiting: Vec<(i32, Signal, Vec<Value>)>,
    /// What the next call begins with.
    pub deferred: Vec<Deferred>,
}

impl Snapshot {
    /// Takes one of `machine`.
    pub fn of(machine: &dyn Variables) -> Self {
        let mut snapshot = Self::default();
        machine.parts(&mut |part| match part {
            Part::Active(state) => snapshot.active.push(state),
            Part::Var(var, value) => snapshot.vars.push((var, value)),
            Part::Elapsed(state, ticks) => snapshot.elapsed.push((state, ticks)),
            Part::Held(row, count) => snapshot.held.push((row, count)),
            Part::Remembered(parent, state) => snapshot.remembered.push((parent, state)),
            Part::Waiting(ticks, signal, payload) => {
                snapshot.waiting.push((ticks, signal, payload.to_vec()));
            }
            Part::Deferred(work) => snapshot.deferred.push(work),
        });
        snapshot
    }

    /// The compiled machine that goes on from it. It must be of that machine's chart.
    #[doc(hidden)]
    pub fn resume<M: crate::Machine>(&self) -> M {
        let mut machine = M::blank();
        // It has no room for a clock or a history that its chart never reads.
        self.each_part(|part| _ = machine.put(part));
        machine
    }

    /// Gives its parts in an order that a machine can be put together in.
    pub(crate) fn each_part(&self, give: impl FnMut(Part<'_>)) {
        let active = self.active.iter().flat_map(|&it| [Part::Active(it), Part::Elapsed(it, 0)]);
        active
            .chain(self.vars.iter().map(|&(var, value)| Part::Var(var, value)))
            .chain(self.elapsed.iter().map(|&(state, ticks)| Part::Elapsed(state, ticks)))
            .chain(self.held.iter().map(|&(row, count)| Part::Held(row, count)))
            .chain(self.remembered.iter().map(|&(parent, state)| Part::Remembered(parent, state)))
            .chain(
                self.waiting.iter().map(|(ticks, it, payload)| Part::Waiting(*ticks, *it, payload)),
            )
            .chain(self.deferred.iter().copied().map(Part::Deferred))
            .for_each(give);
    }
}
