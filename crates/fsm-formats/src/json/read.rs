//! Reads a chart from JSON.

use fsm_chart::document::{Document, Problem};
use fsm_chart::{Diagnostic, Diagnostics};
use serde::Deserialize;

use super::locate::{malformed, placed};
use super::{FORMAT, VERSION};
use crate::Imported;

/// The chart that the JSON `text` describes. Errors point into `text`.
pub fn import(text: &str) -> Result<Imported, Diagnostics> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object")]
    struct Header {
        format: Option<serde_json::Value>,
        version: Option<serde_json::Value>,
    }
    let refuse = |error: Diagnostic| Diagnostics::new(text, vec![error]);
    let json = text.trim_start_matches('\u{feff}');
    let header: Header = serde_json::from_str(json).map_err(|it| refuse(malformed(text, &it)))?;
    let problem = if header.format.is_none_or(|format| format != FORMAT) {
        let help = format!(
            "an XState machine has an object `\"states\"`, and `fsm export --to json` writes `\"format\": \"{FORMAT}\"`"
        );
        Problem::new("/format", "this JSON is not a chart", help)
    } else if header.version.and_then(|it| it.as_u64()).is_some_and(|version| version != VERSION) {
        let help =
            format!("this release reads version {VERSION}; a later file needs a later release");
        Problem::new("/version", "this version of the format is not known", help)
    } else {
        let document = serde_json::from_str(json).map_err(|it| refuse(malformed(text, &it)))?;
        match convert(&document) {
            Ok(chart) => return Ok(Imported::new(chart, text, Vec::new())),
            Err(problem) => problem,
        }
    };
    Err(refuse(placed(problem, text)))
}

fn convert(document: &Document) -> Result<String, Problem> {
    let printed = document.print()?;
    // A document that names a library and does not hold it is checked once that has been read.
    let is_whole = fsm_chart::sealed(&printed.text) == printed.text;
    let is_fatal =
        |it: &&Diagnostic| it.is_error() && (is_whole || it.code == fsm_chart::Code::Syntax);
    match fsm_chart::analyze(&printed.text).diagnostics.iter().find(is_fatal) {
        Some(error) => Err(printed.blame(error)),
        None => printed.formatted(),
    }
}
