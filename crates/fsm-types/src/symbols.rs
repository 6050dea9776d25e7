//! What the ids of a chart stand for.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::{StateId, StateKind, Type};

/// A chart's symbol table. A recording stores it, so that its numbers can be read with no compiler.
/// Each list is by id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    /// Ticks a second.
    pub rate: u32,
    /// The machine, then its states, each directly followed by its descendants.
    pub states: Vec<StateSymbol>,
    /// The transitions.
    pub rows: Vec<RowSymbol>,
    /// The state of each timer.
    pub timers: Vec<StateId>,
    /// The names of the events.
    pub events: Vec<String>,
    /// The names of the host's functions.
    pub functions: Vec<String>,
    /// The name, state and type of each variable.
    pub vars: Vec<(String, StateId, Type)>,
    /// The name and the variants of each enum.
    pub enums: Vec<(String, Vec<String>)>,
}

/// A state, or the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are as in a chart")]
pub struct StateSymbol {
    pub name: String,
    pub label: Option<String>,
    pub kind: StateKind,
    pub parent: Option<StateId>,
    pub initial: Vec<StateId>,
}

/// A transition. Its spans are bytes of the chart's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are as in a chart")]
pub struct RowSymbol {
    pub source: StateId,
    pub targets: Vec<StateId>,
    pub condition_span: Range<usize>,
    pub targets_span: Range<usize>,
}
