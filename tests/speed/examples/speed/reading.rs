//! A recording's size, its seeks, its doctor and its replay.

use std::ops::ControlFlow;
use std::path::Path;

use fsm_explain::doctor::examine;
use fsm_explain::replay::replay;
use fsm_record::Recording;
use fsm_speed::{Clock, Outcome};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{report, report_times};

const SEEKS: usize = 1000;
/// In agent-ticks. A longer run would take minutes.
const MAX_REPLAYED: u64 = 50_000_000;

pub fn measure(path: &Path, clock: Clock) -> Outcome {
    let recording = Recording::open(path)?;
    let bytes = path.metadata()?.len() as f64;
    let lived: u64 = recording.agents().map(|it| it.life().end() - it.life().start() + 1).sum();
    let each = bytes / lived as f64;
    report("the file", format!("{:.1} MB, {each:.2} bytes an agent-tick", bytes / 1e6));

    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let everyone_at = |tick| {
        let crowd = recording.crowd(tick);
        Vec::from_iter(crowd.iter().map(|agent| (agent.stays().next(), agent.position())))
    };
    let ticks = (0..SEEKS).map(|_| dice.random_range(recording.ticks()));
    report_times("a seek", &Vec::from_iter(ticks.map(|it| clock.time(|| everyone_at(it)).1)));

    let (findings, time) = clock.time(|| examine(&recording, &mut |_| ControlFlow::Continue(())));
    findings?;
    report("the doctor", format!("{:.1} s", time / 1000.0));

    if lived > MAX_REPLAYED {
        return Ok(());
    }
    let mut replays = 0.0;
    for (_, chart) in recording.charts().filter(|_| !recording.is_log()) {
        let (replayed, time) =
            clock.time(|| replay(&recording, chart, None, &mut |_| ControlFlow::Continue(())));
        replayed?;
        replays += time;
    }
    report(
        "replaying every chart",
        format!("{:.1} s, {:.2} times the doctor", replays / 1000.0, replays / time),
    );
    Ok(())
}
