//! Getting at what a recorder holds in memory.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Acquire;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::{io, panic, thread};

use super::shared::Shared;
use super::worker::{Kept, Message};
use super::{LAST_WAIT, Problem, Recorder};
use crate::replace::cannot_write;
use crate::{Recording, Tick, lock, would_replace};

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
    /// All that it holds in memory, up to this moment. This waits for the recorder's thread.
    ///
    /// A recorder that writes as it goes holds only the block under way.
    pub fn recording(&self) -> Recording {
        let mut recording = Recording::default();
        self.update(&mut recording);
        recording
    }

    /// Adds what has happened since to a [`recording`](Self::recording) of this recorder's.
    pub fn update(&self, recording: &mut Recording) {
        match request(&self.shared, recording.latest_block_start()).recv() {
            Ok(kept) => recording.take_in(kept),
            Err(_) => self.shared.report(Problem::Stopped),
        }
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
        let (earlier, turn) = (panic::take_hook(), Mutex::new(()));
        panic::set_hook(Box::new(move |info| {
            earlier(info);
            let is_ours = thread::current().name() == Some(super::THREAD_NAME);
            let Some(shared) = shared.upgrade().filter(|_| !is_ours) else { return };
            let _turn = lock(&turn);
            let news = match dump(&shared, file.clone(), path.clone()).0.recv_timeout(LAST_WAIT) {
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
pub struct Tap(Arc<Shared>);

impl Recorder {
    /// From now on it holds some of the past, even if it writes as it goes.
    pub(crate) fn tap(&self) -> Tap {
        self.shared.send(Message::Keep(KEPT_BYTES));
        Tap(self.shared.clone())
    }
}

impl Tap {
    /// The blocks that start at `tick` or later. `None` once the recorder has ended.
    pub fn since(&self, tick: Tick) -> Option<Kept> {
        self.0.ask(|reply| Message::Poll(tick, reply)).recv().ok()
    }
}

fn request(shared: &Shared, from: Tick) -> Receiver<Kept> {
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
        // If its file cannot be read, what is in memory is still worth having.
        let written = file.and_then(|file| Recording::read_shared(file.reader).ok());
        let mut recording = written.unwrap_or_default();
        recording.take_in(kept);
        Ok(recording.save(&path).map_err(|cause| cannot_write(&path, &cause))?)
    };
    let (reply, outcome) = mpsc::channel();
    let reporter = shared.clone();
    super::spawn(shared, move || {
        _ = reply.send(save().inspect_err(|problem: &Problem| reporter.report(problem.clone())));
    });
    Dump(outcome)
}
