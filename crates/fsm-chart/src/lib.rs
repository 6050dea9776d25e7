//! The chart language: text in, a checked [`Chart`] and [`Diagnostic`]s out.
//!
//! The macro, the interpreter, the apps and the command line all read charts through [`analyze`],
//! so a mistake reads the same everywhere.
//!
//! ```
//! let analysis = fsm_chart::analyze("machine Door { state Shut { after 1s -> Opne; } state Open; }");
//! assert_eq!(analysis.diagnostics[0].message, "there is no state `Opne`");
//! assert_eq!(analysis.diagnostics[0].help.as_deref(), Some("did you mean `Open`?"));
//! ```

mod check;
mod diagnostic;
mod diff;
#[cfg(feature = "document")]
pub mod document;
mod encoding;
mod format;
pub mod limits;
mod lint;
pub mod model;
pub mod program;
mod source;
mod stack;
mod suggest;
mod symbols;
pub mod syntax;

pub use check::{PathWriter, check_condition};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Fix, Renderer, Severity, Undeclared};
pub use diff::ChartDiff;
pub use encoding::{NotUtf8, decode, read_bytes, read_text};
pub use format::format;
pub use fsm_types::*;
pub use lint::Lint;
pub use model::Chart;
pub use source::{LineIndex, Place, Span};
pub use suggest::nearest;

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
    pub fn into_chart(self) -> Result<Chart, Diagnostics> {
        if self.has_errors() {
            Err(Diagnostics::new(self.chart.source, self.diagnostics))
        } else {
            Ok(self.chart)
        }
    }
}

/// Parses, checks and lints `source`. Any text is welcome: this never panics.
pub fn analyze(source: &str) -> Analysis {
    let syntax::Parse { file, errors, is_deep, .. } = syntax::parse(source);
    stack::with_room(is_deep, || analyze_file(source, &file, errors))
}

/// As [`analyze`], for a tool that needs the tokens and the syntax tree too.
pub fn analyze_with_syntax(source: &str) -> (Analysis, syntax::Parse) {
    let parse = syntax::parse(source);
    let analyze = || analyze_file(source, &parse.file, parse.errors.clone());
    (stack::with_room(parse.is_deep, analyze), parse)
}

fn analyze_file(source: &str, file: &syntax::ast::File, errors: Vec<Diagnostic>) -> Analysis {
    let mut checked = check::check(source, file, errors);
    let lints = lint::run(&checked);
    checked.diagnostics.extend(lints);
    checked.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    Analysis { chart: checked.chart, diagnostics: checked.diagnostics }
}
