//! Imports Mermaid's state diagrams, alone or inside Markdown.

mod arrows;
mod diagram;
mod find;
mod lines;
mod outline;
mod parents;
mod parse;
mod text;

pub use find::holds_diagram;

use crate::draft::Draft;
use crate::{ImportFailure, Imported, within_limit};

/// The chart that the first state diagram in `text` draws. `name` names it if it has no title.
pub fn import(text: &str, name: &str) -> Result<Imported, ImportFailure> {
    within_limit(text)?;
    let (first, others) = find::state_diagrams(text)?;
    let diagram = parse::diagram(first)?;
    let (tree, outline) = outline::read(&diagram, name)?;
    let mut draft = Draft::new(tree);
    for header in others {
        let message = "only the first state diagram is imported, so this one is left out";
        draft.warn(header, message, "copy it to a file of its own");
    }
    for &rest in &diagram.run_ons {
        let message = "a space ends a name, so another state starts here";
        draft.warn(rest, message, "for a name of several words, write `state \"Two words\" as Id`");
    }
    outline.annotate(&diagram, &mut draft);
    arrows::fill(&diagram, &outline, &mut draft)?;
    draft.finish(text)
}
