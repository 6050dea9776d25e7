//! Measures recordings, the inspector and the editor against their targets.
//!
//! `cargo run --release --example speed`

mod editor;
mod inspector;
mod reading;
mod window;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, Subcommand};
use fsm_record::Tick;
use fsm_speed::{Clock, Outcome, record_demo};

/// As in the apps.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MINUTE: Tick = 60 * 60;
const RUNS: [(&str, &str, usize, Tick); 5] = [
    ("an hour of 1,000 in skirmish", "skirmish", 1000, 60 * MINUTE),
    ("five minutes of 200 in skirmish", "skirmish", 200, 5 * MINUTE),
    ("an hour of 1,000 villagers", "villager", 1000, 60 * MINUTE),
    ("a minute of 10,000 villagers", "villager", 10_000, MINUTE),
    ("an hour of one villager", "villager", 1, 60 * MINUTE),
];

#[derive(Parser)]
struct Args {
    /// Time by the processor and not the wall clock, for a machine that has other work
    #[arg(long, global = true)]
    cpu: bool,
    /// Measure only this
    #[command(subcommand)]
    part: Option<Part>,
}

#[derive(Subcommand)]
enum Part {
    /// One recording: its size, opening, seeks, the inspector's frames and the doctor
    Recording { path: PathBuf },
    /// The editor's frames
    Editor,
}

fn main() -> Outcome {
    let args = Args::parse();
    let clock = Clock { is_cpu: args.cpu };
    match args.part {
        Some(Part::Recording { path }) => recording(&path, clock),
        Some(Part::Editor) => editor::measure(clock),
        None => recordings(clock).and_then(|()| editor::measure(clock)),
    }
}

fn recordings(clock: Clock) -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.fsmrec");
    for (title, demo, agents, ticks) in RUNS {
        println!("{title}");
        let (recorded, time) = clock.time(|| record_demo(&path, demo, agents, ticks));
        recorded?;
        report("running and recording", format!("{:.1} s", time / 1000.0));
        // Another process, so that the peak memory is the inspector's alone.
        let mut reader = Command::new(env::current_exe()?);
        reader.args(clock.is_cpu.then_some("--cpu")).arg("recording").arg(&path);
        reader.status()?.success().then_some(()).ok_or("the recording could not be measured")?;
    }
    Ok(())
}

fn recording(path: &Path, clock: Clock) -> Outcome {
    inspector::measure(path, clock)?;
    reading::measure(path, clock)
}

fn report(what: &str, figure: impl std::fmt::Display) {
    println!("  {what:<26} {figure}");
}

fn report_times(what: &str, times: &[f64]) {
    let [median, high, worst] = [50, 95, 100].map(|percent| fsm_speed::percentile(times, percent));
    report(what, format!("median {median:.2} ms, 95th percentile {high:.2}, slowest {worst:.2}"));
}
