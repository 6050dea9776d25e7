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
}

enum Brace<'a> {
    OfState(&'a str),
    /// With where its inside starts.
    OfCode(usize),
}

/// `None` where a new name or a keyword comes next.
pub fn ending(text: &str) -> Option<Ending<'_>> {
    const WITH_STATES: [&str; 5] = ["machine", "behaviour", "state", "parallel", "final"];
    let mut open = Vec::new();
    let mut item: Vec<(&str, usize)> = Vec::new();
    for token in tokenize(text).into_iter().filter(|token| token.kind != TokenKind::Comment) {
        match &text[token.span.range()] {
            "{" => open.push(match item[..] {
                [(keyword, _), ..] if WITH_STATES.contains(&keyword) => Brace::OfState(
                    item.iter().skip(1).find(|it| it.0 != "failed").map_or("", |it| it.0),
                ),
                _ => Brace::OfCode(token.span.end),
            }),
            "}" => _ = open.pop(),
            ";" | "]" => {}
            word => {
                item.push((word, token.span.end));
                continue;
            }
        }
        item.clear();
    }
    let mut states = Vec::new();
    for brace in open {
        match brace {
            Brace::OfState(name) => states.push(name),
            Brace::OfCode(start) => return Some(Ending { slot: Slot::Actions, start, states }),
        }
    }
    let after = |word: &str| item.iter().rfind(|it| it.0 == word).map(|it| it.1);
    let &(keyword, end) = item.iter().find(|it| it.0 != "priority")?;
    let (slot, start) = match keyword {
        "on" | "after" | "when" => {
            after("->").map_or((Slot::Trigger, end - keyword.len()), |it| (Slot::Targets, it))
        }
        "history" => (Slot::Targets, after("->")?),
        "initial" => (Slot::Entry, end),
        "state" => (Slot::Behaviour, after("=")?),
        "run" => (Slot::Task, end),
        "score" => (Slot::Value, end),
        "const" | "var" => (Slot::Definition, item.get(1)?.1),
        "event" | "fn" | "task" => (Slot::Signature, item.get(1)?.1),
        _ => return None,
    };
    Some(Ending { slot, start, states })
}
