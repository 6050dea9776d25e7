use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, TextFormat};

/// A library's message, with what it has between backticks set as code.
pub fn prose(message: &str, colour: Color32) -> LayoutJob {
    let fonts = [FontId::proportional(13.5), FontId::monospace(12.0)];
    let mut job = LayoutJob::default();
    for (part, font) in message.split('`').zip(fonts.iter().cycle()) {
        job.append(
            part,
            0.0,
            TextFormat { valign: Align::Center, ..TextFormat::simple(font.clone(), colour) },
        );
    }
    job
}
