//! Actions: the built-in ones that a chart can do itself, and the named ones that the game supplies.

use super::Importer;
use super::value::{Json, Member};
use crate::ImportFailure;
use crate::draft::{Action, Function, STANDS_FOR, Type, duration, summary};

/// A built-in action that has a form in a chart.
pub enum Builtin<'a> {
    /// A `raise`, or a `send` to the machine itself.
    Post {
        event: &'a str,
        has_data: bool,
        is_raised: bool,
        delay: Option<&'a str>,
        id: Option<&'a str>,
    },
    Cancel(&'a str),
    Assign(&'a [Member<'a>]),
    Log,
}

impl<'a> Builtin<'a> {
    /// Tools put an action's arguments beside its `type`, or in its `params`.
    pub fn read(action: &'a Json<'a>) -> Option<Self> {
        let written = action.get("type")?.text()?;
        let params = action.get("params").filter(|params| params.is_object());
        let argument = |keys: &[&str]| action.any(keys).or_else(|| params?.any(keys));
        let is_plain = |text: &&str| !text.starts_with("{{");
        match written.strip_prefix("xstate.").unwrap_or(written) {
            verb @ ("raise" | "send") if argument(&["to"]).is_none() => {
                let event = argument(&["event", "_event"])?;
                let delay = argument(&["delay"]).map(|delay| delay.word().unwrap_or(delay.source));
                Some(Self::Post {
                    event: event.name().filter(is_plain)?,
                    has_data: event.has_more_than(&["type"]),
                    is_raised: verb == "raise",
                    delay,
                    id: argument(&["id"]).and_then(Json::word).filter(|_| delay.is_some()),
                })
            }
            "cancel" => argument(&["sendId", "id"])?.word().map(Self::Cancel),
            "assign" => {
                let assignment = argument(&["assignment"]).or(params)?;
                (!assignment.members().is_empty()).then(|| Self::Assign(assignment.members()))
            }
            "log" if written != "log" => Some(Self::Log),
            _ => None,
        }
    }
}

impl<'a> Importer<'a> {
    pub(super) fn block(
        &mut self,
        actions: impl IntoIterator<Item = &'a Json<'a>>,
    ) -> Result<Vec<Action>, ImportFailure> {
        let mut block = Vec::new();
        for action in actions.into_iter().filter(|action| !action.is_blank()) {
            let statements = match Builtin::read(action) {
                Some(Builtin::Post { event, has_data, is_raised, delay, .. }) => {
                    if has_data {
                        let reason = "this event is sent without its data";
                        block.push(Action::Comment(self.draft.lost(
                            &action.compact(),
                            action.span,
                            reason,
                        )));
                    }
                    let event = self.events[event].clone();
                    Some(vec![match delay {
                        Some(delay) => format!("send {event} after {}", self.delay(delay)),
                        None if is_raised => format!("raise {event}"),
                        None => format!("send {event}"),
                    }])
                }
                Some(Builtin::Cancel(id)) => self.delayed.get(id).map(|events| {
                    events.iter().map(|&event| format!("cancel {}", self.events[event])).collect()
                }),
                Some(Builtin::Assign(members)) => self.assign(members),
                Some(Builtin::Log) => {
                    let help = "to log, call a `fn` of the game's";
                    self.draft.warn_once(action.span, "each `log` becomes a comment", help);
                    block.push(Action::Comment(action.compact()));
                    continue;
                }
                None => None,
            };
            for statement in statements.unwrap_or_else(|| vec![self.named(action, None)]) {
                block.push(Action::Statement(self.draft.counted(statement, action.span)?));
            }
        }
        Ok(block)
    }

    /// A call of the function for an action or a guard. One with parameters gets a function of its own.
    pub(super) fn named(&mut self, json: &Json, result: Option<Type>) -> String {
        // Version 4 wrote a named guard as `{ "type": "xstate.guard", "name": … }`.
        let wrapped =
            json.get("name").and_then(Json::text).filter(|_| json.name() == Some("xstate.guard"));
        let is_bare = wrapped.is_some() || !json.has_more_than(&["type"]);
        let is_code = |name: &str| name.contains(['(', '{', '=', '<', '>']);
        match wrapped.or(json.name()) {
            Some(name) if is_bare && !is_code(name) && !name.starts_with("xstate.") => self
                .draft
                .supplied(Function { purpose: STANDS_FOR, code: name.to_owned(), result }, name),
            name => {
                let code = json.text().map_or_else(|| json.compact(), str::to_owned);
                let wanted = match name.map(|name| name.trim_start_matches("xstate.")) {
                    Some(name) if !is_code(name) => name.to_owned(),
                    _ => summary(name.unwrap_or(&code)),
                };
                self.draft.call(Function { purpose: STANDS_FOR, code, result }, &wanted, json.span)
            }
        }
    }

    /// A number of milliseconds, or the name of a delay, as ticks.
    pub(super) fn delay(&mut self, written: &str) -> String {
        let milliseconds = written.parse::<f64>().ok().map(|it| it.max(0.0).to_string());
        if let Some((literal, _)) = duration(milliseconds.as_deref().unwrap_or(written)) {
            return literal;
        }
        self.draft.supplied(
            Function {
                purpose: "The ticks, not milliseconds, in the delay",
                code: written.to_owned(),
                result: Some(Type::I32),
            },
            written,
        )
    }
}
