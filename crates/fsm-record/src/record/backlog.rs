//! How much waits for the recorder's thread, counted in pages, and whether that thread is stuck.

use std::io::{self, Write};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::feed::PAGE_BYTES;
use super::shared::Shared;
use crate::lock;

/// A disk that has taken nothing for this long is stalled, and the game no longer waits for it.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);

/// Small enough that a slow disk is not taken for a stalled one.
const MAX_WRITE: usize = 16 << 10;

/// What a dropped track leaves behind: its last page, and all that is kept about it.
const PAGES_OF_DROPPED_TRACK: u64 = 2;

/// Pages that a living track may have uncounted, because a whole crowd may turn its page on one tick.
const PAGES_OF_LIVING_TRACK: u64 = 2;

/// It has lines of cache to itself, so that its counters do not slow the reading of the clock.
#[derive(Default)]
#[repr(align(128))]
pub struct Backlog {
    tracks: AtomicU64,
    made: AtomicU64,
    freed: AtomicU64,
    /// Pages up to this count are no reason for a gap, because the game waits for them.
    awaited: AtomicU64,
    /// The most bytes that may wait.
    limit: u64,
    writing_since: Mutex<Option<Instant>>,
}

impl Backlog {
    pub fn new(limit: u64) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn add_track(&self) {
        self.tracks.fetch_add(1, Relaxed);
    }

    pub fn drop_track(&self) {
        self.add_pages(PAGES_OF_DROPPED_TRACK);
        self.tracks.fetch_sub(1, Relaxed);
    }

    pub fn has_tracks(&self) -> bool {
        self.tracks.load(Relaxed) > 0
    }

    pub fn add_pages(&self, pages: u64) {
        self.made.fetch_add(pages, Relaxed);
    }

    /// The recorder's thread is done with `pages` of a track, and maybe with the track itself.
    pub fn free(&self, pages: u64, is_dropped: bool) {
        self.freed.fetch_add(pages + PAGES_OF_DROPPED_TRACK * u64::from(is_dropped), Relaxed);
    }

    /// All that has ever been added.
    pub fn total_bytes(&self) -> u64 {
        self.made.load(Relaxed) * PAGE_BYTES
    }

    /// Says at the start of a tick whether the game will wait for the recorder. If so, only a tick
    /// that passes the limit on its own is an overrun, even if every track is dropped in it.
    pub fn begin_tick(&self, will_wait: bool) {
        let leeway = (PAGES_OF_DROPPED_TRACK + PAGES_OF_LIVING_TRACK) * self.tracks.load(Relaxed);
        self.awaited.store(if will_wait { self.made.load(Relaxed) + leeway } else { 0 }, Relaxed);
    }

    fn bytes_after(&self, pages: u64) -> u64 {
        let uncounted = pages + PAGES_OF_LIVING_TRACK * self.tracks.load(Relaxed);
        self.made.load(Relaxed).saturating_sub(uncounted) * PAGE_BYTES
    }

    pub fn is_overrun(&self) -> bool {
        self.bytes_after(self.freed.load(Relaxed).max(self.awaited.load(Relaxed))) > self.limit
    }

    /// Whether another block fits within the limit, with room left to pack it.
    pub fn has_room(&self) -> bool {
        self.bytes_after(self.freed.load(Relaxed)) <= self.limit / 2
    }

    pub fn is_stalled(&self) -> bool {
        lock(&self.writing_since).is_some_and(|since| since.elapsed() > STALL_TIMEOUT)
    }
}

/// A writer that lets the game see how long it has been stuck.
pub struct TimedWriter {
    pub out: Box<dyn Write + Send>,
    pub shared: Arc<Shared>,
}

impl TimedWriter {
    fn time<T>(&mut self, work: impl FnOnce(&mut dyn Write) -> T) -> T {
        *lock(&self.shared.backlog.writing_since) = super::HAS_THREADS.then(Instant::now);
        let outcome = work(&mut self.out);
        *lock(&self.shared.backlog.writing_since) = None;
        outcome
    }
}

impl Write for TimedWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.time(|out| out.write(&bytes[..bytes.len().min(MAX_WRITE)]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.time(|out| out.flush())
    }
}
