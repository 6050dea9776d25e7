//! As much of a chart as a save needs to know, whether that is compiled or loaded.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::{EnumId, EventId, Id, RowId, StateId, StateKind, Table, TimerId, Type, Value, VarId};

/// What something is called, and what it was called before.
pub struct Names<'a> {
    pub now: &'a str,
    pub was: Vec<&'a str>,
}

impl Names<'_> {
    pub fn include(&self, name: &str) -> bool {
        self.now == name || self.was.contains(&name)
    }
}

pub struct Node<'a> {
    pub names: Names<'a>,
    pub kind: StateKind,
    pub parent: Option<StateId>,
    pub last: StateId,
    pub initial: &'a [StateId],
}

pub trait Outline {
    fn capacity(&self) -> usize;

    fn state(&self, state: StateId) -> Node<'_>;

    fn vars(&self) -> impl Iterator<Item = (Names<'_>, StateId, Type)>;

    fn events(&self) -> impl Iterator<Item = Names<'_>>;

    fn payload(&self, event: EventId) -> Vec<Type>;

    fn variants(&self, of: EnumId) -> impl Iterator<Item = &str>;

    /// Each timer of `state`, with its delay: a number of ticks, or else as it is written.
    fn timers(&self, state: StateId) -> Vec<(TimerId, String)>;

    /// Each `for` row of `state`, with its guard.
    fn holds(&self, state: StateId) -> Vec<(RowId, String)>;

    fn name(&self) -> &str {
        self.state(StateId::ROOT).names.now
    }

    fn all_states(&self) -> impl Iterator<Item = StateId> {
        (0..=self.state(StateId::ROOT).last.0).map(StateId)
    }

    /// The children of `parent`, its history states among them.
    fn below(&self, parent: StateId) -> impl Iterator<Item = StateId> {
        let last = self.state(parent).last;
        let after = move |state: StateId| (state < last).then(|| StateId(state.0 + 1));
        core::iter::successors(after(parent), move |&child| after(self.state(child).last))
    }

    /// `state`, its parent, and so on up to the machine.
    fn above(&self, state: StateId) -> impl Iterator<Item = StateId> {
        core::iter::successors(Some(state), |&state| self.state(state).parent)
    }

    fn has_history(&self, parent: StateId, deep: bool) -> bool {
        self.below(parent).any(|child| self.state(child).kind == StateKind::History { deep })
    }

    /// Empty for the machine.
    fn path_of(&self, state: StateId) -> String {
        let node = self.state(state);
        node.parent.map_or_else(String::new, |parent| self.path_in(parent, node.names.now))
    }

    fn path_in(&self, parent: StateId, name: &str) -> String {
        match parent {
            StateId::ROOT => name.into(),
            _ => format!("{}.{name}", self.path_of(parent)),
        }
    }

    /// For a message.
    fn title(&self, state: StateId) -> String {
        if state == StateId::ROOT { self.name().into() } else { self.path_of(state) }
    }

    /// A hash of the states, variables and events that does not depend on their order. It is stored.
    fn shape(&self) -> u32 {
        let name = |state: StateId| self.state(state).names.now;
        let states = self.all_states().map(|state| self.state(state)).map(|node| {
            let kind = match node.kind {
                StateKind::Parallel => "parallel",
                StateKind::History { deep: true } => "deep",
                _ => "state",
            };
            fnv([kind, node.parent.map_or("", name), node.names.now])
        });
        let vars = self.vars().map(|(names, state, _)| fnv(["var", name(state), names.now]));
        let events = self.events().map(|names| fnv(["event", "", names.now]));
        states.chain(vars).chain(events).fold(0, u32::wrapping_add)
    }

    fn write_value(&self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::I32(value) => value.to_string(),
            Value::F32(value) => format!("{value:?}"),
            Value::Id(id) => show_id(id),
            Value::Enum(of, at) => self.variants(of).nth(at as usize).unwrap_or_default().into(),
        }
    }

    /// `text` as a value of `ty`, which is the type of something in `holder`.
    fn parse_value(&self, ty: Type, text: &str, holder: &str) -> Result<Value, String> {
        let value = match ty {
            Type::Bool => text.parse().ok().map(Value::Bool),
            Type::I32 => text.parse().ok().map(Value::I32),
            Type::F32 => text.parse().ok().map(Value::F32),
            Type::Id => read_id(text).map(Value::Id),
            Type::Enum(of) => {
                self.variants(of).position(|name| name == text).map(|at| Value::Enum(of, at as u32))
            }
        };
        value.ok_or_else(|| format!("`{holder}` cannot hold `{text}`"))
    }
}

/// Marked, so that ids can be told from numbers with no chart at hand.
pub fn show_id(id: Id) -> String {
    format!("#{id}")
}

pub fn read_id(text: &str) -> Option<Id> {
    match text.strip_prefix('#')? {
        "none" => Some(Id::NONE),
        number => number.parse().ok().map(Id),
    }
}

/// FNV-1a.
fn fnv(words: [&str; 3]) -> u32 {
    let bytes = words.into_iter().flat_map(|word| word.bytes().chain([0]));
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Outline for Table {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn state(&self, state: StateId) -> Node<'_> {
        let state = &self.states[state.index()];
        Node {
            names: Names { now: state.name, was: state.was.into() },
            kind: state.kind,
            parent: state.parent,
            last: state.last,
            initial: state.initial,
        }
    }

    fn vars(&self) -> impl Iterator<Item = (Names<'_>, StateId, Type)> {
        self.vars
            .iter()
            .map(|var| (Names { now: var.name, was: var.was.into() }, var.state, var.ty))
    }

    fn events(&self) -> impl Iterator<Item = Names<'_>> {
        self.events.iter().map(|event| Names { now: event.name, was: event.was.into() })
    }

    fn payload(&self, event: EventId) -> Vec<Type> {
        self.events[event.index()].params.into()
    }

    fn variants(&self, of: EnumId) -> impl Iterator<Item = &str> {
        self.enums[of.index()].variants.iter().copied()
    }

    fn timers(&self, state: StateId) -> Vec<(TimerId, String)> {
        let own = self.timers.iter().enumerate().filter(|(_, timer)| timer.state == state);
        own.map(|(at, timer)| (TimerId::at(at), timer.delay.into())).collect()
    }

    fn holds(&self, state: StateId) -> Vec<(RowId, String)> {
        let own =
            self.rows.iter().enumerate().filter(|(_, row)| row.source == state && row.has_for);
        own.map(|(at, row)| (RowId::at(at), row.guard.unwrap_or_default().into())).collect()
    }
}

/// The variables of `chart`, each with its id.
pub fn numbered_vars(
    chart: &impl Outline,
) -> impl Iterator<Item = (VarId, (Names<'_>, StateId, Type))> {
    (0..).map(VarId).zip(chart.vars())
}
