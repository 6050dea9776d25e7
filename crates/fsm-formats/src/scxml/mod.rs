//! Imports W3C SCXML.

mod actions;
pub(crate) mod annotation;
mod completion;
mod data;
mod delphi;
mod element;
mod events;
mod outline;
mod positions;
mod send;
mod states;
mod xml;

use std::collections::HashMap;

use element::Element;
use fsm_chart::Diagnostics;
pub use xml::decode;

use crate::draft::{Draft, Events, Key};
use crate::{ImportFailure, Imported};

/// The chart that the document `text` describes. `name` names the machine when the document does not.
///
/// Any text is welcome: this never panics. Errors and warnings point into `text`.
pub fn import(text: &str, name: &str) -> Result<Imported, Diagnostics> {
    convert(text, name).map_err(|refusal| Diagnostics::new(text, vec![*refusal]))
}

fn convert(text: &str, name: &str) -> Result<Imported, ImportFailure> {
    let document = xml::parse(text)?;
    let root = Element::root(&document)?;
    let annotation = annotation::find(&document);
    if let Some(chart) = annotation.and_then(|annotation| annotation.chart()) {
        return Ok(Imported::new(chart, text, Vec::new()));
    }
    let elements = root.chart_elements();
    let (tree, outline) = outline::read(root, &elements, name)?;
    let mut draft = Draft::new(tree);
    let mut importer = Importer {
        completions: completion::Completions::find(draft.tree(), &outline, &elements),
        events: Events::default(),
        variables: HashMap::new(),
        delayed: send::Delayed::find(&elements),
        binds_late: root.attribute("binding") == Some("late"),
        language: root.attribute("datamodel").filter(|name| !is_ecmascript(name)),
        was_exported: annotation.is_some(),
        outline: &outline,
        draft: &mut draft,
    };
    importer.declare_events(&elements);
    importer.declare_data(&elements)?;
    importer.fill_states()?;
    positions::place(&mut draft, &outline, &delphi::corners(&document));
    draft.finish(text)
}

fn is_ecmascript(datamodel: &str) -> bool {
    ["ecmascript", "javascript", "null", ""].iter().any(|name| name.eq_ignore_ascii_case(datamodel))
}

/// Fills a draft with what the document's states do.
struct Importer<'a> {
    draft: &'a mut Draft,
    outline: &'a outline::Outline<'a>,
    completions: completion::Completions,
    events: Events,
    /// The `<data>` that the chart can hold, as places among the draft's variables.
    variables: HashMap<&'a str, usize>,
    delayed: send::Delayed<'a>,
    binds_late: bool,
    /// That of its code, unless it is ECMAScript.
    language: Option<&'a str>,
    /// If so, its event `tick` is the chart's own.
    was_exported: bool,
}

impl Importer<'_> {
    /// Keeps `element` as a comment in `state`, and says why.
    fn set_aside(&mut self, state: Key, element: Element, reason: &str) {
        self.draft.set_aside(state, element.source(), element.span(), reason);
    }
}
