//! The importers.

mod generated;
mod markdown;
mod mermaid;
mod plantuml;
mod refusals;
mod scxml;
mod xstate;
mod xstate_source;

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{EventId, FnId, Value};
use fsm_formats::Imported;

/// Imports `text`, and checks what holds of every import.
#[track_caller]
fn import(text: &str, file_name: &str) -> Imported {
    let imported = match fsm_formats::import(text.as_bytes(), file_name) {
        Ok(imported) => imported.expect("it is not a .fsm file"),
        Err(error) => panic!("{error}"),
    };
    assert_eq!(fsm_chart::format(&imported.chart).unwrap(), imported.chart);
    fsm_chart::analyze(&imported.chart).into_chart().unwrap();
    assert!(imported.warnings.iter().all(|warning| text.get(warning.span.range()).is_some()));
    imported
}

/// The chart, and then its warnings.
fn show(imported: &Imported) -> String {
    let warnings = imported.warning_lines().into_iter();
    warnings.fold(imported.chart.clone(), |shown, warning| format!("{shown}{warning}\n"))
}

/// Starts the chart and takes `steps`, which commas part: an event's label, `wait N`, or `+guard`
/// to make that `fn` true from then on. Gives the calls that followed the start, then the leaves.
#[track_caller]
fn play(imported: &Imported, steps: &str) -> String {
    let chart = load(&imported.chart).unwrap();
    let mut machine =
        Interpreter::start(chart.clone(), &[], &mut |_: FnId, _: &[Value]| None, &mut ());
    let mut held = Vec::new();
    let mut told = Vec::new();
    for step in steps.split(',').map(str::trim).filter(|step| !step.is_empty()) {
        if let Some(guard) = step.strip_prefix('+') {
            assert!(chart.functions.iter().any(|it| it.decl.name == guard), "{}", imported.chart);
            held.push(guard);
            continue;
        }
        let mut host = |function: FnId, _: &[Value]| {
            let name = chart[function].decl.name.as_str();
            if chart[function].result.is_none() {
                told.push(format!("{name}()"));
            }
            held.contains(&name).then_some(Value::Bool(true))
        };
        if let Some(ticks) = step.strip_prefix("wait ") {
            (0..ticks.parse().unwrap()).for_each(|_: u32| _ = machine.tick(&mut host, &mut ()));
        } else {
            let event = chart.events.iter().position(|event| event.decl.title() == step);
            machine.send(event.map_or(EventId::UNDECLARED, EventId::at), &[], &mut host, &mut ());
        }
    }
    told.extend(machine.leaves().map(|leaf| chart.path(leaf)));
    told.join(" ")
}
