//! Pan and zoom. Drawings are transformed point by point and text is laid out at its final size,
//! so it stays sharp.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Response, Ui, Vec2};
use fsm_layout::metrics::CODE_FONT;

use crate::theme::MIN_TEXT;

/// The smallest scale at which all of a picture's text is easily read.
pub const READABLE: f32 = (MIN_TEXT + 0.01) / CODE_FONT;

const MARGIN: f32 = 14.0;

/// Shows all of a drawing, until it is panned, zoomed or held.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// From the drawing to a space whose origin is the middle of the view.
    lens: TSTransform,
    /// The same, for the whole drawing.
    fitted: TSTransform,
    view: Rect,
    is_fitting: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let lens = TSTransform::IDENTITY;
        Self { lens, fitted: lens, view: Rect::ZERO, is_fitting: true }
    }
}

impl Camera {
    /// Pans on a drag, zooms on a scroll and fits on a double click, and gives [`Self::to_screen`].
    /// Fitting magnifies by no more than `largest`.
    pub fn update(
        &mut self,
        ui: &Ui,
        response: &Response,
        content: Rect,
        largest: f32,
    ) -> TSTransform {
        if response.double_clicked() {
            self.fit();
        }
        self.aim(response.rect, content, largest);
        if response.dragged() {
            self.pan(response.drag_delta());
        }
        self.zoom_on_scroll(ui, response);
        self.to_screen()
    }

    /// Says where the drawing is shown and how large it is. Call it on every frame, first.
    pub fn aim(&mut self, view: Rect, content: Rect, largest: f32) {
        let scale = (Self::room(view, 1.0) / content.size()).min_elem().clamp(1e-9, largest);
        self.view = view;
        self.fitted = centred_on(content.center(), scale);
        if self.is_fitting {
            self.lens = self.fitted;
        }
    }

    /// The largest drawing that fits in `view` at `scale`.
    pub fn room(view: Rect, scale: f32) -> Vec2 {
        (view.size() - Vec2::splat(2.0 * MARGIN)) / scale
    }

    /// The smallest view that has such room.
    pub fn view_size(room: Vec2, scale: f32) -> Vec2 {
        room * scale + Vec2::splat(2.0 * MARGIN)
    }

    /// In place of fitting a drawing that would be smaller than `scale`, shows what is around `middle`.
    pub fn keep_readable(&mut self, middle: Pos2, scale: f32) {
        if self.is_fitting && self.fitted.scaling < scale {
            self.lens = centred_on(middle, scale);
        }
    }

    /// From the drawing to the screen.
    pub fn to_screen(&self) -> TSTransform {
        TSTransform::from_translation(self.view.center().to_vec2()) * self.lens
    }

    /// Goes back to showing everything.
    pub fn fit(&mut self) {
        self.is_fitting = true;
    }

    /// Stays as it is, however the drawing changes.
    pub fn hold(&mut self) {
        self.is_fitting = false;
    }

    /// Moves the drawing by this much of the screen.
    pub fn pan(&mut self, by: Vec2) {
        self.hold();
        self.lens.translation += by;
    }

    /// Magnifies around `pivot` on the screen, or else the middle of the view.
    pub fn zoom(&mut self, factor: f32, pivot: Option<Pos2>) {
        let now = self.lens.scaling;
        let fitted = self.fitted.scaling;
        let limits = ((fitted / 4.0).min(now), (4.0 * fitted.max(1.0)).max(now));
        let factor = (now * factor).clamp(limits.0, limits.1) / now;
        let pivot = pivot.map_or(Vec2::ZERO, |pivot| pivot - self.view.center());
        self.hold();
        self.lens = TSTransform::new(pivot - pivot * factor, factor) * self.lens;
    }

    /// Zooms by the wheel or a pinch, while the pointer is on `response`.
    pub fn zoom_on_scroll(&mut self, ui: &Ui, response: &Response) {
        let factor = ui.input(|it| it.zoom_delta() * (it.smooth_scroll_delta.y / 300.0).exp());
        if factor != 1.0 && response.hovered() {
            self.zoom(factor, response.hover_pos());
        }
    }

    /// In place of fitting a drawing that could not be read, shows as much as it can around `part`.
    pub fn start_at(&mut self, part: Rect, content: Rect) {
        let middle = middle_showing(part, content, Self::room(self.view, READABLE), part.center());
        self.keep_readable(middle, READABLE);
    }

    /// Brings `part` of the drawing into view, and magnifies it if it is far too small to read.
    pub fn reveal(&mut self, part: Rect) {
        if self.lens.scaling < READABLE / 2.0 {
            self.hold();
            self.lens = centred_on(part.center(), 1.0);
        }
        self.pan_to(part);
    }

    /// Moves no more than it takes to show `part` and what is next to it, unless `part` is in view.
    pub fn pan_to(&mut self, part: Rect) {
        if !self.view.contains_rect(self.to_screen() * part) {
            let scale = self.lens.scaling;
            let from = self.to_screen().inverse() * self.view.center();
            let everywhere = Rect::from_center_size(from, Vec2::splat(f32::MAX));
            self.hold();
            self.lens = centred_on(
                middle_showing(part, everywhere, Self::room(self.view, scale), from),
                scale,
            );
        }
    }
}

fn centred_on(point: Pos2, scale: f32) -> TSTransform {
    TSTransform::new(-point.to_vec2() * scale, scale)
}

/// The point nearest to `from` around which a view of the size `room` shows `part` and what is next to it, or
/// else its top left corner, and no more than it must of what is outside `bounds`.
pub fn middle_showing(part: Rect, bounds: Rect, room: Vec2, from: Pos2) -> Pos2 {
    const SURROUNDINGS: f32 = 90.0;
    let [x, y] = [0, 1].map(|axis| {
        let half = room[axis] / 2.0;
        if bounds.size()[axis] <= room[axis] {
            return bounds.center()[axis];
        }
        let margin = (half - part.size()[axis] / 2.0).clamp(0.0, SURROUNDINGS);
        let showing =
            from[axis].max(part.max[axis] + margin - half).min(part.min[axis] - margin + half);
        showing.min(bounds.max[axis] - half).max(bounds.min[axis] + half)
    });
    Pos2::new(x, y)
}
