use std::time::Duration;

use super::Job;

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

    /// Whether its job is at work. That ends whether or not anything waits for it.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Running(job) if job.is_running())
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
