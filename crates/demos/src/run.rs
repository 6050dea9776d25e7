//! Setting up a demo and running it into a recording, with no knowledge of any one demo.

use std::ops::RangeInclusive;

use fsm_core::interpreter::Diagnostics;
use fsm_record::{LAST_TICK, Options, Problem, Recorder, Scene, Tick, Track};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::WhatIf;

/// All of a demo's agents.
pub(crate) trait Crowd: Send {
    /// Takes one tick, and records it.
    fn tick(&mut self);

    fn change(&mut self, what_if: &WhatIf);
}

/// The dice and the track for each agent.
pub(crate) type Places<'a> = &'a mut dyn Iterator<Item = (Xoshiro256PlusPlus, Track)>;

/// A sample agent.
#[derive(Debug)]
pub struct Demo {
    /// What it is asked for by.
    pub name: &'static str,
    /// Its start values.
    pub settings: &'static [Setting],
    pub(crate) source: &'static str,
    pub(crate) scene: fn() -> Scene,
    pub(crate) spawn: fn(&Setup, Places<'_>) -> Box<dyn Crowd>,
    /// Whether its agents could run this chart.
    pub(crate) check_chart: fn(&str) -> Result<(), Diagnostics>,
}

impl Demo {
    /// Its chart.
    pub fn source(&self) -> &'static str {
        self.source
    }

    /// The place of the setting called `name`.
    pub(crate) fn setting(&self, name: &str) -> Result<usize, SetupError> {
        let names = self.settings.iter().map(|setting| setting.name);
        names.clone().position(|it| it == name.trim()).ok_or_else(|| SetupError::UnknownSetting {
            name: name.to_owned(),
            known: names.collect::<Vec<_>>().join(", "),
        })
    }
}

/// A start value that can be changed.
#[derive(Debug)]
pub struct Setting {
    /// Its name.
    pub name: &'static str,
    /// Its value unless it is set.
    pub default: i32,
    /// The values that it can take.
    pub range: RangeInclusive<i32>,
}

impl Setting {
    pub(crate) fn read(&self, typed: &str) -> Result<i32, SetupError> {
        let number = typed.trim().parse().ok().filter(|number| self.range.contains(number));
        number.ok_or_else(|| SetupError::BadValue {
            name: self.name,
            value: typed.to_owned(),
            range: self.range.clone(),
        })
    }
}

/// Why a demo cannot be set up as asked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum SetupError {
    #[error("there is no demo `{name}`; the demos are: {known}")]
    UnknownDemo { name: String, known: String },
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

/// Everything that decides a run. The same setup gives the same run.
#[derive(Clone, Debug)]
pub struct Setup {
    /// What to run.
    pub demo: &'static Demo,
    /// Seeds the dice of all agents.
    pub seed: u64,
    /// How many agents.
    pub agents: usize,
    /// One for each of the demo's settings.
    pub values: Vec<i32>,
}

impl Setup {
    /// One agent, seed 1, and the demo's own start values.
    pub fn new(demo: &'static Demo) -> Self {
        Self {
            demo,
            seed: 1,
            agents: 1,
            values: demo.settings.iter().map(|setting| setting.default).collect(),
        }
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

    pub(crate) fn get(&self, name: &str) -> i32 {
        let at = self.demo.settings.iter().position(|setting| setting.name == name);
        self.values[at.expect("a demo asks only for its own settings")]
    }

    /// "villager, seed 1, speed=20": whatever differs from the defaults.
    fn title(&self) -> String {
        let changed = self
            .demo
            .settings
            .iter()
            .zip(&self.values)
            .filter(|(setting, value)| setting.default != **value);
        changed
            .fold(format!("{}, seed {}", self.demo.name, self.seed), |title, (setting, value)| {
                format!("{title}, {}={value}", setting.name)
            })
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
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let place = |_| (Xoshiro256PlusPlus::from_rng(&mut dice), recorder.track(self.demo.source));
        let crowd = (self.demo.spawn)(self, &mut (0..self.agents).map(place));
        Run { recorder, crowd, what_if: None }
    }

    /// As [`start`](Self::start), with a change on the way. Up to its tick it is the same run.
    pub fn branch(&self, what_if: WhatIf) -> Run {
        let options = self.recorder_options().title(format!("{}; {what_if}", self.title()));
        Run { what_if: Some(what_if), ..self.start_with(options.in_memory()) }
    }
}

/// A demo that is under way.
pub struct Run {
    recorder: Recorder,
    crowd: Box<dyn Crowd>,
    what_if: Option<WhatIf>,
}

impl Run {
    /// Runs every agent up to `tick`.
    pub fn advance_to(&mut self, tick: Tick) {
        while self.recorder.now() < tick.min(LAST_TICK) {
            let due = self.what_if.take_if(|it| it.tick <= self.recorder.now());
            self.recorder.tick();
            due.iter().for_each(|what_if| self.crowd.change(what_if));
            self.crowd.tick();
        }
    }

    /// Its recorder, which has the tick that it has reached and any recording in memory.
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// Ends the run, and waits for its recording to be written.
    pub fn finish(self) -> Result<(), Problem> {
        self.recorder.finish()
    }
}
