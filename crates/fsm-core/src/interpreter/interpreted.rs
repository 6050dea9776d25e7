//! An interpreter that the game drives as it would drive the compiled machine.

use std::marker::PhantomData;
use std::mem;
use std::vec::Vec;

use super::binding::Binding;
use super::storage::ReservedVec;
use super::{DynHost, Interpreter, Program};
use crate::{
    ChartEvent, FnId, Input, Loss, Machine, Observer, Preset, Report, Runs, Save, SaveError,
    Snapshot, State, StateId, StateKind, Step, Table, Type, Value, VarId, Variables,
};

/// A machine of a loaded [`Program`], with the host trait, events and variables of `M`.
///
/// ```
/// use fsm_core::interpreter::{Interpreted, Program};
///
/// fsm_core::machine! {
///     machine Counter {
///         var count: i32 = 0;
///         state Up { update { count += 1; } }
///     }
/// }
///
/// let edited = Counter::TABLE.source.replace("+= 1", "+= 10");
/// let program = Program::<Counter>::load(&edited)?;
/// let mut counter = Interpreted::new(&program, program.default_vars(), &mut ());
/// counter.tick(&mut ());
/// assert_eq!(counter.vars().count, 10);
/// # Ok::<(), fsm_core::interpreter::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Interpreted<M: Machine> {
    program: Program<M>,
    interpreter: Interpreter,
    vars: M::Vars,
    /// Whether the game may have written `vars` since the last call.
    is_written: bool,
    /// Room to renumber the variants in a host call, and in an event.
    args: ReservedVec<Value>,
    payload: ReservedVec<Value>,
}

impl<M: Machine> Program<M> {
    /// The variables with this chart's start values, which may differ from the compiled ones.
    pub fn default_vars(&self) -> M::Vars {
        self.start_vars(0)
    }

    /// As [`default_vars`](Self::default_vars), with a preset.
    pub fn preset_vars(&self, preset: impl Preset<Machine = M>) -> M::Vars {
        self.start_vars(self.binding.to_chart(preset.to_value()).to_bits() as usize)
    }

    fn start_vars(&self, preset: usize) -> M::Vars {
        let mut vars = M::Vars::default();
        for (game, own) in self.binding.shared_vars() {
            if let Some(start) = self.chart[own].start.evaluate(preset) {
                M::set_var(&mut vars, game, self.binding.to_game(start));
            }
        }
        vars
    }

    /// What to write to `interpreter` of the game's `vars`. A preset that the game was not built with
    /// is not lost by being read back.
    fn changes<'a>(
        &'a self,
        vars: &'a M::Vars,
        interpreter: &Interpreter,
    ) -> impl Iterator<Item = (VarId, Value)> + use<'a, M> {
        let binding = &*self.binding;
        let preset = self
            .chart
            .preset_var
            .and_then(|var| Some((var, binding.to_game(interpreter.get(var)?))));
        binding
            .written(vars)
            .filter(move |&(var, value)| preset != Some((var, binding.to_game(value))))
    }
}

impl<M: Machine> Interpreted<M> {
    /// Starts a machine.
    pub fn new<H: ?Sized>(program: &Program<M>, vars: M::Vars, host: &mut H) -> Self
    where
        M: Runs<H>,
    {
        Self::new_with(program, vars, host, &mut ())
    }

    /// Starts a machine, and tells `observer`.
    pub fn new_with<H: ?Sized>(
        program: &Program<M>,
        vars: M::Vars,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Self
    where
        M: Runs<H>,
    {
        let binding = &*program.binding;
        let overrides: Vec<_> = binding.written(&vars).collect();
        let mut args = ReservedVec::new(program.chart.program().capacity.arguments);
        let mut host = BoundHost::<M, H> { host, binding, args: &mut args, machine: PhantomData };
        let interpreter =
            Interpreter::start(program.chart.clone(), &overrides, &mut host, observer);
        Self::around(program, interpreter, vars)
    }

    /// Of `vars`, only those that the program's chart lacks are kept.
    pub(crate) fn around(program: &Program<M>, interpreter: Interpreter, vars: M::Vars) -> Self {
        let longest_payload = M::TABLE.events.iter().map(|event| event.params.len()).max();
        let mut machine = Self {
            program: program.clone(),
            interpreter,
            vars,
            is_written: false,
            args: ReservedVec::new(program.chart.program().capacity.arguments),
            payload: ReservedVec::new(longest_payload.unwrap_or(0)),
        };
        machine.publish_vars();
        machine
    }

    /// A machine that goes on as the saved one would, unless something would be lost.
    pub fn restore(program: &Program<M>, save: &Save) -> Result<Self, SaveError> {
        SaveError::if_lossy(program.chart.name(), Self::restore_lossy(program, save))
    }

    /// A machine with all of the save that fits, and what did not.
    pub fn restore_lossy(program: &Program<M>, save: &Save) -> (Self, Vec<Loss>) {
        let (interpreter, losses) = Interpreter::restore_lossy(program.chart.clone(), save);
        (Self::around(program, interpreter, program.default_vars()), losses)
    }

    crate::step::inherent_methods!();

    /// With what the game has written since the last call.
    pub(crate) fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::of(&self.interpreter);
        for (var, value) in self.program.changes(&self.vars, &self.interpreter) {
            snapshot.vars[var.index()].1 = value;
        }
        snapshot
    }

    /// The chart that it runs.
    pub fn program(&self) -> &Program<M> {
        &self.program
    }

    #[cfg(feature = "hot-reload")]
    pub(crate) fn leave<H: ?Sized>(
        &mut self,
        states: &[StateId],
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        self.call(host, |interpreter, host| interpreter.leave(states, host, observer))
    }

    pub(crate) fn compiled_id(&self, own: StateId) -> Option<StateId> {
        self.program.binding.diff.old_state(own)
    }

    /// The interpreter underneath, which knows the loaded chart's states and variables by id.
    pub fn interpreter(&self) -> &Interpreter {
        &self.interpreter
    }

    #[inline]
    fn call<H: ?Sized>(
        &mut self,
        host: &mut H,
        call: impl FnOnce(&mut Interpreter, &mut BoundHost<M, H>) -> Report,
    ) -> Report {
        let binding = &*self.program.binding;
        if mem::take(&mut self.is_written) {
            for (var, value) in self.program.changes(&self.vars, &self.interpreter) {
                self.interpreter.set(var, value);
            }
        }
        let report = call(
            &mut self.interpreter,
            &mut BoundHost { host, binding, args: &mut self.args, machine: PhantomData },
        );
        self.publish_vars();
        report
    }

    /// Once inlined, each variable's id and type is a constant.
    #[inline]
    fn publish_vars(&mut self) {
        let binding = &*self.program.binding;
        let bits = &self.interpreter.memory.vars;
        for (game, own) in binding.vars[..const { own_vars(M::TABLE) }].iter().enumerate() {
            let Some(own) = *own else { continue };
            let value = match M::TABLE.vars[game].ty {
                Type::Enum(_) => binding
                    .to_game(Value::from_bits(self.program.chart[own].ty(), bits[own.index()])),
                ty => Value::from_bits(ty, bits[own.index()]),
            };
            M::set_var(&mut self.vars, VarId::at(game), value);
        }
    }
}

impl<M: Machine> Step for Interpreted<M> {
    type Machine = M;

    #[inline(always)]
    fn step<H: ?Sized>(
        &mut self,
        input: Input<M::Event>,
        host: &mut H,
        observer: &mut (impl Observer + ?Sized),
    ) -> Report
    where
        M: Runs<H>,
    {
        let event = match input {
            Input::Tick => return self.call(host, |machine, host| machine.tick(host, observer)),
            Input::Advance(ticks) => {
                return self.call(host, |machine, host| machine.advance(ticks, host, observer));
            }
            Input::Stop => return self.call(host, |machine, host| machine.stop(host, observer)),
            Input::Send(event) => event,
        };
        let binding = &self.program.binding;
        let mut payload = mem::take(&mut self.payload);
        payload.clear();
        let event = event.with_parts(|event, parts| {
            payload.extend(parts.iter().map(|&part| binding.to_chart(part)));
            binding.events[event.index()]
        });
        let report = self.call(host, |machine, host| machine.send(event, &payload, host, observer));
        self.payload = payload;
        report
    }

    fn vars(&self) -> &M::Vars {
        &self.vars
    }

    fn vars_mut(&mut self) -> &mut M::Vars {
        self.is_written = true;
        &mut self.vars
    }

    fn is_active(&self, compiled: StateId) -> bool {
        let own = self.program.binding.diff.state(compiled);
        own.is_some_and(|state| self.interpreter.is_active(state))
    }

    fn typestate(&self) -> Option<StateId> {
        let kind = |state: StateId| self.program.chart[state].kind;
        let mut active = self.interpreter.active().iter().copied();
        self.compiled_id(active.find(|&it| kind(it).is_leaf() || kind(it) == StateKind::Parallel)?)
    }

    fn is_ended(&self) -> bool {
        self.interpreter.is_ended()
    }

    fn save(&self) -> Save {
        Save::take(&*self.program.chart, &self.snapshot())
    }
}

/// How many variables are the machine's, and not a state's. They come first.
const fn own_vars(table: &Table) -> usize {
    let mut count = 0;
    while count < table.vars.len()
        && table.vars[count].state.0 == StateId::ROOT.0
        && table.vars[count].kind.is_in_vars()
    {
        count += 1;
    }
    count
}

#[cfg(feature = "serde")]
impl<M: Machine> serde::Serialize for Interpreted<M> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

/// The game's host, as the loaded chart numbers its functions and variants.
struct BoundHost<'a, M, H: ?Sized> {
    host: &'a mut H,
    binding: &'a Binding,
    args: &'a mut Vec<Value>,
    machine: PhantomData<M>,
}

impl<M: Runs<H>, H: ?Sized> DynHost for BoundHost<'_, M, H> {
    fn call(&mut self, function: FnId, args: &[Value]) -> Option<Value> {
        let function = self.binding.functions[function.index()];
        match self.binding.renumbers_variants() {
            true => self.call_renumbered(function, args),
            false => M::call(self.host, function, args),
        }
    }
}

impl<M: Runs<H>, H: ?Sized> BoundHost<'_, M, H> {
    #[inline(never)]
    fn call_renumbered(&mut self, function: FnId, args: &[Value]) -> Option<Value> {
        self.args.clear();
        self.args.extend(args.iter().map(|&arg| self.binding.to_game(arg)));
        let answer = M::call(self.host, function, self.args)?;
        Some(self.binding.to_chart(answer))
    }
}
