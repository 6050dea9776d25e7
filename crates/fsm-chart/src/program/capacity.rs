//! The room that a machine needs, so that stepping never allocates.

use std::collections::BTreeSet;

use crate::model::{Action, ExprKind, Queue};
use crate::{Chart, EventId, StateId, StateKind};

/// The most of each thing that a machine can hold at once.
#[derive(Clone, Debug)]
pub struct Capacity {
    /// Raised events and `done`s. 0 if the chart has none.
    pub inner_queue: usize,
    /// Events sent with no delay. 0 if the chart has none.
    pub outer_queue: usize,
    /// Timers and delayed events.
    pub agenda: usize,
    /// The events that are sent with a delay.
    pub delayed: BTreeSet<EventId>,
    pub active: usize,
    /// Values in one payload.
    pub payload: usize,
    /// Arguments that have been worked out for calls still to be made.
    pub arguments: usize,
    /// Values for the arguments of states, that one transition gives.
    pub state_arguments: usize,
}

impl Capacity {
    pub(super) fn of(chart: &Chart) -> Self {
        let mut delayed = BTreeSet::new();
        let mut raises =
            chart.state_ids().any(|state| chart.awaits_done(state) || chart.can_fail(state));
        let mut sends = false;
        for block in chart.blocks() {
            block.visit(&mut |action| match action {
                Action::Delay(event, ..) => _ = delayed.insert(*event),
                Action::Post(Queue::Inner, ..) => raises = true,
                Action::Post(Queue::Outer, ..) => sends = true,
                _ => {}
            });
        }
        let mut nested_arguments = 0;
        chart.visit_exprs(&mut |expr| {
            if matches!(expr.kind, ExprKind::Call(..)) {
                let mut parts = 0;
                expr.visit(&mut |_| parts += 1);
                nested_arguments = nested_arguments.max(parts - 1);
            }
        });
        let payload = chart.events.iter().map(|it| it.params.len()).max().unwrap_or(0);
        let longest_call = chart.functions.iter().map(|it| it.params.len()).max().unwrap_or(0);
        let queue = |is_used| if is_used { chart.capacity } else { 0 };
        Self {
            inner_queue: queue(raises),
            outer_queue: queue(sends),
            agenda: max_timers(chart, StateId::ROOT)
                + queue(!delayed.is_empty())
                + chart.slots().filter(|it| it.1.timer.is_some()).count(),
            delayed,
            active: max_sum(chart, StateId::ROOT, &|_| 1),
            payload,
            arguments: nested_arguments + payload.max(longest_call),
            state_arguments: chart.rows.iter().map(|row| row.arguments.len()).max().unwrap_or(0),
        }
    }
}

/// The most timers that can run at once in and below `state`.
pub fn max_timers(chart: &Chart, state: StateId) -> usize {
    max_sum(chart, state, &|state| chart[state].timers.len())
}

/// The largest sum of `count` over states that can be active together, in and below `state`.
fn max_sum(chart: &Chart, state: StateId, count: &impl Fn(StateId) -> usize) -> usize {
    let below = chart[state].children.iter().map(|&child| max_sum(chart, child, count));
    let is_parallel = chart[state].kind == StateKind::Parallel;
    count(state) + if is_parallel { below.sum() } else { below.max().unwrap_or(0) }
}
