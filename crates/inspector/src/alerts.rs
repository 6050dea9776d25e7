//! The colours of errors and warnings. egui's own are too faint on the panels.

use egui::{Color32, Context, Theme};

pub fn install(ctx: &Context) {
    for (theme, error, warning) in [
        (Theme::Dark, Color32::from_rgb(255, 145, 135), Color32::from_rgb(255, 190, 100)),
        (Theme::Light, Color32::from_rgb(170, 20, 24), Color32::from_rgb(135, 72, 0)),
    ] {
        ctx.style_mut_of(theme, |style| {
            (style.visuals.error_fg_color, style.visuals.warn_fg_color) = (error, warning);
        });
    }
}
