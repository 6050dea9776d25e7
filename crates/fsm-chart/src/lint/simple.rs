//! The lints that need only one look at one thing: `resets` and `stranded`.

use super::{Lint, sound};
use crate::check::Checked;

use crate::Diagnostic;

pub(super) fn resets(checked: &Checked) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let mut found = Vec::new();
    for (_, row) in sound(checked, chart.row_ids()) {
        if let (Some(span), Some(parallel)) = (row.targets_span, chart[row.source].parent)
            && chart.is_region(row.source)
            && row.domain != Some(row.source)
            && row.targets.iter().all(|&target| chart.is_below(target, row.source))
        {
            let message =
                format!("this transition restarts every region of `{}`", chart.path(parallel));
            let inside = &chart.path(row.targets[0])[chart.path(row.source).len()..];
            let help = format!(
                "to move only within `{}`, write `-> {inside}`",
                chart[row.source].decl.name
            );
            found.push(Lint::Resets.at(span, message).help(help));
        }
    }
    found
}

pub(super) fn stranded(checked: &Checked) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let all_guarded = chart
        .timers
        .iter()
        .filter(|timer| timer.rows.iter().all(|&row| !chart[row].conditions().is_empty()));
    let last_rows = all_guarded.filter_map(|timer| timer.rows.last().copied());
    sound(checked, last_rows)
        .map(|(_, row)| {
            let message = "if no guard holds when this timer runs out, it is spent and never fires";
            let help = "add a transition with the same delay and no guard; to wait for the guard, write `when elapsed() >= … && …`";
            Lint::Stranded.at(row.condition_span, message).help(help)
        })
        .collect()
}
