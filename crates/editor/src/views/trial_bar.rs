//! The clock of "Try it", above the canvas, where it stays whichever tab is shown.

use egui::{Button, Label, Ui};

use super::{Action, View};
use crate::commands::Command;
use crate::model::Step;

/// `ticks` as game time.
pub fn seconds(ticks: f64, rate: u32) -> String {
    format!("{:.2} s", ticks / f64::from(rate))
}

pub fn trial_bar(ui: &mut Ui, view: &mut View<'_>) {
    let trial = view.session.trial().filter(|_| view.is_trying);
    let Some((trial, machine)) = trial.and_then(|trial| Some((trial, trial.machine()?))) else {
        return;
    };
    let chart = machine.chart();
    let can_tick = !machine.is_ended();
    let play = if trial.is_playing() { "Pause" } else { "Play" };
    let buttons = [
        (play, "Tick at the chart's rate", Step::Play(!trial.is_playing()), can_tick),
        (
            "Back",
            "Take back the last step, or the last second of playing",
            Step::Back,
            trial.can_step_back(),
        ),
        ("Tick", "Take one tick", Step::Ticks(1), can_tick),
        ("1 s", "Take a second's ticks", Step::Ticks(chart.rate.into()), can_tick),
        ("Next", "Tick until the next transition", Step::UntilTransition, can_tick),
        ("Restart", "Start over, with the same answers", Step::Restart, true),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (name, tip, step, is_possible) in buttons {
            if ui
                .add_enabled(is_possible, Button::new(name).min_size([44.0, 0.0].into()))
                .on_hover_text(tip)
                .clicked()
            {
                view.actions.push(Action::Step(step));
            }
        }
        view.button(ui, "Stop", Command::Try);
    });
    let leaves = Vec::from_iter(machine.leaves().map(|leaf| &*chart[leaf].decl.name)).join(", ");
    let verb = if can_tick { "in" } else { "ended in" };
    let time = seconds(trial.tick() as f64, chart.rate);
    ui.add(Label::new(format!("Tick {} ({time}), {verb} {leaves}", trial.tick())).truncate());
}
