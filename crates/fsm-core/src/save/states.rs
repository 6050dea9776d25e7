//! The states of a save that are active or remembered, made into sets that the chart allows.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use fsm_types::outline::Outline;

use super::migration::{Migrator, missing};
use super::{Loss, LossKind, Schema, Work};
use crate::{Deferred, StateId, StateKind};

pub type States = BTreeSet<StateId>;

/// States that can be active together.
#[derive(Default)]
struct Configuration {
    states: States,
    /// The parents and history states whose default targets it takes.
    defaulted: Vec<StateId>,
    /// The parents that were given too many or too few children, and how.
    misfits: Vec<(StateId, String)>,
}

impl<O: Outline, N: Schema> Migrator<'_, O, N> {
    /// What the state `old` has become, unless that can never be active.
    pub(super) fn image(&self, old: StateId) -> Option<StateId> {
        self.diff.state(old).filter(|&state| !self.new.kind(state).is_history())
    }

    /// What the state at `path` has become. Notes any doubt about it, or about a state around it.
    fn recognise(&mut self, path: &str) -> Option<StateId> {
        let (old, new) = (self.old, self.new);
        let state = old.find_state(path)?;
        for above in old.above(state) {
            if let Some((found, rival)) = self.diff.state(above).zip(self.diff.rival_state(above)) {
                self.doubt(
                    "state",
                    &old.path_of(above),
                    new.names(found).now,
                    Some(new.names(rival).now),
                );
            }
        }
        self.image(state)
    }

    fn was_final(&self, old: StateId) -> bool {
        match self.save.version {
            1 => self.image(old).is_some_and(|state| self.new.kind(state) == StateKind::Final),
            _ => self.save.finals.contains(&self.old.path_of(old)),
        }
    }

    pub(super) fn states(&mut self) {
        let save = self.save;
        let old = self.old;
        let new = self.new;
        let leaves = save.active.iter().filter_map(|path| old.find_state(path));
        self.was_active = leaves.flat_map(|leaf| old.above(leaf)).collect();
        let ended_in = self
            .was_active
            .last()
            .copied()
            .filter(|&last| old.parent(last) == Some(StateId::ROOT) && self.was_final(last));

        let mut kept = States::from_iter((!save.is_started()).then_some(StateId::ROOT));
        let mut gone = Vec::new();
        for path in &save.active {
            let state = self.recognise(path).unwrap_or_else(|| {
                let around = old.find_state(path).into_iter().flat_map(|it| old.above(it));
                let outermost = around.take_while(|&it| self.image(it).is_none()).last();
                let nearest =
                    outermost.and_then(|it| self.image(old.parent(it)?)).unwrap_or(StateId::ROOT);
                let path = outermost.map_or_else(|| path.clone(), |it| old.path_of(it));
                gone.push((nearest, missing("state", &path)));
                nearest
            });
            kept.extend(new.above(state));
        }
        if ended_in.is_some() && !gone.is_empty() {
            // To fall back would bring it to life again.
            kept.clear();
            gone.drain(..).for_each(|(_, cause)| self.lose(Loss::removed(cause)));
        }
        let may_add = self.is_edited || !save.is_started() || !gone.is_empty();
        let Configuration { states, defaulted, misfits } = match kept.is_empty() {
            true => Configuration::default(),
            false => self.complete(StateId::ROOT, &kept, may_add),
        };
        self.active = states;
        self.out.snapshot.active.extend(&self.active);
        for (parent, cause) in gone.into_iter().chain(misfits) {
            self.lose(Loss {
                kind: LossKind::FellBack,
                cause,
                fallback: Some(self.show_inside(parent)),
            });
        }

        // An ended machine has left all its states, unless it still has work to do before it ends.
        let has_left_all = ended_in.is_some() && save.deferred.is_empty();
        self.is_over =
            self.active.last().is_none_or(|&last| has_left_all && new.ends_machine(last));
        if !self.is_over {
            self.cross_over(has_left_all);
            defaulted.into_iter().for_each(|state| self.defer(Deferred::Initial(state)));
        }
    }

    /// Sorts the states into those that it stays in, leaves and enters.
    fn cross_over(&mut self, has_left_all: bool) {
        for state in self.was_active.clone().into_iter().filter(|_| !has_left_all) {
            let is_same_kind =
                |&it: &StateId| (self.new.kind(it) == StateKind::Final) == self.was_final(state);
            // To cancel a task is to leave its state.
            let image = self.image(state).filter(|_| !self.loses_task(state));
            match image.filter(|it| self.active.contains(it)).filter(is_same_kind) {
                Some(image) => _ = self.stays.insert(state, image),
                None if self.is_deferred(Work::Enter, &self.old.path_of(state)) => {}
                None => self.out.left.push(state),
            }
        }
        let stays = States::from_iter(self.stays.values().copied());
        self.out.entered.extend(self.active.difference(&stays));
        self.out.snapshot.deferred.extend(self.out.entered.iter().copied().map(Deferred::Enter));

        for (work, path) in &self.save.deferred {
            let Some(state) = self.old.find_state(path).and_then(|it| self.diff.state(it)) else {
                continue;
            };
            let is_history = self.new.kind(state).is_history();
            let owner = self.new.parent(state).filter(|_| is_history).unwrap_or(state);
            match work {
                Work::Exit => self.defer(Deferred::Exit(state)),
                Work::Enter if self.active.contains(&state) => self.defer(Deferred::Enter(state)),
                Work::Initial if self.active.contains(&owner) => {
                    self.defer(Deferred::Initial(state));
                }
                _ => {}
            }
        }
    }

    /// Where the machine is inside `parent`, in words.
    fn show_inside(&self, parent: StateId) -> String {
        let new = self.new;
        let is_leaf_below =
            |&&it: &&StateId| it != parent && new.encloses(parent, it) && new.kind(it).is_leaf();
        // Each use of a behaviour has states of the same names, so a name alone is not enough.
        let prefix = format!("{}.", new.path_of(parent));
        let below = |path: String| path.strip_prefix(&prefix).unwrap_or(&path).into();
        let leaves: Vec<String> =
            self.active.iter().filter(is_leaf_below).map(|&it| below(new.path_of(it))).collect();
        match leaves.is_empty() {
            true => format!("`{}`", new.title(parent)),
            false => format!("`{}` in `{}`", leaves.join("` and `"), new.title(parent)),
        }
    }

    pub(super) fn histories(&mut self) {
        let new = self.new;
        for (path, remembered) in &self.save.history {
            let Some((parent, kept)) = self.remembered(path, remembered) else { continue };
            // The machine is left only when it ends, so its own history never remembers.
            if parent == StateId::ROOT {
                continue;
            }
            let is_taken = self.out.snapshot.remembered.iter().any(|it| it.0 == parent);
            if !is_taken && kept.iter().any(|&it| it != parent && new.encloses(parent, it)) {
                let may_add = self.is_edited || !new.has_deep_history(parent);
                let Configuration { states, misfits, .. } = self.complete(parent, &kept, may_add);
                self.out
                    .snapshot
                    .remembered
                    .extend(states.into_iter().map(|state| (parent, state)));
                misfits.into_iter().for_each(|(_, cause)| self.lose(Loss::removed(cause)));
            }
        }
    }

    /// The state that now has the history of the one at `path`, if any has, and what it remembers.
    fn remembered(&mut self, path: &str, paths: &[String]) -> Option<(StateId, States)> {
        let new = self.new;
        let parent = self.recognise(path).filter(|&it| new.has_history(it));
        if parent.is_none() && !self.is_edited {
            return self.keep(Err(format!("`{path}` has no history")));
        }
        let mut states = Vec::new();
        for inner in paths {
            if !super::is_within(inner, path) {
                return self.keep(Err(format!("`{inner}` is not inside `{path}`")));
            }
            match self.recognise(inner) {
                Some(state) => states.push(state),
                None if parent.is_some() => self.lose(Loss::removed(missing("state", inner))),
                None => {}
            }
        }
        // The history may have gone with its states into a new parent, or out of one that is gone.
        let is_heir = |&it: &StateId| {
            let old = self.diff.old_state(it).map(|old| self.old.path_of(old));
            new.has_history(it) && old.is_none_or(|old| !self.save.history.contains_key(&old))
        };
        let heir = || new.above(*states.first()?).skip(1).find(is_heir);
        Some((parent.or_else(heir)?, states.iter().flat_map(|&state| new.above(state)).collect()))
    }

    /// States at and below `top`: as many of `kept` as can be active together, and initial states where
    /// it has none. Unless it `may_add` those, each is a misfit.
    fn complete(&self, top: StateId, kept: &States, may_add: bool) -> Configuration {
        let new = self.new;
        let mut out = Configuration::default();
        let mut defaults = States::new();
        let mut pending = Vec::from([top]);
        while let Some(state) = pending.pop() {
            out.states.insert(state);
            let children = Vec::from_iter(new.children(state));
            let among = |set: &States| children.iter().copied().find(|it| set.contains(it));
            if !children.is_empty() && among(kept).or(among(&defaults)).is_none() {
                self.take_defaults(state, &mut defaults, &mut out.defaulted);
            }
            let chosen = match new.kind(state) {
                StateKind::Parallel => children.clone(),
                _ => Vec::from_iter(among(kept).or(among(&defaults)).or(children.first().copied())),
            };
            let found = children.iter().filter(|it| kept.contains(it)).count();
            let needed = chosen.len();
            if found > needed || (found < needed && !may_add) {
                let title = new.title(state);
                let cause =
                    format!("`{title}` would have {found} active children, and needs {needed}");
                out.misfits.push((state, cause));
            }
            pending.extend(chosen);
        }
        out
    }

    /// Adds where entering `state` leads, by way of the default of any history that it names.
    fn take_defaults(&self, state: StateId, defaults: &mut States, defaulted: &mut Vec<StateId>) {
        let mut pending = Vec::from([state]);
        while let Some(next) = pending.pop() {
            if next == state || self.new.kind(next).is_history() {
                defaulted.push(next);
                pending.extend(self.new.initial(next));
            } else {
                defaults.extend(self.new.above(next));
            }
        }
    }
}
