//! Calls of built-in and host functions, and the payloads of events.

use super::mismatch::Unit;
use super::scope::Scope;
use super::{Checker, count};
use crate::model::{Builtin, Expr, ExprKind, Param, Symbol};
use crate::syntax::BUILTIN_FUNCTIONS;
use crate::syntax::ast::{Call, Name};
use crate::{Code, Diagnostic, FnId, Type, Value};

impl Checker<'_> {
    /// A call whose answer is used.
    pub(super) fn call(&mut self, scope: &mut Scope, call: &Call) -> Option<Expr> {
        if let Some(builtin) = Builtin::from_symbol(&call.name.text) {
            return self.builtin(scope, builtin, call);
        }
        self.require_running(scope, call.span, &format!("the answer of `{}`", call.name.text))?;
        if call.name.text == "elapsed" {
            self.require_arity(call, 0, "write `elapsed()`".to_owned())?;
            return Some(Expr { ty: Type::I32, kind: ExprKind::Elapsed(scope.state) });
        }
        let (function, args) = self.host_call(scope, call, true)?;
        let Some(ty) = self.chart()[function].result else {
            let error = Diagnostic::error(
                Code::Type,
                call.span,
                format!("`{}` gives no answer", call.name.text),
            );
            let error = error.related(self.chart()[function].decl.name_span, "declared here");
            return self.report(error.help("add a result to its declaration, such as `-> bool`"));
        };
        Some(Expr { ty, kind: ExprKind::Call(function, args) })
    }

    pub(super) fn host_call(
        &mut self,
        scope: &mut Scope,
        call: &Call,
        has_result: bool,
    ) -> Option<(FnId, Vec<Expr>)> {
        let function = self.named_function(&call.name, has_result);
        let args = self.arguments(scope, call, function.map(Symbol::Function));
        function.zip(args)
    }

    fn named_function(&mut self, name: &Name, has_result: bool) -> Option<FnId> {
        let Some(&id) = self.functions.get(name.text.as_str()) else {
            if BUILTIN_FUNCTIONS.contains(&name.text.as_str()) {
                let error = Diagnostic::error(
                    Code::Type,
                    name.span,
                    format!("`{}` changes nothing", name.text),
                );
                return self
                    .report(error.help(format!("assign its answer: `x = {}(…);`", name.text)));
            }
            let advice = match self.events.contains_key(name.text.as_str()) {
                true => format!("it is an event, so raise it: `raise {};`", name.text),
                false => format!(
                    "declare it in the machine, for the game to supply: `fn {}();`",
                    name.text
                ),
            };
            return self.unknown(
                "function",
                name,
                |this| this.functions.keys().chain(BUILTIN_FUNCTIONS).copied().collect(),
                &advice,
                Some(crate::Undeclared::Function { has_result }),
            );
        };
        self.refer(name.span, Symbol::Function(id));
        Some(id)
    }

    /// The parameters of an event or a function, unless their types are in error.
    pub(super) fn params_of(&self, callee: Symbol) -> Option<&[Param]> {
        match callee {
            _ if self.untyped.contains(&callee) => None,
            Symbol::Event(event) => Some(&self.chart()[event].params),
            Symbol::Function(function) => Some(&self.chart()[function].params),
            _ => None,
        }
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

    fn require_arity(&mut self, call: &Call, arity: usize, help: String) -> Option<()> {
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
        let mut first = self.numeric(scope, &call.args[0], &format!("`{}`", builtin.symbol()));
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
