//! The simplest guards and actions, in a form that an interpreter runs without walking a tree.
//!
//! Most rows of a game's chart compare a counter with a number, ask the host a plain question, or add
//! to a counter.

use super::{Action, Arithmetic, Chart, Comparison, Expr, ExprKind, Row};
use crate::{FnId, StateId, Type, Value, VarId};

/// What can be done quickly of one row.
#[derive(Clone, Debug)]
pub struct Shortcut {
    /// Its guard.
    pub test: Test,
    /// The state that it is written in.
    pub source: StateId,
    /// All that firing it does, if it changes no state and each action is simple.
    pub deeds: Option<Box<[Deed]>>,
}

/// A guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// There is none.
    Always,
    /// The variable's bits, as a signed number, are from the first bound to the second.
    Within(VarId, i64, i64),
    /// The function, which takes nothing, gives this answer.
    Answers(FnId, bool),
    /// It has no shortcut.
    Other,
}

/// An action that cannot fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// Adds to an `i32`.
    Add(VarId, i32),
    /// Gives a variable these bits.
    Set(VarId, u64),
    /// Calls a function that takes nothing and gives nothing.
    Call(FnId),
}

impl Shortcut {
    pub(super) fn new(chart: &Chart, row: &Row) -> Self {
        let test = match (&row.guard, &row.hold) {
            (None, None) => Test::Always,
            (Some(guard), None) => test(guard, true).unwrap_or(Test::Other),
            (_, Some(_)) => Test::Other,
        };
        let deeds = match row.domain.is_none() && row.hold.is_none() {
            true => row.block.actions.iter().map(|action| deed(chart, action)).collect(),
            false => None,
        };
        Self { test, source: row.source, deeds }
    }
}

/// The test that `guard` is `wanted`.
fn test(guard: &Expr, wanted: bool) -> Option<Test> {
    match &guard.kind {
        ExprKind::Not(operand) => test(operand, !wanted),
        ExprKind::Var(var) => Some(Test::Within(*var, wanted.into(), wanted.into())),
        ExprKind::Call(function, args) if args.is_empty() => Some(Test::Answers(*function, wanted)),
        ExprKind::Compare(op, left, right) if wanted => {
            let (ExprKind::Var(var), Type::I32 | Type::Enum(_)) = (&left.kind, left.ty) else {
                return None;
            };
            let bound = right.constant()?.to_bits() as i64;
            let (least, most) = match op {
                Comparison::Eq => (bound, bound),
                Comparison::Lt => (i64::MIN, bound - 1),
                Comparison::Le => (i64::MIN, bound),
                Comparison::Gt => (bound + 1, i64::MAX),
                Comparison::Ge => (bound, i64::MAX),
                Comparison::Ne => return None,
            };
            Some(Test::Within(*var, least, most))
        }
        _ => None,
    }
}

fn deed(chart: &Chart, action: &Action) -> Option<Deed> {
    match action {
        Action::Call(function, args) if args.is_empty() && chart[*function].result.is_none() => {
            Some(Deed::Call(*function))
        }
        Action::SetVar(var, value) => match &value.kind {
            ExprKind::Value(value) => Some(Deed::Set(*var, value.to_bits())),
            ExprKind::Arithmetic(first, rest) if first.kind == ExprKind::Var(*var) => {
                let [(op, operand)] = &rest[..] else { return None };
                match (op, operand.constant()?) {
                    (Arithmetic::Add, Value::I32(step)) => Some(Deed::Add(*var, step)),
                    (Arithmetic::Sub, Value::I32(step)) => {
                        Some(Deed::Add(*var, step.checked_neg()?))
                    }
                    _ => None,
                }
            }
            _ => None,
        },
        _ => None,
    }
}
