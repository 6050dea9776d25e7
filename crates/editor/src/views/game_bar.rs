//! The bar above the canvas that tells of a running game.

use egui::{ComboBox, Label, RichText, ScrollArea, Ui};
use fsm_record::LinkStatus;

use super::{Action, View};
use crate::model::{LiveGame, Verdict};

const LIST_HEIGHT: f32 = 300.0;

pub fn game_bar(ui: &mut Ui, view: &mut View<'_>) {
    let Some(game) = view.game else { return };
    let agents = view.agents;
    ui.horizontal(|ui| {
        if ui.button("Disconnect").clicked() {
            view.actions.push(Action::Disconnect);
        }
        if let Some(followed) = game.followed(agents) {
            if game.chosen != Some(followed.id) {
                view.actions.push(Action::Follow(followed.id));
            }
            let list = ComboBox::from_id_salt("agent")
                .selected_text(&followed.name)
                .height(2.0 * LIST_HEIGHT);
            let list = list.show_ui(ui, |ui| {
                let area = ScrollArea::vertical().max_height(LIST_HEIGHT);
                area.show_rows(ui, ui.spacing().interact_size.y, agents.len(), |ui, rows| {
                    for agent in &agents[rows] {
                        if ui.selectable_label(agent.id == followed.id, &agent.name).clicked() {
                            view.actions.push(Action::Follow(agent.id));
                        }
                    }
                });
            });
            list.response.accessible_name("Agent to light");
        }
        ui.add(
            Label::new(RichText::new(format!("{}: {}", game.address, game.status())).weak())
                .truncate(),
        );
    });
    if *game.status() == LinkStatus::Following {
        verdict(ui, view, game);
    }
}

fn verdict(ui: &mut Ui, view: &View<'_>, game: &LiveGame) {
    let agents = view.agents.len();
    let error = ui.visuals().error_fg_color;
    let unsaved =
        if view.saved.text == view.session.text() { "" } else { " Save to give it your changes." };
    match game.verdict(view.saved, view.agents) {
        Verdict::Taken(count) if count == agents => {
            _ = ui.label(format!("The game runs the saved chart.{unsaved}"));
        }
        Verdict::Taken(count) => {
            _ = ui.label(format!(
                "The game runs the saved chart in {count} of {agents} agents.{unsaved}"
            ));
        }
        Verdict::NoAgents => _ = ui.weak("No agent of the game runs this chart now."),
        Verdict::NotTaken => {
            let words = "The game runs another version. If that lasts, it has no hot reload or watches another file.";
            ui.colored_label(ui.visuals().warn_fg_color, words);
        }
        Verdict::Refused(why) => {
            ui.colored_label(
                error,
                "The game refused the saved chart, and runs on with the old one.",
            );
            fsm_ui::dialog::details(ui, RichText::new(why.trim_end()).monospace().color(error));
        }
    }
}
