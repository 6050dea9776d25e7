//! The events that XState sends itself, when a timer runs out or a state is done.
//!
//! In a chart only that state hears them. Where another could in XState, they become declared events.

use std::collections::{HashMap, HashSet};

use super::Importer;
use super::config::Config;
use super::transition::{Cause, STATE_DONE, after_any};
use crate::ImportFailure;
use crate::draft::{Action, Key, Kind};

/// With more, no time is spent on finding which of them could hear what.
const MAX_WILDCARDS: usize = 64;

/// The states for which that is so.
#[derive(Default)]
pub struct OwnEvents {
    timers: HashSet<Key>,
    done: HashSet<Key>,
}

impl<'a> Importer<'a> {
    pub(super) fn find_own_events(&mut self) {
        let tree = self.draft.tree();
        let transitions = || {
            self.outline
                .states
                .iter()
                .flat_map(|&(state, config)| config.transitions.iter().map(move |it| (state, it)))
        };
        let hears_all = |cause| matches!(cause, Cause::Event(it) if it == "*" || it.starts_with("xstate.") && it.ends_with(".*"));
        let wildcards = transitions().filter(|(_, it)| hears_all(it.cause)).map(|(state, _)| state);
        let has_wildcard = wildcards.clone().next().is_some();
        let wildcards =
            Vec::from_iter(wildcards.chain(self.settled.as_ref().map(|_| Key::MACHINE)));
        let is_overheard = |state: Key, is_taken: bool| {
            wildcards.len() > MAX_WILDCARDS
                || wildcards.iter().any(|&other| {
                    tree.is_below(other, state)
                        || tree.are_in_different_regions(other, state)
                        || !is_taken && tree.is_within(state, other)
                })
        };
        let listened_to = transitions()
            .filter_map(|(state, it)| self.done_state(it.cause).filter(|&it| it != state));
        let mut found = OwnEvents { timers: HashSet::new(), done: listened_to.collect() };
        if transitions().any(|(state, it)| self.enters_root(state, it)) {
            found.timers.insert(Key::MACHINE);
        }
        for &(state, config) in &self.outline.states {
            let is_taken =
                |cause| config.transitions.iter().any(|it| it.cause == cause && !it.is_guarded());
            if config.delays().any(|delay| is_overheard(state, is_taken(Cause::After(delay)))) {
                found.timers.insert(state);
            }
            let is_awaited = config
                .transitions
                .iter()
                .any(|it| it.cause == Cause::Done || self.done_state(it.cause) == Some(state));
            // A region's own must come before that of its parallel state.
            let mut parallels =
                tree.lineage(state).skip(1).take_while(|&it| tree[it].kind == Kind::Parallel);
            let needs_order = parallels.any(|it| found.done.contains(&it));
            let can_be_done = !self.is_final(state)
                && state != self.outline.index.root
                && self.done_test(state).is_some();
            // It may wait in the queue until the machine is anywhere else.
            if can_be_done
                && (has_wildcard
                    || is_overheard(state, is_taken(Cause::Done))
                    || is_awaited && (needs_order || self.has_final_region(state)))
            {
                found.done.insert(state);
            }
        }
        self.own_events = found;
    }

    /// The state whose being done `cause` names as an event.
    pub(super) fn done_state(&self, cause: Cause) -> Option<Key> {
        let Cause::Event(event) = cause else { return None };
        self.outline.index.by_id(after_any(event, STATE_DONE)?)
    }

    pub(super) fn done_test(&self, state: Key) -> Option<String> {
        self.draft.done_test(state, &|it| self.is_final(it))
    }

    fn is_final(&self, state: Key) -> bool {
        self.outline.finals.contains(&state)
    }

    /// A chart's region cannot be final, so it is a plain state there.
    fn has_final_region(&self, state: Key) -> bool {
        let tree = self.draft.tree();
        tree[state].kind == Kind::Parallel
            && tree.substates(state).any(|it| self.is_final(it) || self.has_final_region(it))
    }

    pub(super) fn timer_event(&self, state: Key, delay: &str) -> Option<String> {
        let is_event = self.own_events.timers.contains(&state);
        is_event.then(|| format!("xstate.after.{delay}.{}", self.draft.path(Key::MACHINE, state)))
    }

    pub(super) fn done_event(&self, state: Key) -> Option<String> {
        let is_event = self.own_events.done.contains(&state);
        is_event.then(|| format!("{}{}", STATE_DONE[0], self.draft.path(Key::MACHINE, state)))
    }

    pub(super) fn arm_timers(&mut self, state: Key, config: &Config) {
        for delay in config.delays() {
            let Some(event) = self.timer_event(state, delay).map(|it| self.events[&it].clone())
            else {
                return;
            };
            let send = format!("send {event} after {}", self.delay(delay));
            self.draft[state].enter.push(Action::Statement(send));
            self.draft[state].exit.push(Action::Statement(format!("cancel {event}")));
        }
    }

    pub(super) fn announce_completions(&mut self) -> Result<(), ImportFailure> {
        let event = |&state: &Key| Some((state, self.events[&self.done_event(state)?].clone()));
        let events =
            HashMap::<Key, String>::from_iter(self.own_events.done.iter().filter_map(event));
        let is_final = |state| self.outline.finals.contains(&state);
        for &last in &self.outline.finals {
            self.draft
                .announce_completions(last, &is_final, |state| events.get(&state).cloned())?;
        }
        Ok(())
    }
}
