//! A chart's region that does not take an event passes it up, whatever the others do. In XState the event goes
//! no higher once any region takes it. So what stands above is repeated in a region that never takes it.

use std::collections::{BTreeSet, HashMap};

use fsm_chart::model::{Row, Trigger};
use fsm_chart::{Chart, RowId, Signal, StateId, StateKind};

use super::losses::{Loss, Losses};

const SHARED_EVENT: Loss = Loss {
    lack: "keeps an event from this transition once any region below takes it",
    help: "move the transition into a region of its own",
};

/// With more transitions in regions than this, times the parallel states, there is only the warning.
const MAX_WORK: usize = 10_000_000;

/// By region: the transitions of the states above that it is to have too, each for one signal.
pub fn repeated_rows(chart: &Chart, losses: &mut Losses) -> HashMap<StateId, Vec<(Signal, RowId)>> {
    let mut repeated: HashMap<StateId, Vec<(Signal, RowId)>> = HashMap::new();
    let mut work = 0;
    for parallel in chart
        .state_ids()
        .filter(|&it| chart[it].kind == StateKind::Parallel && chart[it].children.len() > 1)
    {
        let inside = Vec::from_iter(
            chart.subtree(parallel).skip(1).flat_map(|it| &chart[it].rows).map(|&it| &chart[it]),
        );
        let above = Vec::from_iter(chart.lineage(parallel).flat_map(|it| &chart[it].rows).copied());
        let signals = BTreeSet::from_iter(above.iter().flat_map(|&it| signals(chart, &chart[it])));
        for signal in signals {
            let takes = |row: &Row| row.trigger.takes(Some(signal));
            let mut outer = Vec::from_iter(above.iter().copied().filter(|&it| takes(&chart[it])));
            outer.truncate(
                outer
                    .iter()
                    .position(|&it| chart[it].is_certain())
                    .map_or(outer.len(), |last| last + 1),
            );
            work += inside.len() * chart[parallel].children.len() + above.len();
            if work > MAX_WORK {
                losses.add(SHARED_EVENT, chart[outer[0]].condition_span);
                return repeated;
            }
            let inner = Vec::from_iter(inside.iter().copied().filter(|it| takes(it)));
            match repeat_in(chart, parallel, &inner, &outer) {
                Ok(Some(region)) => repeated
                    .entry(region)
                    .or_default()
                    .extend(outer.iter().map(|&row| (signal, row))),
                Ok(None) => {}
                Err(row) => losses.add(SHARED_EVENT, chart[row].condition_span),
            }
        }
    }
    repeated
}

/// Those that several states can hear.
fn signals(chart: &Chart, row: &Row) -> Vec<Signal> {
    match row.trigger {
        Trigger::AnyEvent => chart.event_ids().map(Signal::Event).collect(),
        _ => row
            .trigger
            .signals()
            .iter()
            .copied()
            .filter(|it| matches!(it, Signal::Event(_) | Signal::Tick))
            .collect(),
    }
}

/// The region to repeat `outer` in, if that is needed, or else the transition for which none will do.
fn repeat_in(
    chart: &Chart,
    parallel: StateId,
    inner: &[&Row],
    outer: &[RowId],
) -> Result<Option<StateId>, RowId> {
    let regions = &chart[parallel].children;
    let leaves = |row: &Row| !row.targets.is_empty();
    let always_takes =
        |region: &StateId| inner.iter().any(|it| it.source == *region && it.is_certain());
    let parallels_above = |state: StateId| {
        chart.lineage(state).skip(1).filter(|&it| chart[it].kind == StateKind::Parallel).count()
    };
    // Of two that both leave states, a chart too takes only the inner one, unless a third region's overrules that.
    let all_leave = parallels_above(parallel) == 0
        && inner.iter().all(|it| leaves(it))
        && outer.iter().all(|&it| leaves(&chart[it]));
    if inner.is_empty() || all_leave || regions.iter().all(always_takes) {
        return Ok(None);
    }
    let never_takes =
        |region: &StateId| inner.iter().all(|it| !chart.is_within(it.source, *region));
    // The blocks run in the order of the regions, so no other may be the first to pass the event up.
    let region = regions
        .iter()
        .position(never_takes)
        .filter(|&at| regions[..at.saturating_sub(1)].iter().all(always_takes));

    let is_plain = !inner.iter().any(|it| parallels_above(it.source) > 1)
        && outer.iter().all(|&it| !leaves(&chart[it]));
    region.filter(|_| is_plain).map(|at| Some(regions[at])).ok_or(outer[0])
}
