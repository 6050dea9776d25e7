//! Long work in the background.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Weak};
use std::time::Duration;

/// Work that will give a `T`, or say why it cannot. Dropping this cancels it.
pub struct Job<T> {
    /// The bits of an `f32`.
    share: Arc<AtomicU32>,
    outcome: Receiver<Result<T, String>>,
    /// The work holds it until it ends, in whatever way.
    running: Weak<()>,
}

impl<T: Send + 'static> Job<T> {
    /// Begins `work`, which is to report its progress and stop when that breaks.
    pub fn begin(
        work: impl FnOnce(&mut dyn FnMut(f32) -> ControlFlow<()>) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let share = Arc::new(AtomicU32::new(0));
        let (sender, outcome) = mpsc::channel();
        let watched = Arc::downgrade(&share);
        let token = Arc::new(());
        let running = Arc::downgrade(&token);
        // If it cannot be started, waiting gives an error.
        _ = fsm_platform::spawn(move || {
            let mut progress = |done: f32| {
                fsm_platform::yield_now();
                let Some(share) = watched.upgrade() else { return ControlFlow::Break(()) };
                share.store(done.to_bits(), Ordering::Relaxed);
                ControlFlow::Continue(())
            };
            _ = sender.send(work(&mut progress));
            drop(token);
        });
        Self { share, outcome, running }
    }

    /// As [`begin`](Self::begin), for work that nobody waits for. It gives way to drawing when the cores are few.
    pub fn begin_at_low_priority(
        work: impl FnOnce(&mut dyn FnMut(f32) -> ControlFlow<()>) -> Result<T, String> + Send + 'static,
    ) -> Self {
        Self::begin(|progress| {
            #[cfg(not(target_family = "wasm"))]
            crate::desktop::lower_thread_priority();
            work(progress)
        })
    }
}

impl<T> Job<T> {
    /// How far it has come, from 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    pub fn is_running(&self) -> bool {
        self.running.strong_count() > 0
    }

    /// The outcome, if it comes within `timeout`, which in a page must be zero. It is given once.
    pub fn wait(&self, timeout: Duration) -> Option<Result<T, String>> {
        let outcome = match timeout {
            Duration::ZERO => {
                self.outcome.try_recv().map_err(|it| it == TryRecvError::Disconnected)
            }
            _ => self
                .outcome
                .recv_timeout(timeout)
                .map_err(|it| it == RecvTimeoutError::Disconnected),
        };
        let fault = || Err("the work was stopped by a fault in this program".to_owned());
        outcome.map_or_else(|has_ended| has_ended.then(fault), Some)
    }
}
