//! The menu bar and the status bar.

use egui::{Align, Grid, Label, Layout, MenuBar, RichText, Theme, Ui};

use super::{Action, View};
use crate::commands::{Command, GESTURES, MENUS};

/// A message that stays until the next edit.
pub enum Notice {
    Done(String),
    Error(String),
}

pub fn menu_bar(ui: &mut Ui, view: &mut View<'_>, file_name: &str) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                for (at, group) in groups.iter().enumerate() {
                    if at > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|&command| view.menu_item(ui, command));
                    if group.contains(&Command::Open) {
                        ui.menu_button("Open a sample", |ui| samples(ui, view));
                    }
                }
                if groups.iter().any(|group| group.contains(&Command::ToggleText)) {
                    theme_switch(ui);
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

fn theme_switch(ui: &mut Ui) {
    let (label, theme) = match ui.visuals().dark_mode {
        true => ("Light theme", Theme::Light),
        false => ("Dark theme", Theme::Dark),
    };
    if ui.button(label).clicked() {
        ui.ctx().set_theme(theme);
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

pub fn status_bar(ui: &mut Ui, notice: &mut Option<Notice>) {
    const HINT: &str = "Double-click to add a state. Drag from a state's edge to add a row. \
        Right-drag to pan, scroll to zoom, right-click for more.";
    ui.horizontal(|ui| {
        let (text, colour) = match notice {
            Some(Notice::Done(text)) => (sentence(text), ui.visuals().text_color()),
            Some(Notice::Error(text)) => (sentence(text), ui.visuals().error_fg_color),
            None => (HINT.to_owned(), ui.visuals().weak_text_color()),
        };
        if notice.is_some() && ui.link("Dismiss").clicked() {
            *notice = None;
        }
        ui.add(Label::new(RichText::new(text).color(colour)).truncate());
    });
}

fn sentence(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
