//! Fits a log to a chart: its states by name, and its changes by row.

use std::collections::HashMap;

use fsm_chart::{Chart, RowId, StateId, StateKind, nearest};

use super::table::Table;
use super::{Leaves, Result, quoted};
use crate::cell::NOTHING;

/// The states that each text could mean: exactly, and whatever its case and spacing.
pub struct Index<'a> {
    chart: &'a Chart,
    exact: HashMap<String, Vec<StateId>>,
    loose: HashMap<String, Vec<StateId>>,
}

fn loosely(text: &str) -> String {
    text.replace([' ', '_', '-'], "").to_lowercase()
}

pub fn find_states(table: &Table, index: &Index) -> Result<Leaves> {
    let states = table.states.list.iter().enumerate();
    states.map(|(at, text)| index.leaves(text).map_err(|it| table.state_error(at, it))).collect()
}

impl<'a> Index<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let mut index = Self { chart, exact: HashMap::new(), loose: HashMap::new() };
        for state in chart.state_ids().skip(1).filter(|&it| !chart[it].kind.is_history()) {
            let mut by_name = String::new();
            let mut by_label = String::new();
            for above in chart.lineage(state) {
                let dot = if above == state { "" } else { "." };
                by_name = format!("{}{dot}{by_name}", chart[above].decl.name);
                by_label = format!("{}{dot}{by_label}", chart[above].decl.title());
                for text in [&by_name, &by_label] {
                    let exact = index.exact.entry(text.clone()).or_default();
                    for states in [exact, index.loose.entry(loosely(text)).or_default()] {
                        states.extend((states.last() != Some(&state)).then_some(state));
                    }
                }
            }
        }
        index
    }

    pub fn has(&self, text: &str) -> bool {
        self.leaves(text).is_ok()
    }

    /// Whether more characters could make `text` name a state.
    pub fn has_longer(&self, text: &str) -> bool {
        let start = loosely(text.rsplit('+').next().unwrap_or(text));
        self.loose.keys().any(|name| name.len() > start.len() && name.starts_with(&start))
    }

    fn leaves(&self, text: &str) -> Result<Vec<StateId>, String> {
        if text == NOTHING {
            return Ok(Vec::new());
        }
        if self.exact.contains_key(text) {
            return Ok(vec![self.leaf(text)?]);
        }
        let leaves = text.split('+').map(|part| self.leaf(part.trim()));
        let mut leaves = leaves.collect::<Result<Vec<_>, _>>()?;
        leaves.sort();
        leaves.dedup();
        let chart = self.chart;
        let clash = leaves
            .array_windows()
            .find(|&&[a, b]| chart[chart.common_ancestor(a, b)].kind != StateKind::Parallel);
        match clash.map(|pair| pair.map(|leaf| chart.path(leaf))) {
            Some([a, b]) => Err(format!("`{a}` and `{b}` cannot be active together in the chart")),
            None => Ok(leaves),
        }
    }

    fn leaf(&self, text: &str) -> Result<StateId, String> {
        let chart = self.chart;
        let name = quoted(text);
        let at_path =
            Vec::from_iter(chart.state_at(text).filter(|&it| !chart[it].kind.is_history()));
        let named = || self.exact.get(text).or_else(|| self.loose.get(&loosely(text)));
        match *Some(&at_path).filter(|it| !it.is_empty()).or_else(named).map_or(&[][..], |it| it) {
            [state] if chart[state].kind.is_leaf() => Ok(state),
            [state] => Err(format!(
                "{name} has states inside it; log the innermost, such as `{}`",
                chart.path(
                    chart.subtree(state).find(|&it| chart[it].kind.is_leaf()).unwrap_or(state)
                )
            )),
            [a, b, ..] => Err(format!(
                "{name} could be `{}` or `{}`; log its dotted path",
                chart.path(a),
                chart.path(b)
            )),
            [] => {
                let mut known = Vec::from_iter(self.exact.keys().map(String::as_str));
                known.sort_unstable();
                let hint = nearest(text, known).map(|it| format!("; did you mean `{it}`?"));
                Err(format!("the chart has no state {name}{}", hint.unwrap_or_default()))
            }
        }
    }
}

/// Each leaf of `new` that was entered, after the nearest leaf of `old` that was left.
/// `depth_shared` is the depth of two states' common ancestor.
pub fn moves<S: Copy + PartialEq>(
    old: &[S],
    new: &[S],
    depth_shared: impl Fn(S, S) -> usize,
) -> Vec<(S, S)> {
    let left = Vec::from_iter(old.iter().filter(|leaf| !new.contains(leaf)));
    let entered = new.iter().filter(|leaf| !old.contains(leaf));
    let origin = |to| left.iter().rev().max_by_key(|&&&from| depth_shared(from, to));
    entered.filter_map(|&to| Some((**origin(to)?, to))).collect()
}

/// The rows that lead from `old` to `new`, and whether each move has one. Where several rows could
/// have made a move, none is named.
pub fn rows_between(chart: &Chart, old: &[StateId], new: &[StateId]) -> (Vec<RowId>, bool) {
    let mut rows = Vec::new();
    let mut is_explained = true;
    for (from, to) in moves(old, new, |a, b| chart[chart.common_ancestor(a, b)].depth) {
        let reach = |target: StateId| match chart[target].kind {
            StateKind::History { .. } => chart[target].parent.unwrap_or(target),
            _ => target,
        };
        let leads_there = |&row: &RowId| {
            chart[row].domain.is_some_and(|domain| chart.is_below(from, domain))
                && chart[row].targets.iter().any(|&target| chart.is_within(to, reach(target)))
        };
        let all = chart.lineage(from).flat_map(|state| chart[state].rows.iter().copied());
        let mut fitting = Vec::from_iter(all.filter(leads_there));
        is_explained &= !fitting.is_empty() || chart.region_of(from) != chart.region_of(to);
        if fitting.iter().any(|&row| chart[row].targets.contains(&to)) {
            fitting.retain(|&row| chart[row].targets.contains(&to));
        }
        if let [row] = fitting[..]
            && !rows.contains(&row)
        {
            rows.push(row);
        }
    }
    (rows, is_explained)
}
