//! Finding states, declarations and the places that use them.

use fsm_chart::model::{Hook, Symbol};
use fsm_chart::{Chart, Span, StateId};

use crate::edit::{Document, Field, Item};

/// Something that a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// A state stands for its blocks too.
    pub item: Item,
    pub text: String,
    /// What it is, or where.
    pub detail: String,
}

/// For the whole name of an event, a variable, a constant or a function: that, and each use of it. For any other
/// text: the states, the declarations and the code that hold it, in that order.
pub fn find(document: &Document, typed: &str) -> Vec<Found> {
    let chart = &*document.chart;
    let wanted = typed.trim().to_lowercase();
    let symbols = Item::all(chart).filter_map(|item| match item {
        Item::Symbol(Symbol::State(_)) | Item::Row(_) => None,
        Item::Symbol(symbol) => Some(symbol),
    });
    let symbols =
        Vec::from_iter(symbols.filter(|&it| chart.decl(it).name.to_lowercase().contains(&wanted)));
    let exact =
        Vec::from_iter(symbols.iter().copied().filter(|&it| chart.decl(it).name == typed.trim()));
    let uses = Vec::from_iter(
        exact.iter().flat_map(|&it| document.references_to(chart.decl(it).name_span)),
    );
    let is_match = |span: Span| match exact.is_empty() {
        true => !wanted.is_empty() && chart.source[span.range()].to_lowercase().contains(&wanted),
        false => uses.iter().any(|&place| span.contains(place)),
    };

    let states = find_states(chart, typed).into_iter().map(|state| {
        let decl = &chart[state].decl;
        let parent = chart[state].parent.filter(|&it| it != StateId::ROOT).map(|it| chart.path(it));
        let detail = Vec::from_iter(decl.label.clone().into_iter().chain(parent)).join(", in ");
        Found { item: Item::state(state), text: decl.name.clone(), detail }
    });
    let declared = if exact.is_empty() { &symbols } else { &exact }.iter().map(|&symbol| Found {
        item: Item::Symbol(symbol),
        text: chart.decl(symbol).name.clone(),
        detail: "declaration".to_owned(),
    });
    let code = chart.state_ids().flat_map(|state| {
        let hooks = Hook::ALL.map(|hook| Field::Hook(state, hook));
        let fields = hooks.into_iter().chain([Field::Run(state), Field::Behaviour(state)]);
        let spans =
            fields.filter_map(move |field| Some((Item::state(state), document.span_of(field)?)));
        let rows = chart[state].rows.iter().map(|&row| (Item::Row(row), chart[row].span));
        spans.chain(rows).filter(|it| is_match(it.1)).map(move |(item, span)| Found {
            item,
            text: chart.excerpt(span),
            detail: format!("in {}", chart.path_or_name(state)),
        })
    });
    match exact.is_empty() {
        true => states.chain(declared).chain(code).collect(),
        false => declared.chain(code).chain(states).collect(),
    }
}

/// The states whose name, label or path holds `typed` in any case, the best fit first.
pub fn find_states(chart: &Chart, typed: &str) -> Vec<StateId> {
    let wanted = typed.trim().to_lowercase();
    let rank = |state: StateId| {
        let decl = &chart[state].decl;
        let names = [decl.name.to_lowercase(), decl.title().to_lowercase()];
        let fits = [
            names.contains(&wanted),
            names.iter().any(|name| name.starts_with(&wanted)),
            names.iter().any(|name| name.contains(&wanted)),
            chart.path(state).to_lowercase().contains(&wanted),
        ];
        fits.iter().position(|&fits| fits)
    };
    let ranked = chart.state_ids().skip(1).filter_map(|state| Some((rank(state)?, state)));
    let mut found: Vec<_> = ranked.collect();
    found.sort_unstable();
    found.into_iter().map(|(_, state)| state).collect()
}
