//! Each state's colour, which is the same wherever the state is drawn.

use std::collections::HashMap;

use fsm_chart::model::Colour;
use fsm_chart::{Chart, StateId, StateKind};

/// A colour as red, green and blue, in a shade for each kind of background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hue {
    pub on_dark: [u8; 3],
    pub on_light: [u8; 3],
}

impl From<Colour> for Hue {
    fn from(colour: Colour) -> Self {
        HUES[colour.index()]
    }
}

const fn hue(on_dark: [u8; 3], on_light: [u8; 3]) -> Hue {
    Hue { on_dark, on_light }
}

/// For final states.
const GREY: Hue = hue([138, 143, 153], [112, 117, 128]);

/// So many of the [`HUES`] are told apart most easily, and are used first. They are those that have names.
const MAIN_HUES: usize = Colour::NAMES.len();

const HUES: [Hue; 16] = [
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
    hue([160, 226, 255], [10, 96, 134]),
    hue([226, 110, 240], [152, 32, 172]),
    hue([255, 206, 196], [146, 48, 30]),
    hue([184, 244, 200], [44, 98, 68]),
    hue([126, 132, 255], [52, 52, 160]),
    hue([255, 240, 170], [100, 88, 28]),
];

/// Gives states their hues, and remembers them: a state of another chart, or of an edited one, has the
/// hue of its namesake.
#[derive(Clone, Debug, Default)]
pub struct Hues {
    by_path: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
    /// How many states of all charts so far have each hue.
    uses: [u32; HUES.len()],
}

impl Hues {
    /// A hue for each state, by id. A new state's name picks it, unless another is less used: among its
    /// siblings first, then in its region, then in the chart, then in all charts. A colour in `layout` overrides that.
    pub fn assign(&mut self, chart: &Chart) -> Vec<Hue> {
        let mut uses = Uses::new(chart);
        let mut hues = vec![GREY; chart.states.len()];
        let states = chart.state_ids().filter(|&state| chart[state].kind != StateKind::Final);
        let mut new = Vec::new();
        for state in states {
            match self.by_path.get(&chart.path(state)).filter(|&&hue| uses.of(state, hue)[0] == 0) {
                Some(&hue) => {
                    uses.add(state, hue);
                    hues[state.index()] = HUES[hue];
                }
                None => new.push(state),
            }
        }
        let mut named = Vec::new();
        for state in new {
            let name = &chart[state].decl.name;
            let own = stable_hash(name) as usize % MAIN_HUES;
            let order = (own..MAIN_HUES).chain(0..own).chain(MAIN_HUES..HUES.len());
            let least_used =
                order.min_by_key(|&hue| (uses.of(state, hue), self.uses[hue])).unwrap_or(own);
            let known = self
                .by_name
                .get(name)
                .copied()
                .filter(|&hue| uses.of(state, hue) <= uses.of(state, least_used));
            let hue = known.unwrap_or(least_used);
            uses.add(state, hue);
            self.uses[hue] += u32::from(known.is_none() && fills_a_lane(chart, state));
            self.by_path.entry(chart.path(state)).or_insert(hue);
            hues[state.index()] = HUES[hue];
            named.push((name, hue));
        }
        named
            .into_iter()
            .for_each(|(name, hue)| _ = self.by_name.entry(name.clone()).or_insert(hue));
        let chosen = chart.states.iter().map(|state| state.appearance.colour.map(Hue::from));
        chosen.zip(hues).map(|(chosen, assigned)| chosen.unwrap_or(assigned)).collect()
    }

    /// Has the state at the path `new` keep the hue that it had at `old`.
    pub fn follow(&mut self, old: &str, new: &str) {
        if let Some(&hue) = self.by_path.get(old) {
            self.by_path.insert(new.to_owned(), hue);
        }
    }
}

/// Only such a state uses a hue up.
fn fills_a_lane(chart: &Chart, state: StateId) -> bool {
    chart[state].kind.is_leaf() || chart[state].kind == StateKind::Parallel
}

/// How many states of one chart have each hue, by parent and by region.
struct Uses<'a> {
    chart: &'a Chart,
    in_parent: Vec<[u32; HUES.len()]>,
    in_region: Vec<[u32; HUES.len()]>,
    in_chart: [u32; HUES.len()],
}

impl<'a> Uses<'a> {
    fn new(chart: &'a Chart) -> Self {
        let none = vec![[0; HUES.len()]; chart.states.len()];
        Self { chart, in_parent: none.clone(), in_region: none, in_chart: [0; HUES.len()] }
    }

    fn places(&self, state: StateId) -> (usize, usize) {
        (self.chart[state].parent.unwrap_or(state).index(), self.chart.region_of(state).index())
    }

    /// From the nearest to `state` outward.
    fn of(&self, state: StateId, hue: usize) -> [u32; 3] {
        let (parent, region) = self.places(state);
        [self.in_parent[parent][hue], self.in_region[region][hue], self.in_chart[hue]]
    }

    fn add(&mut self, state: StateId, hue: usize) {
        let (parent, region) = self.places(state);
        if fills_a_lane(self.chart, state) {
            self.in_parent[parent][hue] += 1;
            self.in_region[region][hue] += 1;
            self.in_chart[hue] += 1;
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
        assert_eq!(
            Hues::default().assign(&chart).into_iter().skip(1).collect::<HashSet<_>>().len(),
            HUES.len()
        );
    }

    #[test]
    fn a_state_keeps_its_hue_in_another_chart_and_a_final_one_is_grey() {
        let mut hues = Hues::default();
        let mut assign = |states: &str| {
            let chart = fsm_chart::analyze(&format!("machine M {{ {states} }}")).chart;
            let names = chart.states.iter().map(|state| state.decl.name.clone());
            HashMap::<_, _>::from_iter(names.zip(hues.assign(&chart)))
        };
        let old = assign("state Idle; state Chase; state Flee; final Corpse;");
        let crowd = String::from_iter((0..9).map(|number| format!("state S{number};")));
        let new =
            assign(&format!("{crowd} state Idle; state Chase; state Alive {{ state Flee; }}"));
        for name in ["Idle", "Chase", "Flee"] {
            assert_eq!(old[name], new[name], "{name}");
        }
        assert_eq!(old["Corpse"], GREY);
    }
}
