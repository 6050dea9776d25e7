//! Which states a transition leaves and enters, where XState's rules are not a chart's.

use super::Importer;
use super::transition::{Cause, Transition};
use super::value::Json;
use crate::ImportFailure;
use crate::draft::{Key, Kind, Row};

impl Importer<'_> {
    /// Keeps `row` from leaving its state, if the transition does not.
    pub(super) fn keep_inside(&self, source: Key, transition: &Transition, row: &mut Row) {
        let tree = self.draft.tree();
        let targets = &mut row.entry.targets;
        let flag = |key| transition.json.get(key).and_then(Json::flag);
        let has_dot = transition.targets.iter().any(|target| target.path.starts_with('.'));
        let is_internal = flag("reenter").map(|it| !it).or(flag("internal"));
        let is_internal = is_internal.unwrap_or(has_dot || !self.reenters_by_default);
        if *targets == [Key::MACHINE] {
            *targets = self.first_states(Key::MACHINE);
            return;
        } else if is_internal && *targets == [source] && !self.can_reenter_unseen(source) {
            *targets = self.first_states(source);
        }
        row.stays_inside = is_internal
            && source != Key::MACHINE
            && targets.iter().all(|&target| tree.is_below(target, source));
    }

    fn targets_root(&self, source: Key, transition: &Transition) -> bool {
        let index = &self.outline.index;
        transition
            .targets
            .iter()
            .any(|it| index.target(self.draft.tree(), source, it.path) == Some(Key::MACHINE))
    }

    /// Whether XState runs the root's `entry` again. A chart never enters its machine twice.
    pub(super) fn enters_root(&self, source: Key, transition: &Transition) -> bool {
        match source {
            Key::MACHINE => transition.reenters() && !transition.targets.is_empty(),
            _ => self.targets_root(source, transition),
        }
    }

    pub(super) fn enter_root_again(
        &mut self,
        source: Key,
        transition: &Transition,
        row: &mut Row,
    ) -> Result<(), ImportFailure> {
        if !self.enters_root(source, transition) {
            return Ok(());
        }
        let heard =
            |state, cause| self.outline.heard_inside.get(&(state, cause)).copied().unwrap_or(0);
        let has_rivals = self
            .draft
            .tree()
            .lineage(source)
            .any(|it| heard(it, transition.cause) > 1 || heard(it, Cause::Event("*")) > 0);
        let root = &self.draft[Key::MACHINE];
        if has_rivals && !(root.enter.is_empty() && root.exit.is_empty()) {
            let message =
                "the root's blocks run among the actions of the other regions, and not around them";
            self.draft.warn(transition.origin, message, "target the root's initial state");
        }
        let root = &self.draft[Key::MACHINE];
        let exit = root.exit.iter().filter(|_| transition.reenters());
        let initial = root
            .initial
            .iter()
            .filter(|_| self.targets_root(source, transition))
            .flat_map(|it| &it.actions);
        row.entry.actions =
            exit.chain(&row.entry.actions).chain(&root.enter).chain(initial).cloned().collect();
        self.draft.count_actions(&row.entry.actions, transition.origin)
    }

    /// Among the regions of a parallel state, XState stays in that state and a chart leaves it. Where that
    /// would show, `row` is made one of that state, which is given back.
    pub(super) fn lift_to_parallel(
        &mut self,
        source: Key,
        earlier: &[Transition],
        transition: &Transition,
        row: &mut Row,
    ) -> Option<Key> {
        let tree = self.draft.tree();
        let targets = Some(&row.entry.targets).filter(|it| !it.is_empty())?;
        if targets.iter().any(|&it| {
            tree[it].kind.is_history()
                && tree[it].parent.is_some_and(|it| tree.is_below(source, it))
        }) {
            let message = "from inside a history's parent, XState goes by what it remembers, and may leave fewer states";
            self.draft.warn(transition.origin, message, "target the state that you mean");
            return None;
        }
        let parallel = tree
            .lineage(source)
            .skip(1)
            .filter(|_| !row.stays_inside)
            .find(|&above| targets.iter().all(|&it| tree.is_below(it, above)));
        let parallel =
            parallel.filter(|&it| tree[it].kind == Kind::Parallel && !self.can_leave_unseen(it))?;

        let heard = |cause| self.outline.heard_inside.get(&(parallel, cause)).copied().unwrap_or(0);
        let is_alone = heard(transition.cause)
            == 1 + earlier.iter().filter(|it| it.cause == transition.cause).count();
        let can_move = match transition.cause {
            Cause::Event(_) | Cause::Outcome { .. } => {
                heard(Cause::Event("*")) == 0 && self.done_state(transition.cause).is_none()
            }
            Cause::Always => true,
            Cause::After(_) | Cause::Done => false,
        };
        if !(is_alone && can_move) {
            let message = format!(
                "XState stays in `{}` on this transition, and a chart leaves and enters it",
                self.draft.name(parallel)
            );
            self.draft.warn(
                transition.origin,
                message,
                "move the transition to that state, with a dot before its target",
            );
            return None;
        }
        row.require(&self.draft.is_in(source));
        row.stays_inside = true;
        Some(parallel)
    }

    fn can_leave_unseen(&self, parallel: Key) -> bool {
        let tree = self.draft.tree();
        let body = &self.draft[parallel];
        body.enter.is_empty()
            && body.exit.is_empty()
            && self.outline.configs[&parallel].delays().next().is_none()
            && tree[parallel].children.iter().all(|&it| !tree[it].kind.is_history())
            && tree[parallel].parent.is_none_or(|it| tree[it].kind != Kind::Parallel)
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
    fn can_reenter_unseen(&self, state: Key) -> bool {
        let tree = self.draft.tree();
        let body = &self.draft[state];
        tree[state].kind == Kind::State
            && tree[state].children.is_empty()
            && tree.lineage(state).all(|it| tree[it].kind != Kind::Parallel)
            && body.enter.is_empty()
            && body.exit.is_empty()
            && self.outline.configs[&state].delays().next().is_none()
    }
}
