//! Calls of functions, and the payloads of events.

use super::mismatch::Unit;
use super::scope::Scope;
use super::steps::Site;
use super::{Checker, count};
use crate::model::{Action, Builtin, Expr, ExprKind, Param, Symbol};
use crate::syntax::ast::{Call, Name};
use crate::syntax::{BUILTIN_FUNCTIONS, REPLACEABLE_FUNCTIONS};
use crate::{Code, Diagnostic, Type, Value};

impl Checker<'_> {
    /// A call whose answer is used.
    pub(super) fn call(&mut self, scope: &mut Scope, call: &Call) -> Option<Expr> {
        let name = call.name.text.as_str();
        let declared =
            self.functions.get(name).copied().filter(|&it| self.sees(call.name.span, it));
        if let (None, Some(builtin)) = (declared, Builtin::from_symbol(name)) {
            return self.builtin(scope, builtin, call);
        }
        if self.site == Site::Test
            && declared.is_none()
            && matches!(name, "calls" | "elapsed" | "since")
        {
            return self.call_in_test(call);
        }
        let answer = format!("the answer of `{name}`");
        if !matches!(declared, Some(Symbol::OwnFunction(_))) {
            self.require_running(scope, call.span, &answer)?;
        }
        match (declared, name) {
            (None, "elapsed") => {
                self.require_arity(call, 0, "write `elapsed()`".to_owned())?;
                return Some(Expr { ty: Type::I32, kind: ExprKind::Elapsed(scope.clock) });
            }
            (None, "since") => return self.since(scope, call),
            (None, "dt" | "dt_ticks" | "resumed") => return self.step_value(call),
            _ => {}
        }
        let function = self.named_function(&call.name, true);
        let (function, args) = function.zip(self.arguments(scope, call, function))?;
        let Some(ty) = self.signature(function).1 else {
            let error =
                Diagnostic::error(Code::Type, call.span, format!("`{name}` gives no answer"));
            let error = error.related(self.chart().decl(function).name_span, "declared here");
            return self
                .report(error.help_for_text("add a result to its declaration, such as `-> bool`"));
        };
        if let Symbol::Function(function) = function {
            return Some(Expr { ty, kind: ExprKind::Call(function, args) });
        }
        let inlined = Expr { ty, kind: ExprKind::Inline(self.body_of(function, call)?, args) };
        self.constant(&inlined)
            .or_else(|| self.require_running(scope, call.span, &answer).map(|()| inlined))
    }

    pub(super) fn call_action(&mut self, scope: &mut Scope, call: &Call) -> Option<Action> {
        let function = self.named_function(&call.name, false);
        match function.zip(self.arguments(scope, call, function))? {
            (Symbol::Function(function), args) => Some(Action::Call(function, args)),
            (function, _) if self.signature(function).1.is_some() => {
                self.changes_nothing(&call.name)
            }
            (function, args) => Some(Action::Inline(self.body_of(function, call)?, args)),
        }
    }

    fn changes_nothing<T>(&mut self, name: &Name) -> Option<T> {
        let error =
            Diagnostic::error(Code::Type, name.span, format!("`{}` changes nothing", name.text));
        self.report(error.help(format!("assign its answer: `x = {}(…);`", name.text)))
    }

    fn named_function(&mut self, name: &Name, has_result: bool) -> Option<Symbol> {
        let text = name.text.as_str();
        let Some(&function) = self.functions.get(text) else {
            if BUILTIN_FUNCTIONS.contains(&text) || REPLACEABLE_FUNCTIONS.contains(&text) {
                return self.changes_nothing(name);
            }
            let advice = match self.events.contains_key(text) {
                true => format!("it is an event, so raise it: `raise {text};`"),
                false => {
                    format!("declare it in the machine, for the game to supply: `fn {text}();`")
                }
            };
            return self.unknown(
                "function",
                name,
                |this| {
                    this.functions
                        .keys()
                        .chain(BUILTIN_FUNCTIONS)
                        .chain(REPLACEABLE_FUNCTIONS)
                        .copied()
                        .collect()
                },
                &advice,
                Some(crate::Undeclared::Function { has_result }),
            );
        };
        if matches!(function, Symbol::Function(id) if self.chart()[id].task.is_some()) {
            let error = Diagnostic::error(
                Code::Misplaced,
                name.span,
                format!("`{text}` is a task, which takes many ticks"),
            );
            return self.report(error.help_for_text(format!(
                "give it a state, with `run {text}(…);`, and wait for `on done`"
            )));
        }
        self.in_view("function", name, function)
    }

    /// The parameters and the result of an event or a function.
    fn signature(&self, callee: Symbol) -> (&[Param], Option<Type>) {
        let chart = self.chart();
        match callee {
            Symbol::Event(event) => (&chart[event].params, None),
            Symbol::Function(id) => (&chart[id].params, chart[id].result),
            Symbol::OwnFunction(at) => {
                (&chart.own_functions[at].params, chart.own_functions[at].result)
            }
            _ => (&[], None),
        }
    }

    /// The parameters of an event or a function, unless their types are in error.
    pub(super) fn params_of(&self, callee: Symbol) -> Option<&[Param]> {
        (!self.untyped.contains(&callee)).then(|| self.signature(callee).0)
    }

    /// "it is declared `hit(damage: i32)`".
    pub(super) fn signature_help(&self, name: &str, params: &[Param]) -> String {
        let shown = params
            .iter()
            .take(12)
            .map(|param| format!("{}: {}", param.name, self.chart().type_name(param.ty)));
        format!("it is declared `{name}({})`", shown.collect::<Vec<_>>().join(", "))
    }

    pub(super) fn arguments(
        &mut self,
        scope: &mut Scope,
        call: &Call,
        callee: Option<Symbol>,
    ) -> Option<Vec<Expr>> {
        let types: Option<Vec<Type>> = match callee.and_then(|callee| self.params_of(callee)) {
            Some(params) if params.len() == call.args.len() => {
                Some(params.iter().map(|param| param.ty).collect())
            }
            Some(params) => {
                let arity = params.len();
                let help = self.signature_help(&call.name.text, params);
                self.require_arity(call, arity, help).map(|()| Vec::new())
            }
            None => self.fail_quietly(),
        };
        let wanted = |at: usize| types.as_ref().map(|types| types[at]);
        let args: Vec<_> = scope.with_unit(Unit::Unknown, |scope| {
            let args = call.args.iter().enumerate();
            args.map(|(at, arg)| self.expr_of(scope, arg, wanted(at))).collect()
        });
        types.and(args.into_iter().collect())
    }

    pub(super) fn require_arity(&mut self, call: &Call, arity: usize, help: String) -> Option<()> {
        if call.args.len() == arity {
            return Some(());
        }
        let message = format!(
            "`{}` takes {}, not {}",
            call.name.text,
            count(arity, "value"),
            call.args.len()
        );
        self.report(Diagnostic::error(Code::Type, call.span, message).help(help))
    }

    fn builtin(&mut self, scope: &mut Scope, builtin: Builtin, call: &Call) -> Option<Expr> {
        let usage = ["x", "a, b", "x, low, high"][builtin.arity() - 1];
        self.require_arity(
            call,
            builtin.arity(),
            format!("write `{}({usage})`", builtin.symbol()),
        )?;
        let mut first = match builtin.is_of_floats() {
            true => self.expr_of(scope, &call.args[0], Some(Type::F32)),
            false => self.numeric(scope, &call.args[0], &format!("`{}`", builtin.symbol())),
        };
        let ty = first.as_ref().map(|first| first.ty);
        let rest: Vec<_> = call.args[1..]
            .iter()
            .map(|arg| self.partner(scope, (&call.args[0], &mut first), arg, false))
            .collect();
        let args: Vec<Expr> = [first].into_iter().chain(rest).collect::<Option<_>>()?;
        Some(match args.iter().map(Expr::constant).collect::<Option<Vec<Value>>>() {
            Some(values) => {
                builtin.apply(std::array::from_fn(|at| values[at % values.len()])).into()
            }
            None => Expr { ty: ty?, kind: ExprKind::Builtin(builtin, args) },
        })
    }
}
