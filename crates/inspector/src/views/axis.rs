//! The time axis that the ruler, the lanes and the plots share, and the gestures on it.

use egui::{Painter, PointerButton, Rangef, Rect, Response, Stroke, Ui, vec2};
use fsm_record::Tick;
use fsm_ui::theme::Palette;

use super::View;
use crate::model::{Command, TimeWindow};

/// No block of a lane is drawn narrower, however short it is.
const MIN_BLOCK_WIDTH: f32 = 3.0;
/// No text fits in a narrower block, so none is laid out.
pub const MIN_LABELLED_WIDTH: f32 = 12.0;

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

    /// The place in `row` of each of `blocks`, in the order to paint them. The slivers are widened
    /// and come last, so that a long neighbour cannot hide a single tick.
    pub fn blocks<T>(
        self,
        row: Rect,
        blocks: &[T],
        ticks: impl Fn(&T) -> (Tick, Tick),
    ) -> Vec<(&T, Rect)> {
        let placed = blocks.iter().map(|block| {
            let (from, until) = ticks(block);
            let rect = self.stretch(row, from, until);
            let left = rect.left().min(row.right() - MIN_BLOCK_WIDTH);
            (
                block,
                rect.with_min_x(left).with_max_x((rect.right() - 1.0).max(left + MIN_BLOCK_WIDTH)),
            )
        });
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by_key(|(_, rect)| rect.width() < MIN_BLOCK_WIDTH + 0.5);
        placed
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

/// Paints a block that holds more than can be seen.
pub fn hatch(painter: &Painter, rect: Rect, palette: Palette) {
    // Too narrow for stripes, it must still stand out from any neighbour.
    if rect.width() < 2.0 * MIN_BLOCK_WIDTH {
        painter.rect_filled(rect, 0.0, palette.text);
        return;
    }
    let painter = painter.with_clip_rect(rect);
    painter.rect_filled(rect, 0.0, palette.card);
    for stripe in 0..=((rect.width() + rect.height()) / 5.0) as u32 {
        let top = rect.left_top() + vec2(stripe as f32 * 5.0, 0.0);
        painter
            .line_segment([top, top + vec2(-rect.height(), rect.height())], (1.2, palette.muted));
    }
}
