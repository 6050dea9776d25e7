//! What stepping a chart takes: which rows to ask, and how much room at most.

use std::collections::BTreeSet;

use super::{Action, Block, Chart, ExprKind, Queue, Shortcut, Trigger};
use crate::{Deferred, EventId, RowId, Signal, StateId, StateKind};

/// Worked out once for a chart, and shared by all its machines.
#[derive(Clone, Debug)]
pub struct Plan {
    /// By state.
    pub rows: Vec<Sorted>,
    /// By row.
    pub shortcuts: Vec<Shortcut>,
    /// Whether any state has an `update` block or a `for` row.
    pub has_updates: bool,
    /// Whether more than one leaf can be active.
    pub has_regions: bool,
    /// Whether anything is raised, `done` included.
    pub has_inner_queue: bool,
    /// Whether anything is sent with no delay.
    pub has_outer_queue: bool,
    /// The events that are sent with a delay.
    pub delayed: BTreeSet<EventId>,
    /// The states whose `elapsed()` is read.
    pub clocks: BTreeSet<StateId>,
    /// All that a restored machine may have to run at its next call. Sorted.
    pub deferrable: Vec<Deferred>,
    /// The most timers and delayed events that can wait at once.
    pub most_waiting: usize,
    /// The most states that can be active at once.
    pub most_active: usize,
    /// The most values in a payload.
    pub longest_payload: usize,
    /// The most arguments that can have been worked out for calls still to be made.
    pub most_arguments: usize,
}

/// A state's own rows by what they wait for, each list in priority order.
#[derive(Clone, Debug, Default)]
pub struct Sorted {
    /// The `on tick` rows.
    pub tick: Vec<RowId>,
    /// The `when` rows.
    pub when: Vec<RowId>,
    /// The rows with a `for`.
    pub holds: Vec<RowId>,
    /// Whether it has an `update` block.
    pub updates: bool,
    /// The nearest state above that has `on tick` or `when` rows.
    pub above: Option<StateId>,
}

impl Chart {
    #[doc(hidden)]
    #[inline]
    pub fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self))
    }

    /// The most timers that can be armed at once in and below `state`.
    #[doc(hidden)]
    pub fn most_timers(&self, state: StateId) -> usize {
        self.most(state, &|state| self[state].timers.len())
    }

    /// The largest sum of `count` over states that can be active together, in and below `state`.
    fn most(&self, state: StateId, count: &impl Fn(StateId) -> usize) -> usize {
        let below = self[state].children.iter().map(|&child| self.most(child, count));
        let is_parallel = self[state].kind == StateKind::Parallel;
        count(state) + if is_parallel { below.sum() } else { below.max().unwrap_or(0) }
    }
}

impl Plan {
    fn new(chart: &Chart) -> Self {
        let (mut delayed, mut queues, mut most_arguments) = (BTreeSet::new(), Vec::new(), 0);
        let mut note = |action: &Action| match action {
            Action::Delay(event, ..) => _ = delayed.insert(*event),
            Action::Post(queue, ..) if !queues.contains(queue) => queues.push(*queue),
            _ => {}
        };
        chart.blocks().for_each(|block| block.visit(&mut note));
        chart.visit_exprs(&mut |expr| {
            let mut arguments = 0;
            if matches!(expr.kind, ExprKind::Call(..)) {
                expr.visit(&mut |part| arguments += usize::from(!std::ptr::eq(part, expr)));
            }
            most_arguments = most_arguments.max(arguments);
        });
        let longest_payload = chart.events.iter().map(|it| it.params.len()).max().unwrap_or(0);
        let longest_call = chart.functions.iter().map(|it| it.params.len()).max().unwrap_or(0);
        let rows = sorted(chart);
        Self {
            has_updates: rows.iter().any(|own| own.updates || !own.holds.is_empty()),
            shortcuts: chart.rows.iter().map(|row| Shortcut::new(chart, row)).collect(),
            rows,
            has_regions: chart.regions().nth(1).is_some(),
            has_inner_queue: queues.contains(&Queue::Inner)
                || chart.state_ids().any(|state| chart.awaits_done(state)),
            has_outer_queue: queues.contains(&Queue::Outer),
            most_waiting: chart.most_timers(StateId::ROOT)
                + if delayed.is_empty() { 0 } else { chart.capacity },
            delayed,
            clocks: clocks(chart),
            deferrable: deferrable(chart),
            most_active: chart.most(StateId::ROOT, &|_| 1),
            longest_payload,
            most_arguments: most_arguments + longest_payload.max(longest_call),
        }
    }
}

fn clocks(chart: &Chart) -> BTreeSet<StateId> {
    let mut read = BTreeSet::new();
    chart.visit_exprs(&mut |expr| {
        if let ExprKind::Elapsed(state) = expr.kind {
            read.insert(state);
        }
    });
    read
}

/// Constant start values and delays need no host, so a migration sets them at once.
fn deferrable(chart: &Chart) -> Vec<Deferred> {
    let has_code = |block: &Block| !block.actions.is_empty();
    let mut all = Vec::new();
    for (id, state) in chart.state_ids().zip(&chart.states) {
        let vars = state.vars.iter().filter(|&&var| chart[var].start.constant().is_none());
        let timers = state.timers.iter().filter(|&&timer| chart[timer].fixed_ticks().is_none());
        let enters = has_code(&state.enter) || state.kind == StateKind::Final;
        all.extend(has_code(&state.exit).then_some(Deferred::Exit(id)));
        all.extend(enters.then_some(Deferred::Enter(id)));
        all.extend(has_code(&state.initial.block).then_some(Deferred::Initial(id)));
        all.extend(vars.copied().map(Deferred::Var).chain(timers.copied().map(Deferred::Timer)));
    }
    all.sort_unstable();
    all
}

fn sorted(chart: &Chart) -> Vec<Sorted> {
    let mut all: Vec<Sorted> = Vec::with_capacity(chart.states.len());
    for state in &chart.states {
        let own = |is_it: &dyn Fn(RowId) -> bool| {
            state.rows.iter().copied().filter(|&row| is_it(row)).collect()
        };
        let above = state.parent.and_then(|parent| match &all[parent.index()] {
            idle if idle.tick.is_empty() && idle.when.is_empty() => idle.above,
            _ => Some(parent),
        });
        all.push(Sorted {
            tick: own(&|row| chart[row].trigger.takes(Some(Signal::Tick))),
            when: own(&|row| chart[row].trigger == Trigger::When),
            holds: own(&|row| chart[row].hold.is_some()),
            updates: !state.update.actions.is_empty(),
            above,
        });
    }
    all
}
