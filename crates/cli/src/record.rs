//! `fsm demo` and `fsm trace`: making a recording, and reading one.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fsm_demos::{Run, Setup, SetupError};
use fsm_record::{Recording, Tick};

use crate::{WrongUsage, count, tell};

/// Record a built-in demo, without a window
#[derive(clap::Args)]
pub struct DemoArgs {
    /// Which demo: villager
    name: String,
    /// How long to run
    #[arg(long, value_name = "N", default_value_t = 12_000)]
    ticks: Tick,
    /// How many agents, numbered from 0
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    agents: u32,
    /// Seeds the dice; the same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Change a start value, such as speed=20
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// The recording to write
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
}

impl DemoArgs {
    pub fn run(self) -> Result<()> {
        let setup = self.setup().map_err(|error| WrongUsage(error.to_string()))?;
        if self.ticks.saturating_mul(self.agents.into()) > Run::MOST_AGENT_TICKS {
            bail!(WrongUsage(format!(
                "ticks × agents is over the limit of {}",
                Run::MOST_AGENT_TICKS
            )));
        }
        let mut run = setup.start();
        run.advance_to(self.ticks);
        save(run.recording(), &self.output)
    }

    fn setup(&self) -> Result<Setup, SetupError> {
        let mut setup = Setup {
            seed: self.seed,
            agents: self.agents as usize,
            ..Setup::new(fsm_demos::find(&self.name)?)
        };
        self.set.iter().try_for_each(|assignment| setup.set(assignment))?;
        Ok(setup)
    }
}

pub fn save(recording: &Recording, path: &Path) -> Result<()> {
    recording.save(path).with_context(|| format!("cannot write {}", path.display()))?;
    let (ticks, agents) =
        (count(recording.last_tick(), "tick"), count(recording.tracks().len(), "agent"));
    tell(&format!("recorded {ticks} of {agents}; `fsm-inspector {}` shows them", path.display()));
    Ok(())
}

/// Print a recording as a table, a line per tick and agent
#[derive(clap::Args)]
pub struct TraceArgs {
    /// A .fsmrec file
    #[arg(value_name = "REC")]
    recording: PathBuf,
    /// Print CSV, which is also the default
    #[arg(long)]
    csv: bool,
    /// Only this agent
    #[arg(long, value_name = "A")]
    agent: Option<usize>,
}

impl TraceArgs {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let name = self.recording.display();
        let recording =
            Recording::open(&self.recording).with_context(|| format!("cannot open {name}"))?;
        let known = recording.tracks().len();
        let agents = match self.agent {
            Some(agent) if agent >= known => bail!(
                "{name} has no agent {agent}: it has {}, numbered from 0",
                count(known, "agent")
            ),
            Some(agent) => agent..agent + 1,
            None => 0..known,
        };
        Ok(recording.write_csv(agents, out)?)
    }
}
