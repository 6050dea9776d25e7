//! The states as a tree. A click selects one, and brings it into view.

use egui::collapsing_header::CollapsingState;
use egui::{Button, RichText, Ui};
use fsm_chart::StateId;
use fsm_ide::edit::Selection;

use crate::views::{Action, View};

/// In a larger chart, parents start closed.
const SMALL_CHART: usize = 60;

pub fn children(ui: &mut Ui, view: &mut View<'_>, parent: StateId) {
    let chart = view.session.drawing().chart();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().indent = 14.0;
    for state in chart.substates(parent) {
        if !chart.has_substates(state) {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                entry(ui, view, state);
            });
            continue;
        }
        let id = egui::Id::unique(("tree", chart.path(state)));
        let parent = CollapsingState::load_with_default_open(
            ui.ctx(),
            id,
            chart.states.len() <= SMALL_CHART,
        );
        parent.show_header(ui, |ui| entry(ui, view, state)).body(|ui| children(ui, view, state));
    }
}

fn entry(ui: &mut Ui, view: &mut View<'_>, state: StateId) {
    let drawing = view.session.drawing();
    let selection = view.session.selection();
    let name = RichText::new(drawing.chart()[state].decl.title().replace('\n', " "))
        .color(drawing.colours().solid(state, ui));
    let button = ui.add(Button::selectable(selection.states.contains(&state), name).truncate());
    if button.accessible_name(format!("Go to {}", drawing.chart().path(state))).clicked() {
        let own = Selection::state(state);
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        view.actions.push(Action::Show(if adds { selection.toggled(&own) } else { own }));
    }
}
