//! A state diagram as Mermaid and PlantUML both draw it, and the chart that UML means by it.

mod arrows;
mod code;
pub mod diagram;
mod gather;
mod label;
pub mod lines;
mod outline;
mod parents;
mod text;

use fsm_chart::Span;

use crate::draft::Draft;
use crate::{ImportFailure, Imported};
use diagram::Diagram;

/// `diagram` is the first in `text`, and `others` are the headers of the rest. `name` names it if it has no title.
pub fn import(
    diagram: &Diagram,
    others: &[Span],
    text: &str,
    name: &str,
) -> Result<Imported, ImportFailure> {
    let (tree, outline) = outline::read(diagram, name)?;
    let mut draft = Draft::new(tree);
    for &header in others {
        let message = "only the first state diagram is imported, so this one is left out";
        draft.warn(header, message, "copy it to a file of its own");
    }
    for &(origin, message, help) in &diagram.warnings {
        draft.warn(origin, message, help);
    }
    outline.annotate(diagram, &mut draft);
    arrows::fill(diagram, &outline, &mut draft)?;
    draft.finish(text)
}
