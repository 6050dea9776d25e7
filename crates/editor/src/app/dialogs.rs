//! The dialog that is open, and what its answer leads to.

use egui::Context;
use fsm_ide::edit::Rename;
use fsm_ui::ConnectDialog;
use fsm_ui::dialog::{PathDialog, Reply};

use super::Editor;
use super::files::AfterClose;
use crate::model::{AbandonedDraft, Dependent};
use crate::views::{Action, Export, Find, questions};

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
    Connect(ConnectDialog),
    Extract(PathDialog),
    /// A library has been saved with new names, which these files do not know.
    Renamed(Vec<Rename>, Vec<Dependent>, Option<AfterClose>),
}

impl Dialog {
    pub fn about_import(warnings: Vec<fsm_formats::Loss>) -> Option<Self> {
        (!warnings.is_empty()).then_some(Self::Imported(warnings))
    }
}

impl Editor {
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
            Dialog::Connect(mut dialog) => {
                match dialog.show(ctx, "The canvas will show where its agents are.") {
                    None => return Some(Dialog::Connect(dialog)),
                    Some(Given(game)) => self.connect(ctx, game),
                    Some(Cancelled) => {}
                }
            }
            Dialog::Extract(mut dialog) => match dialog
                .show(ctx)
                .map(|it| it.map(|path| self.session.extract_to_library(&path)))
            {
                None => return Some(Dialog::Extract(dialog)),
                Some(Given(Ok(()))) => {
                    self.tell("extracted, with the declarations that it needs; saving the chart saves the library too");
                }
                Some(Given(Err(problem))) => {
                    dialog.complain(problem);
                    return Some(Dialog::Extract(dialog));
                }
                Some(Cancelled) => {}
            },
            Dialog::Renamed(renames, dependents, then) => {
                let Some(reply) = questions::update_dependents(ctx, &renames, &dependents) else {
                    return Some(Dialog::Renamed(renames, dependents, then));
                };
                if matches!(reply, Cancelled) || self.update_dependents(dependents) {
                    then.into_iter().for_each(|leaving| self.depart(ctx, leaving));
                }
            }
            Dialog::Find(mut find) => match find.show(ctx, self.session.drawing()) {
                None => return Some(Dialog::Find(find)),
                Some(Given(item)) => self.perform(ctx, vec![Action::Reveal(item)]),
                Some(Cancelled) => {}
            },
        }
        None
    }
}
