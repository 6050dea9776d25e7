//! Works out values before the machine runs.

use std::collections::HashMap;

use super::{Action, Expr, ExprKind, cast, negate};
use crate::Value;

impl Expr {
    /// Its value with the preset of this number, where 0 is none. `None` if it depends on more than
    /// that, or divides by zero.
    pub fn evaluate(&self, preset: usize) -> Option<Value> {
        Evaluator { preset, locals: HashMap::new() }.value(self)
    }
}

struct Evaluator {
    preset: usize,
    locals: HashMap<usize, Value>,
}

impl Evaluator {
    fn value(&mut self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Value(value) => Some(*value),
            ExprKind::ByPreset(values) => values.get(self.preset).or(values.first()).copied(),
            ExprKind::Local(local) => self.locals.get(local).copied(),
            ExprKind::Not(operand) => Some(Value::Bool(!self.holds(operand)?)),
            ExprKind::Negate(operand) => self.value(operand).map(negate),
            ExprKind::Cast(operand, types) => {
                Some(types.iter().copied().fold(self.value(operand)?, cast))
            }
            ExprKind::Arithmetic(first, rest) => {
                let first = self.value(first)?;
                rest.iter().try_fold(first, |left, (op, right)| op.apply(left, self.value(right)?))
            }
            ExprKind::Compare(op, left, right) => {
                Some(Value::Bool(op.apply(self.value(left)?, self.value(right)?)))
            }
            ExprKind::All(operands) => self.decide(operands, false),
            ExprKind::Any(operands) => self.decide(operands, true),
            ExprKind::Builtin(builtin, args) => {
                let args = self.values(args)?;
                Some(builtin.apply(std::array::from_fn(|at| args[at % args.len()])))
            }
            ExprKind::If(branches, otherwise) => {
                for (condition, value) in branches {
                    if self.holds(condition)? {
                        return self.value(value);
                    }
                }
                self.value(otherwise)
            }
            ExprKind::Inline(body, args) => {
                let args = self.values(args)?;
                self.locals.extend((body.first_local..).zip(args));
                for action in &body.actions {
                    let Action::Let(local, value) = action else { return None };
                    let value = self.value(value)?;
                    self.locals.insert(*local, value);
                }
                self.value(body.result.as_ref()?)
            }
            ExprKind::Var(_)
            | ExprKind::Param(_)
            | ExprKind::Call(..)
            | ExprKind::In(_)
            | ExprKind::Step(_)
            | ExprKind::Choose(..)
            | ExprKind::Elapsed(_) => None,
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> Option<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn holds(&mut self, condition: &Expr) -> Option<bool> {
        Some(self.value(condition)? == Value::Bool(true))
    }

    fn decide(&mut self, operands: &[Expr], decisive: bool) -> Option<Value> {
        for operand in operands {
            if self.holds(operand)? == decisive {
                return Some(Value::Bool(decisive));
            }
        }
        Some(Value::Bool(!decisive))
    }
}
