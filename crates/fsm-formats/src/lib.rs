//! Exports charts to other formats, and imports them.
//!
//! ```
//! use fsm_formats::{Format, export, import};
//!
//! let document = r#"<scxml>
//!     <state id="Shut"><transition event="push" target="Open"/></state>
//!     <state id="Open"/>
//! </scxml>"#;
//! let imported = import(document.as_bytes(), "Door.scxml")?.expect("it is not a .fsm file");
//! assert!(imported.chart.contains("on push -> Open;"));
//!
//! let chart = fsm_chart::analyze(&imported.chart).into_chart()?;
//! let mermaid = String::from_utf8(export(&chart, Format::Mermaid)?.bytes)?;
//! assert!(mermaid.contains("Shut --> Open : push"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each format has a feature, and all are on by default: `scxml`, `mermaid`, `xstate`, `json`, `dot`,
//! `plantuml`, `svg`, `png` and `rust`.

#![warn(missing_docs)]
#![cfg_attr(not(feature = "all"), allow(unused, reason = "the formats share their helpers"))]

mod draft;
#[cfg(feature = "ecma")]
mod ecma;
mod export;
mod file;
mod format;
mod import;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "mermaid")]
mod mermaid;
#[cfg(feature = "plantuml")]
mod plantuml;
mod recognise;
#[cfg(feature = "scxml")]
pub mod scxml;
mod statements;
mod uml;
#[cfg(feature = "xstate")]
mod xstate;

pub use export::{ExportError, Exported, export};
pub use file::{ChartFile, Encoding};
pub use format::Format;
pub use import::{ImportError, Imported, Loss, import};
#[cfg(feature = "json")]
pub use json::without_libraries_at_hand;

/// The extensions of the files that [`import()`] reads, for a file dialog.
pub const IMPORT_EXTENSIONS: &[&str] = &[
    "fsm", "scxml", "xml", "json", "mmd", "mermaid", "md", "markdown", "mdx", "puml", "plantuml",
    "pu", "ts", "tsx", "mts", "js", "jsx", "mjs", "cjs",
];

/// Why an import stopped. The span points into the text that was imported.
type ImportFailure = Box<fsm_chart::Diagnostic>;

/// The refusal of something that is not a chart, or no part of one.
fn refusal(span: fsm_chart::Span, message: impl Into<String>, help: &str) -> ImportFailure {
    fsm_chart::Diagnostic::error(fsm_chart::Code::Import, span, message).help(help).into()
}

/// Refuses a text that is longer than a chart may be.
fn within_limit(text: &str) -> Result<(), ImportFailure> {
    if text.len() <= fsm_chart::limits::TEXT_BYTES {
        return Ok(());
    }
    let message = "the text is over the limit of 16 MB";
    Err(past_limit(fsm_chart::Span::at(0), message, "split it into several machines"))
}

/// The refusal of something that is past one of [`fsm_chart::limits`].
fn past_limit(span: fsm_chart::Span, message: impl Into<String>, help: &str) -> ImportFailure {
    fsm_chart::Diagnostic::error(fsm_chart::Code::Limit, span, message).help(help).into()
}
