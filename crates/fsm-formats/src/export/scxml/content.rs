//! Executable content.

use fsm_chart::EventId;
use fsm_chart::model::{Action, Expr, Param, Queue};

use super::Writer;
use super::script::{self, Binding};
use crate::export::semantics::milliseconds;
use crate::export::text::xml;

impl Writer<'_> {
    /// `actions`, in which `params` are the payload of the row's event.
    pub(super) fn actions(&mut self, actions: &[Action], params: &[Param]) {
        actions.iter().for_each(|action| self.action(action, params));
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
