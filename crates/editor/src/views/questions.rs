//! Dialogs that ask one thing.

use egui::{Button, Context, Key, Modifiers, ScrollArea, Ui};
use fsm_ui::dialog::{Reply, modal};

use crate::model::{AbandonedDraft, Dependent};
use fsm_ide::edit::Rename;

const WIDTH: f32 = 420.0;

#[derive(Clone, Copy)]
pub enum Unsaved {
    Save,
    Discard,
}

#[derive(Clone, Copy)]
pub enum Conflict {
    KeepMine,
    Reload,
}

#[derive(Clone, Copy)]
pub enum Recover {
    Restore,
    Discard,
    Later,
}

pub fn unsaved(ctx: &Context, file: &str, has_refused_text: bool) -> Option<Reply<Unsaved>> {
    modal(ctx, "Save the changes?", WIDTH, |ui| {
        ui.label(format!("{file} has changes that are not saved."));
        if has_refused_text {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "Text in a field that does not parse cannot be saved.",
            );
        }
        let answers =
            [("Save", Some(Unsaved::Save)), ("Discard", Some(Unsaved::Discard)), ("Cancel", None)];
        choose(ui, &answers)
            .or(entered(ui, Some(Unsaved::Save)))
            .map(|answer| answer.map_or(Reply::Cancelled, Reply::Given))
    })
}

pub fn conflict(ctx: &Context, file: &str) -> Option<Reply<Conflict>> {
    modal(ctx, "The file has changed on disk", WIDTH, |ui| {
        ui.label(format!(
            "Another program has written {file}, and there are unsaved changes here."
        ));
        ui.weak("After a reload, Undo brings your version back.");
        choose(ui, &[("Keep mine", Conflict::KeepMine), ("Reload", Conflict::Reload)])
            .map(Reply::Given)
    })
}

pub fn recover(ctx: &Context, orphan: &AbandonedDraft) -> Option<Reply<Recover>> {
    modal(ctx, "Restore unsaved changes?", WIDTH, |ui| {
        let chart = orphan.draft.path.as_deref().unwrap_or("a chart that had no file");
        let minutes = orphan.written.elapsed().unwrap_or_default().as_secs() / 60;
        let age = match minutes {
            0..2 => "a moment".to_owned(),
            2..120 => format!("{minutes} minutes"),
            120..2880 => format!("{} hours", minutes / 60),
            _ => format!("{} days", minutes / 1440),
        };
        ui.label(format!("The editor ended without saving changes made {age} ago to {chart}."));
        let answers = [
            ("Restore", Recover::Restore),
            ("Discard", Recover::Discard),
            ("Later", Recover::Later),
        ];
        choose(ui, &answers).or(entered(ui, Recover::Restore)).map(Reply::Given)
    })
}

pub fn imported(ctx: &Context, losses: &[fsm_formats::Loss]) -> Option<Reply<()>> {
    modal(ctx, "Not everything could be imported", 1.5 * WIDTH, |ui| {
        ui.weak("The lines and columns are those of the imported file.");
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for loss in losses {
                ui.add_space(4.0);
                ui.label(&loss.line);
                ui.add(egui::Label::new(egui::RichText::new(&loss.quote).code()).truncate());
            }
        });
        choose(ui, &[("Close", ())]).or(entered(ui, ())).map(Reply::Given)
    })
}

pub fn update_dependents(
    ctx: &Context,
    renames: &[Rename],
    dependents: &[Dependent],
) -> Option<Reply<()>> {
    modal(ctx, "Rename in the charts that use this library?", WIDTH, |ui| {
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for rename in renames {
                ui.label(format!("{} is now {}.", rename.from, rename.to));
            }
            ui.add_space(6.0);
            for Dependent { path, uses, clashes, .. } in dependents {
                let file = path.file_name().unwrap_or_default().display();
                ui.label(format!("{file}: {uses} {}", if *uses == 1 { "place" } else { "places" }));
for name in clashes {
let warning = format!("{file} has a {name} of its own, which now takes the place of the library's. Undo the rename unless you mean that.");
ui.colored_label(ui.visuals().warn_fg_color, warning);
}
            }
        });
        let answer =
            choose(ui, &[("Rename there too", true), ("Leave them", false)]).or(entered(ui, true));
        answer.map(|renames| if renames { Reply::Given(()) } else { Reply::Cancelled })
    })
}

/// Not for a question that may come up in the middle of typing.
fn entered<T>(ui: &Ui, answer: T) -> Option<T> {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)).then_some(answer)
}

/// A row of buttons, of which the first is the safe choice.
fn choose<T: Copy>(ui: &mut Ui, answers: &[(&str, T)]) -> Option<T> {
    let row = ui.horizontal(|ui| {
        let buttons = answers.iter().enumerate();
        let clicked = buttons
            .filter(|&(at, (text, _))| ui.add(Button::new(*text).selected(at == 0)).clicked());
        clicked.fold(None, |_, (_, &(_, answer))| Some(answer))
    });
    row.inner
}
