//! Imports charts from other formats.
//!
//! ```
//! let document = r#"<scxml><state id="Shut"><transition event="push" target="Open"/></state><state id="Open"/></scxml>"#;
//! let imported = fsm_formats::scxml::import(document, "Door")?;
//! assert!(imported.chart.contains("on push -> Open;"));
//! # Ok::<(), fsm_chart::Diagnostics>(())
//! ```

mod draft;
mod ecma;
pub mod scxml;

/// A chart that was read from another format.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The text of a `.fsm` file: formatted, and free of errors.
    pub chart: String,
    /// What had no form in a chart. The spans point into the text that was imported.
    pub warnings: Vec<fsm_chart::Diagnostic>,
}

/// Why an import stopped. The span points into the text that was imported.
type Refusal = Box<fsm_chart::Diagnostic>;

/// The refusal of something that is past one of [`fsm_chart::limits`].
fn past_limit(span: fsm_chart::Span, message: impl Into<String>, help: &str) -> Refusal {
    fsm_chart::Diagnostic::error(fsm_chart::Code::Limit, span, message).help(help).into()
}
