//! The names in a chart and how its states nest, whether it is compiled, loaded or known from a save.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::StateId;

/// What something is called, and what it was called before.
#[derive(Clone, Debug)]
pub struct Names<'a> {
    /// Its name.
    pub now: &'a str,
    /// The names and paths in its `#[was(…)]`.
    pub was: Vec<&'a str>,
}

impl<'a> Names<'a> {
    /// With no former name.
    pub fn new(now: &'a str) -> Self {
        Self { now, was: Vec::new() }
    }

    /// Whether it has or had `name`.
    pub fn include(&self, name: &str) -> bool {
        self.now == name || self.was.contains(&name)
    }
}

/// As much of a chart as it takes to [compare](crate::Diff) it with another. Lists are by id.
pub trait Outline {
    /// The names of a state, or of the machine.
    fn names(&self, state: StateId) -> Names<'_>;

    /// `None` for the machine.
    fn parent(&self, state: StateId) -> Option<StateId>;

    /// The last descendant of `state`, or itself.
    fn last(&self, state: StateId) -> StateId;

    /// The variables, each with the state that it belongs to.
    fn vars(&self) -> impl Iterator<Item = (Names<'_>, StateId)>;

    /// The events.
    fn events(&self) -> impl Iterator<Item = Names<'_>>;

    /// The functions that the game supplies.
    fn functions(&self) -> impl Iterator<Item = Names<'_>>;

    /// The enums.
    fn enums(&self) -> impl Iterator<Item = Names<'_>>;

    /// Whether it has every state that shares a name with one that it has.
    fn has_all_namesakes(&self) -> bool {
        true
    }

    /// The machine, then its states in written order.
    fn all_states(&self) -> impl Iterator<Item = StateId> {
        (0..=self.last(StateId::ROOT).0).map(StateId)
    }

    /// The children of `parent`, its history states among them.
    fn below(&self, parent: StateId) -> impl Iterator<Item = StateId> {
        let last = self.last(parent);
        let after = move |state: StateId| (state < last).then(|| StateId(state.0 + 1));
        core::iter::successors(after(parent), move |&child| after(self.last(child)))
    }

    /// `state`, its parent, and so on up to the machine.
    fn above(&self, state: StateId) -> impl Iterator<Item = StateId> {
        core::iter::successors(Some(state), |&state| self.parent(state))
    }

    /// Whether `inner` is `outer` or lies below it.
    fn encloses(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner <= self.last(outer)
    }

    /// The dotted path of `state`. Empty for the machine.
    fn path_of(&self, state: StateId) -> String {
        let in_parent = |parent| self.path_in(parent, self.names(state).now);
        self.parent(state).map_or_else(String::new, in_parent)
    }

    /// The dotted path of something called `name` in `parent`.
    fn path_in(&self, parent: StateId, name: &str) -> String {
        match parent {
            StateId::ROOT => name.into(),
            _ => format!("{}.{name}", self.path_of(parent)),
        }
    }

    /// The state with exactly this dotted path.
    fn find_state(&self, path: &str) -> Option<StateId> {
        let child = |parent, name| self.below(parent).find(|&it| self.names(it).now == name);
        if path.is_empty() {
            Some(StateId::ROOT)
        } else {
            path.split('.').try_fold(StateId::ROOT, child)
        }
    }
}
