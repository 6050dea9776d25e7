//! Guards and actions.
//!
//! Values go about as their [bits](Value::to_bits), which fit a register. Each expression knows its type.

use std::vec::Vec;

use fsm_chart::model::{self, Action, Block, Expr, ExprKind, Queue, Row};

use super::step::Step;
use super::{Reasoning, is_of_type};
use crate::agenda::elapsed;
use crate::{EventId, FaultKind, FnId, Observer, RowId, Signal, StateId, Value};

/// Where some code stands. It is packed so that it goes in one register.
#[derive(Clone, Copy)]
pub(super) struct Place(u64);

impl Place {
    #[inline]
    pub fn state(state: StateId) -> Self {
        Self(state.0.into())
    }

    #[inline]
    pub fn row(state: StateId, row: RowId) -> Self {
        Self((u64::from(row.0) + 1) << 16 | u64::from(state.0))
    }

    fn unpacked(self) -> (StateId, Option<RowId>) {
        (StateId(self.0 as u16), (self.0 >> 16).checked_sub(1).map(|row| RowId(row as u32)))
    }
}

/// A fault has been reported, and the guard or block is given up.
pub(super) struct Abandoned;

type Tried<T> = Result<T, Abandoned>;

impl<O: Observer + ?Sized> Step<'_, O> {
    #[inline(always)]
    pub(super) fn guard_holds(&mut self, id: RowId, row: &Row) -> bool {
        let Some(guard) = &row.guard else { return true };
        self.observer.reasoned(Reasoning::Asking(id));
        let answer = self.operation(guard, Place::row(row.source, id)).ok().map(|bits| bits != 0);
        self.observer.reasoned(Reasoning::Answered(id, answer));
        answer.unwrap_or(false)
    }

    #[inline]
    pub(super) fn run_block(&mut self, block: &Block, place: Place) {
        if !block.actions.is_empty() {
            _ = self.run_actions(&block.actions, place);
        }
    }

    #[cold]
    fn abandon<T>(&mut self, kind: FaultKind, place: Place) -> Tried<T> {
        let (state, row) = place.unpacked();
        self.progress.fault(kind, state, row, self.observer);
        self.scratch.args.clear();
        Err(Abandoned)
    }

    fn run_actions(&mut self, actions: &[Action], place: Place) -> Tried<()> {
        for action in actions {
            match action {
                Action::SetVar(var, value) => {
                    self.memory.vars[var.index()] = self.operation(value, place)?;
                }
                Action::Call(function, args) => _ = self.ask(*function, args, place)?,
                Action::Let(local, value) | Action::SetLocal(local, value) => {
                    self.scratch.locals[*local] = self.eval(value, place)?;
                }
                Action::If(branches, otherwise) => self.branch(branches, otherwise, place)?,
                Action::Post(queue, event, payload) => self.post(*queue, *event, payload, place)?,
                Action::Delay(event, payload, delay) => {
                    self.delay(*event, payload, delay, place)?;
                }
                Action::Cancel(event) => {
                    self.memory.agenda.cancel(|it| it == Signal::Event(*event));
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn branch(
        &mut self,
        branches: &[(Expr, Vec<Action>)],
        otherwise: &[Action],
        place: Place,
    ) -> Tried<()> {
        for (condition, actions) in branches {
            if self.eval(condition, place)? != 0 {
                return self.run_actions(actions, place);
            }
        }
        self.run_actions(otherwise, place)
    }

    #[inline(never)]
    fn post(&mut self, queue: Queue, event: EventId, payload: &[Expr], place: Place) -> Tried<()> {
        self.push_args(payload, place)?;
        let scratch = &mut *self.scratch;
        let queue = if queue == Queue::Inner { &mut scratch.inner } else { &mut scratch.outer };
        if queue.len() == self.chart.capacity {
            return self.abandon(FaultKind::QueueFull, place);
        }
        queue.add(0, Signal::Event(event), &scratch.args);
        scratch.args.clear();
        Ok(())
    }

    #[inline(never)]
    fn delay(&mut self, event: EventId, payload: &[Expr], delay: &Expr, place: Place) -> Tried<()> {
        self.push_args(payload, place)?;
        let delay = self.eval(delay, place)? as i32;
        let delayed = self.memory.agenda.iter().filter(|it| matches!(it.1, Signal::Event(_)));
        if delayed.count() == self.chart.capacity {
            return self.abandon(FaultKind::QueueFull, place);
        }
        self.memory.arm(delay, Signal::Event(event), &self.scratch.args);
        self.scratch.args.clear();
        Ok(())
    }

    #[inline(never)]
    fn push_args(&mut self, args: &[Expr], place: Place) -> Tried<()> {
        for arg in args {
            let value = self.value(arg, place)?;
            self.scratch.args.push(value);
        }
        Ok(())
    }

    #[inline(always)]
    fn ask(&mut self, function: FnId, args: &[Expr], place: Place) -> Tried<u64> {
        let first = self.scratch.args.len();
        if !args.is_empty() {
            self.push_args(args, place)?;
        }
        let args = &self.scratch.args[first..];
        let given = self.host.call(function, args);
        let answer = self.chart[function].result.map(|ty| {
            given.filter(|&value| is_of_type(self.chart, value, ty)).unwrap_or(ty.zero())
        });
        self.observer.asked(function, args, answer);
        self.scratch.args.truncate(first);
        Ok(answer.map_or(0, Value::to_bits))
    }

    /// Whether any of `operands` is `wanted`, asking no further than the first that is.
    fn any_is(&mut self, wanted: bool, operands: &[Expr], place: Place) -> Tried<bool> {
        for operand in operands {
            if (self.eval(operand, place)? != 0) == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn value(&mut self, expr: &Expr, place: Place) -> Tried<Value> {
        Ok(Value::from_bits(expr.ty, self.eval(expr, place)?))
    }

    /// Most code is one operation on variables and constants. Those two levels are inlined where
    /// guards and assignments run, and only what lies deeper comes through here.
    #[inline(never)]
    pub(super) fn eval(&mut self, expr: &Expr, place: Place) -> Tried<u64> {
        self.operation(expr, place)
    }

    #[inline(always)]
    fn operand(&mut self, expr: &Expr, place: Place) -> Tried<u64> {
        let bits = match expr.kind {
            ExprKind::Var(var) => self.memory.vars[var.index()],
            ExprKind::Value(value @ Value::I32(_)) => value.to_bits(),
            _ => return self.eval(expr, place),
        };
        Ok(self.told(expr, bits))
    }

    #[inline(always)]
    fn operation(&mut self, expr: &Expr, place: Place) -> Tried<u64> {
        let bits = match &expr.kind {
            ExprKind::Compare(op, left, right) => {
                let (a, b) = (self.operand(left, place)?, self.operand(right, place)?);
                op.on_bits(left.ty, a, b).into()
            }
            ExprKind::Arithmetic(first, rest) => {
                let mut total = self.operand(first, place)?;
                for (op, operand) in rest {
                    match op.on_bits(expr.ty, total, self.operand(operand, place)?) {
                        Some(result) => total = result,
                        None => return self.abandon(FaultKind::DivisionByZero, place),
                    }
                }
                total
            }
            ExprKind::Call(function, args) => self.ask(*function, args, place)?,
            _ => self.rarer(expr, place)?,
        };
        Ok(self.told(expr, bits))
    }

    #[inline(never)]
    fn rarer(&mut self, expr: &Expr, place: Place) -> Tried<u64> {
        Ok(match &expr.kind {
            ExprKind::Value(value) => value.to_bits(),
            ExprKind::Var(var) => self.memory.vars[var.index()],
            ExprKind::Local(local) => self.scratch.locals[*local],
            ExprKind::Param(index) => self.scratch.payload[*index].to_bits(),
            ExprKind::In(state) => self.memory.is_active(*state).into(),
            ExprKind::Elapsed(state) => {
                Value::I32(elapsed(self.memory.now, self.memory.entered_at[state.index()]))
                    .to_bits()
            }
            ExprKind::Not(operand) => (self.eval(operand, place)? == 0).into(),
            ExprKind::Negate(operand) => model::negate(self.value(operand, place)?).to_bits(),
            ExprKind::Cast(operand, types) => {
                types.iter().copied().fold(self.value(operand, place)?, model::cast).to_bits()
            }
            ExprKind::All(operands) => (!self.any_is(false, operands, place)?).into(),
            ExprKind::Any(operands) => self.any_is(true, operands, place)?.into(),
            ExprKind::Builtin(builtin, args) => {
                let mut values = [expr.ty.zero(); 3];
                for (value, arg) in values.iter_mut().zip(args) {
                    *value = self.value(arg, place)?;
                }
                builtin.apply(values).to_bits()
            }
            ExprKind::Compare(..) | ExprKind::Arithmetic(..) | ExprKind::Call(..) => {
                unreachable!("it is an operation")
            }
        })
    }

    #[inline(always)]
    fn told(&mut self, expr: &Expr, bits: u64) -> u64 {
        self.observer.reasoned(Reasoning::Evaluated(expr, Value::from_bits(expr.ty, bits)));
        bits
    }
}
