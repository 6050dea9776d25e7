//! An expression tree as chart text, with the conversions that ECMAScript leaves unsaid.

use fsm_chart::limits;

use super::{Expr, Operator};
use crate::draft::Type;

/// What the names in an expression mean in the chart.
pub trait Scope {
    fn variable(&self, name: &str) -> Option<(&str, Type)>;
    fn state_path(&self, _id: &str) -> Option<String> {
        None
    }

    fn field(&self, _name: &str) -> Option<(&str, Type)> {
        None
    }

    /// Whether a number is a condition, which holds unless it is zero. In Lua it always holds.
    fn has_truthy_numbers(&self) -> bool {
        true
    }
}

/// Whether `expr` is truthy.
pub fn condition(expr: &Expr, scope: &impl Scope) -> Option<String> {
    truth(expr, scope)?.at_least(Binding::Or).finish()
}

/// The value of `expr`, if a variable of type `ty` can hold it.
pub fn value(expr: &Expr, ty: Type, scope: &impl Scope) -> Option<String> {
    translate(expr, scope)?.widen(ty)?.finish()
}

/// How tightly a piece of code holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    If,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Cast,
    Prefix,
    Atom,
}

struct Code {
    text: String,
    ty: Type,
    binding: Binding,
    /// Levels of parentheses and prefixes, as the chart's parser counts them.
    nesting: usize,
}

impl Code {
    fn atom(text: impl Into<String>, ty: Type) -> Self {
        Self { text: text.into(), ty, binding: Binding::Atom, nesting: 0 }
    }

    fn finish(self) -> Option<String> {
        (self.nesting <= limits::NESTING).then_some(self.text)
    }

    fn number(self) -> Option<Self> {
        (self.ty != Type::Bool).then_some(self)
    }

    fn called(self, function: &str) -> Self {
        Self {
            text: format!("{function}({})", self.text),
            binding: Binding::Atom,
            nesting: self.nesting + 1,
            ..self
        }
    }

    fn at_least(self, binding: Binding) -> Self {
        if self.binding < binding { self.called("") } else { self }
    }

    fn prefixed(self, symbol: &str) -> Self {
        let Self { text, ty, nesting, .. } = self.at_least(Binding::Prefix);
        Self { text: format!("{symbol}{text}"), ty, binding: Binding::Prefix, nesting: nesting + 1 }
    }

    fn infix(self, symbol: &str, right: Self) -> Self {
        let (binding, left_needs, right_needs) = match symbol {
            "||" => (Binding::Or, Binding::Or, Binding::And),
            "&&" => (Binding::And, Binding::And, Binding::Comparison),
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "*" | "/" | "%" => (Binding::Product, Binding::Product, Binding::Cast),
            _ => (Binding::Comparison, Binding::Sum, Binding::Sum),
        };
        let (left, right) = (self.at_least(left_needs), right.at_least(right_needs));
        let ty = if binding == Binding::Comparison { Type::Bool } else { left.ty };
        let nesting = left.nesting.max(right.nesting);
        Self { text: format!("{} {symbol} {}", left.text, right.text), ty, binding, nesting }
    }

    fn widen(self, ty: Type) -> Option<Self> {
        match (self.ty, ty) {
            (Type::I32, Type::F32) if self.text.parse::<i32>().is_ok() => {
                Some(Self { text: format!("{}.0", self.text), ty, ..self })
            }
            (Type::I32, Type::F32) => {
                let Self { text, nesting, .. } = self.at_least(Binding::Prefix);
                Some(Self { text: format!("{text} as f32"), ty, binding: Binding::Cast, nesting })
            }
            _ => (self.ty == ty).then_some(self),
        }
    }
}

fn truth(expr: &Expr, scope: &impl Scope) -> Option<Code> {
    if let Expr::Apply(Operator::Logic(symbol), operands) = expr {
        return Some(truth(&operands[0], scope)?.infix(symbol, truth(&operands[1], scope)?));
    }
    let code = translate(expr, scope)?;
    let zero = Code::atom(code.ty.zero(), code.ty);
    Some(match code.ty {
        Type::Bool => code,
        _ if !scope.has_truthy_numbers() => return None,
        Type::I32 => code.infix("!=", zero),
        // Not `!= 0.0`, because NaN is falsy.
        Type::F32 => code.called("abs").infix(">", zero),
    })
}

fn translate(expr: &Expr, scope: &impl Scope) -> Option<Code> {
    match expr {
        Expr::Bool(value) => Some(Code::atom(value.to_string(), Type::Bool)),
        Expr::Integer(value) => Some(Code::atom(value.to_string(), Type::I32)),
        Expr::Float(value) => Some(Code::atom(format!("{:?}", *value as f32), Type::F32)),
        Expr::Variable(name) => scope.variable(name).map(|(name, ty)| Code::atom(name, ty)),
        Expr::In(id) => {
            let test = scope
                .state_path(id)
                .map_or_else(|| "false".to_owned(), |path| format!("in({path})"));
            Some(Code::atom(test, Type::Bool))
        }
        Expr::Field(name) => scope.field(name).map(|(name, ty)| Code::atom(name, ty)),
        Expr::Param(_) => None,
        Expr::Apply(operator, operands) => {
            let operand = |at: usize| translate(&operands[at], scope);
            match operator {
                Operator::Not => Some(truth(&operands[0], scope)?.prefixed("!")),
                Operator::Negate => Some(operand(0)?.number()?.prefixed("-")),
                Operator::Abs => Some(operand(0)?.number()?.called("abs")),
                Operator::If => {
                    let test = truth(&operands[0], scope)?;
                    let (yes, no) = alike(operand(1)?, operand(2)?, false)?;
                    let text =
                        format!("if {} {{ {} }} else {{ {} }}", test.text, yes.text, no.text);
                    let nesting = 1 + test.nesting.max(yes.nesting).max(no.nesting);
                    Some(Code { text, ty: yes.ty, binding: Binding::If, nesting })
                }
                _ => combine(*operator, operand(0)?, operand(1)?),
            }
        }
    }
}

fn alike(left: Code, right: Code, needs_float: bool) -> Option<(Code, Code)> {
    let ty = if needs_float || right.ty == Type::F32 { Type::F32 } else { left.ty };
    left.widen(ty).zip(right.widen(ty))
}

fn combine(operator: Operator, left: Code, right: Code) -> Option<Code> {
    let (left, right) = alike(left, right, operator == Operator::Arithmetic("/"))?;
    match operator {
        // Between numbers, `&&` and `||` yield one of the numbers.
        Operator::Logic(symbol) => (left.ty == Type::Bool).then(|| left.infix(symbol, right)),
        Operator::Compare(symbol @ ("==" | "!=")) => Some(left.infix(symbol, right)),
        Operator::Compare(symbol) | Operator::Arithmetic(symbol) => {
            Some(left.number()?.infix(symbol, right))
        }
        Operator::Extreme(function) => {
            let text = format!("{}, {}", left.text, right.text);
            Some(
                Code { text, nesting: left.nesting.max(right.nesting), ..left }
                    .number()?
                    .called(function),
            )
        }
        _ => None,
    }
}
