//! How much each state and row of a chart was used.

use fsm_chart::{Chart, RowId, StateId, StateKind};
use fsm_record::{ChartId, Entry, Passage};

use super::{Part, Unused};

/// The use of one chart, summed over all agents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    ticks: Vec<u64>,
    firings: Vec<u64>,
    is_entered: Vec<bool>,
    has_started: bool,
    /// Some agent has a machine, so that a row which fired is known to have.
    has_machine: bool,
}

impl Usage {
    /// The agent-ticks at whose end `state` was active. A parent's include its children's, so
    /// those of [`StateId::ROOT`] are all that there were.
    pub fn ticks_in(&self, state: StateId) -> u64 {
        self.ticks.get(state.index()).copied().unwrap_or(0)
    }

    /// The part of all agent-ticks that was spent in `state`, from 0 to 1.
    pub fn share_of(&self, state: StateId) -> f32 {
        self.ticks_in(state) as f32 / self.ticks_in(StateId::ROOT).max(1) as f32
    }

    /// How often `row` fired. In a log, a change that several rows could make counts for none.
    pub fn firings(&self, row: RowId) -> u64 {
        self.firings.get(row.index()).copied().unwrap_or(0)
    }

    pub(super) fn new(chart: &Chart) -> Self {
        Self {
            ticks: vec![0; chart.states.len()],
            firings: vec![0; chart.rows.len()],
            is_entered: vec![false; chart.states.len()],
            has_started: false,
            has_machine: false,
        }
    }

    pub(super) fn add_time(&mut self, passage: &Passage) {
        self.has_machine |= !passage.is_log();
        for stay in passage.stays() {
            let ticks = &mut self.ticks[stay.state.index()];
            *ticks = ticks
                .saturating_add(stay.until.saturating_sub(stay.from.max(passage.ticks().start)));
        }
    }

    pub(super) fn add_entry(&mut self, entry: &Entry, times: u64) {
        match entry {
            Entry::Acted(row) | Entry::Transition(row) => {
                self.firings[row.index()] = self.firings(*row).saturating_add(times);
            }
            Entry::Start => self.has_started = true,
            _ => {}
        }
    }

    pub(super) fn finish(&mut self, chart: &Chart) {
        // A region's time is not handed up: its parallel state has a stay of its own.
        for state in chart.state_ids().rev().filter(|&state| !chart.is_region(state)) {
            if let Some(parent) = chart[state].parent {
                self.ticks[parent.index()] =
                    self.ticks_in(parent).saturating_add(self.ticks_in(state));
            }
        }
        self.is_entered = self.ticks.iter().map(|&ticks| ticks > 0).collect();
        // A state that is passed through within a tick has no time.
        if self.has_started {
            self.enter(chart, StateId::ROOT, &[]);
        }
        for row in chart.row_ids() {
            if self.firings(row) > 0 {
                chart.lineage(chart[row].source).for_each(|it| self.is_entered[it.index()] = true);
                chart[row].domain.inspect(|&domain| self.enter(chart, domain, &chart[row].targets));
            }
        }
    }

    fn enter(&mut self, chart: &Chart, state: StateId, targets: &[StateId]) {
        self.is_entered[state.index()] = true;
        let targets = if targets.is_empty() { &chart[state].initial.targets } else { targets };
        if matches!(chart[state].kind, StateKind::Compound | StateKind::Parallel) {
            chart
                .descend(state, targets)
                .for_each(|(child, below)| self.enter(chart, child, below));
        }
    }

    /// What lies within an unused state goes without saying.
    pub(super) fn unused(&self, id: ChartId, chart: &Chart) -> Vec<Unused> {
        let is_entered = |state: StateId| self.is_entered[state.index()];
        let states = chart.state_ids().filter(|&state| {
            !is_entered(state)
                && !chart[state].kind.is_history()
                && chart[state].parent.is_some_and(is_entered)
        });
        let rows = chart.row_ids().filter(|&row| {
            self.has_machine && self.firings(row) == 0 && is_entered(chart[row].source)
        });
        let states = states.map(|state| (Part::State(state), chart.path(state)));
        let rows = rows.map(|row| (Part::Row(row), row_text(chart, row)));
        states.chain(rows).map(|(part, text)| Unused { chart: id, part, text }).collect()
    }
}

pub fn row_text(chart: &Chart, row: RowId) -> String {
    format!("{}: {}", chart.path_or_name(chart[row].source), chart.show_row(row))
}
