//! Guards and actions, typed and with their names looked up.

use std::sync::Arc;

use super::{Arithmetic, Builtin, Comparison, Hook, Layer, StepValue};
use crate::{EventId, FnId, Occasion, RowId, Span, StateId, Type, Value, VarId};

/// An expression. It has no span, so two that mean the same are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub ty: Type,
    pub kind: ExprKind,
}

/// What an expression computes. Operands are evaluated from left to right.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
// A plain tag is quicker for the interpreter to read than one hidden in a niche.
#[repr(u8)]
pub enum ExprKind {
    /// A literal, a constant, or anything made only of them.
    Value(Value),
    /// A constant that presets change: its value with none, then with each.
    ByPreset(Arc<[Value]>),
    Var(VarId),
    /// A `let`, by its place among those in scope.
    Local(usize),
    /// A part of the payload of the transition's event.
    Param(usize),
    /// A question to the host.
    Call(FnId, Vec<Expr>),
    In(StateId),
    /// `elapsed()`, written in this state.
    Elapsed(StateId),
    /// `!x`
    Not(Box<Expr>),
    /// `-x`
    Negate(Box<Expr>),
    /// `x as A as B`
    Cast(Box<Expr>, Vec<Type>),
    /// `a + b - c`
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    /// `a < b`
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// `a && b && c`
    All(Vec<Expr>),
    /// `a || b || c`
    Any(Vec<Expr>),
    /// `min`, `max`, `abs`, `clamp`, `sqrt` or `pow`.
    Builtin(Builtin, Vec<Expr>),
    /// `if a { b } else { c }`
    If(Vec<(Expr, Expr)>, Box<Expr>),
    /// A call of one of the chart's own functions.
    Inline(Arc<Body>, Vec<Expr>),
    Step(StepValue),
    /// Has a state choose, and is whether it is to move. Only an implied transition has this, as its guard.
    Choose(StateId, Occasion),
}

/// The code of a function that belongs to the chart, which stands in for each call of it.
///
/// No function reaches itself, so each has locals that nothing else uses.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Body {
    pub name: String,
    /// That of its first parameter.
    pub first_local: usize,
    /// Only `let`s, if it has a result.
    pub actions: Vec<Action>,
    pub result: Option<Expr>,
}

impl From<Value> for Expr {
    fn from(value: Value) -> Self {
        Self { ty: value.ty(), kind: ExprKind::Value(value) }
    }
}

impl Expr {
    /// Its value, if that is known before the machine runs.
    pub fn constant(&self) -> Option<Value> {
        match self.kind {
            ExprKind::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The expressions that it is directly made of, those in a function's body included.
    pub fn operands(&self) -> Vec<&Self> {
        use ExprKind::*;
        match &self.kind {
            Value(_) | ByPreset(_) | Var(_) | Local(_) | Param(_) | In(_) | Elapsed(_)
            | Step(_) | Choose(..) => Vec::new(),
            Not(operand) | Negate(operand) | Cast(operand, _) => vec![operand],
            Call(_, operands) | All(operands) | Any(operands) | Builtin(_, operands) => {
                operands.iter().collect()
            }
            Arithmetic(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect()
            }
            Compare(_, left, right) => vec![left, right],
            If(branches, otherwise) => {
                branches.iter().flat_map(|(a, b)| [a, b]).chain([&**otherwise]).collect()
            }
            Inline(body, args) => {
                let lets = body.actions.iter().flat_map(Action::exprs);
                args.iter().chain(lets).chain(&body.result).collect()
            }
        }
    }

    /// Calls `visit` on it and on each of its parts.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.visit(visit));
    }

    /// Whether `test` holds for it or any of its parts.
    pub fn any(&self, mut test: impl FnMut(&Self) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |part| found |= test(part));
        found
    }

    /// Whether it asks the host anything.
    pub(crate) fn asks_host(&self) -> bool {
        self.any(|part| matches!(part.kind, ExprKind::Call(..)))
    }

    /// Whether it might divide an `i32` by zero.
    pub fn can_fault(&self) -> bool {
        self.any(|part| match &part.kind {
            ExprKind::Arithmetic(_, rest) => rest.iter().any(|(op, operand)| op.can_fault(operand)),
            _ => false,
        })
    }
}

/// One of the two queues that a call empties before it returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Queue {
    /// Filled by `raise`, and served first.
    Inner,
    /// Filled by `send`.
    Outer,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Action {
    /// `let x = value;`, by the place of `x` among the `let`s in scope.
    Let(usize, Expr),
    /// Assigns to a variable. `x += 1` is `x = x + 1`.
    SetVar(VarId, Expr),
    /// Assigns to a `let`.
    SetLocal(usize, Expr),
    /// Calls the host, and ignores any answer.
    Call(FnId, Vec<Expr>),
    /// Runs the first branch whose condition holds, or else the last list.
    If(Vec<(Expr, Vec<Action>)>, Vec<Action>),
    /// `raise` or `send`, with the payload.
    Post(Queue, EventId, Vec<Expr>),
    /// `send … after`, with the payload and the delay.
    Delay(EventId, Vec<Expr>, Expr),
    /// Drops an event's delayed copies, and the one that is held.
    Cancel(EventId),
    /// Holds the event that is being offered, for so many ticks.
    Hold(EventId, Option<Expr>),
    /// Calls one of the chart's own functions.
    Inline(Arc<Body>, Vec<Expr>),
}

impl Action {
    /// The expressions that it evaluates, without those of the actions inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Let(_, value) | Self::SetVar(_, value) | Self::SetLocal(_, value) => vec![value],
            Self::Call(_, args) | Self::Post(_, _, args) | Self::Inline(_, args) => {
                args.iter().collect()
            }
            Self::If(branches, _) => branches.iter().map(|(condition, _)| condition).collect(),
            Self::Delay(_, args, delay) => args.iter().chain([delay]).collect(),
            Self::Hold(_, ticks) => ticks.iter().collect(),
            Self::Cancel(_) => Vec::new(),
        }
    }

    /// The actions directly inside it: those of an `if`, or of a function's body.
    pub fn inner(&self) -> Vec<&Self> {
        match self {
            Self::If(branches, otherwise) => {
                branches.iter().flat_map(|it| &it.1).chain(otherwise).collect()
            }
            Self::Inline(body, _) => body.actions.iter().collect(),
            _ => Vec::new(),
        }
    }

    fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.inner().into_iter().for_each(|action| action.visit(visit));
    }
}

/// One of a chart's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockId {
    /// An `enter`, `update` or `exit` block.
    Hook(StateId, Hook, Layer),
    /// That of a state's `initial`, or of a history's default.
    Initial(StateId),
    Row(RowId),
}

/// Actions that run together, and are abandoned together after a fault.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub actions: Vec<Action>,
    /// With the braces. `None` if no block is written.
    pub span: Option<Span>,
}

impl Block {
    pub const EMPTY: &Self = &Self { actions: Vec::new(), span: None };

    /// Calls `visit` on each action, those inside `if`s included.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Action)) {
        self.actions.iter().for_each(|action| action.visit(visit));
    }

    /// Calls `visit` on every expression in it, the parts of larger ones included.
    pub fn visit_exprs<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.visit(&mut |action| action.exprs().into_iter().for_each(|expr| expr.visit(visit)));
    }

    /// Whether `test` holds for any action, those inside `if`s included.
    pub fn any(&self, mut test: impl FnMut(&Action) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |action| found |= test(action));
        found
    }

    /// Whether a fault might cut it short.
    pub fn can_fault(&self) -> bool {
        self.any(|action| {
            matches!(action, Action::Post(..) | Action::Delay(..))
                || action.exprs().into_iter().any(Expr::can_fault)
        })
    }
}
