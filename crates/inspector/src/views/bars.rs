//! The title bar and the playback controls.

use egui::{
    Align, Button, ComboBox, DragValue, Grid, Layout, ProgressBar, RichText, Role, Theme, Ui,
    WidgetInfo, vec2,
};
use fsm_record::AgentId;

use super::{View, time};
use crate::model::names::flattened;
use crate::model::{Command, Journey, SPEEDS};
use crate::shortcuts::{self, Action, Control};

/// A message that stays until it is dismissed.
pub enum Notice {
    Done(String),
    Error(String),
}

pub fn title_bar(ui: &mut Ui, view: &mut View, notice: &mut Option<Notice>) {
    ui.horizontal(|ui| {
        for control in [shortcuts::OPEN, shortcuts::SAVE, restart(view)] {
            button(ui, view, Button::new(control.name), control);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("Help", |ui| help(ui, view));
            let (label, theme) = if ui.visuals().dark_mode {
                ("Light theme", Theme::Light)
            } else {
                ("Dark theme", Theme::Dark)
            };
            if ui.button(label).clicked() {
                ui.ctx().set_theme(theme);
            }
            agent_picker(ui, view);
if view.session.recording().is_cut_short() {
                ui.add_space(12.0);
ui.colored_label(ui.visuals().warn_fg_color, "Cut short").on_hover_text("The file has no end: the game was killed or is still running. It is shown up to its last whole block.");
}
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(8.0);
                ui.add(
                    egui::Label::new(
                        RichText::new(flattened(view.session.recording().title())).size(15.0),
                    )
                    .truncate(),
                );
            });
        });
    });
    let (text, colour) = match notice {
        Some(Notice::Done(text)) => (text.clone(), ui.visuals().weak_text_color()),
        Some(Notice::Error(text)) => (text.clone(), ui.visuals().error_fg_color),
        None => return,
    };
    ui.horizontal_wrapped(|ui| {
        ui.colored_label(colour, text);
        if ui.link("Dismiss").clicked() {
            *notice = None;
        }
    });
}

fn agent_picker(ui: &mut Ui, view: &mut View) {
    let (mut ids, shown) =
        (view.session.recording().agents().map(|it| it.id().0), view.agent.id().0);
    if let (Some(first), Some(last)) = (ids.next(), ids.next_back()) {
        let mut wanted = shown;
        ui.weak(format!("of {first} to {last}"));
        let field = ui.add(DragValue::new(&mut wanted).range(first..=last).speed(0.1));
        if field.labelled_by(ui.label("Agent").id).changed() {
            // Not every number need be there.
            let onward = if wanted > shown {
                ids.find(|&id| id >= wanted).unwrap_or(last)
            } else {
                ids.rfind(|&id| id <= wanted).unwrap_or(first)
            };
            view.send(Command::Select(AgentId(onward)));
        }
    }
}

fn restart(view: &View) -> Control {
    if view.session.is_demo() { shortcuts::RESTART } else { shortcuts::RUN_DEMO }
}

fn help(ui: &mut Ui, view: &View) {
    let keys = shortcuts::ALL
        .map(|control| if control.action == Action::Restart { restart(view) } else { control })
        .map(|control| (control.name, ui.ctx().format_shortcut(&control.shortcut)));
    Grid::new("help").spacing([24.0, 0.0]).show(ui, |ui| {
        for (what, how) in
            keys.into_iter().chain(shortcuts::GESTURES.map(|(what, how)| (what, how.to_owned())))
        {
            ui.label(what);
            ui.weak(how);
            ui.end_row();
        }
    });
}

fn button(ui: &mut Ui, view: &mut View, button: Button, control: Control) {
    let response = ui.add(button.min_size(vec2(30.0, 0.0)));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, control.name));
    let tip = format!(
        "{} ({})",
        control.name.trim_end_matches('…'),
        ui.ctx().format_shortcut(&control.shortcut)
    );
    if response.on_hover_text(tip).clicked() {
        view.actions.push(control.action);
    }
}

pub fn transport(ui: &mut Ui, view: &mut View) {
    let playback = view.playback;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (icon, name) = if playback.is_playing() { ("⏸", "Pause") } else { ("▶", "Play") };
        let toggle = Control { name, ..shortcuts::TOGGLE };
        for (icon, control) in [
            ("⏮", shortcuts::PREVIOUS),
            ("−1", shortcuts::BACK),
            (icon, toggle),
            ("+1", shortcuts::FORWARD),
            ("⏭", shortcuts::NEXT),
        ] {
            button(ui, view, Button::new(icon), control);
        }
        ui.add_space(8.0);
        speed_picker(ui, view);
        ui.add_space(8.0);
        tick_field(ui, view);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (text, control) in
                [("Fit", shortcuts::FIT), ("+", shortcuts::ZOOM_IN), ("−", shortcuts::ZOOM_OUT)]
            {
                button(ui, view, Button::new(text), control);
            }
            ui.weak("Zoom");
            ui.add_space(8.0);
            button(
                ui,
                view,
                Button::new("Follow").selected(playback.is_following()),
                shortcuts::FOLLOW,
            );
            ui.add_space(4.0);
            match view.session.journey() {
                Some(journey) => progress(ui, view, journey),
                None => time::overview(ui, view),
            }
        });
    });
    ui.add_space(3.0);
}

fn progress(ui: &mut Ui, view: &mut View, Journey { from, to }: Journey) {
    button(ui, view, Button::new(shortcuts::CANCEL.name), shortcuts::CANCEL);
    if ui.input(|input| input.key_pressed(shortcuts::CANCEL.shortcut.logical_key)) {
        view.actions.push(shortcuts::CANCEL.action);
    }
    let share = (view.playback.now() - from) as f32 / (to - from) as f32;
    ui.add(ProgressBar::new(share).corner_radius(4).text(format!("Running to tick {to}")));
}

fn speed_picker(ui: &mut Ui, view: &mut View) {
    let (current, rate) = (view.playback.speed(), f64::from(view.chart.rate));
    let label = ui.weak("Speed");
    let picker = ComboBox::from_id_salt("speed")
        .width(62.0)
        .height(400.0)
        .selected_text(format!("{current}×"))
        .show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for speed in SPEEDS {
                if ui
                    .selectable_label(
                        speed == current,
                        format!("{speed}×   {} ticks a second", (speed * rate) as f32),
                    )
                    .clicked()
                {
                    view.send(Command::SetSpeed(speed));
                }
            }
        });
    picker.response.labelled_by(label.id).on_hover_text("Faster (Up), slower (Down)");
}

fn tick_field(ui: &mut Ui, view: &mut View) {
    let (playback, mut tick) = (view.playback, view.playback.cursor());
    let label = ui.weak("Tick");
    let field = DragValue::new(&mut tick)
        .range(playback.first()..=playback.end())
        .update_while_editing(false);
    let response = ui
        .add_sized([72.0, ui.spacing().interact_size.y], field)
        .labelled_by(label.id)
        .on_hover_text("Click and type to go to a tick");
    // The field could not be typed in while the cursor kept rewriting it.
    if response.changed() || (response.has_focus() && playback.is_playing()) {
        view.send(Command::GoTo(tick));
    }
    let seconds = tick as f64 / f64::from(view.chart.rate);
    let clock = RichText::new(format!(
        "{:>2}:{:05.2}",
        (seconds / 60.0).floor(),
        (seconds % 60.0 * 100.0).floor() / 100.0
    ));
    ui.label(clock.monospace().weak()).on_hover_text("Minutes and seconds of game time");
    ui.add_space(4.0);
}
