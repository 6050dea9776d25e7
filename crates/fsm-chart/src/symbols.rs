//! A chart to its [`Symbols`], and back as far as they go.

use crate::model::{Decl, Enum, Event, Function, Row, State, Trigger, Var};

use crate::{
    Chart, RowId, RowSymbol, Span, StateId, StateKind, StateSymbol, Symbols, VarId, limits,
};

impl Chart {
    /// What its ids stand for.
    pub fn symbols(&self) -> Symbols {
        let name = |decl: &Decl| decl.name.clone();
        let state = |state: &State| StateSymbol {
            name: name(&state.decl),
            label: state.decl.label.clone(),
            kind: state.kind,
            parent: state.parent,
            initial: state.initial.targets.clone(),
        };
        let row = |row: &Row| RowSymbol {
            source: row.source,
            targets: row.targets.clone(),
            condition_span: row.condition_span.range(),
            targets_span: row.targets_span.unwrap_or_default().range(),
        };
        let enumeration = |of: &Enum| (name(&of.decl), of.variants.iter().map(name).collect());
        Symbols {
            rate: self.rate,
            states: self.states.iter().map(state).collect(),
            rows: self.rows.iter().map(row).collect(),
            timers: self.timers.iter().map(|timer| timer.state).collect(),
            events: self.events.iter().map(|event| name(&event.decl)).collect(),
            functions: self.functions.iter().map(|function| name(&function.decl)).collect(),
            vars: self.vars.iter().map(|var| (name(&var.decl), var.state, var.ty())).collect(),
            enums: self.enums.iter().map(enumeration).collect(),
        }
    }

    /// A chart with these names and no code, which can be drawn and searched but not run. It is for
    /// a `source` that this release does not compile to `symbols`. `None` if they make no chart.
    pub fn from_symbols(source: &str, symbols: &Symbols) -> Option<Self> {
        let decl = |name: &String| Decl { name: name.clone(), ..Decl::default() };
        let mut chart =
            Self { source: source.into(), rate: symbols.rate.max(1), ..Self::default() };
        for state in Some(&symbols.states).filter(|all| all.len() <= limits::STATES + 1)? {
            let decl = Decl { label: state.label.clone(), ..decl(&state.name) };
            // A parent's descendants follow it directly.
            let is_open = |parent: StateId| {
                let parent = chart.states.get(parent.index());
                parent.is_some_and(|it| {
                    it.last.index() + 1 == chart.states.len() && it.depth < limits::NESTING
                })
            };
            state.parent.map_or(chart.states.is_empty(), is_open).then_some(())?;
            chart.add_state(decl, state.kind, state.parent);
        }
        let last = chart.states.first()?.last;
        let are_states = |ids: &[StateId]| ids.is_sorted() && ids.iter().all(|&id| id <= last);
        for (id, state) in chart.state_ids().zip(&symbols.states) {
            let top = state.parent.filter(|_| state.kind.is_history()).unwrap_or(id);
            let is_below = state.initial.iter().all(|&target| chart.is_below(target, top));
            let is_parent = matches!(state.kind, StateKind::Compound | StateKind::Parallel);
            let is_kind = is_parent != chart[id].children.is_empty();
            (are_states(&state.initial) && is_below && is_kind).then_some(())?;
            chart.states[id.index()].initial.targets.clone_from(&state.initial);
        }
        for row in &symbols.rows {
            let span = |range: &std::ops::Range<usize>| {
                source.get(range.clone()).map(|_| Span::new(range.start, range.end))
            };
            chart.states.get_mut(row.source.index())?.rows.push(RowId::at(chart.rows.len()));
            are_states(&row.targets).then_some(())?;
            let condition_span = span(&row.condition_span)?;
            chart.rows.push(Row {
                is_priority: false,
                implied: None,
                source: row.source,
                trigger: Trigger::On(Vec::new()),
                guard: None,
                is_until_final: false,
                arguments: Vec::new(),
                hold: None,
                domain: chart.domain(row.source, &row.targets),
                targets: row.targets.clone(),
                block: Default::default(),
                span: condition_span,
                condition_span,
                guard_span: None,
                targets_span: Some(span(&row.targets_span)?).filter(|_| !row.targets.is_empty()),
            });
        }
        for (name, variants) in &symbols.enums {
            chart
                .enums
                .push(Enum { decl: decl(name), variants: variants.iter().map(decl).collect() });
        }
        for (name, state, ty) in &symbols.vars {
            if let crate::Type::Enum(id) = ty {
                chart.enums.get(id.index())?;
            }
            chart.states.get_mut(state.index())?.vars.push(VarId::at(chart.vars.len()));
            chart.vars.push(Var {
                decl: decl(name),
                kind: crate::VarKind::Declared,
                state: *state,
                start: ty.zero().into(),
            });
        }
        let event = |name| Event { slot: None, decl: decl(name), params: Vec::new() };
        let function =
            |name| Function { decl: decl(name), params: Vec::new(), result: None, task: None };
        chart.events = symbols.events.iter().map(event).collect();
        chart.functions = symbols.functions.iter().map(function).collect();
        Some(chart)
    }
}
