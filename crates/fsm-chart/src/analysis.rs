//! Checks a machine with its behaviours expanded, and each behaviour by itself, and merges what is found.

use std::collections::HashSet;

use crate::check::{Checked, Linked, Subject, check};
use crate::syntax::{self, Parse};
use crate::{Chart, Code, Diagnostic, Diagnostics, Span, limits, lint, stack};

/// Everything that can be learnt from a chart's text.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// As much of the chart as could be understood. With errors it can be listed and drawn, not run.
    pub chart: Chart,
    /// Every error and lint, in written order.
    pub diagnostics: Vec<Diagnostic>,
}

impl Analysis {
    /// Whether anything keeps the chart from running.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The chart, if it can run.
    pub fn into_chart(mut self) -> Result<Chart, Diagnostics> {
        if self.chart.is_library {
            let error = Diagnostic::error(
                Code::Misplaced,
                Span::at(0),
                "this is a library: it has no machine to run",
            );
            self.diagnostics.insert(0, error.help("give the file of a machine that uses it"));
        }
        self.into_chart_or_library()
    }

    /// The chart or the library, if it has no errors.
    pub fn into_chart_or_library(self) -> Result<Chart, Diagnostics> {
        if self.has_errors() {
            Err(Diagnostics::new(self.chart.source, self.diagnostics))
        } else {
            Ok(self.chart)
        }
    }
}

/// Parses, checks and lints `source`, which must [hold its libraries](crate::with_libraries). Any text
/// is welcome: this never panics.
pub fn analyze(source: &str) -> Analysis {
    let parse = Parse { tokens: Vec::new(), ..syntax::parse(source) };
    analyze_parse(source, &parse)
}

/// As [`analyze`], for a tool that needs the tokens and the syntax tree too.
pub fn analyze_with_syntax(source: &str) -> (Analysis, Parse) {
    let parse = syntax::parse(source);
    (analyze_parse(source, &parse), parse)
}

/// The behaviours of a chart and its libraries, as the children of charts that are like a library's.
/// There is one such chart unless they are too many for that.
pub fn behaviour_charts(source: &str, parse: &Parse) -> Vec<Chart> {
    let linked = Linked::new(source, parse);
    stack::with_room(true, || {
        linked.batches.iter().map(|it| check(&linked, Subject::Behaviours(it)).chart).collect()
    })
}

/// A chart in which each state is written once, since a use of a behaviour stays one state. It cannot run.
///
/// It is the machine, or else it is like a library's and has the behaviours of one of the [files](Chart::files).
pub fn unexpanded(source: &str, parse: &Parse, behaviours_of: Option<usize>) -> Chart {
    let mut linked = Linked::new(source, parse);
    linked.expands_uses = false;
    let is_wanted =
        |&it: &usize| Some(linked.file_at(linked.behaviours[it].item.span)) == behaviours_of;
    let behaviours = Vec::from_iter(linked.by_place.iter().copied().filter(is_wanted));
    let subject = behaviours_of
        .map_or(Subject::Machine { preset: None }, |_| Subject::Behaviours(&behaviours));
    stack::with_room(parse.is_deep, || check(&linked, subject).chart)
}

fn analyze_parse(source: &str, parse: &Parse) -> Analysis {
    let linked = Linked::new(source, parse);
    stack::with_room(parse.is_deep || linked.expands(), || {
        let machine = (!linked.is_library()).then_some(Subject::Machine { preset: None });
        let subjects =
            machine.into_iter().chain(linked.batches.iter().map(|it| Subject::Behaviours(it)));
        let mut runs = Vec::from_iter(subjects.map(|subject| check(&linked, subject)));
        let mut diagnostics = errors(&linked, &runs);
        diagnostics.extend(lint::run(&linked, &runs, diagnostics.is_empty()));
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        Analysis { chart: runs.swap_remove(0).chart, diagnostics }
    })
}

/// Each error once, however many times its text has been checked.
fn errors(linked: &Linked, runs: &[Checked]) -> Vec<Diagnostic> {
    let mut errors = linked.errors.clone();
    let mut seen: HashSet<Span> = HashSet::new();
    for run in runs {
        for error in run.diagnostics.iter().filter(|it| !seen.contains(&it.span)) {
            let used_at = linked.uses_of_text(&runs[0].chart, error.span).next();
            let used_at =
                used_at.filter(|_| run.chart.is_library).unwrap_or_else(|| error.used_at.clone());
            errors.push(Diagnostic { used_at, ..error.clone() });
        }
        seen.extend(run.diagnostics.iter().map(|it| it.span));
    }
    if errors.len() > limits::ERRORS {
        let message = format!("stopped at the limit of {} errors", limits::ERRORS);
        let last = Diagnostic::error(Code::Limit, errors[limits::ERRORS].span, message);
        errors.truncate(limits::ERRORS + 1);
        if errors[limits::ERRORS].code != Code::Limit {
            errors[limits::ERRORS] = last.help("mend these to see the rest");
        }
    }
    errors
}
