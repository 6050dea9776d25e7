//! What the measuring examples share. `docs/performance.md` has their figures.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use fsm_demos::{DEMOS, Demo, Setup};
use fsm_inspector::files::{Loading, Start};
use fsm_inspector::model::Session;
use fsm_record::Tick;

/// Any failure ends the measuring.
pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// What to time by.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The processor time of all threads, which other programs disturb less than the wall clock.
    pub is_cpu: bool,
}

impl Clock {
    /// What `work` gives, and the milliseconds that it takes.
    pub fn time<T>(self, work: impl FnOnce() -> T) -> (T, f64) {
        let wall = Instant::now();
        let cpu = ProcessTime::now();
        let made = black_box(work());
        let taken = if self.is_cpu { cpu.elapsed() } else { wall.elapsed() };
        (made, taken.as_secs_f64() * 1000.0)
    }
}

/// The least of `times` that `percent` of them are not above.
pub fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times[(times.len() * percent).div_ceil(100) - 1]
}

/// Records a demo to `path`.
pub fn record_demo(path: &Path, demo: &str, agents: usize, ticks: Tick) -> Outcome {
    let setup = Setup { agents, ..Setup::new(Demo::find(DEMOS, demo)?) };
    let mut run = setup.start_with(setup.recorder_options().create(path)?);
    run.advance_to(ticks);
    Ok(run.finish()?)
}

/// Opens `path` as the inspector does, with every checksum, paused at the start.
pub fn open_in_inspector(path: &Path) -> Outcome<Session> {
    let start = Start { tick: Some(0), ..Start::default() };
    let loading = Loading::begin(path.to_owned().into(), start);
    Ok(loading.wait(Duration::MAX).ok_or("it did not open")??.session)
}
