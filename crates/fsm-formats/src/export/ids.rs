//! Names for formats in which all states share one namespace.

use std::collections::HashMap;
use std::ops::Index;

use fsm_chart::{Chart, StateId};

use crate::draft::Names;

/// A distinct name for each state, and for the machine.
pub struct Ids(Vec<String>);

impl Ids {
    /// A state keeps its name if no other bears it, and otherwise takes its parent's before it.
    /// `adapt` turns such a name into one that the format allows, and still allows with `_2` after it.
    pub fn new(chart: &Chart, adapt: impl Fn(&str) -> String) -> Self {
        let mut bearers: HashMap<&str, usize> = HashMap::new();
        for state in &chart.states[1..] {
            *bearers.entry(&state.decl.name).or_default() += 1;
        }
        let wanted = chart.states[1..].iter().chain(&chart.states[..1]).map(|state| {
            let name = &state.decl.name;
            match state.parent.filter(|&parent| parent != StateId::ROOT) {
                Some(parent) if bearers[name.as_str()] > 1 => {
                    format!("{}_{name}", start_of(&chart[parent].decl.name))
                }
                _ => name.clone(),
            }
        });
        // The machine chooses last, since it is seldom drawn.
        let mut ids = distinct(wanted.map(|name| adapt(start_of(&name))), &[]);
        ids.rotate_right(1);
        Self(ids)
    }
}

impl Index<StateId> for Ids {
    type Output = str;

    fn index(&self, state: StateId) -> &str {
        &self.0[state.index()]
    }
}

/// An id is repeated at every use, so it holds only so much of a name.
fn start_of(name: &str) -> &str {
    const MAX_LENGTH: usize = 80;
    &name[..name.floor_char_boundary(MAX_LENGTH)]
}

/// The `wanted` names in order, each with a number after it if it is `reserved` or taken.
pub fn distinct(wanted: impl IntoIterator<Item = String>, reserved: &[&str]) -> Vec<String> {
    let mut names = Names::avoiding(reserved.iter().copied());
    wanted.into_iter().map(|name| names.claim(&name, "unnamed").word).collect()
}
