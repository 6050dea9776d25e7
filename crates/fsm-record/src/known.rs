use std::sync::Arc;

use fsm_chart::{Chart, Diagnostics, StateId};

use crate::ChartId;

/// A recording's chart, with what is often looked up in it.
#[derive(Debug)]
pub struct KnownChart {
    pub id: ChartId,
    pub chart: Arc<Chart>,
    /// The region of each lane.
    pub regions: Vec<StateId>,
    pub var_paths: Vec<String>,
}

impl KnownChart {
    pub fn load(id: ChartId, source: &str) -> Result<Arc<Self>, Diagnostics> {
        let chart = fsm_core::interpreter::load(source)?;
        let var_paths = chart.var_ids().map(|var| chart.var_path(var)).collect();
        Ok(Arc::new(Self { id, regions: chart.regions().collect(), var_paths, chart }))
    }

    pub fn has(&self, state: StateId) -> bool {
        state.index() < self.chart.states.len()
    }

    pub fn lane_of(&self, state: StateId) -> usize {
        let region = self.chart.region_of(state);
        self.regions.partition_point(|&other| other < region)
    }
}
