//! The canvas's context menu.

use egui::{Pos2, Ui};
use fsm_chart::StateId;

use crate::commands::Command::{self, *};
use crate::views::{KINDS, View};
use fsm_ide::edit::Edit;

/// The menu for the selection. A new state would go in `parent`, `at` that position.
pub fn show(ui: &mut Ui, view: &mut View<'_>, (parent, at): (StateId, Pos2)) {
    // The menu is first measured for the selection before the click.
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.set_min_width(220.0);
    let selection = view.session.selection();
    let is_on_a_box = !selection.is_empty() && selection.only_state() != Some(parent);
    if !is_on_a_box && !view.session.is_stale() {
        ui.menu_button("Add a state here", |ui| {
            for (kind, name) in KINDS {
                if ui.button(name).clicked() {
                    view.edit(Edit::AddState { parent, kind, at, from: None });
                }
            }
        });
        let behaviours = view.document().behaviours();
        if !behaviours.is_empty() {
            ui.menu_button("Use a behaviour here", |ui| {
                for behaviour in behaviours {
                    if ui.button(behaviour).clicked() {
                        view.edit(Edit::AddUse { parent, at, behaviour: behaviour.to_owned() });
                    }
                }
            });
        }
    }
    if let Some(state) = selection.only_state().filter(|_| !view.session.is_stale()) {
        if view.document().definition_of(state).is_some()
            && ui.button("Open its behaviour").clicked()
        {
            view.actions.push(crate::views::Action::OpenUse(state));
        }
        ui.menu_button("Kind", |ui| {
            for (kind, name) in KINDS {
                if ui.selectable_label(view.document().keyword(state) == kind, name).clicked() {
                    view.edit(Edit::SetKind(state, kind));
                }
            }
        });
    }
    let commands: &[Command] = match selection.is_empty() {
        true => &[Paste, SelectAll, Arrange, Fit],
        false => &[
            Rename,
            AddChild,
            AddRow,
            MakeInitial,
            Collapse,
            Group,
            Extract,
            ExtractToLibrary,
            ResetArrows,
            Cut,
            Copy,
            Paste,
            Duplicate,
            Delete,
        ],
    };
    for &command in commands.iter().filter(|command| command.applies_to(view.session)) {
        view.menu_item(ui, command);
    }
}
