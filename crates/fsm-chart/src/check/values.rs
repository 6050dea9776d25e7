//! Constants and variables, and the order in which they and the chart's functions are worked out.

use std::collections::HashMap;

use super::functions::FreeNames;
use super::presets::Overrides;
use super::{Checker, decl};
use crate::model::{Const, Decl, Expr, Symbol, Var};
use crate::order::dependencies_first;
use crate::syntax::RESERVED;
use crate::syntax::ast::{Binding, Item, ItemKind, Name};
use crate::{Code, Diagnostic, StateId, Value, VarId, VarKind};

impl<'a> Checker<'a> {
    pub(super) fn declare_values(&mut self) {
        self.bodies = vec![None; self.chart().own_functions.len()];
        for state in self.chart().state_ids() {
            self.current = state;
            self.declare_arguments(state);
            let items = self.items[state.index()].clone();
            let mut declared = Vec::from_iter(
                items.iter().filter_map(|&it| Some((self.declare_value(state, it)?, it))),
            );
            declared.retain(|&(symbol, item)| self.chart().decl(symbol).span == item.span);
            let overrides =
                if state == StateId::ROOT { self.declare_presets() } else { Overrides::new() };
            self.pending.extend(declared.iter().map(|it| it.0));
            for at in self.checking_order(state, &declared, &overrides) {
                match (declared[at].0, &declared[at].1.kind) {
                    (Symbol::OwnFunction(index), ItemKind::Function(written)) => {
                        self.check_function(index, written);
                    }
                    (symbol, ItemKind::Const(it) | ItemKind::Var(it)) => {
                        self.check_value(symbol, state, it, &overrides);
                    }
                    _ => {}
                }
            }
            if state == StateId::ROOT {
                self.first_local = self.chart().locals;
                self.check_replacements();
            }
            self.declare_run(state);
        }
        self.find_failures();
    }

    /// Declares a constant or a variable. Gives that, or the function whose body `item` has.
    fn declare_value(&mut self, state: StateId, item: &'a Item) -> Option<Symbol> {
        let binding = match &item.kind {
            ItemKind::Const(binding) | ItemKind::Var(binding) => binding,
            ItemKind::Function(it) if it.body.is_some() => {
                return self.functions.get(it.name.text.as_str()).copied();
            }
            _ => return None,
        };
        let name = &binding.name;
        let decl = decl(item, name, None);
        let is_const = matches!(item.kind, ItemKind::Const(_));
        if let Some(&first @ Symbol::Const(index)) = self.values.get(&(state, None, &name.text))
            && is_const
            && self.linked.may_replace(name.span, self.chart().decl(first).name_span)
        {
            let replaced = std::mem::replace(&mut self.out.chart.consts[index].decl, decl).span;
            let written = self.items[0].iter().find(|it| it.span == replaced);
            if let Some(Item { kind: ItemKind::Const(binding), .. }) = written {
                self.replaced.insert(first, binding);
            }
            return Some(first);
        }
        self.require_free(state, name)?;
        let unknown = Value::I32(0).into();
        let symbol = match is_const {
            true => self.add_const(decl, state, unknown, false),
            false => {
                let var = self.add_var(decl, VarKind::Declared, state, unknown);
                self.state_mut(state).vars.push(var);
                Symbol::Var(var)
            }
        };
        self.name_value(state, name, symbol);
        Some(symbol)
    }

    pub(super) fn require_free(&mut self, state: StateId, name: &Name) -> Option<()> {
        if self.refuse_builtin("a value", name, RESERVED)
            || self.refuse_builtin("a value", name, &["_"])
        {
            return None;
        }
        let owner = self.chart().use_around(state, name.span);
        let Some(&first) = self.values.get(&(state, owner, &name.text)) else { return Some(()) };
        self.duplicate("values", name, self.chart().decl(first).name_span);
        None
    }

    pub(super) fn name_value(&mut self, state: StateId, name: &'a Name, symbol: Symbol) {
        let owner = self.chart().use_around(state, name.span);
        self.values.insert((state, owner, &name.text), symbol);
    }

    pub(super) fn add_const(
        &mut self,
        decl: Decl,
        state: StateId,
        expr: Expr,
        is_argument: bool,
    ) -> Symbol {
        let value = expr.evaluate(0).unwrap_or(expr.ty.zero());
        self.out.chart.consts.push(Const { decl, state, value, expr, is_argument });
        Symbol::Const(self.chart().consts.len() - 1)
    }

    pub(super) fn add_var(
        &mut self,
        mut decl: Decl,
        kind: VarKind,
        state: StateId,
        start: Expr,
    ) -> VarId {
        let chart = self.chart();
        // Saves go by name, and a behaviour may use one that the state's own arguments have.
        if let Some(behaviour) = chart.behaviour_name(state)
            && chart[state].params.iter().any(|&param| chart[param].decl.name == decl.name)
        {
            decl.name = format!("{behaviour}::{}", decl.name);
        }
        self.out.chart.vars.push(Var { decl, kind, state, start });
        VarId::at(self.chart().vars.len() - 1)
    }

    /// Each comes after those that it names. Only a state's variables keep their written order.
    fn checking_order(
        &self,
        state: StateId,
        declared: &[(Symbol, &'a Item)],
        overrides: &Overrides<'a>,
    ) -> Vec<usize> {
        let is_in_order = |symbol| state != StateId::ROOT && matches!(symbol, Symbol::Var(_));
        let (last, free): (Vec<_>, Vec<_>) =
            (0..declared.len()).partition(|&at| is_in_order(declared[at].0));
        let places: HashMap<Symbol, usize> = free.iter().map(|&at| (declared[at].0, at)).collect();
        let needs = |at: usize| {
            let (symbol, item) = declared[at];
            let mut names = FreeNames::default();
            match &item.kind {
                ItemKind::Function(written) => names.function(written),
                ItemKind::Const(it) | ItemKind::Var(it) => names.expr(&it.value),
                _ => {}
            }
            overrides.get(&symbol).into_iter().flatten().for_each(|(_, value)| names.expr(value));
            let values = names.values.iter().filter_map(|name| self.value_named(state, name));
            let functions = names
                .functions
                .iter()
                .filter_map(|name| self.functions.get(name.text.as_str()).copied());
            values.chain(functions).filter_map(|needed| places.get(&needed).copied()).collect()
        };
        [dependencies_first(declared.len(), free.clone(), needs), last].concat()
    }

    fn check_value(
        &mut self,
        symbol: Symbol,
        state: StateId,
        binding: &'a Binding,
        overrides: &Overrides<'a>,
    ) {
        let scope = &mut self.scope(state, &[]);
        scope.only_constants = match symbol {
            Symbol::Var(_) if state != StateId::ROOT => None,
            Symbol::Var(_) => {
                Some("compute it in the machine's `enter { … }`, or let the game set it")
            }
            _ => Some("make this a `var` of a state, or a `let`"),
        };
        let (ty, mut value) = self.binding(scope, binding);
        if scope.only_constants.is_some() {
            let overrides = overrides.get(&symbol).map_or(&[][..], Vec::as_slice);
            value = self.with_overrides(scope, value, binding.value.span, overrides);
        }
        self.pending.remove(&symbol);
        if self.is_time(scope, &binding.value) {
            self.times.insert(symbol);
        }
        if ty.is_none() || (value.is_none() && matches!(symbol, Symbol::Const(_))) {
            self.untyped.insert(symbol);
        }
        let Some(value) = value.or(ty.map(|ty| ty.zero().into())) else { return };
        match symbol {
            Symbol::Var(var) => self.out.chart.vars[var.index()].start = value,
            Symbol::Const(index) => {
                let constant = &mut self.out.chart.consts[index];
                constant.value = value.evaluate(0).unwrap_or(constant.value);
                constant.expr = value;
            }
            _ => {}
        }
    }

    /// A constant that the machine declares again must keep its type.
    fn check_replacements(&mut self) {
        let mut replaced = Vec::from_iter(self.replaced.clone());
        replaced.sort_by_key(|(_, first)| first.name.span);
        for (symbol, first) in replaced {
            let Symbol::Const(index) = symbol else { continue };
            let scope = &mut self.scope(StateId::ROOT, &[]);
            scope.only_constants = Some("make this a `var` of a state, or a `let`");
            let found = self.chart().consts[index].value.ty();
            let wanted = self
                .binding(scope, first)
                .0
                .filter(|&ty| ty != found && !self.untyped.contains(&symbol));
            let Some(wanted) = wanted else { continue };
            let [found, wanted] = [found, wanted].map(|ty| self.chart().type_name(ty));
            let message =
                format!("`{}` is `{wanted}` in its library, and `{found}` here", first.name.text);
            let error = Diagnostic::error(Code::Type, self.chart().decl(symbol).name_span, message);
            self.error(
                error
                    .related(first.name.span, "it is declared here")
                    .help("to replace it, keep its type"),
            );
            self.untyped.insert(symbol);
        }
    }
}
