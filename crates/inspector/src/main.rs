//! The `fsm-inspector` command.

#![windows_subsystem = "windows"]

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{CommandFactory, Parser};
use fsm_demos::{DEMOS, Demo, Setup, WhatIf};
use fsm_inspector::files::{InputFile, Loading, NotLoaded, Start};
use fsm_inspector::model::{MAX_AGENTS, Session};
use fsm_inspector::{ChartFile, Game, Inspector, Source};
use fsm_record::{Columns, LIVE_ADDRESS, Tick};
use fsm_ui::WindowArgs;

/// Each frame builds and frees megabytes, which the system's allocator hands back every time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  fsm-inspector                       watch the villager
  fsm-inspector --set speed=20        watch it dither at the door
  fsm-inspector --demo guard          watch three guards and an intruder
  fsm-inspector --chart villager.fsm  run your copy, and reload it each time it is saved
  fsm-inspector --agents 300          watch a crowd
  fsm-inspector --connect             follow your running game
  fsm-inspector run.fsmrec --agent 17 --tick 992
  fsm-inspector game.csv --chart guard.fsm";

/// A file that takes longer than this is opened in the window, with its progress.
const OPEN_TIMEOUT: Duration = Duration::from_millis(400);

/// Watch a state machine run, and scrub back through it.
#[derive(Parser)]
#[command(name = "fsm-inspector", version, after_help = EXAMPLES)]
struct Args {
    /// A recording, or a CSV or JSON Lines log, to open in place of the demo
    #[arg(value_name = "REC", conflicts_with_all = ["demo", "seed", "set", "agents"])]
    recording: Option<PathBuf>,
    /// Which demo to run, if not the villager
    #[arg(long, value_name = "NAME", conflicts_with = "chart")]
    #[arg(value_parser = PossibleValuesParser::new(DEMOS.iter().map(|demo| demo.name)))]
    demo: Option<String>,
    /// Run a demo on this copy of its chart, and reload it when it is saved; or the chart of a log
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Which of a log's columns is which, where their names are not the usual ones
    #[arg(long, value_name = "tick=NAME,agent=NAME,state=NAME", requires = "recording")]
    columns: Option<Columns>,
    /// Which of the runs in a log, from 1
    #[arg(long, value_name = "N", requires = "recording")]
    run: Option<usize>,
    /// Follow a running game
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = LIVE_ADDRESS)]
    #[arg(conflicts_with_all = ["recording", "demo", "chart", "seed", "set", "agents", "agent", "tick"])]
    connect: Option<String>,
    /// The token that the game asks for
    #[arg(long, requires = "connect")]
    token: Option<String>,
    /// How many agents the demo has, if not 1, or 3 guards
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_AGENTS as u64))]
    agents: Option<usize>,
    /// Select the agent with this name or number
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    agent: Option<String>,
    /// Seeds the demo's dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Change one of the demo's start values
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Branch the demo after a tick, with these changes
    #[arg(long, value_name = "TICK:NAME=VALUE,…", conflicts_with_all = ["recording", "connect"])]
    what_if: Option<String>,
    /// Open paused at this tick
    #[arg(long, value_name = "N")]
    tick: Option<Tick>,
    /// Open the side panel on the tab with this title, such as `why`
    #[arg(long, value_name = "NAME", value_parser = tab)]
    tab: Option<&'static str>,
    #[command(flatten)]
    window: WindowArgs,
}

fn tab(name: &str) -> Result<&'static str, String> {
    let titles = fsm_inspector::tab_titles();
    let found = titles.iter().find(|title| title.eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| format!("the tabs are {}", titles.join(", ")))
}

fn main() -> ExitCode {
    fsm_ui::main(|| run(Args::parse()))
}

fn run(args: Args) -> Result<(), String> {
    args.window.spare(args.recording.iter().chain(&args.chart))?;
    // A picture is the same each time, so it does not play.
    let is_picture = args.window.screenshot.is_some();
    let start = Start {
        agent: args.agent.clone(),
        tick: args.tick.or((is_picture && args.recording.is_none()).then_some(0)),
    };
    let window = |ctx: &egui::Context| {
        let inspector = Inspector::new(ctx, DEMOS).with_tab(args.tab);
        if is_picture { inspector } else { inspector.with_demos_in_background() }
    };

    if let Some(address) = args.connect {
        let game = Game { address, token: args.token.unwrap_or_default() };
        return args.window.run(|ctx| {
            let mut inspector = window(ctx);
            inspector.open(ctx, Source::Game(game));
            inspector
        });
    }
    if let Some(path) = args.recording {
        let loading = Loading::begin(
            InputFile {
                path,
                chart: args.chart,
                columns: args.columns.unwrap_or_default(),
                run: args.run,
            },
            start,
        );
        let loaded = loading.wait(if is_picture { Duration::MAX } else { OPEN_TIMEOUT });
        if let Some(Err(NotLoaded::Failed(problem))) = loaded {
            return Err(problem);
        }
        return args.window.run(|ctx| {
            let mut inspector = window(ctx);
            match loaded {
                Some(loaded) => inspector.present(loading.source(), loaded),
                None => inspector.wait_for(loading),
            }
            inspector
        });
    }
    let (mut session, chart_file) = start_demo(&args)?;
    start.apply(&mut session)?;
    args.window.run(|ctx| window(ctx).with_session(session).with_chart_file(chart_file))
}

fn start_demo(args: &Args) -> Result<(Session, Option<ChartFile>), String> {
    let (chart_file, setup) = match &args.chart {
        Some(path) => ChartFile::open(DEMOS, path).map(|(file, setup)| (Some(file), setup))?,
        None => {
            let demo = args.demo.as_deref().map_or(Ok(&DEMOS[0]), |name| Demo::find(DEMOS, name));
            (None, Setup::new(demo.map_err(|wrong| wrong.to_string())?))
        }
    };
    let agents = args.agents.unwrap_or(setup.demo.group_size);
    let mut setup = Setup { seed: args.seed, agents, ..setup };
    if let Err(wrong) = args.set.iter().try_for_each(|assignment| setup.set(assignment)) {
        Args::command().error(clap::error::ErrorKind::InvalidValue, wrong).exit();
    }
    let mut session = Session::of_demo(&setup);
    if let Some(typed) = &args.what_if {
        session.branch(WhatIf::read(&setup, typed).map_err(|wrong| format!("--what-if: {wrong}"))?);
    }
    Ok((session, chart_file))
}
