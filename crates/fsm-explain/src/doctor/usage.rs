//! How much each state and transition of a chart was used.

use std::collections::{BTreeMap, HashSet};

use fsm_chart::{Chart, RowId, StateId, StateKind};
use fsm_record::{ChartId, Entry, Recording, Segment};

use super::{Part, Unused};

/// The use of one chart, summed over all agents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    ticks: Vec<u64>,
    firings: Vec<u64>,
    /// These two count other versions of the chart too.
    is_entered: Vec<bool>,
    has_fired: Vec<bool>,
    has_started: bool,
    /// Some agent has a machine, so that a transition which fired is known to have.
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

    /// How often `row` fired. In a log, a change that several transitions could make counts for none.
    pub fn firings(&self, row: RowId) -> u64 {
        self.firings.get(row.index()).copied().unwrap_or(0)
    }

    pub(super) fn has_fired(&self, row: RowId) -> bool {
        self.has_fired[row.index()]
    }

    pub(super) fn new(chart: &Chart) -> Self {
        Self {
            ticks: vec![0; chart.states.len()],
            firings: vec![0; chart.rows.len()],
            is_entered: vec![false; chart.states.len()],
            has_fired: vec![false; chart.rows.len()],
            has_started: false,
            has_machine: false,
        }
    }

    pub(super) fn add_time(&mut self, segment: &Segment) {
        self.has_machine |= !segment.is_log();
        for stay in segment.stays() {
            let ticks = &mut self.ticks[stay.state.index()];
            *ticks = ticks
                .saturating_add(stay.until.saturating_sub(stay.from.max(segment.ticks().start)));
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

    fn finish(&mut self, chart: &Chart) {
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
                self.has_fired[row.index()] = true;
                chart.lineage(chart[row].source).for_each(|it| self.is_entered[it.index()] = true);
                let domain = chart[row].domain.filter(|_| chart[row].implied.is_none());
                domain.inspect(|&domain| self.enter(chart, domain, &chart[row].targets));
            }
        }
    }

    fn enter(&mut self, chart: &Chart, state: StateId, targets: &[StateId]) {
        self.is_entered[state.index()] = true;
        if targets.is_empty() && chart[state].choice.is_some() {
            return;
        }
        let targets = if targets.is_empty() { &chart[state].initial.targets } else { targets };
        if matches!(chart[state].kind, StateKind::Compound | StateKind::Parallel) {
            chart
                .descend(state, targets)
                .for_each(|(child, below)| self.enter(chart, child, below));
        }
    }

    fn is_used(&self, part: Part) -> bool {
        match part {
            Part::State(state) => self.is_entered[state.index()],
            Part::Row(row) => self.has_fired(row),
        }
    }

    fn mark_used(&mut self, chart: &Chart, part: Part) {
        match part {
            Part::State(state) => {
                chart.lineage(state).for_each(|it| self.is_entered[it.index()] = true);
            }
            Part::Row(row) => self.has_fired[row.index()] = true,
        }
    }

    /// What lies within an unused state goes without saying.
    fn is_listed(&self, chart: &Chart, part: Part) -> bool {
        let is_entered = |state| self.is_used(Part::State(state));
        !self.is_used(part)
            && match part {
                Part::State(it) => {
                    !chart[it].kind.is_history() && chart[it].parent.is_some_and(is_entered)
                }
                Part::Row(row) => self.has_machine && is_entered(chart[row].source),
            }
    }
}

fn parts(chart: &Chart) -> impl Iterator<Item = Part> {
    chart.state_ids().map(Part::State).chain(chart.written_row_ids().map(Part::Row))
}

/// A chart and its next version, with each part of it that is in both.
type ChartVersions = (ChartId, ChartId, Vec<(Part, Part)>);

fn chart_versions(recording: &Recording) -> Vec<ChartVersions> {
    let ids = Vec::from_iter(recording.charts().map(|(id, _)| id));
    let with_next = ids.iter().enumerate().filter_map(|(at, &old)| {
        let (new, diff) =
            ids[at + 1..].iter().find_map(|&new| Some((new, recording.diff(old, new)?)))?;
        let kept = parts(&diff.old).filter_map(|part| match part {
            Part::State(state) => Some((part, Part::State(diff.state(state)?))),
            Part::Row(row) => Some((part, Part::Row(diff.row(row)?))),
        });
        Some((old, new, kept.collect()))
    });
    with_next.collect()
}

/// Completes `usage`, and lists what no agent used in any version of its chart, by the last that has it.
pub fn finish(recording: &Recording, usage: &mut BTreeMap<ChartId, Usage>) -> Vec<Unused> {
    for (id, chart) in recording.charts() {
        usage.entry(id).or_insert_with(|| Usage::new(chart)).finish(chart);
    }
    let chart_versions = chart_versions(recording);
    let pairs = chart_versions
        .iter()
        .flat_map(|(old, new, kept)| kept.iter().map(move |&(was, is)| ((*old, was), (*new, is))));
    let backward = pairs.clone().rev().map(|(old, new)| (new, old));
    for ((from, used), (to, part)) in pairs.clone().chain(backward) {
        if usage[&from].is_used(used)
            && let Some((chart, usage)) = recording.chart(to).zip(usage.get_mut(&to))
        {
            usage.mark_used(chart, part);
        }
    }
    let is_listed =
        |(id, part)| recording.chart(id).is_some_and(|it| usage[&id].is_listed(it, part));
    let listed_later: HashSet<_> =
        pairs.filter(|pair| is_listed(pair.1)).map(|pair| pair.0).collect();
    let all =
        recording.charts().flat_map(|(id, chart)| parts(chart).map(move |part| (id, chart, part)));
    all.filter(|&(id, _, part)| is_listed((id, part)) && !listed_later.contains(&(id, part)))
        .map(|(id, chart, part)| {
            let text = match part {
                Part::State(state) => chart.path(state),
                Part::Row(row) => row_text(chart, row),
            };
            Unused { chart: id, part, text }
        })
        .collect()
}

pub fn row_text(chart: &Chart, row: RowId) -> String {
    format!("{}: {}", chart.path_or_name(chart[row].source), chart.show_row(row))
}
