//! Any file's bytes as a chart.

use std::io;
use std::path::Path;

use fsm_chart::{Diagnostic, Diagnostics, LineIndex, Span};

use crate::recognise::{Language, extension, recognise};
use crate::{ImportFailure, refusal};

const FORMATS: &str = "charts are read from .fsm files, SCXML, Mermaid and PlantUML state diagrams, and XState's source or JSON";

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

    /// The warnings, for a reader who does not have the imported file in view.
    pub fn losses(&self) -> Vec<Loss> {
        const QUOTED: usize = 200;
        let loss = |(warning, line): (&Diagnostic, String)| {
            let meant = self.original.get(warning.span.range()).unwrap_or_default();
            let words = meant.split_whitespace().flat_map(|word| word.chars().chain([' ']));
            let quote: String = words.take(QUOTED).collect();
            Loss { line, quote: fsm_chart::syntax::visible(quote.trim_end()) }
        };
        self.warnings.iter().zip(self.warning_lines()).map(loss).collect()
    }
}

/// Something that an import could not carry over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// `line:column: message`.
    pub line: String,
    /// The start of the text that it is about, on one line.
    pub quote: String,
}

/// Why a file could not be imported. It prints with the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// It cannot be read, or its bytes are not text.
    #[error("cannot read {file_name}: {cause}")]
    Unreadable {
        /// What the file is called.
        file_name: String,
        /// What the system said, or what is wrong with its bytes.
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

/// The chart in a file of any format that can be imported: SCXML, a Mermaid or PlantUML state diagram
/// (alone or in Markdown), an XState machine as TypeScript, JavaScript or JSON, or JSON as [`export`] writes it.
///
/// Gives `None` for text in the chart language, which needs only [`fsm_chart::decode`]. The name
/// decides for `.fsm`, Mermaid and Markdown; otherwise the content does, and failing that the name.
///
/// [`export`]: crate::export()
pub fn import(bytes: &[u8], file_name: &str) -> Result<Option<Imported>, ImportError> {
    let path = Path::new(file_name);
    let language = recognise(bytes, path);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = decode(bytes, language)
        .map_err(|cause| ImportError::Unreadable { file_name: file_name.to_owned(), cause })?;
    let placed = |refusal: ImportFailure| Diagnostics::new(&text, vec![*refusal]);
    let imported = match language {
        Language::Chart => return Ok(None),
        _ if content(&text).is_empty() => {
            Err(placed(refusal(Span::at(0), "the file is empty", FORMATS)))
        }
        #[cfg(feature = "scxml")]
        Language::Scxml => crate::scxml::import(&text, &name),
        #[cfg(feature = "xstate")]
        Language::Json if crate::xstate::is_config(&text) => {
            crate::xstate::import_json(&text, &name).map_err(placed)
        }
        #[cfg(feature = "xstate")]
        Language::Script => {
            crate::xstate::import_source(&text, &name, &extension(path)).map_err(placed)
        }
        #[cfg(feature = "plantuml")]
        Language::PlantUml => crate::plantuml::import(&text, &name).map_err(placed),
        #[cfg(feature = "json")]
        Language::Json => crate::json::import(&text),
        #[cfg(feature = "mermaid")]
        Language::Mermaid => crate::mermaid::import(&text, &name).map_err(placed),
        _ => Err(placed(not_a_chart(&text))),
    };
    let refused = |problems| ImportError::Refused { file_name: file_name.to_owned(), problems };
    imported.map(Some).map_err(refused)
}

fn decode(bytes: &[u8], language: Language) -> io::Result<String> {
    if bytes.starts_with(b"FSMREC") {
        let cause = "it is a recording, not a chart; `fsm trace` and `fsm-inspector` read it";
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    let text = match language {
        #[cfg(feature = "scxml")]
        Language::Scxml => crate::scxml::decode(bytes.to_vec()),
        _ => fsm_chart::decode(bytes),
    };
    let is_binary = match &text {
        Ok(text) => language != Language::Chart && text.contains('\0'),
        Err(error) => {
            error.get_ref().is_some_and(|it| it.is::<fsm_chart::NotUtf8>()) && bytes.contains(&0)
        }
    };
    match is_binary {
        true => Err(io::Error::new(io::ErrorKind::InvalidData, "it is a binary file, not text")),
        false => text,
    }
}

fn content(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_start()
}

fn not_a_chart(text: &str) -> ImportFailure {
    let place = Span::at(text.len() - content(text).len());
    refusal(place, "this is not a chart in any format that can be imported", FORMATS)
}
