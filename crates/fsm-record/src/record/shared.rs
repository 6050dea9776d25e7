//! What a recorder, its tracks and its thread all see.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::{io, mem};

use fsm_core::Symbols;

use super::backlog::Backlog;
use super::feed::Published;
use super::worker::{Message, Worker};
use crate::{AgentId, ChartId, Tick, lock};

/// Something that kept part of a run out of its recording. The game goes on, and so does the recorder.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// Writing failed. Each later block is tried anew, and those that fail are a gap.
    #[error("{0}")]
    Write(Arc<io::Error>),
    /// The memory for what waits to be written is full, and waiting would not help, so there is a gap.
    #[error(
        "the recorder fell behind and left a gap: the disk has stalled, one tick does not fit in its memory, or `Recorder::tick` is not being called"
    )]
    Overrun,
    /// An agent with no machine was given a chart with errors, so it is a gap.
    #[error("a recorded chart has errors:\n{0}")]
    Chart(String),
    /// A machine was not in the states that its track had last heard of, so its agent has a gap.
    #[error(
        "agent {agent} has a gap from tick {since}: its machine was called without its track, or replaced without `machine_replaced()`"
    )]
    #[non_exhaustive]
    Untracked {
        /// The first agent that was found so.
        agent: AgentId,
        /// The last tick on which its states were known to be right.
        since: Tick,
    },
    /// The recorder's thread has ended, or did not answer in time.
    #[error("the recorder has stopped")]
    Stopped,
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::Write(Arc::new(error))
    }
}

pub struct Shared {
    pub now: AtomicU64,
    /// The first tick of the block under way.
    pub block: AtomicU64,
    /// The block under way has lasted long enough by the wall clock.
    pub is_block_due: AtomicBool,
    pub has_lost: AtomicBool,
    /// The first tick of the block under way on which a track that has not joined lost something.
    pub lost_since: AtomicU64,
    pub backlog: Backlog,
    /// For the next track.
    pub published: Mutex<Published>,
    messages: Sender<Message>,
    /// Where there are no threads, it takes each message as that is sent.
    pub worker: Mutex<Option<Worker>>,
    charts: Mutex<Charts>,
    problems: Mutex<Problems>,
}

#[derive(Default)]
struct Charts {
    sources: Vec<(Arc<str>, Description)>,
    ids: HashMap<Arc<str>, ChartId>,
}

/// What is known of a chart besides its source.
#[derive(Clone)]
pub enum Description {
    /// No machine of it has been called yet.
    Awaited,
    Known(Arc<Symbols>),
    HasErrors,
}

#[derive(Default)]
struct Problems {
    first: Option<Problem>,
    /// At most one of each kind.
    untold: Vec<Problem>,
}

impl Shared {
    pub fn new(first_tick: Tick, backlog: Backlog, messages: Sender<Message>) -> Self {
        Self {
            now: first_tick.into(),
            block: first_tick.into(),
            is_block_due: false.into(),
            has_lost: false.into(),
            lost_since: Tick::MAX.into(),
            backlog,
            published: Mutex::default(),
            messages,
            worker: Mutex::default(),
            charts: Mutex::default(),
            problems: Mutex::default(),
        }
    }

    pub fn send(&self, message: Message) {
        if !self.deliver(message) {
            self.report(Problem::Stopped);
        }
    }

    fn deliver(&self, message: Message) -> bool {
        if super::HAS_THREADS {
            return self.messages.send(message).is_ok();
        }
        let worker = &mut *lock(&self.worker);
        let is_running = worker.is_some();
        *worker = worker.take().and_then(|worker| worker.take(message));
        is_running
    }

    /// If the recorder's thread has ended, the answer is an error at once.
    pub fn ask<T>(&self, question: impl FnOnce(Sender<T>) -> Message) -> Receiver<T> {
        let (reply, answer) = mpsc::channel();
        self.deliver(question(reply));
        answer
    }

    pub fn chart_id(&self, source: &str) -> ChartId {
        let charts = &mut *lock(&self.charts);
        charts.ids.get(source).copied().unwrap_or_else(|| {
            let id = ChartId(charts.sources.len() as u32);
            let source = Arc::from(source);
            charts.sources.push((Arc::clone(&source), Description::Awaited));
            charts.ids.insert(source, id);
            id
        })
    }

    pub fn chart(&self, chart: ChartId) -> (Arc<str>, Description) {
        lock(&self.charts).sources[chart.0 as usize].clone()
    }

    /// Has `describe` give the symbols or the errors of a chart's source, unless that has been done.
    pub fn describe(&self, chart: ChartId, describe: impl FnOnce(&str) -> Result<Symbols, String>) {
        let (source, Description::Awaited) = self.chart(chart) else { return };
        let symbols = describe(&source).map_err(|errors| self.report(Problem::Chart(errors)));
        let description =
            symbols.map_or(Description::HasErrors, |it| Description::Known(it.into()));
        lock(&self.charts).sources[chart.0 as usize].1 = description;
    }

    pub fn report(&self, problem: impl Into<Problem>) {
        let problem = problem.into();
        let problems = &mut *lock(&self.problems);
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
