//! `fsm check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use fsm_chart::{Chart, Diagnostic, NotUtf8, Severity, SourceMap, Span};
use fsm_explain::counted;
use serde_json::{Value, json};

use crate::Reported;
use crate::input::{Input, Source};

/// Report every error and lint in a chart
#[derive(clap::Args)]
pub struct Args {
    /// A .fsm file, or one that `fsm import` reads
    file: PathBuf,
    /// Print the states, rows and problems as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let input = Input::read(&self.file).inspect_err(|error| {
            if self.json {
                _ = writeln!(out, "{}", unreadable(&self.file, error));
            }
        });
        let (mut findings, source) = match input? {
            Input::Chart(source, _) => (Vec::new(), Some(source)),
            Input::Imported { original, problems, chart } => (vec![(original, problems)], chart),
        };
        let mut chart = Chart::default();
        if let Some(source) = source.map(|it| it.with_libraries(&self.file)) {
            let analysis = fsm_chart::analyze(&source.text);
            findings.push((source, analysis.diagnostics));
            chart = analysis.chart;
        }
        let all = || findings.iter().flat_map(|(_, diagnostics)| diagnostics);
        let errors = all().filter(|diagnostic| diagnostic.is_error()).count();
        let printed = if self.json {
            writeln!(out, "{}", to_json(&chart, &findings))
        } else {
            findings.iter().for_each(|(source, diagnostics)| source.report(diagnostics));
            let problems = match (errors, all().count() - errors) {
                (0, 0) => "no problems".to_owned(),
                (0, warnings) => counted(warnings, "warning"),
                (errors, 0) => counted(errors, "error"),
                (errors, warnings) => {
                    format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"))
                }
            };
            let states = match chart.is_library {
                true => {
                    format!(
                        "a library with {}",
                        counted(chart.states[0].children.len(), "behaviour")
                    )
                }
                false => counted(chart.states.len().saturating_sub(1), "state"),
            };
            let rows = counted(chart.written_rows().len(), "transition");
            writeln!(out, "{}: {states}, {rows}, {problems}", self.file.display())
        };
        // A reader that has gone away must not turn a chart with errors into a success.
        if errors > 0 { Err(Reported.into()) } else { Ok(printed?) }
    }
}

/// The report on a file that gave no text. Unless a byte is to blame, it points at the start.
fn unreadable(file: &Path, error: &anyhow::Error) -> Value {
    let cause = error.downcast_ref().and_then(io::Error::get_ref).and_then(|it| it.downcast_ref());
    let (line, column) = cause.map_or((1, 1), |NotUtf8(place)| (place.line, place.column));
    let diagnostic = json!({
        "severity": Severity::Error.name(),
        "code": "unreadable",
        "file": file.display().to_string(),
        "line": line,
        "column": column,
        "message": format!("{error:#}"),
        "help": null,
    });
    json!({ "states": [], "transitions": [], "diagnostics": [diagnostic] })
}

fn to_json(chart: &Chart, findings: &[(Source, Vec<Diagnostic>)]) -> Value {
    let states = chart
        .state_ids()
        .skip(1)
        .map(|state| json!({ "path": chart.path(state), "label": chart[state].decl.title() }));
    let transitions = chart.written_row_ids().map(|row| {
        let to: Vec<String> = chart[row].targets.iter().map(|&target| chart.path(target)).collect();
        json!({ "from": chart.path(chart[row].source), "to": to, "condition": chart.show_condition(row) })
    });
    let diagnostics = findings.iter().flat_map(|(source, diagnostics)| {
        let files = SourceMap::new(&source.text);
diagnostics.iter().map(move |diagnostic| {
let at = |span: Span| {
let place = files.place(span.start);
let file = files.file(span.start).beside(source.name.as_ref());
json!({ "file": file.display().to_string(), "line": place.line, "column": place.column })
};
let related = diagnostic.related.as_ref().map(|(span, note)| merged([at(*span), json!({ "message": note })]));
merged([
json!({ "severity": diagnostic.severity.name(), "code": diagnostic.code.name() }),
at(diagnostic.span),
json!({
                    "message": diagnostic.message,
                    "help": diagnostic.help,
                    "related": related,
                    "used_at": Value::from_iter(diagnostic.used_at.iter().copied().map(at)),
                }),
])
})
});
    json!({
        "states": Value::from_iter(states),
        "transitions": Value::from_iter(transitions),
        "diagnostics": Value::from_iter(diagnostics),
    })
}

fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    objects.into_iter().flat_map(|object| object.as_object().cloned()).flatten().collect()
}
