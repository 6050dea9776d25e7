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

mod analysis;
mod bundle;
mod check;
mod diagnostic;
mod diff;
#[cfg(feature = "document")]
pub mod document;
mod encoding;
mod finding;
mod format;
pub mod limits;
mod lint;
pub mod model;
mod order;
pub mod program;
mod source;
mod stack;
mod suggest;
mod symbols;
pub mod syntax;

pub use analysis::{Analysis, analyze, analyze_with_syntax, behaviour_charts, unexpanded};
pub use bundle::{
    SourceFile, SourceMap, files, read_library, read_with_libraries, sealed, with_libraries,
    with_libraries_from,
};
pub use check::{PathWriter, check_condition};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Fix, Renderer, Severity, Undeclared};
pub use diff::ChartDiff;
pub use encoding::{NotUtf8, decode, read_bytes, read_text};
pub use finding::FindingKind;
pub use format::format;
pub use fsm_types::*;
pub use lint::Lint;
pub use model::Chart;
pub use source::{LineIndex, Place, Span};
pub use stack::with_stack;
pub use suggest::nearest;
