//! The `fsm-inspector` command.

mod screenshot;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, ValueEnum};
use fsm_demos::{DEMOS, Setup};
use fsm_inspector::Inspector;
use fsm_inspector::model::{Command, Session};
use fsm_record::Tick;

use screenshot::Photographer;

const EXAMPLES: &str = "\
Examples:
  fsm-inspector                       watch the villager
  fsm-inspector --set speed=20        watch it dither at the door
  fsm-inspector run.fsmrec --tick 992";

const WITHOUT_A_WINDOW: &str = "\
To record and read a run without one:
  fsm demo villager -o run.fsmrec
  fsm trace run.fsmrec --csv
In a checkout, `fsm` is `cargo run --release -p fsm-cli --`.";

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
    /// Save a PNG of the window, and exit
    #[arg(long, value_name = "PATH")]
    screenshot: Option<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: egui::Vec2,
    /// The theme, if not the system's
    #[arg(long)]
    theme: Option<Theme>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Theme {
    Dark,
    Light,
}

const SMALLEST_WINDOW: egui::Vec2 = egui::vec2(800.0, 500.0);

fn parse_size(typed: &str) -> Result<egui::Vec2, &'static str> {
    let side = |side: &str| side.parse::<u16>().ok().filter(|&side| side <= 8192).map(f32::from);
    let size = typed
        .split_once(['x', '×'])
        .and_then(|(width, height)| Some(egui::vec2(side(width)?, side(height)?)));
    size.filter(|size| size.max(SMALLEST_WINDOW) == *size)
        .ok_or("expected a size from 800x500 to 8192x8192")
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
    if let Some(tick) = args.tick.or(args.screenshot.as_ref().map(|_| 0)) {
        session.apply(Command::GoTo(tick));
    }

    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(args.size)
        .with_min_inner_size(SMALLEST_WINDOW);
    let options = eframe::NativeOptions {
        viewport: viewport.with_app_id("fsm-inspector"),
        ..Default::default()
    };
    let (camera, film) = std::sync::mpsc::channel();
    let wants_picture = args.screenshot.is_some();
    let opened = eframe::run_native(
        "fsm inspector",
        options,
        Box::new(|context| {
            match args.theme {
                Some(Theme::Dark) => context.egui_ctx.set_theme(egui::Theme::Dark),
                Some(Theme::Light) => context.egui_ctx.set_theme(egui::Theme::Light),
                None => {}
            }
            let inspector = Inspector::new(&context.egui_ctx, session, setup);
            Ok(if wants_picture {
                Box::new(Photographer::new(inspector, camera))
            } else {
                Box::new(inspector)
            })
        }),
    );
    opened.map_err(|cause| {
        let cause = match cause {
            eframe::Error::WinitEventLoop(_) => "there is no display".to_owned(),
            other => other.to_string(),
        };
        format!("cannot open a window: {cause}.\n\n{WITHOUT_A_WINDOW}")
    })?;
    args.screenshot.map_or(Ok(()), |path| screenshot::save(film.try_recv().ok(), &path))
}
