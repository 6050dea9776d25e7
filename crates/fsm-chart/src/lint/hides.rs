//! `hides`: a transition that only acts, and in doing so uses up an event that an ancestor is waiting for.

use std::collections::HashMap;

use super::{Lint, sound};
use crate::check::Checked;
use crate::model::{Chart, Trigger};
use crate::{Diagnostic, RowId, Signal, StateId, StateKind};

pub(super) fn find(checked: &Checked) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let mut listeners = Listeners {
        chart,
        rows: HashMap::new(),
        states: HashMap::new(),
        all_regions: HashMap::new(),
    };
    for state in chart.state_ids() {
        for (id, row) in sound(checked, chart[state].rows.iter().copied()) {
            for &signal in row.trigger.signals() {
                listeners.add(state, Some(signal), id);
            }
            if matches!(row.trigger.signals(), [Signal::Event(_), ..])
                || row.trigger == Trigger::AnyEvent
            {
                listeners.add(state, None, id);
            }
        }
    }

    let mut found = Vec::new();
    // A transition with no actions either can have no purpose but to swallow the event.
    let acting = sound(checked, chart.row_ids())
        .filter(|(_, row)| row.domain.is_none() && !row.block.actions.is_empty());
    for (_, row) in acting {
        let any_event = (row.trigger == Trigger::AnyEvent).then_some(None);
        // To take a failure is to keep it from climbing.
        let signals = row.trigger.signals().iter().filter(|it| !matches!(it, Signal::Failed(_)));
        let mut signals = signals.copied().map(Some).chain(any_event);
        let Some((signal, hidden)) =
            signals.find_map(|signal| Some((signal, listeners.hidden(row.source, signal)?)))
        else {
            continue;
        };
        let ancestor = chart.path_or_name(chart[hidden].source);
        let (name, help) = match signal {
            Some(Signal::Event(event)) => (
                format!("`{}`", chart.event_name(event)),
                "repeat its actions here, or raise an event for it",
            ),
            Some(_) => {
                ("`tick`".to_owned(), "move these actions to `update { … }`, which hides nothing")
            }
            None => ("events".to_owned(), "name the events that this transition is for"),
        };
        let message = format!("this transition keeps {name} from reaching `{ancestor}`");
        let warning = Lint::Hides.at(row.condition_span, message).in_state(chart, row.source);
        let warning = warning.related(chart[hidden].condition_span, "so this one does not fire");
        found.push(warning.help(format!("{help}; if it is meant, add `#[allow(hides)]`")));
    }
    found
}

/// Who has a transition for what. The signal `None` stands for any event.
struct Listeners<'a> {
    chart: &'a Chart,
    rows: HashMap<(StateId, Option<Signal>), RowId>,
    /// In written order.
    states: HashMap<Option<Signal>, Vec<StateId>>,
    all_regions: HashMap<(StateId, Option<Signal>), bool>,
}

impl Listeners<'_> {
    fn add(&mut self, state: StateId, signal: Option<Signal>, row: RowId) {
        if *self.rows.entry((state, signal)).or_insert(row) == row {
            self.states.entry(signal).or_default().push(state);
        }
    }

    /// The transition above `source` that does not get `signal` when `source` takes it.
    fn hidden(&mut self, source: StateId, signal: Option<Signal>) -> Option<RowId> {
        let chart = self.chart;
        for above in chart.lineage(source).skip(1) {
            // A region with no transition of its own still passes the event up.
            if chart[above].kind == StateKind::Parallel
                && !self.is_heard_in_all_regions(above, signal)
            {
                return None;
            }
            if let Some(&row) = self.rows.get(&(above, signal)) {
                return (!chart[row].is_priority).then_some(row);
            }
        }
        None
    }

    fn is_heard_in_all_regions(&mut self, parallel: StateId, signal: Option<Signal>) -> bool {
        let chart = self.chart;
        let states = &self.states[&signal];
        *self.all_regions.entry((parallel, signal)).or_insert_with(|| {
            chart[parallel].children.iter().all(|&region| {
                let next = states.get(states.partition_point(|&state| state < region));
                next.is_some_and(|&state| chart.is_within(state, region))
            })
        })
    }
}
