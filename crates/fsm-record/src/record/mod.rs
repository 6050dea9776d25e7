//! The game's side. Tracks append words to their feeds, and one thread packs those into blocks.

mod block;
mod dump;
mod feed;
mod follower;
mod open_stretch;
mod options;
mod shared;
mod track;
mod word;
mod worker;

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, thread};

pub use dump::Dump;
pub(crate) use dump::Tap;
pub use options::Options;
pub use shared::Problem;
pub use track::Track;
pub(crate) use worker::Kept;

use crate::format::index::About;
use crate::live::Served;
use crate::{AgentId, ChartId, LAST_TICK, Tick, lock};
use feed::PAGE_BYTES;
use shared::Shared;
use worker::{Message, Worker};

const THREAD_NAME: &str = "fsm-record";

/// How long a game that is ending waits for a stuck disk.
const LAST_WAIT: Duration = Duration::from_secs(10);

/// A block ends early once its words take this much, so that a seek in a large crowd stays quick.
const FULL_BLOCK: u64 = 8 << 20;

/// But it has at least this many ticks, or its snapshots would outweigh the rest.
const FEWEST_TICKS: u32 = 16;

/// Records any number of agents, of any charts, on any threads.
///
/// Call [`tick`](Self::tick) once before each of the game's ticks, and give each machine its
/// [`Track`]. Neither waits for the disk, and what goes wrong is told by [`problems`](Self::problems).
pub struct Recorder {
    shared: Arc<Shared>,
    messages: Sender<Message>,
    agents: AtomicU32,
    block: Mutex<BlockSoFar>,
    options: Options,
    served: Served,
}

#[derive(Default)]
struct BlockSoFar {
    ticks: u32,
    pages_before: u64,
}

impl Recorder {
    /// Writes to a file as the game goes, in place of any that is there.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::options().create(path)
    }

    /// A flight recorder: it keeps the latest stretch in `bytes` of memory, for [`dump`](Self::dump).
    pub fn flight(bytes: usize) -> Self {
        Self::options().flight(bytes)
    }

    /// For a recorder with a title, a scene or other settings.
    pub fn options() -> Options {
        Options::default()
    }

    fn start(options: Options, out: Option<Box<dyn Write + Send>>, room_to_keep: usize) -> Self {
        let room = if options.is_lossless { u64::MAX } else { options.buffer as u64 };
        let shared = Arc::new(Shared::new(options.first_tick, room));
        let about = About::new(options.title.clone(), options.first_tick, options.scene.clone());
        let worker = Worker::new(shared.clone(), about, out, room_to_keep);
        let (messages, inbox) = mpsc::channel();
        spawn(&shared, move || worker.run(&inbox));
        Self {
            shared,
            messages,
            agents: AtomicU32::new(0),
            block: Mutex::default(),
            options,
            served: Served::default(),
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
        let (producer, consumer) = feed::feed();
        self.send(Message::Join(agent, chart, consumer));
        Track::new(agent, chart, producer, self.shared.clone())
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
        let (tick, mut block) = (tick.min(LAST_TICK), lock(&self.block));
        if tick <= self.now() {
            return;
        }
        block.ticks += 1;
        let pages = self.shared.pages_made.load(Relaxed);
        let bytes = (pages - block.pages_before) * PAGE_BYTES;
        let is_full = block.ticks >= self.options.block_ticks
            || (bytes >= FULL_BLOCK && block.ticks >= FEWEST_TICKS)
            || bytes >= self.options.buffer as u64 / 4;
        if is_full || self.shared.is_block_due.load(Relaxed) {
            if self.options.is_lossless {
                _ = self.ask(Message::Ping).recv();
            }
            *block = BlockSoFar { ticks: 0, pages_before: pages };
            self.shared.is_block_due.store(false, Relaxed);
            self.shared.block.store(tick, Relaxed);
            self.shared.now.store(tick, Release);
            self.send(Message::Seal(tick));
        } else {
            self.shared.now.store(tick, Release);
        }
    }

    /// What has gone wrong since this was last asked, each kind once. It is cheap to ask every frame.
    pub fn problems(&self) -> Vec<Problem> {
        self.shared.take_problems()
    }

    /// Writes the rest and waits for it. The error is the first problem of the whole run.
    ///
    /// Dropping the recorder does the same, but gives up after ten seconds and cannot report.
    pub fn finish(self) -> Result<(), Problem> {
        self.served.close();
        let answer = self.ask(Message::Finish).recv().map_err(|_| Problem::Stopped);
        self.shared.first_problem().map_or(answer, Err)
    }

    pub(crate) fn served(&self) -> &Served {
        &self.served
    }

    fn send(&self, message: Message) {
        if self.messages.send(message).is_err() {
            self.shared.report(Problem::Stopped);
        }
    }

    fn ask(&self, question: fn(Sender<()>) -> Message) -> Receiver<()> {
        let (reply, answer) = mpsc::channel();
        _ = self.messages.send(question(reply));
        answer
    }
}

fn spawn(shared: &Shared, work: impl FnOnce() + Send + 'static) {
    if let Err(error) = thread::Builder::new().name(THREAD_NAME.into()).spawn(work) {
        shared.report(error);
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.served.close();
        _ = self.ask(Message::Finish).recv_timeout(LAST_WAIT);
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("now", &self.now()).finish_non_exhaustive()
    }
}
