//! `--screenshot`: one picture of the window, once its layout has settled.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use egui::{ColorImage, ViewportCommand};
use fsm_inspector::Inspector;

/// egui sizes some things by what they were on the frame before.
const FRAMES_TO_SETTLE: u64 = 5;

pub struct Photographer {
    inspector: Inspector,
    still_frames: u64,
    film: Option<Sender<Arc<ColorImage>>>,
}

impl Photographer {
    pub fn new(inspector: Inspector, film: Sender<Arc<ColorImage>>) -> Self {
        Self { inspector, still_frames: 0, film: Some(film) }
    }
}

impl eframe::App for Photographer {
    /// The pointer happens to lie somewhere, and must not light anything up.
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.events.clear();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.inspector.show(ui);
        let ctx = ui.ctx().clone();
        ctx.request_repaint();
        self.still_frames += u64::from(self.inspector.session().journey().is_none());
        if let Some(film) = self.film.take_if(|_| self.still_frames > FRAMES_TO_SETTLE) {
            ui.ctx().request_screenshot(move |picture| {
                _ = film.send(picture);
                ctx.send_viewport_cmd(ViewportCommand::Close);
            });
        }
    }
}

pub fn save(picture: Option<Arc<ColorImage>>, path: &Path) -> Result<(), String> {
    let picture = picture.ok_or("the window was closed before its picture was taken")?;
    let cannot_write =
        |cause: &dyn std::error::Error| format!("cannot write {}: {cause}", path.display());
    let rgb: Vec<u8> =
        picture.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let (mut png, [width, height]) =
        (Cursor::new(Vec::new()), picture.resolution().map(|side| side as u32));
    image::write_buffer_with_format(
        &mut png,
        &rgb,
        width,
        height,
        image::ColorType::Rgb8,
        image::ImageFormat::Png,
    )
    .map_err(|cause| cannot_write(&cause))?;
    fsm_record::replace_file(path, png.get_ref()).map_err(|cause| cannot_write(&cause))
}
