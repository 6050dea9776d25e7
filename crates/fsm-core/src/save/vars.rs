//! The variables of a save: those that are written, and those that tasks, presets and `since` keep.

use alloc::collections::BTreeSet;
use alloc::format;

use fsm_types::outline::Outline;

use super::migration::{Migrator, missing};
use super::{Loss, Schema, Work, split_var_path};
use crate::{Deferred, StateId, Status, VarId, VarKind};

impl<O: Outline, N: Schema> Migrator<'_, O, N> {
    fn old_var(&self, path: &str) -> Option<VarId> {
        let (owner, name) = split_var_path(path);
        let owner = self.old.find_state(owner)?;
        self.old
            .vars()
            .position(|(names, state)| (names.now, state) == (name, owner))
            .map(VarId::at)
    }

    /// Whether `old` was running a task that what it has become does not run.
    pub(super) fn loses_task(&self, old: StateId) -> bool {
        let is_running =
            |path: &str, text: &str| path.ends_with("()") && text == Status::Running.name();
        let mut running = self.save.vars.iter().filter(|(path, text)| is_running(path, text));
        running.any(|(path, _)| {
            split_var_path(path).0 == self.old.path_of(old)
                && self.old_var(path).and_then(|it| self.diff.var(it)).is_none()
        })
    }

    pub(super) fn vars(&mut self) {
        let new = self.new;
        for (path, text) in &self.save.vars {
            let old = self.old_var(path);
            let Some((old, var)) = old.zip(old.and_then(|old| self.diff.var(old))) else {
                if !self.is_expendable(path) {
                    self.lose(Loss::removed(missing("variable", path)));
                }
                continue;
            };
            let (name, state, ty) = new.var(var);
            if new.var_kind(var).is_of_task() && self.out.entered.contains(&state) {
                continue;
            }
            self.doubt("variable", path, name, self.diff.rival_var(old).map(|it| new.var(it).0));
            let value = new.parse_value(ty, text, path);
            let value = if self.is_expendable(path) { value.ok() } else { self.keep(value) };
            self.out.snapshot.vars.extend(value.map(|value| (var, value)));
        }
    }

    /// Whether nothing is lost with the variable at `path`: the chart kept it for itself, or it has become
    /// a constant argument, or it is what a state that is not active was last given.
    fn is_expendable(&self, path: &str) -> bool {
        let (owner, name) = split_var_path(path);
        let Some(state) = self.old.find_state(owner).filter(|&it| it != StateId::ROOT) else {
            return name.ends_with(')') && !name.starts_with("held(");
        };
        let is_live = self.was_active.contains(&state) || self.is_deferred(Work::Exit, owner);
        name.ends_with(')')
            || self.is_edited && !is_live
            || self.image(state).is_some_and(|it| self.new.is_unstored_argument(it, name))
    }

    /// Only an edit to the chart can explain a variable that the save has no value for.
    pub(super) fn unset_vars(&mut self) {
        let new = self.new;
        let is_explained = self.is_edited || !self.out.losses.is_empty() || !self.save.is_started();
        let saved = BTreeSet::from_iter(self.out.snapshot.vars.iter().map(|&(var, _)| var));
        let preset = self.out.snapshot.vars.iter().find(|it| new.var_kind(it.0) == VarKind::Preset);
        let preset = preset.map(|(_, value)| value.to_bits() as usize);
        for (var, (_, state)) in (0..).map(VarId).zip(new.vars()) {
            let kind = new.var_kind(var);
            if saved.contains(&var) || !kind.is_written() && !kind.is_of_task() {
                continue;
            }
            if state == StateId::ROOT || kind.outlives_state() {
                let start = preset.and_then(|preset| new.start_value(var, preset));
                self.out.snapshot.vars.extend(start.map(|value| (var, value)));
            }
            if state != StateId::ROOT && !self.active.contains(&state) {
                continue;
            }
            let path = new.var_path(var);
            let is_needed = kind == VarKind::StateArgument { has_default: false }
                && !self.out.entered.contains(&state);
            if is_needed
                || !is_explained && !kind.is_of_task() && !self.is_deferred(Work::Var, &path)
            {
                self.lose(Loss::mismatch(format!("it has no value for `{path}`")));
            }
            if state != StateId::ROOT && !self.is_over && !kind.outlives_state() {
                self.defer(Deferred::Var(var));
                self.out
                    .snapshot
                    .deferred
                    .extend((kind == VarKind::TaskStatus).then_some(Deferred::Task(state)));
            }
        }
    }
}
