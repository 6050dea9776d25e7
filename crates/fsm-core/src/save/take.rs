//! From ids to names. A compiled and an interpreted machine give the same names.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use super::outline::Outline;
use super::{Posted, Save, VERSION, Waiting};
use crate::{EventId, RowId, Signal, Snapshot, StateId, StateKind, Value};

impl Save {
    pub(crate) fn take(chart: &impl Outline, snapshot: &Snapshot) -> Self {
        let active: BTreeSet<_> = snapshot.active.iter().flat_map(|&it| chart.above(it)).collect();
        let leaves = active.iter().filter(|&&state| chart.state(state).kind.is_leaf());
        // Those of other states start afresh on entry.
        let is_live = |state| state == StateId::ROOT || active.contains(&state);
        let declared: Vec<_> = chart.vars().collect();
        let vars = snapshot.vars.iter().filter_map(|&(var, value)| {
            let (names, state, _) = &declared[var.index()];
            is_live(*state).then(|| (chart.path_in(*state, names.now), chart.write_value(value)))
        });
        let elapsed = snapshot.elapsed.iter().filter(|(state, _)| active.contains(state));
        let count = |row: RowId| snapshot.held.iter().find(|it| it.0 == row).map_or(0, |it| it.1);
        Self {
            version: VERSION,
            machine: chart.name().into(),
            shape: chart.shape(),
            active: leaves.map(|&leaf| chart.path_of(leaf)).collect(),
            vars: vars.collect(),
            elapsed: elapsed.map(|&(state, ticks)| (chart.path_of(state), ticks)).collect(),
            held: by_state(chart, &active, |state| {
                chart.holds(state).into_iter().map(|(row, guard)| (guard, count(row))).collect()
            }),
            timers: by_state(chart, &active, |state| {
                chart.timers(state).into_iter().map(|(_, delay)| delay).collect()
            }),
            history: history(chart, &snapshot.remembered),
            waiting: waiting(chart, snapshot, &active),
            enclosed: Vec::new(),
        }
    }
}

pub(super) fn posted(chart: &impl Outline, event: EventId, payload: &[Value]) -> Posted {
    let name = chart.events().nth(event.index()).map_or("", |names| names.now);
    Posted(name.into(), payload.iter().map(|&value| chart.write_value(value)).collect())
}

fn by_state<T>(
    chart: &impl Outline,
    states: &BTreeSet<StateId>,
    list: impl Fn(StateId) -> Vec<T>,
) -> BTreeMap<String, Vec<T>> {
    let lists = states.iter().map(|&state| (state, list(state))).filter(|it| !it.1.is_empty());
    lists.map(|(state, list)| (chart.path_of(state), list)).collect()
}

/// No more than each history will use, so that what lies deeper is free to change.
fn history(chart: &impl Outline, pairs: &[(StateId, StateId)]) -> BTreeMap<String, Vec<String>> {
    // The machine itself is left only when it ends, so its own history is never used.
    let parents = pairs.iter().map(|pair| pair.0).filter(|&it| it != StateId::ROOT).collect();
    by_state(chart, &parents, |parent| {
        let given = pairs.iter().filter(|pair| pair.0 == parent).map(|pair| pair.1);
        let kept: BTreeSet<_> = if chart.has_history(parent, true) {
            given.filter(|&state| chart.state(state).kind.is_leaf()).collect()
        } else if chart.state(parent).kind == StateKind::Parallel {
            chart.below(parent).filter(|&child| !chart.state(child).kind.is_history()).collect()
        } else {
            let lineages = given.flat_map(|state| chart.above(state));
            lineages.filter(|&state| chart.state(state).parent == Some(parent)).collect()
        };
        kept.into_iter().map(|state| chart.path_of(state)).collect()
    })
}

fn waiting(
    chart: &impl Outline,
    snapshot: &Snapshot,
    active: &BTreeSet<StateId>,
) -> Vec<(i32, Waiting)> {
    let timers = active.iter().flat_map(|&state| {
        let named = move |delay| Waiting::Timer(chart.path_of(state), delay);
        chart.timers(state).into_iter().map(move |(timer, delay)| (timer, named(delay)))
    });
    let mut timers: BTreeMap<_, _> = timers.collect();
    let named = snapshot.waiting.iter().filter_map(|(ticks, signal, payload)| match *signal {
        Signal::Event(event) => Some((*ticks, Waiting::Event(posted(chart, event, payload)))),
        Signal::Timer(timer) => Some((*ticks, timers.remove(&timer)?)),
        Signal::Tick | Signal::Done(_) => None,
    });
    named.collect()
}
