//! The menu bar and the status bar.

use egui::{Align, Button, Grid, Label, Layout, MenuBar, RichText, Ui};

use super::{Action, View};
use crate::commands::{Command, GESTURES, MENUS};
use fsm_ide::edit::{Edit, OldName};

/// A message that stays until the next edit.
pub enum Notice {
    Done(String),
    Error(String),
}

pub fn menu_bar(ui: &mut Ui, view: &mut View<'_>, file_name: &str, shows_text: bool) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                let offered = groups.iter().filter(|group| group.iter().all(|it| it.is_offered()));
                for (at, group) in offered.enumerate() {
                    if at > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|&command| view.menu_item(ui, command));
                    if group.contains(&Command::Open) {
                        let recent = fsm_ui::recent_menu(ui, "Open a recent file");
                        view.actions.extend(recent.map(|file| Action::OpenFile(file.path)));
                        ui.menu_button("Open a sample", |ui| samples(ui, view));
                    }
                }
                if groups.iter().any(|group| group.contains(&Command::ToggleText)) {
                    fsm_ui::theme::switch(ui);
                }
            });
        }
        ui.menu_button("Help", help);
        ui.separator();
        view.button(ui, "Undo", Command::Undo);
        view.button(ui, "Redo", Command::Redo);
        ui.separator();
        view.button(ui, "Lay out", Command::Arrange);
        view.button(ui, "Fit", Command::Fit);
        view.button(ui, "Find", Command::Find);
        ui.separator();
        view.command(ui, Button::new("Text").selected(shows_text), Command::ToggleText);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(file_name).size(14.5)).truncate());
        });
    });
}

fn samples(ui: &mut Ui, view: &mut View<'_>) {
    for sample in fsm_demos::samples() {
        if ui.button(sample.table.name).clicked() {
            view.actions.push(Action::OpenSample(sample));
        }
    }
}

fn help(ui: &mut Ui) {
    Grid::new("help").spacing([24.0, 0.0]).show(ui, |ui| {
        for (what, how) in GESTURES {
            ui.label(what);
            ui.weak(how);
            ui.end_row();
        }
    });
}

pub fn status_bar(ui: &mut Ui, notice: &mut Option<Notice>, is_stale: bool) {
    const STALE_HINT: &str = "Correct the text, or undo, to draw again.";
    const HINT: &str = "Double-click to add a state. Drag from a state's edge to add a transition. \
        Right-drag to pan, scroll to zoom, right-click for more.";
    ui.horizontal(|ui| {
        let (text, colour) = match notice {
            Some(Notice::Done(text)) => (sentence(text), ui.visuals().text_color()),
            Some(Notice::Error(text)) => (sentence(text), ui.visuals().error_fg_color),
            None if is_stale => (STALE_HINT.to_owned(), ui.visuals().weak_text_color()),
            None => (HINT.to_owned(), ui.visuals().weak_text_color()),
        };
        if notice.is_some() && ui.link("Dismiss").clicked() {
            *notice = None;
        }
        ui.add(Label::new(fsm_ui::prose(&text, colour)).truncate());
    });
}

/// Offers to keep the names that an edit has taken away.
pub fn offer_old_names(ui: &mut Ui, view: &mut View<'_>, old_names: &[OldName]) {
    let names = old_names.iter().map(|old_name| &*old_name.name).collect::<Vec<_>>().join(", ");
    ui.horizontal(|ui| {
        let tip = "Notes the old name in the chart, so that saves load and agents keep their place";
        if ui.button("Add #[was]").on_hover_text(tip).clicked() {
            view.edit(Edit::MarkOldNames(old_names.to_vec()));
        }
        if ui.button("Ignore").on_hover_text("No save or running game has these names").clicked() {
            view.actions.push(Action::IgnoreFormers);
        }
        let words = format!("Old saves and running agents still look for {names}.");
        ui.add(Label::new(RichText::new(words).color(ui.visuals().warn_fg_color)).truncate());
    });
}

fn sentence(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
