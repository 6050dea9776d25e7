//! Blocks of actions.

use super::Checker;
use super::scope::Scope;
use crate::model::{Action, Arithmetic, Block, Expr, ExprKind, Symbol};
use crate::syntax::RESERVED;
use crate::syntax::ast::{self, Name};
use crate::{Code, Diagnostic, StateId, Type, VarKind};

impl<'a> Checker<'a> {
    pub(super) fn block(
        &mut self,
        state: StateId,
        written: Option<&'a ast::Block>,
        payload: &[(&'a Name, Option<Type>)],
    ) -> Block {
        let Some(written) = written else { return Block::default() };
        let actions = self.actions(&mut self.scope(state, payload), written);
        Block { actions, span: Some(written.span) }
    }

    pub(super) fn actions(
        &mut self,
        scope: &mut Scope<'a>,
        written: &'a ast::Block,
    ) -> Vec<Action> {
        let outer_locals = scope.locals.len();
        let actions =
            written.actions.iter().filter_map(|action| self.action(scope, action)).collect();
        self.unbind(scope, outer_locals);
        actions
    }

    pub(super) fn bind(
        &mut self,
        scope: &mut Scope<'a>,
        name: &'a Name,
        ty: Option<Type>,
    ) -> usize {
        self.refuse_builtin("a value", name, RESERVED);
        let local = scope.bind(name, ty);
        self.out.chart.locals = self.chart().locals.max(local + 1);
        local
    }

    /// Ends the scope of all locals but the first `kept`.
    pub(super) fn unbind(&mut self, scope: &mut Scope<'a>, kept: usize) {
        for (name, is_read) in scope.locals.split_off(kept) {
            scope.bound.entry(&name.text).or_default().pop();
            if !is_read && !name.text.starts_with('_') {
                self.out.unread_lets.push(name.clone());
            }
        }
    }

    pub(super) fn action(
        &mut self,
        scope: &mut Scope<'a>,
        written: &'a ast::Action,
    ) -> Option<Action> {
        match written {
            ast::Action::Let(binding) => {
                let (ty, value) = self.binding(scope, binding);
                let local = self.bind(scope, &binding.name, ty);
                Some(Action::Let(local, value?))
            }
            ast::Action::Assign { target, op, value } => self.assignment(scope, target, *op, value),
            ast::Action::Call(call) => self.call_action(scope, call),
            ast::Action::Become(preset) => self.become_preset(preset),
            ast::Action::If { branches, otherwise } => {
                let mut lowered = Vec::new();
                for (condition, block) in branches {
                    let condition = self.expr_of(scope, condition, Some(Type::Bool));
                    lowered.push(condition.zip(Some(self.actions(scope, block))));
                }
                let otherwise =
                    otherwise.as_ref().map(|block| self.actions(scope, block)).unwrap_or_default();
                Some(Action::If(lowered.into_iter().collect::<Option<_>>()?, otherwise))
            }
            ast::Action::Post { queue, event: call, delay } => {
                let event = self.named_event(&call.name);
                let payload = self.arguments(scope, call, event.map(Symbol::Event));
                match delay.as_ref().map(|delay| self.duration(scope, delay)) {
                    Some(delay) => Some(Action::Delay(event?, payload?, delay?)),
                    None => Some(Action::Post(*queue, event?, payload?)),
                }
            }
            ast::Action::Cancel(name) => self.named_event(name).map(Action::Cancel),
        }
    }

    pub(super) fn assignment(
        &mut self,
        scope: &mut Scope<'a>,
        name: &Name,
        op: Option<Arithmetic>,
        value: &ast::Expr,
    ) -> Option<Action> {
        let mut target = self.read(scope, name);
        if let (Some(op), Some(ty)) = (op, target.as_ref().map(|target| target.ty)) {
            target = self.require_number(ty, name.span, &format!("`{}=`", op.symbol())).and(target);
        }
        let wanted = target.as_ref().map(|target| target.ty);
        target.iter().for_each(|it| {
            self.note_time(
                it,
                self.names_a_time(scope, name) || op.is_none() && self.is_time(scope, value),
            );
        });
        let scales = matches!(op, Some(Arithmetic::Mul | Arithmetic::Div));
        let value = match wanted {
            Some(Type::I32) if !scales && self.names_a_time(scope, name) => {
                self.duration(scope, value)
            }
            _ => self.expr_of(scope, value, wanted),
        };
        let target = target?;
        let value = value?;
        let value = match op {
            Some(op) => Expr {
                ty: target.ty,
                kind: ExprKind::Arithmetic(target.clone().into(), vec![(op, value)]),
            },
            None => value,
        };
        let (what, help) = match target.kind {
            ExprKind::Var(var) if self.chart()[var].kind != VarKind::Declared => {
                ("an argument", format!("copy it to a `var`: `var copy = {};`", name.text))
            }
            ExprKind::Var(var) => return Some(Action::SetVar(var, value)),
            ExprKind::Local(index) => return Some(Action::SetLocal(index, value)),
            ExprKind::Param(_) => {
                ("part of the event", format!("copy it first: `let {0} = {0};`", name.text))
            }
            _ if self.site == super::steps::Site::Test => ("a constant", "give it that value in a preset, and write `as` and the preset after the test's name".to_owned()),
_ => ("a constant", "declare it with `var`".to_owned()),
        };
        let message = format!("`{}` is {what}, so it cannot be changed", name.text);
        self.report(Diagnostic::error(Code::Constant, name.span, message).help(help))
    }
}
