//! Measures the recorder and its file on an hour of villagers.
//!
//! `cargo run --release -p fsm-demos --example hour [AGENTS [TICKS]]`

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use fsm_core::StateId;
use fsm_demos::villager::{Body, Vars, Villager};
use fsm_demos::{DEMOS, Setup};
use fsm_record::{ChartId, Recorder, Recording, Tick};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

type Outcome = Result<(), Box<dyn Error>>;

const PIXELS: usize = 1200;

fn main() -> Outcome {
    let args: Vec<String> = env::args().skip(1).collect();
    if let [flag, path] = &args[..]
        && flag == "--read"
    {
        return read(Path::new(path));
    }
    let agents = args.first().map_or(Ok(1000), |text| text.parse())?;
    let ticks = args.get(1).map_or(Ok(216_000), |text| text.parse())?;
    let path = env::temp_dir().join(format!("hour-{}.fsmrec", std::process::id()));
    write(&path, agents, ticks)?;
    // Another process, so that the peak memory is the reader's alone.
    Command::new(env::current_exe()?).arg("--read").arg(&path).status()?;
    fs::remove_file(path)?;
    compare_ticks(agents);
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

fn report(what: &str, times: impl IntoIterator<Item = Duration>) {
    let mut times = Vec::from_iter(times);
    times.sort();
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!("{what}: median {median:.2?}, 99th percentile {slow:.2?}");
}

fn report_memory(who: &str) {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("peak memory, {who}: {}", peak.map_or("known only on Linux", str::trim));
}

fn write(path: &Path, agents: usize, ticks: Tick) -> Outcome {
    let (setup, start) = (Setup { agents, ..Setup::new(&DEMOS[0]) }, Instant::now());
    let mut run = setup.start_with(setup.recorder_options().create(path)?);
    run.advance_to(ticks);
    run.finish()?;
    let bytes = path.metadata()?.len() as f64;
    println!("{agents} villagers, {ticks} ticks: recorded in {:.1?}", start.elapsed());
    println!(
        "{:.1} MB, {:.3} bytes an agent-tick",
        bytes / 1e6,
        bytes / (agents as f64 * ticks as f64)
    );
    report_memory("recording");
    Ok(())
}

fn read(path: &Path) -> Outcome {
    report("open", (0..9).map(|_| timed(|| Recording::open(path))));
    let recording = Recording::open(path)?;
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let everyone_at = |tick| {
        let crowd = recording.crowd(tick);
        Vec::from_iter(crowd.iter().map(|agent| (agent.stays().next(), agent.position())))
    };
    let seeks = (0..1000).map(|_| dice.random_range(recording.ticks()));
    report("seek: every agent's state and place", seeks.map(|tick| timed(|| everyone_at(tick))));
    report("the same for the next tick", (0..1000).map(|tick| timed(|| everyone_at(tick))));

    let agents = Vec::from_iter(recording.agents().step_by(recording.agents().len().div_ceil(40)));
    let timeline = |agent: fsm_record::Agent| {
        let plots = ["hunger", "sleep"].map(|name| agent.outline(name, recording.ticks(), PIXELS));
        (plots, agent.stays(recording.ticks()), agent.transitions(recording.ticks()).count())
    };
    let [first, again]: [Vec<_>; 2] = <(Vec<_>, Vec<_>)>::from_iter(
        agents.iter().map(|&agent| (timed(|| timeline(agent)), timed(|| timeline(agent)))),
    )
    .into();
    report("one agent's lanes, transitions and two plots over the whole run", first);
    report("the same again", again);
    let census = |state| recording.census(ChartId(0), StateId(state), recording.ticks(), PIXELS);
    report(
        "the census of all states over the whole run",
        (0..9).map(|_| timed(|| [1, 2, 3].map(census))),
    );
    let ticks = (0..200).map(|_| dice.random_range(recording.ticks()));
    report("step a tick again", ticks.map(|tick| timed(|| agents[0].restep(tick..=tick, &mut ()))));
    println!("verify: {:.2?}", timed(|| recording.verify(recording.ticks())));
    report_memory("reading");

    // It is a scratch file, so it can be cut as a crash would.
    fs::File::options().write(true).open(path)?.set_len(path.metadata()?.len() - 1)?;
    report("open with no index", (0..9).map(|_| timed(|| Recording::open(path))));
    Ok(())
}

/// The game's thread alone: the recorder's own catches up between rounds.
fn compare_ticks(agents: usize) {
    const TICKS: u32 = 64;
    let spawn = |seed| {
        let mut body =
            Body { x: 320, y: 240, speed: 2, dice: Xoshiro256PlusPlus::seed_from_u64(seed) };
        (Villager::new(Vars::default(), &mut body), body)
    };
    let mut plain = Vec::from_iter((0..agents as u64).map(spawn));
    let recorder = Recorder::flight(1 << 30);
    let mut recorded =
        Vec::from_iter(plain.iter().map(|it| (it.clone(), recorder.track(Villager::TABLE.source))));
    let (mut ratios, mut each) = (Vec::new(), Vec::new());
    for _ in 0..201 {
        let unrecorded = timed(|| {
            for _ in 0..TICKS {
                black_box(&mut plain).iter_mut().for_each(|(mind, body)| _ = mind.tick(body));
            }
        });
        let with_recorder = timed(|| {
            for _ in 0..TICKS {
                recorder.tick();
                for ((mind, body), track) in black_box(&mut recorded) {
                    mind.tick_with(body, track);
                    track.show("x", body.x);
                    track.show("y", body.y);
                }
            }
        });
        recorder.recording();
        ratios.push(with_recorder.div_duration_f64(unrecorded));
        each.push(with_recorder / TICKS / agents as u32);
    }
    ratios.sort_by(f64::total_cmp);
    report("a recorded tick", each);
    println!("that is {:.1} times an unrecorded one", ratios[ratios.len() / 2]);
}
