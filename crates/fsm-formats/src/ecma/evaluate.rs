//! Finds what an expression stands for, by putting constants and helper functions in the place of their names.

use std::collections::{HashMap, HashSet};

use fsm_chart::Span;
use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, BinaryExpression, ChainElement, Expression,
    LogicalExpression, MemberExpression, ObjectExpression, ObjectPropertyKind, PropertyKey,
    PropertyKind, TemplateLiteral,
};
use oxc_span::GetSpan;

use super::scopes::Scope;
use super::{Expr, Kind, Operator, Property, ScopeId, Value, span};

/// Constants that are made of one another can stand for far more than their text.
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 300;
const MAX_TEXT_LENGTH: usize = 10_000;

#[derive(Default)]
pub struct Evaluator<'a> {
    pub(super) scopes: Vec<Scope<'a>>,
    /// Variables that are written to somewhere, and so are no constants.
    pub assigned: HashSet<&'a str>,
    /// Whether a name that is not declared is a variable of the chart, as in SCXML.
    pub(super) has_global_variables: bool,
    /// The functions whose bodies are being followed.
    pub(super) calling: Vec<Span>,
    /// The computed keys that were taken to be their own names.
    pub guessed_keys: Vec<Span>,
    steps: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    /// Whether it has given up, so that its values are not to be trusted.
    pub fn is_exhausted(&self) -> bool {
        self.steps > MAX_STEPS
    }

    pub(super) fn spend(&mut self, steps: usize) {
        self.steps += steps;
    }

    pub fn evaluate(&mut self, expression: &'a Expression<'a>, scope: ScopeId) -> Value<'a> {
        self.spend(1);
        if self.is_exhausted() || self.depth > MAX_DEPTH {
            return Value::new(Kind::Unknown, span(expression.span()));
        }
        self.depth += 1;
        let value = self.evaluate_bare(expression.get_inner_expression(), scope);
        self.depth -= 1;
        value
    }

    fn evaluate_bare(&mut self, expression: &'a Expression<'a>, scope: ScopeId) -> Value<'a> {
        let place = span(expression.span());
        let kind = match expression {
            Expression::BooleanLiteral(it) => Kind::Formula(Expr::Bool(it.value)),
            Expression::NullLiteral(_) => Kind::Undefined,
            // `010` is eight only in sloppy ECMAScript.
            Expression::NumericLiteral(it)
                if it.raw.is_some_and(|raw| matches!(raw.as_bytes(), [b'0', b'0'..=b'9', ..])) =>
            {
                Kind::Unknown
            }
            Expression::NumericLiteral(it) => {
                let is_whole =
                    it.value.fract() == 0.0 && !it.raw.is_some_and(|raw| raw.contains('.'));
                Expr::number(it.value, is_whole).map_or(Kind::Unknown, Kind::Formula)
            }
            Expression::StringLiteral(it) => Kind::Text(it.value.to_string()),
            Expression::TemplateLiteral(it) => {
                self.template(it, scope).map_or(Kind::Unknown, Kind::Text)
            }
            Expression::Identifier(it) => return self.identifier(it.name.as_str(), place, scope),
            Expression::ArrayExpression(it) => self.list(it, scope),
            Expression::ObjectExpression(it) => self.object(it, scope),
            Expression::ArrowFunctionExpression(it) => Self::arrow(it, scope),
            Expression::FunctionExpression(it) => Self::function(it, scope),
            Expression::CallExpression(it) => return self.call(it, scope),
            Expression::UnaryExpression(it) => {
                let operand = self.evaluate(&it.argument, scope);
                match it.operator.as_str() {
                    "!" => Kind::applying(Operator::Not, &[operand]),
                    "-" => Kind::applying(Operator::Negate, &[operand]),
                    "void" => Kind::Undefined,
                    _ => Kind::Unknown,
                }
            }
            Expression::BinaryExpression(it) => self.binary(it, scope),
            Expression::LogicalExpression(it) => return self.logical(it, scope),
            Expression::ConditionalExpression(it) => {
                let [test, yes, no] =
                    [&it.test, &it.consequent, &it.alternate].map(|it| self.evaluate(it, scope));
                return choice(test, yes, no, place);
            }
            // Compilers call an import as `(0, xstate.assign)(…)`.
            Expression::SequenceExpression(it)
                if let [Expression::NumericLiteral(_), last] = &it.expressions[..] =>
            {
                return self.evaluate(last, scope);
            }
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => return self.call(call, scope),
                chain if let Some(member) = chain.as_member_expression() => {
                    return self.member(member, scope);
                }
                _ => Kind::Unknown,
            },
            _ if let Some(member) = expression.as_member_expression() => {
                return self.member(member, scope);
            }
            _ => Kind::Unknown,
        };
        Value::new(kind, place)
    }

    fn identifier(&mut self, name: &'a str, place: Span, scope: ScopeId) -> Value<'a> {
        let value = match self.look_up(name, scope) {
            Some(value) if matches!(*value.kind, Kind::Foreign(_) | Kind::Unknown) => {
                Value { span: place, ..value }
            }
            Some(value) => value,
            None if name == "undefined" => Value::new(Kind::Undefined, place),
            None if self.has_global_variables => {
                Value::new(Kind::Formula(Expr::Variable(name.into())), place)
            }
            None => Value::new(Kind::Foreign(name), place),
        };
        Value { alias: Some(name), ..value }
    }

    fn member(&mut self, member: &'a MemberExpression<'a>, scope: ScopeId) -> Value<'a> {
        let place = span(member.span());
        let object = self.evaluate(member.object(), scope);
        if let Kind::Object(properties) = &*object.kind {
            self.spend(properties.len() / 64);
        }
        let name = member.static_property_name();
        let key = match member {
            MemberExpression::ComputedMemberExpression(it) => {
                Some(self.evaluate(&it.expression, scope))
                    .filter(|it| !matches!(*it.kind, Kind::Foreign(_)))
                    .and_then(|it| it.key())
            }
            _ => name.map(str::to_owned),
        };
        key.map_or_else(|| Value::new(Kind::Unknown, place), |key| object.member(&key, name, place))
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>, scope: ScopeId) -> Option<String> {
        let mut text = String::new();
        for (at, piece) in template.quasis.iter().enumerate() {
            text += &piece.value.cooked?;
            if let Some(inserted) = template.expressions.get(at) {
                text += &self
                    .evaluate(inserted, scope)
                    .key()
                    .filter(|_| text.len() <= MAX_TEXT_LENGTH)?;
            }
        }
        Some(text).filter(|it| template.expressions.is_empty() || it.len() <= MAX_TEXT_LENGTH)
    }

    /// A spread that cannot be followed stays as one item.
    fn list(&mut self, list: &'a ArrayExpression<'a>, scope: ScopeId) -> Kind<'a> {
        let mut items = Vec::new();
        for element in &list.elements {
            if let ArrayExpressionElement::SpreadElement(spread) = element {
                let spread = self.evaluate(&spread.argument, scope);
                match &*spread.kind {
                    Kind::List(more) => {
                        self.spend(more.len());
                        items.extend(more.iter().cloned());
                    }
                    _ => items.push(spread),
                }
            }
            items.extend(element.as_expression().map(|it| self.evaluate(it, scope)));
        }
        Kind::List(items)
    }

    fn object(&mut self, object: &'a ObjectExpression<'a>, scope: ScopeId) -> Kind<'a> {
        let mut properties: Vec<Property> = Vec::new();
        let mut places = HashMap::new();
        for property in object.properties.iter().flat_map(|it| self.properties(it, scope)) {
            let next = properties.len();
            match property.key.clone().map(|key| *places.entry(key).or_insert(next)) {
                Some(earlier) if earlier < next => properties[earlier] = property,
                _ => properties.push(property),
            }
        }
        Kind::Object(properties)
    }

    fn properties(
        &mut self,
        written: &'a ObjectPropertyKind<'a>,
        scope: ScopeId,
    ) -> Vec<Property<'a>> {
        let property = match written {
            ObjectPropertyKind::ObjectProperty(property) => property,
            ObjectPropertyKind::SpreadProperty(spread) => {
                let value = self.evaluate(&spread.argument, scope);
                return match &*value.kind {
                    Kind::Object(more) => {
                        self.spend(more.len());
                        more.clone()
                    }
                    // `{ ...context, n: 1 }` changes only `n`.
                    Kind::Undefined
                    | Kind::Formula(Expr::Bool(_))
                    | Kind::Context
                    | Kind::FirstArgument => Vec::new(),
                    _ => vec![Property { key: None, key_span: span(spread.span), value }],
                };
            }
        };
        let key_span = span(property.key.span());
        let key = match &property.key {
            PropertyKey::StaticIdentifier(name) => Some(name.name.to_string()),
            computed => computed.as_expression().and_then(|it| {
                let value = self.evaluate(it, scope);
                self.guessed_keys
                    .extend(matches!(*value.kind, Kind::Foreign(_)).then_some(key_span));
                value.key()
            }),
        };
        let value = match property.kind {
            PropertyKind::Init => self.evaluate(&property.value, scope),
            _ => Value::new(Kind::Unknown, span(property.span)),
        };
        vec![Property { key, key_span, value }]
    }

    fn binary(&mut self, binary: &'a BinaryExpression<'a>, scope: ScopeId) -> Kind<'a> {
        let operands = [&binary.left, &binary.right].map(|it| self.evaluate(it, scope));
        let operator = match binary.operator.as_str() {
            "+" if operands.iter().any(|it| matches!(*it.kind, Kind::Text(_))) => {
                let joined = operands.iter().map(Value::key).collect::<Option<String>>();
                return joined
                    .filter(|it| it.len() <= MAX_TEXT_LENGTH)
                    .map_or(Kind::Unknown, Kind::Text);
            }
            "==" | "===" => Operator::Compare("=="),
            "!=" | "!==" => Operator::Compare("!="),
            symbol @ ("<" | "<=" | ">" | ">=") => Operator::Compare(symbol),
            symbol @ ("+" | "-" | "*" | "/" | "%") => Operator::Arithmetic(symbol),
            _ => return Kind::Unknown,
        };
        Kind::applying(operator, &operands)
    }

    fn logical(&mut self, logical: &'a LogicalExpression<'a>, scope: ScopeId) -> Value<'a> {
        let [left, right] = [&logical.left, &logical.right].map(|it| self.evaluate(it, scope));
        let is_formula = left.formula().is_some() && right.formula().is_some();
        match (logical.operator.as_str(), left.is_truthy()) {
            (symbol @ ("&&" | "||"), _) if is_formula => Value::new(
                Kind::applying(Operator::Logic(symbol), &[left, right]),
                span(logical.span),
            ),
            ("??", _) if matches!(*left.kind, Kind::Undefined) => right,
            ("&&", Some(true)) | ("||", Some(false)) => right,
            (_, Some(_)) => left,
            _ => Value::new(Kind::Unknown, span(logical.span)),
        }
    }
}

pub(super) fn choice<'a>(test: Value<'a>, yes: Value<'a>, no: Value<'a>, place: Span) -> Value<'a> {
    match test.is_truthy() {
        Some(true) => yes,
        Some(false) => no,
        None => Value::new(Kind::applying(Operator::If, &[test, yes, no]), place),
    }
}
