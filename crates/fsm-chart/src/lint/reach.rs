//! The ways into and out of states: `unreachable` and `dead_end`.

use std::collections::HashMap;

use super::Lint;
use super::done::{self, Completion};
use crate::model::{Chart, Row};
use crate::{Diagnostic, StateId, StateKind};

/// What can happen, supposing that any guard may hold.
pub(super) struct Reachability {
    /// Whether each state can be entered.
    pub entered: Vec<bool>,
    completion: Completion,
}

pub(super) fn search(chart: &Chart) -> Reachability {
    let flags = vec![false; chart.states.len()];
    let mut search = Search {
        chart,
        entered: flags.clone(),
        completion: Completion::new(chart),
        defaulted: flags.clone(),
        restores_children: flags,
        undefaulted_regions: chart.states.iter().map(|state| state.children.clone()).collect(),
        work: vec![Work::Enter(StateId::ROOT), Work::Default(StateId::ROOT)],
    };
    let behaviours = chart[StateId::ROOT].children.iter().filter(|&&it| chart.is_definition(it));
    search.work.extend(behaviours.flat_map(|&it| [Work::Enter(it), Work::Default(it)]));
    while let Some(work) = search.work.pop() {
        match work {
            Work::Enter(state) => search.enter(state),
            Work::Default(state) => search.default(state),
        }
    }
    Reachability { entered: search.entered, completion: search.completion }
}

enum Work {
    /// The state is active, so its transitions can fire.
    Enter(StateId),
    /// The state is entered with no target below it.
    Default(StateId),
}

struct Search<'a> {
    chart: &'a Chart,
    entered: Vec<bool>,
    completion: Completion,
    defaulted: Vec<bool>,
    /// Whether the state has a shallow history in use, which starts any child afresh.
    restores_children: Vec<bool>,
    /// Shrinks as regions are started, so that many transitions into a wide parallel state stay cheap.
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
        if let Some(choice) = &chart[state].choice {
            let candidates = choice
                .candidates
                .iter()
                .flat_map(|it| [Work::Enter(it.state), Work::Default(it.state)]);
            self.work.extend(candidates.chain([Work::Default(state)]));
        }
        self.fire(state, |row| !done::is_awaited_by(row));
        for finished in self.completion.finish(chart, state) {
            self.fire(finished, done::is_awaited_by);
        }
    }

    fn fire(&mut self, state: StateId, can_fire: fn(&Row) -> bool) {
        let chart = self.chart;
        for row in chart[state].rows.iter().map(|&row| &chart[row]).filter(|row| can_fire(row)) {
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

pub(super) fn unreachable(chart: &Chart, reach: &Reachability) -> Vec<Diagnostic> {
    let reachable = &reach.entered;
    let dead_ways_in = dead_ways_in(chart, reach);
    let mut obstacles = HashMap::new();
    let is_outermost_unreached = |&state: &StateId| {
        !reachable[state.index()]
            && !chart[state].kind.is_history()
            && chart[state].parent.is_some_and(|parent| reachable[parent.index()])
    };
    let warn = |state: StateId| {
        let decl = &chart[state].decl;
        let path = chart.path(state);
        let warning =
            Lint::Unreachable.at(decl.name_span, format!("nothing enters the state `{path}`"));
        let Some(row) = dead_ways_in.get(&state) else {
            return warning.help(format!(
                "add a transition that ends `-> {path}`, or put `#[allow(unreachable)]` above it"
            ));
        };
        let obstacle = obstacles
            .entry(row.source)
            .or_insert_with(|| reach.completion.obstacle(chart, row.source));
        warning.related(row.condition_span, obstacle.clone()).help(
            "a state is done once its active child is `final`: lead to one, or give the transition another trigger",
        )
    };
    chart.state_ids().filter(is_outermost_unreached).map(warn).collect()
}

/// For each state, the first `on done` transition that would enter it, if only its own state could be done.
fn dead_ways_in<'a>(chart: &'a Chart, reach: &Reachability) -> HashMap<StateId, &'a Row> {
    let is_dead = |row: &&Row| {
        done::is_awaited_by(row)
            && reach.entered[row.source.index()]
            && !reach.completion.can_be_done(row.source)
    };
    let mut ways = HashMap::new();
    for row in chart.rows.iter().filter(is_dead) {
        for state in row.targets.iter().flat_map(|&target| chart.lineage(target)) {
            ways.entry(state).or_insert(row);
        }
    }
    ways
}

pub(super) fn dead_ends(chart: &Chart, reachable: &[bool]) -> Vec<Diagnostic> {
    // For each state, where the transitions that can exit its leaves lead: nowhere, one state, or several.
    #[derive(Clone, Copy, PartialEq)]
    enum Exits {
        None,
        Only(StateId),
        Many,
    }
    let mut exits = vec![Exits::None; chart.states.len()];
    for row in &chart.rows {
        let Some(domain) = row.domain else { continue };
        // A transition that crosses a parallel state's border takes the other regions with it.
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
        let help = format!(
            "add a transition that leaves it, or write `final {}` if it is an end",
            decl.name
        );
        Lint::DeadEnd
            .at(decl.name_span, format!("nothing leaves the state `{}`", chart.path(state)))
            .in_state(chart, state)
            .help(help)
    };
    chart.state_ids().filter(is_dead_end).map(warn).collect()
}
