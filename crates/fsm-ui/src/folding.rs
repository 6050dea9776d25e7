//! Which parents of a chart are collapsed, so that its picture can be read in the room that there is.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use egui::{Rect, Vec2};
use fsm_chart::{Chart, StateId};
use fsm_layout::{Detail, Diagram};

/// A chart with more states and transitions than this never fits whole, and is slow to lay out so.
const LARGE_CHART: usize = 150;
const MAX_CACHED: usize = 64;

/// Each leaves out more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Level {
    Whole,
    InactiveCollapsed,
    ShortLabels,
    NoLabels,
}

#[derive(Clone, Debug)]
pub struct Folding {
    level: Level,
    aspect: f32,
    has_labels: bool,

    /// Whether each is open, where the user has said.
    chosen: BTreeMap<StateId, bool>,
    pinned: BTreeSet<StateId>,
    active_parents: Vec<StateId>,
    diagrams: HashMap<(Level, Vec<StateId>), Arc<Diagram>>,
}

impl Folding {
    pub fn new(chart: &Chart, aspect: f32, has_labels: bool) -> Self {
        Self {
            level: first_level(chart),
            aspect,
            has_labels,

            chosen: BTreeMap::new(),
            pinned: BTreeSet::new(),
            active_parents: Vec::new(),
            diagrams: HashMap::new(),
        }
    }

    /// The fullest picture that fits in `room`, or else the smallest. It changes only with the room and the
    /// active parents.
    pub fn fitted(&mut self, chart: &Chart, active: &[StateId], room: Vec2) -> Arc<Diagram> {
        let parents =
            Vec::from_iter(active.iter().copied().filter(|&state| chart.has_substates(state)));
        if !active.is_empty() && parents != self.active_parents {
            self.active_parents = parents;
            if self.follows() {
                self.chosen.retain(|&state, _| chart[state].behaviour.is_some());
            }
        }
        self.level = first_level(chart);
        loop {
            // What the user opens is shown in the same way as the rest, even if it then does not fit.
            let usual = self.laid_out(chart, self.collapsed(chart, false)).bounds.size();
            self.level = match self.level {
                _ if usual.x <= room.x && usual.y <= room.y => break,
                Level::Whole => Level::InactiveCollapsed,
                Level::InactiveCollapsed if !may_rearrange(chart) => break,
                Level::InactiveCollapsed => Level::ShortLabels,
                Level::ShortLabels => Level::NoLabels,
                Level::NoLabels => break,
            };
        }
        self.diagram(chart)
    }

    pub fn diagram(&mut self, chart: &Chart) -> Arc<Diagram> {
        self.laid_out(chart, self.collapsed(chart, true))
    }

    /// Whether parents open and close as they are entered and left.
    pub fn follows(&self) -> bool {
        self.level != Level::Whole
    }

    /// It stays so until another parent is entered or left.
    pub fn set_open(&mut self, state: StateId, is_open: bool) {
        self.chosen.insert(state, is_open);
        self.pinned.remove(&state);
    }

    pub fn is_pinned(&self, state: StateId) -> bool {
        self.pinned.contains(&state)
    }

    /// A pinned parent stays open, and so do those around it.
    pub fn toggle_pin(&mut self, state: StateId) {
        if !self.pinned.remove(&state) {
            self.pinned.insert(state);
        }
    }

    fn collapsed(&self, chart: &Chart, heeds_user: bool) -> Vec<StateId> {
        let is_open = |&state: &StateId| {
            let holds_a_pin = self.pinned.iter().any(|&pinned| chart.is_within(pinned, state));
            let chosen = self.chosen.get(&state).copied().or(holds_a_pin.then_some(true));
            let is_wanted = !self.follows() || self.active_parents.contains(&state);
            let starts_shut =
                chart[state].behaviour.is_some() || chart[state].appearance.is_collapsed;
            chosen.filter(|_| heeds_user).unwrap_or(is_wanted && !starts_shut)
        };
        parents(chart).filter(|state| !is_open(state)).collect()
    }

    fn laid_out(&mut self, chart: &Chart, collapsed: Vec<StateId>) -> Arc<Diagram> {
        if self.diagrams.len() > MAX_CACHED {
            self.diagrams.clear();
        }
        let entry = self.diagrams.entry((self.level, collapsed));
        let diagram = entry.or_insert_with_key(|(level, collapsed)| {
            let mut diagram = match level {
                Level::Whole | Level::InactiveCollapsed => {
                    Diagram::collapsed(chart, collapsed, self.aspect)
                }
                Level::ShortLabels => {
                    Diagram::compact(chart, collapsed, self.aspect, Detail::Short)
                }
                Level::NoLabels => Diagram::compact(chart, collapsed, self.aspect, Detail::Bare),
            };
            for arrow in diagram.arrows.iter_mut().filter(|_| !self.has_labels) {
                arrow.label.clear();
                arrow.label_rect = Rect::from_pos(arrow.path[arrow.path.len() / 2]);
            }
            Arc::new(diagram)
        });
        diagram.clone()
    }
}

fn first_level(chart: &Chart) -> Level {
    match chart.states.len() + chart.rows.len() > LARGE_CHART {
        true if may_rearrange(chart) => Level::ShortLabels,
        true => Level::InactiveCollapsed,
        false => Level::Whole,
    }
}

/// An arrow that was placed by hand makes sense only among the boxes as they stand.
fn may_rearrange(chart: &Chart) -> bool {
    chart.routes.is_empty()
}

/// The states that can be opened and closed.
pub fn parents(chart: &Chart) -> impl Iterator<Item = StateId> {
    chart.state_ids().skip(1).filter(|&state| chart.has_substates(state))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_with_an_arrow_placed_by_hand_is_not_rearranged_to_fit() {
        let source = "machine M { state A { after 1 -> B; } state B; }
            layout { A: 0, 0; B: 900, 0; A -> B: via 0, 200; }";
        let chart = fsm_chart::analyze(source).chart;
        let fitted = Folding::new(&chart, 1.5, true).fitted(&chart, &[], Vec2::splat(300.0));
        assert_eq!(fitted.arrows[0].path, Diagram::new(&chart, 1.5).arrows[0].path);
    }
}
