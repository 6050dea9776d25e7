//! The shades of each state's colour.

use egui::{Color32, Ui};
use fsm_chart::{Chart, StateId};
use fsm_layout::{Hue, Hues};

use crate::theme::Palette;

/// The shades of one state.
#[derive(Clone, Copy, Debug)]
pub struct Swatch {
    /// For lines, dots, text and filled bars.
    pub solid: Color32,
    /// For text on [`Self::solid`].
    pub on_solid: Color32,
    /// For a background behind ordinary text.
    pub wash: Color32,
}

/// The colours of a chart's states.
#[derive(Clone, Debug)]
pub struct StateColours(Vec<Hue>);

impl StateColours {
    /// States that `hues` has met keep their colours.
    pub fn new(chart: &Chart, hues: &mut Hues) -> Self {
        Self(hues.assign(chart))
    }

    /// The shades of `state` in the theme that `ui` is in.
    pub fn of(&self, state: StateId, ui: &Ui) -> Swatch {
        let canvas = Palette::of(ui).canvas;
        let solid = self.solid(state, ui);
        let strength = if ui.visuals().dark_mode { 0.17 } else { 0.13 };
        Swatch { solid, on_solid: canvas, wash: canvas.lerp_to_gamma(solid, strength) }
    }

    /// Only its [`Swatch::solid`], which takes no mixing.
    pub fn solid(&self, state: StateId, ui: &Ui) -> Color32 {
        shade(self.0[state.index()], ui)
    }
}

/// `hue` in the theme that `ui` is in.
pub fn shade(hue: Hue, ui: &Ui) -> Color32 {
    let [r, g, b] = if ui.visuals().dark_mode { hue.on_dark } else { hue.on_light };
    Color32::from_rgb(r, g, b)
}
