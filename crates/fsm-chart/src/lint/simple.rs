//! The lints that need only one look at one thing: `resets`, `stranded` and `ignores_dt`.

use super::{Lint, sound};
use crate::check::Checked;

use crate::Diagnostic;
use crate::model::{Action, Arithmetic, ExprKind, Hook};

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

/// Only a chart that reads `dt` is known to take long steps, and only a variable that is given a time or
/// compared with one is known to count them.
pub(super) fn ignores_dt(checked: &Checked) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let mut found = Vec::new();
    for state in chart.state_ids().filter(|_| checked.reads_dt) {
        for block in chart.written_hooks(state, Hook::Update) {
            block.visit(&mut |action| {
                if let Action::SetVar(var, value) = action
                    && let ExprKind::Arithmetic(first, rest) = &value.kind
                    && let [(op @ (Arithmetic::Add | Arithmetic::Sub), step)] = &rest[..]
                    && let Some(step) = step.constant()
                    && first.kind == ExprKind::Var(*var)
                    && checked.timed_vars.contains(var)
                    && first.ty == crate::Type::I32
                {
                    let name = &chart[*var].decl.name;
                    let message = format!(
                        "`{name}` counts time, but moves by {} however long the step is",
                        chart.show(step)
                    );
                    let factor = if step.to_f64() == 1.0 {
                        String::new()
                    } else {
                        format!("{} * ", chart.show(step))
                    };
                    let help = format!("write `{name} {}= {factor}dt_ticks();`", op.symbol());
                    found.push(
                        Lint::IgnoresDt.at(block.span.unwrap_or_default(), message).help(help),
                    );
                }
            });
        }
    }
    found
}
