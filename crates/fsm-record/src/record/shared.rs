//! What a recorder, its tracks and its thread all see.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::{io, mem};

use super::feed::PAGE_BYTES;
use crate::{ChartId, Tick, lock};

/// Something that kept part of a run out of its recording. The game goes on, and so does the recorder.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// Writing failed. Each later block is tried anew, and those that fail are a gap.
    #[error("{0}")]
    Write(Arc<io::Error>),
    /// More was waiting to be packed and written than there is memory for, so there is a gap.
    #[error(
        "the recorder fell behind and left a gap: the disk is too slow, its memory is too small, or `Recorder::tick` is not being called"
    )]
    Overrun,
    /// A track was given a chart with errors, so its agent is a gap.
    #[error("a recorded chart has errors:\n{0}")]
    Chart(String),
    /// The recorder's thread has ended, or did not answer in time.
    #[error("the recorder has stopped")]
    Stopped,
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::Write(Arc::new(error))
    }
}

/// A line of cache to itself, so that the counters do not slow the reading of the clock.
#[derive(Default)]
#[repr(align(128))]
pub struct Apart<T>(T);

impl<T> std::ops::Deref for Apart<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Default)]
pub struct Shared {
    pub now: AtomicU64,
    /// The first tick of the block under way.
    pub block: AtomicU64,
    /// The block under way has lasted long enough by the wall clock.
    pub is_block_due: AtomicBool,
    pub has_lost: AtomicBool,
    /// How many there are now.
    pub tracks: Apart<AtomicU64>,
    pub pages_made: Apart<AtomicU64>,
    pub pages_freed: Apart<AtomicU64>,
    /// The most bytes of pages that may wait.
    room: u64,
    charts: Mutex<Charts>,
    problems: Mutex<Problems>,
}

#[derive(Default)]
struct Charts {
    sources: Vec<Arc<str>>,
    ids: HashMap<Arc<str>, ChartId>,
}

#[derive(Default)]
struct Problems {
    first: Option<Problem>,
    /// At most one of each kind.
    untold: Vec<Problem>,
}

impl Shared {
    pub fn new(first_tick: Tick, room: u64) -> Self {
        Self { now: first_tick.into(), block: first_tick.into(), room, ..Self::default() }
    }

    /// Two pages a track are not counted, because a whole crowd may turn its page on one tick.
    fn waiting(&self) -> u64 {
        let excused = self.pages_freed.load(Relaxed) + 2 * self.tracks.load(Relaxed);
        self.pages_made.load(Relaxed).saturating_sub(excused) * PAGE_BYTES
    }

    pub fn is_overrun(&self) -> bool {
        self.waiting() > self.room
    }

    pub fn has_recovered(&self) -> bool {
        self.waiting() <= self.room / 2
    }

    pub fn chart_id(&self, source: &str) -> ChartId {
        let charts = &mut *lock(&self.charts);
        charts.ids.get(source).copied().unwrap_or_else(|| {
            let (id, source) = (ChartId(charts.sources.len() as u32), Arc::from(source));
            charts.sources.push(Arc::clone(&source));
            charts.ids.insert(source, id);
            id
        })
    }

    pub fn source(&self, chart: ChartId) -> Option<Arc<str>> {
        lock(&self.charts).sources.get(chart.0 as usize).cloned()
    }

    pub fn report(&self, problem: impl Into<Problem>) {
        let (problem, problems) = (problem.into(), &mut *lock(&self.problems));
        problems.first.get_or_insert_with(|| problem.clone());
        if problems.untold.iter().all(|it| mem::discriminant(it) != mem::discriminant(&problem)) {
            problems.untold.push(problem);
        }
    }

    fn problems(&self) -> std::sync::MutexGuard<'_, Problems> {
        if self.has_lost.swap(false, Relaxed) {
            self.report(Problem::Overrun);
        }
        lock(&self.problems)
    }

    pub fn take_problems(&self) -> Vec<Problem> {
        mem::take(&mut self.problems().untold)
    }

    pub fn first_problem(&self) -> Option<Problem> {
        self.problems().first.clone()
    }
}
