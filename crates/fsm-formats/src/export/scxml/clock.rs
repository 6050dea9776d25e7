//! The data model, and what a tick does before its rows are offered.

use fsm_chart::model::{Hook, Trigger};
use fsm_chart::{Chart, RowId, StateId, Type};

use super::Writer;
use super::script::{self, NOW, Script, UPDATING};
use crate::export::semantics::has_update;

/// How a tick reaches the rows.
#[derive(Clone, Copy)]
pub struct Clock {
    /// The machine's own transition takes `tick`, runs the updates, and raises [`Clock::event`].
    pub is_kept: bool,
    /// `when` rows must wait between the two.
    pub holds_back: bool,
}

impl Clock {
    pub fn new(chart: &Chart, script: &Script) -> Self {
        let is_kept = !script.timed.is_empty()
            || chart.state_ids().any(|state| has_update(chart, state))
            || chart.rows.iter().any(|row| row.hold.is_some());
        let has_when = chart.rows.iter().any(|row| row.trigger == Trigger::When);
        Self { is_kept, holds_back: is_kept && has_when }
    }

    /// The event that `on tick` rows take.
    pub fn event(self) -> &'static str {
        if self.is_kept { "tick-rows" } else { "tick" }
    }
}

/// For a `for` row: the ticks that its guard has held, and whether those are enough.
pub fn hold_vars(row: RowId) -> [String; 2] {
    [format!("held{}_", row.index()), format!("ready{}_", row.index())]
}

impl Writer<'_> {
    pub(super) fn data_model(&mut self) {
        let chart = self.chart;
        let script = self.script;
        let zero = |name: String| (name, "0".to_owned());
        let starts = chart.vars.iter().map(|var| script.value(var.default_value()));
        let mut data: Vec<_> = script.vars.iter().cloned().zip(starts).collect();
        if !chart.functions.is_empty() {
            let stubs = chart.functions.iter().map(|function| {
                let answer = |ty: Type| format!(" return {}; ", script.value(ty.zero()));
                let body = function.result.map(answer).unwrap_or_default();
                format!("{}: function () {{{body}}}", function.decl.name)
            });
            data.push(("host".into(), format!("({{ {} }})", stubs.collect::<Vec<_>>().join(", "))));
        }
        data.extend(script.numbered.iter().map(|&id| {
            let names: Vec<_> = chart[id].variants.iter().map(|it| it.name.as_str()).collect();
            (script.variants(id), format!("['{}']", names.join("', '")))
        }));
        data.extend(
            (0..chart.locals + chart.rows.iter().map(|row| row.arguments.len()).max().unwrap_or(0))
                .map(script::local)
                .map(zero),
        );
        data.extend(script.timed.first().map(|_| zero(NOW.to_owned())));
        data.extend(script.timed.iter().map(|&state| zero(script.entered(state))));
        data.extend(self.clock.holds_back.then(|| (UPDATING.to_owned(), "false".to_owned())));
        for [held, ready] in chart.row_ids().filter(|&it| chart[it].hold.is_some()).map(hold_vars) {
            data.extend([zero(held), (ready, "false".to_owned())]);
        }
        self.group("datamodel", |this| {
            data.into_iter()
                .for_each(|(id, expr)| this.empty("data", &[("id", id), ("expr", expr)]));
        });
    }

    /// The machine's transitions that keep the clock. They come after its rows.
    pub(super) fn keep_clock(&mut self) {
        let chart = self.chart;
        let clock = self.clock;
        self.element("transition", &[("event", "tick".to_owned())], |this| {
            // First, so that it comes before whatever the updates raise.
            this.empty("raise", &[("event", clock.event().to_owned())]);
            if clock.holds_back {
                this.assign(UPDATING, "true");
            }
            if !this.script.timed.is_empty() {
                this.assign(NOW, &format!("{NOW} + 1"));
            }
            for state in chart.state_ids().filter(|&it| has_update(chart, it)) {
                this.if_in(state, |this| this.hook(state, Hook::Update));
            }
            let rows = chart.states.iter().flat_map(|state| &state.rows);
            for &row in rows.filter(|&&row| chart[row].hold.is_some()) {
                this.if_in(chart[row].source, |this| this.count_hold(row));
            }
        });
        if clock.holds_back {
            let event = [("event", clock.event().to_owned())];
            self.element("transition", &event, |this| this.assign(UPDATING, "false"));
        }
    }

    fn if_in(&mut self, state: StateId, write: impl FnOnce(&mut Self)) {
        match state {
            StateId::ROOT => write(self),
            _ => self.element("if", &[("cond", self.script.is_in(state))], write),
        }
    }

    fn count_hold(&mut self, id: RowId) {
        let row = &self.chart[id];
        let script = self.script;
        let [held, ready] = hold_vars(id);
        let guard = row.guard.as_ref().map_or("true".to_owned(), |it| script.expr(it, &[]));
        self.element("if", &[("cond", guard)], |this| {
            this.assign(&held, &format!("{held} + 1"));
            for needed in row.hold.iter().map(|it| script.operand(it, &[], script::Binding::Sum)) {
                this.assign(&ready, &format!("{held} >= {needed}"));
            }
            this.empty("else", &[]);
            this.reset_hold(id);
        });
    }

    pub(super) fn reset_hold(&mut self, row: RowId) {
        if self.chart[row].hold.is_some() {
            let [held, ready] = hold_vars(row);
            self.assign(&held, "0");
            self.assign(&ready, "false");
        }
    }
}
