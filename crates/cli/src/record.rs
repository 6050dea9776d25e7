//! `fsm demo` and `fsm trace`: making a recording, and reading one.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser};
use fsm_demos::{DEMOS, Demo, Setup, SetupError};
use fsm_explain::counted;
use fsm_record::{Agent, LAST_TICK, Recording, Tick, TraceOptions};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::WrongUsage;
use crate::open::Source;
use crate::output::RecordingFile;

/// How much is run between two looks at the progress bar and the disk.
const AGENT_TICKS_A_STEP: Tick = 100_000;

/// Record a built-in demo, without a window
#[derive(clap::Args)]
pub struct DemoArgs {
    /// Which demo
    #[arg(value_parser = PossibleValuesParser::new(DEMOS.iter().map(offer)))]
    name: String,
    /// How long to run
    #[arg(long, value_name = "N", default_value_t = 12_000, value_parser = clap::value_parser!(u64).range(..=LAST_TICK))]
    ticks: Tick,
    /// How many agents, numbered from 0; each miner brings a wife besides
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

fn offer(demo: &Demo) -> PossibleValue {
    let settings: Vec<_> = demo.settings.iter().map(|setting| setting.name).collect();
    PossibleValue::new(demo.name).help(format!("{}; --set {}", demo.about, settings.join(", ")))
}

impl DemoArgs {
    pub fn run(self) -> Result<()> {
        let setup = self.setup().map_err(|error| WrongUsage(error.to_string()))?;
        let (file, recorder) = RecordingFile::begin(&self.output, setup.recorder_options())?;
        let mut run = setup.start_with(recorder);
        // It draws only on a terminal.
        let bar = ProgressBar::new(self.ticks).with_finish(ProgressFinish::AndClear).with_style(
            ProgressStyle::with_template(
                "{wide_bar} {human_pos} of {human_len} ticks, {eta} left",
            )?,
        );
        let stride = (AGENT_TICKS_A_STEP / Tick::from(self.agents)).max(1);
        while run.recorder().now() < self.ticks && run.recorder().problems().is_empty() {
            run.advance_to(self.ticks.min(run.recorder().now() + stride));
            bar.set_position(run.recorder().now());
        }
        let agents = run.agents() as u32;
        let outcome = run.finish();
        drop(bar);

        file.finish(outcome, self.ticks, agents)
    }

    fn setup(&self) -> Result<Setup, SetupError> {
        let mut setup = Setup {
            seed: self.seed,
            agents: self.agents as usize,
            ..Setup::new(Demo::find(DEMOS, &self.name)?)
        };
        self.set.iter().try_for_each(|assignment| setup.set(assignment))?;
        Ok(setup)
    }
}

/// Print a recording or a log as a table, a line per tick and agent
#[derive(clap::Args)]
pub struct TraceArgs {
    #[command(flatten)]
    source: Source,
    /// Print CSV, which is also the default
    #[arg(long)]
    csv: bool,
    /// Only this agent, by name or number
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    agent: Option<String>,
    /// The first tick to print
    #[arg(long, value_name = "TICK")]
    from: Option<Tick>,
    /// The last tick to print
    #[arg(long, value_name = "TICK")]
    to: Option<Tick>,
    /// Only an agent's first line, and those on which its state or a printed value changes
    #[arg(long)]
    changes: bool,
}

impl TraceArgs {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        let values = Some(self.source.take_value_lists()).filter(|lists| !lists.is_empty());
        let ticks = self.from.unwrap_or(0)..=self.to.unwrap_or(LAST_TICK);
        if ticks.is_empty() {
            return Err(WrongUsage(format!(
                "--from {} is after --to {}",
                ticks.start(),
                ticks.end()
            ))
            .into());
        }
        let name = self.source.name();
        let recording = self.source.open()?;
        let find = |typed: &str| {
            let agent = recording.find_agent(typed);
            agent.with_context(|| {
                format!("{name} has no agent {typed}: it has {}", roster(&recording))
            })
        };
        let agent = self.agent.as_deref().map(find).transpose()?;
        let options = TraceOptions {
            agents: agent.map(|agent| [agent.id()].into()),
            ticks: Some(ticks),
            columns: values.map(|lists| columns(&recording, &lists)).transpose()?,
            changes_only: self.changes,
        };
        let written = recording.write_trace(&options, out);
        // Only now, because damage is found by reading.
        let gaps = agent
            .filter(|_| written.is_ok())
            .map_or_else(|| recording.gaps(), |agent| agent.gaps(agent.life()));
        self.source.warn_of_losses(&recording, &gaps);
        Ok(written?)
    }
}

/// The names in `lists`. A name may have commas of its own, so each is matched, not split off.
fn columns(recording: &Recording, lists: &[String]) -> Result<Vec<String>> {
    let known = recording.column_and_answer_names();
    let mut chosen = Vec::new();
    for list in lists {
        let mut rest = list.trim();
        while !rest.is_empty() {
            let ends_here = |after: &str| after.is_empty() || after.trim_start().starts_with(',');
            let fitting = known.iter().filter(|name| {
                !name.is_empty() && rest.strip_prefix(**name).is_some_and(ends_here)
            });
            let found = fitting.max_by_key(|name| name.len());
            let typed = found.copied().unwrap_or_else(|| rest.split(',').next().unwrap_or(rest));
            match found {
                Some(name) => chosen.push((*name).to_owned()),
                None if matches!(typed.trim(), "" | "tick" | "agent" | "state") => {}
                None => match fsm_chart::nearest(typed, known.iter().copied()) {
                    Some(meant) => {
                        anyhow::bail!("there is no value `{typed}`; did you mean `{meant}`?")
                    }
                    None => anyhow::bail!(
                        "there is no value `{typed}`; the values are `{}`",
                        Vec::from_iter(BTreeSet::from_iter(known)).join("`, `")
                    ),
                },
            }
            rest = rest[typed.len()..].trim_start_matches([',', ' ']);
        }
    }
    Ok(chosen)
}

/// "3 agents, from 0 to 2".
fn roster(recording: &Recording) -> String {
    let label = |agent: Agent| agent.name().unwrap_or_else(|| agent.id().to_string());
    let mut labels = recording.agents().map(label);
    let agents = counted(recording.agents().len(), "agent");
    match (labels.next(), labels.next_back()) {
        (Some(first), Some(last)) => format!("{agents}, from {first} to {last}"),
        (Some(only), None) => format!("only agent {only}"),
        _ => agents,
    }
}
