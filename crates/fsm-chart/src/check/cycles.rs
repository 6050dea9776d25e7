//! Circles that a machine could never get out of: among history defaults, and among `when true` transitions.

use super::Checker;
use crate::model::{Chart, Trigger};
use crate::{Code, Diagnostic, RowId, StateId, StateKind};

impl Checker<'_> {
    pub(super) fn find_cycles(&mut self) {
        self.find_history_cycles();
        if self.out.graph_is_whole {
            self.find_when_cycles();
        }
    }

    fn find_history_cycles(&mut self) {
        let chart = self.chart();
        let next = |state: StateId| match chart[state].initial.targets[..] {
            [target] if chart[state].kind.is_history() && chart[target].kind.is_history() => {
                Some(target)
            }
            _ => None,
        };
        for cycle in cycles(chart, next) {
            self.out.graph_is_whole = false;
            let chart = self.chart();
            let message =
                format!("this history default never reaches a state: {}", circle(chart, &cycle));
            let error = Diagnostic::error(Code::History, chart[cycle[0]].decl.name_span, message);
            self.current = cycle[0];
            self.error(error.help("point one of them at a state that can be active"));
        }
    }

    fn find_when_cycles(&mut self) {
        let chart = self.chart();
        let whens = WhenIndex::new(chart);
        let next = |leaf: StateId| {
            let row = whens.forced(leaf)?;
            chart[row].targets.first().map_or(Some(leaf), |&target| landing(chart, target))
        };
        let mut errors: Vec<(StateId, Diagnostic)> = Vec::new();
        for cycle in cycles(chart, next) {
            let Some(row) = whens.forced(cycle[0]) else { continue };
            let message =
                format!("these `when` transitions would fire for ever: {}", circle(chart, &cycle));
            let error = Diagnostic::error(Code::Cycle, chart[row].condition_span, message);
            errors.push((
                chart[row].source,
                error.help("give one of them a guard that can be false, or make it `on tick`"),
            ));
        }
        errors.sort_by_key(|(_, error)| error.span);
        errors.dedup_by_key(|(_, error)| error.span);
        for (state, error) in errors {
            self.current = state;
            self.error(error);
        }
    }
}

/// Where the `when` transitions are.
struct WhenIndex<'a> {
    chart: &'a Chart,
    /// Each state's first `when` transition that can fire.
    first: Vec<Option<RowId>>,
    /// For each state, its children that have a `when` transition with a target at or below them, and the
    /// depth of the highest domain among those transitions. Only the two that reach highest are kept.
    reach: Vec<Vec<(usize, StateId)>>,
}

impl<'a> WhenIndex<'a> {
    fn new(chart: &'a Chart) -> Self {
        let live = |state: StateId| {
            let is_live =
                |&row: &RowId| chart[row].trigger == Trigger::When && !chart[row].is_disabled();
            chart[state].rows.iter().copied().filter(is_live)
        };
        let mut reach = vec![Vec::<(usize, StateId)>::new(); chart.states.len()];
        for state in chart.state_ids().rev() {
            let own =
                live(state).filter_map(|row| chart[row].domain).map(|domain| chart[domain].depth);
            let highest = own.chain(reach[state.index()].first().map(|&(depth, _)| depth)).min();
            if let (Some(depth), Some(parent)) = (highest, chart[state].parent) {
                let siblings = &mut reach[parent.index()];
                siblings.push((depth, state));
                siblings.sort_unstable();
                siblings.truncate(2);
            }
        }
        Self {
            chart,
            first: chart
                .state_ids()
                .map(|state| live(state).min_by_key(|&row| !chart[row].is_priority))
                .collect(),
            reach,
        }
    }

    /// The `when` transition that is sure to fire while `leaf` is active.
    fn forced(&self, leaf: StateId) -> Option<RowId> {
        let chart = self.chart;
        if !chart[leaf].kind.is_leaf() || chart.ends_machine(leaf) {
            return None;
        }
        let firsts = || chart.lineage(leaf).filter_map(|state| self.first[state.index()]);
        let row =
            firsts().filter(|&row| chart[row].is_priority).last().or_else(|| firsts().next())?;
        let own_reach = chart[row].domain.map_or(usize::MAX, |domain| chart[domain].depth);
        let has_rival = chart
            .lineage(leaf)
            .filter(|&state| chart[state].kind == StateKind::Parallel)
            .any(|parallel| {
                let mut others = self.reach[parallel.index()]
                    .iter()
                    .filter(|(_, region)| !chart.is_within(leaf, *region));
                others.any(|&(reach, _)| reach.min(own_reach) <= chart[parallel].depth)
            });
        (chart[row].is_certain() && !has_rival).then_some(row)
    }
}

/// A leaf that is sure to be active after `target` is entered. With a history or a choice in the way, none is.
fn landing(chart: &Chart, mut target: StateId) -> Option<StateId> {
    while !chart[target].kind.is_leaf() {
        if chart[target].kind.is_history() || chart[target].choice.is_some() {
            return None;
        }
        target = *chart[target].initial.targets.first().or(chart[target].children.first())?;
    }
    Some(target)
}

/// The circles in a graph where each state has at most one successor.
fn cycles(chart: &Chart, next: impl Fn(StateId) -> Option<StateId>) -> Vec<Vec<StateId>> {
    let mut seen = vec![false; chart.states.len()];
    let mut found = Vec::new();
    for start in chart.state_ids() {
        let mut walk = Vec::new();
        let mut at = Some(start);
        while let Some(state) = at.filter(|state| !seen[state.index()]) {
            seen[state.index()] = true;
            walk.push(state);
            at = next(state);
        }
        if let Some(repeat) = walk.iter().position(|&state| Some(state) == at) {
            found.push(walk.split_off(repeat));
        }
    }
    found
}

/// "A -> B -> A".
fn circle(chart: &Chart, cycle: &[StateId]) -> String {
    const MAX_SHOWN: usize = 12;
    let mut names: Vec<String> =
        cycle.iter().take(MAX_SHOWN).map(|&state| chart.path(state)).collect();
    if cycle.len() > MAX_SHOWN {
        names.push("…".to_owned());
    }
    names.push(chart.path(cycle[0]));
    names.join(" -> ")
}
