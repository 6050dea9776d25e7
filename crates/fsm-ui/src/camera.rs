//! Pan and zoom. Drawings are transformed point by point and text is laid out at its final size,
//! so it stays sharp.

use egui::emath::TSTransform;
use egui::{Rect, Response, Ui};

/// Shows all of a drawing, until the user pans or zooms. A double click fits it again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// Applied after the fit, in a space whose origin is the middle of the view.
    adjustment: Option<TSTransform>,
}

impl Camera {
    /// Reacts to the pointer on `response`, and gives the transform from the drawing to the screen.
    /// Fitting magnifies by no more than `largest`.
    pub fn update(
        &mut self,
        ui: &Ui,
        response: &Response,
        content: Rect,
        largest: f32,
    ) -> TSTransform {
        const MARGIN: f32 = 14.0;
        let view = response.rect;
        let scale = ((view.size() - egui::Vec2::splat(2.0 * MARGIN)) / content.size())
            .min_elem()
            .clamp(1e-9, largest);
        if response.dragged() {
            self.adjustment.get_or_insert_default().translation += response.drag_delta();
        }
        if let Some(pointer) = response.hover_pos() {
            let zoom =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            if zoom != 1.0 {
                let adjustment = self.adjustment.get_or_insert_default();
                let zoom = (adjustment.scaling * zoom)
                    .clamp(0.5, (4.0 * largest / scale).min(64.0_f32.max(4.0 / scale)))
                    / adjustment.scaling;
                let pivot = pointer - view.center();
                *adjustment = TSTransform::new(pivot - pivot * zoom, zoom) * *adjustment;
            }
        }
        if response.double_clicked() {
            self.adjustment = None;
        }
        let fit = TSTransform::new(-content.center().to_vec2() * scale, scale);
        TSTransform::from_translation(view.center().to_vec2())
            * self.adjustment.unwrap_or_default()
            * fit
    }
}
