//! The texts on the canvas, with their places.

use egui::epaint::ClippedShape;
use egui::{Context, FullOutput, Plugin, Rect, Shape};
use serde::Serialize;

#[derive(Serialize)]
struct Text {
    text: String,
    /// Its middle.
    x: f32,
    y: f32,
}

#[derive(Default)]
struct ShownText(Vec<Text>);

impl ShownText {
    fn add(&mut self, shape: &Shape, clip: Rect) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.add(shape, clip)),
            Shape::Text(text) if text.visual_bounding_rect().intersects(clip) => {
                let middle = text.visual_bounding_rect().intersect(clip).center();
                self.0.push(Text { text: text.galley.text().to_owned(), x: middle.x, y: middle.y });
            }
            _ => {}
        }
    }
}

impl Plugin for ShownText {
    fn debug_name(&self) -> &'static str {
        "shown text"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        self.0.clear();
        for ClippedShape { clip_rect, shape, .. } in &output.shapes {
            self.add(shape, *clip_rect);
        }
    }
}

pub fn as_json(ctx: &Context) -> String {
    ctx.request_repaint();
    serde_json::json!(ctx.plugin_or_default::<ShownText>().lock().0).to_string()
}
