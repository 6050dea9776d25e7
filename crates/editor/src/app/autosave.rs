//! Work on the disk that nobody asks for: keeping the draft, and waking up when the file changes.

use std::path::Path;
use std::sync::Arc;

use egui::Context;
use fsm_core::hot::FileWatch;

use crate::model::{AbandonedDraft, Draft, Drafts, FieldText, Session, Storage};
use fsm_ide::edit::Document;

/// In seconds. A crash loses no more than this.
const AUTOSAVE_INTERVAL: f64 = 1.0;

pub struct Autosave {
    drafts: Option<Drafts>,
    /// What is in the draft.
    kept: Option<(Arc<Document>, Vec<FieldText>)>,
    written_at: f64,
    asked_at: f64,
    has_failed: bool,
    /// An idle window draws no frames, so this asks for one when the file changes.
    watch: Option<FileWatch>,
}

impl Autosave {
    pub fn new(drafts: Option<Drafts>) -> Self {
        Self { drafts, kept: None, written_at: 0.0, asked_at: 0.0, has_failed: false, watch: None }
    }

    /// Whether the file or one of its libraries has changed since this was last asked.
    pub fn has_seen_a_save(&mut self) -> bool {
        self.watch.as_mut().and_then(FileWatch::poll).is_some()
    }

    /// The draft to offer: the newest of this file, or else of any.
    pub fn orphan_for(&mut self, path: Option<&Path>) -> Option<AbandonedDraft> {
        let orphans = self.drafts.as_ref()?.orphans().into_iter();
        orphans.max_by_key(|orphan| orphan.draft.path.as_deref().map(Path::new) == path)
    }

    /// Brings the draft up to date, now or soon. Only the first of a run of failures is told.
    pub fn keep_up(
        &mut self,
        ctx: &Context,
        storage: &Storage,
        session: &Session,
        fields: Vec<FieldText>,
    ) -> Result<(), String> {
        if self.watch.as_ref().map(FileWatch::path) != storage.path() {
            let ctx = ctx.clone();
            self.watch = storage
                .path()
                .map(|path| FileWatch::waking(path, "", move || ctx.request_repaint()));
        }
        let now = ctx.input(|input| input.time);
        // While the window is hidden egui's clock stands still, and waiting would never end.
        let is_clock_running = std::mem::replace(&mut self.asked_at, now) < now;
        let wait = self.written_at + AUTOSAVE_INTERVAL - now;
        match &self.kept {
            _ if !storage.lacks(session.text()) && fields.is_empty() => self.forget(),
            Some((text, typed)) if Arc::ptr_eq(text, session.document()) && *typed == fields => {}
            Some(_) if wait > 0.0 && is_clock_running => {
                ctx.request_repaint_after_secs(wait as f32);
            }
            _ => {
                self.written_at = now;
                return self.write(storage, session, fields);
            }
        }
        Ok(())
    }

    /// Writes the draft now, if anything is unsaved.
    pub fn write(
        &mut self,
        storage: &Storage,
        session: &Session,
        fields: Vec<FieldText>,
    ) -> Result<(), String> {
        if !storage.lacks(session.text()) && fields.is_empty() {
            return Ok(());
        }
        self.kept = Some((session.document().clone(), fields.clone()));
        let draft = Draft::of(storage, session, fields);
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
