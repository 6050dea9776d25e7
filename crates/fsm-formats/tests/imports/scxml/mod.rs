//! The SCXML importer, through its public interface.

mod behaviour;
mod code;
mod generated;
mod refusals;
mod structure;

use fsm_formats::{Imported, scxml};

fn document(body: &str) -> String {
    format!(r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{body}</scxml>"#)
}

/// Imports `text`, and checks what holds of every import.
#[track_caller]
fn import(text: &str) -> Imported {
    let imported = scxml::import(text, "Test").unwrap();
    assert_eq!(fsm_chart::format(&imported.chart).unwrap(), imported.chart);
    fsm_chart::analyze(&imported.chart).into_chart().unwrap();
    for warning in &imported.warnings {
        assert_eq!(warning.code, fsm_chart::Code::Import);
        assert!(text[warning.span.range()].starts_with('<'));
    }
    imported
}

/// The chart for a document with this `body`, and then its warnings.
#[track_caller]
fn show(body: &str) -> String {
    let Imported { chart, warnings, .. } = import(&document(body));
    warnings.iter().fold(chart, |shown, warning| format!("{shown}warning: {}\n", warning.message))
}
