//! Guards and actions.
//!
//! Values go about as their [bits](Value::to_bits), which fit a register. Each expression knows its
//! type. One that comes to `None` has divided by zero.

use std::vec::Vec;

use fsm_chart::model::{self, Action, BlockId, Expr, ExprKind, Queue};

use super::call::{CallRunner, explain};
use super::{Reasoning, is_of_type};
use crate::FaultKind::{self, DivisionByZero, QueueFull};
use crate::{EventId, FnId, Observer, RowId, Signal, StateId, Value};

impl<O: Observer + ?Sized> CallRunner<'_, O> {
    #[inline(always)]
    pub(super) fn guard_holds(&mut self, row: RowId, guard: &Expr) -> bool {
        explain(self.observer, Reasoning::Asking(row));
        let answer = self.operation(guard).map(|bits| bits != 0);
        if answer.is_none() {
            self.block_faulted(DivisionByZero, BlockId::Row(row));
        }
        explain(self.observer, Reasoning::Answered(row, answer));
        answer.unwrap_or(false)
    }

    /// The bits of `expr`. A fault is blamed on `state` and `row`.
    pub(super) fn eval_in(
        &mut self,
        expr: &Expr,
        state: StateId,
        row: Option<RowId>,
    ) -> Option<u64> {
        let bits = self.eval(expr);
        if bits.is_none() {
            self.fault(DivisionByZero, state, row);
        }
        bits
    }

    #[inline(always)]
    pub(super) fn run_block(&mut self, block: BlockId) {
        for action in &self.chart[block].actions {
            if let Err(kind) = self.run_action(action) {
                return self.block_faulted(kind, block);
            }
        }
    }

    #[cold]
    fn block_faulted(&mut self, kind: FaultKind, block: BlockId) {
        let (state, row) = self.chart.owner(block);
        self.fault(kind, state, row);
    }

    #[cold]
    pub(super) fn fault(&mut self, kind: FaultKind, state: StateId, row: Option<RowId>) {
        self.steps.fault(kind, state, row, self.observer);
        self.scratch.args.clear();
    }

    #[inline(always)]
    fn run_action(&mut self, action: &Action) -> Result<(), FaultKind> {
        if let Action::SetVar(var, value) = action {
            self.memory.vars[var.index()] = self.operation(value).ok_or(DivisionByZero)?;
        } else if let Action::Call(function, args) = action {
            self.ask(*function, args).ok_or(DivisionByZero)?;
        } else {
            self.rarer_action(action)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn rarer_action(&mut self, action: &Action) -> Result<(), FaultKind> {
        match action {
            Action::Let(local, value) | Action::SetLocal(local, value) => {
                self.scratch.locals[*local] = self.eval(value).ok_or(DivisionByZero)?;
            }
            Action::If(branches, otherwise) => {
                let actions = self.branch(branches).ok_or(DivisionByZero)?.unwrap_or(otherwise);
                actions.iter().try_for_each(|action| self.run_action(action))?;
            }
            Action::Post(queue, event, payload) => self.post(*queue, *event, payload)?,
            Action::Delay(event, payload, delay) => self.delay(*event, payload, delay)?,
            Action::Cancel(event) => self.memory.agenda.cancel(|it| it == Signal::Event(*event)),
            Action::SetVar(..) | Action::Call(..) => unreachable!("it is inlined"),
        }
        Ok(())
    }

    /// The actions of the first branch whose condition holds.
    fn branch<'c>(&mut self, branches: &'c [(Expr, Vec<Action>)]) -> Option<Option<&'c [Action]>> {
        for (condition, actions) in branches {
            if self.eval(condition)? != 0 {
                return Some(Some(actions));
            }
        }
        Some(None)
    }

    fn post(&mut self, queue: Queue, event: EventId, payload: &[Expr]) -> Result<(), FaultKind> {
        self.push_args(payload).ok_or(DivisionByZero)?;
        let scratch = &mut *self.scratch;
        let queue = if queue == Queue::Inner { &mut scratch.inner } else { &mut scratch.outer };
        if queue.len() == self.chart.capacity {
            return Err(QueueFull);
        }
        queue.add(0, Signal::Event(event), &scratch.args);
        scratch.args.clear();
        Ok(())
    }

    fn delay(&mut self, event: EventId, payload: &[Expr], delay: &Expr) -> Result<(), FaultKind> {
        let delay =
            self.push_args(payload).and_then(|()| self.eval(delay)).ok_or(DivisionByZero)?;
        let delayed = self.memory.agenda.iter().filter(|it| matches!(it.1, Signal::Event(_)));
        if delayed.count() == self.chart.capacity {
            return Err(QueueFull);
        }
        self.memory.schedule(delay as i32, Signal::Event(event), &self.scratch.args);
        self.scratch.args.clear();
        Ok(())
    }

    #[inline(never)]
    fn push_args(&mut self, args: &[Expr]) -> Option<()> {
        for arg in args {
            let value = self.value(arg)?;
            self.scratch.args.push(value);
        }
        Some(())
    }

    #[inline(always)]
    fn ask(&mut self, function: FnId, args: &[Expr]) -> Option<u64> {
        let first = self.scratch.args.len();
        let mut values = &[][..];
        if !args.is_empty() {
            self.push_args(args)?;
            values = &self.scratch.args[first..];
        }
        let given = self.host.call(function, values);
        let answer = self.chart[function].result.map(|ty| {
            given.filter(|&value| is_of_type(self.chart, value, ty)).unwrap_or(ty.zero())
        });
        self.observer.asked(function, values, answer);
        if !args.is_empty() {
            self.scratch.args.truncate(first);
        }
        Some(answer.map_or(0, Value::to_bits))
    }

    /// Whether any of `operands` is `wanted`, asking no further than the first that is.
    fn any_is(&mut self, wanted: bool, operands: &[Expr]) -> Option<bool> {
        for operand in operands {
            if (self.eval(operand)? != 0) == wanted {
                return Some(true);
            }
        }
        Some(false)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Option<Value> {
        Some(Value::from_bits(expr.ty, self.eval(expr)?))
    }

    /// Most code is one operation on variables and constants. Those two levels are inlined where
    /// guards and assignments run, and only what lies deeper comes through here.
    #[inline(never)]
    fn eval(&mut self, expr: &Expr) -> Option<u64> {
        self.operation(expr)
    }

    #[inline(always)]
    fn operand(&mut self, expr: &Expr) -> Option<u64> {
        let bits = match expr.kind {
            ExprKind::Var(var) => self.memory.vars[var.index()],
            ExprKind::Value(value @ Value::I32(_)) => value.to_bits(),
            _ => return self.eval(expr),
        };
        Some(self.evaluated(expr, bits))
    }

    #[inline(always)]
    fn operation(&mut self, expr: &Expr) -> Option<u64> {
        let bits = match &expr.kind {
            ExprKind::Compare(op, left, right) => {
                op.on_bits(left.ty, self.operand(left)?, self.operand(right)?).into()
            }
            ExprKind::Arithmetic(first, rest) => {
                let mut total = self.operand(first)?;
                for (op, operand) in rest {
                    total = op.on_bits(expr.ty, total, self.operand(operand)?)?;
                }
                total
            }
            ExprKind::Call(function, args) => self.ask(*function, args)?,
            _ => self.rarer_operation(expr)?,
        };
        Some(self.evaluated(expr, bits))
    }

    #[inline(never)]
    fn rarer_operation(&mut self, expr: &Expr) -> Option<u64> {
        Some(match &expr.kind {
            ExprKind::Value(value) => value.to_bits(),
            ExprKind::Var(var) => self.memory.vars[var.index()],
            ExprKind::Local(local) => self.scratch.locals[*local],
            ExprKind::Param(index) => self.scratch.payload[*index].to_bits(),
            ExprKind::In(state) => self.memory.is_active(*state).into(),
            ExprKind::Elapsed(state) => Value::I32(self.memory.elapsed(*state)).to_bits(),
            ExprKind::Not(operand) => (self.eval(operand)? == 0).into(),
            ExprKind::Negate(operand) => model::negate(self.value(operand)?).to_bits(),
            ExprKind::Cast(operand, types) => {
                types.iter().copied().fold(self.value(operand)?, model::cast).to_bits()
            }
            ExprKind::All(operands) => (!self.any_is(false, operands)?).into(),
            ExprKind::Any(operands) => self.any_is(true, operands)?.into(),
            ExprKind::Builtin(builtin, args) => {
                let mut values = [expr.ty.zero(); 3];
                for (value, arg) in values.iter_mut().zip(args) {
                    *value = self.value(arg)?;
                }
                builtin.apply(values).to_bits()
            }
            ExprKind::Compare(..) | ExprKind::Arithmetic(..) | ExprKind::Call(..) => {
                unreachable!("it is inlined")
            }
        })
    }

    #[inline(always)]
    fn evaluated(&mut self, expr: &Expr, bits: u64) -> u64 {
        explain(self.observer, Reasoning::Evaluated(expr, Value::from_bits(expr.ty, bits)));
        bits
    }
}
