//! A chart's expressions in ECMAScript.

use std::collections::BTreeSet;

use fsm_chart::model::{
    Action, Arithmetic, Body, Builtin, Comparison, Expr, ExprKind, Param, StepValue,
};
use fsm_chart::{Chart, EnumId, FnId, Id, StateId, Type, Value};

use crate::export::ids::{Ids, distinct};

/// The language's own words, the globals that the code uses, and the exporter's variables.
const RESERVED: &str = "In Infinity Math NaN arguments await break case catch class const continue \
    debugger default delete do else enum eval export extends false finally for function host if \
    implements import in instanceof interface let new null package private protected public return \
    static super switch this throw true try typeof undefined var void while with yield";

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Or,
    And,
    Relation,
    Sum,
    Product,
    Prefix,
    Atom,
}

/// The names of everything in the data model.
pub struct Script<'a> {
    chart: &'a Chart,
    pub ids: Ids,
    pub vars: Vec<String>,
    /// The states whose `elapsed()` is read.
    pub timed: BTreeSet<StateId>,
    /// The enums that are cast to numbers.
    pub numbered: BTreeSet<EnumId>,
}

impl<'a> Script<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        // SCXML keeps names that start with `_` for itself, and the exporter's own end with one.
        let wanted = chart.vars.iter().map(|var| {
            match xml_name(&var.decl.name).replace(['(', ')', ':'], "_").trim_matches('_') {
                name if name.starts_with(char::is_alphabetic) => name.to_owned(),
                name => format!("v{name}"),
            }
        });
        let vars = distinct(wanted, &RESERVED.split(' ').collect::<Vec<_>>());
        let mut timed = BTreeSet::new();
        let mut numbered = BTreeSet::new();
        chart.visit_exprs(&mut |expr| match &expr.kind {
            ExprKind::Elapsed(state) => _ = timed.insert(*state),
            ExprKind::Cast(operand, _) => {
                if let Type::Enum(id) = operand.ty {
                    numbered.insert(id);
                }
            }
            _ => {}
        });
        Self { chart, ids: Ids::new(chart, xml_name), vars, timed, numbered }
    }

    pub fn entered(&self, state: StateId) -> String {
        format!("entered_{}_", &self.ids[state])
    }

    pub fn variants(&self, id: EnumId) -> String {
        format!("variants{}_", id.index())
    }

    pub fn is_in(&self, state: StateId) -> String {
        if state == StateId::ROOT {
            "true".to_owned()
        } else {
            format!("In('{}')", &self.ids[state])
        }
    }

    pub fn value(&self, value: Value) -> String {
        match value {
            Value::Id(Id::NONE) => "null".to_owned(),
            Value::Enum(..) => format!("'{}'", self.chart.show(value)),
            Value::F32(_) => self.chart.show(value).replace("inf", "Infinity"),
            _ => self.chart.show(value),
        }
    }

    /// `expr`, in which `params` are the payload of the row's event.
    pub fn expr(&self, expr: &Expr, params: &[Param]) -> String {
        self.operand(expr, params, Binding::Or)
    }

    /// `expr`, in parentheses unless it holds together at least as tightly as `needed`.
    pub fn operand(&self, expr: &Expr, params: &[Param], needed: Binding) -> String {
        enclose(self.translate(expr, params), needed)
    }

    pub fn call(&self, function: FnId, args: &[Expr], params: &[Param]) -> String {
        let args = self.list(args, params, Binding::Or, ", ");
        format!("host.{}({args})", self.chart[function].decl.name)
    }

    fn list(&self, exprs: &[Expr], params: &[Param], needed: Binding, separator: &str) -> String {
        exprs.iter().map(|it| self.operand(it, params, needed)).collect::<Vec<_>>().join(separator)
    }

    fn translate(&self, expr: &Expr, params: &[Param]) -> (String, Binding) {
        use Binding::*;
        let operand = |expr, needed| self.operand(expr, params, needed);
        match &expr.kind {
            ExprKind::Value(value) => {
                let text = self.value(*value);
                let binding = if text.starts_with('-') { Prefix } else { Atom };
                (text, binding)
            }
            ExprKind::Var(var) => (self.vars[var.index()].clone(), Atom),
            ExprKind::Local(local) => (self::local(*local), Atom),
            ExprKind::Param(index) => (format!("_event.data.{}", params[*index].name), Atom),
            ExprKind::Call(function, args) => (self.call(*function, args, params), Atom),
            ExprKind::In(state) => (self.is_in(*state), Atom),
            // An engine takes no long steps, resumes nothing and chooses nothing.
            ExprKind::Step(StepValue::Ticks) => ("1".to_owned(), Atom),
            ExprKind::Step(StepValue::Lag) => ("0".to_owned(), Atom),
            ExprKind::Step(StepValue::IsResumed) | ExprKind::Choose(..) => {
                ("false".to_owned(), Atom)
            }
            ExprKind::Elapsed(state) => (format!("{NOW} - {}", self.entered(*state)), Sum),
            ExprKind::Not(inner) => (format!("!{}", operand(inner, Prefix)), Prefix),
            ExprKind::Negate(inner) => (format!("-{}", operand(inner, Atom)), Prefix),
            ExprKind::Cast(inner, types) => self.cast(inner, types, params),
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest, params),
            ExprKind::Compare(op, left, right) => {
                let strict = if matches!(op, Comparison::Eq | Comparison::Ne) { "=" } else { "" };
                let (left, right) = (operand(left, Sum), operand(right, Sum));
                (format!("{left} {}{strict} {right}", op.symbol()), Relation)
            }
            ExprKind::All(parts) => (self.list(parts, params, And, " && "), And),
            ExprKind::Any(parts) => (self.list(parts, params, Or, " || "), Or),
            ExprKind::ByPreset(values) => {
                let members = self
                    .chart
                    .presets()
                    .iter()
                    .zip(values.iter())
                    .map(|(it, &value)| format!("'{}': {}", it.name, self.value(value)));
                let preset = self.chart.preset_var.map_or("", |var| &self.vars[var.index()]);
                (format!("({{ {} }})[{preset}]", Vec::from_iter(members).join(", ")), Atom)
            }
            ExprKind::If(branches, otherwise) => {
                let branches = branches
                    .iter()
                    .map(|(it, value)| format!("{} ? {} : ", operand(it, Or), operand(value, Or)));
                (format!("({}{})", String::from_iter(branches), operand(otherwise, Or)), Atom)
            }
            ExprKind::Inline(body, args) => (
                format!(
                    "{}({})",
                    self.function(body, args.len()),
                    self.list(args, params, Or, ", ")
                ),
                Atom,
            ),
            ExprKind::Builtin(Builtin::Clamp, args) => {
                let raised = self.list(&args[..2], params, Or, ", ");
                (format!("Math.min(Math.max({raised}), {})", operand(&args[2], Or)), Atom)
            }
            ExprKind::Builtin(builtin, args) => {
                (format!("Math.{}({})", builtin.symbol(), self.list(args, params, Or, ", ")), Atom)
            }
        }
    }

    fn function(&self, body: &Body, arity: usize) -> String {
        let names = Vec::from_iter((body.first_local..).take(arity).map(local)).join(", ");
        let lets = body.actions.iter().filter_map(|action| match action {
            Action::Let(at, value) => {
                Some(format!("var {} = {}; ", local(*at), self.expr(value, &[])))
            }
            _ => None,
        });
        let result = body.result.as_ref().map(|it| self.expr(it, &[])).unwrap_or_default();
        format!("(function ({names}) {{ {}return {result}; }})", String::from_iter(lets))
    }

    fn cast(&self, inner: &Expr, types: &[Type], params: &[Param]) -> (String, Binding) {
        let code = self.translate(inner, params);
        match inner.ty {
            _ if types.iter().all(|&ty| ty == inner.ty) => code,
            Type::Bool => (format!("({} ? 1 : 0)", code.0), Binding::Atom),
            Type::Enum(id) => (format!("{}.indexOf({})", self.variants(id), code.0), Binding::Atom),
            Type::F32 => (format!("Math.trunc({})", code.0), Binding::Atom),
            _ => code,
        }
    }

    fn arithmetic(
        &self,
        first: &Expr,
        rest: &[(Arithmetic, Expr)],
        params: &[Param],
    ) -> (String, Binding) {
        let (mut text, mut binding) = self.translate(first, params);
        // What opens at the front is gathered apart, so that a long run is not copied at each step.
        let mut openings = Vec::new();
        for (op, operand) in rest {
            let (level, tighter) = match op {
                Arithmetic::Add | Arithmetic::Sub => (Binding::Sum, Binding::Product),
                _ => (Binding::Product, Binding::Prefix),
            };
            if binding < level {
                openings.push("(");
                text += ")";
            }
            text += &format!(" {} {}", op.symbol(), self.operand(operand, params, tighter));
            binding = level;
            if *op == Arithmetic::Div && operand.ty == Type::I32 {
                openings.push("Math.trunc(");
                text += ")";
                binding = Binding::Atom;
            }
        }
        (openings.into_iter().rev().collect::<String>() + &text, binding)
    }
}

/// The ticks so far.
pub const NOW: &str = "now_";
/// True from a `tick` until its rows are offered, to hold `when` rows back.
pub const UPDATING: &str = "updating_";

/// The variable for a `let`.
pub fn local(index: usize) -> String {
    format!("let{index}_")
}

fn enclose((text, binding): (String, Binding), needed: Binding) -> String {
    if binding < needed { format!("({text})") } else { text }
}

/// Three letters that a name may have are no letters to XML.
fn xml_name(name: &str) -> String {
    name.replace(['ª', 'µ', 'º'], "u")
}
