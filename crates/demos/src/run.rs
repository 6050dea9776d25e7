//! Setting up a demo and running it into a recording, with no knowledge of any one demo.

use std::ops::RangeInclusive;

use fsm_record::{Recording, Scene, Tick, Track};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// Takes one tick, and records it.
pub(crate) type Agent = Box<dyn FnMut(&mut Track) + Send>;

/// A sample agent.
#[derive(Debug)]
pub struct Demo {
    /// What it is asked for by.
    pub name: &'static str,
    /// Its start values.
    pub settings: &'static [Setting],
    pub(crate) source: &'static str,
    pub(crate) scene: fn() -> Scene,
    pub(crate) spawn: fn(&Setup, Xoshiro256PlusPlus, &mut Track) -> Agent,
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

/// Why a demo cannot be set up as asked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SetupError {
    #[error("there is no demo `{name}`; the demos are: {known}")]
    UnknownDemo { name: String, known: String },
    #[error("expected NAME=VALUE, found `{0}`")]
    NotAnAssignment(String),
    #[error("there is no setting `{name}`; the settings are: {known}")]
    UnknownSetting { name: String, known: String },
    #[error("`{name}` takes a whole number from {} to {}, not `{value}`", range.start(), range.end())]
    BadValue { name: &'static str, value: String, range: RangeInclusive<i32> },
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
        let settings = self.demo.settings;
        let at =
            settings.iter().position(|setting| setting.name == name.trim()).ok_or_else(|| {
                let known =
                    settings.iter().map(|setting| setting.name).collect::<Vec<_>>().join(", ");
                SetupError::UnknownSetting { name: name.to_owned(), known }
            })?;
        let Setting { name, range, .. } = &settings[at];
        let number = value.trim().parse().ok().filter(|number| range.contains(number));
        self.values[at] = number.ok_or_else(|| SetupError::BadValue {
            name,
            value: value.to_owned(),
            range: range.clone(),
        })?;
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

    /// Starts the agents, at tick 0.
    pub fn start(&self) -> Run {
        let mut recording =
            Recording::new(self.demo.source).expect("`machine!` has checked the chart");
        recording.title = self.title();
        recording.scene = (self.demo.scene)();
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let spawn = |_| {
            (self.demo.spawn)(self, Xoshiro256PlusPlus::from_rng(&mut dice), recording.add_track())
        };
        let agents = (0..self.agents).map(spawn).collect();
        Run { recording, agents }
    }
}

/// A demo that is under way.
pub struct Run {
    recording: Recording,
    agents: Vec<Agent>,
}

impl Run {
    /// The most ticks of all agents together. A run is held in memory, at about 32 bytes for each.
    pub const MOST_AGENT_TICKS: Tick = 20_000_000;

    /// The tick at which it stops, because it has reached [`Self::MOST_AGENT_TICKS`].
    pub fn final_tick(&self) -> Tick {
        Self::MOST_AGENT_TICKS / self.agents.len().max(1) as Tick
    }

    /// Runs every agent up to `tick`, or to the final tick if that comes first.
    pub fn advance_to(&mut self, tick: Tick) {
        let tick = tick.min(self.final_tick());
        for (agent, track) in self.agents.iter_mut().zip(self.recording.tracks_mut()) {
            (track.last_tick()..tick).for_each(|_| agent(track));
        }
    }

    /// All that has happened so far.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }
}
