//! Prints how time and memory grow with ten times the states, ticks or agents. 10 is in step.
//!
//! `cargo run --release --example growth`

#[path = "../../../crates/fsm-chart/tests/chart/shapes.rs"]
mod shapes;

use std::ops::ControlFlow;
use std::path::Path;

use clap::Parser;
use fsm_chart::{Chart, EventId, FnId, Value};
use fsm_core::interpreter::{self, Interpreter};
use fsm_explain::search::{Query, Search};
use fsm_formats::{Format, export, import};
use fsm_layout::{ASPECT, Diagram};
use fsm_record::{Recorder, Recording};
use fsm_speed::{Clock, Outcome, open_in_inspector, percentile, record_demo};
use peak_alloc::PeakAlloc;
use shapes::{SHAPES, Shape};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const TARGET: f64 = 12.0;
const STATES: [usize; 2] = [1000, 10_000];

/// The shapes that grow in states. The others grow in code, and are only checked.
const OF_STATES: [&str; 4] = ["ring", "deep towers", "wide parallel", "any-state transitions"];
const IMPORTED: [Format; 4] = [Format::Mermaid, Format::Scxml, Format::XState, Format::Json];

/// A row has rounds until it has had the most, or has taken this many milliseconds.
const OPEN_TIMEOUT: f64 = 600.0;
const MAX_ROUNDS: usize = 15;

#[derive(Parser)]
struct Args {
    /// Time by the processor and not the wall clock, for a machine that has other work
    #[arg(long)]
    cpu: bool,
    /// Measure only the rows whose titles have this text
    #[arg(default_value = "")]
    only: String,
}

struct Table {
    clock: Clock,
    only: String,
    /// Of time and of memory, for each row.
    ratios: Vec<[f64; 2]>,
}

impl Table {
    /// Does `work` on a small and a large input by turns.
    fn row<I, T>(
        &mut self,
        title: &str,
        input: impl Fn(usize) -> Outcome<I>,
        work: impl Fn(&I) -> Outcome<T>,
    ) -> Outcome {
        if !title.contains(&self.only) {
            return Ok(());
        }
        let inputs = [input(0)?, input(1)?];
        let mut times = [Vec::new(), Vec::new()];
        let mut bytes = [Vec::new(), Vec::new()];
        while times[1].len() < MAX_ROUNDS && times.iter().flatten().sum::<f64>() < OPEN_TIMEOUT {
            for (size, input) in inputs.iter().enumerate() {
                let before = HEAP.current_usage();
                HEAP.reset_peak_usage();
                let (done, time) = self.clock.time(|| work(input).map(drop));
                done.map_err(|cause| format!("{title}: {cause}"))?;
                times[size].push(time);
                bytes[size].push(HEAP.peak_usage().saturating_sub(before) as f64);
            }
        }
        let [time, memory] = [times, bytes].map(|both| both.map(|it| percentile(&it, 50)));
        let ratios = [time, memory].map(|[small, large]| large / small);
        let mark = if ratios.iter().any(|&it| it > TARGET) { "  over" } else { "" };
        let time = time[1];
        let megabytes = memory[1] / 1e6;
        println!(
            "{title:<38} {time:>8.1} {:>6.1} {megabytes:>8.1} {:>6.1}{mark}",
            ratios[0], ratios[1]
        );
        self.ratios.push(ratios);
        Ok(())
    }

    fn charts(&mut self, (name, shape): Shape) -> Outcome {
        let of_states = |states| Ok(fsm_chart::analyze(&shape(states)).into_chart()?);
        let chart = |size: usize| of_states(STATES[size]);
        self.row(&format!("layout, {name}"), chart, |chart| Ok(Diagram::new(chart, ASPECT)))?;
        // A PNG has a limit of pixels, which these charts are far past.
        for &format in Format::ALL.iter().filter(|format| format.is_text()) {
            let title = format!("export {}, {name}", format.name());
            // At full size, Rust alone would take longer than all other rows.
            let share = if format == Format::Rust { 10 } else { 1 };
            let chart = |size: usize| of_states(STATES[size] / share);
            self.row(&title, chart, |chart: &Chart| Ok(export(chart, format)?))?;
        }
        for format in IMPORTED {
            let file = format!("chart.{}", format.extension());
            self.row(
                &format!("import {}, {name}", format.name()),
                // A format may add states of its own, and all must stay within the limit.
                |size| Ok(export(&of_states(STATES[size] / 2)?, format)?.bytes),
                |bytes| Ok(import(bytes, &file)?),
            )?;
        }
        Ok(())
    }

    /// `record` writes the small run or the large one to a path.
    fn runs(
        &mut self,
        name: &str,
        condition: &str,
        record: impl Fn(&Path, usize) -> Outcome,
    ) -> Outcome {
        let folder = tempfile::tempdir()?;
        let path = |size: usize| folder.path().join(format!("{size}.fsmrec"));
        let recorded = |size| {
            if !path(size).exists() {
                record(&path(size), size)?;
            }
            Ok(path(size))
        };
        self.row(&format!("record, {name}"), Ok, |&size| record(&path(size), size))?;
        self.row(&format!("open, {name}"), recorded, |path| open_in_inspector(path))?;
        self.row(&format!("search, {name}"), recorded, |path| {
            let recording = Recording::open(path)?;
            let mut search = Search::new(Query::condition(&recording, condition)?, None);
            Ok(search.run(&recording, &mut |_| ControlFlow::Continue(()))?)
        })
    }
}

/// Records a few interpreted machines, which are sent `go` now and then.
fn record_chart(path: &Path, source: &str) -> Outcome {
    let chart = interpreter::load(source)?;
    let recorder = Recorder::options().lossless().create(path)?;
    let host = &mut |_: FnId, _: &[Value]| None;
    let mut agents = Vec::from_iter((0..4).map(|_| {
        let mut track = recorder.track(source);
        (Interpreter::start(chart.clone(), &[], host, &mut track), track)
    }));
    for tick in 0..100 {
        recorder.tick();
        for (machine, track) in &mut agents {
            machine.tick(host, track);
            if tick % 20 == 0 {
                machine.send(EventId(0), &[], host, track);
            }
        }
    }
    Ok(recorder.finish()?)
}

fn main() -> Outcome {
    let Args { cpu, only } = Args::parse();
    let mut table = Table { clock: Clock { is_cpu: cpu }, only, ratios: Vec::new() };
    println!("{:<38} {:>8} {:>6} {:>8} {:>6}", "the larger size", "ms", "ratio", "MB", "ratio");
    for (name, shape) in SHAPES {
        let text = |size: usize| Ok(shape(STATES[size]));
        table.row(&format!("check, {name}"), text, |text| Ok(fsm_chart::analyze(text)))?;
    }
    for &(name, shape) in SHAPES.iter().filter(|(name, _)| OF_STATES.contains(name)) {
        table.charts((name, shape))?;
        let sources = STATES.map(shape);
        table.runs(name, "v > 0", |path, size| record_chart(path, &sources[size]))?;
    }
    let hungry = "in(Hungry) && sleep < 15";
    table.runs("ticks", hungry, |path, size| {
        record_demo(path, "villager", 100, [3600, 36_000][size])
    })?;
    table.runs("agents", hungry, |path, size| {
        record_demo(path, "villager", [1000, 10_000][size], 600)
    })?;

    let over = |at: usize| table.ratios.iter().filter(|ratios| ratios[at] > TARGET).count();
    let rows = table.ratios.len();
    let time = over(0);
    let memory = over(1);
    println!("of {rows} rows, {time} are over {TARGET} in time and {memory} in memory");
    Ok(())
}
