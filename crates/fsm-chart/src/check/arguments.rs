//! The arguments of states and behaviours, and the values that uses and transitions give them.

use std::collections::{HashMap, HashSet};

use super::paths::Targets;
use super::scope::Scope;
use super::{Checker, bare_decl, count};
use crate::model::{Chart, Expr, ExprKind, Symbol};
use crate::syntax::ast::{self, Arguments, Param};
use crate::{Code, Diagnostic, Span, StateId, StateKind, Type, VarId, VarKind};

/// How states can be entered. A first child needs values only if its parent ever starts in it.
#[derive(Default)]
pub(super) struct WaysIn {
    /// Whether any state has arguments.
    matter: bool,
    /// The states whose `initial` or default is written out.
    pub written: HashSet<StateId>,
    /// The states that are entered with no target below them.
    pub started: HashSet<StateId>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_arguments(&mut self, state: StateId) {
        let written = self.written[state.index()];
        if !self.chart().is_definition(state) {
            written.params.iter().for_each(|param| self.declare_state_argument(state, param));
        }
        let Some(used) = &self.chart()[state].behaviour else { return };
        let behaviour = &self.linked.behaviours[used.behaviour];
        let params = &behaviour.written.params;
        let given = written
            .behaviour
            .as_ref()
            .map(|it| (self.match_values(&it.name, params, it.arguments.as_ref()), it.span));
        for (at, param) in params.iter().enumerate() {
            let ty = self.named_type(&param.ty);
            let replaced =
                || self.linked.behaviours[behaviour.replaces?].written.params[at].default.as_ref();
            let written_default = param.default.as_ref().or_else(replaced);
            let default = written_default.map(|it| self.default(StateId::ROOT, it, ty));
            let value = match &given {
                Some((Some(values), _)) if let Some(value) = values[at] => {
                    let scope = &mut self.scope(state, &[]);
                    scope.clock = self.chart()[state].parent.unwrap_or(state);
                    self.expr_of(scope, value, ty)
                }
                Some((Some(_), span)) if default.is_none() => {
                    self.report(missing(&behaviour.written.name.text, param, *span))
                }
                _ => default.flatten(),
            };
            if let Some(symbol) = self.declare_behaviour_argument(state, param, ty, value) {
                self.note_argument(symbol, state, param, ty);
            }
        }
    }

    fn declare_state_argument(&mut self, state: StateId, param: &'a Param) {
        let ty = self.named_type(&param.ty);
        let default = param.default.as_ref().and_then(|it| self.default(state, it, ty));
        if self.require_free(state, &param.name).is_some() {
            let kind = VarKind::StateArgument { has_default: param.default.is_some() };
            let start = default.unwrap_or(ty.unwrap_or(Type::I32).zero().into());
            let var =
                self.add_var(bare_decl(&param.name.text, param.name.span), kind, state, start);
            self.state_mut(state).params.push(var);
            self.note_argument(Symbol::Var(var), state, param, ty);
            self.ways_in.matter = true;
        }
    }

    /// A constant needs no variable, and nor does another argument, which cannot change while this is in view.
    fn declare_behaviour_argument(
        &mut self,
        state: StateId,
        param: &Param,
        ty: Option<Type>,
        value: Option<Expr>,
    ) -> Option<Symbol> {
        self.require_free(state, &param.name)?;
        let decl = bare_decl(&param.name.text, param.name.span);
        let known = value.as_ref().filter(|_| !self.chart().is_library);
        let symbol = match (known.and_then(|it| self.constant(it)), known.map(|it| &it.kind)) {
            (Some(constant), _) => self.add_const(decl, state, constant, true),
            (_, Some(&ExprKind::Var(var))) if is_argument(self.chart()[var].kind) => {
                Symbol::Var(var)
            }
            _ => {
                let start = value.unwrap_or(ty.unwrap_or(Type::I32).zero().into());
                let var = self.add_var(decl, VarKind::BehaviourArgument, state, start);
                self.state_mut(state).vars.push(var);
                return Some(Symbol::Var(var));
            }
        };
        self.state_mut(state).behaviour.as_mut()?.unstored.push(param.name.text.clone());
        Some(symbol)
    }

    fn note_argument(
        &mut self,
        symbol: Symbol,
        state: StateId,
        param: &'a Param,
        ty: Option<Type>,
    ) {
        self.name_value(state, &param.name, symbol);
        if ty.is_none() {
            self.untyped.insert(symbol);
        }
        if param.default.as_ref().is_some_and(|it| self.is_time(&self.scope(state, &[]), it)) {
            self.times.insert(symbol);
        }
    }

    fn default(&mut self, state: StateId, written: &ast::Expr, ty: Option<Type>) -> Option<Expr> {
        let scope = &mut self.scope(state, &[]);
        scope.only_constants =
            Some("a default is a constant: give this value where the state is entered");
        let value = self.expr_of(scope, written, ty);
        self.with_overrides(scope, value, written.span, &[])
    }

    /// For each of `params`, the value that is given for it by position or by name.
    fn match_values(
        &mut self,
        callee: &ast::Name,
        params: &'a [Param],
        given: Option<&'a Arguments>,
    ) -> Option<Vec<Option<&'a ast::Expr>>> {
        let failures = self.failures;
        let mut values: Vec<Option<&ast::Expr>> = vec![None; params.len()];
        let places: HashMap<&str, usize> =
            params.iter().map(|it| it.name.text.as_str()).zip(0..).collect();
        let shown = params.iter().take(12).map(|it| format!("{}: {}", it.name.text, it.ty.text));
        let help =
            format!("it is declared `{}({})`", callee.text, Vec::from_iter(shown).join(", "));
        let mut is_after_name = false;
        for (at, (name, value)) in given.iter().flat_map(|it| &it.values).enumerate() {
            is_after_name |= name.is_some();
            let place = match name {
                Some(name) => places.get(name.text.as_str()).copied().or_else(|| {
                    self.unknown(
                        "argument",
                        name,
                        |_| params.iter().map(|it| it.name.text.as_str()).collect(),
                        &help,
                        None,
                    )
                }),
                None if is_after_name => {
                    let error = Diagnostic::error(
                        Code::Misplaced,
                        value.span,
                        "this value follows a named one, so it needs a name",
                    );
                    self.report(error.help(&help))
                }
                None if at < params.len() => Some(at),
                None => {
                    let message =
                        format!("`{}` takes {}", callee.text, count(params.len(), "value"));
                    return self
                        .report(Diagnostic::error(Code::Type, value.span, message).help(help));
                }
            };
            if let Some((place, first)) =
                place.and_then(|place| Some((place, values[place].replace(value)?)))
            {
                let message = format!("`{}` is given twice", params[place].name.text);
                let error = Diagnostic::error(Code::Duplicate, value.span, message);
                self.error(
                    error.related(first.span, "the first is here").help("remove one of them"),
                );
            }
        }
        (self.failures == failures).then_some(values)
    }

    /// The values for the arguments of the states on the way from `top` down to `targets`.
    pub(super) fn way_in(
        &mut self,
        scope: &mut Scope,
        top: StateId,
        targets: &Targets<'a>,
    ) -> Vec<(VarId, Expr)> {
        let mut given = Vec::new();
        for &(target, path) in targets {
            for (segment, values) in &path.arguments {
                let state = self.chart().lineage(target).nth(path.segments.len() - 1 - segment);
                given.extend(state.map(|state| (state, values)));
            }
        }
        if !self.ways_in.matter && given.is_empty() {
            return Vec::new();
        }
        let mut arguments = Vec::new();
        for (state, is_started) in
            entered(self.chart(), top, &Vec::from_iter(targets.iter().map(|it| it.0)))
        {
            self.ways_in.started.extend(is_started.then_some(state));
            let own = given.iter().position(|it| it.0 == state).map(|at| given.remove(at).1);
            let is_resumed = |it: &(StateId, _)| {
                self.chart()[it.0].keeps && self.chart()[it.0].parent == Some(state)
            };
            if own.is_none() && targets.iter().any(is_resumed) {
                continue;
            }
            let toward = targets
                .iter()
                .find(|it| self.chart().is_within(it.0, state))
                .unwrap_or(&targets[0]);
            arguments.extend(self.values_for(scope, state, own, toward.1.whole_span()));
        }
        for (state, values) in given {
            let message = format!("`{}` is not entered by this", self.chart()[state].decl.name);
            let error = Diagnostic::error(Code::Misplaced, values.span, message);
            self.error(
                error.help("it keeps its arguments while it is active: leave these values out"),
            );
        }
        arguments
    }

    fn values_for(
        &mut self,
        scope: &mut Scope,
        state: StateId,
        given: Option<&'a Arguments>,
        span: Span,
    ) -> Vec<(VarId, Expr)> {
        let written = self.written[state.index()];
        let vars = self.chart()[state].params.clone();
        if vars.len() != written.params.len()
            || vars.is_empty() && given.is_none()
            || self.spend(vars.len(), span).is_none()
        {
            return Vec::new();
        }
        let values = self.match_values(&written.name, &written.params, given).unwrap_or_default();
        let value = |((var, value), param): ((VarId, Option<&ast::Expr>), &Param)| {
            let ty = (!self.untyped.contains(&Symbol::Var(var))).then(|| self.chart()[var].ty());
            let value = match value {
                Some(value) => self.expr_of(scope, value, ty),
                None if param.default.is_some() => Some(self.chart()[var].start.clone()),
                None => self.report(missing(&written.name.text, param, span)),
            };
            Some((var, value?))
        };
        vars.into_iter().zip(values).zip(&written.params).filter_map(value).collect()
    }

    /// Gives the defaults to the states that are entered as first children or as regions.
    pub(super) fn lower_implicit_arguments(&mut self) {
        if !self.ways_in.matter {
            return;
        }
        for parent in self
            .chart()
            .state_ids()
            .filter(|&it| !self.chart()[it].kind.is_history())
            .collect::<Vec<_>>()
        {
            self.current = parent;
            let chart = &self.out.chart;
            let histories = chart[parent].histories.clone();
            if histories.iter().any(|&it| chart[it].kind == StateKind::History { deep: false }) {
                self.ways_in.started.extend(&chart[parent].children);
            }
            let is_started = parent == StateId::ROOT
                || chart.is_definition(parent)
                || self.ways_in.started.contains(&parent);
            for holder in [parent].into_iter().chain(histories) {
                if self.ways_in.written.contains(&holder)
                    || parent == StateId::ROOT && self.chart().is_library
                {
                    continue;
                }
                let is_used = if holder == parent {
                    is_started
                } else {
                    self.ways_in.started.contains(&holder)
                };
                let mut arguments = Vec::new();
                for (state, _) in
                    entered(self.chart(), parent, &self.chart()[holder].initial.targets)
                {
                    let written = self.written[state.index()];
                    self.ways_in.started.extend(is_used.then_some(state));
                    if let Some(param) =
                        written.params.iter().find(|it| is_used && it.default.is_none())
                    {
                        let message = format!(
                            "`{}` is entered at the start of `{}`, with no value for `{}`",
                            written.name.text,
                            self.chart()[parent].decl.name,
                            param.name.text
                        );
                        let error = Diagnostic::error(Code::Type, written.name.span, message);
                        self.error(error.help_for_text(format!(
                            "give it a default, or write `initial {}(…);`",
                            written.name.text
                        )));
                    }
                    arguments.extend(
                        self.chart()[state]
                            .params
                            .iter()
                            .map(|&var| (var, self.chart()[var].start.clone())),
                    );
                }
                self.state_mut(holder).initial.arguments = arguments;
            }
        }
    }
}

/// The states from `top` down to `targets`, and whether each then goes on by its own `initial`.
fn entered(chart: &Chart, top: StateId, targets: &[StateId]) -> Vec<(StateId, bool)> {
    let with_those_below = |(child, below): (StateId, &[StateId])| {
        let deeper = if below.is_empty() { Vec::new() } else { entered(chart, child, below) };
        [(child, below.is_empty())].into_iter().chain(deeper)
    };
    chart.descend(top, targets).flat_map(with_those_below).collect()
}

fn is_argument(kind: VarKind) -> bool {
    matches!(kind, VarKind::StateArgument { .. } | VarKind::BehaviourArgument)
}

fn missing(callee: &str, param: &Param, span: Span) -> Diagnostic {
    let name = &param.name.text;
    Diagnostic::error(Code::Type, span, format!("`{callee}` needs a value for `{name}`"))
        .related(param.name.span, "it has no default")
        .help_for_text(format!(
            "write `{callee}({name}: …)`, or declare it `{name}: {} = …`",
            param.ty.text
        ))
}
