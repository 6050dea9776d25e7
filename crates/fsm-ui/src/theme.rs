//! Colours and sizes, named once, for the light and the dark theme.

use egui::{
    Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, ThemePreference, Ui, vec2,
};

use crate::Settings;

/// No text that is to be read is smaller, in points.
pub const MIN_TEXT: f32 = 11.0;

const IS_DARK: &str = "dark theme";

/// The colours that do not belong to a state.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// Behind panels and toolbars.
    pub panel: Color32,
    /// Behind drawings.
    pub canvas: Color32,
    /// Boxes on a canvas.
    pub card: Color32,
    /// Grids and borders.
    pub rule: Color32,
    /// What is read first.
    pub text: Color32,
    /// What is read second.
    pub muted: Color32,
    /// The cursor, and whatever has just happened.
    pub accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub success: Color32,
    pub selected: Color32,
    /// Keywords in a chart's text.
    pub keyword: Color32,
    /// Numbers and labels there.
    pub literal: Color32,
}

const DARK: Palette = Palette {
    panel: Color32::from_rgb(30, 32, 38),
    canvas: Color32::from_rgb(20, 22, 26),
    card: Color32::from_rgb(35, 38, 45),
    rule: Color32::from_rgb(54, 58, 68),
    text: Color32::from_rgb(230, 232, 238),
    muted: Color32::from_rgb(152, 158, 172),
    accent: Color32::from_rgb(255, 205, 84),
    error: Color32::from_rgb(255, 145, 135),
    warning: Color32::from_rgb(255, 190, 100),
    success: Color32::from_rgb(112, 214, 140),
    selected: Color32::from_rgb(112, 178, 255),
    keyword: Color32::from_rgb(190, 160, 250),
    literal: Color32::from_rgb(222, 184, 135),
};

const LIGHT: Palette = Palette {
    panel: Color32::from_rgb(240, 241, 244),
    canvas: Color32::from_rgb(253, 253, 254),
    card: Color32::from_rgb(245, 246, 249),
    rule: Color32::from_rgb(211, 214, 222),
    text: Color32::from_rgb(26, 29, 36),
    muted: Color32::from_rgb(94, 100, 114),
    accent: Color32::from_rgb(206, 24, 96),
    error: Color32::from_rgb(170, 20, 24),
    warning: Color32::from_rgb(150, 82, 0),
    success: Color32::from_rgb(14, 112, 56),
    selected: Color32::from_rgb(20, 104, 220),
    keyword: Color32::from_rgb(112, 56, 190),
    literal: Color32::from_rgb(150, 84, 20),
};

impl Palette {
    /// The palette of the theme that `ui` is in.
    pub fn of(ui: &Ui) -> Self {
        if ui.visuals().dark_mode { DARK } else { LIGHT }
    }
}

/// Sets up both themes.
pub fn install(ctx: &Context) {
    // Only the monospaced font has arrows.
    let mut fonts = egui::FontDefinitions::default();
    let monospaced = fonts.families[&egui::FontFamily::Monospace][0].clone();
    fonts.families.entry(egui::FontFamily::Proportional).or_default().push(monospaced);
    ctx.set_fonts(fonts);

    for (theme, palette) in [(Theme::Dark, DARK), (Theme::Light, LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
            style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
            style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
            style.spacing.button_padding = vec2(8.0, 3.0);
            style.spacing.interact_size.y = 22.0;
            style.interaction.selectable_labels = false;
            let visuals = &mut style.visuals;
            visuals.panel_fill = palette.panel;
            visuals.window_fill = palette.panel;
            visuals.extreme_bg_color = palette.canvas;
            visuals.weak_text_color = Some(palette.muted);
            visuals.error_fg_color = palette.error;
            visuals.warn_fg_color = palette.warning;
            visuals.widgets.noninteractive.fg_stroke.color = palette.text;
            visuals.widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.rule);
            visuals.widgets.inactive.fg_stroke.color = palette.text;
            visuals.widgets.inactive.bg_fill = palette.rule;
            visuals.widgets.inactive.weak_bg_fill = palette.panel.lerp_to_gamma(palette.rule, 0.7);
            for widget in [
                &mut visuals.widgets.inactive,
                &mut visuals.widgets.hovered,
                &mut visuals.widgets.active,
            ] {
                widget.corner_radius = CornerRadius::same(4);
            }
        });
    }
}

/// A button that changes to the other theme. Changing to the system's follows the system again.
pub fn switch(ui: &mut Ui) {
    let (label, theme) = match ui.visuals().dark_mode {
        true => ("Light theme", Theme::Light),
        false => ("Dark theme", Theme::Dark),
    };
    if ui.button(label).clicked() {
        let ctx = ui.ctx();
        let settings = Settings::of(ui.ctx());
        settings.set(IS_DARK, (ctx.system_theme() != Some(theme)).then_some(theme == Theme::Dark));
        ctx.set_theme(remembered(&settings));
    }
}

/// The theme that was last picked.
pub fn remembered(settings: &Settings) -> ThemePreference {
    let picked = settings.get(IS_DARK).map(Theme::from_dark_mode);
    picked.map_or(ThemePreference::System, ThemePreference::from)
}
