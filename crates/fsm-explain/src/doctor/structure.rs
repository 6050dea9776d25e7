//! What a chart says of its states, whatever they are called.

use fsm_chart::model::{Row, Trigger};
use fsm_chart::{Chart, EventId, Signal, StateId, StateKind};

/// Whether `row` takes the machine out of `state`, if only to enter it again.
pub fn leaves(chart: &Chart, row: &Row, state: StateId) -> bool {
    row.domain.is_some_and(|domain| !chart.is_within(domain, state))
}

/// The transitions that can end a stay in `state`.
pub fn exits(chart: &Chart, state: StateId) -> impl Iterator<Item = &Row> + Clone {
    let around = Vec::from_iter(chart.lineage(state).skip(1).chain(chart.subtree(state)));
    let rows =
        around.into_iter().flat_map(|source| chart.all_rows_of(source)).map(|row| &chart[row]);
    rows.filter(move |row| leaves(chart, row, state))
}

fn needs_an_event(row: &Row) -> bool {
    row.trigger != Trigger::When
        && row.trigger.signals().iter().all(|signal| matches!(signal, Signal::Event(_)))
}

/// Whether only an event of the game's can end a stay.
pub fn only_waits(chart: &Chart, state: StateId) -> bool {
    exits(chart, state).all(needs_an_event)
}

/// The events that the state's own transitions wait for, if those wait for nothing else.
pub fn awaited_events(chart: &Chart, state: StateId) -> Vec<EventId> {
    let own = exits(chart, state).filter(|row| row.source == state);
    let signals = own.clone().flat_map(|row| row.trigger.signals());
    let events = signals
        .filter_map(|signal| if let Signal::Event(event) = signal { Some(*event) } else { None });
    if own.clone().all(needs_an_event) { events.collect() } else { Vec::new() }
}

/// Whether `state` is final, or has no way out and nothing to do.
pub fn is_end(chart: &Chart, state: StateId) -> bool {
    let is_busy = |above: StateId| {
        let it = &chart[above];
        !it.update.actions.is_empty()
            || it.task.is_some()
            || it.rows.iter().any(|&row| !needs_an_event(&chart[row]))
    };
    chart[state].kind == StateKind::Final
        || (exits(chart, state).next().is_none() && !chart.lineage(state).any(is_busy))
}

/// Whether entering `outer` with no target below it enters `state`.
fn starts_in(chart: &Chart, outer: StateId, state: StateId) -> bool {
    chart.is_within(state, outer)
        && chart.lineage(state).take_while(|&it| it != outer).all(|above| {
            let starts_there = |parent: StateId| {
                chart[parent].initial.targets.iter().any(|&target| chart.is_within(target, above))
            };
            chart.is_region(above) || chart[above].parent.is_none_or(starts_there)
        })
}

/// Whether the machine starts in `state`.
pub fn is_initial(chart: &Chart, state: StateId) -> bool {
    starts_in(chart, StateId::ROOT, state)
}

/// Whether an agent to which nothing happens gets to `state`: at the start, or by timers alone.
pub fn is_default(chart: &Chart, state: StateId) -> bool {
    let mut entered = vec![StateId::ROOT];
    let is_reached = |entered: &[StateId], state| {
        entered.iter().any(|&it| chart.is_within(it, state) || starts_in(chart, it, state))
    };
    let mut timed = Vec::from_iter(chart.rows.iter().filter(|row| {
        let is_timed = matches!(row.trigger.signals(), [Signal::Timer(_) | Signal::Tick])
            || row.trigger == Trigger::When;
        is_timed && row.is_certain()
    }));
    while let Some(at) = timed.iter().position(|row| is_reached(&entered, row.source)) {
        entered.extend(&timed.swap_remove(at).targets);
    }
    is_reached(&entered, state)
}

/// Whether it is the one state of its region, and so lasts as long as the parallel state does.
pub fn is_kept_from_above(chart: &Chart, state: StateId) -> bool {
    let is_alone_in = |parent| chart.subtree(parent).skip(1).all(|it| chart.is_within(it, state));
    chart[state].parent.is_some_and(|parent| chart.is_region(parent) && is_alone_in(parent))
        && chart[state].rows.iter().all(|&row| chart[row].domain.is_none())
}
