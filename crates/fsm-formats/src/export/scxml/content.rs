//! Executable content.

use fsm_chart::model::{Action, BlockId, Expr, Hook, Layer, Param, Queue};
use fsm_chart::{EventId, Signal, StateId, Status, VarId};

use super::Writer;
use super::script::{self, Binding};
use crate::export::semantics::milliseconds;
use crate::export::text::xml;

impl Writer<'_> {
    /// `actions`, in which `params` are the payload of the row's event.
    pub(super) fn actions(&mut self, actions: &[Action], params: &[Param]) {
        actions.iter().for_each(|action| self.action(action, params));
    }

    /// The blocks of `state` for `hook`, with the call of its task.
    pub(super) fn hook(&mut self, state: StateId, hook: Hook) {
        let chart = self.chart;
        for block in chart.hooks(state, hook) {
            let Some(task) = chart[state]
                .task
                .as_ref()
                .filter(|_| block == BlockId::Hook(state, hook, Layer::Task))
            else {
                self.actions(&chart[block].actions, &[]);
                continue;
            };
            let script = self.script;
            let has = |status| {
                [(
                    "cond",
                    format!(
                        "{} === {}",
                        script.vars[task.status.index()],
                        script.value(chart.status(status))
                    ),
                )]
            };
            if hook == Hook::Enter {
                task.args.iter().chain([&task.status]).for_each(|&var| self.start(var));
            }
            self.element("if", &has(Status::Running), |this| {
                this.actions(&chart[block].actions, &[]);
                if hook == Hook::Update {
                    this.element("if", &has(Status::Done), |this| this.raise(Signal::Done(state)));
                    this.element("if", &has(Status::Failed), |this| {
                        this.raise(Signal::Failed(state));
                    });
                }
            });
        }
    }

    pub(super) fn raise(&mut self, signal: Signal) {
        self.empty("raise", &[("event", self.event(signal))]);
    }

    pub(super) fn start(&mut self, var: VarId) {
        self.assign(&self.script.vars[var.index()], &self.script.expr(&self.chart[var].start, &[]));
    }

    /// A transition's `actions`, after which states have the `arguments` that were computed before them.
    pub(super) fn passing(
        &mut self,
        arguments: &[(VarId, Expr)],
        actions: &[Action],
        params: &[Param],
    ) {
        let script = self.script;
        let held = (self.chart.locals..).map(script::local).zip(arguments);
        held.clone()
            .for_each(|(local, (_, value))| self.assign(&local, &script.expr(value, params)));
        self.actions(actions, params);
        held.for_each(|(local, (var, _))| self.assign(&script.vars[var.index()], &local));
    }

    fn action(&mut self, action: &Action, params: &[Param]) {
        let script = self.script;
        match action {
            Action::Let(local, value) | Action::SetLocal(local, value) => {
                self.assign(&script::local(*local), &script.expr(value, params));
            }
            Action::SetVar(var, value) => {
                self.assign(&script.vars[var.index()], &script.expr(value, params));
            }
            Action::Call(function, args) => {
                let call = xml(&script.call(*function, args, params));
                self.element("script", &[], |this| {
                    this.out.set_preserve_whitespaces(true);
                    this.out.write_text(&call);
                });
            }
            Action::If(branches, otherwise) => {
                let mut branches =
                    branches.iter().map(|(it, actions)| (script.expr(it, params), actions));
                let Some((condition, actions)) = branches.next() else { return };
                self.element("if", &[("cond", condition)], |this| {
                    this.actions(actions, params);
                    for (condition, actions) in branches {
                        this.empty("elseif", &[("cond", condition)]);
                        this.actions(actions, params);
                    }
                    if !otherwise.is_empty() {
                        this.empty("else", &[]);
                        this.actions(otherwise, params);
                    }
                });
            }
            Action::Post(Queue::Inner, event, payload) if payload.is_empty() => {
                self.empty("raise", &[("event", self.chart[*event].decl.name.clone())]);
            }
            // `<raise>` carries no data.
            Action::Post(Queue::Inner, event, payload) => {
                self.send(*event, payload, params, vec![("target", "#_internal".to_owned())]);
            }
            Action::Post(Queue::Outer, event, payload) => {
                self.send(*event, payload, params, vec![]);
            }
            Action::Delay(event, payload, delay) => {
                self.sends_written[event.index()] += 1;
                let id = self.send_id(*event, self.sends_written[event.index()]);
                self.send(*event, payload, params, vec![("id", id), self.delay(delay, params)]);
            }
            Action::Inline(body, args) => {
                for (local, arg) in (body.first_local..).zip(args) {
                    self.assign(&script::local(local), &script.expr(arg, params));
                }
                self.actions(&body.actions, &[]);
            }
            Action::Hold(..) => {}
            Action::Cancel(event) => {
                for number in 1..=self.delayed_sends[event.index()] {
                    self.empty("cancel", &[("sendid", self.send_id(*event, number))]);
                }
            }
        }
    }

    pub(super) fn assign(&mut self, location: &str, expr: &str) {
        self.empty("assign", &[("location", location.to_owned()), ("expr", expr.to_owned())]);
    }

    fn send(
        &mut self,
        event: EventId,
        payload: &[Expr],
        params: &[Param],
        mut attributes: Vec<(&str, String)>,
    ) {
        let event = &self.chart[event];
        let script = self.script;
        attributes.insert(0, ("event", event.decl.name.clone()));
        self.element("send", &attributes, |this| {
            for (param, value) in event.params.iter().zip(payload) {
                let expr = script.expr(value, params);
                this.empty("param", &[("name", param.name.clone()), ("expr", expr)]);
            }
        });
    }

    /// Ids are unique in a document, so each `<send>` of an event has its own.
    fn send_id(&self, event: EventId, number: usize) -> String {
        format!("send-{}-{number}", event.index() + 1)
    }

    /// The attribute for a delay of `ticks`.
    pub(super) fn delay(&self, ticks: &Expr, params: &[Param]) -> (&'static str, String) {
        if let Some(ticks) = ticks.constant() {
            return ("delay", format!("{}ms", milliseconds(self.chart, ticks)));
        }
        let ticks = self.script.operand(ticks, params, Binding::Or);
        let rate = self.chart.rate;
        ("delayexpr", format!("Math.floor(Math.max({ticks}, 1) * 1000 / {rate}) + 'ms'"))
    }
}
