//! Pan and zoom. Drawings are transformed point by point and text is laid out at its final size,
//! so it stays sharp.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Response, Ui, Vec2};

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

    /// Brings `part` of the drawing into view, large enough to read. One that is so already stays.
    pub fn reveal(&mut self, part: Rect) {
        const READABLE: f32 = 0.5;
        let is_readable = self.lens.scaling >= READABLE;
        if !is_readable || !self.view.contains_rect(self.to_screen() * part) {
            self.hold();
            let scale = if is_readable { self.lens.scaling } else { 2.0 * READABLE };
            self.lens = centred_on(part.center(), scale);
        }
    }
}

fn centred_on(point: Pos2, scale: f32) -> TSTransform {
    TSTransform::new(-point.to_vec2() * scale, scale)
}
