//! A declaration in the parts that a form shows: its types and its value.

use std::fmt;

use fsm_chart::model::Symbol;
use fsm_chart::syntax::ast::{self, ItemKind};
use fsm_chart::{Chart, Type};

use super::Document;

/// A type as a designer knows it. A duration is an `i32` of ticks that is written in seconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueType {
    Bool,
    Integer,
    Number,
    Duration,
    Id,
    Enum(String),
}

impl ValueType {
    /// Those that `chart` has.
    pub fn all(chart: &Chart) -> Vec<Self> {
        let enums = chart.enum_ids().filter(|&it| chart.is_declared(Symbol::Enum(it)));
        let enums = enums.map(|it| Self::Enum(chart[it].decl.name.clone()));
        [Self::Bool, Self::Integer, Self::Number, Self::Duration, Self::Id]
            .into_iter()
            .chain(enums)
            .collect()
    }

    pub fn named(written: &str) -> Self {
        match written {
            "bool" => Self::Bool,
            "i32" => Self::Integer,
            "f32" => Self::Number,
            "id" => Self::Id,
            name => Self::Enum(name.to_owned()),
        }
    }

    pub fn of(chart: &Chart, ty: Type) -> Self {
        Self::named(chart.type_name(ty))
    }

    /// As a chart has it.
    pub fn written(&self) -> &str {
        match self {
            Self::Bool => "bool",
            Self::Integer | Self::Duration => "i32",
            Self::Number => "f32",
            Self::Id => "id",
            Self::Enum(name) => name,
        }
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Bool => "yes or no",
            Self::Integer => "whole number",
            Self::Number => "number",
            Self::Duration => "duration",
            Self::Id => "entity",
            Self::Enum(name) => name,
        }
    }

    /// A value of it that is as near to `old` as can be.
    pub fn convert(&self, chart: &Chart, old: Option<&Literal>) -> Literal {
        let number = match old {
            Some(&Literal::Integer(it)) => Some(f64::from(it)),
            Some(&(Literal::Number(it) | Literal::Seconds(it))) => Some(it),
            _ => None,
        };
        match self {
            Self::Bool => Literal::Bool(false),
            Self::Integer => Literal::Integer(number.unwrap_or(0.0).round() as i32),
            Self::Number => Literal::Number(number.unwrap_or(0.0)),
            Self::Duration => Literal::Seconds(number.filter(|&it| it > 0.0).unwrap_or(1.0)),
            Self::Id => Literal::NoId,
            Self::Enum(name) => {
                let first = chart
                    .enums
                    .iter()
                    .find(|it| it.decl.name == *name)
                    .and_then(|it| it.variants.first());
                Literal::Variant(name.clone(), first.map(|it| it.name.clone()).unwrap_or_default())
            }
        }
    }
}

/// A value that is written out, and not computed. It prints as a chart has it.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Integer(i32),
    Number(f64),
    Seconds(f64),
    NoId,
    Variant(String, String),
}

impl Literal {
    pub fn parse(written: &str) -> Option<Self> {
        let number = |text: &str| {
            let is_numeral = text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
            text.replace('_', "").parse::<f64>().ok().filter(|_| is_numeral)
        };
        let seconds = written.strip_suffix("ms").and_then(number).map(|it| it / 1000.0);
        let seconds = seconds.or_else(|| number(written.strip_suffix('s')?));
        let variant = written
            .split_once("::")
            .filter(|&(of, name)| [of, name].into_iter().all(fsm_chart::syntax::is_name));
        (written.parse().ok().map(Self::Bool))
            .or_else(|| (written == "none").then_some(Self::NoId))
            .or_else(|| {
                number(written).and(written.replace('_', "").parse().ok()).map(Self::Integer)
            })
            .or_else(|| number(written).map(Self::Number))
            .or(seconds.map(Self::Seconds))
            .or(variant.map(|(of, name)| Self::Variant(of.to_owned(), name.to_owned())))
    }

    pub fn ty(&self) -> ValueType {
        match self {
            Self::Bool(_) => ValueType::Bool,
            Self::Integer(_) => ValueType::Integer,
            Self::Number(_) => ValueType::Number,
            Self::Seconds(_) => ValueType::Duration,
            Self::NoId => ValueType::Id,
            Self::Variant(of, _) => ValueType::Enum(of.clone()),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(it) => write!(f, "{it}"),
            Self::Integer(it) => write!(f, "{it}"),
            Self::Number(it) => write!(f, "{:?}", *it as f32),
            Self::Seconds(it) if *it < 1.0 => write!(f, "{}ms", (it * 1000.0).round()),
            Self::Seconds(it) => write!(f, "{}s", (it * 1000.0).round() / 1000.0),
            Self::NoId => f.write_str("none"),
            Self::Variant(of, name) => write!(f, "{of}::{name}"),
        }
    }
}

/// What follows the name of a declaration. It prints as a chart has it, for [`Field::Definition`](super::Field).
#[derive(Clone, Debug, PartialEq)]
pub enum Definition {
    /// Of a constant or a variable.
    Value { literal: Literal, has_type: bool },
    /// Of an event, a task or one of the game's functions.
    Signature(Signature),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    /// With its quotes.
    pub label: Option<String>,
    pub params: Vec<(String, ValueType)>,
    pub result: Option<ValueType>,
    /// An event with no payload has no parentheses.
    pub is_event: bool,
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { literal, has_type: true } => {
                write!(f, ": {} = {literal}", literal.ty().written())
            }
            Self::Value { literal, has_type: false } => write!(f, " = {literal}"),
            Self::Signature(Signature { label, params, result, is_event }) => {
                label.iter().try_for_each(|label| write!(f, " {label}"))?;
                if !(*is_event && params.is_empty()) {
                    let params =
                        params.iter().map(|(name, ty)| format!("{name}: {}", ty.written()));
                    write!(f, "({})", Vec::from_iter(params).join(", "))?;
                }
                result.iter().try_for_each(|ty| write!(f, " -> {}", ty.written()))
            }
        }
    }
}

impl Document {
    /// `None` where only text can show it: a formula, a function with a body, or a comment in its midst.
    pub fn definition(&self, symbol: Symbol) -> Option<Definition> {
        let decl = self.chart.decl(symbol);
        let item = self.item(decl.span);
        let written = self.slice(fsm_chart::Span::new(decl.name_span.end, item.span.end));
        if written.contains("//") || written.contains("/*") {
            return None;
        }
        match &item.kind {
            ItemKind::Const(binding) | ItemKind::Var(binding) => {
                let literal = Literal::parse(self.slice(binding.value.span))?;
                let fits = binding.ty.as_ref().is_none_or(|ty| ty.text == literal.ty().written());
                fits.then_some(Definition::Value { literal, has_type: binding.ty.is_some() })
            }
            ItemKind::Event(signature) => self.signature(signature, true),
            ItemKind::Function(signature) | ItemKind::Task(signature) => {
                self.signature(signature, false)
            }
            _ => None,
        }
    }

    fn signature(&self, written: &ast::Signature, is_event: bool) -> Option<Definition> {
        let params =
            written.params.iter().map(|it| (it.name.text.clone(), ValueType::named(&it.ty.text)));
        let is_plain =
            written.body.is_none() && written.params.iter().all(|it| it.default.is_none());
        is_plain.then_some(Definition::Signature(Signature {
            label: written.label.as_ref().map(|label| self.slice(label.span).to_owned()),
            params: params.collect(),
            result: written.result.as_ref().map(|ty| ValueType::named(&ty.text)),
            is_event,
        }))
    }
}
