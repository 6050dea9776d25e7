//! Fits a save to a chart as nearly as it will go, and lists what does not.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::lookup::{Lookup, Loss};
use super::outline::{Outline, numbered_vars};
use super::states::States;
use super::{Save, SaveError, VERSION};
use crate::{Snapshot, StateId};

pub struct Fit<'a, C> {
    pub(super) lookup: Lookup<'a, C>,
    pub(super) active: States,
    /// Always one that a machine of the chart can resume from.
    pub snapshot: Snapshot,
    pub losses: Vec<Loss>,
}

impl<'a, C: Outline> Fit<'a, C> {
    pub fn new(chart: &'a C, save: &Save) -> Self {
        let mut fit = Self {
            lookup: Lookup::new(chart, save),
            active: States::new(),
            snapshot: Snapshot::default(),
            losses: Vec::new(),
        };
        if save.version != VERSION {
            let version = save.version;
            fit.lose(format!("it has format version {version}, and this release reads {VERSION}"));
        }
        if !chart.state(StateId::ROOT).names.include(&save.machine) {
            fit.lose(format!("it is of the machine `{}`", save.machine));
        }
        fit.states(save);
        fit.vars(save);
        fit.histories(save);
        fit.counters(save);
        fit.missing_vars();
        fit
    }

    /// The snapshot, if nothing is lost.
    pub fn exact(self) -> Result<Snapshot, SaveError> {
        match self.losses.into_iter().next() {
            Some(loss) => Err(SaveError::new(self.lookup.chart.name(), loss.cause)),
            None => Ok(self.snapshot),
        }
    }

    pub(super) fn lose(&mut self, cause: String) {
        self.losses.push(cause.into());
    }

    /// The value, or else its loss is noted.
    pub(super) fn keep<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|cause| self.lose(cause)).ok()
    }

    fn vars(&mut self, save: &Save) {
        for (path, text) in &save.vars {
            let found = self
                .lookup
                .var(path)
                .and_then(|(var, ty)| Ok((var, self.lookup.chart.parse_value(ty, text, path)?)));
            let found = self.keep(found);
            self.snapshot.vars.extend(found);
        }
    }

    /// Only an edit to the chart can explain a variable that the save has no value for.
    fn missing_vars(&mut self) {
        if self.lookup.is_edited || !self.losses.is_empty() {
            return;
        }
        let chart = self.lookup.chart;
        let saved: BTreeSet<_> = self.snapshot.vars.iter().map(|&(var, _)| var).collect();
        for (var, (names, state, _)) in numbered_vars(chart) {
            if (state == StateId::ROOT || self.active.contains(&state)) && !saved.contains(&var) {
                self.lose(format!("it has no value for `{}`", chart.path_in(state, names.now)));
            }
        }
    }
}
