//! A recording's size, its seeks and its doctor.

use std::ops::ControlFlow;
use std::path::Path;

use fsm_explain::doctor::examine;
use fsm_record::Recording;
use fsm_speed::{Clock, Outcome};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{report, report_times};

const SEEKS: usize = 1000;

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
    Ok(())
}
