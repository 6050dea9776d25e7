use std::collections::BTreeSet;

use fsm_chart::{Chart, RowId, StateId};
use fsm_core::Observer;

/// An observer that notes what the tests of one chart have reached.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    entered: BTreeSet<StateId>,
    fired: BTreeSet<RowId>,
}

impl Coverage {
    /// The states that no test entered, in written order. History states are never entered, and are left out.
    pub fn missed_states(&self, chart: &Chart) -> Vec<StateId> {
        let states = chart.state_ids().skip(1);
        states.filter(|it| !chart[*it].kind.is_history() && !self.entered.contains(it)).collect()
    }

    /// The written transitions that fired in no test.
    pub fn missed_rows(&self, chart: &Chart) -> Vec<RowId> {
        chart
            .row_ids()
            .filter(|it| chart[*it].implied.is_none() && !self.fired.contains(it))
            .collect()
    }
}

impl Observer for Coverage {
    fn entered(&mut self, state: StateId) {
        self.entered.insert(state);
    }

    fn fired(&mut self, row: RowId) {
        self.fired.insert(row);
    }
}
