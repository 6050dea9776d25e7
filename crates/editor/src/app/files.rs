//! Opening, saving and leaving, and the questions that keep those from losing work.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};
use fsm_record::would_replace;
use fsm_ui::Settings;
use fsm_ui::dialog::{FileKind, PathDialog};

use super::dialogs::Dialog;
use super::{Editor, Panels, Start};
use crate::model::{AbandonedDraft, Dependent, DiskChange, Draft, SaveError};
use crate::views::Notice;

/// What the user set out to do, which ends the editing of this chart.
pub enum AfterClose {
    For(Box<Start>),
    Quit,
}

impl Editor {
    /// Keeps the window open while there is something to ask, and brings it into view for that.
    pub(super) fn answer_close_request(&mut self, ctx: &Context) {
        if !ctx.input(|input| input.viewport().close_requested()) || self.may_close {
            return;
        }
        self.leave(ctx, AfterClose::Quit);
        if !self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            come_forward(ctx);
        }
    }

    pub(super) fn answer_summons(&mut self, ctx: &Context) {
        let Some(path) = self.summons.as_ref().and_then(|summons| summons.try_iter().last()) else {
            return;
        };
        come_forward(ctx);
        if self.dialog.is_none()
            && !self.storage.inputs().iter().any(|own| would_replace(own, &path))
        {
            self.open_file(ctx, &path);
        }
    }

    pub(super) fn keep_draft(&mut self, ctx: &Context) -> Result<(), String> {
        self.autosave.keep_up(
            ctx,
            &self.storage,
            &self.session,
            self.panels.fields.typing.unwritten(),
        )
    }

    /// Answers what came from outside: a dropped file, or a change on disk.
    pub(super) fn poll_files(&mut self, ctx: &Context) {
        let dropped =
            ctx.input(|input| input.raw.dropped_files.first().map(|it| it.path().to_owned()));
        if let Some(path) = dropped.filter(|_| self.dialog.is_none()) {
            self.open_file(ctx, &path);
        }
        if !matches!(self.dialog, None | Some(Dialog::Conflict(_))) {
            return;
        }
        if self.autosave.has_seen_a_save() || self.session.place() != self.storage.place() {
            self.session.read_libraries(self.storage.place());
        }
        let has_changes = self.storage.saved_text() != self.session.text();
        match self.storage.poll() {
            Some(DiskChange::Written(theirs)) if theirs == self.session.text() => {
                self.dialog = None;
            }
            Some(DiskChange::Written(theirs)) if has_changes => {
                self.dialog = Some(Dialog::Conflict(theirs));
            }
            Some(DiskChange::Written(theirs)) => self.reload(&theirs),
            Some(DiskChange::Lost(problem)) => self.notice = Some(Notice::Error(problem)),
            None => {}
        }
    }

    pub(super) fn reload(&mut self, theirs: &str) {
        self.finish_typing();
        self.session.set_text(theirs, None);
        self.tell("reloaded, as the file changed on disk; Undo brings back what was here");
    }

    pub(super) fn ask_to_open(&mut self) {
        self.dialog = Some(Dialog::Open(Self::open_dialog(self.storage.path())));
    }

    fn open_dialog(last: Option<&Path>) -> PathDialog {
        let kind = FileKind { name: "Chart", extensions: fsm_formats::IMPORT_EXTENSIONS.to_vec() };
        PathDialog::open("Open a chart", kind, last)
    }

    pub(super) fn open_file(&mut self, ctx: &Context, path: &Path) {
        if !fsm_platform::fs::is_file(path)
            && self.session.unsaved_libraries().any(|it| it.0 == path)
        {
            return self.notice = Some(Notice::Error(
                "save the chart first, which makes the library's file".to_owned(),
            ));
        }
        self.open(ctx, path, Self::open_dialog(Some(path)));
    }

    /// Puts the chart's file, if it has one, first among the recent ones.
    pub(super) fn note_as_recent(&self, ctx: &Context) {
        if let Some(path) = self.storage.path().filter(|_| self.storage.has_file()) {
            Settings::of(ctx).add_recent_file(path, None);
        }
    }

    pub(super) fn open(&mut self, ctx: &Context, path: &Path, mut dialog: PathDialog) {
        match Start::open(path) {
            Ok(start) => self.leave(ctx, AfterClose::For(Box::new(start))),
            Err(problem) => {
                dialog.complain(problem);
                self.dialog = Some(Dialog::Open(dialog));
            }
        }
    }

    /// Opens `start` in place of this chart, once any changes are seen to.
    pub fn replace(&mut self, ctx: &Context, start: Start) {
        self.leave(ctx, AfterClose::For(Box::new(start)));
    }

    /// All that it takes to [go on](Start::recovered) from here.
    pub fn draft(&self) -> Draft {
        Draft::of(&self.storage, &self.session, self.panels.fields.typing.unwritten())
    }

    /// The chart's file, or where it might be saved.
    pub fn likely_path(&self) -> PathBuf {
        self.storage.path().unwrap_or(Path::new(&self.stand_in_name)).to_owned()
    }

    fn save_dialog(&self) -> PathDialog {
        let kind = FileKind { name: "Chart", extensions: vec!["fsm"] };
        PathDialog::save("Save the chart", kind, &self.likely_path())
    }

    pub(super) fn ask_to_save_as(&mut self, then: Option<AfterClose>) {
        self.dialog = Some(Dialog::SaveAs(self.save_dialog(), then));
    }

    pub(super) fn save(&mut self, ctx: &Context, then: Option<AfterClose>) {
        match self.storage.path().map(Path::to_owned) {
            Some(path) => self.save_to(ctx, &path, self.save_dialog(), then),
            None => self.ask_to_save_as(then),
        }
    }

    /// If that fails, `dialog` says why and offers another place.
    pub(super) fn save_to(
        &mut self,
        ctx: &Context,
        path: &Path,
        mut dialog: PathDialog,
        then: Option<AfterClose>,
    ) {
        if let Err(problem) = self.session.save_libraries() {
            self.notice = Some(Notice::Error(problem));
            return;
        }
        let renames =
            if self.storage.path() == Some(path) { self.session.renames() } else { Vec::new() };
        let dependents = Dependent::all(path, &renames);
        match self.storage.save(path, self.session.text()) {
            Ok(()) => {
                let without = if self.has_refused_text() {
                    ", without the fields that do not parse"
                } else {
                    ""
                };
                self.tell(&format!("saved {}{without}", path.display()));
                self.session.publish();
                self.note_as_recent(ctx);
                if dependents.is_empty() {
                    then.into_iter().for_each(|leaving| self.depart(ctx, leaving));
                } else {
                    self.dialog = Some(Dialog::Renamed(renames, dependents, then));
                }
            }
            Err(SaveError::Changed(theirs)) => self.dialog = Some(Dialog::Conflict(theirs)),
            Err(failure) => {
                dialog.complain(failure.to_string());
                self.dialog = Some(Dialog::SaveAs(dialog, then));
            }
        }
    }

    /// Says whether all of them were written.
    pub(super) fn update_dependents(&mut self, dependents: Vec<Dependent>) -> bool {
        let count = dependents.len();
        let failures = Vec::from_iter(dependents.into_iter().filter_map(|dependent| {
            let name = dependent.path.file_name().unwrap_or_default().display().to_string();
            dependent.update().err().map(|cause| format!("{name} keeps the old names: {cause}"))
        }));
        self.notice = Some(match failures.is_empty() {
            true => Notice::Done(format!(
                "renamed in {count} more {}",
                if count == 1 { "file" } else { "files" }
            )),
            false => Notice::Error(failures.join("; ")),
        });
        failures.is_empty()
    }

    pub(super) fn ask_for_a_library(&mut self) {
        let kind = FileKind { name: "Library", extensions: vec!["fsm"] };
        let mut used = self.session.document().expanded.files.iter().map(|it| it.source.path());
        let name = used.find(|it| !it.is_empty() && !it.contains('/'));
        let place = self.session.place().unwrap_or(Path::new(""));
        let suggested = place.with_file_name(name.unwrap_or("behaviours.fsm"));
        self.dialog =
            Some(Dialog::Extract(PathDialog::append("Extract to a library", kind, &suggested)));
    }

    pub(super) fn has_refused_text(&self) -> bool {
        self.panels.fields.typing.first_refused(&self.session).is_some()
    }

    /// Leaves, once any changes are seen to.
    pub(super) fn leave(&mut self, ctx: &Context, leaving: AfterClose) {
        self.finish_typing();
        if self.storage.lacks(self.session.text()) || self.has_refused_text() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.depart(ctx, leaving);
        }
    }

    pub(super) fn depart(&mut self, ctx: &Context, leaving: AfterClose) {
        let AfterClose::For(start) = leaving else {
            self.autosave.retire();
            self.may_close = true;
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        };
        let Start { session, storage, stand_in_name, warnings, fields } = *start;
        self.autosave.forget();
        self.session = session;
        self.storage = storage;
        self.stand_in_name = stand_in_name;
        self.panels = Panels::default();
        self.panels.fields.typing.restore(&fields);
        self.note_as_recent(ctx);
        self.dialog = Dialog::about_import(warnings);
        self.notice = None;
    }

    /// Opens the draft's file, with the draft as a change that can be undone.
    pub(super) fn recover(&mut self, ctx: &Context, orphan: AbandonedDraft) {
        let start = Start::recovered("recovered.fsm", &orphan.draft);
        let theirs = start.storage.has_file().then(|| start.storage.saved_text().to_owned());
        self.depart(ctx, AfterClose::For(Box::new(start)));
        self.tell("restored the unsaved changes");
        let has_moved_on =
            |theirs: &String| *theirs != orphan.draft.saved && *theirs != orphan.draft.text;
        self.dialog = theirs.filter(has_moved_on).map(Dialog::Conflict);
        let is_kept = self.keep_draft(ctx).is_ok();
        if is_kept && (self.autosave.has_draft() || !self.storage.lacks(self.session.text())) {
            orphan.discard();
        }
    }
}

fn come_forward(ctx: &Context) {
    ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
    ctx.send_viewport_cmd(ViewportCommand::Focus);
}
