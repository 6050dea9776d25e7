//! Builds a machine from a save, refusing any that the machine could not have been in.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Names, Save, VERSION, Waiting};
use crate::part::{Part, Parts};
use crate::{EventId, Signal, StateId, StateKind};

type States = BTreeSet<StateId>;

pub(super) fn restore<M: Parts>(save: &Save) -> Result<M, String> {
    if save.version != VERSION {
        return Err(format!(
            "it has format version {}, and this release reads version {VERSION}",
            save.version
        ));
    }
    let (names, mut machine) = (Names(M::TABLE), M::blank());
    let active = with_ancestors(names, &save.active, StateId::ROOT)?;
    require_legal(names, &active)?;
    for &state in &active {
        machine.put(Part::Active(state));
        machine.put(Part::Elapsed(state, 0));
    }
    for (path, text) in &save.vars {
        let var = names.var(path)?;
        machine.put(Part::Var(var, names.read(M::TABLE.vars[var.index()].ty, text, path)?));
    }
    for (path, &ticks) in &save.elapsed {
        machine.put(Part::Elapsed(names.state(path)?, ticks.max(0)));
    }
    for (path, number, count) in &save.held {
        let state = active_state(names, &active, path)?;
        let row = names.holds(state).get(*number as usize).copied();
        machine.put(Part::Held(
            row.ok_or_else(|| format!("`{path}` has no `for` row number {number}"))?,
            *count,
        ));
    }
    for (path, remembered) in &save.history {
        let parent = names.state(path)?;
        for state in history(names, parent, remembered)? {
            machine.put(Part::Remembered(parent, state));
        }
    }
    restore_waiting(&mut machine, save, &active)?;
    Ok(machine)
}

fn restore_waiting<M: Parts>(machine: &mut M, save: &Save, active: &States) -> Result<(), String> {
    let (names, mut armed) = (Names(M::TABLE), BTreeSet::new());
    for (ticks, waiting) in &save.waiting {
        match waiting {
            Waiting::Timer(path, number) => {
                let timer =
                    names.timers(active_state(names, active, path)?).get(*number as usize).copied();
                let timer = timer.filter(|&timer| armed.insert(timer));
                let timer = timer
                    .ok_or_else(|| format!("`{path}` has no timer number {number} left to arm"))?;
                machine.put(Part::Waiting(*ticks, timer, &[]));
            }
            Waiting::Event(name, texts) => {
                let is_it = |event: &crate::table::Signature| {
                    event.name == name && event.params.len() == texts.len()
                };
                let at = M::TABLE
                    .events
                    .iter()
                    .position(is_it)
                    .ok_or_else(|| format!("there is no event `{name}` with such a payload"))?;
                let payload = M::TABLE.events[at]
                    .params
                    .iter()
                    .zip(texts)
                    .map(|(&ty, text)| names.read(ty, text, name));
                let payload = payload.collect::<Result<Vec<_>, _>>()?;
                if !machine.put(Part::Waiting(*ticks, Signal::Event(EventId::at(at)), &payload)) {
                    return Err(format!(
                        "the chart never delays `{name}`, or has no room for so many"
                    ));
                }
            }
        }
    }
    Ok(())
}

fn active_state(names: Names, active: &States, path: &str) -> Result<StateId, String> {
    Some(names.state(path)?)
        .filter(|state| active.contains(state))
        .ok_or_else(|| format!("`{path}` is counting ticks but is not active"))
}

/// The states at `paths`, and those above them up to `top`.
fn with_ancestors(names: Names, paths: &[String], top: StateId) -> Result<States, String> {
    let mut states = States::new();
    for path in paths {
        let mut state = names.state(path)?;
        while states.insert(state) && state != top {
            state = names
                .parent(state)
                .ok_or_else(|| format!("`{path}` is not inside `{}`", names.path(top)))?;
        }
    }
    Ok(states)
}

fn require_legal(names: Names, states: &States) -> Result<(), String> {
    states.iter().try_for_each(|&state| require_children(names, states, state))
}

fn require_children(names: Names, states: &States, state: StateId) -> Result<(), String> {
    let children = || names.children(state).filter(|&child| !names.kind(child).is_history());
    let needed = if names.kind(state) == StateKind::Compound { 1 } else { children().count() };
    match children().filter(|child| states.contains(child)).count() {
        found if found == needed => Ok(()),
        found => Err(format!(
            "`{}` would have {found} active children, and needs {needed}",
            names.0.states[state.index()].name
        )),
    }
}

/// The states that `parent` remembers. If its history is shallow, only its child has to be sound.
fn history(names: Names, parent: StateId, paths: &[String]) -> Result<States, String> {
    let has =
        |deep| names.children(parent).any(|child| names.kind(child) == StateKind::History { deep });
    let states = with_ancestors(names, paths, parent)?;
    if parent == StateId::ROOT || !(has(true) || has(false)) {
        return Err(format!("`{}` has no history", names.0.states[parent.index()].name));
    }
    if has(true) {
        require_legal(names, &states)?;
    } else if names.kind(parent) == StateKind::Compound {
        require_children(names, &states, parent)?;
    }
    Ok(states)
}
