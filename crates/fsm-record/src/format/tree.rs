//! As much of a chart as it takes to write its lanes.

use fsm_core::{StateId, StateKind, Symbols, Type};

use crate::ChartId;

/// How a chart's states nest. It has a lane for the machine, and one for each region.
#[derive(Debug)]
pub struct StateTree {
    pub id: ChartId,
    /// The region of each lane.
    pub regions: Vec<StateId>,
    /// The state of each transition, and whether it has a target.
    pub rows: Vec<(StateId, bool)>,
    pub var_types: Vec<Type>,
    states: Vec<Node>,
}

#[derive(Debug)]
struct Node {
    parent: Option<StateId>,
    /// `None` for the machine and for a region.
    parent_in_lane: Option<StateId>,
    last: StateId,
    lane: usize,
    ends_machine: bool,
}

impl StateTree {
    pub fn new(id: ChartId, symbols: &Symbols) -> Self {
        let mut regions = Vec::new();
        let mut states = Vec::<Node>::new();
        for (state, symbol) in (0..).map(StateId).zip(&symbols.states) {
            let parent_in_lane = symbol.parent.filter(|parent| {
                symbol.kind.is_history()
                    || symbols.states[parent.index()].kind != StateKind::Parallel
            });
            let lane = parent_in_lane.map_or(regions.len(), |parent| states[parent.index()].lane);
            regions.extend(parent_in_lane.is_none().then_some(state));
            let ends_machine =
                symbol.kind == StateKind::Final && symbol.parent == Some(StateId::ROOT);
            states.push(Node {
                parent: symbol.parent,
                parent_in_lane,
                last: state,
                lane,
                ends_machine,
            });
            for above in
                std::iter::successors(symbol.parent, |it| symbols.states[it.index()].parent)
            {
                states[above.index()].last = state;
            }
        }
        Self {
            id,
            regions,
            rows: symbols.rows.iter().map(|row| (row.source, !row.targets.is_empty())).collect(),
            var_types: symbols.vars.iter().map(|var| var.2).collect(),
            states,
        }
    }

    pub fn has_lanes(&self) -> bool {
        !self.regions.is_empty()
    }

    pub fn has(&self, state: StateId) -> bool {
        state.index() < self.states.len()
    }

    pub fn lane_of(&self, state: StateId) -> usize {
        self.states[state.index()].lane
    }

    pub fn parent_in_lane(&self, state: StateId) -> Option<StateId> {
        self.states[state.index()].parent_in_lane
    }

    pub fn ends_machine(&self, state: StateId) -> bool {
        self.states[state.index()].ends_machine
    }

    pub fn is_within(&self, inner: StateId, outer: StateId) -> bool {
        outer <= inner && inner <= self.states[outer.index()].last
    }

    /// For each lane, the deepest of `states` and of all above them.
    pub fn deepest_by_lane(&self, states: &[StateId]) -> Vec<Option<StateId>> {
        let mut deepest = vec![None; self.regions.len()];
        let known = states.iter().filter(|&&state| self.has(state));
        for state in known
            .flat_map(|&it| std::iter::successors(Some(it), |it| self.states[it.index()].parent))
        {
            let lane = &mut deepest[self.lane_of(state)];
            *lane = Some(state).max(*lane);
        }
        deepest
    }
}
