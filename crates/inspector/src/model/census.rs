//! How many agents are in each state over time.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use fsm_chart::StateId;
use fsm_record::{Bucket, ChartId, Recording, Tick};

/// The count of one leaf state.
pub struct Count {
    pub state: StateId,
    pub buckets: Vec<Bucket>,
}

/// The ticks and the width that counts were read for.
type Extent = (RangeInclusive<Tick>, usize);

/// Each chart's counts, kept for as long as the time window holds still.
#[derive(Default)]
pub struct Censuses(HashMap<ChartId, (Extent, Vec<Count>)>);

impl Censuses {
    /// The leaves of `chart` that any agent is in on `ticks`.
    pub fn of(
        &mut self,
        recording: &Recording,
        chart: ChartId,
        ticks: RangeInclusive<Tick>,
        pixels: usize,
    ) -> &[Count] {
        let extent = (ticks, pixels);
        if self.0.get(&chart).is_none_or(|kept| kept.0 != extent) {
            let leaves = recording
                .chart(chart)
                .into_iter()
                .flat_map(|chart| chart.state_ids().filter(|&state| chart[state].kind.is_leaf()));
            let counts = leaves.map(|state| Count {
                state,
                buckets: recording.census(chart, state, extent.0.clone(), pixels),
            });
            let counts = counts.filter(|it| it.buckets.iter().any(|it| it.high.value > 0.0));
            let counts = counts.collect();
            self.0.insert(chart, (extent, counts));
        }
        &self.0[&chart].1
    }
}
