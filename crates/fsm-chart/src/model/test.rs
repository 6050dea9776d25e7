//! What a chart says about itself: its tests, and what must always hold. No machine runs any of it.

use super::{Entry, Expr};
use crate::{Chart, EventId, FnId, Span, StateId, VarId};

/// `always health <= HEALTH;`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invariant {
    /// It holds at the end of each call that leaves this state active.
    pub state: StateId,
    /// It asks the game nothing.
    pub condition: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Test {
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    /// By its place in [`Chart::presets`].
    pub preset: usize,
    /// What is entered in place of the machine's initial states, and the step that says so.
    pub start: Option<(Entry, Span)>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    pub span: Span,
    pub kind: StepKind,
}

/// Its expressions ask the game nothing. `calls(f)` is the [`Param`](super::ExprKind::Param) with the number of `f`.
#[derive(Clone, Debug)]
pub enum StepKind {
    Send(EventId, Vec<Expr>),
    Wait(Expr),
    Advance(Expr),
    Set(VarId, Expr),
    /// What the game answers from now on. An argument that is `None` or missing may be anything.
    Answer {
        function: FnId,
        args: Vec<Option<Expr>>,
        value: Expr,
    },
    Expect(Expr),
}

impl Chart {
    /// The same chart, whose machine begins with `entry`. Every id keeps its meaning.
    pub fn starting_with(&self, entry: &Entry) -> Self {
        let mut chart = Self { program: Default::default(), ..self.clone() };
        chart.states[StateId::ROOT.index()].initial = entry.clone();
        chart
    }
}
