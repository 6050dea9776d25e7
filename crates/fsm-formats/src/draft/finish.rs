//! Prints a draft, and has the checker confirm that the text is a chart.

use fsm_chart::{Analysis, Chart, Code, Diagnostic, Span, limits};

use super::print::{Printed, print};
use super::{Draft, Key, Trigger};
use crate::{Imported, Refusal};

/// Breaking one cycle can uncover another, and a check reports only so many. Each round checks the
/// whole chart again.
const MOST_ROUNDS: usize = limits::STATES / limits::ERRORS + 8;

impl Draft {
    /// The formatted chart, or its first error, moved to the place in the source that caused it.
    pub fn finish(mut self, original: &str) -> Result<Imported, Refusal> {
        let mut round = 0;
        loop {
            round += 1;
            let printed = print(&self);
            let text = fsm_chart::format(&printed.text)
                .map_err(|errors| blamed(&errors.list()[0], self.tree[Key::MACHINE].origin))?;
            let Analysis { chart, diagnostics } = fsm_chart::analyze(&text);
            let Some(first) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else {
                let text = self.spread(&chart, &printed).unwrap_or(text);
                self.warnings.sort_by_key(|warning| warning.span.start);
                return Ok(Imported::new(text, original, self.warnings));
            };
            let cycles = diagnostics.iter().filter(|error| error.code == Code::Cycle);
            let restless: Vec<_> =
                cycles.filter_map(|error| row_around(&chart, &printed, error.span)).collect();
            if restless.is_empty() || round == MOST_ROUNDS {
                let origin = match row_around(&chart, &printed, first.span) {
                    Some((state, at)) => self[state].rows[at].origin,
                    None => self.tree[state_around(&chart, &printed, first.span)].origin,
                };
                return Err(blamed(first, origin));
            }
            restless.into_iter().for_each(|row| self.slow_down(row));
        }
    }

    /// The text with its positions moved apart, if it has any: other editors' boxes are smaller.
    fn spread(&mut self, chart: &Chart, printed: &Printed) -> Option<String> {
        self.bodies.iter().find_map(|body| body.position)?;
        for (&state, spread) in printed.states.iter().zip(fsm_layout::spread(chart)) {
            self[state].position = self[state].position.and(Some(spread.round().into()));
        }
        fsm_chart::format(&print(self).text).ok()
    }

    fn slow_down(&mut self, (state, at): (Key, usize)) {
        let row = &mut self[state].rows[at];
        row.trigger = Trigger::On("tick".to_owned());
        let origin = row.origin;
        let message = "this transition would fire for ever, so it becomes `on tick`";
        self.warn(origin, message, "give it an event, or a condition that can be false");
    }
}

fn row_around(chart: &Chart, printed: &Printed, span: Span) -> Option<(Key, usize)> {
    let at = chart.rows.partition_point(|row| row.span.end <= span.start);
    chart.rows.get(at).filter(|row| row.span.contains(span))?;
    printed.rows.get(at).copied()
}

fn state_around(chart: &Chart, printed: &Printed, span: Span) -> Key {
    let innermost =
        chart.states.iter().zip(&printed.states).rfind(|(state, _)| state.decl.span.contains(span));
    innermost.map_or(Key::MACHINE, |(_, &key)| key)
}

fn blamed(error: &Diagnostic, origin: Span) -> Refusal {
    let message = format!("this cannot become a chart: {}", error.message);
    let mut error = error.clone().moved_to(origin);
    error.message = message;
    error.into()
}
