//! Long work on another thread.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use fsm_explain::Progress;

/// Laying out a long chain of states recurses deeply.
const STACK: usize = 16 << 20;

/// Work that will give a `T`, or say why it cannot. Dropping this cancels it.
pub struct Job<T> {
    /// The bits of an `f32`.
    share: Arc<AtomicU32>,
    outcome: Receiver<Result<T, String>>,
    /// If none could be started, waiting gives an error.
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Job<T> {
    /// Begins `work`, which is to report its progress and stop when that breaks.
    pub fn begin(work: impl FnOnce(Progress) -> Result<T, String> + Send + 'static) -> Self {
        let share = Arc::new(AtomicU32::new(0));
        let (sender, outcome) = mpsc::channel();
        let watched = Arc::downgrade(&share);
        let thread = std::thread::Builder::new().stack_size(STACK).spawn(move || {
            let mut progress = |done: f32| {
                let Some(share) = watched.upgrade() else { return ControlFlow::Break(()) };
                share.store(done.to_bits(), Ordering::Relaxed);
                ControlFlow::Continue(())
            };
            _ = sender.send(work(&mut progress));
        });
        let thread = thread.ok();
        Self { share, outcome, thread }
    }
}

impl<T> Job<T> {
    /// How far it has come, from 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    /// The outcome, if it comes within `timeout`. It is given once.
    pub fn wait(&self, timeout: Duration) -> Option<Result<T, String>> {
        match self.outcome.recv_timeout(timeout) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err("the work was stopped by a fault in the inspector".to_owned()))
            }
        }
    }
}

/// A question that takes a [`Job`] to answer.
#[derive(Default)]
pub enum Task<T> {
    #[default]
    Unasked,
    Running(Job<T>),
    Cancelled,
    /// Why there is no answer.
    Failed(String),
    Answered(T),
}

impl<T> Task<T> {
    /// Takes the job's outcome, if that comes within `timeout`.
    pub fn wait(&mut self, timeout: Duration) {
        if let Self::Running(job) = self
            && let Some(outcome) = job.wait(timeout)
        {
            *self = outcome.map_or_else(Self::Failed, Self::Answered);
        }
    }

    /// Whether a thread is at work on it. That ends whether or not anything waits for it.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Running(job) if job.thread.as_ref().is_some_and(|it| !it.is_finished()))
    }

    /// Takes the answer, if there is one, and leaves it unasked.
    pub(crate) fn take_answer(&mut self) -> Option<T> {
        match std::mem::take(self) {
            Self::Answered(answer) => Some(answer),
            other => {
                *self = other;
                None
            }
        }
    }

    /// The answer, if there is one.
    pub(crate) fn answer(&self) -> Option<&T> {
        if let Self::Answered(answer) = self { Some(answer) } else { None }
    }
}
