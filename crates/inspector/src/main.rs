//! The `fsm-inspector` command.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use fsm_demos::{DEMOS, Setup};
use fsm_inspector::Inspector;
use fsm_inspector::model::{Command, Session};
use fsm_record::Tick;
use fsm_ui::WindowArgs;

const EXAMPLES: &str = "\
Examples:
  fsm-inspector                       watch the villager
  fsm-inspector --set speed=20        watch it dither at the door
  fsm-inspector run.fsmrec --tick 992";

/// Watch a state machine run, and scrub back through it.
#[derive(Parser)]
#[command(name = "fsm-inspector", version, after_help = EXAMPLES)]
struct Args {
    /// A recording to open, in place of the demo
    #[arg(value_name = "REC", conflicts_with_all = ["seed", "set"])]
    recording: Option<PathBuf>,
    /// Seeds the demo's dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Change one of the demo's start values
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Open paused at this tick
    #[arg(long, value_name = "N")]
    tick: Option<Tick>,
    #[command(flatten)]
    window: WindowArgs,
}

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Result<(), String> {
    let mut setup = Setup { seed: args.seed, ..Setup::new(&DEMOS[0]) };
    if let Err(wrong) = args.set.iter().try_for_each(|assignment| setup.set(assignment)) {
        Args::command().error(clap::error::ErrorKind::InvalidValue, wrong).exit();
    }
    let mut session =
        args.recording.as_deref().map_or_else(|| Ok(Session::of_demo(&setup)), Session::open)?;
    // A picture of a playing window would differ from one time to the next.
    if let Some(tick) = args.tick.or(args.window.screenshot.as_ref().map(|_| 0)) {
        session.apply(Command::GoTo(tick));
    }
    args.window.run(|ctx| Inspector::new(ctx, session, setup))
}
