//! Runs the [bytecode](fsm_chart::program::bytecode) of guards and actions.

use std::mem;

use fsm_chart::model::{self, Expr, Queue, StepValue};
use fsm_chart::program::bytecode::{Compiler, Instruction, Operand};

use super::call::CallRunner;
use super::{Reasoning, is_of_type};
use crate::FaultKind::{self, DivisionByZero, QueueFull};
use crate::{EventId, FnId, Observer, RowId, Signal, StateId, Type, Value, VarId};

impl<O: Observer + ?Sized> CallRunner<'_, O> {
    /// Runs `code`, and gives the accumulator. A fault ends it, and is blamed on `state` and `row`.
    #[inline(always)]
    pub(super) fn eval(
        &mut self,
        code: &[Instruction],
        state: StateId,
        row: Option<RowId>,
    ) -> Option<u64> {
        self.execute(code).map_err(|kind| self.fault(kind, state, row)).ok()
    }

    /// Runs the guard of `row` so that the observer hears the value of each part.
    #[cold]
    pub(super) fn explain_guard(&mut self, row: RowId) -> bool {
        let chart = self.chart;
        let Some(guard) = &chart[row].guard else { return true };
        let source = chart[row].source;
        // A choice explains itself.
        let decided =
            chart[row].implied.map(|_| self.eval(&self.program[row].test, source, Some(row)));
        self.observer.reasoned(Reasoning::Asking(row));
        let answer =
            decided.unwrap_or_else(|| self.trace(guard, source, Some(row))).map(|bits| bits != 0);
        self.observer.reasoned(Reasoning::Answered(row, answer));
        answer.unwrap_or(false)
    }

    /// As [`eval`](Self::eval) of `code`, which is that of `expr`, and tells an observer that wants reasons.
    pub(super) fn eval_explained(
        &mut self,
        expr: &Expr,
        code: &[Instruction],
        state: StateId,
        row: Option<RowId>,
    ) -> Option<u64> {
        if self.observer.wants_reasons() {
            self.trace(expr, state, row)
        } else {
            self.eval(code, state, row)
        }
    }

    #[cold]
    pub(super) fn trace(&mut self, expr: &Expr, state: StateId, row: Option<RowId>) -> Option<u64> {
        let mut compiler = Compiler::new(self.chart);
        let (code, parts) = compiler.trace(expr);
        self.scratch.reserve_locals(compiler.locals);
        let value = self.eval(&code, state, row);
        for (part, bits) in self.scratch.trace.drain(..) {
            let part = parts[part as usize];
            self.observer.reasoned(Reasoning::Evaluated(part, Value::from_bits(part.ty, bits)));
        }
        value
    }

    #[cold]
    pub(super) fn fault(&mut self, kind: FaultKind, state: StateId, row: Option<RowId>) {
        self.steps.fault(kind, state, row, self.observer);
        self.scratch.args.clear();
    }

    #[inline(always)]
    pub(super) fn execute(&mut self, mut code: &[Instruction]) -> Result<u64, FaultKind> {
        let mut bits = 0;
        while let [instruction, rest @ ..] = code {
            (code, bits) = match self.execute_inline(instruction) {
                Some(bits) => (rest, bits),
                None => self.execute_others(code, bits)?,
            };
        }
        Ok(bits)
    }

    /// The commonest instructions, which neither read the accumulator nor fault. `None` for others.
    #[inline(always)]
    pub(super) fn execute_inline(&mut self, instruction: &Instruction) -> Option<u64> {
        if let Instruction::VarInRange(var, min, width) = *instruction {
            let above_min = (self.memory.vars[var.index()] as i32).wrapping_sub(min);
            Some((above_min as u32 <= width).into())
        } else if let Instruction::AddToVar(var, step) = *instruction {
            let sum = (self.memory.vars[var.index()] as i32).saturating_add(step);
            self.store(var, Value::I32(sum).to_bits());
            Some(0)
        } else if let Instruction::Call(function, 0) = *instruction {
            Some(self.call_host(function, &[], None))
        } else if let Instruction::Ask(function, 0, Type::Bool) = *instruction {
            Some(self.call_host(function, &[], Some(Type::Bool)))
        } else {
            None
        }
    }

    /// Runs as far as the next instruction that is inlined. Gives the rest, and the accumulator.
    #[inline(never)]
    fn execute_others<'c>(
        &mut self,
        mut code: &'c [Instruction],
        mut bits: u64,
    ) -> Result<(&'c [Instruction], u64), FaultKind> {
        while let [instruction, rest @ ..] = code {
            match *instruction {
                Instruction::VarInRange(..)
                | Instruction::AddToVar(..)
                | Instruction::Call(_, 0)
                | Instruction::Ask(_, 0, Type::Bool) => break,
                Instruction::Call(function, count) => {
                    _ = self.call_with_args(function, count, None);
                }
                Instruction::Ask(function, count, ty) => {
                    bits = self.call_with_args(function, count, Some(ty));
                }
                Instruction::Load(operand) => bits = self.read(operand),
                Instruction::LoadIsActive(state) => bits = self.memory.is_active(state).into(),
                Instruction::LoadElapsed(state) => {
                    bits = Value::I32(self.memory.elapsed(state)).to_bits();
                }
                Instruction::LoadCountReached(row) => bits = self.memory.held[row.index()].1.into(),
                Instruction::LoadStep(StepValue::Ticks) => bits = self.scratch.ticks.into(),
                Instruction::LoadStep(StepValue::Lag) => bits = self.scratch.lag.into(),
                Instruction::LoadStep(StepValue::IsResumed) => {
                    bits = self.scratch.is_resumed.into();
                }
                Instruction::Choose(state, occasion) => {
                    bits = self.choose_child(state, occasion).into();
                }
                Instruction::Hold(event) => bits = self.hold(event).into(),
                Instruction::Expire(event) => {
                    if let Some(timer) = self.chart[event].slot.as_ref().and_then(|slot| slot.timer)
                    {
                        self.memory.schedule(
                            self.scratch.lag,
                            bits as i32,
                            Signal::Timer(timer),
                            &[],
                        );
                    }
                }
                Instruction::Not => bits = (bits == 0).into(),
                Instruction::Negate(ty) => {
                    bits = model::negate(Value::from_bits(ty, bits)).to_bits();
                }
                Instruction::Cast { from, to } => {
                    bits = model::cast(Value::from_bits(from, bits), to).to_bits();
                }
                Instruction::Arithmetic(op, ty, right) => {
                    bits = op.on_bits(ty, bits, self.read(right)).ok_or(DivisionByZero)?;
                }
                Instruction::Compare(op, ty, right) => {
                    bits = op.on_bits(ty, bits, self.read(right)).into();
                }
                Instruction::Builtin(builtin, ty, first) => {
                    let args = &self.scratch.locals[first as usize..];
                    let arg = |at| Value::from_bits(ty, args.get(at).copied().unwrap_or(0));
                    bits = builtin.apply(std::array::from_fn(arg)).to_bits();
                }
                Instruction::StoreVar(var) => self.store(var, bits),
                Instruction::StoreLocal(local) => self.scratch.locals[local as usize] = bits,
                Instruction::PushArgument(ty) => self.scratch.args.push(Value::from_bits(ty, bits)),
                Instruction::Select(length) => {
                    if let Instruction::Load(operand) = rest[bits as usize] {
                        bits = self.read(operand);
                    }
                    code = &rest[length as usize..];
                    continue;
                }
                Instruction::JumpIf(wanted, _) if wanted != (bits != 0) => {}
                Instruction::Jump(length) | Instruction::JumpIf(_, length) => {
                    code = &rest[length as usize..];
                    continue;
                }
                Instruction::Post(queue, event) => self.post(queue, event)?,
                Instruction::Delay(event) => self.delay(event, bits as i32)?,
                Instruction::Cancel(event) => {
                    self.memory.agenda.cancel(|it| it == Signal::Event(event));
                    self.memory.release(self.chart, event);
                }
                Instruction::ResetCount(row) => self.memory.held[row.index()] = (0, false),
                Instruction::Trace(part) => self.scratch.trace.push((part, bits)),
            }
            code = rest;
        }
        Ok((code, bits))
    }

    #[inline(always)]
    fn store(&mut self, var: VarId, bits: u64) {
        let before = mem::replace(&mut self.memory.vars[var.index()], bits);
        if self.observer.wants_reasons() && before != bits {
            let [old, new] =
                [before, bits].map(|bits| Value::from_bits(self.chart[var].ty(), bits));
            self.observer.reasoned(Reasoning::Changed { var, old, new });
        }
    }

    #[inline(always)]
    fn read(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Constant(bits) => bits,
            Operand::Var(var) => self.memory.vars[var.index()],
            Operand::Local(local) => self.scratch.locals[local as usize],
            Operand::Payload(index) => self.scratch.payload[index as usize].to_bits(),
        }
    }

    fn call_with_args(&mut self, function: FnId, count: u32, result: Option<Type>) -> u64 {
        let mut args = mem::take(&mut self.scratch.args);
        let first = args.len() - count as usize;
        let bits = self.call_host(function, &args[first..], result);
        args.truncate(first);
        self.scratch.args = args;
        bits
    }

    #[inline(always)]
    fn call_host(&mut self, function: FnId, args: &[Value], result: Option<Type>) -> u64 {
        let given = self.host.call(function, args);
        let answer = result.map(|ty| {
            given.filter(|&value| is_of_type(self.chart, value, ty)).unwrap_or(ty.zero())
        });
        self.observer.asked(function, args, answer);
        answer.map_or(0, Value::to_bits)
    }

    fn post(&mut self, queue: Queue, event: EventId) -> Result<(), FaultKind> {
        let scratch = &mut *self.scratch;
        let queue = if queue == Queue::Inner { &mut scratch.inner } else { &mut scratch.outer };
        if queue.len() == self.chart.capacity {
            return Err(QueueFull);
        }
        queue.add(0, Signal::Event(event), &scratch.args);
        scratch.args.clear();
        Ok(())
    }

    fn delay(&mut self, event: EventId, ticks: i32) -> Result<(), FaultKind> {
        let delayed = self.memory.agenda.iter().filter(|it| matches!(it.1, Signal::Event(_)));
        if delayed.count() == self.chart.capacity {
            return Err(QueueFull);
        }
        self.memory.schedule(self.scratch.lag, ticks, Signal::Event(event), &self.scratch.args);
        self.scratch.args.clear();
        Ok(())
    }
}
