//! Shares a fraction of a millisecond's work between the calling thread and Bevy's task pool.
//!
//! At that scale `par_iter_mut` loses most of the gain, to waking threads and to agents that change cores.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread::yield_now;

use bevy_tasks::{ComputeTaskPool, TaskPool};

const BATCH_SIZE: usize = 64;

/// What `work` makes of each batch of `items`, in their order.
pub fn map_batches<T: Send, R: Send + 'static>(
    mut items: impl Iterator<Item = T>,
    work: impl Fn(Vec<T>) -> R + Sync,
) -> Vec<R> {
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    let helpers = (items.size_hint().0 / (2 * BATCH_SIZE)).min(pool.thread_num().saturating_sub(1));
    let waiting = Mutex::new(VecDeque::new());
    let waiting = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
    let is_filled = AtomicBool::new(false);
    let helping = RwLock::new(());
    let run = |(at, batch): (usize, Vec<T>)| (at, work(batch));

    // Helpers take from the front and the caller from the back, so an agent mostly stays in one core's cache.
    let help = || {
        let _helping = helping.read();
        let mut done = Vec::new();
        loop {
            let was_filled = is_filled.load(Ordering::Acquire);
            let next = waiting().pop_front();
            match next {
                Some(batch) => done.push(run(batch)),
                None if was_filled => return done,
                None => yield_now(),
            }
        }
    };
    let mut done = Vec::new();
    let helped = pool.scope(|scope| {
        // They wake while the batches are made.
        (0..helpers).for_each(|_| scope.spawn(async { help() }));
        let batches = std::iter::repeat_with(|| Vec::from_iter(items.by_ref().take(BATCH_SIZE)));
        for batch in batches.take_while(|batch| !batch.is_empty()).enumerate() {
            waiting().push_back(batch);
        }
        is_filled.store(true, Ordering::Release);
        done.extend(std::iter::from_fn(|| waiting().pop_back()).map(run));
        // Their last batch takes less time than it would to sleep and be woken.
        while helping.try_write().is_err() {
            yield_now();
        }
    });
    done.extend(helped.into_iter().flatten());
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, result)| result).collect()
}
