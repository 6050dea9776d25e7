//! `preempted`: a transition that waits for longer than its state ever lasts.

use super::shadowed::{bound, conditions};
use super::{Lint, sound};
use crate::check::{Checked, count};
use crate::model::{Chart, Comparison, Expr, ExprKind, Row, Trigger};
use crate::{Diagnostic, RowId, Signal, StateId, TimerId, Value};

/// A point in the life of a state, counted from its entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    ticks: i32,
    phase: Phase,
}

/// The parts of a tick, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Tick,
    /// `when` transitions and events.
    Settle,
    /// Timers that are due together fire in the order they were armed: a parent's first.
    Timer {
        depth: usize,
        timer: TimerId,
    },
}

/// The moment by which a state is sure to be left, and the transition that sees to it.
type Deadline = (Moment, RowId);

/// A timer that loses to a shorter one of its own state counts as `shadowed`.
pub(super) fn find(checked: &Checked) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let mut deadlines: Vec<Option<Deadline>> = Vec::new();
    // A `priority when` can bring any other transition forward, to before the tick is offered.
    let is_in_order = !chart.rows.iter().any(|row| row.is_priority && row.trigger == Trigger::When);
    let mut found = Vec::new();
    for state in chart.state_ids() {
        let by_timer = timer_deadline(checked, state);
        let by_others = [Some(Signal::Tick), None]
            .map(|it| polled_deadline(checked, state, it).filter(|_| is_in_order));
        // A state is entered no sooner than its parent, and left no later.
        let inherited = chart[state].parent.and_then(|parent| deadlines[parent.index()]);
        let deadline = by_others.into_iter().chain([by_timer, inherited]).flatten().min();
        // A state that is resumed goes on counting, with any timer that left it spent.
        if chart.is_kept(state) {
            deadlines.push(None);
            continue;
        }
        deadlines.push(deadline);
        for (_, row) in sound(checked, chart[state].rows.iter().copied()) {
            let delay = timer_of(row).and_then(|timer| chart[timer].fixed_ticks());
            if let Some(shorter) = by_timer.filter(|(by, _)| Some(by.ticks) < delay) {
                found.push(warning(chart, Lint::Shadowed, row, shorter));
            } else if let Some(sooner) = deadline.filter(|&(by, _)| by < earliest(chart, row)) {
                found.push(warning(chart, Lint::Preempted, row, sooner));
            }
        }
    }
    found
}

fn timer_of(row: &Row) -> Option<TimerId> {
    let &[Signal::Timer(timer)] = row.trigger.signals() else { return None };
    Some(timer)
}

/// `row` cannot fire before this.
fn earliest(chart: &Chart, row: &Row) -> Moment {
    if let Some(timer) = timer_of(row) {
        let phase = Phase::Timer { depth: chart[row.source].depth, timer };
        return Moment { ticks: chart[timer].fixed_ticks().unwrap_or(1), phase };
    }
    let waits = row.guard.iter().flat_map(conditions).filter_map(min_elapsed);
    let waited = waits.max().unwrap_or(0).max(0);
    let held = match row.hold.as_ref().and_then(Expr::constant) {
        Some(Value::I32(ticks)) => ticks.max(1),
        _ => 1,
    };
    match row.trigger.signals() {
        [Signal::Tick] => {
            Moment { ticks: waited.max(1).saturating_add(held - 1), phase: Phase::Tick }
        }
        signals if signals.contains(&Signal::Tick) && waited > 0 => {
            Moment { ticks: waited, phase: Phase::Tick }
        }
        _ => Moment { ticks: waited, phase: Phase::Settle },
    }
}

/// The `n` of a condition that means `elapsed() >= n`.
fn min_elapsed(condition: &Expr) -> Option<i32> {
    let (Expr { kind: ExprKind::Elapsed(_), .. }, op, Value::I32(limit)) = bound(condition)? else {
        return None;
    };
    match op {
        Comparison::Ge => Some(limit),
        Comparison::Gt => limit.checked_add(1),
        _ => None,
    }
}

/// Whether `row`, which stands in or below `state`, leaves it.
fn leaves(chart: &Chart, row: &Row, state: StateId) -> bool {
    row.domain.is_some_and(|domain| chart.is_below(state, domain))
        || row.targets.iter().any(|&target| chart.ends_machine(target))
}

fn timer_deadline(checked: &Checked, state: StateId) -> Option<Deadline> {
    let chart = &checked.chart;
    let timers = chart[state]
        .timers
        .iter()
        .filter(|&&it| chart.implied_by_timer(it).is_none())
        .map(|&timer| &chart[timer]);
    let exits = timers.filter(|timer| timer.fixed_ticks().is_some()).filter_map(|timer| {
        let rows = timer.rows.iter().copied();
        let mut leaving = rows.take_while(|&row| leaves(chart, &chart[row], state));
        let last = leaving.find(|&row| chart[row].is_certain())?;
        Some((earliest(chart, &chart[last]), last))
    });
    exits.min()
}

/// The deadline set by an `on tick` transition, or for `None` a `when`, that waits only for time.
fn polled_deadline(checked: &Checked, state: StateId, signal: Option<Signal>) -> Option<Deadline> {
    let chart = &checked.chart;
    // One that reaches out of its region may lose to a transition of another region.
    let is_exit = |row: &Row| {
        leaves(chart, row, state)
            && row.domain.is_some_and(|domain| chart.is_within(domain, chart.region_of(state)))
    };
    let waits_only_for_time = |row: &Row| {
        (row.trigger == Trigger::When || row.trigger.signals() == [Signal::Tick])
            && row.guard.as_ref().is_none_or(|guard| min_elapsed(guard).is_some())
            && row.hold.as_ref().is_none_or(|hold| hold.constant().is_some())
    };
    let own = sound(checked, chart[state].rows.iter().copied());
    let exits = own
        .filter(|(_, row)| row.trigger.takes(signal) && waits_only_for_time(row) && is_exit(row));
    let (by, exit) = exits.map(|(id, row)| (earliest(chart, row), id)).min()?;
    let above = chart
        .lineage(state)
        .skip(1)
        .flat_map(|outer| &chart[outer].rows)
        .filter(|&&it| chart[it].is_priority);
    let rivals = chart.subtree(state).flat_map(|inner| &chart[inner].rows).chain(above);
    let is_sure = rivals
        .filter(|&&rival| chart[rival].source != state || rival < exit || chart[rival].is_priority)
        .map(|&rival| &chart[rival])
        .filter(|rival| rival.trigger.takes(signal) && !rival.is_disabled())
        .all(|rival| is_exit(rival) || by < earliest(chart, rival));
    is_sure.then_some((by, exit))
}

fn warning(chart: &Chart, lint: Lint, row: &Row, (by, exit): Deadline) -> Diagnostic {
    let left = chart[exit].source;
    let whom = match left == row.source {
        true => "the state".to_owned(),
        false => format!("`{}`", chart.path_or_name(left)),
    };
    let when = match by.ticks {
        0 => "at once".to_owned(),
        ticks => format!("after {}", count(ticks as usize, "tick")),
    };
    let (message, help) = match lint {
        Lint::Shadowed => {
            ("this transition can never fire", "shorten its delay, or move it to a parent state")
        }
        _ => (
            "this transition can never fire: its state does not last long enough",
            "shorten its wait, or move it to a parent state that stays active",
        ),
    };
    let note = format!("this one always leaves {whom} first, {when}");
    lint.at(row.condition_span, message).related(chart[exit].condition_span, note).help(help)
}
