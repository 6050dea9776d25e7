//! A compiled chart as constant data, open to inspection.
//!
//! Only [`machine!`](crate::machine) makes these values, and later releases may add fields.

use crate::{Signal, StateId, StateKind, Type, Value, VarKind};

/// The transition table of a machine. Ids index its lists.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// The machine's name.
    pub name: &'static str,
    /// The chart's text, followed by that of its libraries.
    pub source: &'static str,
    /// The path of the chart's file. Only a build with the feature `hot-reload` keeps it.
    pub file: Option<&'static str>,
    /// Ticks a second.
    pub rate: u32,
    /// Room in each of the three queues.
    pub capacity: usize,
    /// The machine itself, then its states in written order.
    pub states: &'static [StateInfo],
    /// In written order.
    pub rows: &'static [RowInfo],
    /// The timers of all states.
    pub timers: &'static [TimerInfo],
    /// The declared events.
    pub events: &'static [Signature],
    /// The functions that the game supplies.
    pub functions: &'static [Signature],
    /// The machine's variables, then those of its states.
    pub vars: &'static [VarInfo],
    /// The declared enums.
    pub enums: &'static [EnumInfo],
}

#[cfg(feature = "alloc")]
impl Table {
    pub(crate) fn symbols(&self) -> crate::Symbols {
        let state = |state: &StateInfo| crate::StateSymbol {
            name: state.name.into(),
            label: state.label.map(Into::into),
            kind: state.kind,
            parent: state.parent,
            initial: state.initial.into(),
        };
        let row = |row: &RowInfo| crate::RowSymbol {
            source: row.source,
            targets: row.targets.into(),
            condition_span: row.condition_span.0..row.condition_span.1,
            targets_span: row.targets_span.0..row.targets_span.1,
        };
        let variants = |of: &EnumInfo| of.variants.iter().map(|&name| name.into()).collect();
        crate::Symbols {
            rate: self.rate,
            states: self.states.iter().map(state).collect(),
            rows: self.rows.iter().map(row).collect(),
            timers: self.timers.iter().map(|timer| timer.state).collect(),
            events: self.events.iter().map(|event| event.name.into()).collect(),
            functions: self.functions.iter().map(|function| function.name.into()).collect(),
            vars: self.vars.iter().map(|var| (var.name.into(), var.state, var.ty)).collect(),
            enums: self.enums.iter().map(|of| (of.name.into(), variants(of))).collect(),
        }
    }
}

/// A state.
#[derive(Clone, Copy, Debug)]
pub struct StateInfo {
    /// Its name.
    pub name: &'static str,
    /// Its dotted path, without the machine's name.
    pub path: &'static str,
    /// Its free-text label.
    pub label: Option<&'static str>,
    /// Its kind.
    pub kind: StateKind,
    /// `None` for the machine.
    pub parent: Option<StateId>,
    /// Its last descendant, or itself.
    pub last: StateId,
    /// Where entry leads unless told otherwise. For a history state, its default.
    pub initial: &'static [StateId],
    /// Whether it is a `history keep`.
    pub keeps: bool,
    /// The arguments of its behaviour that need no variable.
    pub unstored: &'static [&'static str],
    /// Its former names.
    pub was: &'static [&'static str],
}

/// What makes a transition a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// Any of these: `on a | b`, `on tick`, `on done`, `after 3`.
    On(&'static [Signal]),
    /// `on _`
    AnyEvent,
    /// `when`
    When,
}

/// A transition.
#[derive(Clone, Copy, Debug)]
pub struct RowInfo {
    /// The state that it stands in.
    pub source: StateId,
    /// What makes it a candidate.
    pub trigger: Trigger,
    /// Its guard, as written.
    pub guard: Option<&'static str>,
    /// Whether its guard must hold `for` some ticks.
    pub has_for: bool,
    /// Empty if it stays.
    pub targets: &'static [StateId],
    /// The bytes of the source from where its trigger starts to where its guard ends.
    pub condition_span: (usize, usize),
    /// The bytes of the source that name its targets.
    pub targets_span: (usize, usize),
}

/// The timer behind one or more `after` transitions.
#[derive(Clone, Copy, Debug)]
pub struct TimerInfo {
    /// The state whose entry arms it.
    pub state: StateId,
    /// A number of ticks, or as it is written if it is no constant.
    pub delay: &'static str,
}

/// An event or a function.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// Its name.
    pub name: &'static str,
    /// The types of its payload or parameters.
    pub params: &'static [Type],
    /// The type of a function's answer.
    pub result: Option<Type>,
    /// An event's former names.
    pub was: &'static [&'static str],
}

/// A variable.
#[derive(Clone, Copy, Debug)]
pub struct VarInfo {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub ty: Type,
    /// Where it comes from.
    pub kind: VarKind,
    /// Its start value with no preset and then with each. Empty unless they differ.
    pub by_preset: &'static [Value],
    /// The state that it belongs to.
    pub state: StateId,
    /// Its former names.
    pub was: &'static [&'static str],
}

/// An enum.
#[derive(Clone, Copy, Debug)]
pub struct EnumInfo {
    /// Its name.
    pub name: &'static str,
    /// Its variants' names.
    pub variants: &'static [&'static str],
    /// Former names of presets, each with its variant.
    pub was: &'static [(&'static str, u32)],
}

/// A path of the machine that built the game has no place in a game that ships.
#[cfg(not(feature = "hot-reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __chart_file {
    ($path:literal) => {
        None
    };
}

#[cfg(feature = "hot-reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __chart_file {
    ($path:literal) => {
        Some($path)
    };
}
