//! `restart`: a transition that fires again and again, because firing changes nothing that it asks about.

use std::collections::{HashMap, HashSet};

use super::Lint;
use crate::model::{Action, Block, Chart, Expr, ExprKind, Hook, Row, Trigger};
use crate::{Diagnostic, Signal, StateId, StateKind, VarId};

/// Something that a guard reads and an action may change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Input {
    Var(VarId),
    /// Any call of the host may change any of its answers.
    Host,
    /// An event raised or sent, whose transitions may change other inputs before the next tick.
    Queue,
}

pub(super) fn find(chart: &Chart) -> Vec<Diagnostic> {
    let writers = writers(chart);
    let mut answered = HashSet::new();
    for row in chart.rows.iter().filter(|row| row.is_certain()) {
        answered.extend(repeating_trigger(row).map(|trigger| (row.source, trigger)));
    }
    let takes_events = |row: &&Row| {
        row.trigger == Trigger::AnyEvent
            || row.trigger.signals().iter().any(|signal| matches!(signal, Signal::Event(_)))
    };
    let written_on_events: HashSet<Input> =
        chart.rows.iter().filter(takes_events).flat_map(|row| writes(&row.block)).collect();
    let is_restart = |row: &&Row| {
        repeating_trigger(row).is_some_and(|trigger| {
            // Between two ticks the machine runs to completion, which may take it elsewhere.
            let moves_on = |state: StateId| {
                answered.contains(&(state, None)) || chart[state].kind == StateKind::Final
            };
            still_applies(chart, row, |state| {
                answered.contains(&(state, trigger)) || (trigger.is_some() && moves_on(state))
            })
        }) && !changes_its_guard(chart, row, &writers, &written_on_events)
    };
    let candidates = chart.rows.iter().filter(|row| row.hold.is_none() && !row.is_disabled());
    candidates.filter(is_restart).map(|row| warning(chart, row)).collect()
}

/// The trigger, if it comes again by itself: `Some(None)` for `when`.
fn repeating_trigger(row: &Row) -> Option<Option<Signal>> {
    [None, Some(Signal::Tick)].into_iter().find(|&signal| row.trigger.takes(signal))
}

fn still_applies(chart: &Chart, row: &Row, is_answered: impl Fn(StateId) -> bool) -> bool {
    if row.targets.is_empty() {
        return row.trigger == Trigger::When;
    }
    row.targets.iter().any(|&target| {
        let first_below = |&state: &StateId| {
            chart[state]
                .initial
                .targets
                .first()
                .copied()
                .filter(|_| !chart[state].kind.is_history())
        };
        let landing = std::iter::successors(Some(target), first_below).last().unwrap_or(target);
        let ends_behaviour = row.is_until_final
            && chart[target].kind == StateKind::Final
            && chart[target].parent == Some(row.source);
        chart.is_within(target, row.source)
            && !chart.ends_machine(target)
            && !ends_behaviour
            && !chart.lineage(landing).take_while(|&state| state != row.source).any(&is_answered)
    })
}

fn changes_its_guard(
    chart: &Chart,
    row: &Row,
    writers: &HashMap<Input, Vec<StateId>>,
    written_on_events: &HashSet<Input>,
) -> bool {
    let mut own_writes = writes(&row.block);
    own_writes.extend(row.arguments.iter().map(|it| Input::Var(it.0)));
    let is_written = |input: Input| {
        own_writes.contains(&input)
            || writers.get(&input).is_some_and(|states| enters_any(chart, row, states))
    };
    // A `when` transition is asked again before any queued event is offered.
    let posts = row.trigger != Trigger::When && is_written(Input::Queue);
    let is_changed = |input| is_written(input) || (posts && written_on_events.contains(&input));
    let is_exited = |state: StateId| row.domain.is_some_and(|domain| chart.is_below(state, domain));
    let changes = |part: &Expr| match part.kind {
        ExprKind::Var(var) if chart[var].kind == crate::VarKind::Since => true,
        ExprKind::Var(var) => is_changed(Input::Var(var)),
        ExprKind::ByPreset(_) => chart.preset_var.is_some_and(|var| is_changed(Input::Var(var))),
        ExprKind::Call(..) => is_changed(Input::Host),
        ExprKind::In(state) | ExprKind::Elapsed(state) => is_exited(state),
        _ => false,
    };
    row.conditions().iter().any(|condition| condition.any(changes))
}

/// Whether `row` may enter any of `states`, which are in written order.
fn enters_any(chart: &Chart, row: &Row, states: &[StateId]) -> bool {
    let (Some(domain), Some(&target)) = (row.domain, row.targets.first()) else { return false };
    let any_between = |first: StateId, last: StateId| {
        states
            .get(states.partition_point(|&state| state < first))
            .is_some_and(|&state| state <= last)
    };
    let mut enters_all_below = true;
    chart.lineage(target).take_while(|&state| chart.is_within(state, domain)).any(|state| {
        let is_whole = enters_all_below || chart[state].kind == StateKind::Parallel;
        enters_all_below = chart[state].kind.is_history();
        let first = if state == domain { StateId(state.0 + 1) } else { state };
        any_between(first, if is_whole { chart[state].last } else { state })
    })
}

/// For each input, the states that change it when they are entered or exited, in written order.
fn writers(chart: &Chart) -> HashMap<Input, Vec<StateId>> {
    let mut writers: HashMap<Input, Vec<StateId>> = HashMap::new();
    for (id, state) in chart.state_ids().zip(&chart.states) {
        let hooks = chart.hooks(id, Hook::Enter).chain(chart.hooks(id, Hook::Exit));
        let by_blocks = hooks.map(|it| &chart[it]).chain([&state.initial.block]).flat_map(writes);
        for input in by_blocks.chain(state.vars.iter().copied().map(Input::Var)) {
            writers.entry(input).or_default().push(id);
        }
    }
    writers
}

fn writes(block: &Block) -> HashSet<Input> {
    let mut inputs = HashSet::new();
    block.visit(&mut |action| match action {
        Action::SetVar(var, _) => _ = inputs.insert(Input::Var(*var)),
        Action::Call(..) => _ = inputs.insert(Input::Host),
        Action::Post(..) => _ = inputs.insert(Input::Queue),
        _ => {}
    });
    inputs
}

fn warning(chart: &Chart, row: &Row) -> Diagnostic {
    let Some(&target) = row.targets.first() else {
        let message =
            "this transition changes nothing that its guard reads, so once it fires it never stops";
        return Lint::Restart
            .at(row.condition_span, message)
            .help("give it a target, or make it `on tick if …`");
    };
    let name = &chart[target].decl.name;
    let how_often = if row.trigger == Trigger::When { "without end" } else { "on every tick" };
    let message =
        format!("this transition still applies in `{name}`, so it restarts `{name}` {how_often}");
    let help = match target == row.source {
        true if row.guard.is_none() => {
            "give it a guard, or leave out the target to stay".to_owned()
        }
        true => "change what its guard reads, or leave out the target to stay".to_owned(),
        false => format!(
            "move it into a parent that holds the other states but not `{name}`; \
             `!in({name})` would stop this, but two transitions guarded so make the machine flicker between them"
        ),
    };
    Lint::Restart.at(row.condition_span, message).help(help)
}
