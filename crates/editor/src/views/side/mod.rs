//! The side panel: its tabs, and the list of problems below them.

mod controls;
mod declarations;
mod presets;
mod problems;
mod rows;
mod state;
mod tests;
mod tree;
mod trial;

use egui::{Align, CentralPanel, Frame, Label, Layout, Panel, RichText, ScrollArea, Ui, vec2};
use fsm_chart::StateId;

use super::{Action, View};
use crate::commands::Command;
use crate::model::Alignment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    #[default]
    Selection,
    States,
    Declarations,
    Try,
    Tests,
}

pub fn side(ui: &mut Ui, view: &mut View<'_>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let tabs = [
            (Tab::Selection, "Selection"),
            (Tab::States, "States"),
            (Tab::Declarations, "Declarations"),
            (Tab::Try, "Try it"),
            (Tab::Tests, "Tests"),
        ];
        for (tab, name) in tabs {
            if ui.selectable_label(view.tab == tab, name).clicked() {
                view.actions.push(Action::SwitchTo(tab));
            }
        }
    });
    ui.separator();
    let list = Panel::bottom("problems").frame(Frame::NONE).resizable(false);
    list.exact_size(problems::height(ui, view)).show(ui, |ui| problems::list(ui, view));
    CentralPanel::no_frame().show(ui, |ui| {
        let subject = view.session.subject();
        let area = ScrollArea::vertical()
            .id_salt((view.tab, subject.filter(|_| view.tab == Tab::Selection)));
        area.auto_shrink(false).animated(false).show(ui, |ui| {
            // Room for the scroll bar, which floats.
            ui.set_width(ui.available_width() - 8.0);
            if view.document().is_broken() {
                ui.weak("The text must parse before the chart can be edited here.");
                return;
            }
            if view.session.is_stale() {
                ui.disable();
            }
            match (view.tab, subject) {
                (Tab::Selection, Some(state)) => state::form(ui, view, state),
                (Tab::Selection, None) => several(ui, view),
                (Tab::States, _) => tree::children(ui, view, StateId::ROOT),
                (Tab::Declarations, _) => declarations::all(ui, view, StateId::ROOT),
                (Tab::Tests, _) => tests::list(ui, view),
                (Tab::Try, _) => trial::controls(ui, view),
            }
        });
    });
}

fn several(ui: &mut Ui, view: &mut View<'_>) {
    heading(ui, &format!("{} selected", view.session.selection().len()), |_| ());
    ui.horizontal_wrapped(|ui| {
        for command in [
            Command::Group,
            Command::Extract,
            Command::ExtractToLibrary,
            Command::Copy,
            Command::Duplicate,
            Command::Collapse,
            Command::Delete,
        ] {
            view.button(ui, command.name(), command);
        }
    });
    let drawing = view.session.drawing();
    let states = view.session.selection().roots(drawing.chart());
    if states.len() < 2 {
        return;
    }
    heading(ui, "Arrange", |_| ());
    for line in Alignment::ALL.chunks(3) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (alignment, name) in line {
                if ui.button(*name).clicked() {
                    view.edit(alignment.edit(drawing, &states));
                }
            }
        });
    }
}

/// A section's title, with `controls` at its right.
fn heading(ui: &mut Ui, title: &str, controls: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.add(Label::new(RichText::new(title).size(14.5)).truncate());
        ui.with_layout(Layout::right_to_left(Align::Center), controls);
    });
}

/// A line of a form, with its name in a column of its own.
pub fn form_line(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    const NAMES: f32 = 68.0;
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let size = vec2(NAMES, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.weak(name);
        });
        contents(ui);
    });
}

/// A small button that removes the thing called `name`.
fn remove_button(ui: &mut Ui, name: &str) -> bool {
    let button = ui.add(egui::Button::new("×").frame_when_inactive(false));
    let words = format!("Delete {name}");
    button.accessible_name(&words).on_hover_text(words).clicked()
}
