//! A condition in three-valued logic, since a column may have no value.

use fsm_chart::Value;
use fsm_chart::model::{Expr, ExprKind};
use fsm_chart::program::bytecode::Bytecode;
use fsm_core::interpreter::Evaluator;

#[derive(Clone, Debug)]
pub(super) enum Predicate {
    /// `&&` is decided by `false`, and `||` by `true`.
    Chain {
        operands: Vec<Self>,
        decisive: bool,
    },
    Not(Box<Self>),
    Leaf {
        code: Bytecode,
        inputs: Vec<usize>,
    },
}

impl Predicate {
    pub fn new(expr: &Expr, evaluator: &mut Evaluator) -> Self {
        match &expr.kind {
            ExprKind::All(operands) | ExprKind::Any(operands) => Self::Chain {
                operands: operands.iter().map(|operand| Self::new(operand, evaluator)).collect(),
                decisive: matches!(expr.kind, ExprKind::Any(_)),
            },
            ExprKind::Not(operand) => Self::Not(Box::new(Self::new(operand, evaluator))),
            _ => {
                let mut inputs = Vec::new();
                expr.visit(&mut |part| {
                    if let ExprKind::Param(at) = part.kind {
                        inputs.push(at);
                    }
                });
                Self::Leaf { code: evaluator.compile(expr), inputs }
            }
        }
    }

    /// `None` where it hangs on a column that has no value, or divides by zero. An input past the
    /// `columns` is false.
    pub fn truth(&self, evaluator: &mut Evaluator, columns: &[Option<Value>]) -> Option<bool> {
        match self {
            Self::Chain { operands, decisive } => {
                let mut answer = Some(!decisive);
                for operand in operands {
                    match operand.truth(evaluator, columns) {
                        Some(value) if value == *decisive => return Some(value),
                        Some(_) => {}
                        None => answer = None,
                    }
                }
                answer
            }
            Self::Not(operand) => operand.truth(evaluator, columns).map(|it| !it),
            Self::Leaf { code, inputs } => {
                let mut values =
                    vec![Value::Bool(false); inputs.iter().max().map_or(0, |it| it + 1)];
                for &at in inputs.iter().filter(|&&at| at < columns.len()) {
                    values[at] = columns[at]?;
                }
                evaluator.holds(code, &values)
            }
        }
    }
}
