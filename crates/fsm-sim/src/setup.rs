//! All that decides a run.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fsm_core::interpreter::Diagnostics;
use fsm_record::{Options, Recorder, Tick};

use crate::{Demo, Run, Sample, Setting, WhatIf};

/// Why a demo cannot be set up as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    #[error("there is no demo `{name}`; the demos are: {known}")]
    UnknownDemo { name: String, known: String },
    #[error("the chart is of a machine `{name}`, but here it must be one of: {known}")]
    UnknownMachine { name: String, known: String },
    #[error("expected NAME=VALUE, found `{0}`")]
    NotAnAssignment(String),
    #[error("expected a tick, found `{0}`")]
    NotATick(String),
    #[error("there is no setting `{name}`; the settings are: {known}")]
    UnknownSetting { name: String, known: String },
    #[error("`{name}` takes a whole number from {} to {}, not `{value}`", range.start(), range.end())]
    BadValue { name: &'static str, value: String, range: RangeInclusive<i32> },
    #[error("for `{name}`, {why}")]
    NoValue { name: String, why: String },
    #[error(transparent)]
    Chart(#[from] Diagnostics),
}

/// The edited charts of a run, in the order in which they take over.
#[derive(Clone, Debug, Default)]
pub struct Edits(Vec<Edit>);

#[derive(Clone, Debug)]
struct Edit {
    /// The first tick under it.
    from: Tick,
    sample: usize,
    source: Arc<str>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many come after the start.
    pub fn reloads(&self) -> usize {
        self.0.iter().filter(|edit| edit.from > 0).count()
    }

    /// Has the latest charts hold from the start.
    pub fn backdate(&mut self) {
        self.0.iter_mut().for_each(|edit| edit.from = 0);
    }

    /// An edit replaces those of its sample that were still to come.
    pub(crate) fn add(&mut self, from: Tick, sample: usize, source: &str) {
        self.0.retain(|edit| edit.sample != sample || edit.from < from);
        self.0.push(Edit { from, sample, source: source.into() });
    }

    pub(crate) fn is_due(&self, tick: Tick) -> bool {
        self.0.iter().any(|edit| edit.from == tick)
    }
}

/// Everything that decides a run. The same setup gives the same run.
#[derive(Clone, Debug)]
pub struct Setup {
    pub demo: &'static Demo,
    /// Seeds the dice of all agents.
    pub seed: u64,
    /// How many agents. A demo may add companions to them.
    pub agents: usize,
    /// One for each of the demo's settings.
    pub values: Vec<i32>,
    /// The charts that replace the demo's own.
    pub edits: Edits,
}

impl Setup {
    /// One agent, seed 1, and the demo's own charts and start values.
    pub fn new(demo: &'static Demo) -> Self {
        let values = demo.settings.iter().map(|setting| setting.default).collect();
        Self { demo, seed: 1, agents: 1, values, edits: Edits::default() }
    }

    /// The same, with as many agents as it is best watched with.
    #[must_use]
    pub fn with_one_group(self) -> Self {
        Self { agents: self.demo.group_size, ..self }
    }

    /// The one among `demos` whose machine the chart `source` names, on that chart.
    pub fn for_chart(demos: &'static [Demo], source: &str) -> Result<Self, SetupError> {
        let mut owners = demos.iter().flat_map(|demo| demo.samples.iter().map(move |_| demo));
        let samples = demos.iter().flat_map(|demo| demo.samples);
        let demo = owners.nth(Sample::named_by(source, samples)?);
        let mut setup = Self::new(demo.expect("each sample is of a demo"));
        setup.edits.add(0, setup.demo.sample_for(source)?, source);
        Ok(setup)
    }

    /// Applies `NAME=VALUE`.
    pub fn set(&mut self, assignment: &str) -> Result<(), SetupError> {
        let (name, value) = assignment
            .split_once('=')
            .ok_or_else(|| SetupError::NotAnAssignment(assignment.to_owned()))?;
        let at = self.demo.setting(name)?;
        self.values[at] = self.demo.settings[at].read(value)?;
        Ok(())
    }

    /// The settings that differ from their defaults.
    pub(crate) fn changed(&self) -> impl Iterator<Item = (&'static Setting, i32)> {
        let all = self.demo.settings.iter().zip(self.values.iter().copied());
        all.filter(|(setting, value)| setting.default != *value)
    }

    /// The chart that stands for one of the demo's samples on `tick`.
    pub(crate) fn source(&self, sample: usize, tick: Tick) -> &str {
        let edit = self.edits.0.iter().rfind(|edit| edit.sample == sample && edit.from <= tick);
        edit.map_or(self.demo.samples[sample].table.source, |edit| &edit.source)
    }

    /// "villager, seed 1, speed=20".
    fn title(&self) -> String {
        let start = format!("{}, seed {}", self.demo.name, self.seed);
        self.changed().fold(start, |title, (it, value)| format!("{title}, {}={value}", it.name))
    }

    /// A recorder's options with the run's title and scene. It is lossless, because a demo runs as
    /// fast as it can.
    pub fn recorder_options(&self) -> Options {
        Recorder::options().title(self.title()).scene((self.demo.scene)()).lossless()
    }

    /// Starts the agents, at tick 0, and records them in memory.
    pub fn start(&self) -> Run {
        self.start_with(self.recorder_options().in_memory())
    }

    /// Starts the agents, and records them with `recorder`.
    pub fn start_with(&self, recorder: Recorder) -> Run {
        Run::new(self.clone(), None, recorder)
    }

    /// As [`start`](Self::start), with a change on the way. Up to its tick it is the same run.
    pub fn branch(&self, what_if: WhatIf) -> Run {
        let options = self.recorder_options().title(format!("{}; {what_if}", self.title()));
        Run::new(self.clone(), Some(what_if), options.in_memory())
    }
}
