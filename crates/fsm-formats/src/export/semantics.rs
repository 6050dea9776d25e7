//! What SCXML and XState, the two formats that run, both need to know about a chart.

use fsm_chart::model::{Action, Hook, Implied, Row};
use fsm_chart::{Chart, Signal, StateId, StateKind, Value};

use super::losses::{Loss, Losses};

const REAL_TIME: Loss = Loss {
    lack: "counts delays in milliseconds, not ticks",
    help: "they agree while the game sends `tick` at the chart's rate",
};
const INNER_HISTORY: Loss = Loss {
    lack: "may exit fewer states on the way to a history state from deep inside its parent",
    help: "it goes by what the history remembers; move the transition up to the parent's child",
};
const PARALLEL_INITIAL: Loss = Loss {
    lack: "has no `initial` on a parallel state, so it is left out",
    help: "give each region an `initial` of its own",
};

const TASKS: Loss = Loss {
    lack: "has no tasks or failures, so their ends become events",
    help: "one is not void once its state is left, every region hears it, and a task does not make a parallel state done",
};
const PRESETS: Loss = Loss {
    lack: "has no presets, so it starts with none",
    help: "the preset is a variable; start values do not follow it",
};

const PRIORITY: Loss = Loss {
    lack: "has no priority, so such a transition is an ordinary one",
    help: "a transition of an inner state, or of an earlier region, now comes before it",
};
const CHOICE: Loss = Loss {
    lack: "has no choice by score, so `choose` and `score` are left out",
    help: "the state starts in its initial child, and does not move on by itself",
};
const BUFFER: Loss = Loss {
    lack: "has no `buffer`, so it is left out",
    help: "the event goes on to the states above, or is dropped",
};
const KEEP: Loss = Loss {
    lack: "has no `history keep`, so it is a deep history",
    help: "variables, timers and tasks start afresh, and `resumed()` is false",
};

/// Warns of what both formats do otherwise than a chart.
pub fn warn(chart: &Chart, losses: &mut Losses) {
    for row in &chart.rows[chart.written_rows().len()..] {
        if let Some(Implied::Buffer(_)) = row.implied {
            losses.add(BUFFER, row.span);
        }
    }
    for row in chart.written_rows() {
        if row.is_priority {
            losses.add(PRIORITY, row.condition_span);
        }
        if matches!(row.trigger.signals(), [Signal::Timer(_)]) {
            losses.add(REAL_TIME, row.condition_span);
        }
        if returns_to_own_history(chart, row) {
            losses.add(INNER_HISTORY, row.targets_span.unwrap_or(row.span));
        }
    }
    for block in chart.blocks().filter(|it| it.any(|action| matches!(action, Action::Delay(..)))) {
        losses.add(REAL_TIME, block.span.unwrap_or_default());
    }
    chart.presets().iter().skip(1).for_each(|preset| losses.add(PRESETS, preset.name_span));
    for state in &chart.states {
        let failure = state.is_failure.then_some(state.decl.name_span);
        state.task.iter().map(|it| it.span).chain(failure).for_each(|span| losses.add(TASKS, span));
        state.choice.iter().for_each(|choice| losses.add(CHOICE, choice.span));
        if state.keeps {
            losses.add(KEEP, state.decl.name_span);
        }
        if state.kind == StateKind::Parallel && !state.initial.targets.is_empty() {
            losses.add(PARALLEL_INITIAL, state.decl.name_span);
        }
    }
}

fn returns_to_own_history(chart: &Chart, row: &Row) -> bool {
    let histories = row.targets.iter().filter(|&&target| chart[target].kind.is_history());
    histories
        .filter_map(|&history| chart[history].parent)
        .any(|parent| chart[row.source].parent.is_some_and(|above| chart.is_below(above, parent)))
}

/// Whether an engine hears events that `on _` must not take: ticks, timers and completions.
pub fn has_hidden_events(chart: &Chart) -> bool {
    let ends_parent =
        |state: StateId| chart[state].kind == StateKind::Final && !chart.ends_machine(state);
    !chart.timers.is_empty()
        || chart.rows.iter().any(|row| row.trigger.takes(Some(Signal::Tick)))
        || chart.state_ids().any(|it| ends_parent(it) || has_update(chart, it))
}

pub fn has_update(chart: &Chart, state: StateId) -> bool {
    chart.hooks(state, Hook::Update).next().is_some()
}

/// The kind that `state` is exported as. A final state that fails must not make its parent done.
pub fn kind(chart: &Chart, state: StateId) -> StateKind {
    if chart[state].is_failure && !chart.ends_machine(state) {
        StateKind::Leaf
    } else {
        chart[state].kind
    }
}

/// How long a delay of `ticks` is. Rounding down makes it the same ticks when read back.
pub fn milliseconds(chart: &Chart, ticks: Value) -> u64 {
    (ticks.to_f64().max(1.0) as u64 * 1000 / u64::from(chart.rate)).max(1)
}

/// By event: how many `send … after` post it.
pub fn delayed_sends(chart: &Chart) -> Vec<usize> {
    let mut counts = vec![0; chart.events.len()];
    for block in chart.blocks() {
        block.visit(&mut |action| {
            if let Action::Delay(event, ..) = action {
                counts[event.index()] += 1;
            }
        });
    }
    counts
}
