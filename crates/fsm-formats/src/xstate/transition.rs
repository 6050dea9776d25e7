//! A transition, from any of the shapes that it may be written in.

use std::collections::HashSet;

use fsm_chart::Span;

use super::value::{Json, Member, Value};
use crate::ImportFailure;

/// The members that are read, or that only repeat where the transition stands.
const KNOWN: [&str; 14] = [
    "target",
    "actions",
    "guard",
    "cond",
    "in",
    "internal",
    "reenter",
    "description",
    "event",
    "eventType",
    "source",
    "delay",
    "id",
    "order",
];

/// What a transition waits for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause<'a> {
    /// An event's name, or a wildcard.
    Event(&'a str),
    Always,
    /// Milliseconds, or the name of a delay.
    After(&'a str),
    Done,
    /// The end of the state's invocation with this number.
    Outcome {
        invoke: usize,
        is_error: bool,
    },
}

pub struct Transition<'a> {
    pub cause: Cause<'a>,
    pub targets: Vec<Target<'a>>,
    /// Where its other members are, if it is an object.
    pub json: &'a Json<'a>,
    pub origin: Span,
}

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub path: &'a str,
    pub origin: Span,
}

impl<'a> Transition<'a> {
    /// Those that `json` lists. `null` stands for one that does nothing, and so forbids its event.
    pub fn list(cause: Cause<'a>, json: &'a Json<'a>) -> Result<Vec<Self>, ImportFailure> {
        let items = if matches!(json.value, Value::Null) {
            std::slice::from_ref(json)
        } else {
            json.items()
        };
        let mut list = Vec::new();
        for json in items {
            let targets = match &json.value {
                Value::Text(_) | Value::Foreign(_) | Value::Null => targets(json)?,
                Value::Function(_) | Value::Code => {
                    let targets = named_targets(json).map(|it| vec![it]);
                    let stays = (cause != Cause::Always).then(Vec::new);
                    list.extend(targets.chain(stays).map(|targets| Self {
                        cause,
                        targets,
                        json,
                        origin: json.span,
                    }));
                    continue;
                }
                Value::Object(members) if is_keyed_by_target(json) => {
                    list.extend(members.iter().map(|Member { key, key_span, value }| {
                        let targets = vec![Target { path: key, origin: *key_span }];
                        Self { cause, targets, json: value, origin: *key_span }
                    }));
                    continue;
                }
                Value::Object(_) => json.get("target").map_or(Ok(Vec::new()), targets)?,
                _ => return Err(json.expected("a transition", r#"{ "target": "idle" }"#)),
            };
            list.push(Self { cause, targets, json, origin: json.span });
        }
        Ok(list)
    }

    pub fn actions(&self) -> &'a [Json<'a>] {
        self.json.get("actions").map_or(&[], Json::items)
    }

    pub fn is_guarded(&self) -> bool {
        self.json.any(&["guard", "cond", "in"]).is_some()
            || self.is_computed() && !self.targets.is_empty()
    }

    /// Whether code decides what it does, so that it stands for one outcome of that.
    pub fn is_computed(&self) -> bool {
        matches!(self.json.value, Value::Function(_) | Value::Code)
    }

    pub fn reenters(&self) -> bool {
        self.json.get("reenter").and_then(Json::flag) == Some(true)
    }

    /// The members that a row has no place for.
    pub fn extras(&self) -> impl Iterator<Item = &'a Member<'a>> + use<'a> {
        self.json.members().iter().filter(|it| !KNOWN.contains(&&*it.key) && !it.value.is_blank())
    }
}

/// The states that stand in quotes after a `target:` in `code`.
fn named_targets<'a>(code: &'a Json<'a>) -> impl Iterator<Item = Target<'a>> {
    let mut seen = HashSet::new();
    let values =
        code.source.split("target:").skip(1).filter_map(|rest| rest.split([',', '}', '\n']).next());
    let paths = values.flat_map(|value| value.split(['\'', '"']).skip(1).step_by(2));
    paths
        .filter(move |&path| !path.is_empty() && seen.insert(path))
        .map(|path| Target { path, origin: code.span })
}

/// Version 3 wrote `{ "idle": { "cond": … } }`.
fn is_keyed_by_target(json: &Json) -> bool {
    let is_target =
        |it: &Member| it.value.is_object() && it.key != "meta" && !KNOWN.contains(&&*it.key);
    !json.is_blank() && json.members().iter().all(is_target)
}

/// The states that `json` names. An empty string names none.
pub fn targets<'a>(json: &'a Json<'a>) -> Result<Vec<Target<'a>>, ImportFailure> {
    let target = |item: &'a Json<'a>| {
        let path = item
            .word()
            .or(item.is_code().then_some(item.source))
            .ok_or_else(|| item.expected("the name of a state", r#""idle""#))?;
        Ok(Target { path, origin: item.span })
    };
    json.items().iter().filter(|item| item.text() != Some("")).map(target).collect()
}

/// How the events that XState itself sends begin, in version 5 and before.
pub const STATE_DONE: [&str; 2] = ["xstate.done.state.", "done.state."];
pub const ACTOR_DONE: [&str; 2] = ["xstate.done.actor.", "done.invoke."];
pub const ACTOR_ERROR: [&str; 2] = ["xstate.error.actor.", "error.platform."];

pub fn after_any<'e>(event: &'e str, prefixes: [&str; 2]) -> Option<&'e str> {
    prefixes.iter().find_map(|prefix| event.strip_prefix(prefix))
}
