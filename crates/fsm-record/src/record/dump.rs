//! Getting at what a recorder holds in memory.

use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Acquire;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::{io, iter, panic, thread};

use super::shared::Shared;
use super::worker::{Message, RetainedBlocks};
use super::{FINISH_TIMEOUT, Problem, Recorder};
use crate::format::PREAMBLE;
use crate::format::frame::{self, kind};
use crate::format::index::{BlockHead, Definitions};
use crate::format::output::Output;
use crate::replace::cannot_write;
use crate::{Replacement, Tick, lock, would_replace};

/// How much of the past, packed, a recorder that writes as it goes keeps for those who cannot read
/// what it wrote: inspectors on a live link, and a dump of a stream.
const KEPT_BYTES: usize = 32 << 20;

/// The file that a recorder writes, opened again to read it back.
#[derive(Clone)]
pub struct OwnFile {
    path: PathBuf,
    reader: Arc<Mutex<File>>,
}

impl OwnFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: std::path::absolute(path)?, reader: Arc::new(File::open(path)?.into()) })
    }
}

/// A dump that is being written. It goes on if this is dropped.
#[derive(Debug)]
pub struct Dump(Receiver<Result<(), Problem>>);

impl Dump {
    /// Waits until the file is whole.
    pub fn wait(self) -> Result<(), Problem> {
        self.0.recv().unwrap_or(Err(Problem::Stopped))
    }
}

impl Recorder {
    /// The blocks that it holds which start at `tick` or later. This waits for the recorder's thread.
    pub(crate) fn kept_since(&self, tick: Tick) -> Option<RetainedBlocks> {
        request(&self.shared, tick)
            .recv()
            .inspect_err(|_| self.shared.report(Problem::Stopped))
            .ok()
    }

    /// Writes the run up to this moment to `path`, on another thread: all of its own file if it has
    /// one, and else what it holds in memory. If `path` is its own file, that is brought up to date.
    ///
    /// Recording goes on, and a failure is also one of the [`problems`](Self::problems).
    pub fn dump(&self, path: impl Into<PathBuf>) -> Dump {
        dump(&self.shared, self.file.clone(), path.into())
    }

    /// Dumps to `path` when any thread panics, after the panic hook that is there now. It has all
    /// but the call that panicked, also with `panic = "abort"`. From now on a recorder that
    /// [streams](super::Options::stream) keeps its last 32 MB for this.
    pub fn dump_on_panic(&self, path: impl AsRef<Path>) {
        // The game may change its working folder before it panics.
        let path = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned());
        if self.file.is_none() {
            self.shared.send(Message::Keep(KEPT_BYTES));
        }
        let shared = Arc::downgrade(&self.shared);
        let file = self.file.clone();
        let earlier = panic::take_hook();
        let turn = Mutex::new(());
        panic::set_hook(Box::new(move |info| {
            earlier(info);
            let is_ours = thread::current().name() == Some(super::THREAD_NAME);
            let Some(shared) = shared.upgrade().filter(|_| !is_ours) else { return };
            let _turn = lock(&turn);
            let news =
                match dump(&shared, file.clone(), path.clone()).0.recv_timeout(FINISH_TIMEOUT) {
                    Ok(Ok(())) => format!("the recording is in {}\n", path.display()),
                    Ok(Err(Problem::Stopped)) => return,
                    Ok(Err(problem)) => format!("{problem}\n"),
                    Err(_) => format!("gave up waiting for {}\n", path.display()),
                };
            _ = io::Write::write_all(&mut io::stderr(), news.as_bytes());
        }));
    }
}

/// A way for another thread to ask a recorder what it holds.
pub struct DumpHandle(Arc<Shared>);

impl Recorder {
    /// From now on it holds some of the past, even if it writes as it goes.
    pub(crate) fn dump_handle(&self) -> DumpHandle {
        self.shared.send(Message::Keep(KEPT_BYTES));
        DumpHandle(self.shared.clone())
    }
}

impl DumpHandle {
    /// The blocks that start at `tick` or later. `None` once the recorder has ended.
    pub fn since(&self, tick: Tick) -> Option<RetainedBlocks> {
        self.0.ask(|reply| Message::Poll(tick, reply)).recv().ok()
    }
}

fn request(shared: &Shared, from: Tick) -> Receiver<RetainedBlocks> {
    shared.ask(|reply| Message::Copy(from, shared.now.load(Acquire), reply))
}

fn dump(shared: &Arc<Shared>, file: Option<OwnFile>, path: PathBuf) -> Dump {
    let flush = |reply| Message::Flush(shared.now.load(Acquire), reply);
    let flushed = file.is_some().then(|| shared.ask(flush));
    if file.as_ref().is_some_and(|file| would_replace(&path, &file.path))
        && let Some(flushed) = flushed
    {
        return Dump(flushed);
    }
    let kept = request(shared, 0);
    let save = move || {
        let kept = kept.recv().map_err(|_| Problem::Stopped)?;
        Ok(write_dump(&path, file.as_ref(), &kept).map_err(|cause| cannot_write(&path, &cause))?)
    };
    let (reply, outcome) = mpsc::channel();
    let reporter = shared.clone();
    super::spawn(shared, move || {
        _ = reply.send(save().inspect_err(|problem: &Problem| reporter.report(problem.clone())));
    });
    Dump(outcome)
}

/// Writes the blocks of the recorder's own `file`, and then those that only its memory has.
fn write_dump(path: &Path, file: Option<&OwnFile>, kept: &RetainedBlocks) -> io::Result<()> {
    let mut file = file.map(|file| lock(&file.reader));
    // If its file cannot be read, what is in memory is still worth having.
    file.take_if(|file| file.seek(SeekFrom::Start(PREAMBLE as u64)).is_err());
    let mut file = file.as_deref().map(BufReader::new);
    let written = iter::from_fn(|| frame::read(file.as_mut()?).ok());
    let written = written.filter(|frame| frame.0 == kind::BLOCK).map(|frame| Arc::from(frame.1));
    let frames = written.chain(kept.blocks.iter().map(|block| block.1.clone()));
    // The game goes on writing, and a later block may have charts that `kept` has not heard of.
    let last_start = kept.blocks.back().map_or(Tick::MAX, |block| block.0);
    let blocks = frames.filter_map(|frame| Some((frame::head_of::<BlockHead>(&frame)?, frame)));
    let mut blocks = blocks.filter(|(head, _)| head.ticks.start <= last_start).peekable();

    let mut definitions = Definitions::clone(&kept.definitions);
    if let Some((about, (first, _))) = definitions.about.as_mut().zip(blocks.peek()) {
        about.first_tick = first.ticks.start;
    }
    let replacement = Replacement::begin(path)?;
    let mut output = Output::new(replacement.file());
    output.define(&definitions)?;
    let mut reached = 0;
    for (head, frame) in blocks {
        if head.ticks.start >= reached {
            reached = head.ticks.start;
            output.block(&head, &frame)?;
        }
    }
    output.finish()?;
    replacement.finish()
}
