//! The ways into and out of states: `unreachable` and `dead_end`.

use super::Lint;
use crate::model::Chart;
use crate::{Diagnostic, StateId, StateKind};

/// Whether each state can be entered, supposing that any guard may hold.
pub(super) fn reachable(chart: &Chart) -> Vec<bool> {
    let flags = vec![false; chart.states.len()];
    let mut search = Search {
        chart,
        entered: flags.clone(),
        defaulted: flags.clone(),
        restores_children: flags,
        undefaulted_regions: chart.states.iter().map(|state| state.children.clone()).collect(),
        work: vec![Work::Enter(StateId::ROOT), Work::Default(StateId::ROOT)],
    };
    while let Some(work) = search.work.pop() {
        match work {
            Work::Enter(state) => search.enter(state),
            Work::Default(state) => search.default(state),
        }
    }
    search.entered
}

enum Work {
    /// The state is active, so its rows can fire.
    Enter(StateId),
    /// The state is entered with no target below it.
    Default(StateId),
}

struct Search<'a> {
    chart: &'a Chart,
    entered: Vec<bool>,
    defaulted: Vec<bool>,
    /// Whether the state has a shallow history in use, which starts any child afresh.
    restores_children: Vec<bool>,
    /// Shrinks as regions are started, so that many rows into a wide parallel state stay cheap.
    undefaulted_regions: Vec<Vec<StateId>>,
    work: Vec<Work>,
}

impl Search<'_> {
    fn enter(&mut self, state: StateId) {
        if std::mem::replace(&mut self.entered[state.index()], true) {
            return;
        }
        let chart = self.chart;
        if chart[state].parent.is_some_and(|parent| self.restores_children[parent.index()]) {
            self.work.push(Work::Default(state));
        }
        for row in chart[state].rows.iter().map(|&row| &chart[row]) {
            if let Some(domain) = row.domain {
                self.descend(domain, &row.targets);
            }
        }
    }

    fn default(&mut self, state: StateId) {
        if std::mem::replace(&mut self.defaulted[state.index()], true) {
            return;
        }
        let chart = self.chart;
        let parent = chart[state].parent.filter(|_| chart[state].kind.is_history());
        if let (StateKind::History { deep: false }, Some(parent)) = (chart[state].kind, parent)
            && !std::mem::replace(&mut self.restores_children[parent.index()], true)
        {
            let remembered =
                chart[parent].children.iter().filter(|child| self.entered[child.index()]);
            self.work.extend(remembered.map(|&child| Work::Default(child)));
        }
        self.descend(parent.unwrap_or(state), &chart[state].initial.targets);
    }

    fn descend(&mut self, state: StateId, mut targets: &[StateId]) {
        let chart = self.chart;
        let mut targeted = Vec::new();
        while let Some(&first) = targets.first() {
            let child = chart.child_toward(state, first);
            let (within, later) =
                targets.split_at(targets.partition_point(|&target| target <= chart[child].last));
            self.work.push(Work::Enter(child));
            if first == child {
                self.work.push(Work::Default(child));
            } else {
                self.descend(child, within);
            }
            targeted.push(child);
            targets = later;
        }
        if chart[state].kind == StateKind::Parallel
            && !targeted.iter().any(|&child| chart[child].kind.is_history())
        {
            let started = self.undefaulted_regions[state.index()]
                .extract_if(.., |region| targeted.binary_search(region).is_err());
            self.work
                .extend(started.flat_map(|region| [Work::Enter(region), Work::Default(region)]));
        }
    }
}

pub(super) fn unreachable(chart: &Chart, reachable: &[bool]) -> Vec<Diagnostic> {
    let is_outermost_unreached = |&state: &StateId| {
        !reachable[state.index()]
            && !chart[state].kind.is_history()
            && chart[state].parent.is_some_and(|parent| reachable[parent.index()])
    };
    let warn = |state: StateId| {
        let decl = &chart[state].decl;
        let help = format!(
            "add a row that ends `-> {}`, or put `#[allow(unreachable)]` above it",
            chart.path(state)
        );
        Lint::Unreachable
            .at(decl.name_span, format!("nothing enters the state `{}`", chart.path(state)))
            .help(help)
    };
    chart.state_ids().filter(is_outermost_unreached).map(warn).collect()
}

pub(super) fn dead_ends(chart: &Chart, reachable: &[bool]) -> Vec<Diagnostic> {
    // For each state, where the rows that can exit its leaves lead: nowhere, one state, or several.
    #[derive(Clone, Copy, PartialEq)]
    enum Exits {
        None,
        Only(StateId),
        Many,
    }
    let mut exits = vec![Exits::None; chart.states.len()];
    for row in &chart.rows {
        let Some(domain) = row.domain else { continue };
        // A row that crosses a parallel state's border takes the other regions with it.
        let crossed = chart.lineage(row.source).take_while(|&above| chart.is_within(above, domain));
        let scope = crossed
            .filter(|&above| chart[above].kind == StateKind::Parallel)
            .last()
            .unwrap_or(row.source);
        let slot = &mut exits[scope.index()];
        *slot = match row.targets[..] {
            [target]
                if target != row.source && [Exits::None, Exits::Only(target)].contains(slot) =>
            {
                Exits::Only(target)
            }
            _ => Exits::Many,
        };
    }
    let is_dead_end = |&state: &StateId| {
        let has_alternative = |above: StateId| {
            chart[above].kind == StateKind::Compound && chart[above].children.len() > 1
        };
        chart[state].kind == StateKind::Leaf
            && reachable[state.index()]
            && !chart.is_region(state)
            && chart.lineage(state).any(has_alternative)
            && chart
                .lineage(state)
                .all(|above| [Exits::None, Exits::Only(state)].contains(&exits[above.index()]))
    };
    let warn = |state: StateId| {
        let decl = &chart[state].decl;
        let help =
            format!("add a row that leaves it, or write `final {}` if it is an end", decl.name);
        Lint::DeadEnd
            .at(decl.name_span, format!("nothing leaves the state `{}`", chart.path(state)))
            .help(help)
    };
    chart.state_ids().filter(is_dead_end).map(warn).collect()
}
