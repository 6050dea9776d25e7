//! What a call gives, where the function only names values and returns one.

use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, CallExpression, Expression, Function, Statement,
};

use super::evaluate::choice;
use super::value::{Body, Closure};
use super::{Evaluator, Expr, Kind, Operator, ScopeId, Value, span};

/// Each takes a level of recursion.
const MAX_BRANCHES: usize = 64;

impl<'a> Evaluator<'a> {
    pub(super) fn function(function: &'a Function<'a>, scope: ScopeId) -> Kind<'a> {
        let body = function.body.as_ref().filter(|_| !function.r#async && !function.generator);
        body.map_or(Kind::Unknown, |body| {
            Kind::Function(Closure {
                params: &function.params,
                body: Body::Statements(&body.statements),
                scope,
            })
        })
    }

    pub(super) fn arrow(arrow: &'a ArrowFunctionExpression<'a>, scope: ScopeId) -> Kind<'a> {
        let body = match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => Some(Body::Statements(&body.statements)),
            other => other.as_expression().map(Body::Expression),
        };
        body.filter(|_| !arrow.r#async).map_or(Kind::Unknown, |body| {
            Kind::Function(Closure { params: &arrow.params, body, scope })
        })
    }

    pub(super) fn call(&mut self, call: &'a CallExpression<'a>, scope: ScopeId) -> Value<'a> {
        let place = span(call.span);
        let written =
            call.arguments.iter().map(|it| it.as_expression()).collect::<Option<Vec<_>>>();
        let Some(written) = written else { return Value::new(Kind::Unknown, place) };
        let arguments = Vec::from_iter(written.into_iter().map(|it| self.evaluate(it, scope)));
        if let Some(kind) = self.built_in(&call.callee, &arguments) {
            return Value::new(kind, place);
        }
        let callee = self.evaluate(&call.callee, scope);
        match (&*callee.kind, &arguments[..]) {
            (Kind::Foreign("freeze" | "createStateConfig" | "createAction"), [same]) => {
                same.clone()
            }
            (&Kind::Foreign(name), _) => Value::new(Kind::Call(name, arguments), place),
            _ => match self.apply(&callee, &arguments) {
                // Its text says nothing of the arguments, so such a result is known by the call.
                result
                    if matches!(
                        *result.kind,
                        Kind::Unknown | Kind::Function(_) | Kind::Call(..)
                    ) =>
                {
                    Value { span: place, alias: None, ..result }
                }
                result => result,
            },
        }
    }

    fn built_in(&self, callee: &Expression, arguments: &[Value<'a>]) -> Option<Kind<'a>> {
        let is_math = |name| callee.is_specific_member_access("Math", name);
        let extreme = ["min", "max"].into_iter().find(|name| is_math(name));
        Some(match (arguments, extreme) {
            ([_], _) if is_math("abs") => Kind::applying(Operator::Abs, arguments),
            ([first, _, ..], Some(name)) => {
                let result = arguments[1..].iter().try_fold(first.formula()?, |left, right| {
                    Expr::apply(Operator::Extreme(name), vec![left, right.formula()?])
                });
                Kind::Formula(result?)
            }
            ([id], _) if self.has_global_variables && callee.is_specific_id("In") => {
                match &*id.kind {
                    Kind::Text(id) | Kind::Formula(Expr::Variable(id)) => {
                        Kind::Formula(Expr::In(id.clone()))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// What `function` returns when XState calls it.
    pub fn result_for_xstate(&mut self, function: &Value<'a>) -> Value<'a> {
        let arguments =
            [Kind::FirstArgument, Kind::SecondArgument].map(|it| Value::new(it, function.span));
        self.apply(function, &arguments)
    }

    fn apply(&mut self, function: &Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        let unknown = Value::new(Kind::Unknown, function.span);
        let &Kind::Function(Closure { params, body, scope }) = &*function.kind else {
            return unknown;
        };
        if params.rest.is_some() || self.calling.contains(&span(params.span)) {
            return unknown;
        }
        self.calling.push(span(params.span));
        let scope = self.add_scope(Some(scope));
        for (at, param) in params.items.iter().enumerate() {
            let given =
                arguments.get(at).filter(|it| !matches!(*it.kind, Kind::Undefined)).cloned();
            let value = given.or_else(|| Some(self.evaluate(param.initializer.as_ref()?, scope)));
            let value = value.unwrap_or_else(|| Value::new(Kind::Undefined, span(param.span)));
            self.bind(scope, &param.pattern, &value);
        }
        let result = match body {
            Body::Expression(expression) => Some(self.evaluate(expression, scope)),
            Body::Statements(statements) => {
                self.declare_all(scope, statements);
                self.returned(statements, scope, 0)
            }
        };
        self.calling.pop();
        result.unwrap_or(unknown)
    }

    /// `None` unless every way through `statements` returns, and does nothing else.
    fn returned(
        &mut self,
        statements: &'a [Statement<'a>],
        scope: ScopeId,
        branches: usize,
    ) -> Option<Value<'a>> {
        let is_idle = |statement: &Statement| match statement {
            Statement::VariableDeclaration(_)
            | Statement::FunctionDeclaration(_)
            | Statement::EmptyStatement(_) => true,
            // It narrows the event's type.
            Statement::ExpressionStatement(it) => {
                matches!(&it.expression, Expression::CallExpression(call) if call.callee_name() == Some("assertEvent"))
            }
            _ => false,
        };
        let first =
            statements.iter().position(|it| !is_idle(it)).filter(|_| branches < MAX_BRANCHES)?;
        let (statement, rest) = statements[first..].split_first()?;
        match statement {
            Statement::ReturnStatement(it) => Some(self.evaluate(it.argument.as_ref()?, scope)),
            Statement::BlockStatement(block) => {
                let scope = self.add_scope(Some(scope));
                self.declare_all(scope, &block.body);
                self.returned(&block.body, scope, branches + 1)
            }
            Statement::IfStatement(it) => {
                let test = self.evaluate(&it.test, scope);
                let yes =
                    self.returned(std::slice::from_ref(&it.consequent), scope, branches + 1)?;
                let otherwise = it.alternate.as_ref().map_or(rest, std::slice::from_ref);
                let no = self.returned(otherwise, scope, branches + 1)?;
                Some(choice(test, yes, no, span(it.span)))
            }
            _ => None,
        }
    }
}
