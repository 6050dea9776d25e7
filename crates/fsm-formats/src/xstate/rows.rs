//! Transitions as rows, and the events that they wait for.

use std::collections::{BTreeSet, HashMap};

use super::Importer;
use super::actions::Builtin;
use super::config::{Config, is_wildcard};
use super::transition::{ACTOR_DONE, ACTOR_ERROR, Cause, STATE_DONE, Transition, after_any};
use super::value::Json;
use crate::ImportFailure;
use crate::draft::{Action, Entry, Key, Kind, Row, Trigger, matching};

fn outcome(service: &str, is_error: bool) -> String {
    format!("{service}_{}", if is_error { "error" } else { "done" })
}

impl<'a> Importer<'a> {
    /// The event that a transition of `state` waits for, if it is one that the chart must declare.
    /// A partial wildcard has one of its own, to stand for those that the config never names.
    fn event(&self, state: Key, cause: Cause) -> Option<String> {
        match cause {
            Cause::Event("*") | Cause::Always => None,
            Cause::After(delay) => self.timer_event(state, delay),
            Cause::Done => self.done_event(state),
            _ if let Some(done) = self.done_state(cause) => self.done_event(done),
            Cause::Event(event) => {
                let done = after_any(event, ACTOR_DONE).map(|id| outcome(id, false));
                let error = after_any(event, ACTOR_ERROR).map(|id| outcome(id, true));
                let name = || event.strip_suffix(".*").unwrap_or(event).to_owned();
                Some(done.or(error).filter(|_| !event.ends_with(".*")).unwrap_or_else(name))
            }
            Cause::Outcome { invoke, is_error } => {
                Some(outcome(&self.outline.services[&state][invoke], is_error))
            }
        }
    }

    pub(super) fn declare_events(&mut self, root: &Config) {
        let mut originals = Vec::new();
        let mut backlog = 0;
        let mut delayed: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for &(state, config) in &self.outline.states {
            backlog += usize::from(matches!(config.kind, Kind::Final | Kind::Parallel));
            originals
                .extend(config.transitions.iter().filter_map(|it| self.event(state, it.cause)));
            originals.extend(self.done_event(state));
            backlog += config.delays().filter_map(|it| self.timer_event(state, it)).count();
            for action in config.actions().map(|it| self.implementations.action(it).body) {
                let Some(Builtin::Post { event, id, .. }) = Builtin::read(action) else { continue };
                backlog += 1;
                originals.push(event.to_owned());
                id.map(|id| delayed.entry(id).or_default().insert(event));
            }
        }
        // Only `export` writes a rate, and the `tick` in what it writes is the chart's own.
        let was_exported = root.json.get("meta").is_some_and(|meta| meta.get("rate").is_some());
        let posts_tick = || {
            let mut actions = self.outline.states.iter().flat_map(|(_, config)| config.actions());
            actions.any(|it| matches!(Builtin::read(it), Some(Builtin::Post { event: "tick", .. })))
        };
        let keeps_tick = was_exported && !posts_tick();
        self.events =
            self.draft.declare_events(originals.iter().map(String::as_str).collect(), keeps_tick);
        self.delayed = delayed;
        self.draft.backlog = backlog;
    }

    /// Adds what `transition` becomes. In its state it comes after `earlier`.
    pub(super) fn add_rows(
        &mut self,
        source: Key,
        earlier: &[Transition],
        transition: &'a Transition<'a>,
    ) -> Result<(), ImportFailure> {
        let mut row = self.row(source, transition)?;
        self.keep_inside(source, transition, &mut row);
        self.enter_root_again(source, transition, &mut row)?;
        for &target in &row.entry.targets {
            self.draft.count_target(target, transition.origin)?;
        }
        let parallel = self.lift_to_parallel(source, earlier, transition, &mut row);
        let rows = self.settling(source, transition, row);
        match parallel {
            Some(parallel) => self.lifted.extend(rows.into_iter().map(|row| (parallel, row))),
            None => self.draft[source].rows.extend(rows),
        }
        Ok(())
    }

    fn row(&mut self, source: Key, transition: &'a Transition<'a>) -> Result<Row, ImportFailure> {
        let json = transition.json;
        let mut row = Row::new(self.trigger(source, transition)?, Vec::new(), transition.origin);
        let has_payload = match transition.cause {
            Cause::Event(event) => {
                !is_wildcard(event) && self.done_state(transition.cause).is_none()
            }
            cause => matches!(cause, Cause::Outcome { .. }),
        };
        self.payload = match &row.trigger {
            Trigger::On(event) if has_payload && event != "tick" => {
                Some((event.clone(), Vec::new()))
            }
            _ => None,
        };
        row.guard = self.guard(source, transition)?;
        row.entry = self.entry(source, transition);
        let computed = transition.is_computed().then_some(json);
        row.entry.actions.extend(self.block(transition.actions().iter().chain(computed))?);
        row.reads = self.payload.take().map(|(_, reads)| reads).unwrap_or_default();
        row.is_blocking =
            row.entry.targets.is_empty() && row.entry.actions.is_empty() && row.guard.is_none();
        row.comments.extend(json.get("description").and_then(Json::text).map(str::to_owned));
        for extra in transition.extras() {
            let reason = format!("{:?} has no form in a transition", extra.key);
            row.comments.push(self.draft.lost(&extra.source(), extra.key_span, &reason));
        }
        Ok(row)
    }

    fn trigger(&mut self, source: Key, transition: &Transition) -> Result<Trigger, ImportFailure> {
        let events = match (transition.cause, self.event(source, transition.cause)) {
            (Cause::Always, _) => return Ok(Trigger::When),
            (Cause::After(delay), None) => return Ok(Trigger::After(self.delay(delay))),
            (Cause::Event("*"), _) => "_".to_owned(),
            (_, None) => "done".to_owned(),
            (Cause::Event(written), Some(prefix)) if written.ends_with(".*") => {
                matching(&self.events, &prefix).cloned().collect::<Vec<_>>().join(" | ")
            }
            (_, Some(event)) => {
                if after_any(&event, STATE_DONE).is_some()
                    && self.done_state(transition.cause).is_none()
                    && transition.cause != Cause::Done
                {
                    let message = "there is no state with this id, so nothing sends this event";
                    self.draft.warn(transition.origin, message, "correct the id");
                }
                self.events[&event].clone()
            }
        };
        self.draft.counted(events, transition.origin).map(Trigger::On)
    }

    fn entry(&mut self, source: Key, transition: &Transition) -> Entry {
        let index = &self.outline.index;
        let mut targets = Vec::new();
        for target in &transition.targets {
            let tree = self.draft.tree();
            if let Some(state) = index.target(tree, source, target.path) {
                targets.push(state);
            } else if let Some(state) = index.guess(tree, source, target.path) {
                let path = self.draft.path(Key::MACHINE, state);
                let message =
                    format!("XState would not find this target, which is taken to be `{path}`");
                self.draft.warn(
                    target.origin,
                    message,
                    "check that this is the state that you mean",
                );
                targets.push(state);
            } else {
                targets.push(self.outline.placeholders[target.path]);
            }
        }
        targets.sort_unstable();
        targets.dedup();
        let mut entry = Entry::to(self.draft.tree().enterable(&targets));
        if entry.targets.len() < targets.len() {
            let paths: Vec<&str> = transition.targets.iter().map(|target| target.path).collect();
            let reason = "these targets cannot be active together, so some are left out";
            let comment = self.draft.lost(
                &format!("target: {}", paths.join(", ")),
                transition.origin,
                reason,
            );
            entry.actions.push(Action::Comment(comment));
        }
        entry
    }
}
