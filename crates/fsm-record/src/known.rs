use std::sync::Arc;

use fsm_chart::{Chart, Diagnostics, StateId};

use crate::ChartId;
use crate::cell::{IMPLIED, INFERRED};

/// A recording's chart, with what is often looked up in it.
#[derive(Debug)]
pub struct KnownChart {
    pub id: ChartId,
    pub chart: Arc<Chart>,
    /// The region of each lane.
    pub regions: Vec<StateId>,
    /// The lane of each state.
    lanes: Vec<usize>,
    pub var_paths: Vec<String>,
}

impl KnownChart {
    pub fn load(id: ChartId, source: &str) -> Result<Arc<Self>, Diagnostics> {
        let chart = fsm_core::interpreter::load(source)?;
        let var_paths = chart.var_ids().map(|var| chart.var_path(var)).collect();
        let regions = Vec::from_iter(chart.regions());
        let lane_of = |region| regions.partition_point(|&other| other < region);
        let lanes = chart.state_ids().map(|state| lane_of(chart.region_of(state))).collect();
        Ok(Arc::new(Self { id, regions, lanes, var_paths, chart }))
    }

    pub fn is_inferred(&self) -> bool {
        self.chart[StateId::ROOT].decl.docs.trim() == INFERRED
    }

    /// The path of `state`. In an inferred chart it is spelled as the log had it.
    pub fn logged_path(&self, state: StateId) -> String {
        if !self.is_inferred() {
            return self.chart.path(state);
        }
        let lineage = self.chart.lineage(state).filter(|&above| above != StateId::ROOT);
        let named = lineage.map(|it| &self.chart[it].decl).filter(|it| it.docs.trim() != IMPLIED);
        let mut titles = Vec::from_iter(named.map(|decl| decl.title()));
        titles.reverse();
        titles.join(".")
    }

    pub fn has(&self, state: StateId) -> bool {
        state.index() < self.chart.states.len()
    }

    pub fn lane_of(&self, state: StateId) -> usize {
        self.lanes[state.index()]
    }

    /// For each lane, the deepest of `states` and of all above them.
    pub fn deepest_by_lane(&self, states: &[StateId]) -> Vec<Option<StateId>> {
        let mut deepest = vec![None; self.regions.len()];
        let known = states.iter().filter(|&&state| self.has(state));
        for state in known.flat_map(|&state| self.chart.lineage(state)) {
            let lane = &mut deepest[self.lane_of(state)];
            *lane = Some(state).max(*lane);
        }
        deepest
    }
}
