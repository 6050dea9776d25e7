//! What a save needs to know of a chart besides its names, whether that is compiled or loaded.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use fsm_types::outline::{Names, Outline};

use crate::{
    EnumId, EventId, Id, RowId, StateId, StateKind, Table, TimerId, Type, Value, VarId, VarKind,
};

pub trait Schema: Outline {
    fn capacity(&self) -> usize;

    fn kind(&self, state: StateId) -> StateKind;

    /// Whether it is a `history keep`.
    fn keeps(&self, state: StateId) -> bool;
    /// Where entry leads unless told otherwise. For a history state, its default.
    fn initial(&self, state: StateId) -> &[StateId];

    /// Its name, its state and its type.
    fn var(&self, var: VarId) -> (&str, StateId, Type);

    fn var_kind(&self, var: VarId) -> VarKind;

    /// Its start value with the preset of this number, at least if that differs from the default.
    fn start_value(&self, var: VarId, preset: usize) -> Option<Value>;

    /// Whether the behaviour of `state` has an argument of this name that needs no variable.
    fn is_unstored_argument(&self, state: StateId, name: &str) -> bool;

    fn renamed_variant(&self, of: EnumId, was: &str) -> Option<usize>;

    /// Its name and the types of its payload.
    fn event(&self, event: EventId) -> (&str, Vec<Type>);

    fn variants(&self, of: EnumId) -> impl Iterator<Item = &str>;

    /// Each timer of `state`, with its delay: a number of ticks, or else as it is written.
    fn timers(&self, state: StateId) -> Vec<(TimerId, String)>;

    /// Each `for` transition of `state`, with its guard.
    fn holds(&self, state: StateId) -> Vec<(RowId, String)>;

    fn name(&self) -> &str {
        self.names(StateId::ROOT).now
    }

    /// Without its history states.
    fn children(&self, parent: StateId) -> impl Iterator<Item = StateId> {
        self.below(parent).filter(|&child| !self.kind(child).is_history())
    }

    fn has_history(&self, parent: StateId) -> bool {
        self.below(parent).any(|child| self.kind(child).is_history())
    }

    fn has_deep_history(&self, parent: StateId) -> bool {
        self.below(parent).any(|child| self.kind(child) == StateKind::History { deep: true })
    }

    fn ends_machine(&self, state: StateId) -> bool {
        self.kind(state) == StateKind::Final && self.parent(state) == Some(StateId::ROOT)
    }

    fn var_path(&self, var: VarId) -> String {
        let (name, state, _) = self.var(var);
        self.path_in(state, name)
    }

    /// For a message.
    fn title(&self, state: StateId) -> String {
        if state == StateId::ROOT { self.name().into() } else { self.path_of(state) }
    }

    /// A hash of the states, variables and events that does not depend on their order. It is stored.
    fn shape(&self) -> u32 {
        let name = |state: StateId| self.names(state).now;
        let states = self.all_states().map(|state| {
            let kind = match self.kind(state) {
                StateKind::Parallel => "parallel",
                StateKind::History { deep: true } => "deep",
                _ => "state",
            };
            fnv([kind, self.parent(state).map_or("", name), name(state)])
        });
        let vars = self.vars().map(|(names, state)| fnv(["var", name(state), names.now]));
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
            Type::Enum(of) => self
                .variants(of)
                .position(|name| name == text)
                .or_else(|| self.renamed_variant(of, text))
                .map(|at| Value::Enum(of, at as u32)),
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
    fn names(&self, state: StateId) -> Names<'_> {
        let state = &self.states[state.index()];
        Names { now: state.name, was: state.was.into() }
    }

    fn parent(&self, state: StateId) -> Option<StateId> {
        self.states[state.index()].parent
    }

    fn last(&self, state: StateId) -> StateId {
        self.states[state.index()].last
    }

    fn vars(&self) -> impl Iterator<Item = (Names<'_>, StateId)> {
        self.vars.iter().map(|var| (Names { now: var.name, was: var.was.into() }, var.state))
    }

    fn events(&self) -> impl Iterator<Item = Names<'_>> {
        self.events.iter().map(|event| Names { now: event.name, was: event.was.into() })
    }

    fn functions(&self) -> impl Iterator<Item = Names<'_>> {
        self.functions.iter().map(|function| Names::new(function.name))
    }

    fn enums(&self) -> impl Iterator<Item = Names<'_>> {
        self.enums.iter().map(|of| Names::new(of.name))
    }
}

impl Schema for Table {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn keeps(&self, state: StateId) -> bool {
        self.states[state.index()].keeps
    }

    fn kind(&self, state: StateId) -> StateKind {
        self.states[state.index()].kind
    }

    fn initial(&self, state: StateId) -> &[StateId] {
        self.states[state.index()].initial
    }

    fn var(&self, var: VarId) -> (&str, StateId, Type) {
        let var = &self.vars[var.index()];
        (var.name, var.state, var.ty)
    }

    fn var_kind(&self, var: VarId) -> VarKind {
        self.vars[var.index()].kind
    }

    fn start_value(&self, var: VarId, preset: usize) -> Option<Value> {
        self.vars[var.index()].by_preset.get(preset).copied()
    }

    fn is_unstored_argument(&self, state: StateId, name: &str) -> bool {
        self.states[state.index()].unstored.contains(&name)
    }

    fn renamed_variant(&self, of: EnumId, was: &str) -> Option<usize> {
        self.enums[of.index()].was.iter().find(|it| it.0 == was).map(|it| it.1 as usize)
    }

    fn event(&self, event: EventId) -> (&str, Vec<Type>) {
        let event = &self.events[event.index()];
        (event.name, event.params.into())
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
