//! Work on the disk that nobody asks for: keeping the draft, and waking up when the file changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use egui::Context;

use crate::edit::Reading;
use crate::model::{Draft, Drafts, Orphan, Session, Storage};

/// In seconds. A crash loses no more than this.
const BETWEEN_DRAFTS: f64 = 1.0;
const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

pub struct Keeper {
    drafts: Option<Drafts>,
    /// The text in the draft, and when it was written.
    kept: Option<(Arc<Reading>, f64)>,
    has_failed: bool,
    watched: Option<PathBuf>,
    watcher: Sender<Option<PathBuf>>,
}

impl Keeper {
    pub fn new(ctx: &Context, drafts: Option<Drafts>) -> Self {
        Self { drafts, kept: None, has_failed: false, watched: None, watcher: watch(ctx.clone()) }
    }

    /// The draft to offer: the newest of this file, or else of any.
    pub fn orphan_for(&mut self, path: Option<&Path>) -> Option<Orphan> {
        let orphans = self.drafts.as_ref()?.orphans().into_iter();
        orphans.max_by_key(|orphan| orphan.draft.path.as_deref().map(Path::new) == path)
    }

    /// Brings the draft up to date, now or soon. Only the first of a run of failures is told.
    pub fn keep_up(
        &mut self,
        ctx: &Context,
        storage: &Storage,
        session: &Session,
    ) -> Result<(), String> {
        if self.watched.as_deref() != storage.path() {
            self.watched = storage.path().map(Path::to_owned);
            _ = self.watcher.send(self.watched.clone());
        }
        if !storage.lacks(session.text()) {
            self.forget();
            return Ok(());
        }
        let now = ctx.input(|input| input.time);
        match &self.kept {
            Some((kept, _)) if Arc::ptr_eq(kept, session.reading()) => return Ok(()),
            Some((_, then)) if now < then + BETWEEN_DRAFTS => {
                ctx.request_repaint_after_secs((then + BETWEEN_DRAFTS - now) as f32);
                return Ok(());
            }
            _ => self.kept = Some((session.reading().clone(), now)),
        }
        let path = storage.path().map(|path| path.display().to_string());
        let draft =
            Draft { path, text: session.text().to_owned(), saved: storage.saved_text().to_owned() };
        let result = self.drafts.as_mut().map_or(Ok(()), |drafts| drafts.keep(&draft));
        match (std::mem::replace(&mut self.has_failed, result.is_err()), result) {
            (false, Err(cause)) => Err(format!("no draft can be kept in case of a crash: {cause}")),
            _ => Ok(()),
        }
    }

    /// Whether the changes are safe in a draft.
    pub fn has_draft(&self) -> bool {
        self.kept.is_some() && !self.has_failed
    }

    /// Removes the draft.
    pub fn forget(&mut self) {
        self.kept = None;
        self.drafts.iter_mut().for_each(Drafts::clear);
    }

    /// Removes the draft and keeps no other: the user is leaving.
    pub fn retire(&mut self) {
        self.forget();
        self.drafts = None;
    }
}

/// An idle window draws no frames, so a thread asks for one when the last file sent has changed.
fn watch(ctx: Context) -> Sender<Option<PathBuf>> {
    let (sender, paths) = mpsc::channel::<Option<PathBuf>>();
    std::thread::spawn(move || {
        let (mut path, mut known) = (None, None);
        loop {
            match paths.recv_timeout(BETWEEN_LOOKS) {
                Ok(next) => path = next,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let stamp = path.as_deref().and_then(Storage::stamp_of);
            if std::mem::replace(&mut known, stamp) != stamp {
                ctx.request_repaint();
            }
        }
    });
    sender
}
