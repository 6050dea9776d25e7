//! The time axis that the ruler, the lanes and the plots share, and the gestures on it.

use egui::{PointerButton, Rangef, Rect, Response, Stroke, Ui};
use fsm_record::Tick;
use fsm_ui::theme::Palette;

use super::View;
use crate::model::{Command, TimeWindow};

#[derive(Clone, Copy)]
pub struct Axis {
    pub window: TimeWindow,
    pub screen: Rangef,
}

impl Axis {
    pub fn ticks_per_point(self) -> f64 {
        self.window.span / f64::from(self.screen.span().max(1.0))
    }

    pub fn x(self, tick: Tick) -> f32 {
        self.screen.min + ((tick as f64 - self.window.start) / self.ticks_per_point()) as f32
    }

    fn time_at(self, x: f32) -> f64 {
        self.window.start + f64::from(x - self.screen.min) * self.ticks_per_point()
    }

    pub fn tick_at(self, x: f32) -> Tick {
        self.time_at(self.screen.clamp(x)) as Tick
    }

    /// The part of `row` from one tick up to another, at least a point wide.
    pub fn stretch(self, row: Rect, from: Tick, until: Tick) -> Rect {
        let left = self.screen.clamp(self.x(from));
        Rect::from_x_y_ranges(
            left..=self.screen.clamp(self.x(until).max(left + 1.0)),
            row.y_range(),
        )
    }

    /// Moves the cursor to where `response` is pressed.
    pub fn scrub(self, ui: &Ui, response: &Response, view: &mut View) {
        let is_pressed =
            response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| {
            is_pressed || response.clicked() || response.drag_stopped_by(PointerButton::Primary)
        }) {
            view.send(Command::Scrub(self.tick_at(pointer.x)));
        }
    }

    /// Scrubs, zooms and pans.
    pub fn interact(self, ui: &Ui, response: &Response, view: &mut View) {
        self.scrub(ui, response, view);
        let is_panning = response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle);
        let mut pan = if is_panning { response.drag_delta().x } else { 0.0 };
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input_mut(|input| {
                (std::mem::take(&mut input.smooth_scroll_delta), input.zoom_delta())
            });
            let zoom = pinch * (scroll.y / 200.0).exp();
            if zoom != 1.0 {
                view.send(Command::Zoom(zoom.into(), Some(self.time_at(pointer.x))));
            }
            pan += scroll.x;
        }
        if pan != 0.0 {
            view.send(Command::Pan(-f64::from(pan) * self.ticks_per_point()));
        }
    }

    pub fn draw_cursor(self, ui: &Ui, rows: Rangef, tick: Tick) {
        if self.screen.contains(self.x(tick)) {
            ui.painter().vline(self.x(tick), rows, Stroke::new(1.5, Palette::of(ui).accent));
        }
    }
}
