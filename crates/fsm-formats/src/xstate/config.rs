//! A state's config, with the spellings of all versions brought into one.

use std::collections::HashSet;

use fsm_chart::Span;

use super::transition::{ACTOR_DONE, ACTOR_ERROR, Cause, Transition, after_any};
use super::value::{Json, Member, Value};
use crate::ImportFailure;
use crate::draft::Kind;

/// The members of a state that version 5 no longer has.
const BEFORE_V5: [&str; 9] = [
    "activities",
    "onEntry",
    "onExit",
    "parallel",
    "predictableActionArguments",
    "preserveActionOrder",
    "schema",
    "strict",
    "tsTypes",
];

const TIMER: &str = "xstate.after.";

pub struct Config<'a> {
    /// What its parent calls it.
    pub key: &'a str,
    pub origin: Span,
    pub json: &'a Json<'a>,
    /// As it is written, which its place may not allow.
    pub kind: Kind,
    pub children: Vec<Self>,
    /// In the order in which they are tried.
    pub transitions: Vec<Transition<'a>>,
    pub invokes: Vec<&'a Json<'a>>,
}

impl<'a> Config<'a> {
    pub fn read(json: &'a Json<'a>) -> Result<Self, ImportFailure> {
        let root = Self::new("", Span::at(json.span.start), json)?;
        Ok(Self {
            kind: if root.kind == Kind::Parallel { root.kind } else { Kind::Machine },
            ..root
        })
    }

    fn new(key: &'a str, origin: Span, json: &'a Json<'a>) -> Result<Self, ImportFailure> {
        if !json.is_object() && !json.is_code() && !matches!(json.value, Value::Null) {
            return Err(json.expected("a state", r#"{ "on": { "GO": "walking" } }"#));
        }
        let states = json.get("states").filter(|states| !states.is_blank() && !states.is_code());
        if let Some(states) = states.filter(|states| !states.is_object()) {
            return Err(states.expected("an object of states", r#"{ "idle": {} }"#));
        }
        let child = |it: &'a Member<'a>| Self::new(&it.key, it.key_span, &it.value);
        let children =
            states.map_or(&[][..], Json::members).iter().map(child).collect::<Result<_, _>>()?;
        let invokes = json.get("invoke").map_or(&[][..], Json::items);
        let invokes = invokes.iter().filter(|invoke| !invoke.is_blank()).collect();
        let mut config = Self {
            key,
            origin,
            json,
            kind: kind(json),
            children,
            transitions: Vec::new(),
            invokes,
        };
        config.read_transitions()?;
        Ok(config)
    }

    fn read_transitions(&mut self) -> Result<(), ImportFailure> {
        let on = keyed(self.json.get("on"), &["event", "eventType"], r#"{ "GO": "walking" }"#)?;
        let on: Vec<_> =
            on.into_iter().map(|(event, json)| (self.cause(event, json), json)).collect();
        let after = keyed(self.json.get("after"), &["delay"], r#"{ "500": "idle" }"#)?;
        let mut lists: Vec<_> = Vec::new();
        for (invoke, json) in self.invokes.iter().enumerate() {
            for (key, is_error) in [("onDone", false), ("onError", true)] {
                lists.extend(json.get(key).map(|json| (Cause::Outcome { invoke, is_error }, json)));
            }
        }
        lists.extend(on);
        lists.extend(self.json.get("onDone").map(|json| (Cause::Done, json)));
        lists.extend(after.into_iter().map(|(delay, json)| (Cause::After(delay), json)));
        lists.extend(self.json.get("always").map(|json| (Cause::Always, json)));
        if self.json.get("on").is_some_and(Json::is_object) {
            // An event's own name goes before any wildcard, and a longer wildcard before a shorter.
            lists.sort_by_key(|&(cause, _)| match cause {
                Cause::Event(event) if is_wildcard(event) => Some(usize::MAX - event.len()),
                _ => None,
            });
        }
        for (cause, json) in lists {
            self.transitions.extend(Transition::list(cause, json)?);
        }
        Ok(())
    }

    /// A machine that is itself turned into JSON lists its timers and its invocation's ends as events.
    fn cause(&self, event: &'a str, transitions: &'a Json<'a>) -> Cause<'a> {
        let delay = || transitions.items().first()?.get("delay")?.word();
        let own = self.invokes.first().and_then(|invoke| invoke.get("id")?.text());
        let ends = |prefixes| own.is_some() && after_any(event, prefixes) == own;
        match delay().filter(|_| event.starts_with(TIMER)) {
            Some(delay) => Cause::After(delay),
            None if event.is_empty() => Cause::Always,
            None if ends(ACTOR_DONE) => Cause::Outcome { invoke: 0, is_error: false },
            None if ends(ACTOR_ERROR) => Cause::Outcome { invoke: 0, is_error: true },
            None => Cause::Event(event),
        }
    }

    /// What the members `keys` list, without the actions that arm and cancel timers listed as events.
    fn listed(&self, keys: &'static [&str]) -> impl Iterator<Item = &'a Json<'a>> + use<'a> {
        let mut actions: Vec<_> =
            keys.iter().filter_map(|key| self.json.get(key)).flat_map(Json::items).collect();
        let on = self.json.get("on").map_or(&[][..], Json::members);
        for _ in on.iter().filter(|event| event.key.starts_with(TIMER)) {
            actions.pop_if(|last| matches!(last.name(), Some("xstate.raise" | "xstate.cancel")));
        }
        actions.into_iter()
    }

    pub fn entry(&self) -> impl Iterator<Item = &'a Json<'a>> + use<'a> {
        self.listed(&["entry", "onEntry"])
    }

    pub fn exit(&self) -> impl Iterator<Item = &'a Json<'a>> + use<'a> {
        self.listed(&["exit", "onExit"])
    }

    /// Each once, in written order.
    pub fn delays(&self) -> impl Iterator<Item = &'a str> {
        let mut seen = HashSet::new();
        let delays = self
            .transitions
            .iter()
            .filter_map(|it| if let Cause::After(delay) = it.cause { Some(delay) } else { None });
        delays.filter(move |&delay| seen.insert(delay))
    }

    pub fn activities(&self) -> impl Iterator<Item = &'a Json<'a>> + use<'a> {
        self.listed(&["activities"])
    }

    pub fn initial_actions(&self) -> &'a [Json<'a>] {
        self.json.get("initial").and_then(|it| it.get("actions")).map_or(&[], Json::items)
    }

    /// All its actions, wherever they stand.
    pub fn actions(&self) -> impl Iterator<Item = &'a Json<'a>> {
        let of_transitions = self.transitions.iter().flat_map(Transition::actions);
        self.entry().chain(self.exit()).chain(self.initial_actions()).chain(of_transitions)
    }

    /// Whether it is written in a way that only versions before 5 understand.
    pub fn is_before_v5(&self) -> bool {
        let is_old = |it: &Transition| it.json.any(&["cond", "in", "internal"]).is_some();
        self.json.any(&BEFORE_V5).is_some()
            || self.json.get("on").is_some_and(|on| on.get("").is_some())
            || self.transitions.iter().any(is_old)
    }
}

pub fn is_wildcard(event: &str) -> bool {
    event == "*" || event.ends_with(".*")
}

fn kind(json: &Json) -> Kind {
    let is_set = |key| json.get(key).is_some_and(|it| it.flag() != Some(false));
    let history = Kind::History { deep: json.get("history").and_then(Json::text) == Some("deep") };
    match json.get("type").and_then(Json::text) {
        Some("parallel") => Kind::Parallel,
        Some("final") => Kind::Final,
        Some("history") => history,
        None if is_set("parallel") => Kind::Parallel,
        None if is_set("history") && json.get("states").is_none_or(Json::is_blank) => history,
        _ => Kind::State,
    }
}

/// The entries of a map. Version 4 also took a list, whose items hold their key in one of `fields`.
fn keyed<'a>(
    json: Option<&'a Json<'a>>,
    fields: &[&str],
    example: &str,
) -> Result<Vec<(&'a str, &'a Json<'a>)>, ImportFailure> {
    let Some(json) = json.filter(|it| !it.is_code()) else { return Ok(Vec::new()) };
    if json.is_object() {
        return Ok(json.members().iter().map(|it| (&*it.key, &it.value)).collect());
    }
    let entry = |item: &'a Json<'a>| {
        let key = item.any(fields).and_then(Json::word);
        Ok((key.ok_or_else(|| item.expected("an object of transitions", example))?, item))
    };
    json.items().iter().map(entry).collect()
}
