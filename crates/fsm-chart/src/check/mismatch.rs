//! A value of the wrong type, and how to mend it without changing what it means.
//!
//! A time is an `i32` of ticks, while an `f32` beside it most likely counts seconds. A bare cast
//! between the two would compile and be wrong.

use super::Checker;
use super::scope::Scope;
use crate::model::Builtin;
use crate::syntax::Literal;
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::{Code, Diagnostic, Type};

/// What the place of a value tells about its unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Unknown,
    Ticks,
    /// It multiplies or divides, or is scaled, so it keeps the unit that it has.
    Factor,
}

impl Checker<'_> {
    /// Whether `written` is made of a duration, `elapsed()`, or a value declared with one.
    pub(super) fn is_time(&self, scope: &Scope, written: &Expr) -> bool {
        let is_time = |part| self.is_time(scope, part);
        match &written.kind {
            ExprKind::Number(literal) => matches!(literal, Literal::Duration { .. }),
            ExprKind::Name(name) => self.names_a_time(scope, name),
            ExprKind::Call(call)
                if matches!(&*call.name.text, "elapsed" | "since" | "dt_ticks") =>
            {
                true
            }
            ExprKind::Call(call) => {
                Builtin::from_symbol(&call.name.text).is_some() && call.args.iter().any(is_time)
            }
            ExprKind::Negate(operand) | ExprKind::Cast(operand, _) => is_time(operand),
            ExprKind::Arithmetic(first, rest) => {
                is_time(first) || rest.iter().any(|(_, operand)| is_time(operand))
            }
            _ => false,
        }
    }

    pub(super) fn names_a_time(&self, scope: &Scope, name: &Name) -> bool {
        scope.get(&name.text).is_none()
            && self.value_named(scope.state, name).is_some_and(|it| self.times.contains(&it))
    }

    pub(super) fn mismatch<T>(
        &mut self,
        scope: &Scope,
        written: &Expr,
        (found, wanted): (Type, Type),
        unit: Unit,
    ) -> Option<T> {
        let chart = self.chart();
        let found_name = chart.type_name(found);
        let wanted_name = chart.type_name(wanted);
        let text = if written.span.range().len() <= 40 {
            chart.excerpt(written.span)
        } else {
            "…".to_owned()
        };
        let operand = match written.kind {
            ExprKind::Arithmetic(..) if !text.starts_with('(') || !text.ends_with(')') => {
                format!("({text})")
            }
            _ => text.clone(),
        };
        let rate = chart.rate;
        let is_time = self.is_time(scope, written);
        let help = match (found, wanted) {
            (Type::I32, Type::F32) if text.parse::<i32>().is_ok() => format!("write `{text}.0`"),
            (Type::I32, Type::F32) if is_time && unit == Unit::Unknown => {
                format!("a time counts ticks: in seconds it is `{operand} as f32 / {rate}.0`")
            }
            (Type::F32, Type::I32) if matches!(written.kind, ExprKind::Number(_)) => {
                format!("write a whole number, or `{text}s` if it is a time in seconds")
            }
            (Type::F32, Type::I32) if !is_time && unit == Unit::Ticks => {
                format!(
                    "a time counts ticks: to round seconds to ticks, \
                     write `({operand} * {rate}.0 + 0.5) as i32`"
                )
            }
            (Type::I32 | Type::F32, Type::I32 | Type::F32) => {
                format!("convert it: `{operand} as {wanted_name}`")
            }
            (Type::I32, Type::Bool) => format!("compare it with something: `{text} > 0`"),
            (Type::F32, Type::Bool) => format!("compare it with something: `{text} > 0.0`"),
            (Type::Id, Type::Bool) => format!("compare it with something: `{text} != none`"),
            (_, Type::Enum(_)) => format!("write one of its variants, as `{wanted_name}::…`"),
            _ => format!("put a value of type `{wanted_name}` here"),
        };
        let message = format!("expected `{wanted_name}`, found `{found_name}`");
        self.report(Diagnostic::error(Code::Type, written.span, message).help(help))
    }
}
