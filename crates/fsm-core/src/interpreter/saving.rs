//! Saves of interpreted machines.

use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use fsm_chart::ChartDiff;

use super::{Chart, Interpreter};
use crate::save::{Migration, Schema};
use crate::{
    Deferred, EnumId, EventId, Loss, RowId, Save, SaveError, Snapshot, StateId, StateKind, TimerId,
    Type, Value, VarId, VarKind,
};

impl Interpreter {
    /// All that it remembers, by name.
    pub fn save(&self) -> Save {
        Save::take(&*self.chart, &Snapshot::of(self))
    }

    /// A machine of `chart` that goes on as the saved one would, unless something would be lost.
    pub fn restore(chart: Arc<Chart>, save: &Save) -> Result<Self, SaveError> {
        let name = String::from(chart.name());
        SaveError::if_lossy(&name, Self::restore_lossy(chart, save))
    }

    /// A machine of `chart` with all of the save that fits, and what did not.
    pub fn restore_lossy(chart: Arc<Chart>, save: &Save) -> (Self, Vec<Loss>) {
        let Migration { mut snapshot, losses, .. } = save.migrate(&*chart);
        // As in a compiled machine, which has room for no more.
        snapshot.deferred.retain(|work| chart.program().deferrable.binary_search(work).is_ok());
        (Self::migrated(chart, &snapshot), losses)
    }

    pub(crate) fn migrated(chart: Arc<Chart>, snapshot: &Snapshot) -> Self {
        Self::resume(chart, snapshot).expect("a migration gives a sound snapshot")
    }
}

/// Carries `snapshot`, which is of the old chart of `diff`, over to the new one.
///
/// # Panics
/// If no machine of the old chart could [resume](Interpreter::resume) from it.
pub fn migrate(diff: &ChartDiff, snapshot: &Snapshot) -> Migration {
    let (old, new) = (&*diff.old, &*diff.new);
    let mut migration = Migration::new(&Save::take(old, snapshot), old, new, diff);
    for work in &snapshot.deferred {
        if let Deferred::Task(state) = *work {
            let kept = diff
                .state(state)
                .filter(|it| new[*it].task.is_some() && migration.snapshot.active.contains(it));
            migration.defer(kept.map(Deferred::Task));
        }
    }
    migration
}

#[cfg(feature = "serde")]
impl serde::Serialize for Interpreter {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

impl Schema for Chart {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn kind(&self, state: StateId) -> StateKind {
        self[state].kind
    }

    fn keeps(&self, state: StateId) -> bool {
        self[state].keeps
    }

    fn initial(&self, state: StateId) -> &[StateId] {
        &self[state].initial.targets
    }

    fn var(&self, var: VarId) -> (&str, StateId, Type) {
        (&self[var].decl.name, self[var].state, self[var].ty())
    }

    fn var_kind(&self, var: VarId) -> VarKind {
        self[var].kind
    }

    fn start_value(&self, var: VarId, preset: usize) -> Option<Value> {
        self[var].start.evaluate(preset)
    }

    fn is_unstored_argument(&self, state: StateId, name: &str) -> bool {
        self[state].behaviour.iter().flat_map(|it| &it.unstored).any(|it| it == name)
    }

    fn renamed_variant(&self, of: EnumId, was: &str) -> Option<usize> {
        self[of].variants.iter().position(|variant| variant.was.iter().any(|it| it == was))
    }

    fn event(&self, event: EventId) -> (&str, Vec<Type>) {
        (&self[event].decl.name, self[event].params.iter().map(|param| param.ty).collect())
    }

    fn variants(&self, of: EnumId) -> impl Iterator<Item = &str> {
        self[of].variants.iter().map(|variant| variant.name.as_str())
    }

    fn timers(&self, state: StateId) -> Vec<(TimerId, String)> {
        let of_buffers =
            self.slots().filter_map(|(_, slot)| slot.timer.filter(|_| state == StateId::ROOT));
        let mut timers = Vec::from_iter(self[state].timers.iter().copied().chain(of_buffers));
        timers.sort_unstable();
        timers.into_iter().map(|timer| (timer, self.show_delay(timer))).collect()
    }

    fn holds(&self, state: StateId) -> Vec<(RowId, String)> {
        let guard = |row: RowId| self[row].guard_span.map(|span| self.excerpt(span));
        let rows = self[state].rows.iter().filter(|&&row| self[row].hold.is_some());
        rows.map(|&row| (row, guard(row).unwrap_or_default())).collect()
    }
}
