//! `buffer`, as a transition for each event that holds it in variables of the machine.

use super::{Checker, bare_decl};
use crate::model::{Action, Decl, Expr, Implied, Slot, Timer};
use crate::syntax::BUILTIN_EVENTS;
use crate::syntax::ast::{ItemKind, Name};
use crate::{Code, Diagnostic, EventId, RowId, Signal, Span, StateId, TimerId, Value, VarKind};

impl Checker<'_> {
    pub(super) fn lower_buffers(&mut self) {
        for state in self.chart().state_ids() {
            self.current = state;
            // Those of its behaviour, and those of its own braces.
            let mut names = [Vec::new(), Vec::new()];
            for item in self.items[state.index()].clone() {
                let ItemKind::Buffer(written) = &item.kind else { continue };
                let span = item.keyword.to(written.span);
                self.state_mut(state).rules.push(span);
                names[usize::from(self.is_of_behaviour(state, item))].extend(&written.events);
                let ticks = written
                    .ticks
                    .as_ref()
                    .and_then(|it| self.duration(&mut self.scope(state, &[]), it));
                for name in &written.events {
                    if let Some(event) =
                        self.buffered_event(name).filter(|_| self.linked.expands_uses)
                    {
                        self.buffer(state, event, ticks.clone(), span);
                    }
                }
            }
            names.into_iter().for_each(|names| self.require_distinct("buffered events", names));
        }
    }

    fn buffered_event(&mut self, name: &Name) -> Option<EventId> {
        if BUILTIN_EVENTS.contains(&name.text.as_str()) {
            let error = Diagnostic::error(
                Code::Misplaced,
                name.span,
                format!("`{}` cannot be buffered", name.text),
            );
            return self.report(error.help("name an event that the chart declares"));
        }
        self.named_event(name)
    }

    fn buffer(&mut self, state: StateId, event: EventId, ticks: Option<Expr>, span: Span) {
        let mut slot = self.chart()[event].slot.clone().unwrap_or_else(|| self.slot(event));
        if let Some(delay) = ticks.clone().filter(|_| slot.timer.is_none()) {
            slot.timer = Some(TimerId::at(self.chart().timers.len()));
            let rows = vec![RowId::at(self.chart().rows.len())];
            self.out.chart.timers.push(Timer {
                state: StateId::ROOT,
                delay,
                delay_span: span,
                rows,
            });
        }
        self.out.chart.events[event.index()].slot = Some(slot);
        let row = self.imply(state, Implied::Buffer(event), vec![Signal::Event(event)], span);
        row.block.actions.push(Action::Hold(event, ticks));
    }

    fn slot(&mut self, event: EventId) -> Slot {
        let event = self.chart()[event].clone();
        let mut add = |name: &dyn Fn(&String) -> String, kind, start: Value| {
            let was = event.decl.was.iter().map(name).collect();
            let decl = Decl { was, ..bare_decl(name(&event.decl.name), event.decl.name_span) };
            self.add_var(decl, kind, StateId::ROOT, start.into())
        };
        Slot {
            is_held: add(&|name| format!("held({name})"), VarKind::Held, Value::Bool(false)),
            rank: add(&|name| format!("({name})"), VarKind::Bookkeeping, Value::I32(0)),
            payload: (event.params.iter())
                .map(|it| {
                    add(
                        &|name| format!("({name}: {})", it.name),
                        VarKind::Bookkeeping,
                        it.ty.zero(),
                    )
                })
                .collect(),
            timer: None,
        }
    }
}
