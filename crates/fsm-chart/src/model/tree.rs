//! Questions about how states nest.

use super::{Block, Chart, Decl, Entry, State};
use crate::{StateId, StateKind};

impl Chart {
    /// Adds an empty state as the last descendant of `parent`.
    pub(crate) fn add_state(
        &mut self,
        decl: Decl,
        kind: StateKind,
        parent: Option<StateId>,
    ) -> StateId {
        let id = StateId::at(self.states.len());
        self.states.push(State {
            decl,
            kind,
            parent,
            last: id,
            depth: parent.map_or(0, |parent| self[parent].depth + 1),
            children: Vec::new(),
            histories: Vec::new(),
            initial: Entry::default(),
            enter: Block::default(),
            exit: Block::default(),
            update: Block::default(),
            layers: Default::default(),
            behaviour: None,
            owner: None,
            task: None,
            is_failure: false,
            params: Vec::new(),
            rows: Vec::new(),
            implied_rows: Vec::new(),
            choice: None,
            rules: Vec::new(),
            keeps: false,
            kept: Vec::new(),
            timers: Vec::new(),
            vars: Vec::new(),
            position: None,
            appearance: Default::default(),
        });
        if let Some(State { children, histories, .. }) =
            parent.map(|it| &mut self.states[it.index()])
        {
            if kind.is_history() { histories } else { children }.push(id);
        }
        let mut above = parent;
        while let Some(state) = above.map(|it| &mut self.states[it.index()]) {
            state.last = id;
            above = state.parent;
        }
        id
    }

    /// The state below which a transition that leaves `source` exits everything.
    pub(crate) fn domain(&self, source: StateId, targets: &[StateId]) -> Option<StateId> {
        let ends = [*targets.first()?, *targets.last()?];
        let holds_all = |&above: &StateId| {
            self[above].kind == StateKind::Compound
                && ends.iter().all(|&it| self.is_below(it, above))
        };
        Some(self.lineage(source).skip(1).find(holds_all).unwrap_or(StateId::ROOT))
    }

    /// `state`, its parent, and so on up to the machine.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// `state` and everything below it, in written order.
    pub fn subtree(
        &self,
        state: StateId,
    ) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        (state.0..=self[state].last.0).map(StateId)
    }

    /// The children of `state`, and then its history states.
    pub fn substates(&self, state: StateId) -> impl Iterator<Item = StateId> + '_ {
        self[state].children.iter().chain(&self[state].histories).copied()
    }

    /// Whether `state` has any children or history states.
    pub fn has_substates(&self, state: StateId) -> bool {
        self[state].last != state
    }

    /// Whether `inner` is `outer` or lies below it.
    pub fn is_within(&self, inner: StateId, outer: StateId) -> bool {
        outer <= inner && inner <= self[outer].last
    }

    /// Whether `inner` lies below `outer`.
    pub fn is_below(&self, inner: StateId, outer: StateId) -> bool {
        inner != outer && self.is_within(inner, outer)
    }

    /// Whether `state` is a child of a parallel state.
    pub fn is_region(&self, state: StateId) -> bool {
        !self[state].kind.is_history()
            && self[state].parent.is_some_and(|parent| self[parent].kind == StateKind::Parallel)
    }

    /// The nearest region at or above `state`, else the machine.
    pub fn region_of(&self, state: StateId) -> StateId {
        self.lineage(state).find(|&above| self.is_region(above)).unwrap_or(StateId::ROOT)
    }

    /// The machine, then every region. At most one line of states is active in each.
    pub fn regions(&self) -> impl Iterator<Item = StateId> + '_ {
        self.state_ids().filter(|&state| state == StateId::ROOT || self.is_region(state))
    }

    /// Whether entering `state` ends the machine.
    pub fn ends_machine(&self, state: StateId) -> bool {
        self[state].kind == StateKind::Final && self[state].parent == Some(StateId::ROOT)
    }

    /// The child of `ancestor` that `state` is or lies below.
    pub fn child_toward(&self, ancestor: StateId, state: StateId) -> StateId {
        self.lineage(state).find(|&above| self[above].parent == Some(ancestor)).unwrap_or(state)
    }

    /// The deepest state that both `a` and `b` are within.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.lineage(a).find(|&above| self.is_within(b, above)).unwrap_or(StateId::ROOT)
    }

    /// One step down from `state` toward `targets`, which lie below it in written order.
    ///
    /// Gives each child to enter, with the targets that lie below that child. That is one child,
    /// perhaps a history state, or else every region of a parallel state.
    pub fn descend<'a>(
        &'a self,
        state: StateId,
        mut targets: &'a [StateId],
    ) -> impl Iterator<Item = (StateId, &'a [StateId])> + 'a {
        let toward = targets.first().map(|&target| self.child_toward(state, target));
        let is_history = toward.is_some_and(|child| self[child].kind.is_history());
        let (one, regions) = match self[state].kind {
            StateKind::Parallel if !is_history => (None, &self[state].children[..]),
            _ => (toward, &[][..]),
        };
        one.into_iter().chain(regions.iter().copied()).map(move |child| {
            let (within, later) =
                targets.split_at(targets.partition_point(|&t| t <= self[child].last));
            targets = later;
            (child, within.strip_prefix(&[child]).unwrap_or(within))
        })
    }

    /// The states that entering the final state `reached` may make done, innermost first: its parent,
    /// which is done at once, then each parallel state directly around that.
    pub fn completed_by(&self, reached: StateId) -> impl Iterator<Item = StateId> + '_ {
        let parent =
            self[reached].parent.filter(|&it| it != StateId::ROOT && !self[reached].is_failure);
        parent.into_iter().flat_map(|parent| self.completed_with(parent))
    }

    /// `state`, then each parallel state directly around it: those that may be done when it is.
    pub fn completed_with(&self, state: StateId) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(Some(state), |&state| {
            self[state].parent.filter(|_| self.is_region(state))
        })
    }
}
