//! What would have to happen to reach a state.

use std::collections::BTreeMap;
use std::fmt;

use fsm_chart::{RowId, Signal, StateId, StateKind};

use super::{Explanation, RowOutcome};

const MAX_WAYS: usize = 8;

/// Transitions that would have to fire, in order, each with its present fate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Way {
    /// Each transition after the path of its state. The first stands in an active state.
    pub rows: Vec<(String, RowOutcome)>,
}

/// Why a state is not active.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhyNot {
    /// It is.
    Active,
    /// The machine has ended.
    Ended,
    /// No transitions lead there from the active states.
    NoWay,
    /// The shortest ways there, at most eight. Whether their guards can hold is not judged.
    Ways(Vec<Way>),
}

/// For each state that can be reached: the transitions that do so soonest, each after the state that it needs.
type ShortestPaths = BTreeMap<StateId, Vec<(StateId, RowId)>>;

impl Explanation {
    /// What would have to happen, from the end of this tick, to reach `state` of its [chart](Self::chart).
    pub fn why_not(&self, state: StateId) -> WhyNot {
        if self.machine.is_active(state) {
            return WhyNot::Active;
        } else if self.machine.is_ended() {
            return WhyNot::Ended;
        }
        let arrivals = self.arrivals(state);
        let mut ways = Vec::new();
        let mut partial = vec![(state, Vec::new())];
        while let Some((needed, rows)) = partial.pop().filter(|_| ways.len() < MAX_WAYS) {
            match arrivals.get(&needed).map(Vec::as_slice) {
                None => {}
                Some([]) if ways.contains(&rows) => {}
                Some([]) => ways.push(rows),
                Some(last) => partial.extend(
                    last.iter()
                        .rev()
                        .take(MAX_WAYS)
                        .map(|&(from, row)| (from, [&[row], &rows[..]].concat())),
                ),
            }
        }
        let described = |row: RowId| {
            let status =
                if self.is_active(row) { self.status(row) } else { self.status_at_rest(row) };
            (self.chart().path_or_name(self.chart()[row].source), status)
        };
        let way = |rows: Vec<RowId>| Way { rows: rows.into_iter().map(described).collect() };
        if ways.is_empty() {
            WhyNot::NoWay
        } else {
            WhyNot::Ways(ways.into_iter().map(way).collect())
        }
    }

    /// Breadth first from the active states, no further than `goal`.
    fn arrivals(&self, goal: StateId) -> ShortestPaths {
        let mut frontier = self.machine.active().to_vec();
        let mut reached: ShortestPaths =
            frontier.iter().map(|&state| (state, Vec::new())).collect();
        while !frontier.is_empty() && !reached.contains_key(&goal) {
            let mut next = ShortestPaths::new();
            for &from in &frontier {
                for row in self.rows_opened_by(from) {
                    let row_of = &self.chart()[row];
                    let mut entered = Vec::new();
                    row_of
                        .domain
                        .inspect(|&domain| self.enter(domain, &row_of.targets, &mut entered));
                    for state in entered.into_iter().filter(|state| !reached.contains_key(state)) {
                        next.entry(state).or_default().push((from, row));
                    }
                }
            }
            frontier = next.keys().copied().collect();
            reached.extend(next);
        }
        reached
    }

    /// The transitions that can fire once `state` is active. `on done` needs a final state, not its own.
    fn rows_opened_by(&self, state: StateId) -> Vec<RowId> {
        let chart = self.chart();
        let awaits_done =
            |row: RowId| chart[row].trigger.takes(Some(Signal::Done(chart[row].source)));
        let needs_done = |row: RowId| awaits_done(row) && chart[row].trigger.signals().len() == 1;
        let mut rows = chart[state].rows.clone();
        rows.retain(|&row| !needs_done(row));
        let by_final = chart.completed_by(state).filter(|_| chart[state].kind == StateKind::Final);
        let by_task = chart.completed_with(state).filter(|_| chart[state].task.is_some());
        rows.extend(
            by_final
                .chain(by_task)
                .flat_map(|done| &chart[done].rows)
                .filter(|&&row| needs_done(row)),
        );
        rows.retain(|&row| !chart[row].is_disabled());
        rows
    }

    /// Adds what lies below `state` on the way to `targets`, and the defaults below those.
    fn enter(&self, state: StateId, targets: &[StateId], entered: &mut Vec<StateId>) {
        let chart = self.chart();
        for (child, below) in chart.descend(state, targets) {
            if entered.contains(&child) {
                continue;
            }
            entered.push(child);
            let defaults = &chart[child].initial.targets;
            if !chart[child].kind.is_history() {
                self.enter(child, if below.is_empty() { defaults } else { below }, entered);
                continue;
            }
            match &self.machine.view().remembered(child)[..] {
                [] => self.enter(state, defaults, entered),
                remembered => self.enter(state, remembered, entered),
            }
        }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = (1..).zip(&self.rows);
        rows.try_for_each(|(number, (state, row))| writeln!(f, "{number}. {state}: {row}"))
    }
}

impl fmt::Display for WhyNot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Active => writeln!(f, "it is active"),
            Self::Ended => writeln!(f, "the machine has ended"),
            Self::NoWay => writeln!(f, "no transitions lead there from the active states"),
            Self::Ways(ways) => {
                f.write_str(&Vec::from_iter(ways.iter().map(Way::to_string)).join("or\n"))
            }
        }
    }
}
