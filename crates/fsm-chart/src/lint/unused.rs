//! `unused`: a declaration, a `let` or a position that nothing uses.

use std::collections::HashSet;

use super::Lint;
use crate::check::{Checked, Linked};
use crate::model::{Chart, Symbol, TaskCall, Trigger};
use crate::syntax::ast::LayoutKind;
use crate::{Diagnostic, Span, VarKind};

pub(super) fn find(linked: &Linked, runs: &[Checked]) -> Vec<Diagnostic> {
    let used: HashSet<Span> = runs.iter().flat_map(|run| &run.used).copied().collect();
    // What a library declares is there for others.
    let is_shared = |span| linked.is_library() || linked.file_at(span) > 0;
    let mut found = Vec::new();
    for run in runs {
        let chart = &run.chart;
        for (what, symbol) in declarations(chart, linked) {
            let decl = chart.decl(symbol);
            let is_local =
                !matches!(symbol, Symbol::Behaviour(_)) && linked.behaviour_at(decl.span).is_some();
            let is_checked_here =
                if chart.is_library { is_local } else { !is_local && !is_shared(decl.span) };
            if !is_checked_here
                || used.contains(&decl.name_span)
                || what == "argument" && decl.name.starts_with('_')
            {
                continue;
            }
            let help = match symbol {
                Symbol::State(_) => {
                    format!("make it a transition's target, `-> {}`, or remove it", decl.name)
                }
                Symbol::Event(_) => {
                    format!("give it a transition, `on {} …`, or remove it", decl.name)
                }
                _ if what == "argument" => format!("remove it, or call it `_{}`", decl.name),
                _ => "remove it, or put `#[allow(unused)]` above it".to_owned(),
            };
            found.push(
                Lint::Unused
                    .at(decl.name_span, format!("the {what} `{}` is never used", decl.name))
                    .help(help),
            );
        }
        let unread = run
            .unread_lets
            .iter()
            .filter(|it| linked.file_at(it.span) == 0 || linked.behaviour_at(it.span).is_some());
        found.extend(unread.map(|name| {
            let help = format!("remove it, or call it `_{}`", name.text);
            Lint::Unused.at(name.span, format!("`{}` is never read", name.text)).help(help)
        }));
    }
    let positions = linked.written[0].layout.iter().flat_map(|layout| &layout.entries);
    for stale in positions.filter(|it| runs.iter().all(|run| !run.placed.contains(&it.span))) {
        let (message, help) = match stale.kind {
            LayoutKind::State { .. } => (
                format!(
                    "`{}` does not name one state, so this position is never used",
                    stale.path.joined()
                ),
                "write the state's full path, or remove the line",
            ),
            LayoutKind::Arrow { .. } => (
                format!(
                    "`{}` has no such transition, so this line is never used",
                    stale.path.joined()
                ),
                "write the full paths of both states, or remove the line",
            ),
        };
        found.push(Lint::Unused.at(stale.path.span, message).help(help));
    }
    found
}

fn declarations(chart: &Chart, linked: &Linked) -> Vec<(&'static str, Symbol)> {
    let takes_any_event = chart.rows.iter().any(|row| row.trigger == Trigger::AnyEvent);
    let is_replacement = |index: usize| linked.behaviours[index].replaces.is_some();
    let vars = chart.var_ids().filter_map(|id| match chart[id].kind {
        VarKind::Declared => Some(("variable", Symbol::Var(id))),
        kind => kind.is_written().then_some(("argument", Symbol::Var(id))),
    });
    // One that replaces another has no say in its arguments.
    let vars = vars.filter(|&(what, it)| {
        what != "argument" || !linked.behaviour_at(chart.decl(it).span).is_some_and(is_replacement)
    });
    let functions = chart.function_ids().filter_map(|id| match chart[id].task {
        None => Some(("function", Symbol::Function(id))),
        Some(call) => (call == TaskCall::Poll).then_some(("task", Symbol::Function(id))),
    });
    let enums = chart.enum_ids().filter(|&id| chart.is_declared(Symbol::Enum(id)));
    let histories = chart.state_ids().filter(|&id| chart[id].kind.is_history());
    (0..chart.consts.len())
        .map(|index| ("constant", Symbol::Const(index)))
        .chain(vars)
        .chain(enums.map(|id| ("enum", Symbol::Enum(id))))
        .chain(functions)
        .chain((0..chart.own_functions.len()).map(|index| ("function", Symbol::OwnFunction(index))))
        .chain((0..chart.behaviours.len()).map(|index| ("behaviour", Symbol::Behaviour(index))))
        .chain(
            chart.event_ids().filter(|_| !takes_any_event).map(|id| ("event", Symbol::Event(id))),
        )
        .chain(histories.map(|id| ("history state", Symbol::State(id))))
        .collect()
}
