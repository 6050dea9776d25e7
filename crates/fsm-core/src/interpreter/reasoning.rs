//! What tools can learn from an interpreter, beyond what a compiled machine tells.

use std::sync::Arc;
use std::vec::Vec;

use fsm_chart::model::{BlockId, Expr};
use fsm_chart::program::bytecode::{Bytecode, Compiler};

use super::call::CallRunner;
use super::{Chart, Decision, Interpreter, LeftOut, Memory};
use crate::{
    FnId, Observer, Part, RowId, Signal, StateId, StateKind, TimerId, Value, VarId, Variables,
};

/// One thing that an interpreter finds while it chooses transitions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Reasoning<'a> {
    /// What came first has run to completion, and the call itself goes on. That was what the machine had
    /// [deferred](crate::Deferred), or a round of `priority when` transitions.
    CaughtUp(MachineView<'a>),
    /// The leaves are about to choose transitions for a signal with this payload, or `when`
    /// transitions for `None`.
    Choosing(Option<Signal>, &'a [Value], MachineView<'a>),
    /// The leaves are about to choose among the `priority when` transitions alone.
    ChoosingPriority(MachineView<'a>),
    /// A child's condition and score are about to be computed.
    Scoring(StateId),
    /// They came to this.
    Scored(StateId, Result<f32, LeftOut>),
    /// Its parent has chosen.
    Decided(Decision),
    /// The event that is offered next was held by a `buffer`.
    Reoffering,
    /// The timer or delayed event that is offered next was due this many ticks ago.
    Late(u32),
    /// A block is about to run.
    Running(BlockId),
    /// An action of that block changes a variable.
    Changed {
        /// The variable.
        var: VarId,
        /// What it held.
        old: Value,
        /// What it is given.
        new: Value,
    },
    /// A transition's guard is about to be asked.
    Asking(RowId),
    /// That guard, or a part of it, came to this value.
    Evaluated(&'a Expr, Value),
    /// A transition's guard gave this answer, or `None` after a fault.
    Answered(RowId, Option<bool>),
    /// The guard of a `for` transition has held on this tick.
    Counted {
        /// The transition.
        row: RowId,
        /// The ticks on which it has held, this one included.
        count: i32,
        /// The ticks on which it must, or `None` after a fault.
        needed: Option<i32>,
    },
    /// A leaf asks no further.
    Chose {
        /// The leaf.
        leaf: StateId,
        /// The first transition, of its own or above it, that applies.
        row: RowId,
    },
    /// Two chosen transitions would exit the same state.
    Overruled {
        /// The one that gives way.
        row: RowId,
        /// The one that it gives way to.
        by: RowId,
    },
}

/// An interpreter's states and timers at one instant.
#[derive(Clone, Copy, Debug)]
pub struct MachineView<'a> {
    pub(super) chart: &'a Chart,
    pub(super) memory: &'a Memory,
}

impl<'a> MachineView<'a> {
    /// The active states in written order, the machine first.
    pub fn active(self) -> &'a [StateId] {
        &self.memory.active
    }

    /// The ticks until `timer` runs out, if it is armed. 0 is later on this tick.
    pub fn due_in(self, timer: TimerId) -> Option<u64> {
        let (due, ..) = self.memory.agenda.iter().find(|it| it.1 == Signal::Timer(timer))?;
        Some(due.saturating_sub(self.memory.now))
    }

    /// What the history state `history` would return to. Empty until its parent has been left.
    pub fn remembered(self, history: StateId) -> Vec<StateId> {
        let chart = self.chart;
        let parent = chart[history].parent;
        let states = parent.and_then(|parent| self.memory.remembered.get(parent.index()));
        let is_target = |&state: &StateId| match chart[history].kind {
            StateKind::History { deep: true } => chart[state].kind.is_leaf(),
            _ => chart[state].parent == parent,
        };
        states.into_iter().flat_map(|states| states.iter()).copied().filter(is_target).collect()
    }
}

impl Interpreter {
    /// Its states and timers now.
    #[inline]
    pub fn view(&self) -> MachineView<'_> {
        MachineView { chart: &self.chart, memory: &self.memory }
    }
}

/// Works out what [`fsm_chart::check_condition`] gives, with no machine running.
#[derive(Clone, Debug)]
pub struct Evaluator(Interpreter);

impl Evaluator {
    /// For expressions that were checked against `chart`.
    pub fn new(chart: Arc<Chart>) -> Self {
        Self(Interpreter::blank(chart))
    }

    /// The chart that it is for.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.0.chart
    }

    /// Takes on the states, variables and clocks of `machine`, which may have any form.
    pub fn load(&mut self, machine: &dyn Variables) {
        let Interpreter { chart, memory, .. } = &mut self.0;
        memory.active.clear();
        memory.now = i32::MAX as u64;
        machine.parts(&mut |part| match part {
            Part::Active(state) => memory.active.extend(chart.lineage(state)),
            Part::Var(var, value) => memory.vars[var.index()] = value.to_bits(),
            Part::Elapsed(state, ticks) => {
                memory.entered_at[state.index()] = memory.now - ticks.max(0) as u64;
            }
            _ => {}
        });
        memory.active.sort_unstable();
    }

    /// Whether `state` is active, and the machine has not ended.
    pub fn is_running_in(&self, state: StateId) -> bool {
        self.0.is_active(state)
            && !self.0.active().last().is_some_and(|&last| self.0.chart.ends_machine(last))
    }

    /// What `expr` comes to, or `None` if it divides by zero. An observer that wants reasons hears each part.
    pub fn value(
        &mut self,
        expr: &Expr,
        inputs: &[Value],
        observer: &mut impl Observer,
    ) -> Option<Value> {
        self.0.scratch.payload.clear();
        self.0.scratch.payload.extend_from_slice(inputs);
        let host = &mut |_: FnId, _: &[Value]| None;
        let bits = CallRunner::new(&mut self.0, host, observer).trace(expr, StateId::ROOT, None)?;
        Some(Value::from_bits(expr.ty, bits))
    }

    /// Makes `states` and all above them the active ones.
    pub fn set_active(&mut self, states: impl IntoIterator<Item = StateId>) {
        let Interpreter { chart, memory, .. } = &mut self.0;
        memory.active.clear();
        memory.active.extend(states.into_iter().flat_map(|state| chart.lineage(state)));
        memory.active.sort_unstable();
    }

    /// Gives the constants the values of a preset. Any other value is ignored.
    pub fn set_preset(&mut self, preset: Value) {
        if let Some(var) = self.0.chart.preset_var {
            self.0.set(var, preset);
        }
    }

    /// Gives a variable a value, for a guard to read.
    pub fn set_var(&mut self, var: VarId, value: Value) {
        self.0.memory.vars[var.index()] = value.to_bits();
    }

    /// Whether a guard that reads no payload holds. `None` if it divides by zero, or if `answer` has
    /// none for something that it asks the host.
    pub fn guard_holds(
        &mut self,
        row: RowId,
        answer: impl Fn(FnId, &[Value]) -> Option<Value>,
    ) -> Option<bool> {
        let mut is_answered = true;
        let host = &mut |function: FnId, args: &[Value]| {
            let found = answer(function, args);
            is_answered &= found.is_some();
            found
        };
        let chart = self.0.chart.clone();
        let transition = &chart.program()[row];
        let guard = transition.count.as_ref().map_or(&transition.test, |count| &count.0);
        let holds = CallRunner::new(&mut self.0, host, &mut ()).execute(guard);
        holds.ok().filter(|_| is_answered).map(|bits| bits != 0)
    }

    /// The code of a condition, for [`holds`](Self::holds).
    pub fn compile(&mut self, condition: &Expr) -> Bytecode {
        let mut compiler = Compiler::new(&self.0.chart);
        let code = compiler.expr(condition);
        self.0.scratch.reserve_locals(compiler.locals);
        code
    }

    /// Whether a condition holds, or `None` if it divides by zero.
    ///
    /// # Panics
    /// If `inputs` are fewer than it was checked with.
    pub fn holds(&mut self, condition: &Bytecode, inputs: &[Value]) -> Option<bool> {
        self.0.scratch.payload.clear();
        self.0.scratch.payload.extend_from_slice(inputs);
        let host = &mut |_: FnId, _: &[Value]| None;
        CallRunner::new(&mut self.0, host, &mut ()).execute(condition).ok().map(|bits| bits != 0)
    }
}
