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
mod buffers;
mod call;
mod choices;
mod eval;
mod interpreted;
mod ops;
mod reasoning;
mod saving;
mod snapshot;
mod storage;

use std::sync::Arc;
use std::vec::Vec;

use fsm_chart::model::State;

pub use binding::Program;
pub use choices::{Decision, LeftOut};
pub use fsm_chart::{Chart, Diagnostic, Diagnostics, read_with_libraries};
pub use interpreted::Interpreted;
pub use reasoning::{Evaluator, MachineView, Reasoning};
pub use saving::migrate;
pub use snapshot::ResumeError;

pub use crate::Snapshot;
pub use crate::save::Migration;

use crate::conflicts::Choice;
use crate::{
    Call, Deferred, EventId, FnId, Observer, Part, Report, Signal, StateId, Value, VarId, Variables,
};
use call::CallRunner;
use storage::{ReservedVec, SignalQueue};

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
    active: ReservedVec<StateId>,
    is_ended: bool,
    /// Their bits.
    vars: Vec<u64>,
    now: u64,
    /// By state.
    entered_at: Vec<u64>,
    /// By state, as far as the last with a history: what was active below it when it was last left.
    remembered: Vec<ReservedVec<StateId>>,
    /// By transition, as far as the last `for` transition: the ticks that its guard has held, and
    /// whether that is enough.
    held: Vec<(i32, bool)>,
    /// Timers and delayed events.
    agenda: SignalQueue,
    deferred: Vec<Deferred>,
}

/// What a call works in. Nothing in it outlasts the call.
#[derive(Clone, Debug)]
struct Scratch {
    inner: SignalQueue,
    outer: SignalQueue,
    /// Of the event that is being offered.
    payload: ReservedVec<Value>,
    choices: ReservedVec<Choice>,
    locals: Vec<u64>,
    /// The values for the arguments of states, while a transition's block runs.
    state_arguments: Vec<u64>,
    args: ReservedVec<Value>,
    /// The parts of a guard that is being explained, with their bits.
    trace: Vec<(u32, u64)>,
    /// `dt_ticks()`
    ticks: u32,
    /// By how many ticks the timer that is firing is late.
    lag: u32,
    is_resumed: bool,
    /// Only the `when` transitions with priority are being asked.
    is_priority_round: bool,
    /// The candidate that a state has just chosen.
    picked: Option<usize>,
    /// While the held events are offered again, the rank of the last that was.
    reoffered: Option<i32>,
    is_reoffering: bool,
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
        let program = chart.program();
        let capacity = &program.capacity;
        let has_history = |state: &State| !state.histories.is_empty();
        let histories = chart.states.iter().rposition(has_history).map_or(0, |last| last + 1);
        let counts =
            chart.rows.iter().rposition(|row| row.hold.is_some()).map_or(0, |last| last + 1);
        let history =
            |state| ReservedVec::new(if has_history(state) { capacity.active } else { 0 });
        let delayed_payload = if capacity.delayed.is_empty() { 0 } else { capacity.payload };
        let memory = Memory {
            active: ReservedVec::new(capacity.active),
            is_ended: false,
            vars: chart.vars.iter().map(|var| var.default_value().to_bits()).collect(),
            now: 0,
            entered_at: std::vec![0; chart.states.len()],
            remembered: chart.states[..histories].iter().map(history).collect(),
            held: std::vec![(0, false); counts],
            agenda: SignalQueue::new(capacity.agenda, delayed_payload),
            deferred: Vec::new(),
        };
        let scratch = Scratch {
            inner: SignalQueue::new(capacity.inner_queue, capacity.payload),
            outer: SignalQueue::new(capacity.outer_queue, capacity.payload),
            payload: ReservedVec::new(capacity.payload),
            choices: ReservedVec::new(if program.has_regions { capacity.active } else { 0 }),
            locals: std::vec![0; program.locals],
            state_arguments: std::vec![0; capacity.state_arguments],
            trace: Vec::new(),
            ticks: 1,
            lag: 0,
            is_resumed: false,
            is_priority_round: false,
            picked: None,
            reoffered: None,
            is_reoffering: false,
            args: ReservedVec::new(capacity.arguments),
        };
        Self { chart, memory, scratch }
    }

    /// Takes one tick.
    #[inline]
    pub fn tick(
        &mut self,
        host: &mut impl DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        self.call(Call::Tick, host, observer)
    }

    /// Takes one tick in which the clock moves by `ticks`. With 0 it does nothing.
    pub fn advance(
        &mut self,
        ticks: u32,
        host: &mut impl DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        match ticks {
            0 => Report::default(),
            1 => self.tick(host, observer),
            _ => self.call(Call::Advance(ticks.min(i32::MAX as u32)), host, observer),
        }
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

    /// Exits `states` and no others, as a hot reload does before it [migrates](migrate) the machine.
    /// That leaves this one fit only to take a snapshot of. Raised and sent events wait for a tick.
    pub fn leave(
        &mut self,
        states: &[StateId],
        host: &mut impl DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        self.call(Call::Leave(states), host, observer)
    }

    #[inline(always)]
    fn call(
        &mut self,
        call: Call<'_>,
        host: &mut dyn DynHost,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report {
        CallRunner::new(self, host, observer).run(call)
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
            self.memory.vars[var.index()] = value.to_bits();
        }
        fits
    }
}

impl Variables for Interpreter {
    #[inline]
    fn get(&self, var: VarId) -> Option<Value> {
        self.view().get(var)
    }

    fn parts(&self, give: &mut dyn FnMut(Part<'_>)) {
        self.view().parts(give);
    }
}

impl Scratch {
    fn reserve_locals(&mut self, count: usize) {
        self.locals.resize(self.locals.len().max(count), 0);
    }

    fn clear(&mut self) {
        self.inner.clear();
        self.outer.clear();
        self.payload.clear();
        self.reoffered = None;
    }
}

impl Memory {
    #[inline]
    fn is_active(&self, state: StateId) -> bool {
        self.active.binary_search(&state).is_ok()
    }

    fn elapsed(&self, state: StateId) -> i32 {
        crate::agenda::elapsed(self.now, self.entered_at[state.index()])
    }

    /// The delay counts from `lag` ticks ago.
    fn schedule(&mut self, lag: u32, delay: i32, signal: Signal, payload: &[Value]) {
        self.agenda.add(
            self.now - u64::from(lag) + u64::from(delay.max(1).unsigned_abs()),
            signal,
            payload,
        );
    }
}

#[inline]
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
