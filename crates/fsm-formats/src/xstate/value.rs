//! The values of a config, from JSON or from a script, which know where they stand in their text.

use std::borrow::Cow;
use std::collections::HashMap;

use fsm_chart::{Span, limits};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::de::IgnoredAny;

use crate::ecma::Expr;
use crate::{ImportFailure, json, past_limit, refusal};

/// Each level of states takes two, which leaves as many again for what is in the innermost.
const MAX_DEPTH: usize = 4 * limits::NESTING;

const MAX_VALUES: usize = 1_000_000;

/// In bytes. A key is looked at again for each transition under it.
const MAX_KEY_LENGTH: usize = 1000;

/// A message and its help.
pub type Warning = (&'static str, &'static str);

const REPEATED_KEY: Warning =
    ("this key comes again in its object, and only the last counts", "give each a name of its own");

pub struct Document<'a> {
    pub root: Json<'a>,
    /// The objects with `actions`, `guards` and `delays`. A later one wins.
    pub implementations: Vec<Json<'a>>,
    pub warnings: Vec<(Span, Warning)>,
    pub is_before_v5: bool,
}

pub struct Json<'a> {
    pub value: Value<'a>,
    /// As it is written.
    pub source: &'a str,
    pub span: Span,
    /// The name of the constant that holds it.
    pub alias: Option<String>,
}

pub enum Value<'a> {
    Null,
    Bool(bool),
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<Member<'a>>),
    /// With what it returns.
    Function(Box<Json<'a>>),
    /// What a function computes from the context and the event.
    Formula(Expr),
    /// Something from another file. Where a name is needed, its own stands in.
    Foreign(String),
    /// Anything else that only running the script could tell.
    Code,
}

pub struct Member<'a> {
    pub key: String,
    pub key_span: Span,
    pub value: Json<'a>,
}

impl<'a> Member<'a> {
    pub fn new(key: String, key_span: Span, value: Json<'a>) -> Result<Self, ImportFailure> {
        if key.len() > MAX_KEY_LENGTH {
            let message = "this key is over the limit of 1,000 bytes";
            return Err(past_limit(Span::at(key_span.start), message, "shorten it"));
        }
        Ok(Self { key, key_span, value })
    }

    pub fn source(&self) -> String {
        format!("{}: {}", self.key, self.value.compact())
    }
}

impl<'a> Json<'a> {
    /// The member `key`, unless that is `null`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let member = self.members().iter().find(|member| member.key == key)?;
        Some(&member.value).filter(|json| !matches!(json.value, Value::Null))
    }

    /// The first of `keys` that is a member.
    pub fn any(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn members(&self) -> &[Member<'a>] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    /// What it lists. Anything but a list, or `null`, stands for a list of itself.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            Value::Foreign(name) => Some(name),
            _ => None,
        }
    }

    /// Itself, or what it returns.
    pub fn result(&self) -> &Self {
        if let Value::Function(result) = &self.value { result } else { self }
    }

    /// Whether only running the script could tell what it is.
    pub fn is_code(&self) -> bool {
        matches!(
            self.value,
            Value::Function(_) | Value::Formula(_) | Value::Foreign(_) | Value::Code
        )
    }

    /// Its text, or its digits: a name or a delay may be either.
    pub fn word(&self) -> Option<&str> {
        if let Value::Number(digits) = &self.value { Some(digits) } else { self.text() }
    }

    /// What an action, a guard or an event is called: a string, or an object's `type`.
    pub fn name(&self) -> Option<&str> {
        self.text().or_else(|| self.get("type")?.text())
    }

    pub fn flag(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    /// Whether it says no more than its absence would.
    pub fn is_blank(&self) -> bool {
        match &self.value {
            Value::Object(members) => members.is_empty(),
            Value::Text(text) => text.is_empty(),
            _ => self.items().is_empty(),
        }
    }

    /// Whether it has anything to say besides the members `known`.
    pub fn has_more_than(&self, known: &[&str]) -> bool {
        self.members().iter().any(|it| !known.contains(&&*it.key) && !it.value.is_blank())
    }

    /// Its JSON on one line, however it was spaced.
    pub fn compact(&self) -> String {
        let value = serde_json::from_str::<serde_json::Value>(self.source);
        value.map_or_else(|_| self.source.to_owned(), |value| value.to_string())
    }

    /// The error for a value that is not `what` it should be.
    pub fn expected(&self, what: &str, example: &str) -> ImportFailure {
        let message = format!("this is not an XState machine: expected {what}");
        refusal(self.span, message, &format!("write it like `{example}`"))
    }
}

pub fn parse(text: &str) -> Result<Document<'_>, ImportFailure> {
    let json = text.trim_start_matches('\u{feff}');
    serde_json::from_str::<IgnoredAny>(json).map_err(|error| json::malformed(text, &error))?;
    let mut converter = Converter {
        text,
        bom: text.len() - json.len(),
        limits: Limits::default(),
        warnings: Vec::new(),
    };
    let parsed = jsonc_parser::parse_to_ast(json, &Default::default(), &Default::default());
    let parsed = parsed.map_err(|error| match error.kind() {
        jsonc_parser::errors::ParseErrorKind::NestingDepthExceeded => {
            too_deep(converter.span(error.range()))
        }
        cause => refusal(
            converter.span(error.range()),
            format!("this is not JSON: {cause}"),
            "mend it here",
        ),
    })?;
    let root = converter.value(parsed.value.expect("JSON has a value"), 0)?;
    Ok(Document {
        root,
        implementations: Vec::new(),
        warnings: converter.warnings,
        is_before_v5: false,
    })
}

fn too_deep(span: Span) -> ImportFailure {
    let message = format!("the config is nested past the limit of {MAX_DEPTH} levels");
    past_limit(Span::at(span.start), message, "move some of it up")
}

#[derive(Default)]
pub struct Limits {
    values: usize,
}

impl Limits {
    /// Counts the value at `span`, which lies in `depth` others.
    pub fn count(&mut self, span: Span, depth: usize) -> Result<(), ImportFailure> {
        if depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        self.values += 1;
        if self.values > MAX_VALUES {
            let message = "the config is over the limit of 1,000,000 values";
            return Err(past_limit(
                Span::at(span.start),
                message,
                "split it into several machines",
            ));
        }
        Ok(())
    }
}

struct Converter<'a> {
    text: &'a str,
    bom: usize,
    limits: Limits,
    warnings: Vec<(Span, Warning)>,
}

impl<'a> Converter<'a> {
    fn span(&self, range: jsonc_parser::common::Range) -> Span {
        Span::new(self.bom + range.start, self.bom + range.end)
    }

    fn value(&mut self, parsed: ast::Value<'a>, depth: usize) -> Result<Json<'a>, ImportFailure> {
        let span = self.span(parsed.range());
        self.limits.count(span, depth)?;
        let value = match parsed {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
            ast::Value::NumberLit(number) => Value::Number(number.value.into()),
            ast::Value::StringLit(text) => Value::Text(text.value),
            ast::Value::Array(list) => {
                let items = list.elements.into_iter().map(|item| self.value(item, depth + 1));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            ast::Value::Object(object) => Value::Object(self.members(object, depth + 1)?),
        };
        Ok(Json { value, source: &self.text[span.range()], span, alias: None })
    }

    fn members(
        &mut self,
        object: ast::Object<'a>,
        depth: usize,
    ) -> Result<Vec<Member<'a>>, ImportFailure> {
        let mut members = Vec::<Member>::new();
        let mut places = HashMap::new();
        for ast::ObjectProp { name, value, .. } in object.properties {
            let key_span = self.span(name.range());
            let member = Member::new(name.into_string(), key_span, self.value(value, depth)?)?;
            let place = *places.entry(member.key.clone()).or_insert(members.len());
            match members.get_mut(place) {
                Some(earlier) => {
                    self.warnings.push((std::mem::replace(earlier, member).key_span, REPEATED_KEY));
                }
                None => members.push(member),
            }
        }
        Ok(members)
    }
}
