//! Which part of the grammar is being typed.

use fsm_chart::model::Symbol;
use fsm_chart::syntax::{TokenKind, tokenize};

use crate::edit::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Trigger,
    Targets,
    Entry,
    Actions,
    Behaviour,
    Task,
    /// What follows the name of an event or a function.
    Signature,
    /// What follows the name of a constant or a variable.
    Definition,
    Value,
    /// The start of an item, in a state or outside any.
    Keyword,
    /// What follows `buffer`.
    Buffer,
    /// What follows the name of a test.
    TestHeader,
    Step,
    /// In the braces of a preset.
    Preset,
    Choose,
    /// What follows `#[`.
    Attribute,
}

impl From<Field> for Slot {
    fn from(field: Field) -> Self {
        match field {
            Field::Trigger(_) => Self::Trigger,
            Field::Targets(_) => Self::Targets,
            Field::Entry(_) => Self::Entry,
            Field::Hook(..) | Field::Actions(_) => Self::Actions,
            Field::Behaviour(_) => Self::Behaviour,
            Field::Run(_) => Self::Task,
            Field::Definition(Symbol::Event(_) | Symbol::Function(_)) => Self::Signature,
            Field::Definition(_) => Self::Definition,
            _ => Self::Value,
        }
    }
}

/// Where a text ends.
pub struct Ending<'a> {
    pub slot: Slot,
    /// Where that starts.
    pub start: usize,
    /// The names of the machine or the behaviour, and of the states that are open in it.
    pub states: Vec<&'a str>,
    /// The names that the transition around it gives to a payload.
    pub payload: Vec<&'a str>,
}

enum Brace<'a> {
    OfState(&'a str),
    /// With where its inside starts, and the names of the payload.
    OfCode(usize, Vec<&'a str>),
    OfTest,
    OfPreset,
    /// Of the layout or an enum.
    Other,
}

/// A token, and where it ends.
type Word<'a> = (&'a str, usize);

impl<'a> Brace<'a> {
    fn after(item: &[Word<'a>], end: usize) -> Self {
        match item.first().map(|it| it.0) {
            Some("machine" | "behaviour" | "state" | "parallel" | "final") => {
                Self::OfState(item.iter().skip(1).find(|it| it.0 != "failed").map_or("", |it| it.0))
            }
            Some("test") => Self::OfTest,
            Some("preset") => Self::OfPreset,
            Some("layout" | "enum") => Self::Other,
            _ => Self::OfCode(end, payload(item)),
        }
    }
}

/// Those of `on hit(damage, by)`, once its brackets are closed.
fn payload<'a>(item: &[Word<'a>]) -> Vec<&'a str> {
    let words = Vec::from_iter(item.iter().map(|it| it.0).skip_while(|&it| it == "priority"));
    match &words[..] {
        ["on", _, "(", rest @ ..] if let Some(close) = rest.iter().position(|&it| it == ")") => {
            rest[..close].iter().copied().filter(|it| !matches!(*it, "," | "_")).collect()
        }
        _ => Vec::new(),
    }
}

/// `None` where a new name comes next.
pub fn ending(text: &str) -> Option<Ending<'_>> {
    let mut open = Vec::new();
    let mut item: Vec<Word<'_>> = Vec::new();
    let mut item_start = 0;
    for token in tokenize(text).into_iter().filter(|token| token.kind != TokenKind::Comment) {
        match &text[token.span.range()] {
            "{" => open.push(Brace::after(&item, token.span.end)),
            "}" => _ = open.pop(),
            ";" | "]" => {}
            word => {
                item.push((word, token.span.end));
                continue;
            }
        }
        item.clear();
        item_start = token.span.end;
    }
    let mut states = Vec::new();
    for brace in open {
        match brace {
            Brace::OfState(name) => states.push(name),
            Brace::OfCode(start, payload) => {
                return Some(Ending { slot: Slot::Actions, start, states, payload });
            }
            Brace::OfTest | Brace::OfPreset => {
                let slot = if matches!(brace, Brace::OfTest) { Slot::Step } else { Slot::Preset };
                return Some(Ending { slot, start: item_start, states, payload: Vec::new() });
            }
            Brace::Other => return None,
        }
    }
    let after = |word: &str| item.iter().rfind(|it| it.0 == word).map(|it| it.1);
    let (keyword, end) =
        item.iter().copied().find(|it| it.0 != "priority").unwrap_or(("", item_start));
    let (slot, start) = match keyword {
        "" => (Slot::Keyword, end),
        "on" | "after" | "when" => {
            after("->").map_or((Slot::Trigger, end - keyword.len()), |it| (Slot::Targets, it))
        }
        "history" => (Slot::Targets, after("->")?),
        "initial" => (Slot::Entry, end),
        "state" => (Slot::Behaviour, after("=")?),
        "run" => (Slot::Task, end),
        "score" | "always" => (Slot::Value, end),
        "buffer" => (Slot::Buffer, end),
        "choose" => (Slot::Choose, end),
        "#" => (Slot::Attribute, after("[")?),
        "test" => (Slot::TestHeader, item.get(1)?.1),
        "const" | "var" => (Slot::Definition, item.get(1)?.1),
        "event" | "fn" | "task" => (Slot::Signature, item.get(1)?.1),
        _ => return None,
    };
    Some(Ending { slot, start, states, payload: payload(&item) })
}
