//! Imports Mermaid's state diagrams, alone or inside Markdown.

mod find;
mod parse;

pub use find::holds_diagram;

use crate::{ImportFailure, Imported, uml, within_limit};

/// The chart that the first state diagram in `text` draws. `name` names it if it has no title.
pub fn import(text: &str, name: &str) -> Result<Imported, ImportFailure> {
    within_limit(text)?;
    let (first, others) = find::state_diagrams(text)?;
    uml::import(&parse::diagram(first)?, &others, text, name)
}
