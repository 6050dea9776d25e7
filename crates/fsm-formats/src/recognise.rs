//! Which format a file is in.

use std::path::Path;

#[cfg(feature = "mermaid")]
use crate::mermaid::holds_diagram;

#[cfg(not(feature = "mermaid"))]
fn holds_diagram(_: &str) -> bool {
    false
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Chart,
    Scxml,
    Json,
    /// Alone, or inside Markdown.
    Mermaid,
    PlantUml,
    /// JavaScript or TypeScript, in which most XState machines are written.
    Script,
    Unknown,
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn recognise(bytes: &[u8], path: &Path) -> Language {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let holds_plantuml = || text.lines().any(|line| line.trim_start().starts_with("@startuml"));
    let by_extension = match extension(path).as_str() {
        "fsm" => return Language::Chart,
        "md" | "markdown" | "mdx" if !text.contains("stateDiagram") && holds_plantuml() => {
            return Language::PlantUml;
        }
        "mmd" | "mermaid" | "md" | "markdown" | "mdx" => return Language::Mermaid,
        "puml" | "plantuml" | "pu" | "iuml" | "wsd" => return Language::PlantUml,
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => return Language::Script,
        "scxml" | "xml" => Language::Scxml,
        "json" => Language::Json,
        _ => Language::Unknown,
    };
    let first = text.trim_start_matches('\u{feff}').trim_start().chars().next();
    if first == Some('{') {
        return Language::Json;
    }
    let is_unnamed = by_extension == Language::Unknown;
    match first {
        // Markdown may start with a tag too.
        Some('<') if !is_unnamed || text.contains("<scxml") || !holds_diagram(&text) => {
            Language::Scxml
        }
        _ if fsm_chart::syntax::parse(&text).errors.is_empty() => Language::Chart,
        _ if holds_diagram(&text) => Language::Mermaid,
        _ if holds_plantuml() => Language::PlantUml,
        _ if is_unnamed && text.contains("createMachine") => Language::Script,
        _ if is_unnamed && is_meant_as_chart(&text) => Language::Chart,
        _ => by_extension,
    }
}

/// Whether the chart's own parser has the most to say about what is wrong with `text`.
fn is_meant_as_chart(text: &str) -> bool {
    let starts_machine = |line: &str| {
        let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
        words.next().is_some_and(|word| word == "machine" || word.starts_with("#["))
            && words.next() != Some("=")
    };
    text.lines().any(starts_machine)
}
