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
    /// JavaScript or TypeScript, in which most XState machines are written.
    Script,
    Unknown,
}

pub fn recognise(bytes: &[u8], path: &Path) -> Language {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let by_extension = match extension.as_str() {
        "fsm" => return Language::Chart,
        "mmd" | "mermaid" | "md" | "markdown" | "mdx" => return Language::Mermaid,
        "scxml" | "xml" => Language::Scxml,
        "json" => Language::Json,
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" => Language::Script,
        _ => Language::Unknown,
    };
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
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
        _ if by_extension != Language::Script && holds_diagram(&text) => Language::Mermaid,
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
