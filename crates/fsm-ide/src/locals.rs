//! `let`s, the parameters of a chart's own functions, and the names that a transition gives to a payload.

use std::collections::BTreeSet;

use fsm_chart::{Span, Type};

use crate::edit::{Document, EditError, refuse, require_name};

/// One that something reads.
#[derive(Clone, Debug)]
pub struct Local {
    /// The name that was asked about.
    pub span: Span,
    pub declared: Span,
    pub ty: Type,
    /// In written order, with the declaration.
    pub places: Vec<Span>,
}

/// Each use in the text, with its declaration.
fn references(document: &Document) -> Vec<(Span, Span, Type)> {
    let charts = document.unexpanded_charts();
    let mut all = Vec::from_iter(charts.iter().flat_map(|chart| &chart.local_references).copied());
    all.retain(|it| document.holds(it.0));
    all.sort_by_key(|it| it.0);
    all.dedup();
    all
}

impl Local {
    pub fn at(document: &Document, offset: usize) -> Option<Self> {
        let all = references(document);
        let holds = |span: &Span| span.contains(Span::at(offset));
        let (span, declared, ty) = all.iter().find_map(|&(used, declared, ty)| {
            Some(([used, declared].into_iter().find(holds)?, declared, ty))
        })?;
        let places = BTreeSet::from_iter(
            all.iter().filter(|it| it.1 == declared).map(|it| it.0).chain([declared]),
        );
        Some(Self { span, declared, ty, places: places.into_iter().collect() })
    }

    /// The text with another name for it, unless that would hide a value or be hidden by one.
    pub fn renamed(&self, document: &Document, name: &str) -> Result<String, EditError> {
        require_name(name)?;
        let item = document.find_item(self.declared).map_or(self.declared, |it| it.span);
        let mut words = document
            .tokens()
            .iter()
            .filter(|it| item.contains(it.span) && !self.places.contains(&it.span));
        if words.any(|it| document.text()[it.span.range()] == *name) {
            return refuse(format!("`{name}` already means something here"));
        }
        let mut text = document.text().to_owned();
        self.places.iter().rev().for_each(|place| text.replace_range(place.range(), name));
        Ok(text)
    }
}
