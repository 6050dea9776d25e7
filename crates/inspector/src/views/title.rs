//! The title bar, its menus, and the message under it.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Grid, Label, Layout, PopupCloseBehavior, RichText, ScrollArea, Ui};
use fsm_sim::Demo;

use super::View;
use super::side::Side;
use super::transport::button;
use crate::model::History;
use crate::model::choices::PlotChoices;
use crate::model::export::Export;
use crate::model::names::flattened;
use crate::shortcuts::{self, Action, Control};

const CUT_SHORT: &str = "The file has no end: the game was killed or is still running. \
    It is shown up to its last whole block.";

const FOLLOW_CHART: &str = "Your copy of a chart…";

/// A message that stays until it is dismissed.
pub enum Notice {
    Done(String),
    Warnings(Vec<String>),
    Error(String),
}

pub fn bar(
    ui: &mut Ui,
    view: &mut View,
    demos: &[Demo],
    choices: &mut PlotChoices,
    side: &mut Side,
) {
    let is_narrow = ui.available_width() < 1000.0;
    ui.horizontal(|ui| {
        if is_narrow {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 5.0;
        }
        button(ui, view, Button::new(shortcuts::OPEN.name), shortcuts::OPEN);
        view.recent_file = fsm_ui::recent_menu(ui, "Recent");
        for control in [shortcuts::CONNECT, shortcuts::SAVE].into_iter().filter(Control::is_offered)
        {
            button(ui, view, Button::new(control.name), control);
        }
        if view.session.is_demo() || !demos.is_empty() {
            button(ui, view, Button::new(restart(view).name), restart(view));
        }
        if !demos.is_empty() {
            ui.menu_button("Demos", |ui| demo_menu(ui, view, demos));
        }
        button(
            ui,
            view,
            Button::new(if is_narrow { "Edit…" } else { shortcuts::EDIT.name }),
            shortcuts::EDIT,
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("Help", |ui| help(ui, view));
            fsm_ui::theme::switch(ui);
            side.switch(ui);
            let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Plots").config(config).ui(ui, |ui| plots(ui, view, choices));
            if view.session.recording().is_cut_short() {
                ui.add_space(12.0);
                ui.colored_label(ui.visuals().warn_fg_color, "Cut short").on_hover_text(CUT_SHORT);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(8.0);
                let title = RichText::new(flattened(view.session.recording().title()));
                ui.add(Label::new(title.size(15.0)).truncate());
            });
        });
    });
}

pub fn notice(ui: &mut Ui, notice: &mut Option<Notice>) {
    let Some(shown) = notice else { return };
    let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let is_dismissed = ui.link("Dismiss").clicked();
        ui.vertical(|ui| match shown {
            Notice::Done(text) => _ = ui.weak(&*text),
            Notice::Error(text) => fsm_ui::dialog::error_text(ui, text),
            Notice::Warnings(warnings) => {
                let area = ScrollArea::vertical().max_height(58.0).min_scrolled_height(58.0);
                area.auto_shrink([false, true]).show(ui, |ui| {
                    ui.colored_label(ui.visuals().warn_fg_color, warnings.join("\n"));
                });
            }
        });
        is_dismissed
    });
    notice.take_if(|_| row.inner);
}

fn demo_menu(ui: &mut Ui, view: &mut View, demos: &[Demo]) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for (place, demo) in demos.iter().enumerate() {
        let entry = ui.add(Button::new(demo.name).shortcut_text(demo.about));
        if entry.accessible_name(demo.name).clicked() {
            view.actions.push(Action::RunDemo(place));
        }
    }
    ui.separator();
    let entry = Button::new(FOLLOW_CHART).shortcut_text("reloads it each time it is saved");
    if ui.add(entry).accessible_name(FOLLOW_CHART).clicked() {
        view.actions.push(Action::FollowChart);
    }
}

fn plots(ui: &mut Ui, view: &mut View, choices: &mut PlotChoices) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
        if view.session.agent_list().is_crowd() {
            for (chart, _) in view.session.recording().charts() {
                let mut is_shown = view.counted.contains(&chart);
                let name = format!("{}: agents in each state", view.chart_title(chart));
                if ui.checkbox(&mut is_shown, name).changed() {
                    choices.censuses.insert(chart, is_shown);
                }
            }
            ui.separator();
        }
        for column in &view.columns {
            let mut is_shown = view.chosen.contains(column);
            let name = view.names.of_column(view.chart, column).to_string();
            if ui.checkbox(&mut is_shown, name).changed() {
                choices.values.insert(column.name.to_owned(), is_shown);
            }
        }
        if view.columns.is_empty() {
            ui.weak("This agent has no values");
        }
    });
    ui.separator();
    let (first, last) = view.playback.window().ticks(view.playback.now()).into_inner();
    if ui.button(format!("Export ticks {first} to {last} as CSV…")).clicked() {
        let agents = view.session.pinned().iter().map(History::agent).chain([view.agent.id()]);
        view.export = Some(Export::ticks(
            view.session,
            agents,
            view.chosen.iter().map(|it| it.name.to_owned()).collect(),
        ));
        ui.close();
    }
}

fn restart(view: &View) -> Control {
    if view.session.is_demo() { shortcuts::RESTART } else { shortcuts::RUN_DEMO }
}

fn help(ui: &mut Ui, view: &View) {
    let keys = shortcuts::ALL
        .into_iter()
        .filter(Control::is_offered)
        .map(|control| if control.action == Action::Restart { restart(view) } else { control })
        .map(|control| (control.name, ui.ctx().format_shortcut(&control.shortcut())));
    let keys = Vec::from_iter(keys);
    let gestures = shortcuts::GESTURES.map(|(what, how)| (what, how.to_owned()));
    ui.horizontal_top(|ui| {
        for (name, lines) in [("keys", &keys[..]), ("gestures", &gestures[..])] {
            Grid::new(name).spacing([16.0, 0.0]).show(ui, |ui| {
                for (what, how) in lines {
                    ui.label(*what);
                    ui.weak(how);
                    ui.end_row();
                }
            });
            ui.add_space(12.0);
        }
    });
}
