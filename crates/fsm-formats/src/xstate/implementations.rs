//! What the names of guards, actions and delays stand for, where the script says so.

use std::collections::HashMap;

use super::value::{Json, Value};
use crate::ecma::{self, Expr};

/// A name may stand for another.
const MAX_RENAMES: usize = 8;

/// By section and name.
pub struct Implementations<'a>(HashMap<(&'a str, &'a str), &'a Json<'a>>);

/// A guard or an action, where it is used.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub written: &'a Json<'a>,
    /// What its name stands for, or else what is written.
    pub body: &'a Json<'a>,
    pub params: Option<&'a Json<'a>>,
}

impl<'a> Implementations<'a> {
    pub fn new(all: &'a [Json<'a>]) -> Self {
        let sections = all.iter().flat_map(Json::members);
        let named = sections.flat_map(|section| {
            section.value.members().iter().map(|it| ((&*section.key, &*it.key), &it.value))
        });
        Self(named.collect())
    }

    pub fn action(&self, written: &'a Json<'a>) -> Use<'a> {
        self.resolve("actions", written)
    }

    pub fn guard(&self, written: &'a Json<'a>) -> Use<'a> {
        self.resolve("guards", written)
    }

    pub fn delay(&self, name: &str) -> Option<&'a Json<'a>> {
        self.0.get(&("delays", name)).copied()
    }

    fn resolve(&self, section: &str, written: &'a Json<'a>) -> Use<'a> {
        let mut found = Use { written, body: written, params: None };
        for _ in 0..MAX_RENAMES {
            let name = found.body.name().filter(|_| !matches!(found.body.value, Value::Foreign(_)));
            let Some(&body) = name.and_then(|name| self.0.get(&(section, name))) else { break };
            found = Use { written, body, params: found.body.get("params") };
        }
        found
    }
}

impl Use<'_> {
    /// What `json`, which is in its body, computes.
    pub fn formula(&self, json: &Json) -> Option<Expr> {
        own_formula(json)?.with_params(&|name| match self.params.map(Json::result) {
            Some(params) => {
                let given = if name.is_empty() { params } else { params.get(name)? };
                own_formula(given)?.with_params(&|_| None)
            }
            // Before version 5 the second argument was the event.
            None => (!name.is_empty()).then(|| Expr::Field(name.to_owned())),
        })
    }
}

/// Stately's tools write an expression in JSON as `"{{ context.count + 1 }}"`.
pub fn own_formula(json: &Json) -> Option<Expr> {
    match &json.result().value {
        Value::Bool(flag) => Some(Expr::Bool(*flag)),
        Value::Number(digits) => {
            Expr::number(digits.parse().ok()?, !digits.contains(['.', 'e', 'E']))
        }
        Value::Formula(expr) => Some(expr.clone()),
        Value::Text(text) => ecma::template_formula(text.strip_prefix("{{")?.strip_suffix("}}")?),
        _ => None,
    }
}
