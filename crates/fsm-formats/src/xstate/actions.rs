//! Actions: the built-in ones that a chart can do itself, and the named ones that the game supplies.

use super::Importer;
use super::implementations::Use;
use super::value::{Json, Member, Value};
use crate::ImportFailure;
use crate::draft::{Action, Function, STANDS_FOR, Type, duration, summary};

/// A built-in action that has a form in a chart.
pub enum Builtin<'a> {
    /// A `raise`, or a `send` to the machine itself.
    Post {
        event: &'a str,
        data: &'a [Member<'a>],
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
                let event = argument(&["event", "_event"])?.result();
                let delay = argument(&["delay"]).map(|delay| delay.word().unwrap_or(delay.source));
                Some(Self::Post {
                    event: event.name().filter(is_plain)?,
                    data: event.members(),
                    is_raised: verb == "raise",
                    delay,
                    id: argument(&["id"]).and_then(Json::word).filter(|_| delay.is_some()),
                })
            }
            "cancel" => argument(&["sendId", "id"])?.word().map(Self::Cancel),
            "assign" => {
                let assignment = argument(&["assignment"]).or(params)?.result();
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
        for written in actions {
            let actions = self.action(self.implementations.action(written));
            self.draft.count_actions(&actions, written.span)?;
            block.extend(actions);
        }
        Ok(block)
    }

    fn action(&mut self, action: Use<'a>) -> Vec<Action> {
        let Use { written, body, .. } = action;
        if matches!(written.value, Value::Null) && written.source == "null" {
            let message =
                "this `null` stands where a function was lost, when the config became JSON";
            self.draft.warn(written.span, message, "import the machine's .ts or .js file instead");
            return vec![Action::Comment("An action was lost here.".to_owned())];
        }
        match Builtin::read(body) {
            _ if written.is_blank() => Vec::new(),
            Some(Builtin::Post { event, data, is_raised, delay, .. }) => {
                let event = self.events[event].clone();
                let data = data.iter().filter(|it| it.key != "type" && !it.value.is_blank());
                let values = Vec::from_iter(data.map(|it| self.event_value(&event, action, it)));
                let reason =
                    "this event is sent with no more of its data than numbers and booleans";
                let lost = values
                    .contains(&None)
                    .then(|| Action::Comment(self.draft.lost(&body.compact(), body.span, reason)));
                let post = Action::Post {
                    verb: if is_raised && delay.is_none() { "raise" } else { "send" },
                    event,
                    values: values.into_iter().flatten().collect(),
                    delay: delay.map(|it| self.delay(it)),
                };
                lost.into_iter().chain([post]).collect()
            }
            Some(Builtin::Cancel(id)) if let Some(events) = self.delayed.get(id) => events
                .iter()
                .map(|&event| Action::Statement(format!("cancel {}", self.events[event])))
                .collect(),
            Some(Builtin::Assign(members)) => self.assign(action, members),
            Some(Builtin::Log) => {
                let help = "to log, call a `fn` of the game's";
                self.draft.warn_once(body.span, "each `log` becomes a comment", help);
                vec![Action::Comment(body.compact())]
            }
            _ => vec![Action::Statement(self.named(action, None))],
        }
    }

    /// A call of the function for an action or a guard. One with parameters gets a function of its own.
    pub(super) fn named(
        &mut self,
        Use { written, body, params }: Use,
        result: Option<Type>,
    ) -> String {
        // Version 4 wrote a named guard as `{ "type": "xstate.guard", "name": … }`.
        let wrapped = written
            .get("name")
            .and_then(Json::text)
            .filter(|_| written.name() == Some("xstate.guard"));
        let is_bare = wrapped.is_some() || !written.has_more_than(&["type"]);
        let is_name = |name: &&str| !name.contains(['(', '{', '=', '<', '>']);
        let name = wrapped.or(written.name());
        let is_implemented = written.span != body.span;
        if let Some(name) = name
            .filter(|it| is_bare && is_name(it) && !is_implemented && !it.starts_with("xstate."))
        {
            return self
                .draft
                .supplied(Function { purpose: STANDS_FOR, code: name.to_owned(), result }, name);
        }
        let mut code = body.text().map_or_else(|| body.compact(), str::to_owned);
        code.extend(params.map(|it| format!("\nwith {}", it.compact())));
        if is_implemented {
            // Two names may have the same text, such as an empty function.
            code = format!("{}: {code}", name.unwrap_or_default());
        }
        let own_name = name.filter(|it| !it.starts_with("xstate.")).or(written.alias.as_deref());
        let wanted =
            match own_name.or(name.map(|it| it.trim_start_matches("xstate."))).filter(is_name) {
                Some(name) => name.to_owned(),
                None => summary(&gist(name.unwrap_or(&code))),
            };
        self.draft.call(Function { purpose: STANDS_FOR, code, result }, &wanted, written.span)
    }

    /// A number of milliseconds, or the name of a delay, as ticks.
    pub(super) fn delay(&mut self, written: &str) -> String {
        let implemented = self.implementations.delay(written);
        let number = implemented.and_then(|it| it.result().word()).unwrap_or(written);
        let milliseconds = number.parse::<f64>().ok().map(|it| it.max(0.0).to_string());
        if let Some((literal, _)) = duration(milliseconds.as_deref().unwrap_or(written)) {
            return literal;
        }
        self.draft.supplied(
            Function {
                purpose: "The ticks, not milliseconds, in the delay",
                code: implemented
                    .map_or_else(|| written.to_owned(), |it| format!("{written}: {}", it.source)),
                result: Some(Type::I32),
            },
            &if written.contains("=>") { summary(&gist(written)) } else { written.to_owned() },
        )
    }
}

/// `code` without a function's head, and without the words that every function has.
fn gist(code: &str) -> String {
    const COMMON: [&str; 7] = ["context", "ctx", "event", "function", "return", "const", "type"];
    let is_function =
        code.starts_with(['(', '_']) || code.starts_with("async") || code.starts_with("function");
    let body = code
        .split_once("=>")
        .or(code.split_once(") {"))
        .filter(|_| is_function)
        .map_or(code, |it| it.1);
    let words = body.split(|c: char| !c.is_alphanumeric() && c != '_');
    Vec::from_iter(words.filter(|word| !word.is_empty() && !COMMON.contains(word)).take(4))
        .join(" ")
}
