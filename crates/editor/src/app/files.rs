//! Opening, saving and leaving, and the questions that keep those from losing work.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};
use fsm_ui::Settings;
use fsm_ui::dialog::{FileKind, PathDialog, Reply};

use super::{Editor, Panels, Start};
use crate::model::{AbandonedDraft, DiskChange, SaveError};
use crate::views::{Action, Export, Find, Notice, questions};

/// What the user set out to do, which ends the editing of this chart.
pub enum AfterClose {
    For(Box<Start>),
    Quit,
}

pub enum Dialog {
    Open(PathDialog),
    SaveAs(PathDialog, Option<AfterClose>),
    Unsaved(AfterClose),
    /// The file now has this text, and there are changes here too.
    Conflict(String),
    Recover(AbandonedDraft),
    /// What an import could not carry over.
    Imported(Vec<fsm_formats::Loss>),
    Export(Export),
    Find(Find),
}

impl Dialog {
    pub fn about_import(warnings: Vec<fsm_formats::Loss>) -> Option<Self> {
        (!warnings.is_empty()).then_some(Self::Imported(warnings))
    }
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
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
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

    fn reload(&mut self, theirs: &str) {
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
        self.open(ctx, path, Self::open_dialog(Some(path)));
    }

    /// Puts the chart's file, if it has one, first among the recent ones.
    pub(super) fn note_as_recent(&self, ctx: &Context) {
        if let Some(path) = self.storage.path().filter(|_| self.storage.has_file()) {
            Settings::of(ctx).add_recent_file(path, None);
        }
    }

    fn open(&mut self, ctx: &Context, path: &Path, mut dialog: PathDialog) {
        match Start::open(path) {
            Ok(start) => self.leave(ctx, AfterClose::For(Box::new(start))),
            Err(problem) => {
                dialog.complain(problem);
                self.dialog = Some(Dialog::Open(dialog));
            }
        }
    }

    /// The chart's file, or where it might be saved.
    pub(super) fn likely_path(&self) -> PathBuf {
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
    fn save_to(
        &mut self,
        ctx: &Context,
        path: &Path,
        mut dialog: PathDialog,
        then: Option<AfterClose>,
    ) {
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
                then.into_iter().for_each(|leaving| self.depart(ctx, leaving));
            }
            Err(SaveError::Changed(theirs)) => self.dialog = Some(Dialog::Conflict(theirs)),
            Err(failure) => {
                dialog.complain(failure.to_string());
                self.dialog = Some(Dialog::SaveAs(dialog, then));
            }
        }
    }

    fn has_refused_text(&self) -> bool {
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

    fn depart(&mut self, ctx: &Context, leaving: AfterClose) {
        let AfterClose::For(start) = leaving else {
            self.autosave.retire();
            self.may_close = true;
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        };
        let Start { session, storage, stand_in_name, warnings } = *start;
        self.autosave.forget();
        self.session = session;
        self.storage = storage;
        self.stand_in_name = stand_in_name;
        self.panels = Panels::default();
        self.note_as_recent(ctx);
        self.dialog = Dialog::about_import(warnings);
        self.notice = None;
    }

    /// Opens the draft's file, with the draft as a change that can be undone.
    fn recover(&mut self, ctx: &Context, orphan: AbandonedDraft) {
        let file = orphan.draft.path.as_deref().and_then(|path| Start::at(Path::new(path)).ok());
        let theirs = file
            .as_ref()
            .filter(|it| it.storage.has_file())
            .map(|it| it.storage.saved_text().to_owned());
        let start = file.unwrap_or_else(|| Start::unsaved("recovered.fsm", ""));
        self.depart(ctx, AfterClose::For(Box::new(start)));
        self.session.set_text(&orphan.draft.text, None);
        self.panels.fields.typing.restore(&orphan.draft.fields);
        self.tell("restored the unsaved changes");
        let has_moved_on =
            |theirs: &String| *theirs != orphan.draft.saved && *theirs != orphan.draft.text;
        self.dialog = theirs.filter(has_moved_on).map(Dialog::Conflict);
        let is_kept = self.keep_draft(ctx).is_ok();
        if is_kept && (self.autosave.has_draft() || !self.storage.lacks(self.session.text())) {
            orphan.discard();
        }
    }

    pub(super) fn run_dialog(&mut self, ctx: &Context) {
        let Some(dialog) = self.dialog.take() else { return };
        let still_open = self.step_dialog(ctx, dialog);
        if still_open.is_none() {
            ctx.request_repaint();
        }
        self.dialog = still_open.or(self.dialog.take());
    }

    /// Gives `dialog` back unless it has been answered.
    fn step_dialog(&mut self, ctx: &Context, dialog: Dialog) -> Option<Dialog> {
        use Reply::{Cancelled, Given};
        use questions::{Conflict, Recover, Unsaved};
        let name = self.likely_path().file_name().unwrap_or_default().display().to_string();
        match dialog {
            Dialog::Open(mut dialog) => match dialog.show(ctx) {
                None => return Some(Dialog::Open(dialog)),
                Some(Given(path)) => self.open(ctx, &path, dialog),
                Some(Cancelled) => {}
            },
            Dialog::SaveAs(mut dialog, then) => match dialog.show(ctx) {
                None => return Some(Dialog::SaveAs(dialog, then)),
                Some(Given(path)) => self.save_to(ctx, &path, dialog, then),
                Some(Cancelled) => {}
            },
            Dialog::Unsaved(leaving) => {
                match questions::unsaved(ctx, &name, self.has_refused_text()) {
                    None => return Some(Dialog::Unsaved(leaving)),
                    Some(Given(Unsaved::Save)) => self.save(ctx, Some(leaving)),
                    Some(Given(Unsaved::Discard)) => self.depart(ctx, leaving),
                    Some(Cancelled) => {}
                }
            }
            Dialog::Conflict(theirs) => match questions::conflict(ctx, &name) {
                Some(Given(Conflict::Reload)) => self.reload(&theirs),
                Some(Given(Conflict::KeepMine)) => self.tell("saving will write over the file"),
                None | Some(Cancelled) => return Some(Dialog::Conflict(theirs)),
            },
            Dialog::Recover(orphan) => match questions::recover(ctx, &orphan) {
                None => return Some(Dialog::Recover(orphan)),
                Some(Given(Recover::Restore)) => self.recover(ctx, orphan),
                Some(Given(Recover::Discard)) => orphan.discard(),
                Some(Given(Recover::Later) | Cancelled) => {}
            },
            Dialog::Imported(warnings) => {
                let reply = questions::imported(ctx, &warnings);
                return reply.is_none().then_some(Dialog::Imported(warnings));
            }
            Dialog::Export(mut export) => match export.show(ctx) {
                None => return Some(Dialog::Export(export)),
                Some(Given(done)) => self.tell(&done),
                Some(Cancelled) => {}
            },
            Dialog::Find(mut find) => match find.show(ctx, self.session.drawing()) {
                None => return Some(Dialog::Find(find)),
                Some(Given(item)) => self.perform(ctx, vec![Action::Reveal(item)]),
                Some(Cancelled) => {}
            },
        }
        None
    }
}
