//! Prints a draft, and has the checker confirm that the text is a chart.

use fsm_chart::{Analysis, Chart, Code, Diagnostic, Span, limits};

use super::{Draft, Key, Trigger};
use crate::{ImportFailure, Imported};

/// Breaking one cycle can uncover another, and a check reports only so many. Each round checks the
/// whole chart again.
const MAX_ROUNDS: usize = limits::STATES / limits::ERRORS + 8;

impl Draft {
    /// The formatted chart, or its first error, moved to the place in the source that caused it.
    pub fn finish(mut self, original: &str) -> Result<Imported, ImportFailure> {
        let states = self.written_order();
        let rows =
            states.iter().flat_map(|&state| (0..self[state].rows.len()).map(move |at| (state, at)));
        let rows = Vec::from_iter(rows);
        let mut round = 0;
        loop {
            round += 1;
            let text = self.print()?;
            let Analysis { chart, diagnostics } = fsm_chart::analyze(&text);
            let Some(first) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else {
                let text = self.spread(&chart, &states).unwrap_or(text);
                self.warnings.sort_by_key(|warning| warning.span.start);
                return Ok(Imported::new(text, original, self.warnings));
            };
            let row_around = |span: Span| {
                let at = chart.written_rows().partition_point(|row| row.span.end <= span.start);
                chart.rows.get(at).filter(|row| row.span.contains(span)).and(rows.get(at).copied())
            };
            let cycles = diagnostics.iter().filter(|error| error.code == Code::Cycle);
            let endless = Vec::from_iter(cycles.filter_map(|error| row_around(error.span)));
            if endless.is_empty() || round == MAX_ROUNDS {
                let state = chart.states.iter().rposition(|it| it.decl.span.contains(first.span));
                let origin = match row_around(first.span) {
                    Some((state, at)) => self[state].rows[at].origin,
                    None => self.tree[states[state.unwrap_or(0)]].origin,
                };
                return Err(blamed(first, origin));
            }
            endless.into_iter().for_each(|row| self.slow_down(row));
        }
    }

    fn print(&self) -> Result<String, ImportFailure> {
        let printed = self.to_document().print().and_then(|printed| printed.formatted());
        printed.map_err(|problem| blamed(&problem.error, self.tree[Key::MACHINE].origin))
    }

    /// The text with its positions moved apart, if it has any: other editors' boxes are smaller.
    fn spread(&mut self, chart: &Chart, states: &[Key]) -> Option<String> {
        self.bodies.iter().find_map(|body| body.position)?;
        for (&state, spread) in states.iter().zip(fsm_layout::spread(chart)) {
            self[state].position = self[state].position.and(Some(spread.round().into()));
        }
        self.print().ok()
    }

    fn slow_down(&mut self, (state, at): (Key, usize)) {
        let row = &mut self[state].rows[at];
        row.trigger = Trigger::On("tick".to_owned());
        let origin = row.origin;
        let message = "this transition would fire for ever, so it becomes `on tick`";
        self.warn(origin, message, "give it an event, or a condition that can be false");
    }
}

fn blamed(error: &Diagnostic, origin: Span) -> ImportFailure {
    let message = format!("this cannot become a chart: {}", error.message);
    let mut error = error.clone().moved_to(origin);
    error.message = message;
    error.into()
}
