//! The bodies of the chart's own functions.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Checker;
use super::steps::Site;
use crate::model::{Action, Body, Expr, ExprKind, Symbol};
use crate::syntax::ast::{self, Call, Name};
use crate::{Code, Diagnostic, StateId, limits};

/// Operations inside one another, in a function and those that it calls.
const MAX_HEIGHT: usize = 2 * limits::NESTING;

#[derive(Clone)]
pub(super) struct Checked {
    body: Arc<Body>,
    size: Size,
}

/// Of some code with its calls expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    operations: usize,
    height: usize,
}

impl Size {
    fn around(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self { operations: 1, height: 1 }, |all, part| Self {
            operations: all.operations + part.operations,
            height: all.height.max(part.height + 1),
        })
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_function(&mut self, index: usize, written: &'a ast::Signature) {
        let symbol = Symbol::OwnFunction(index);
        let Some(ast::Body { block, result }) = &written.body else { return };
        let failures = self.failures;
        let function = self.chart().own_functions[index].clone();
        let typed = |ty| (!self.untyped.contains(&symbol)).then_some(ty);
        let types = Vec::from_iter(function.params.iter().map(|param| typed(param.ty)));
        let wanted = function.result.and_then(typed);
        let scope = &mut self.scope(StateId::ROOT, &[]);
        scope.first_local = self.chart().locals;
        for (param, ty) in written.params.iter().zip(types) {
            self.bind(scope, &param.name, ty);
        }
        self.site = Site::Function;
        let actions = Vec::from_iter(block.actions.iter().filter_map(|it| self.action(scope, it)));
        let result = result.as_ref().and_then(|it| self.expr_of(scope, it, wanted));
        self.site = Site::Other;
        self.unbind(scope, 0);
        self.pending.remove(&symbol);
        let of_actions = actions.iter().map(|it| self.action_size(it));
        let size = Size::around(of_actions.chain(result.iter().map(|it| self.expr_size(it))));
        if size.height > MAX_HEIGHT {
            let message = format!(
                "with its calls expanded, `{}` is over the limit of {MAX_HEIGHT} levels",
                function.decl.name
            );
            let error = Diagnostic::error(Code::Limit, written.name.span, message);
            self.error(error.help("let fewer functions call one another"));
        }
        if self.failures == failures && !self.untyped.contains(&symbol) {
            let body =
                Body { name: function.decl.name, first_local: scope.first_local, actions, result };
            self.bodies[index] = Some(Checked { body: body.into(), size });
        }
    }

    /// The code that stands in for a `call` of `function`.
    pub(super) fn body_of(&mut self, function: Symbol, call: &Call) -> Option<Arc<Body>> {
        if self.pending.contains(&function) {
            let message = format!("the function `{}` reaches itself", call.name.text);
            let error = Diagnostic::error(Code::Cycle, call.name.span, message);
            return self.report(
                error.help("a chart has no recursion: leave that to a function of the game"),
            );
        }
        let Symbol::OwnFunction(index) = function else { return None };
        let Checked { body, size } = self.bodies[index].clone().or_else(|| self.fail_quietly())?;
        self.spend(size.operations, call.span)?;
        self.require_site_for(&body, call).map(|()| body)
    }

    fn body_size(&self, body: &Body) -> Size {
        let Some(&Symbol::OwnFunction(index)) = self.functions.get(body.name.as_str()) else {
            return Size::default();
        };
        self.bodies[index].as_ref().map(|it| it.size).unwrap_or_default()
    }

    fn expr_size(&self, expr: &Expr) -> Size {
        match &expr.kind {
            ExprKind::Inline(body, args) => {
                Size::around(args.iter().map(|it| self.expr_size(it)).chain([self.body_size(body)]))
            }
            _ => Size::around(expr.operands().into_iter().map(|it| self.expr_size(it))),
        }
    }

    fn action_size(&self, action: &Action) -> Size {
        let exprs = action.exprs().into_iter().map(|it| self.expr_size(it));
        match action {
            Action::Inline(body, _) => Size::around(exprs.chain([self.body_size(body)])),
            _ => {
                Size::around(exprs.chain(action.inner().into_iter().map(|it| self.action_size(it))))
            }
        }
    }
}

/// The values and the functions that some code names, apart from its own locals.
#[derive(Default)]
pub(super) struct FreeNames<'a> {
    pub values: Vec<&'a Name>,
    pub functions: Vec<&'a Name>,
    locals: BTreeSet<&'a str>,
}

impl<'a> FreeNames<'a> {
    pub fn function(&mut self, written: &'a ast::Signature) {
        self.locals.extend(written.params.iter().map(|param| param.name.text.as_str()));
        if let Some(body) = &written.body {
            body.block.actions.iter().for_each(|action| _ = self.action(action));
            body.result.iter().for_each(|result| self.expr(result));
        }
    }

    fn block(&mut self, block: &'a ast::Block) {
        for local in Vec::from_iter(block.actions.iter().filter_map(|action| self.action(action))) {
            self.locals.remove(local);
        }
    }

    /// Gives any name that the action makes a local.
    fn action(&mut self, action: &'a ast::Action) -> Option<&'a str> {
        match action {
            ast::Action::Let(binding) => {
                self.expr(&binding.value);
                return self.locals.insert(&binding.name.text).then_some(&binding.name.text);
            }
            ast::Action::Assign { target, value, .. } => {
                self.value(target);
                self.expr(value);
            }
            ast::Action::Call(call) => self.call(call),
            ast::Action::If { branches, otherwise } => {
                for (condition, block) in branches {
                    self.expr(condition);
                    self.block(block);
                }
                otherwise.iter().for_each(|block| self.block(block));
            }
            ast::Action::Post { event, delay, .. } => {
                event.args.iter().chain(delay).for_each(|it| self.expr(it));
            }
            ast::Action::Cancel(_) | ast::Action::Become(_) => {}
        }
        None
    }

    fn value(&mut self, name: &'a Name) {
        if !self.locals.contains(name.text.as_str()) {
            self.values.push(name);
        }
    }

    fn call(&mut self, call: &'a Call) {
        self.functions.push(&call.name);
        call.args.iter().for_each(|arg| self.expr(arg));
    }

    pub fn expr(&mut self, expr: &'a ast::Expr) {
        use ast::ExprKind::*;
        match &expr.kind {
            Name(name) => self.value(name),
            Path(path) => self.value(&path.segments[0]),
            Call(call) => self.call(call),
            Not(operand) | Negate(operand) | Cast(operand, _) => self.expr(operand),
            All(operands) | Any(operands) => operands.iter().for_each(|it| self.expr(it)),
            Arithmetic(first, rest) => {
                rest.iter().map(|it| &it.1).chain([&**first]).for_each(|it| self.expr(it));
            }
            Compare(_, left, right) => [left, right].into_iter().for_each(|it| self.expr(it)),
            If(branches, otherwise) => branches
                .iter()
                .flat_map(|(a, b)| [a, b])
                .chain([&**otherwise])
                .for_each(|it| self.expr(it)),
            Bool(_) | None | Number(_) | Variant(..) | In(_) => {}
        }
    }
}
