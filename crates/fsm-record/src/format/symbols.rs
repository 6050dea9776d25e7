//! The names that a chart's numbers stand for, as bytes.

use std::ops::Range;

use fsm_core::{RowSymbol, StateId, StateKind, StateSymbol, Symbols};

use super::bytes::{Encode, Reader, kind_of};
use crate::Kind;

/// A state's kind is stored as its place here.
const KINDS: [StateKind; 6] = [
    StateKind::Leaf,
    StateKind::Compound,
    StateKind::Parallel,
    StateKind::Final,
    StateKind::History { deep: false },
    StateKind::History { deep: true },
];

pub fn write(symbols: &Symbols) -> Vec<u8> {
    let name = |out: &mut Vec<u8>, name: &String| out.section(name.as_bytes());
    let state = |out: &mut Vec<u8>, state: &StateId| out.number(state.0.into());
    let mut out = Vec::new();
    out.number(symbols.rate.into());
    out.list(&symbols.states, |out, symbol| {
        name(out, &symbol.name);
        out.list(symbol.label.as_slice(), name);
        out.number(KINDS.iter().take_while(|&&kind| kind != symbol.kind).count() as u64);
        out.optional(symbol.parent.map(|parent| parent.0.into()));
        out.list(&symbol.initial, state);
    });
    out.list(&symbols.rows, |out, row| {
        state(out, &row.source);
        out.list(&row.targets, state);
        for span in [&row.condition_span, &row.targets_span] {
            out.number(span.start as u64);
            out.number(span.end as u64);
        }
    });
    out.list(&symbols.timers, state);
    out.list(&symbols.events, name);
    out.list(&symbols.functions, name);
    out.list(&symbols.vars, |out, var| {
        name(out, &var.0);
        state(out, &var.1);
        out.kind(Kind::Value(var.2));
    });
    out.list(&symbols.enums, |out, (of, variants)| {
        name(out, of);
        out.list(variants, name);
    });
    out
}

pub fn read(mut bytes: Reader) -> Option<Symbols> {
    let name = |it: &mut Reader| it.text().filter(|name| !name.is_empty()).map(str::to_owned);
    let state = |it: &mut Reader| it.small().map(StateId);
    let span = |it: &mut Reader| Some(Range { start: it.small()?, end: it.small()? });
    Some(Symbols {
        rate: bytes.small()?,
        states: bytes.list(|it| {
            Some(StateSymbol {
                name: name(it)?,
                label: it.list(|it| it.text().map(str::to_owned))?.pop(),
                kind: *KINDS.get(it.small::<usize>()?)?,
                parent: it.optional()?.map(StateId),
                initial: it.list(state)?,
            })
        })?,
        rows: bytes.list(|it| {
            Some(RowSymbol {
                source: state(it)?,
                targets: it.list(state)?,
                condition_span: span(it)?,
                targets_span: span(it)?,
            })
        })?,
        timers: bytes.list(state)?,
        events: bytes.list(name)?,
        functions: bytes.list(name)?,
        vars: bytes.list(|it| match (name(it)?, state(it)?, kind_of(it.number()?)?) {
            (name, state, Kind::Value(ty)) => Some((name, state, ty)),
            _ => None,
        })?,
        enums: bytes.list(|it| Some((name(it)?, it.list(name)?)))?,
    })
}
