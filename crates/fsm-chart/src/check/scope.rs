//! What a name means inside an expression.

use std::collections::HashMap;

use super::Checker;
use super::mismatch::Unit;
use crate::model::{Expr, ExprKind, Symbol};
use crate::syntax::ast::Name;
use crate::{Code, Diagnostic, Span, StateId, Type, Value, limits, nearest};

/// A name that one transition or block gives to a value. Its type is `None` after an error.
#[derive(Clone, Copy)]
pub(super) enum LocalBinding {
    Param(usize, Option<Type>, Span),
    Local(usize, Option<Type>),
}

/// What an expression can see.
pub(super) struct Scope<'a> {
    pub state: StateId,
    /// The state whose `elapsed()` is meant.
    pub clock: StateId,
    /// Whether `state` is yet to be entered, so that its variables are not in view.
    pub is_before_entry: bool,
    /// The local that is the first of `locals`.
    pub first_local: usize,
    /// Each name's meanings, the innermost last.
    pub bound: HashMap<&'a str, Vec<LocalBinding>>,
    /// The `let`s in scope, and whether each has been read.
    pub locals: Vec<(&'a Name, bool)>,
    /// If the value must be known before the machine runs: what to do instead.
    pub only_constants: Option<&'static str>,
    pub unit: Unit,
}

impl<'a> Scope<'a> {
    /// Gives `name` the next local.
    pub fn bind(&mut self, name: &'a Name, ty: Option<Type>) -> usize {
        let local = self.first_local + self.locals.len();
        self.locals.push((name, false));
        self.bound.entry(&name.text).or_default().push(LocalBinding::Local(local, ty));
        local
    }

    pub fn with_unit<T>(&mut self, unit: Unit, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.unit, unit);
        let checked = check(self);
        self.unit = outer;
        checked
    }

    pub fn get(&self, name: &str) -> Option<LocalBinding> {
        self.bound.get(name)?.last().copied()
    }
}

impl<'a> Checker<'a> {
    pub(super) fn scope<'n>(
        &self,
        state: StateId,
        payload: &[(&'n Name, Option<Type>)],
    ) -> Scope<'n> {
        let bound = payload
            .iter()
            .enumerate()
            .map(|(at, &(name, ty))| (&*name.text, vec![LocalBinding::Param(at, ty, name.span)]));
        Scope {
            state,
            clock: state,
            is_before_entry: false,
            first_local: self.first_local,
            bound: bound.collect(),
            locals: Vec::new(),
            only_constants: None,
            unit: Unit::Unknown,
        }
    }

    /// The constant or variable that `name` means in `state`. One of the whole machine may yet be out of view.
    pub(super) fn value_named(&self, state: StateId, name: &Name) -> Option<Symbol> {
        let owner = self.chart().use_around(state, name.span);
        let declared = |state, owner| self.values.get(&(state, owner, name.text.as_str())).copied();
        self.chart()
            .lineage(state)
            .find_map(|above| declared(above, owner))
            .or_else(|| declared(StateId::ROOT, None))
    }

    pub(super) fn read(&mut self, scope: &mut Scope, name: &Name) -> Option<Expr> {
        let (ty, kind, declared) = match scope.get(&name.text) {
            Some(LocalBinding::Param(index, ty, declared)) => {
                (ty, ExprKind::Param(index), declared)
            }
            Some(LocalBinding::Local(index, ty)) => {
                let (declared, is_read) = &mut scope.locals[index - scope.first_local];
                *is_read = true;
                (ty, ExprKind::Local(index), declared.span)
            }
            None => return self.read_declared(scope, name),
        };
        let ty = ty.or_else(|| self.fail_quietly())?;
        self.out.chart.local_references.push((name.span, declared, ty));
        Some(Expr { ty, kind })
    }

    fn read_declared(&mut self, scope: &Scope, name: &Name) -> Option<Expr> {
        let Some(mut symbol) = self.value_named(scope.state, name) else {
            return self.unknown_value(scope, name);
        };
        if scope.is_before_entry
            && matches!(symbol, Symbol::Var(var) if self.chart()[var].state == scope.state)
        {
            let is_same_text = self.chart().use_around(scope.state, name.span) != Some(scope.state);
            let Some(outer) = self.value_named(scope.clock, name).filter(|_| is_same_text) else {
                let message = format!("`{}` has no value until its state is entered", name.text);
                let error = Diagnostic::error(Code::Misplaced, name.span, message);
                return self.report(error.help(
                    "a score is computed before that: declare it in the state that chooses",
                ));
            };
            symbol = outer;
        }
        self.in_view("value", name, symbol)?;
        if let Symbol::Var(_) = symbol {
            self.require_running(scope, name.span, &format!("the variable `{}`", name.text))?;
        }
        if self.pending.contains(&symbol) {
            let (message, help) = match symbol {
                Symbol::Var(_) => {
                    ("has no value yet", "declare it above the variable that reads it")
                }
                _ => (
                    "is defined in terms of itself",
                    "give one of the constants in the circle a plain value",
                ),
            };
            return self.report(
                Diagnostic::error(Code::Constant, name.span, format!("`{}` {message}", name.text))
                    .help(help),
            );
        }
        match symbol {
            _ if self.untyped.contains(&symbol) => self.fail_quietly(),
            Symbol::Var(var) => Some(Expr { ty: self.chart()[var].ty(), kind: ExprKind::Var(var) }),
            // A library is linted by what it says itself, whatever a machine makes of its constants.
            Symbol::Const(index)
                if self.chart().is_library && self.replaced.contains_key(&symbol) =>
            {
                let value = self.chart().consts[index].value;
                Some(Expr { ty: value.ty(), kind: ExprKind::ByPreset([value].into()) })
            }
            Symbol::Const(index) => Some(self.chart().consts[index].expr.clone()),
            _ => None,
        }
    }

    fn unknown_value<T>(&mut self, scope: &Scope, name: &Name) -> Option<T> {
        let text = name.text.as_str();
        let chart = self.chart();
        let is_worth_searching =
            self.out.diagnostics.len() < limits::ERRORS && !self.may_be_declared(text);
        let mut undeclared = None;
        let advice = if !is_worth_searching {
            String::new()
        } else if self.functions.contains_key(text) || text == "elapsed" {
            format!("it is a function, so call it: `{text}()`")
        } else if let Some(var) = chart.vars.iter().find(|var| var.decl.name == text) {
            match chart.use_around(var.state, var.decl.name_span) == chart.use_around(scope.state, name.span) {
true => format!("it is in view only in `{}` and below: move it up to a common parent", chart.path(var.state)),
false => "it is across the edge of a behaviour: pass it in as an argument, or declare it for the whole machine".to_owned(),
}
        } else if let Some(of) =
            chart.enum_ids().find(|&of| self.variants.contains_key(&(of, text)))
        {
            format!("a variant is written with its enum: `{}::{text}`", chart[of].decl.name)
        } else if let Some(event) =
            chart.events.iter().find(|event| event.params.iter().any(|p| p.name == text))
        {
            format!(
                "name the payload in the transition's trigger: `on {}({text})`",
                event.decl.name
            )
        } else if chart.states.iter().any(|state| state.decl.name == text) {
            format!("to ask whether a state is active, write `in({text})`")
        } else {
            undeclared = Some(crate::Undeclared::Value);
            format!("declare it: `var {text}: i32 = 0;`")
        };
        let bound =
            scope.bound.iter().filter(|(_, meanings)| !meanings.is_empty()).map(|(&name, _)| name);
        if let Some(meant) = nearest(text, bound.filter(|_| is_worth_searching)) {
            let message = format!("there is no variable or constant `{text}`");
            return self
                .report(Diagnostic::error(Code::Unknown, name.span, message).suggest(meant));
        }
        let state = scope.state;
        self.unknown(
            "variable or constant",
            name,
            |this| {
                let in_view = this
                    .values
                    .keys()
                    .filter(|(holder, ..)| this.chart().is_within(state, *holder));
                in_view.map(|&(.., name)| name).filter(|&known| known != text).collect()
            },
            &advice,
            undeclared,
        )
    }

    pub(super) fn variant(&mut self, of: &Name, variant: &Name) -> Option<Expr> {
        let id = self.named_enum("enum", of)?;
        let Some(&index) = self.variants.get(&(id, variant.text.as_str())) else {
            let advice = format!("add it to `enum {}`", of.text);
            return self.unknown(
                "variant",
                variant,
                |this| this.chart()[id].variants.iter().map(|it| it.name.as_str()).collect(),
                &advice,
                Some(crate::Undeclared::Variant),
            );
        };
        self.refer(variant.span, Symbol::Variant(id, index));
        Some(Value::Enum(id, index).into())
    }
}
