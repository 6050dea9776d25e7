//! A change to a demo in the middle of its run.
//!
//! A run depends on its setup alone, so a branch needs no rewinding: it is the same run from the
//! start, with the change made on the way.

use std::collections::BTreeMap;

use fsm_chart::{Chart, StateId, Value};
use fsm_core::interpreter::load;
use fsm_record::{AgentId, Tick};

use crate::actor::Group;
use crate::{Sample, Setup, SetupError};

/// What is changed at the end of one tick. With nothing in it, the run goes on as it would have.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WhatIf {
    /// The last tick that is as it was.
    pub tick: Tick,
    /// The one agent that is changed, by its number, or else all are.
    pub agent: Option<usize>,
    /// By the place of the sample that each replaces.
    charts: BTreeMap<usize, String>,
    constants: Vec<(String, String)>,
    vars: Vec<(String, Value)>,
    settings: Vec<(&'static str, i32)>,
    told: Vec<String>,
}

impl WhatIf {
    /// No change yet, after `tick`, to all agents.
    pub fn after(tick: Tick) -> Self {
        Self { tick, ..Self::default() }
    }

    /// Reads `TICK:NAME=VALUE,NAME=VALUE`, with any number of changes.
    pub fn read(setup: &Setup, typed: &str) -> Result<Self, SetupError> {
        let (tick, changes) = typed.split_once(':').unwrap_or((typed, ""));
        let mut what_if =
            Self::after(tick.trim().parse().map_err(|_| SetupError::NotATick(tick.to_owned()))?);
        for change in changes.split(',').filter(|change| !change.trim().is_empty()) {
            let (name, value) = change
                .split_once('=')
                .ok_or_else(|| SetupError::NotAnAssignment(change.to_owned()))?;
            what_if.set(setup, name.trim(), value)?;
        }
        Ok(what_if)
    }

    /// Has the agents go on under another chart, which must need nothing that the demo lacks.
    pub fn use_chart(&mut self, setup: &Setup, source: &str) -> Result<(), SetupError> {
        let sample = setup.demo.sample_for(source)?;
        if source != setup.source(sample, self.tick) {
            self.charts.insert(sample, source.to_owned());
            self.told.push("another chart".to_owned());
        }
        Ok(())
    }

    /// Gives a new value to a variable or a constant of one of the demo's machines, or to a setting.
    pub fn set(&mut self, setup: &Setup, name: &str, typed: &str) -> Result<(), SetupError> {
        let mut samples = 0..setup.demo.samples.len();
        match samples.find_map(|sample| self.set_in(setup, sample, name, typed).transpose()) {
            Some(outcome) => outcome?,
            None => {
                let setting = &setup.demo.settings[setup.demo.setting(name)?];
                self.settings.push((setting.name, setting.read(typed)?));
            }
        }
        self.told.push(format!("{name}={}", typed.trim()));
        Ok(())
    }

    /// `None` if this sample has nothing called `name`.
    fn set_in(
        &mut self,
        setup: &Setup,
        sample: usize,
        name: &str,
        typed: &str,
    ) -> Result<Option<()>, SetupError> {
        let Sample { table, check, .. } = setup.demo.samples[sample];
        let compiled = load(table.source)?;
        let chart = load(&self.edit(setup, sample, setup.source(sample, self.tick)))?;
        let no_value = |why| SetupError::NoValue { name: name.to_owned(), why };
        let type_in = |chart: &Chart| {
            let mut vars = chart[StateId::ROOT].vars.iter().map(|&var| &chart[var]);
            vars.find(|var| var.decl.name == name).map(|var| var.ty())
        };
        if let Some(ty) = type_in(&compiled) {
            self.vars.push((name.to_owned(), compiled.read_value(ty, typed).map_err(no_value)?));
        } else if let Some(edited) = chart.with_constant(name, typed) {
            check(&edited.map_err(no_value)?)?;
            self.constants.push((name.to_owned(), typed.to_owned()));
        } else if type_in(&chart).is_some() {
            return Err(no_value("the demo was built without it, and cannot write it".to_owned()));
        } else {
            return Ok(None);
        }
        Ok(Some(()))
    }

    pub(crate) fn is_for(&self, agent: AgentId) -> bool {
        self.agent.is_none_or(|one| one == agent.0 as usize)
    }

    /// The chart of the changed agents, where the others have `source`. A changed constant
    /// outlasts a reload, for as long as it fits.
    pub(crate) fn edit(&self, setup: &Setup, sample: usize, source: &str) -> String {
        let start = self.charts.get(&sample).map_or(source, String::as_str).to_owned();
        self.constants.iter().fold(start, |source, (name, typed)| {
            let edited = load(&source).ok().and_then(|it| it.with_constant(name, typed)?.ok());
            edited.filter(|it| (setup.demo.samples[sample].check)(it).is_ok()).unwrap_or(source)
        })
    }

    /// Writes the variables and settings. A setting holds for a changed agent's whole group.
    pub(crate) fn change(&self, group: &mut dyn Group) {
        let mut chosen = group.actors();
        chosen.retain(|actor| self.is_for(actor.id()));
        for actor in &mut chosen {
            self.vars.iter().for_each(|(name, value)| actor.set(name, *value));
        }
        if !chosen.is_empty() {
            self.settings.iter().for_each(|&(name, value)| group.set(name, value));
        }
    }
}

/// "after tick 992: speed=2"
impl std::fmt::Display for WhatIf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let changes =
            if self.told.is_empty() { "no change".to_owned() } else { self.told.join(", ") };
        write!(f, "after tick {}: {changes}", self.tick)?;
        self.agent.map_or(Ok(()), |agent| write!(f, " for agent {agent}"))
    }
}
