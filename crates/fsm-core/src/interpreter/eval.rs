//! Guards and actions.

use std::vec::Vec;

use fsm_chart::model::{self, Action, Block, Expr, ExprKind, Queue};

use super::step::Step;
use super::{Pending, Reasoning, is_of_type};
use crate::agenda::elapsed;
use crate::{EventId, FaultKind, FnId, Observer, RowId, Signal, StateId, Value};

/// Where some code stands, and the payload that it can see.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    state: StateId,
    row: Option<RowId>,
    payload: &'p [Value],
}

impl<'p> Place<'p> {
    pub fn state(state: StateId) -> Self {
        Self { state, row: None, payload: &[] }
    }

    pub fn outside(inputs: &'p [Value]) -> Self {
        Self { payload: inputs, ..Self::state(StateId::ROOT) }
    }

    pub fn row(state: StateId, row: RowId, payload: &'p [Value]) -> Self {
        Self { state, row: Some(row), payload }
    }
}

/// A fault has been reported, and the guard or block is given up.
pub(super) struct Abandoned;

type Tried<T> = Result<T, Abandoned>;

const TRUE: Value = Value::Bool(true);

impl<O: Observer + ?Sized> Step<'_, O> {
    pub(super) fn guard_holds(&mut self, id: RowId, payload: &[Value]) -> bool {
        let row = &self.chart[id];
        let Some(guard) = &row.guard else { return true };
        self.observer.reasoned(Reasoning::Asking(id));
        let answer = self.test(guard, Place::row(row.source, id, payload)).ok();
        self.observer.reasoned(Reasoning::Answered(id, answer));
        answer.unwrap_or(false)
    }

    pub(super) fn run_block(&mut self, block: &Block, place: Place) {
        _ = self.run_actions(&block.actions, place);
    }

    fn abandon<T>(&mut self, kind: FaultKind, place: Place) -> Tried<T> {
        self.progress.fault(kind, place.state, place.row, self.observer);
        self.scratch.args.clear();
        Err(Abandoned)
    }

    fn run_actions(&mut self, actions: &[Action], place: Place) -> Tried<()> {
        actions.iter().try_for_each(|action| self.run_action(action, place))
    }

    fn run_action(&mut self, action: &Action, place: Place) -> Tried<()> {
        match action {
            Action::Let(local, value) | Action::SetLocal(local, value) => {
                self.scratch.locals[*local] = self.eval(value, place)?;
            }
            Action::SetVar(var, value) => {
                self.memory.vars.0[var.index()] = self.eval(value, place)?;
            }
            Action::Call(function, args) => _ = self.ask(*function, args, place)?,
            Action::If(branches, otherwise) => {
                for (condition, actions) in branches {
                    if self.test(condition, place)? {
                        return self.run_actions(actions, place);
                    }
                }
                self.run_actions(otherwise, place)?;
            }
            Action::Post(queue, event, payload) => {
                let pending = self.pending(*event, payload, place)?;
                let queue = if *queue == Queue::Inner {
                    &mut self.scratch.inner
                } else {
                    &mut self.scratch.outer
                };
                if queue.len() == self.chart.capacity {
                    return self.abandon(FaultKind::QueueFull, place);
                }
                queue.push_back(pending);
            }
            Action::Delay(event, payload, delay) => {
                let (pending, delay) =
                    (self.pending(*event, payload, place)?, self.eval(delay, place)?);
                let delayed = self
                    .memory
                    .agenda
                    .iter()
                    .filter(|(_, waiting)| matches!(waiting.signal, Signal::Event(_)));
                if delayed.count() == self.chart.capacity {
                    return self.abandon(FaultKind::QueueFull, place);
                }
                self.memory.arm(delay, pending);
            }
            Action::Cancel(event) => {
                self.memory.agenda.retain(|(_, waiting)| waiting.signal != Signal::Event(*event));
            }
        }
        Ok(())
    }

    fn pending(&mut self, event: EventId, payload: &[Expr], place: Place) -> Tried<Pending> {
        let payload =
            payload.iter().map(|part| self.eval(part, place)).collect::<Tried<Vec<_>>>()?;
        Ok(Pending { signal: Signal::Event(event), payload })
    }

    fn ask(&mut self, function: FnId, args: &[Expr], place: Place) -> Tried<Option<Value>> {
        let first = self.scratch.args.len();
        for arg in args {
            let value = self.eval(arg, place)?;
            self.scratch.args.push(value);
        }
        let args = &self.scratch.args[first..];
        let given = self.host.call(function, args);
        let answer = self.chart[function].result.map(|ty| {
            given.filter(|&value| is_of_type(self.chart, value, ty)).unwrap_or(ty.zero())
        });
        self.observer.asked(function, args, answer);
        self.scratch.args.truncate(first);
        Ok(answer)
    }

    fn test(&mut self, condition: &Expr, place: Place) -> Tried<bool> {
        Ok(self.eval(condition, place)? == TRUE)
    }

    /// Whether any of `operands` is `wanted`, asking no further than the first that is.
    fn any_is(&mut self, wanted: bool, operands: &[Expr], place: Place) -> Tried<bool> {
        for operand in operands {
            if self.test(operand, place)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn eval(&mut self, expr: &Expr, place: Place) -> Tried<Value> {
        let value = match &expr.kind {
            ExprKind::Value(value) => *value,
            ExprKind::Var(var) => self.memory.vars.0[var.index()],
            ExprKind::Local(local) => self.scratch.locals[*local],
            ExprKind::Param(index) => place.payload[*index],
            ExprKind::Call(function, args) => {
                self.ask(*function, args, place)?.unwrap_or(expr.ty.zero())
            }
            ExprKind::In(state) => Value::Bool(self.memory.is_active(*state)),
            ExprKind::Elapsed(state) => {
                Value::I32(elapsed(self.memory.now, self.memory.entered_at[state.index()]))
            }
            ExprKind::Not(operand) => Value::Bool(!self.test(operand, place)?),
            ExprKind::Negate(operand) => model::negate(self.eval(operand, place)?),
            ExprKind::Cast(operand, types) => {
                types.iter().copied().fold(self.eval(operand, place)?, model::cast)
            }
            ExprKind::Arithmetic(first, rest) => {
                let mut total = self.eval(first, place)?;
                for (op, operand) in rest {
                    match op.apply(total, self.eval(operand, place)?) {
                        Some(result) => total = result,
                        None => return self.abandon(FaultKind::DivisionByZero, place),
                    }
                }
                total
            }
            ExprKind::Compare(op, left, right) => {
                Value::Bool(op.apply(self.eval(left, place)?, self.eval(right, place)?))
            }
            ExprKind::All(operands) => Value::Bool(!self.any_is(false, operands, place)?),
            ExprKind::Any(operands) => Value::Bool(self.any_is(true, operands, place)?),
            ExprKind::Builtin(builtin, args) => {
                let mut values = [expr.ty.zero(); 3];
                for (value, arg) in values.iter_mut().zip(args) {
                    *value = self.eval(arg, place)?;
                }
                builtin.apply(values)
            }
        };
        self.observer.reasoned(Reasoning::Evaluated(expr, value));
        Ok(value)
    }
}
