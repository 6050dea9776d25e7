//! Getting at what a recorder holds in memory.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Acquire;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::{io, panic, thread};

use super::shared::Shared;
use super::worker::{Kept, Message};
use super::{LAST_WAIT, Problem, Recorder};
use crate::replace::cannot_write;
use crate::{Recording, Tick, lock};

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
        match request(&self.messages, &self.shared, recording.latest_block_start()).recv() {
            Ok(kept) => recording.take_in(kept),
            Err(_) => self.shared.report(Problem::Stopped),
        }
    }

    /// Writes all that it holds in memory to `path`, on another thread. Recording goes on, and a
    /// failure is also one of the [`problems`](Self::problems).
    pub fn dump(&self, path: impl Into<PathBuf>) -> Dump {
        dump(&self.messages, &self.shared, path.into())
    }

    /// Dumps to `path` when any thread panics, after the panic hook that is there now. It has all
    /// but the call that panicked, also with `panic = "abort"`.
    pub fn dump_on_panic(&self, path: impl AsRef<Path>) {
        // The game may change its working folder before it panics.
        let path = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned());
        let (messages, shared) = (self.messages.clone(), Arc::downgrade(&self.shared));
        let (earlier, turn) = (panic::take_hook(), Mutex::new(()));
        panic::set_hook(Box::new(move |info| {
            earlier(info);
            let is_ours = thread::current().name() == Some(super::THREAD_NAME);
            let Some(shared) = shared.upgrade().filter(|_| !is_ours) else { return };
            let _turn = lock(&turn);
            let news = match dump(&messages, &shared, path.clone()).0.recv_timeout(LAST_WAIT) {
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
pub struct Tap {
    messages: Sender<Message>,
    shared: Arc<Shared>,
}

impl Recorder {
    /// From now on it holds at least `bytes` of the past.
    pub(crate) fn tap(&self, bytes: usize) -> Tap {
        self.send(Message::Keep(bytes));
        Tap { messages: self.messages.clone(), shared: self.shared.clone() }
    }
}

impl Tap {
    /// The blocks that start at `tick` or later, up to this moment. `None` once the recorder has ended.
    pub fn since(&self, tick: Tick) -> Option<Kept> {
        request(&self.messages, &self.shared, tick).recv().ok()
    }
}

fn request(messages: &Sender<Message>, shared: &Shared, from: Tick) -> Receiver<Kept> {
    let (reply, answer) = mpsc::channel();
    _ = messages.send(Message::Copy(from, shared.now.load(Acquire), reply));
    answer
}

fn dump(messages: &Sender<Message>, shared: &Arc<Shared>, path: PathBuf) -> Dump {
    let (kept, (reply, outcome)) = (request(messages, shared, 0), mpsc::channel());
    let save = move || {
        let mut recording = Recording::default();
        recording.take_in(kept.recv().map_err(|_| Problem::Stopped)?);
        Ok(recording.save(&path).map_err(|cause| cannot_write(&path, &cause))?)
    };
    let reporter = shared.clone();
    super::spawn(shared, move || {
        _ = reply.send(save().inspect_err(|problem: &Problem| reporter.report(problem.clone())));
    });
    Dump(outcome)
}
