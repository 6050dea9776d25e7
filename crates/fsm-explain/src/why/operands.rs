//! A guard with the values that it read: `hunger 1009 < 20`.

use std::cell::Cell;
use std::collections::HashMap;

use fsm_chart::model::{Arithmetic, Expr, ExprKind, StepValue};
use fsm_chart::syntax::{TokenKind, tokenize};
use fsm_chart::{Chart, RowId, Value, VarKind};
use fsm_core::Observer;
use fsm_core::interpreter::{Evaluator, Reasoning};

/// What each part of one guard came to. Two parts can be equal, so a part goes by its address.
#[derive(Default)]
pub(super) struct OperandValues(HashMap<*const Expr, Value>);

impl OperandValues {
    pub fn add(&mut self, part: &Expr, value: Value) {
        self.0.insert(part, value);
    }

    pub fn show(&self, chart: &Chart, row: RowId) -> Option<String> {
        let printer = Printer {
            chart,
            values: self,
            payload: payload_names(chart, row),
            is_exact: Cell::new(false),
        };
        let guard = chart[row].guard.as_ref().filter(|_| chart[row].implied.is_none())?;
        match &guard.kind {
            ExprKind::All(all)
                if chart[row].is_until_final && self.of(&all[0]) == Some(Value::Bool(false)) =>
            {
                Some("its behaviour is in a final state".to_owned())
            }
            _ if chart[row].is_until_final => match chart[row].conditions() {
                [] => None,
                [only] => Some(printer.print(only)),
                all => Some(printer.logic(all, " && ")),
            },
            _ => Some(printer.print(guard)),
        }
    }

    /// `expr`, which stands in no transition, with its values.
    pub fn show_expr(&self, chart: &Chart, expr: &Expr) -> String {
        Printer { chart, values: self, payload: Vec::new(), is_exact: Cell::new(false) }.print(expr)
    }

    fn of(&self, part: &Expr) -> Option<Value> {
        self.0.get(&std::ptr::from_ref(part)).copied()
    }
}

impl Observer for OperandValues {
    fn reasoned(&mut self, reasoning: Reasoning<'_>) {
        if let Reasoning::Evaluated(part, value) = reasoning {
            self.add(part, value);
        }
    }
}

/// `expr` with the values that it reads: `hunger 1009 < 20`. Its parameters are the named `inputs`.
pub fn with_values(evaluator: &mut Evaluator, expr: &Expr, inputs: &[(&str, Value)]) -> String {
    let (payload, inputs): (Vec<_>, Vec<_>) = inputs.iter().copied().unzip();
    let mut values = OperandValues::default();
    evaluator.value(expr, &inputs, &mut values);
    Printer { chart: evaluator.chart(), values: &values, payload, is_exact: Cell::new(false) }
        .print(expr)
}

/// The names that `on hit(damage, by)` gives.
fn payload_names(chart: &Chart, row: RowId) -> Vec<&str> {
    let text = &chart.source[chart[row].condition_span.range()];
    let tokens = tokenize(text).into_iter().filter(|token| token.kind != TokenKind::Comment);
    let words = tokens.map(|token| &text[token.span.range()]);
    words
        .skip_while(|&word| word != "(")
        .skip(1)
        .take_while(|&word| word != ")")
        .step_by(2)
        .collect()
}

/// Whether `!` before it needs no brackets, so that one value can follow both.
fn is_one_name(expr: &Expr) -> bool {
    use ExprKind::{Call, In, Local, Param, Step, Var};
    matches!(expr.kind, Var(_) | Param(_) | Local(_) | Call(..) | In(_) | Step(_))
}

struct Printer<'a> {
    chart: &'a Chart,
    values: &'a OperandValues,
    payload: Vec<&'a str>,
    /// Set within a comparison that rounding would make look wrong.
    is_exact: Cell<bool>,
}

impl Printer<'_> {
    fn print(&self, expr: &Expr) -> String {
        let chart = self.chart;

        let name = match &expr.kind {
            ExprKind::Value(value) => return chart.show(*value),
            ExprKind::Not(operand) if is_one_name(operand) => format!("!{}", self.name(operand)),
            ExprKind::Not(operand) => return format!("!{}", self.enclosed(operand)),
            ExprKind::Negate(operand) => return format!("-{}", self.enclosed(operand)),
            ExprKind::All(operands) => return self.logic(operands, " && "),
            ExprKind::Any(operands) => return self.logic(operands, " || "),
            ExprKind::Compare(op, left, right) => {
                let value = |side: &Expr| side.constant().or_else(|| self.values.of(side));
                let is_close = |(a, b)| a != b && chart.show_rounded(a) == chart.show_rounded(b);
                let was_exact =
                    self.is_exact.replace(value(left).zip(value(right)).is_some_and(is_close));
                let text =
                    format!("{} {} {}", self.operand(left), op.symbol(), self.operand(right));
                self.is_exact.set(was_exact);
                return text;
            }
            ExprKind::Arithmetic(first, rest) => {
                let term =
                    |(op, it): &(Arithmetic, _)| format!(" {} {}", op.symbol(), self.operand(it));
                format!("({}{})", self.operand(first), String::from_iter(rest.iter().map(term)))
            }
            ExprKind::Cast(operand, types) => {
                let casts = types.iter().map(|&ty| format!(" as {}", chart.type_name(ty)));
                format!("({}{})", self.operand(operand), String::from_iter(casts))
            }
            ExprKind::ByPreset(values) => {
                return chart.show(self.values.of(expr).unwrap_or(values[0]));
            }
            ExprKind::If(branches, otherwise) => {
                let branches = branches.iter().map(|(it, value)| {
                    format!("if {} {{ {} }} else ", self.print(it), self.print(value))
                });
                format!("({}{{ {} }})", String::from_iter(branches), self.print(otherwise))
            }
            ExprKind::Inline(body, args) => {
                let call = format!("{}({})", body.name, self.list(args));
                // With no parameters or `let`s, its body reads as a guard does.
                let plain =
                    body.result.as_ref().filter(|_| args.is_empty() && body.actions.is_empty());
                match plain.zip(self.values.of(expr)) {
                    Some((result, value)) => {
                        return format!("{call} {} [{}]", self.show(value), self.print(result));
                    }
                    None => call,
                }
            }
            ExprKind::Var(var) if chart[*var].kind == VarKind::Since => {
                let name = format!("since({})", chart.path(chart[*var].state));
                if self.values.of(expr) == Some(Value::I32(i32::MAX)) {
                    return format!("{name} never");
                }
                name
            }
            _ => self.name(expr),
        };
        let negated = || match &expr.kind {
            ExprKind::Not(operand) => {
                Some(Value::Bool(self.values.of(operand)? == Value::Bool(false)))
            }
            _ => None,
        };
        match self.values.of(expr).or_else(negated) {
            Some(value) => format!("{name} {}", self.show(value)),
            None => name,
        }
    }

    /// A variable or a call, without its own value.
    fn name(&self, expr: &Expr) -> String {
        let chart = self.chart;
        match &expr.kind {
            ExprKind::Var(var) => chart[*var].decl.name.clone(),
            ExprKind::Param(at) | ExprKind::Local(at) => {
                self.payload.get(*at).unwrap_or(&"_").to_string()
            }
            ExprKind::Call(function, args) => {
                format!("{}({})", chart[*function].decl.name, self.list(args))
            }
            ExprKind::Builtin(builtin, args) => {
                format!("{}({})", builtin.symbol(), self.list(args))
            }
            ExprKind::In(state) => format!("in({})", chart.path_or_name(*state)),
            ExprKind::Elapsed(_) => "elapsed()".to_owned(),
            ExprKind::Step(StepValue::IsResumed) => "resumed()".to_owned(),
            ExprKind::Step(_) => "dt_ticks()".to_owned(),
            _ => "choose".to_owned(),
        }
    }

    fn list(&self, args: &[Expr]) -> String {
        Vec::from_iter(args.iter().map(|it| self.print(it))).join(", ")
    }

    fn show(&self, value: Value) -> String {
        if self.is_exact.get() { self.chart.show(value) } else { self.chart.show_rounded(value) }
    }

    /// Parts that were not reached have no values, and say so.
    fn logic(&self, operands: &[Expr], symbol: &str) -> String {
        let was_asked = |part: &Expr| part.any(|it| self.values.of(it).is_some());
        let part = |operand: &Expr| {
            let text = match operand.kind {
                ExprKind::All(_) | ExprKind::Any(_) => self.enclosed(operand),
                _ => self.print(operand),
            };
            let was_skipped = was_asked(&operands[0]) && !was_asked(operand);
            if was_skipped { format!("[not asked: {text}]") } else { text }
        };
        Vec::from_iter(operands.iter().map(part)).join(symbol)
    }

    fn operand(&self, expr: &Expr) -> String {
        match expr.kind {
            ExprKind::Compare(..) | ExprKind::All(_) | ExprKind::Any(_) => self.enclosed(expr),
            _ => self.print(expr),
        }
    }

    fn enclosed(&self, expr: &Expr) -> String {
        format!("({})", self.print(expr))
    }
}
