//! The words in a picture, before any format's escapes.

use std::collections::HashSet;

use fsm_chart::model::{Block, Hook, Trigger};
use fsm_chart::syntax::tokenize;
use fsm_chart::{Chart, RowId, Signal, StateId, StateKind};

use crate::export::text::wrap;

/// `cause / actions`, as UML writes it.
pub fn doing(cause: &str, chart: &Chart, block: &Block) -> String {
    match block.actions.is_empty() {
        true => cause.to_owned(),
        false => format!("{cause} / {}", chart.show_block(block)),
    }
}

/// What a state is, if its box does not show that, and what it does by itself.
pub fn blocks(chart: &Chart, state: StateId) -> Vec<String> {
    let kind = match chart[state].kind {
        _ if chart[state].keeps => Some("history keep"),
        StateKind::History { deep: true } => Some("deep history"),
        StateKind::History { deep: false } => Some("history"),
        _ => None,
    };
    let of_hook = |hook: Hook| {
        chart.written_hooks(state, hook).map(move |it| doing(hook.keyword(), chart, it))
    };
    kind.map(str::to_owned)
        .into_iter()
        .chain(chart.show_header(state))
        .chain(Hook::ALL.into_iter().flat_map(of_hook))
        .collect()
}

/// A state's rows. A picture has no order, so they are numbered if one can beat another.
pub fn rows(chart: &Chart, state: StateId) -> Vec<String> {
    let rows = &chart[state].rows;
    let is_numbered = have_rivals(chart, rows);
    let text = |(at, &row): (usize, &RowId)| {
        let number = if is_numbered { format!("({}) ", at + 1) } else { String::new() };
        let mut cause = number + &condition(chart, row);
        // Arrows cannot show a dot, values, or that several are taken together.
        let targets = chart[row].targets_span.map(|span| chart.excerpt(span));
        if let Some(targets) = targets.filter(|it| it.starts_with('.') || it.contains([',', '('])) {
            cause = format!("{cause} → {targets}");
        }
        doing(&cause, chart, &chart[row].block)
    };
    rows.iter().enumerate().map(text).collect()
}

fn have_rivals(chart: &Chart, rows: &[RowId]) -> bool {
    let triggers = || rows.iter().map(|&row| &chart[row].trigger);
    let count = |wanted: Trigger| triggers().filter(|&trigger| *trigger == wanted).count();
    let signals = || triggers().flat_map(Trigger::signals);
    let names_event = signals().any(|signal| matches!(signal, Signal::Event(_)));
    let mut seen = HashSet::new();
    count(Trigger::When) > 1
        || count(Trigger::AnyEvent) + usize::from(names_event) > 1
        || !signals().all(|signal| seen.insert(signal))
}

/// A row's trigger and guard, without `on`, and with each event under its label.
fn condition(chart: &Chart, row: RowId) -> String {
    let written = chart.show_condition(row);
    let Some(written) = written.strip_prefix("on ") else { return written };
    if chart[row].trigger == Trigger::AnyEvent {
        return written.replacen('_', "any event", 1);
    }
    let mut events = chart[row].trigger.signals().iter().filter_map(|signal| match *signal {
        Signal::Event(event) => Some(&chart[event].decl),
        _ => None,
    });
    let mut next = events.next();
    let mut text = String::new();
    let mut copied = 0;
    for token in tokenize(written) {
        let Some(event) = next else { break };
        if written[token.span.range()].trim_start_matches("r#") == event.name {
            text += &written[copied..token.span.start];
            text += if event.title().trim().is_empty() { &event.name } else { event.title() };
            next = events.next();
            copied = token.span.end;
        }
    }
    text + &written[copied..]
}

/// By state: its docs, and its declarations with theirs.
pub fn comments(chart: &Chart) -> Vec<Vec<String>> {
    const WIDTH: usize = 120;
    let mut comments: Vec<_> = chart.states.iter().map(|it| wrap(&it.decl.docs, WIDTH)).collect();
    if !chart.is_library {
        comments[0]
            .insert(0, format!("machine {}, at {} ticks a second", chart.name(), chart.rate));
    }
    for (state, decl) in chart.declarations() {
        let code = chart.excerpt(decl.span);
        let text = format!("{}\n{}", decl.docs, code.trim_end_matches(';'));
        comments[state.index()].extend(wrap(text.trim_start(), WIDTH));
    }
    comments
}
