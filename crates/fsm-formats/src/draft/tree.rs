//! The states of a draft and how they nest.

use std::ops::Index;

use fsm_chart::{Span, limits};

use crate::{ImportFailure, past_limit};

/// A state in a [`Tree`]. Siblings compare in written order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub(super) usize);

impl Key {
    pub const MACHINE: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Machine,
    State,
    Parallel,
    Final,
    History { deep: bool },
}

impl Kind {
    pub fn is_history(self) -> bool {
        matches!(self, Self::History { .. })
    }
}

pub struct Node {
    pub kind: Kind,
    /// What the source calls it. It may be empty, and need not be a valid name.
    pub title: String,
    /// What the source shows in place of the title.
    pub label: Option<String>,
    pub origin: Span,
    pub parent: Option<Key>,
    /// History states included.
    pub children: Vec<Key>,
}

pub struct Tree {
    nodes: Vec<Node>,
}

impl Index<Key> for Tree {
    type Output = Node;

    fn index(&self, key: Key) -> &Node {
        &self.nodes[key.0]
    }
}

impl Tree {
    pub fn new(title: &str, origin: Span) -> Self {
        let machine = Node {
            kind: Kind::Machine,
            title: title.to_owned(),
            label: None,
            origin,
            parent: None,
            children: Vec::new(),
        };
        Self { nodes: vec![machine] }
    }

    pub fn add(
        &mut self,
        parent: Key,
        kind: Kind,
        title: &str,
        origin: Span,
    ) -> Result<Key, ImportFailure> {
        if self.nodes.len() > limits::STATES {
            let message = "the chart is over the limit of 10,000 states";
            return Err(past_limit(origin, message, "split it into several machines"));
        }
        if self.lineage(parent).count() > limits::NESTING {
            let message = format!("states are nested past the limit of {} levels", limits::NESTING);
            return Err(past_limit(origin, message, "move some of them up beside their parent"));
        }
        let key = Key(self.nodes.len());
        self.nodes.push(Node {
            kind,
            title: title.to_owned(),
            label: None,
            origin,
            parent: Some(parent),
            children: Vec::new(),
        });
        self.nodes[parent.0].children.push(key);
        Ok(key)
    }

    pub fn set_label(&mut self, state: Key, label: &str) {
        self.nodes[state.0].label = Some(label.to_owned());
    }

    /// The machine and every state, each parent before its children.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = Key> + use<> {
        (0..self.nodes.len()).map(Key)
    }

    /// The children that can be active.
    pub fn substates(&self, parent: Key) -> impl Iterator<Item = Key> {
        self[parent].children.iter().copied().filter(|&child| !self[child].kind.is_history())
    }

    /// `state`, its parent, and so on up to the machine.
    pub fn lineage(&self, state: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    pub fn is_within(&self, state: Key, ancestor: Key) -> bool {
        state == ancestor || self.is_below(state, ancestor)
    }

    pub fn is_below(&self, state: Key, ancestor: Key) -> bool {
        self.lineage(state).skip(1).any(|above| above == ancestor)
    }

    /// The way down from the machine to `state`.
    pub fn descent(&self, state: Key) -> Vec<Key> {
        let mut descent: Vec<Key> = self.lineage(state).collect();
        descent.reverse();
        descent
    }

    /// Those of `targets` that can be entered together, in written order of the states. A state gives
    /// way to one inside it, and otherwise to an earlier one.
    pub fn enterable(&self, targets: &[Key]) -> Vec<Key> {
        let mut targets = targets.to_vec();
        targets.sort_unstable();
        targets.dedup();
        targets.sort_by_cached_key(|&target| self.descent(target));
        let mut kept: Vec<Key> = Vec::new();
        for target in targets {
            kept.pop_if(|last| self.is_below(target, *last));
            if kept.last().is_none_or(|&last| self.are_in_different_regions(last, target)) {
                kept.push(target);
            }
        }
        kept
    }

    pub fn are_in_different_regions(&self, a: Key, b: Key) -> bool {
        let mut forks = self.descent(a).into_iter().zip(self.descent(b)).filter(|(a, b)| a != b);
        forks.next().is_some_and(|(a, b)| {
            let in_parallel =
                self[a].parent.is_some_and(|parent| self[parent].kind == Kind::Parallel);
            in_parallel && !self[a].kind.is_history() && !self[b].kind.is_history()
        })
    }
}
