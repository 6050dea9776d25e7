//! Runs charts that are loaded as text. Needs the feature `interpreter`.
//!
//! [`Interpreted`] stands in for a compiled machine, on the same host trait, variables and events.
//! [`Interpreter`] needs no compiled machine: it deals in ids and [`Value`]s.
//!
//! ```
//! use fsm_core::interpreter::{Interpreter, load};
//! use fsm_core::{FnId, Value};
//!
//! let chart = load("machine Lamp { fn dark() -> bool; state Off { on tick if dark() -> On; } final On; }")?;
//! let mut host = |_: FnId, _: &[Value]| Some(Value::Bool(true));
//! let mut lamp = Interpreter::start(chart, &[], &mut host, &mut ());
//! lamp.tick(&mut host, &mut ());
//! assert!(lamp.is_ended());
//! # Ok::<(), fsm_core::interpreter::Diagnostics>(())
//! ```

mod binding;

mod eval;
mod interpreted;
mod reasoning;
mod saving;
mod snapshot;
mod step;
mod transition;

use std::collections::VecDeque;
use std::sync::Arc;
use std::vec::Vec;

pub use binding::Program;
pub use fsm_chart::{Chart, Diagnostic, Diagnostics};
pub use interpreted::Interpreted;
pub use reasoning::{Evaluator, Reasoning, Standing};
pub use snapshot::Misfit;

pub use crate::Snapshot;

use crate::report::Progress;
use crate::{
    Call, EventId, FnId, Observer, Part, Report, RowId, Signal, StateId, Value, VarId, Variables,
};
use snapshot::Inside;
use step::Step;

/// Checks `source`, and gives a chart that many interpreters can share. Lints do not stop it.
pub fn load(source: &str) -> Result<Arc<Chart>, Diagnostics> {
    fsm_chart::analyze(source).into_chart().map(Arc::new)
}

/// Supplies a chart's functions by id. A closure will do.
pub trait DynHost {
    /// Runs `function`. A missing answer, or one of the wrong type, counts as zero or `false`.
    fn call(&mut self, function: FnId, args: &[Value]) -> Option<Value>;
}

impl<F: FnMut(FnId, &[Value]) -> Option<Value>> DynHost for F {
    fn call(&mut self, function: FnId, args: &[Value]) -> Option<Value> {
        self(function, args)
    }
}

/// A running machine of any chart.
#[derive(Clone, Debug)]
pub struct Interpreter {
    chart: Arc<Chart>,
    memory: Memory,
    scratch: Scratch,
}

/// All that lasts from one call to the next.
#[derive(Clone, Debug)]
struct Memory {
    /// In written order, the machine first.
    active: Vec<StateId>,
    is_ended: bool,
    vars: Vars,
    now: u64,
    /// By state.
    entered_at: Vec<u64>,
    /// By history state. Empty until its parent has been left.
    remembered: Vec<Vec<StateId>>,
    /// By row: the ticks that its guard has held, and whether that is enough.
    held: Vec<(i32, bool)>,
    /// Timers and delayed events with the tick they are due: earliest first, ties in the order armed.
    agenda: VecDeque<(u64, Pending)>,
}

#[derive(Clone, Debug)]
struct Vars(Vec<Value>);

impl Variables for Vars {
    fn get(&self, var: VarId) -> Option<Value> {
        self.0.get(var.index()).copied()
    }
}

/// A signal that is waiting its turn.
#[derive(Clone, Debug)]
struct Pending {
    signal: Signal,
    payload: Vec<Value>,
}

/// Buffers that are empty between calls, kept to save allocating them.
#[derive(Clone, Debug, Default)]
struct Scratch {
    inner: VecDeque<Pending>,
    outer: VecDeque<Pending>,
    chosen: Vec<RowId>,
    locals: Vec<Value>,
    args: Vec<Value>,
}

impl Interpreter {
    /// Starts a machine. `overrides` replace the start values of its variables, as [`Self::set`] would.
    pub fn start(
        chart: Arc<Chart>,
        overrides: &[(VarId, Value)],
        host: &mut impl DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Self {
        let mut machine = Self::blank(chart);
        for &(var, value) in overrides {
            machine.set(var, value);
        }
        machine.call(Call::Start, host, observer);
        machine
    }

    fn blank(chart: Arc<Chart>) -> Self {
        let memory = Memory {
            active: Vec::new(),
            is_ended: false,
            vars: Vars(chart.vars.iter().map(|var| var.default_value()).collect()),
            now: 0,
            entered_at: std::vec![0; chart.states.len()],
            remembered: std::vec![Vec::new(); chart.states.len()],
            held: std::vec![(0, false); chart.rows.len()],
            agenda: VecDeque::new(),
        };
        let scratch =
            Scratch { locals: std::vec![Value::I32(0); chart.locals], ..Scratch::default() };
        Self { chart, memory, scratch }
    }

    /// Takes one tick.
    pub fn tick(
        &mut self,
        host: &mut impl DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        self.call(Call::Tick, host, observer)
    }

    /// Offers an event. One that the chart does not declare with such a payload matches only `on _`.
    pub fn send(
        &mut self,
        event: EventId,
        payload: &[Value],
        host: &mut impl DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        let call = if is_declared(&self.chart, event, payload) {
            Call::Send(event, payload)
        } else {
            Call::Send(EventId::UNDECLARED, &[])
        };
        self.call(call, host, observer)
    }

    /// Runs the `exit` blocks and ends the machine.
    pub fn stop(
        &mut self,
        host: &mut impl DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        self.call(Call::Stop, host, observer)
    }

    fn call(
        &mut self,
        call: Call<'_>,
        host: &mut dyn DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        let Self { chart, memory, scratch } = self;
        observer.interpreting(chart);
        Step { chart, memory, scratch, host, observer, progress: Progress::default() }.run(call)
    }

    /// The chart that it runs.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }

    /// The active states in written order, the machine first. An ended machine keeps its final state.
    pub fn active(&self) -> &[StateId] {
        &self.memory.active
    }

    /// The active states that have no children, in written order.
    pub fn leaves(&self) -> impl Iterator<Item = StateId> + '_ {
        self.active().iter().copied().filter(|&state| self.chart[state].kind.is_leaf())
    }

    /// Whether `state` is active.
    pub fn is_active(&self, state: StateId) -> bool {
        self.memory.is_active(state)
    }

    /// Whether it has reached a top-level final state, or been stopped.
    pub fn is_ended(&self) -> bool {
        self.memory.is_ended
    }

    /// Writes one of the machine's variables. Says whether it has such a variable, of that type.
    pub fn set(&mut self, var: VarId, value: Value) -> bool {
        let declared = self.chart.vars.get(var.index());
        let fits = declared.is_some_and(|var| {
            var.state == StateId::ROOT && is_of_type(&self.chart, value, var.ty())
        });
        if fits {
            self.memory.vars.0[var.index()] = value;
        }
        fits
    }
}

impl Variables for Interpreter {
    fn get(&self, var: VarId) -> Option<Value> {
        self.memory.vars.get(var)
    }

    fn parts(&self, give: &mut dyn FnMut(Part<'_>)) {
        Inside { chart: &self.chart, memory: &self.memory }.parts(give);
    }
}

impl Memory {
    fn is_active(&self, state: StateId) -> bool {
        self.active.binary_search(&state).is_ok()
    }

    fn arm(&mut self, delay: Value, pending: Pending) {
        let due = self.now + (delay.to_bits() as i64).max(1).unsigned_abs();
        let place = self.agenda.partition_point(|&(other, _)| other <= due);
        self.agenda.insert(place, (due, pending));
    }
}

fn is_of_type(chart: &Chart, value: Value, ty: crate::Type) -> bool {
    value.ty() == ty
        && !matches!(value, Value::Enum(of, variant) if variant as usize >= chart[of].variants.len())
}

fn is_declared(chart: &Chart, event: EventId, payload: &[Value]) -> bool {
    chart.events.get(event.index()).is_some_and(|declared| {
        declared.params.len() == payload.len()
            && declared
                .params
                .iter()
                .zip(payload)
                .all(|(param, &value)| is_of_type(chart, value, param.ty))
    })
}
