//! From ids to names. A compiled and an interpreted machine give the same names.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use super::{Save, SavedEvent, Schema, VERSION, Waiting, Work};
use crate::{Deferred, EventId, RowId, Signal, Snapshot, StateId, StateKind, Value, VarKind};

impl Save {
    pub(crate) fn take(chart: &impl Schema, snapshot: &Snapshot) -> Self {
        let active: BTreeSet<_> = snapshot.active.iter().flat_map(|&it| chart.above(it)).collect();
        let paths = |is_wanted: fn(StateKind) -> bool| {
            let states = active.iter().filter(|&&state| is_wanted(chart.kind(state)));
            states.map(|&state| chart.path_of(state)).collect()
        };
        let is_deferred = |work| snapshot.deferred.contains(&work);
        // What other states hold starts afresh on entry.
        let is_live = |state| active.contains(&state) || is_deferred(Deferred::Exit(state));
        let kept = kept(chart, snapshot, &active);
        let vars = snapshot.vars.iter().filter(|&&(var, value)| {
            let (_, state, _) = chart.var(var);
            match chart.var_kind(var) {
                VarKind::Preset | VarKind::Held => value.to_bits() != 0,
                VarKind::Since => value != Value::I32(i32::MAX),
                _ if kept.contains(&state) => true,
                VarKind::StateArgument { .. }
                    if chart.above(state).skip(1).any(|it| chart.has_history(it)) =>
                {
                    true
                }
                kind if kind.is_of_task() && !active.contains(&state) => false,
                _ => (state == StateId::ROOT || is_live(state)) && !is_deferred(Deferred::Var(var)),
            }
        });
        let elapsed = snapshot.elapsed.iter().filter(|it| is_live(it.0));
        let count = |row: RowId| snapshot.held.iter().find(|it| it.0 == row).map_or(0, |it| it.1);
        let mut save = Self {
            version: VERSION,
            machine: chart.name().into(),
            shape: chart.shape(),
            active: paths(StateKind::is_leaf),
            vars: vars
                .map(|&(var, value)| (chart.var_path(var), chart.write_value(value)))
                .collect(),
            elapsed: elapsed.map(|&(state, ticks)| (chart.path_of(state), ticks)).collect(),
            held: by_state(chart, &active, |state| {
                chart.holds(state).into_iter().map(|(row, guard)| (guard, count(row))).collect()
            }),
            timers: by_state(chart, &active, |state| {
                let armed = chart
                    .timers(state)
                    .into_iter()
                    .filter(|it| !is_deferred(Deferred::Timer(it.0)));
                armed.map(|(_, delay)| delay).collect()
            }),
            history: history(chart, &snapshot.remembered),
            waiting: waiting(chart, snapshot, &active),
            enclosed: Vec::new(),
            finals: paths(|kind| kind == StateKind::Final),
            namesakes: Vec::new(),
            deferred: deferred(chart, &snapshot.deferred),
        };
        save.namesakes = namesakes(chart, &save);
        save
    }
}

/// The states that a `history keep` can resume.
fn kept(chart: &impl Schema, snapshot: &Snapshot, active: &BTreeSet<StateId>) -> BTreeSet<StateId> {
    let waits = |parent: &StateId| {
        !active.contains(parent) && chart.below(*parent).any(|it| chart.keeps(it))
    };
    let remembered = snapshot.remembered.iter().filter(|(parent, _)| waits(parent));
    remembered
        .flat_map(|&(parent, state)| chart.above(state).filter(move |&it| it >= parent))
        .collect()
}

pub(super) fn posted(chart: &impl Schema, event: EventId, payload: &[Value]) -> SavedEvent {
    SavedEvent(
        chart.event(event).0.into(),
        payload.iter().map(|&value| chart.write_value(value)).collect(),
    )
}

fn deferred(chart: &impl Schema, deferred: &[Deferred]) -> Vec<(Work, String)> {
    let named = BTreeSet::from_iter(deferred).into_iter().filter_map(|work| match *work {
        Deferred::Exit(state) => Some((Work::Exit, chart.path_of(state))),
        Deferred::Enter(state) => Some((Work::Enter, chart.path_of(state))),
        Deferred::Initial(state) => Some((Work::Initial, chart.path_of(state))),
        Deferred::Var(var) => Some((Work::Var, chart.var_path(var))),
        Deferred::Timer(_) | Deferred::Task(_) => None,
    });
    named.collect()
}

fn namesakes(chart: &impl Schema, save: &Save) -> Vec<String> {
    let owners = || save.vars.keys().map(|path| super::split_var_path(path).0);
    let paths = || {
        save.active
            .iter()
            .chain(save.history.values().flatten())
            .map(String::as_str)
            .chain(owners())
    };
    let saved = BTreeSet::from_iter(paths().flat_map(|path| path.split('.')));
    let namesakes = chart.all_states().skip(1).filter(|&state| {
        let names = chart.names(state);
        let former = names.was.iter().filter_map(|was| was.rsplit('.').next());
        former.chain([names.now]).any(|name| saved.contains(name))
    });
    let is_saved = |namesake: &String| paths().any(|path| super::is_within(path, namesake));
    namesakes.map(|state| chart.path_of(state)).filter(|path| !is_saved(path)).collect()
}

fn by_state<T>(
    chart: &impl Schema,
    states: &BTreeSet<StateId>,
    list: impl Fn(StateId) -> Vec<T>,
) -> BTreeMap<String, Vec<T>> {
    let lists = states.iter().map(|&state| (state, list(state))).filter(|it| !it.1.is_empty());
    lists.map(|(state, list)| (chart.path_of(state), list)).collect()
}

/// No more than each history will use, so that what lies deeper is free to change.
fn history(chart: &impl Schema, pairs: &[(StateId, StateId)]) -> BTreeMap<String, Vec<String>> {
    // The machine itself is left only when it ends, so its own history is never used.
    let parents = pairs.iter().map(|pair| pair.0).filter(|&it| it != StateId::ROOT).collect();
    by_state(chart, &parents, |parent| {
        let given = pairs.iter().filter(|pair| pair.0 == parent).map(|pair| pair.1);
        let kept: BTreeSet<_> = if chart.has_deep_history(parent) {
            given.filter(|&state| chart.kind(state).is_leaf()).collect()
        } else if chart.kind(parent) == StateKind::Parallel {
            chart.children(parent).collect()
        } else {
            let lineages = given.flat_map(|state| chart.above(state));
            lineages.filter(|&state| chart.parent(state) == Some(parent)).collect()
        };
        kept.into_iter().map(|state| chart.path_of(state)).collect()
    })
}

fn waiting(
    chart: &impl Schema,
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
        Signal::Tick | Signal::Done(_) | Signal::Failed(_) => None,
    });
    named.collect()
}
