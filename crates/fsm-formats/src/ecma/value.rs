//! What is known of an expression's value.

use std::rc::Rc;

use fsm_chart::Span;
use oxc_ast::ast::{Expression, FormalParameters, Statement};

use super::{Expr, Operator, ScopeId};

#[derive(Clone)]
pub struct Value<'a> {
    pub kind: Rc<Kind<'a>>,
    /// Where it is spelt out.
    pub span: Span,
    /// The constant or the member by which it was last reached.
    pub alias: Option<&'a str>,
}

pub enum Kind<'a> {
    /// Or `null`.
    Undefined,
    Formula(Expr),
    Text(String),
    List(Vec<Value<'a>>),
    Object(Vec<Property<'a>>),
    Function(Closure<'a>),
    /// An import or a global, by the last name on the way to it.
    Foreign(&'a str),
    /// The result of calling such a one.
    Call(&'a str, Vec<Value<'a>>),
    /// What XState passes first: `{ context, event }`, or before version 5 the context itself.
    FirstArgument,
    /// What it passes second: the `params`, or before version 5 the event.
    SecondArgument,
    Context,
    Event,
    Unknown,
}

#[derive(Clone)]
pub struct Property<'a> {
    /// `None` for a spread or a computed key that cannot be followed.
    pub key: Option<String>,
    pub key_span: Span,
    pub value: Value<'a>,
}

#[derive(Clone, Copy)]
pub struct Closure<'a> {
    pub params: &'a FormalParameters<'a>,
    pub body: Body<'a>,
    pub scope: ScopeId,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Expression(&'a Expression<'a>),
    Statements(&'a [Statement<'a>]),
}

impl<'a> Value<'a> {
    pub fn new(kind: Kind<'a>, span: Span) -> Self {
        Self { kind: Rc::new(kind), span, alias: None }
    }

    pub fn formula(&self) -> Option<Expr> {
        match &*self.kind {
            Kind::Formula(expr) => Some(expr.clone()),
            Kind::SecondArgument => Some(Expr::Param(String::new())),
            _ => None,
        }
    }

    /// What it is as a key. A member of an enum from another file most likely holds its own name.
    pub fn key(&self) -> Option<String> {
        match &*self.kind {
            Kind::Text(text) => Some(text.clone()),
            Kind::Formula(expr) => expr.constant().map(|number| number.to_string()),
            Kind::Foreign(name) => Some((*name).to_owned()),
            _ => None,
        }
    }

    pub fn is_truthy(&self) -> Option<bool> {
        match &*self.kind {
            Kind::Undefined => Some(false),
            Kind::Formula(Expr::Bool(flag)) => Some(*flag),
            Kind::Text(text) => Some(!text.is_empty()),
            Kind::List(_) | Kind::Object(_) | Kind::Function(_) => Some(true),
            _ => None,
        }
    }

    /// Its member `key`, which is `name` if that is written after a dot.
    pub fn member(&self, key: &str, name: Option<&'a str>, span: Span) -> Self {
        let kind = match (&*self.kind, key) {
            (Kind::Object(properties), _) => {
                match properties.iter().rfind(|it| it.key.as_deref().is_none_or(|it| it == key)) {
                    Some(Property { key: Some(_), value, .. }) => {
                        return Self { alias: name, ..value.clone() };
                    }
                    Some(_) => Kind::Unknown,
                    None => Kind::Undefined,
                }
            }
            (Kind::FirstArgument, "context") => Kind::Context,
            (Kind::FirstArgument, "event") => Kind::Event,
            (Kind::FirstArgument | Kind::Context, _) => Kind::Formula(Expr::Variable(key.into())),
            (Kind::Event | Kind::SecondArgument, "type") => Kind::Unknown,
            (Kind::Event, _) => Kind::Formula(Expr::Field(key.into())),
            (Kind::SecondArgument, _) => Kind::Formula(Expr::Param(key.into())),
            (Kind::Foreign(_) | Kind::Call(..), _) => name.map_or(Kind::Unknown, Kind::Foreign),
            _ => Kind::Unknown,
        };
        Self { alias: name, ..Self::new(kind, span) }
    }
}

impl Kind<'_> {
    pub fn applying(operator: Operator, operands: &[Value]) -> Self {
        let operands = operands.iter().map(Value::formula).collect::<Option<_>>();
        operands.and_then(|it| Expr::apply(operator, it)).map_or(Self::Unknown, Self::Formula)
    }
}
