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
            Cause::Event("*") | Cause::Always | Cause::After(_) | Cause::Done => None,
            Cause::Event(event) if self.is_own_done(state, event) => None,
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

    fn is_own_done(&self, state: Key, event: &str) -> bool {
        after_any(event, STATE_DONE).and_then(|id| self.outline.index.by_id(id)) == Some(state)
    }

    pub(super) fn declare_events(&mut self, root: &Config) {
        let mut originals = Vec::new();
        let mut backlog = 0;
        let mut delayed: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for &(state, config) in &self.outline.states {
            backlog += usize::from(matches!(config.kind, Kind::Final | Kind::Parallel));
            originals
                .extend(config.transitions.iter().filter_map(|it| self.event(state, it.cause)));
            for action in config.actions() {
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

    pub(super) fn row(
        &mut self,
        source: Key,
        config: &Config,
        transition: &'a Transition<'a>,
    ) -> Result<Row, ImportFailure> {
        let mut row = Row::new(self.trigger(source, transition)?, Vec::new(), transition.origin);
        row.guard = self.guard(source, transition.json)?;
        row.entry = self.entry(source, transition);
        self.keep_inside(source, config, transition, &mut row);
        for &target in &row.entry.targets {
            self.draft.count_target(target, transition.origin)?;
        }
        if row.entry.targets.is_empty() && self.fails_to_hide(source, transition.cause) {
            let message = "in a chart, this does not keep the event from the states around its parallel state";
            self.draft.warn(
                transition.origin,
                message,
                "guard their transitions with `!in(…)` of this state",
            );
        }
        row.entry.actions.extend(self.block(transition.actions())?);
        row.comments
            .extend(transition.json.get("description").and_then(Json::text).map(str::to_owned));
        for extra in transition.extras() {
            let reason = format!("{:?} has no form in a transition", extra.key);
            row.comments.push(self.draft.lost(&extra.source(), extra.key_span, &reason));
        }
        Ok(row)
    }

    /// In XState, an event that one region takes goes no higher. In a chart the other regions still
    /// pass it up, and a row with no target does not pre-empt the row that they find.
    fn fails_to_hide(&self, source: Key, cause: Cause) -> bool {
        let (Cause::Event(event), tree) = (cause, self.draft.tree()) else { return false };
        let above = tree.lineage(source).skip(1);
        let mut around = above.skip_while(|&state| tree[state].kind != Kind::Parallel);
        around.any(|state| {
            self.outline.heard.get(&state).is_some_and(|heard| {
                is_wildcard(event) || heard.contains(event) || heard.contains("*")
            })
        })
    }

    fn trigger(&mut self, source: Key, transition: &Transition) -> Result<Trigger, ImportFailure> {
        let events = match (transition.cause, self.event(source, transition.cause)) {
            (Cause::Always, _) => return Ok(Trigger::When),
            (Cause::After(delay), _) => return Ok(Trigger::After(self.delay(delay))),
            (Cause::Event("*"), _) => "_".to_owned(),
            (_, None) => "done".to_owned(),
            (Cause::Event(written), Some(prefix)) if written.ends_with(".*") => {
                matching(&self.events, &prefix).cloned().collect::<Vec<_>>().join(" | ")
            }
            (_, Some(event)) => {
                if after_any(&event, STATE_DONE).is_some() {
                    let message =
                        "only a state itself hears that it is done, so nothing sends this event";
                    self.draft.warn(
                        transition.origin,
                        message,
                        "raise it in an `on done` transition of that state",
                    );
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

    /// Keeps `row` from leaving its state, if the transition does not.
    fn keep_inside(&self, source: Key, config: &Config, transition: &Transition, row: &mut Row) {
        let tree = self.draft.tree();
        let targets = &mut row.entry.targets;
        let flag = |key| transition.json.get(key).and_then(Json::flag);
        let has_dot = transition.targets.iter().any(|target| target.path.starts_with('.'));
        let is_internal = flag("reenter").map(|it| !it).or(flag("internal"));
        let is_internal = is_internal.unwrap_or(has_dot || !self.reenters_by_default);
        if *targets == [Key::MACHINE] {
            *targets = self.first_states(Key::MACHINE);
        } else if is_internal && *targets == [source] && !self.can_reenter_unseen(source, config) {
            *targets = self.first_states(source);
        }
        row.stays_inside = is_internal
            && source != Key::MACHINE
            && targets.iter().all(|&target| tree.is_below(target, source));
    }

    /// The children that `state` starts in.
    fn first_states(&self, state: Key) -> Vec<Key> {
        let tree = self.draft.tree();
        match &self.draft[state].initial {
            Some(initial) => initial.targets.clone(),
            None if tree[state].kind == Kind::Parallel => tree.substates(state).collect(),
            None => tree.substates(state).take(1).collect(),
        }
    }

    /// Whether leaving and entering `state` does just what staying does. If so, its row keeps its arrow.
    fn can_reenter_unseen(&self, state: Key, config: &Config) -> bool {
        let tree = self.draft.tree();
        let body = &self.draft[state];
        tree[state].kind == Kind::State
            && tree[state].children.is_empty()
            && tree[state].parent.is_some_and(|parent| tree[parent].kind != Kind::Parallel)
            && body.enter.is_empty()
            && body.exit.is_empty()
            && config.json.get("after").is_none_or(Json::is_blank)
    }
}
