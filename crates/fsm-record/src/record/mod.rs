//! The game's side. Tracks append words to their feeds, and one thread packs those into blocks.

mod agent_state;
mod backlog;
mod block;
mod check;
mod dump;
mod feed;
mod open_chunk;
mod options;
mod shared;
mod track;
mod word;
mod worker;

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, thread};

pub use dump::Dump;
pub(crate) use dump::DumpHandle;
pub use options::Options;
pub use shared::Problem;
pub use track::Track;
pub(crate) use worker::RetainedBlocks;

use crate::format::index::Metadata;
use crate::live::Servers;
use crate::{AgentId, ChartId, LAST_TICK, Tick, lock};
use backlog::{Backlog, TimedWriter};
use dump::OwnFile;
use shared::Shared;
use worker::{Message, Worker};

/// A browser has neither threads nor `Instant`.
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

const THREAD_NAME: &str = "fsm-record";

/// How long a game that is ending waits for a stuck disk.
const FINISH_TIMEOUT: Duration = Duration::from_secs(10);

/// How long a game that is starting waits for its file to have something in it.
const START_TIMEOUT: Duration = Duration::from_secs(1);

/// How often a game that waits for room looks whether there is some.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// A block ends early once its words take this much, so that a seek in a large crowd stays quick.
const FULL_BLOCK: u64 = 8 << 20;

/// But it has at least this many ticks, or its snapshots would outweigh the rest.
const MIN_TICKS: u32 = 16;

/// Records any number of agents, of any charts, on any threads.
///
/// Call [`tick`](Self::tick) once before each of the game's ticks, and give each machine its
/// [`Track`]. Another thread packs and writes, and `tick` waits for it only at the
/// [memory limit](Options::buffer). What goes wrong is told by [`problems`](Self::problems).
pub struct Recorder {
    shared: Arc<Shared>,
    file: Option<OwnFile>,
    agents: AtomicU32,
    block: Mutex<BlockProgress>,
    options: Options,
    servers: Servers,
}

#[derive(Default)]
struct BlockProgress {
    ticks: u32,
    bytes_before: u64,
    /// It began with no room, because the recorder is stuck.
    is_stalled: bool,
    /// Its file has no agent in it yet.
    is_file_empty: bool,
}

impl Recorder {
    /// Writes to a file as the game goes. See [`Options::create`].
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::options().create(path)
    }

    /// A flight recorder: it keeps the latest chunk in `bytes` of memory, for [`dump`](Self::dump).
    pub fn flight(bytes: usize) -> Self {
        Self::options().flight(bytes)
    }

    /// For a recorder with a title, a scene or other settings.
    pub fn options() -> Options {
        Options::default()
    }

    fn start(options: Options, out: Option<Box<dyn Write + Send>>, room_to_keep: usize) -> Self {
        let limit = if options.is_lossless { u64::MAX } else { options.buffer as u64 };
        let (messages, inbox) = mpsc::channel();
        let shared = Arc::new(Shared::new(options.first_tick, Backlog::new(limit), messages));
        let out = out.map(|out| TimedWriter { out, shared: shared.clone() });
        let about = Metadata::new(options.title.clone(), options.first_tick, options.scene.clone());
        let worker = Worker::new(shared.clone(), about, out, room_to_keep);
        match HAS_THREADS {
            true => spawn(&shared, move || worker.run(&inbox)),
            false => lock(&shared.worker).insert(worker).define(),
        }
        Self {
            shared,
            file: None,
            agents: AtomicU32::new(0),
            block: Mutex::default(),
            options,
            servers: Servers::default(),
        }
    }

    /// A track for a new agent of the chart `source`. Agents are numbered from 0.
    ///
    /// A compiled machine has its source in `TABLE.source`, and a loaded chart in `source`.
    pub fn track(&self, source: &str) -> Track {
        self.track_numbered(AgentId(self.agents.fetch_add(1, Relaxed)), self.chart_id(source))
    }

    pub(crate) fn chart_id(&self, source: &str) -> ChartId {
        self.shared.chart_id(source)
    }

    pub(crate) fn track_numbered(&self, agent: AgentId, chart: ChartId) -> Track {
        Track::new(agent, chart, self.shared.clone())
    }

    /// Whether `track` is one of this recorder's.
    pub fn owns(&self, track: &Track) -> bool {
        Arc::ptr_eq(&self.shared, &track.shared)
    }

    /// The tick under way.
    pub fn now(&self) -> Tick {
        self.shared.now.load(Relaxed)
    }

    /// Begins the next tick. All that tracks hear from now on belongs to it.
    pub fn tick(&self) {
        self.skip_to(self.now() + 1);
    }

    /// Begins `tick`, if it is later than the one under way. States and values hold in between.
    pub fn skip_to(&self, tick: Tick) {
        let tick = tick.min(LAST_TICK);
        let mut block = lock(&self.block);
        if tick <= self.now() {
            return;
        }
        let backlog = &self.shared.backlog;
        if block.is_file_empty && backlog.has_tracks() {
            block.is_file_empty = false;
            self.flush_first();
        }
        block.ticks += 1;
        let bytes = backlog.total_bytes() - block.bytes_before;
        let is_full = block.ticks >= self.options.block_ticks
            || (bytes >= FULL_BLOCK && block.ticks >= MIN_TICKS)
            || bytes >= self.options.buffer as u64 / 4;
        if is_full || self.shared.is_block_due.load(Relaxed) {
            if self.options.is_lossless {
                _ = self.shared.ask(Message::Ping).recv();
            }
            block.ticks = 0;
            block.bytes_before += bytes;
            let lost_since = self.shared.lost_since.swap(Tick::MAX, Relaxed);
            self.shared.is_block_due.store(false, Relaxed);
            self.shared.block.store(tick, Relaxed);
            self.shared.now.store(tick, Release);
            self.shared.send(Message::Seal { until: tick, lost_since });
            block.is_stalled = !self.wait_for_room();
        } else {
            self.shared.now.store(tick, Release);
        }
        backlog.begin_tick(!block.is_stalled);
    }

    /// Waits while the recorder's thread gets on with its backlog. `false` if it does not.
    fn wait_for_room(&self) -> bool {
        let backlog = &self.shared.backlog;
        let mut caught_up = None;
        while HAS_THREADS && !backlog.has_room() {
            if backlog.is_stalled() {
                return false;
            }
            let answer = caught_up.get_or_insert_with(|| self.shared.ask(Message::Ping));
            match answer.recv_timeout(POLL_INTERVAL) {
                Ok(()) => break,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return false,
            }
        }
        true
    }

    /// So that the file opens even if the process exits at once.
    fn flush_first(&self) {
        _ = self.shared.ask(|reply| Message::Flush(self.now(), reply)).recv_timeout(START_TIMEOUT);
    }

    /// What has gone wrong since this was last asked, each kind once. It is cheap to ask every frame.
    pub fn problems(&self) -> Vec<Problem> {
        self.shared.take_problems()
    }

    /// Writes the rest and waits for it. The error is the first problem of the whole run.
    ///
    /// Dropping the recorder does the same, but gives up after ten seconds and cannot report.
    pub fn finish(self) -> Result<(), Problem> {
        self.servers.close();
        let answer = self.shared.ask(Message::Finish).recv().map_err(|_| Problem::Stopped);
        self.shared.first_problem().map_or(answer, Err)
    }

    pub(crate) fn servers(&self) -> &Servers {
        &self.servers
    }
}

fn spawn(shared: &Shared, work: impl FnOnce() + Send + 'static) {
    if let Err(error) = thread::Builder::new().name(THREAD_NAME.into()).spawn(work) {
        shared.report(error);
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.servers.close();
        let finished = self.shared.ask(Message::Finish);
        if HAS_THREADS {
            _ = finished.recv_timeout(FINISH_TIMEOUT);
        }
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("now", &self.now()).finish_non_exhaustive()
    }
}
