//! Ids and values to names and text, and back.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::table::{RowInfo, Trigger};
use crate::{Id, RowId, Signal, StateId, StateKind, Table, Type, Value, VarId};

#[derive(Clone, Copy)]
pub struct Names(pub &'static Table);

impl Names {
    pub fn kind(self, state: StateId) -> StateKind {
        self.0.states[state.index()].kind
    }

    pub fn parent(self, state: StateId) -> Option<StateId> {
        self.0.states[state.index()].parent
    }

    pub fn children(self, parent: StateId) -> impl Iterator<Item = StateId> {
        (0..self.0.states.len())
            .map(StateId::at)
            .filter(move |&state| self.parent(state) == Some(parent))
    }

    pub fn path(self, state: StateId) -> String {
        self.0.states[state.index()].path.into()
    }

    pub fn state(self, path: &str) -> Result<StateId, String> {
        let found =
            self.0.states.iter().position(|state| state.path == path && !state.kind.is_history());
        found.map(StateId::at).ok_or_else(|| format!("there is no state `{path}`"))
    }

    pub fn var_path(self, var: VarId) -> String {
        let var = self.0.vars[var.index()];
        if var.state == StateId::ROOT {
            var.name.into()
        } else {
            format!("{}.{}", self.path(var.state), var.name)
        }
    }

    pub fn var(self, path: &str) -> Result<VarId, String> {
        let mut vars = (0..self.0.vars.len()).map(VarId::at);
        vars.find(|&var| self.var_path(var) == path)
            .ok_or_else(|| format!("there is no variable `{path}`"))
    }

    /// The `for` rows of `state`.
    pub fn holds(self, state: StateId) -> Vec<RowId> {
        let rows = self.0.rows.iter().enumerate();
        rows.filter(|(_, row)| row.source == state && row.has_for)
            .map(|(at, _)| RowId::at(at))
            .collect()
    }

    /// The timers of `state`.
    pub fn timers(self, state: StateId) -> Vec<Signal> {
        let mut timers: Vec<_> =
            self.0.rows.iter().filter(|row| row.source == state).filter_map(timer_of).collect();
        timers.sort_unstable();
        timers.dedup();
        timers
    }

    /// The state that `timer` belongs to.
    pub fn owner(self, timer: Signal) -> StateId {
        self.0
            .rows
            .iter()
            .find(|row| timer_of(row) == Some(timer))
            .map_or(StateId::ROOT, |row| row.source)
    }

    pub fn show(self, value: Value) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::I32(value) => value.to_string(),
            Value::F32(value) => format!("{value:?}"),
            Value::Id(id) => id.to_string(),
            Value::Enum(of, variant) => self.0.enums[of.index()].variants[variant as usize].into(),
        }
    }

    /// `text` as a value of `ty`, which is the type of something in `holder`.
    pub fn read(self, ty: Type, text: &str, holder: &str) -> Result<Value, String> {
        let value = match ty {
            Type::Bool => text.parse().ok().map(Value::Bool),
            Type::I32 => text.parse().ok().map(Value::I32),
            Type::F32 => text.parse().ok().map(Value::F32),
            Type::Id if text == "none" => Some(Value::Id(Id::NONE)),
            Type::Id => text.parse().ok().map(Id).map(Value::Id),
            Type::Enum(of) => self.0.enums[of.index()]
                .variants
                .iter()
                .position(|&name| name == text)
                .map(|at| Value::Enum(of, at as u32)),
        };
        value.ok_or_else(|| format!("`{holder}` cannot hold `{text}`"))
    }
}

fn timer_of(row: &RowInfo) -> Option<Signal> {
    match row.trigger {
        Trigger::On(&[timer @ Signal::Timer(_)]) => Some(timer),
        _ => None,
    }
}
