//! Any file's bytes as a chart.

use std::io;
use std::path::Path;

use fsm_chart::{Diagnostic, Diagnostics, LineIndex};

use crate::{json, scxml};

/// A chart that was read from another format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The text of a `.fsm` file, free of errors.
    pub chart: String,
    /// The text that was imported.
    pub original: String,
    /// What had no form in a chart. The spans point into [`Self::original`].
    pub warnings: Vec<Diagnostic>,
}

impl Imported {
    pub(crate) fn new(chart: String, original: &str, warnings: Vec<Diagnostic>) -> Self {
        Self { chart, original: original.to_owned(), warnings }
    }

    /// Each warning as `line:column: message`.
    pub fn warning_lines(&self) -> Vec<String> {
        let lines = LineIndex::new(&self.original);
        let line = |warning: &Diagnostic| {
            let place = lines.place(warning.span.start);
            format!("{}:{}: {}", place.line, place.column, warning.message)
        };
        self.warnings.iter().map(line).collect()
    }
}

/// Why a file could not be imported. It prints with the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// Its bytes are not text.
    #[error("cannot read {file_name}: {cause}")]
    NotText {
        /// What the file is called.
        file_name: String,
        /// What is wrong with its encoding.
        cause: io::Error,
    },
    /// Its text does not describe a chart.
    #[error("{}", .problems.render(.file_name))]
    Refused {
        /// What the file is called.
        file_name: String,
        /// The text, and what is wrong with it.
        problems: Diagnostics,
    },
}

/// The chart in a file of any format that can be imported: SCXML, or JSON as [`export`] writes it.
///
/// Gives `None` for text in the chart language, which needs only [`fsm_chart::decode`]. A name that
/// ends in `.fsm` always means that; otherwise the content decides, and failing that the extension.
///
/// [`export`]: crate::export()
pub fn import(bytes: &[u8], file_name: &str) -> Result<Option<Imported>, ImportError> {
    let not_text = |cause| ImportError::NotText { file_name: file_name.to_owned(), cause };
    let decode = || fsm_chart::decode(bytes.to_vec()).map_err(not_text);
    let path = Path::new(file_name);
    let imported = match recognise(bytes, path) {
        Language::Chart => return decode().map(|_| None),
        Language::Json => json::import(&decode()?),
        Language::Scxml => scxml::import(
            &scxml::decode(bytes.to_vec()).map_err(not_text)?,
            &path.file_stem().unwrap_or_default().to_string_lossy(),
        ),
    };
    let refused = |problems| ImportError::Refused { file_name: file_name.to_owned(), problems };
    imported.map(Some).map_err(refused)
}

enum Language {
    Chart,
    Scxml,
    Json,
}

fn recognise(bytes: &[u8], path: &Path) -> Language {
    // Byte order marks and the zeros of UTF-16 are skipped, so that any encoding will do.
    let is_padding = |byte: &&u8| {
        byte.is_ascii_whitespace() || matches!(byte, 0 | 0xef | 0xbb | 0xbf | 0xfe | 0xff)
    };
    let is_chart = || {
        let text = fsm_chart::decode(bytes.to_vec()).unwrap_or_default();
        fsm_chart::syntax::parse(&text).errors.is_empty()
    };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match (bytes.iter().find(|byte| !is_padding(byte)), extension.as_str()) {
        (_, "fsm") => Language::Chart,
        (Some(b'<'), _) => Language::Scxml,
        (Some(b'{'), _) => Language::Json,
        (_, "scxml" | "xml") if !is_chart() => Language::Scxml,
        (_, "json") if !is_chart() => Language::Json,
        _ => Language::Chart,
    }
}
