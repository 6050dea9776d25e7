//! Finds the machine in a script, and gives its config as if it had been JSON.

use fsm_chart::Span;
use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, Program, SimpleAssignmentTarget};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::value::{Document, Json, Limits, Member, Value, Warning};
use crate::ecma::{self, Evaluator, Expr, Kind, ScopeId};
use crate::{ImportFailure, past_limit, refusal};

const ANOTHER_MACHINE: Warning =
    ("only the first machine is imported, so this one is left out", "copy it to a file of its own");
const NOT_FOLLOWED: Warning = (
    "this is only known when the script runs, so it is left out",
    "write it out here, or as a constant of this file",
);
const GUESSED_KEY: Warning = (
    "a key that comes from another file is taken to be its own last name",
    "check the names of the states and events",
);

pub fn read<'t>(text: &'t str, extension: &str) -> Result<Document<'t>, ImportFailure> {
    ecma::with_program(text, extension, |program| document(text, program))
}

fn document<'t, 'a>(
    text: &'t str,
    program: &'a Program<'a>,
) -> Result<Document<'t>, ImportFailure> {
    let mut finder = Finder::default();
    finder.visit_program(program);
    let Finder { mut evaluator, mut calls, .. } = finder;
    calls.sort_by_key(|(call, _)| call.arguments.first().map(|it| it.span().start));
    let machines = Vec::from_iter(calls.iter().filter_map(|&(call, scope)| {
        let config = evaluator.evaluate(call.arguments.first()?.as_expression()?, scope);
        matches!(callee_name(call)?, "createMachine" | "Machine").then_some((call, scope, config))
    }));
    let first = machines.iter().position(|(.., config)| matches!(*config.kind, Kind::Object(_)));
    let Some((call, scope, config)) = first.map(|at| &machines[at]) else {
        return Err(match machines.first() {
            Some((.., config)) => refusal(
                config.span,
                "this machine's config is only known when the script runs",
                NOT_FOLLOWED.1,
            ),
            None => refusal(
                Span::at(0),
                "there is no XState machine in this script",
                "give the file that calls `createMachine`",
            ),
        });
    };

    let receiver =
        call.callee.as_member_expression().map(|it| evaluator.evaluate(it.object(), *scope));
    let mut implementations = match receiver.as_ref().map(|it| &*it.kind) {
        Some(Kind::Call("setup", arguments)) => arguments.clone(),
        _ => Vec::new(),
    };
    let provides = calls.iter().filter(|(other, _)| {
        other.callee.as_member_expression().is_some_and(|it| it.object().span() == call.span)
    });
    let more = call
        .arguments
        .get(1)
        .into_iter()
        .chain(provides.filter_map(|(it, _)| it.arguments.first()));
    implementations
        .extend(more.filter_map(|it| Some(evaluator.evaluate(it.as_expression()?, *scope))));

    let mut converter = Converter {
        text,
        evaluator,
        limits: Limits::default(),
        holes: Vec::new(),
        is_in_function: false,
    };
    let root = converter.json(config, 0)?;
    let holes = std::mem::take(&mut converter.holes);
    let implementations =
        implementations.iter().map(|it| converter.json(it, 0)).collect::<Result<_, _>>()?;
    if converter.evaluator.is_exhausted() {
        let message = "following this script's constants is over the limit of 2,000,000 steps";
        return Err(past_limit(Span::at(config.span.start), message, "write the config out"));
    }
    let others = machines.iter().enumerate().filter(|&(at, _)| Some(at) != first);
    let warnings = (others
        .map(|(_, (call, ..))| (Span::at(call.callee.span().end as usize), ANOTHER_MACHINE)))
    .chain(holes.into_iter().map(|it| (it, NOT_FOLLOWED)))
    .chain(converter.evaluator.guessed_keys.first().map(|&it| (it, GUESSED_KEY)));
    Ok(Document {
        root,
        implementations,
        warnings: warnings.collect(),
        is_before_v5: callee_name(call) == Some("Machine"),
    })
}

fn callee_name<'a>(call: &CallExpression<'a>) -> Option<&'a str> {
    let callee = match call.callee.get_inner_expression() {
        Expression::SequenceExpression(parts) => parts.expressions.last()?,
        callee => callee,
    };
    match callee {
        Expression::Identifier(name) => Some(name.name.as_str()),
        _ => callee.as_member_expression()?.static_property_name(),
    }
}

/// Gathers the calls that make a machine or give it implementations, each with the names that it sees.
#[derive(Default)]
struct Finder<'a> {
    evaluator: Evaluator<'a>,
    open: Vec<ScopeId>,
    calls: Vec<(&'a CallExpression<'a>, ScopeId)>,
}

impl Finder<'_> {
    fn open_scope(&mut self) -> ScopeId {
        let scope = self.evaluator.add_scope(self.open.last().copied());
        self.open.push(scope);
        scope
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let (params, statements) = match node {
            AstKind::Program(it) => (None, &it.body[..]),
            AstKind::BlockStatement(it) => (None, &it.body[..]),
            AstKind::FunctionBody(it) => (None, &it.statements[..]),
            AstKind::Function(it) => (Some(&it.params), &[][..]),
            AstKind::ArrowFunctionExpression(it) => (Some(&it.params), &[][..]),
            AstKind::CallExpression(call) => {
                if let Some("createMachine" | "Machine" | "provide" | "withConfig") =
                    callee_name(call)
                {
                    self.calls.extend(self.open.last().map(|&scope| (call, scope)));
                }
                return;
            }
            _ => return,
        };
        let scope = self.open_scope();
        params.into_iter().for_each(|params| self.evaluator.declare_params(scope, params));
        self.evaluator.declare_all(scope, statements);
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        use AstKind::{ArrowFunctionExpression, BlockStatement, Function, FunctionBody, Program};
        if let Program(_)
        | BlockStatement(_)
        | FunctionBody(_)
        | Function(_)
        | ArrowFunctionExpression(_) = node
        {
            self.open.pop();
        }
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        let objects = std::iter::successors(target.as_member_expression(), |it| {
            it.object().as_member_expression()
        });
        let name = match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => Some(it.name),
            _ => objects.last().and_then(|it| Some(it.object().get_identifier_reference()?.name)),
        };
        self.evaluator.assigned.extend(name.map(|it| it.as_str()));
        walk::walk_simple_assignment_target(self, target);
    }
}

struct Converter<'t, 'a> {
    text: &'t str,
    evaluator: Evaluator<'a>,
    limits: Limits,
    /// The spreads and computed keys that could not be followed.
    holes: Vec<Span>,
    is_in_function: bool,
}

impl<'t, 'a> Converter<'t, 'a> {
    fn json(&mut self, written: &ecma::Value<'a>, depth: usize) -> Result<Json<'t>, ImportFailure> {
        self.limits.count(written.span, depth)?;
        let holes = self.holes.len();
        let mut value = match &*written.kind {
            Kind::Undefined => Value::Null,
            Kind::Formula(Expr::Bool(flag)) => Value::Bool(*flag),
            Kind::Formula(expr) if let Some(number) = expr.constant() => {
                let has_fraction = expr.parts().any(|it| matches!(it, Expr::Float(_)));
                Value::Number(
                    if has_fraction { format!("{number:?}") } else { number.to_string() }.into(),
                )
            }
            Kind::Text(text) => Value::Text(text.clone().into()),
            Kind::Foreign(name) => Value::Foreign((*name).to_owned()),
            Kind::List(items) => Value::List(
                items.iter().map(|it| self.json(it, depth + 1)).collect::<Result<_, _>>()?,
            ),
            Kind::Object(properties) => Value::Object(self.members(properties, depth + 1)?),
            Kind::Function(_) if !self.is_in_function => {
                let result = self.evaluator.result_for_xstate(written);
                self.is_in_function = true;
                let result = self.json(&result, depth + 1)?;
                self.is_in_function = false;
                Value::Function(result.into())
            }
            Kind::Call(name, arguments) => {
                self.built_in(name, arguments, written.span, depth + 1)?
            }
            _ => written.formula().map_or(Value::Code, Value::Formula),
        };
        // An action is all there, or else the game's.
        if self.holes.len() > holes && matches!(*written.kind, Kind::Call(..)) {
            self.holes.truncate(holes);
            value = Value::Code;
        }
        let alias = written.alias.map(str::to_owned);
        Ok(Json { value, source: &self.text[written.span.range()], span: written.span, alias })
    }

    fn members(
        &mut self,
        properties: &[ecma::Property<'a>],
        depth: usize,
    ) -> Result<Vec<Member<'t>>, ImportFailure> {
        let mut members = Vec::new();
        for ecma::Property { key, key_span, value } in properties {
            match key {
                Some(key) => {
                    members.push(Member::new(key.clone(), *key_span, self.json(value, depth)?)?);
                }
                None => self.holes.push(*key_span),
            }
        }
        Ok(members)
    }

    /// The object that JSON has for one of XState's own actions and guards.
    fn built_in(
        &mut self,
        name: &str,
        arguments: &[ecma::Value<'a>],
        span: Span,
        depth: usize,
    ) -> Result<Value<'t>, ImportFailure> {
        let key = match name {
            "assign" => "assignment",
            "raise" | "send" => "event",
            "cancel" => "sendId",
            "and" | "or" | "not" => "guards",
            "stateIn" => "stateValue",
            "log" => "message",
            _ => return Ok(Value::Code),
        };
        let ty = Json {
            value: Value::Text(format!("xstate.{name}").into()),
            source: "",
            span,
            alias: None,
        };
        let mut members = vec![Member::new("type".into(), span, ty)?];
        if let Some(first) = arguments.first() {
            members.push(Member::new(key.into(), span, self.json(first, depth)?)?);
        }
        match arguments.get(1).map(|it| &*it.kind) {
            Some(Kind::Object(options)) => members.extend(self.members(options, depth)?),
            Some(_) if name != "log" => return Ok(Value::Code),
            _ => {}
        }
        Ok(Value::Object(members))
    }
}
