//! `unheard`, and its reverse: an `on failed` that no failure reaches.

use super::{Lint, sound};
use crate::check::Checked;
use crate::model::{Row, Trigger};
use crate::{Diagnostic, Signal};

pub(super) fn find(checked: &Checked, entered: &[bool]) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let mut found = Vec::new();
    let mut is_heard: Vec<bool> = Vec::new();
    for (id, state) in chart.state_ids().zip(&chart.states) {
        let takes_failures =
            |row: &&Row| row.trigger.signals().iter().any(|it| matches!(it, Signal::Failed(_)));
        let own = Vec::from_iter(
            state
                .rows
                .iter()
                .map(|&row| &chart[row])
                .filter(takes_failures)
                .filter(|row| row.conditions().is_empty()),
        );
        let is_heard_above = state.parent.is_some_and(|parent| is_heard[parent.index()]);
        is_heard.push(is_heard_above || !own.is_empty());
        if is_heard_above || !entered[id.index()] || !chart.can_fail(id) {
            continue;
        }
        let task = state.task.iter().filter(|_| own.is_empty());
        let task =
            task.map(|it| (it.span, format!("the task `{}` fails", chart[it.function].decl.name)));
        // A behaviour's own transitions have stopped applying once its final is active.
        let finals = state.children.iter().filter(|&&it| {
            chart[it].is_failure && entered[it.index()] && own.iter().all(|row| row.is_until_final)
        });
        let finals = finals
            .map(|&it| (chart[it].decl.name_span, format!("`{}` is entered", chart[it].decl.name)));
        for (span, cause) in task.chain(finals) {
            let message = format!("if {cause}, nothing is sure to take that failure");
            let help = format!(
                "give `{}`, or a state around it, an `on failed` with no guard",
                chart.path(id)
            );
            found.push(Lint::Unheard.at(span, message).in_state(chart, id).help(help));
        }
    }
    for (_, row) in
        sound(checked, chart.row_ids()).filter(|(_, row)| row.trigger == Trigger::On(Vec::new()))
    {
        let warning = Lint::Unused.at(row.condition_span, "nothing in this state can fail");
        found.push(
            warning
                .help("only a `run` or a `final failed` raises `failed`: add one, or remove this"),
        );
    }
    found
}
