//! Each state's colour, which is the same wherever the state is drawn.

use fsm_chart::{Chart, StateId, StateKind};

/// A colour as red, green and blue, in a shade for each kind of background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hue {
    pub on_dark: [u8; 3],
    pub on_light: [u8; 3],
}

const fn hue(on_dark: [u8; 3], on_light: [u8; 3]) -> Hue {
    Hue { on_dark, on_light }
}

/// Hues that are told apart easily.
const HUES: [Hue; 10] = [
    hue([96, 165, 250], [29, 100, 216]),
    hue([248, 113, 113], [200, 44, 48]),
    hue([251, 146, 60], [190, 94, 8]),
    hue([244, 114, 182], [196, 44, 124]),
    hue([45, 205, 200], [8, 130, 136]),
    hue([214, 196, 90], [140, 118, 8]),
    hue([172, 142, 250], [112, 70, 214]),
    hue([74, 200, 130], [18, 132, 72]),
    hue([164, 208, 72], [88, 130, 14]),
    hue([198, 160, 130], [136, 92, 60]),
];

/// A hue for each state, by id. A state's name picks it, unless another is less used: in its region
/// first, then in the chart.
pub fn hues(chart: &Chart) -> Vec<Hue> {
    let mut in_region = vec![[0_u16; HUES.len()]; chart.states.len()];
    let mut in_chart = [0_u16; HUES.len()];
    let hue_of = |state: StateId| {
        let in_region = &mut in_region[chart.region_of(state).index()];
        let own = stable_hash(&chart[state].decl.name) as usize % HUES.len();
        let hue = (own..HUES.len())
            .chain(0..own)
            .min_by_key(|&hue| (in_region[hue], in_chart[hue]))
            .unwrap_or(own);
        // Only the states that fill a lane use a hue up.
        if chart[state].kind.is_leaf() || chart[state].kind == StateKind::Parallel {
            in_region[hue] += 1;
            in_chart[hue] += 1;
        }
        HUES[hue]
    };
    chart.state_ids().map(hue_of).collect()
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
        assert_eq!(hues(&chart).into_iter().skip(1).collect::<HashSet<_>>().len(), HUES.len());
    }
}
