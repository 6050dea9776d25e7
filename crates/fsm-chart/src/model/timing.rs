//! Choosing by score, holding events, and keeping a state's time while it is left.

use std::collections::BTreeSet;

use super::{Chart, Expr, ExprKind, Row};
use crate::{EventId, Occasion, RowId, Span, StateId, TimerId, Type, VarId};

/// A state's `choose`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// Its children that have a score, in written order.
    pub candidates: Vec<Candidate>,
    /// For `choose random`.
    pub roll: Option<Expr>,
    /// For `every`.
    pub timer: Option<TimerId>,
    pub margin: Option<Expr>,
    /// Where all that follows the keyword is written.
    pub span: Span,
}

/// A child with a `score`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    pub state: StateId,
    pub score: Expr,
    pub condition: Option<Expr>,
    /// Holds its score at the last choice.
    pub var: VarId,
    /// Holds whether it has failed since the last choice of another kind, if it can fail.
    pub has_failed: Option<VarId>,
}

/// The slot of an event that some state buffers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slot {
    pub is_held: VarId,
    /// Above 0, and higher than that of each event which was held before it.
    pub rank: VarId,
    pub payload: Vec<VarId>,
    /// Drops it, if any `buffer` of it has a `for`.
    pub timer: Option<TimerId>,
}

/// What a transition that nobody wrote as one stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Implied {
    /// A `buffer`, for one of its events.
    Buffer(EventId),
    /// A `choose` that moves on from a child. Its target is the state that chooses.
    Choice(Occasion),
}

/// Something that runs with a state's time, and that `history keep` keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// A state's `elapsed()`.
    Clock(StateId),
    /// The count of a `for`.
    Count(RowId),
    /// What is kept is the ticks left, or 0 if it is spent. Below 0 it starts afresh.
    Timer(TimerId),
}

/// What a call knows of the step that it is taking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepValue {
    /// `dt_ticks()`
    Ticks,
    /// By how many ticks the timer that is firing is late.
    Lag,
    /// `resumed()`
    IsResumed,
}

impl Chart {
    /// The transitions that are written as such. The [implied](Implied) ones follow them.
    pub fn written_rows(&self) -> &[Row] {
        &self.rows[..self.rows.partition_point(|row| row.implied.is_none())]
    }

    /// The id of each of [`written_rows`](Self::written_rows).
    pub fn written_row_ids(&self) -> impl DoubleEndedIterator<Item = RowId> + Clone + use<> {
        (0..self.written_rows().len()).map(RowId::at)
    }

    /// The written transitions of `state`, and then the implied ones.
    pub fn all_rows_of(&self, state: StateId) -> impl Iterator<Item = RowId> + Clone + '_ {
        self[state].rows.iter().chain(&self[state].implied_rows).copied()
    }

    /// The transitions that `leaf` asks, in order: those with priority from the outermost state, and then
    /// the others from the innermost.
    pub fn rows_asked_by(&self, leaf: StateId) -> Vec<RowId> {
        let lineage = Vec::from_iter(self.lineage(leaf));
        let of = |&state: &StateId| self.all_rows_of(state);
        let first = lineage.iter().rev().flat_map(of).filter(|&row| self[row].is_priority);
        first.chain(lineage.iter().flat_map(of).filter(|&row| !self[row].is_priority)).collect()
    }

    /// Whether `state` has a `history keep`.
    pub fn has_keeping_history(&self, state: StateId) -> bool {
        state != StateId::ROOT && self[state].histories.iter().any(|&it| self[it].keeps)
    }

    /// Whether `state` can be resumed by a `history keep` of its own or above it.
    pub fn is_kept(&self, state: StateId) -> bool {
        self.lineage(state).any(|above| self.has_keeping_history(above))
    }

    /// The states whose `elapsed()` is read.
    pub(crate) fn clocks(&self) -> BTreeSet<StateId> {
        let mut clocks = BTreeSet::new();
        self.visit_exprs(&mut |expr| {
            if let ExprKind::Elapsed(state) = expr.kind {
                clocks.insert(state);
            }
        });
        clocks
    }

    /// The events that some state buffers.
    pub fn slots(&self) -> impl Iterator<Item = (EventId, &Slot)> + Clone {
        self.event_ids().filter_map(|event| Some((event, self[event].slot.as_ref()?)))
    }

    /// What `timer` is for, unless it is behind an `after`.
    pub fn implied_by_timer(&self, timer: TimerId) -> Option<Implied> {
        self[*self[timer].rows.first()?].implied
    }
}

impl From<StepValue> for Expr {
    fn from(value: StepValue) -> Self {
        let ty = if value == StepValue::IsResumed { Type::Bool } else { Type::I32 };
        Self { ty, kind: ExprKind::Step(value) }
    }
}
