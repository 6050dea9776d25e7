//! A demo that adds to a recording, here or in the background.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fsm_core::hot::Notice;
use fsm_record::{Recording, Tick, Updates};
use fsm_sim::{Run, Setup, SetupError};

use crate::model::Job;

pub struct Simulation {
    run: Arc<Mutex<Run>>,
    /// That of `run`, which a job may be holding.
    setup: Setup,
    job: Option<Job<(Updates, Vec<Notice>)>>,
    notices: Vec<Notice>,
}

fn lock(run: &Mutex<Run>) -> MutexGuard<'_, Run> {
    run.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Simulation {
    pub fn new(run: Run) -> Self {
        Self {
            setup: run.setup().clone(),
            run: Arc::new(run.into()),
            job: None,
            notices: Vec::new(),
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn reload(&mut self, source: &str) -> Result<Tick, SetupError> {
        let mut run = lock(&self.run);
        let from = run.reload(source)?;
        self.setup = run.setup().clone();
        Ok(from)
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Runs it as far as `tick` on this thread.
    pub fn run_now(&mut self, tick: Tick, recording: &mut Recording) {
        // What it would bring is older than this.
        self.job = None;
        let mut run = lock(&self.run);
        run.advance_to(tick);
        run.recorder().update(recording);
        self.notices.extend(run.notices());
    }

    /// Takes in what has been run in the background, and has up to `most` more ticks run toward `tick`.
    pub fn run_toward(&mut self, tick: Tick, most: Tick, recording: &mut Recording) {
        if let Some(outcome) = self.job.as_ref().and_then(|job| job.wait(Duration::ZERO)) {
            self.job = None;
            if let Ok((updates, notices)) = outcome {
                updates.apply(recording);
                self.notices.extend(notices);
            }
        }
        if self.job.is_none() && recording.last_tick() < tick {
            let goal = tick.min(recording.last_tick() + most);
            let since = recording.latest_block_start();
            let run = self.run.clone();
            self.job = Some(Job::begin(move |_| {
                let mut run = lock(&run);
                run.advance_to(goal);
                Ok((run.recorder().updates_since(since), run.notices()))
            }));
        }
    }
}
