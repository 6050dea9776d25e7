//! A change to a demo in the middle of its run.
//!
//! A run depends on its setup alone, so a branch needs no rewinding: it is the same run from the
//! start, with the change made on the way.

use fsm_chart::{Chart, StateId, Value, VarId};
use fsm_core::interpreter::load;
use fsm_record::Tick;

use crate::{Demo, SetupError};

/// What is changed at the end of one tick. With nothing in it, the run goes on as it would have.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WhatIf {
    /// The last tick that is as it was.
    pub tick: Tick,
    /// The one agent that is changed, by its number, or else all are.
    pub agent: Option<usize>,
    pub(crate) chart: Option<String>,
    pub(crate) vars: Vec<(VarId, Value)>,
    pub(crate) settings: Vec<(&'static str, i32)>,
    told: Vec<String>,
}

impl WhatIf {
    /// No change yet, after `tick`, to all agents.
    pub fn after(tick: Tick) -> Self {
        Self { tick, ..Self::default() }
    }

    /// Reads `TICK:NAME=VALUE,NAME=VALUE`, with any number of changes.
    pub fn read(demo: &Demo, typed: &str) -> Result<Self, SetupError> {
        let (tick, changes) = typed.split_once(':').unwrap_or((typed, ""));
        let mut what_if =
            Self::after(tick.trim().parse().map_err(|_| SetupError::NotATick(tick.to_owned()))?);
        for change in changes.split(',').filter(|change| !change.trim().is_empty()) {
            let (name, value) = change
                .split_once('=')
                .ok_or_else(|| SetupError::NotAnAssignment(change.to_owned()))?;
            what_if.set(demo, name.trim(), value)?;
        }
        Ok(what_if)
    }

    /// Has the agents go on under another chart, which must need nothing that `demo` lacks.
    pub fn use_chart(&mut self, demo: &Demo, source: &str) -> Result<(), SetupError> {
        (demo.check_chart)(source)?;
        if source != demo.source {
            self.chart = Some(source.to_owned());
            self.told.push("another chart".to_owned());
        }
        Ok(())
    }

    /// Gives a new value to a variable or a constant of the machine's, or to a setting of `demo`.
    pub fn set(&mut self, demo: &Demo, name: &str, typed: &str) -> Result<(), SetupError> {
        let (compiled, chart) =
            (load(demo.source)?, load(self.chart.as_deref().unwrap_or(demo.source))?);
        let read = |chart: &Chart, ty| {
            chart
                .read_value(ty, typed)
                .map_err(|why| SetupError::NoValue { name: name.to_owned(), why })
        };
        let mut vars = compiled[StateId::ROOT].vars.iter().copied();
        if let Some(var) = vars.find(|&var| compiled[var].decl.name == name) {
            self.vars.push((var, read(&compiled, compiled[var].ty())?));
        } else if let Some(constant) = chart.consts.iter().find(|it| it.decl.name == name) {
            let value = read(&chart, constant.value.ty())?;
            let of = if let Value::Enum(of, _) = value {
                format!("{}::", chart[of].decl.name)
            } else {
                String::new()
            };
            let mut source = chart.source.clone();
            let definition = constant.decl.name_span.end..constant.decl.span.end;
            source.replace_range(definition, &format!(" = {of}{};", chart.show(value)));
            (demo.check_chart)(&source)?;
            self.chart = Some(source);
        } else {
            let setting = &demo.settings[demo.setting(name)?];
            self.settings.push((setting.name, setting.read(typed)?));
        }
        self.told.push(format!("{name}={}", typed.trim()));
        Ok(())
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
