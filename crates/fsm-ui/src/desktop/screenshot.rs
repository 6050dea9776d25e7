//! Taking a picture of an app's window.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use egui::{ColorImage, Context, ViewportCommand};

use crate::Program;

/// egui sizes some things by what they were on the frame before.
const FRAMES_TO_SETTLE: u64 = 5;

/// Takes one picture of the window, once its layout has settled.
pub struct Screenshot<P> {
    app: P,
    still_frames: u64,
    film: Option<Sender<Arc<ColorImage>>>,
}

impl<P> Screenshot<P> {
    pub fn new(app: P, film: Sender<Arc<ColorImage>>) -> Self {
        Self { app, still_frames: 0, film: Some(film) }
    }
}

impl<P: Program> eframe::App for Screenshot<P> {
    /// The pointer happens to lie somewhere, and must not light anything up.
    fn raw_input_hook(&mut self, _: &Context, input: &mut egui::RawInput) {
        input.events.clear();
    }

    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        self.app.logic(ctx, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.app.ui(ui, frame);
        let ctx = ui.ctx().clone();
        ctx.request_repaint();
        self.still_frames += u64::from(self.app.is_ready());
        if let Some(film) = self.film.take_if(|_| self.still_frames > FRAMES_TO_SETTLE) {
            ui.ctx().request_screenshot(move |picture| {
                _ = film.send(picture);
                ctx.send_viewport_cmd(ViewportCommand::Close);
            });
        }
    }
}

pub fn save(picture: &ColorImage, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let rgb = picture.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]);
    let [width, height] = picture.resolution().map(|side| side as u32);
    let image = image::RgbImage::from_raw(width, height, rgb.collect()).ok_or("it is cut short")?;
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(fsm_record::replace_file(path, png.get_ref())?)
}
