//! Constants and variables.

use super::scope::Scope;
use super::{Checker, decl};
use crate::model::{Const, Expr, Symbol, Var};
use crate::syntax::RESERVED;
use crate::syntax::ast::{self, Binding, ExprKind, ItemKind};
use crate::{Code, Diagnostic, StateId, Value, VarId};

impl<'a> Checker<'a> {
    pub(super) fn declare_values(&mut self) {
        let mut consts = Vec::new();
        let mut vars = Vec::new();
        for (state, item) in self.items() {
            let (symbol, binding) = match &item.kind {
                ItemKind::Const(binding) => (Symbol::Const(consts.len()), binding),
                ItemKind::Var(binding) => (Symbol::Var(VarId::at(vars.len())), binding),
                _ => continue,
            };
            let name = &binding.name;
            if self.refuse_builtin("a value", name, RESERVED)
                || self.refuse_builtin("a value", name, &["_"])
            {
                continue;
            }
            if let Some(&first) = self.values.get(&(state, &name.text)) {
                self.duplicate("values", name, self.chart().decl(first).name_span);
                continue;
            }
            self.values.insert((state, &name.text), symbol);
            self.pending.insert(symbol);
            let decl = decl(item, name, None);
            let value = Value::I32(0);
            if let Symbol::Var(id) = symbol {
                self.out.chart.vars.push(Var { decl, state, start: value.into() });
                self.state_mut(state).vars.push(id);
                vars.push(binding);
            } else {
                self.out.chart.consts.push(Const { decl, state, value });
                consts.push(binding);
            }
        }
        for index in self.dependencies_first(&consts) {
            let state = self.chart().consts[index].state;
            if let Some(value) =
                self.start(Symbol::Const(index), state, consts[index]).and_then(|it| it.constant())
            {
                self.out.chart.consts[index].value = value;
            }
        }
        for (id, binding) in self.chart().var_ids().zip(vars) {
            if let Some(start) = self.start(Symbol::Var(id), self.chart()[id].state, binding) {
                self.out.chart.vars[id.index()].start = start;
            }
        }
    }

    /// The constant or variable that `name` means in `state`.
    pub(super) fn value_in_view(&self, state: StateId, name: &str) -> Option<Symbol> {
        self.chart().lineage(state).find_map(|above| self.values.get(&(above, name)).copied())
    }

    /// Orders constants so that each follows those it uses. It keeps its own stack, because a chain
    /// of constants can be as long as the text.
    fn dependencies_first(&self, consts: &[&Binding]) -> Vec<usize> {
        let mut order = Vec::new();
        let mut seen = vec![false; consts.len()];
        let mut stack: Vec<(usize, bool)> =
            (0..consts.len()).rev().map(|index| (index, false)).collect();
        while let Some((index, is_expanded)) = stack.pop() {
            if is_expanded {
                order.push(index);
            } else if !std::mem::replace(&mut seen[index], true) {
                stack.push((index, true));
                names_in(&consts[index].value, &mut |name| {
                    if let Some(Symbol::Const(used)) =
                        self.value_in_view(self.chart().consts[index].state, name)
                    {
                        stack.push((used, false));
                    }
                });
            }
        }
        order
    }

    fn start(&mut self, symbol: Symbol, state: StateId, binding: &'a Binding) -> Option<Expr> {
        let mut scope = Scope::new(state);
        scope.only_constants = match symbol {
            Symbol::Var(_) if state != StateId::ROOT => None,
            Symbol::Var(_) => {
                Some("compute it in the machine's `enter { … }`, or let the game set it")
            }
            _ => Some("make this a `var` of a state, or a `let`"),
        };
        let (ty, value) = self.binding(&mut scope, binding);
        let value = match value {
            Some(value) if scope.only_constants.is_some() && value.constant().is_none() => {
                let error =
                    Diagnostic::error(Code::Constant, binding.value.span, "this divides by zero");
                self.report(error.help("change the divisor"))
            }
            value => value,
        };
        self.pending.remove(&symbol);
        if self.is_time(&scope, &binding.value) {
            self.times.insert(symbol);
        }
        if ty.is_none() || (value.is_none() && matches!(symbol, Symbol::Const(_))) {
            self.untyped.insert(symbol);
        }
        value.or(ty.map(|ty| ty.zero().into()))
    }
}

fn names_in<'a>(expr: &'a ast::Expr, visit: &mut impl FnMut(&'a str)) {
    match &expr.kind {
        ExprKind::Name(name) => visit(&name.text),
        ExprKind::Not(operand) | ExprKind::Negate(operand) | ExprKind::Cast(operand, _) => {
            names_in(operand, visit);
        }
        ExprKind::Call(ast::Call { args: operands, .. })
        | ExprKind::All(operands)
        | ExprKind::Any(operands) => {
            operands.iter().for_each(|operand| names_in(operand, visit));
        }
        ExprKind::Arithmetic(first, rest) => {
            names_in(first, visit);
            rest.iter().for_each(|(_, operand)| names_in(operand, visit));
        }
        ExprKind::Compare(_, left, right) => {
            names_in(left, visit);
            names_in(right, visit);
        }
        ExprKind::Bool(_)
        | ExprKind::None
        | ExprKind::Number(_)
        | ExprKind::Variant(..)
        | ExprKind::In(_) => {}
    }
}
