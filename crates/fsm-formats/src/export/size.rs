//! Formats spell out some things that a chart says once. A small chart must not fill the memory so.

use fsm_chart::model::{Action, Symbol, Trigger};
use fsm_chart::{Chart, Span};

use super::{ExportError, semantics};
use crate::Format;

const MAX_BYTES: usize = 256 << 20;
/// About what one more element or object takes.
const ITEM_BYTES: usize = 100;

pub fn check(chart: &Chart, format: Format) -> Result<(), ExportError> {
    let (what, bytes) = match format {
        Format::Svg | Format::Png | Format::Rust => return Ok(()),
        _ if names(chart) > MAX_BYTES => ("long names and labels", usize::MAX),
        Format::Scxml => ("each `cancel` for each delayed `send`", cancels(chart)),
        Format::XState => ("each `on _` for each event", wildcards(chart)),
        _ => return Ok(()),
    };
    if bytes > MAX_BYTES { Err(ExportError::TooLarge(what)) } else { Ok(()) }
}

/// Each state's path at each use of it, and each event's label.
fn names(chart: &Chart) -> usize {
    let mut paths: Vec<usize> = Vec::new();
    for state in &chart.states {
        paths.push(state.parent.map_or(0, |parent| paths[parent.index()]) + state.decl.name.len());
    }
    let uses = chart.references.iter().map(|&(_, symbol)| match symbol {
        Symbol::State(state) => paths[state.index()],
        Symbol::Event(event) => chart[event].decl.title().len(),
        _ => 0,
    });
    uses.chain(paths.iter().copied()).sum()
}

fn cancels(chart: &Chart) -> usize {
    let sends = semantics::delayed_sends(chart);
    let mut count = 0;
    for block in chart.blocks() {
        block.visit(&mut |action| {
            if let Action::Cancel(event) = action {
                count += sends[event.index()];
            }
        });
    }
    count * ITEM_BYTES
}

fn wildcards(chart: &Chart) -> usize {
    let bytes = |span: Span| span.range().len() + ITEM_BYTES;
    let repeats = |trigger: &Trigger| match trigger {
        Trigger::AnyEvent => chart.events.len(),
        _ => trigger.signals().len(),
    };
    chart.rows.iter().map(|row| bytes(row.span) * repeats(&row.trigger)).sum()
}
