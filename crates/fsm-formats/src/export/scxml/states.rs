//! States and transitions.

use fsm_chart::model::{Entry, Hook, Trigger};
use fsm_chart::{RowId, Signal, StateId, StateKind, TimerId};

use super::Writer;
use super::clock::hold_vars;
use super::script::{Binding, NOW, UPDATING};
use crate::export::losses::Loss;
use crate::export::semantics::kind;

/// Where a machine that has become a state goes to end.
const ENDED: &str = "machine-ended";

/// True of the events that `on _` takes: not a tick, a timer, a failure or a completion.
const IS_DECLARED: &str = r"!/^tick$|^tick-|^timer-|^failed-|^done\./.test(_event.name)";

const REGION_ARGUMENTS: Loss = Loss {
    lack: "gives a region its default arguments however it is entered",
    help: "give the arguments to the parallel state, or to a state in the region",
};
const DOT_IN_PARALLEL: Loss = Loss {
    lack: "cannot move within a parallel state without leaving it",
    help: "the parallel's own `exit` and `enter` run too; move the transition into a region",
};

impl Writer<'_> {
    /// The machine as a state around all the others.
    pub(super) fn machine(&mut self) {
        self.state(StateId::ROOT);
        if self.chart.state_ids().any(|state| self.chart.ends_machine(state)) {
            self.empty("final", &[("id", ENDED.to_owned())]);
        }
    }

    pub(super) fn state(&mut self, id: StateId) {
        let chart = self.chart;
        let state = &self.chart[id];
        let mut attributes = vec![("id", self.script.ids[id].to_owned())];
        let has_initial_block =
            !state.initial.block.actions.is_empty() || !state.initial.arguments.is_empty();
        let tag = match kind(chart, id) {
            StateKind::Compound if !has_initial_block => {
                attributes.push(("initial", self.id_list(&state.initial.targets)));
                "state"
            }
            StateKind::Leaf | StateKind::Compound => "state",
            StateKind::Parallel => "parallel",
            StateKind::Final => "final",
            StateKind::History { deep } => {
                attributes.push(("type", if deep { "deep" } else { "shallow" }.to_owned()));
                "history"
            }
        };
        attributes.extend(state.decl.label.clone().map(|label| ("fsm:label", label)));
        self.element(tag, &attributes, |this| {
            if let Some(parent) = state.parent.filter(|_| state.kind.is_history()) {
                return this.default(&state.initial, &chart[parent].children);
            }
            this.group("onentry", |this| this.on_entry(id));
            this.group("onexit", |this| this.on_exit(id));
            if state.kind == StateKind::Compound && has_initial_block {
                this.group("initial", |this| this.default(&state.initial, &[]));
            }
            if kind(chart, id) != StateKind::Final {
                this.transitions(id);
            }
            // In written order, which decides the order of entry.
            let mut inside = [&state.children[..], &state.histories[..]].concat();
            inside.sort_unstable();
            inside.into_iter().for_each(|child| this.state(child));
        });
    }

    /// A default needs a target, so that of a parallel state's history names all the `regions`.
    fn default(&mut self, entry: &Entry, regions: &[StateId]) {
        let targets = self.id_list(if entry.targets.is_empty() { regions } else { &entry.targets });
        let write = |this: &mut Self| {
            entry.arguments.iter().for_each(|(var, value)| {
                this.assign(&this.script.vars[var.index()], &this.script.expr(value, &[]));
            });
            this.actions(&entry.block.actions, &[]);
        };
        self.element("transition", &[("target", targets)], write);
    }

    fn on_entry(&mut self, id: StateId) {
        let chart = self.chart;
        let script = self.script;
        let state = &self.chart[id];
        if script.timed.contains(&id) {
            self.assign(&script.entered(id), NOW);
        }
        state.vars.iter().filter(|_| id != StateId::ROOT).for_each(|&var| self.start(var));
        self.hook(id, Hook::Enter);
        if let Some(parent) = state.parent.filter(|_| state.is_failure && !chart.ends_machine(id)) {
            self.raise(Signal::Failed(parent));
        }
        // A parallel state has no `<initial>` to give its regions their defaults.
        for (var, value) in
            state.initial.arguments.iter().filter(|_| state.kind == StateKind::Parallel)
        {
            self.losses.add(REGION_ARGUMENTS, chart[*var].decl.span);
            self.assign(&script.vars[var.index()], &script.expr(value, &[]));
        }
        for &timer in state.timers.iter().filter(|&&it| self.chart.implied_by_timer(it).is_none()) {
            let name = self.timer(timer);
            let delay = self.delay(&chart[timer].delay, &[]);
            self.empty("send", &[("event", name.clone()), ("id", name), delay]);
        }
    }

    fn on_exit(&mut self, id: StateId) {
        let state = &self.chart[id];
        self.hook(id, Hook::Exit);
        for &timer in state.timers.iter().filter(|&&it| self.chart.implied_by_timer(it).is_none()) {
            self.empty("cancel", &[("sendid", self.timer(timer))]);
        }
        state.rows.iter().for_each(|&row| self.reset_hold(row));
    }

    /// The name of a timer's event, and of the `<send>` that arms it.
    fn timer(&self, timer: TimerId) -> String {
        format!("timer-{}-{}", &self.script.ids[self.chart[timer].state], timer.index() + 1)
    }

    /// A `<final>` has no transitions, so its rows stand first in its parent.
    fn transitions(&mut self, id: StateId) {
        let chart = self.chart;
        for &last in chart[id].children.iter().filter(|&&it| kind(chart, it) == StateKind::Final) {
            if chart.ends_machine(last) {
                let attributes = [("cond", self.script.is_in(last)), ("target", ENDED.to_owned())];
                self.empty("transition", &attributes);
            } else {
                chart[last].rows.iter().for_each(|&row| self.transition(id, row));
            }
        }
        chart[id].rows.iter().for_each(|&row| self.transition(id, row));
        if id == StateId::ROOT && self.clock.is_kept {
            self.keep_clock();
        }
    }

    /// The row `id`, as a transition of the state `holder`.
    fn transition(&mut self, holder: StateId, id: RowId) {
        let chart = self.chart;
        let row = &self.chart[id];
        let params = match row.trigger.signals() {
            &[Signal::Event(event)] => &chart[event].params[..],
            _ => &[],
        };
        let mut conditions = Vec::new();
        conditions.extend((holder != row.source).then(|| self.script.is_in(row.source)));
        let events = match &row.trigger {
            Trigger::On(signals) if signals.is_empty() => return,
            Trigger::On(signals) => signals.iter().map(|&signal| self.event(signal)).collect(),
            Trigger::AnyEvent => {
                if self.filters_wildcards {
                    conditions.push(IS_DECLARED.to_owned());
                } else {
                    // No row wants `tick`, but a game may send it all the same.
                    self.empty("transition", &[("event", "tick".to_owned())]);
                }
                vec!["*".to_owned()]
            }
            Trigger::When => {
                conditions.extend(self.clock.holds_back.then(|| format!("!{UPDATING}")));
                // SCXML asks for an event, a condition or a target.
                let is_bare =
                    conditions.is_empty() && row.guard.is_none() && row.targets.is_empty();
                conditions.extend(is_bare.then(|| "true".to_owned()));
                Vec::new()
            }
        };
        let needed = if conditions.is_empty() { Binding::Or } else { Binding::And };
        match (&row.hold, &row.guard) {
            (Some(_), _) => conditions.extend(hold_vars(id).into_iter().next_back()),
            (None, guard) => {
                conditions.extend(guard.iter().map(|it| self.script.operand(it, params, needed)));
            }
        }
        let is_internal = row.domain == Some(holder);
        if is_internal && chart[holder].kind == StateKind::Parallel {
            self.losses.add(DOT_IN_PARALLEL, row.targets_span.unwrap_or(row.span));
        }
        let mut attributes = vec![
            ("event", events.join(" ")),
            ("cond", conditions.join(" && ")),
            ("target", self.id_list(&row.targets)),
            ("type", if is_internal { "internal" } else { "" }.to_owned()),
        ];
        attributes.retain(|(_, value)| !value.is_empty());
        self.element("transition", &attributes, |this| {
            if this.clock.holds_back && row.trigger.takes(Some(Signal::Tick)) {
                this.assign(UPDATING, "false");
            }
            this.reset_hold(id);
            this.passing(&row.arguments, &row.block.actions, params);
        });
    }

    pub(super) fn event(&self, signal: Signal) -> String {
        match signal {
            Signal::Tick => self.clock.event().to_owned(),
            Signal::Event(event) => self.chart[event].decl.name.clone(),
            Signal::Done(state) => format!("done.state.{}", &self.script.ids[state]),
            Signal::Timer(timer) => self.timer(timer),
            Signal::Failed(state) => format!("failed-{}", &self.script.ids[state]),
        }
    }
}
