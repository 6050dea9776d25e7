//! Where a text names what is declared.

use std::sync::Arc;

use fsm_chart::model::Symbol;
use fsm_chart::syntax::TokenKind;
use fsm_chart::syntax::ast::ItemKind;
use fsm_chart::{Chart, Span};

use super::Document;

impl Document {
    /// Every place in the text that names what is declared at `name`.
    pub(crate) fn references_to(&self, name: Span) -> Vec<Span> {
        let charts = self.unexpanded_charts();
        let in_chart = |chart: &Chart, of: &[(Span, Symbol)]| {
            Vec::from_iter(of.iter().filter(|it| chart.decl(it.1).name_span == name).map(|it| it.0))
        };
        let mut found =
            Vec::from_iter(charts.iter().flat_map(|chart| in_chart(chart, &chart.references)));
        // Only once expanded does the machine's `in(Chase.Arrived)` name anything.
        let outermost = self.parse.file.machine.iter().chain(&self.parse.file.tests);
        let mut paths = Vec::from_iter(
            outermost.flat_map(|item| self.expanded.references_in(item.span)).copied(),
        );
        paths.retain(|it| matches!(it.1, Symbol::State(_)));
        found.extend(in_chart(&self.expanded, &paths));
        found.extend(
            self.named_arguments(charts).into_iter().filter(|it| it.1 == name).map(|it| it.0),
        );
        found.retain(|&span| self.holds(span) && !self.is_position_of_a_use(span, name));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// In `layout` a behaviour's name leads to the states of each of its uses, without naming those uses.
    fn is_position_of_a_use(&self, span: Span, name: Span) -> bool {
        let entries =
            || self.parse.files().flat_map(|file| &file.layout).flat_map(|layout| &layout.entries);
        let is_own = || {
            self.chart.references_in(span).iter().any(|it| self.chart.decl(it.1).name_span == name)
        };
        !is_own() && entries().any(|entry| entry.span.contains(span))
    }

    /// Charts in which each part of the text is written once: its page first.
    pub(crate) fn unexpanded_charts(&self) -> &[Arc<Chart>] {
        self.unexpanded.get_or_init(|| {
            let source = &self.chart.source;
            let mut charts = vec![self.chart.clone()];
            if !self.expanded.behaviours.is_empty() {
                charts.extend(
                    fsm_chart::behaviour_charts(source, &self.parse).into_iter().map(Arc::new),
                );
                charts.push(Arc::new(fsm_chart::unexpanded(source, &self.parse, None)));
            }
            charts
        })
    }

    /// Each `reach:` in the values of a state or a behaviour, with where that argument is declared.
    pub(crate) fn named_arguments(&self, charts: &[Arc<Chart>]) -> Vec<(Span, Span)> {
        let tokens = Vec::from_iter(
            self.tokens().iter().filter(|it| it.kind != TokenKind::Comment).map(|it| it.span),
        );
        let mut callees = Vec::new();
        let mut found = Vec::new();
        for near in tokens.windows(3) {
            match [near[1], near[2]].map(|it| self.slice(it)) {
                ["(", _] => callees.push(near[0]),
                [")", _] => _ = callees.pop(),
                [name, ":"] => {
                    found.extend(callees.last().and_then(|&callee| {
                        Some((near[1], self.argument_of(charts, callee, name)?))
                    }));
                }
                _ => {}
            }
        }
        found
    }

    fn argument_of(&self, charts: &[Arc<Chart>], callee: Span, name: &str) -> Option<Span> {
        let declared = charts
            .iter()
            .find_map(|chart| Some(chart.decl(chart.references_in(callee).first()?.1).name_span))?;
        let (ItemKind::State(state) | ItemKind::Behaviour(state)) = &self.find_item(declared)?.kind
        else {
            return None;
        };
        state.params.iter().find(|it| it.name.text == name).map(|it| it.name.span)
    }
}
