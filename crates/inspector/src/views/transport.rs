//! The playback controls.

use egui::{
    Align, Button, ComboBox, DragValue, Layout, ProgressBar, RichText, Role, Ui, WidgetInfo, vec2,
};

use super::maximise::{self, Area};
use super::{View, overview};
use crate::model::{Command, PendingSeek, SPEEDS};
use crate::shortcuts::{self, Control};

pub fn button(ui: &mut Ui, view: &mut View, button: Button, control: Control) {
    let response = ui.add(button.min_size(vec2(30.0, 0.0)));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, control.name));
    let tip = format!(
        "{} ({})",
        control.name.trim_end_matches('…'),
        ui.ctx().format_shortcut(&control.shortcut())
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
        let toggle = shortcuts::TOGGLE.named(name);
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
            if view.maximised.is_none_or(|area| area == Area::Timeline) {
                maximise::button(ui, view, Area::Timeline);
            }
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
            // A step is over before its progress could be read.
            match view.session.pending_seek().filter(|seek| seek.to > seek.from + 1) {
                Some(pending_seek) => progress(ui, view, pending_seek),
                None => overview::overview(ui, view),
            }
        });
    });
    ui.add_space(3.0);
}

fn progress(ui: &mut Ui, view: &mut View, PendingSeek { from, to, .. }: PendingSeek) {
    button(ui, view, Button::new(shortcuts::CANCEL.name), shortcuts::CANCEL);
    if ui.input(|input| input.key_pressed(shortcuts::CANCEL.shortcut().logical_key)) {
        view.actions.push(shortcuts::CANCEL.action);
    }
    let share = (view.playback.now() - from) as f32 / (to - from) as f32;
    let words = if ui.available_width() < 170.0 { "To" } else { "Running to tick" };
    ui.add(ProgressBar::new(share).corner_radius(4).text(format!("{words} {to}")));
}

fn speed_picker(ui: &mut Ui, view: &mut View) {
    let current = view.playback.speed();
    let rate = f64::from(view.chart.rate);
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
    let playback = view.playback;
    let mut tick = view.playback.cursor();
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
