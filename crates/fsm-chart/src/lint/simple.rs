//! The lints that need only one look at one thing: `resets`, `stranded` and `unused`.

use std::collections::HashSet;

use super::{Lint, sound};
use crate::check::Checked;
use crate::model::{Symbol, Trigger};
use crate::{Diagnostic, StateId};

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
    let all_guarded =
        chart.timers.iter().filter(|timer| timer.rows.iter().all(|&row| !chart[row].is_certain()));
    let last_rows = all_guarded.filter_map(|timer| timer.rows.last().copied());
    sound(checked, last_rows)
        .map(|(_, row)| {
            let message = "if no guard holds when this timer runs out, it is spent and never fires";
            let help = "add a transition with the same delay and no guard; to wait for the guard, write `when elapsed() >= … && …`";
            Lint::Stranded.at(row.condition_span, message).help(help)
        })
        .collect()
}

pub(super) fn unused(checked: &Checked) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let machine = chart[StateId::ROOT].decl.span;
    let used: HashSet<Symbol> =
        chart.references_in(machine).iter().map(|&(_, symbol)| symbol).collect();
    let takes_any_event = chart.rows.iter().any(|row| row.trigger == Trigger::AnyEvent);

    let declared = (0..chart.consts.len())
        .map(|index| ("constant", Symbol::Const(index)))
        .chain(chart.var_ids().map(|id| ("variable", Symbol::Var(id))))
        .chain(chart.enum_ids().map(|id| ("enum", Symbol::Enum(id))))
        .chain(chart.function_ids().map(|id| ("function", Symbol::Function(id))))
        .chain(
            chart.event_ids().filter(|_| !takes_any_event).map(|id| ("event", Symbol::Event(id))),
        )
        .chain(
            chart
                .state_ids()
                .filter(|&id| chart[id].kind.is_history())
                .map(|id| ("history state", Symbol::State(id))),
        );
    let declarations =
        declared.filter(|(_, symbol)| !used.contains(symbol)).map(|(what, symbol)| {
            let decl = chart.decl(symbol);
            let help = match symbol {
                Symbol::State(_) => {
                    format!("make it a transition's target, `-> {}`, or remove it", decl.name)
                }
                Symbol::Event(_) => {
                    format!("give it a transition, `on {} …`, or remove it", decl.name)
                }
                _ => "remove it, or put `#[allow(unused)]` above it".to_owned(),
            };
            Lint::Unused
                .at(decl.name_span, format!("the {what} `{}` is never used", decl.name))
                .help(help)
        });
    let lets = checked.unread_lets.iter().map(|name| {
        let help = format!("remove it, or call it `_{}`", name.text);
        Lint::Unused.at(name.span, format!("`{}` is never read", name.text)).help(help)
    });
    let positions = checked.stale_positions.iter().map(|path| {
        let message =
            format!("`{}` does not name one state, so this position is never used", path.joined());
        Lint::Unused.at(path.span, message).help("write the state's full path, or remove the line")
    });
    declarations.chain(lets).chain(positions).collect()
}
