//! Each state's colour, which is the same wherever the state appears.

use egui::{Color32, Ui};
use fsm_chart::{Chart, StateId, StateKind};

use crate::theme::Palette;

/// Hues that are told apart easily: for the dark theme, then for the light one.
const HUES: [[[u8; 3]; 2]; 10] = [
    [[96, 165, 250], [29, 100, 216]],
    [[248, 113, 113], [200, 44, 48]],
    [[251, 146, 60], [190, 94, 8]],
    [[244, 114, 182], [196, 44, 124]],
    [[45, 205, 200], [8, 130, 136]],
    [[214, 196, 90], [140, 118, 8]],
    [[172, 142, 250], [112, 70, 214]],
    [[74, 200, 130], [18, 132, 72]],
    [[164, 208, 72], [88, 130, 14]],
    [[198, 160, 130], [136, 92, 60]],
];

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
pub struct StateColours {
    hues: Vec<usize>,
}

impl StateColours {
    /// A state's name picks its hue, unless another is less used: in its region first, then in the chart.
    pub fn new(chart: &Chart) -> Self {
        let mut in_region = vec![[0_u16; HUES.len()]; chart.states.len()];
        let mut in_chart = [0_u16; HUES.len()];
        let hue_of = |state: StateId| {
            let in_region = &mut in_region[chart.region_of(state).index()];
            let own = stable_hash(&chart[state].decl.name) as usize % HUES.len();
            let hues = (own..HUES.len()).chain(0..own);
            let hue = hues.min_by_key(|&hue| (in_region[hue], in_chart[hue])).unwrap_or(own);
            // Only the states that fill a lane use a hue up.
            if chart[state].kind.is_leaf() || chart[state].kind == StateKind::Parallel {
                in_region[hue] += 1;
                in_chart[hue] += 1;
            }
            hue
        };
        Self { hues: chart.state_ids().map(hue_of).collect() }
    }

    /// The shades of `state` in the theme that `ui` is in.
    pub fn of(&self, state: StateId, ui: &Ui) -> Swatch {
        let (palette, is_dark) = (Palette::of(ui), ui.visuals().dark_mode);
        let [r, g, b] = HUES[self.hues[state.index()]][usize::from(!is_dark)];
        let solid = Color32::from_rgb(r, g, b);
        Swatch {
            solid,
            on_solid: palette.canvas,
            wash: palette.canvas.lerp_to_gamma(solid, if is_dark { 0.17 } else { 0.13 }),
        }
    }
}

/// FNV-1a, because the standard hasher may change between releases of Rust.
fn stable_hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn states_of_one_region_differ_while_there_are_hues_left() {
        let states: String = (0..HUES.len()).map(|number| format!("state S{number};")).collect();
        let chart = fsm_chart::analyze(&format!("machine M {{ {states} }}")).chart;
        let hues: HashSet<usize> = StateColours::new(&chart).hues.into_iter().skip(1).collect();
        assert_eq!(hues.len(), HUES.len());
    }
}
