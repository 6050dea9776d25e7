//! The table of constants by presets.

use egui::{Button, Grid, RichText, ScrollArea, Ui};
use fsm_chart::StateId;
use fsm_chart::model::Symbol;
use fsm_ide::edit::{Definition, Edit, Literal, PresetEdit};

use super::{controls, heading, remove_button};
use crate::views::{Action, View};

pub fn table(ui: &mut Ui, view: &mut View<'_>) {
    let document = view.document();
    let chart = &document.chart;
    if chart.is_library {
        return;
    }
    heading(ui, "Presets", |ui| {
        if ui.button("Add").accessible_name("Add a preset").clicked() {
            view.edit(Edit::Preset(PresetEdit::Add));
        }
    });
    let presets = document.presets();
    if presets.is_empty() {
        return;
    }
    ScrollArea::horizontal().id_salt("presets").show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        Grid::new("presets").striped(true).show(ui, |ui| {
            ui.label("");
            presets.iter().for_each(|preset| _ = ui.horizontal(|ui| title(ui, view, preset)));
            ui.end_row();
            for (place, constant) in chart
                .consts
                .iter()
                .enumerate()
                .filter(|it| it.1.state == StateId::ROOT && !it.1.is_argument)
            {
                let usual = match document.definition(Symbol::Const(place)) {
                    Some(Definition::Value { literal, .. }) => Some(literal),
                    _ => Literal::parse(&chart.show(constant.value)),
                };
                ui.label(&constant.decl.name);
                for preset in &presets {
                    ui.horizontal(|ui| cell(ui, view, preset, &constant.decl.name, usual.as_ref()));
                }
                ui.end_row();
            }
        });
    });
}

fn title(ui: &mut Ui, view: &mut View<'_>, preset: &str) {
    ui.spacing_mut().item_spacing.x = 0.0;
    if let Some(to) =
        controls::name_field(ui, &format!("Name of the preset {preset}"), preset, 70.0)
    {
        view.edit(Edit::Preset(PresetEdit::Rename { preset: preset.to_owned(), to }));
    }
    if remove_button(ui, &format!("the preset {preset}")) {
        view.edit(Edit::Preset(PresetEdit::Remove(preset.to_owned())));
    }
}

/// The `usual` value stands faintly where the preset has none, and a click gives it one.
fn cell(ui: &mut Ui, view: &mut View<'_>, preset: &str, constant: &str, usual: Option<&Literal>) {
    let document = view.document();
    let name = format!("{constant} of {preset}");
    let set = |value| {
        Edit::Preset(PresetEdit::Set {
            preset: preset.to_owned(),
            constant: constant.to_owned(),
            value,
        })
    };
    ui.spacing_mut().item_spacing.x = 0.0;
    let Some(written) = document.preset_value(preset, constant) else {
        let Some(usual) = usual else { return };
        let button =
            ui.add(Button::new(RichText::new(usual.to_string()).weak()).frame_when_inactive(false));
        if button
            .accessible_name(format!("Change {name}"))
            .on_hover_text("Give it another value in this preset")
            .clicked()
        {
            view.edit(set(Some(usual.clone())));
        }
        return;
    };
    match Literal::parse(written).map(|old| controls::literal(ui, &document.chart, &name, &old)) {
        Some(Some((new, undo_group))) => {
            view.actions.push(Action::Adjust(set(Some(new)), undo_group));
        }
        Some(None) => {}
        None => _ = ui.monospace(written),
    }
    if remove_button(ui, &name) {
        view.edit(set(None));
    }
}
