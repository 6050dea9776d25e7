//! In a page, a file to open is dropped or chosen, not typed.

use std::path::{Path, PathBuf};

use egui::{Button, Context, Id};
use fsm_platform::{Page, fs};

use super::{FileKind, PathDialog};
use crate::dialog::{Reply, error_text, modal};

/// The dialog that was last shown waiting for a file, and the file that it has been offered.
#[derive(Clone)]
struct Waiting {
    frame: u64,
    kind: FileKind,
    offered: Option<PathBuf>,
}

impl PathDialog {
    /// In a page: hands `file` to the dialog that waits for one of its kind, and says whether there is any.
    pub fn offer(ctx: &Context, file: &Path) -> bool {
        let frame = ctx.cumulative_frame_nr();
        ctx.data_mut(|data| {
            let waiting = data
                .get_temp::<Waiting>(Id::NULL)
                .filter(|it| it.frame + 1 >= frame && it.kind.has(file));
            let offered = Some(file.to_owned());
            waiting.map(|it| data.insert_temp(Id::NULL, Waiting { offered, ..it })).is_some()
        })
    }

    pub(super) fn wait_for_a_file(
        &mut self,
        ctx: &Context,
        page: &dyn Page,
    ) -> Option<Reply<PathBuf>> {
        let waiting =
            Waiting { frame: ctx.cumulative_frame_nr(), kind: self.kind.clone(), offered: None };
        let offered = ctx.data_mut(|data| {
            let before = data.get_temp::<Waiting>(Id::NULL);
            data.insert_temp(Id::NULL, waiting);
            before?.offered
        });
        let reply = modal(ctx, &self.heading, 480.0, |ui| {
            ui.label("Choose it, or drop it on the page, along with any libraries or chart that it needs.");
            ui.weak("It stays on your machine.");
            let held = Vec::from_iter(fs::held_paths().into_iter().filter(|it| self.kind.has(it)));
            let has_none = held.is_empty();
            let list = egui::ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
                if !has_none {
                    ui.label("The page has these already:");
                }
                held.into_iter().filter(|it| ui.link(it.display().to_string()).clicked()).last()
            });
            self.problem.iter().for_each(|problem| error_text(ui, problem));
            let row = ui.horizontal(|ui| {
                let is_new =
                    std::mem::take(&mut self.wants_focus) && self.problem.is_none() && has_none;
                if ui.add(Button::new("Choose…").selected(true)).clicked() || is_new {
                    page.choose_files();
                }
                ui.button("Cancel").clicked().then_some(Reply::Cancelled)
            });
            list.inner.map(Reply::Given).or(row.inner)
        });
        offered.map(Reply::Given).or(reply)
    }
}
