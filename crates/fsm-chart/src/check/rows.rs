//! What each state does: its `enter`, `exit` and `update` blocks, and its transitions.

use std::collections::HashMap;

use super::scope::Scope;
use super::{Checker, count};
use crate::model::{Expr, ExprKind, Row, Symbol, Timer, Trigger};
use crate::syntax::RESERVED;
use crate::syntax::ast::{self, EventPattern, Hook, Item, ItemKind, Name};
use crate::{Code, Diagnostic, RowId, Signal, Span, StateId, TimerId, Type, Value};

type Payload<'a> = Vec<(&'a Name, Option<Type>)>;

impl<'a> Checker<'a> {
    pub(super) fn lower_behaviour(&mut self) {
        let mut items = self.items();
        items.sort_by_key(|(_, item)| item.span.start);
        let rows = items.iter().filter(|(_, item)| matches!(item.kind, ItemKind::Row(_)));
        self.out.chart.rows.reserve_exact(rows.count());
        let mut timers = HashMap::new();
        for (state, item) in items {
            match &item.kind {
                ItemKind::Hook(hook, block) => self.hook(state, item, *hook, block),
                ItemKind::Row(row) => self.row(state, item, row, &mut timers),
                _ => {}
            }
        }
    }

    fn hook(&mut self, state: StateId, item: &Item, hook: Hook, written: &'a ast::Block) {
        let block = self.block(state, Some(written), &[]);
        let owner = self.state_mut(state);
        let slot = match hook {
            Hook::Enter => &mut owner.enter,
            Hook::Exit => &mut owner.exit,
            Hook::Update => &mut owner.update,
        };
        let Some(first) = slot.span else { return *slot = block };
        let error = Diagnostic::error(
            Code::Duplicate,
            item.keyword,
            format!("a state has one `{}` block", hook.keyword()),
        );
        self.error(
            error.related(first, "the first is here").help("move these actions into the first"),
        );
    }

    fn row(
        &mut self,
        source: StateId,
        item: &Item,
        written: &'a ast::Row,
        timers: &mut HashMap<(StateId, Expr), TimerId>,
    ) {
        let id = RowId::at(self.chart().rows.len());
        let failures = self.failures;
        let (trigger, payload) = match &written.trigger {
            ast::Trigger::When => (Trigger::When, Vec::new()),
            ast::Trigger::On(patterns) => (self.events(source, patterns), self.payload(patterns)),
            ast::Trigger::After(delay) => {
                let span = delay.span;
                let delay = self.duration(&mut Scope::new(source), delay);
                let timer = delay.map(|delay| self.timer(source, id, (delay, span), timers));
                (Trigger::On(timer.map(Signal::Timer).into_iter().collect()), Vec::new())
            }
        };
        let mut scope = Scope::with_payload(source, &payload);
        let guard = written.guard.as_ref().map(|guard| {
            // In place of a guard with an error stands one that might go either way.
            let unknown = Expr { ty: Type::Bool, kind: ExprKind::In(source) };
            self.expr_of(&mut scope, guard, Some(Type::Bool)).unwrap_or(unknown)
        });
        let hold = self.hold(&mut scope, written, &trigger);
        let (targets, domain) = self.destination(source, &written.targets).unwrap_or_default();
        let block = self.block(source, written.block.as_ref(), &payload);
        if self.failures > failures {
            self.out.broken_rows.insert(id);
        }
        self.state_mut(source).rows.push(id);
        self.out.chart.rows.push(Row {
            source,
            trigger,
            guard: guard.filter(|guard| guard.constant() != Some(Value::Bool(true))),
            hold,
            targets,
            domain,
            block,
            span: item.span,
            condition_span: written.condition_span,
            guard_span: written.guard.as_ref().map(|guard| guard.span),
            targets_span: written
                .targets
                .first()
                .zip(written.targets.last())
                .map(|(a, b)| a.span.to(b.span)),
        });
    }

    fn timer(
        &mut self,
        state: StateId,
        row: RowId,
        (delay, delay_span): (Expr, Span),
        shared: &mut HashMap<(StateId, Expr), TimerId>,
    ) -> TimerId {
        let new = TimerId::at(self.chart().timers.len());
        let timer = *shared.entry((state, delay.clone())).or_insert(new);
        if timer == new {
            self.out.chart.timers.push(Timer { state, delay, delay_span, rows: Vec::new() });
            self.state_mut(state).timers.push(timer);
        }
        self.out.chart.timers[timer.index()].rows.push(row);
        timer
    }

    fn events(&mut self, source: StateId, patterns: &[EventPattern]) -> Trigger {
        self.require_distinct(
            "events in this transition",
            patterns.iter().map(|pattern| &pattern.name),
        );
        let mut signals = Vec::new();
        for EventPattern { name, .. } in patterns {
            signals.extend(match name.text.as_str() {
                "_" if patterns.len() == 1 => return Trigger::AnyEvent,
                "_" => self.report(
                    Diagnostic::error(
                        Code::Misplaced,
                        name.span,
                        "`_` already stands for every event",
                    )
                    .help("write `on _` alone"),
                ),
                "tick" => Some(Signal::Tick),
                "done" => Some(Signal::Done(source)),
                _ => self.named_event(name).map(Signal::Event),
            });
        }
        Trigger::On(signals)
    }

    fn payload(&mut self, patterns: &'a [EventPattern]) -> Payload<'a> {
        let Some((pattern, names)) =
            patterns.iter().find_map(|pattern| Some((pattern, pattern.bindings.as_ref()?)))
        else {
            return Vec::new();
        };
        self.require_distinct("parts of the payload", names);
        names.iter().for_each(|name| _ = self.refuse_builtin("a value", name, RESERVED));
        let event = pattern.name.text.as_str();
        let params = match event {
            "_" | "tick" | "done" => Some(&[][..]),
            _ => self.events.get(event).and_then(|&id| self.params_of(Symbol::Event(id))),
        };
        match params {
            _ if patterns.len() > 1 => self.error(
                Diagnostic::error(
                    Code::Misplaced,
                    pattern.span,
                    "a transition for several events cannot name a payload",
                )
                .help(format!("give `{event}` a transition of its own")),
            ),
            Some(params) if params.len() == names.len() => {
                return names
                    .iter()
                    .zip(params)
                    .map(|(name, param)| (name, Some(param.ty)))
                    .collect();
            }
            Some(params) => {
                let message = format!(
                    "`{event}` carries {}, not {}",
                    count(params.len(), "value"),
                    names.len()
                );
                let help = if params.is_empty() {
                    format!("write `on {event}`")
                } else {
                    self.signature_help(event, params)
                };
                self.error(Diagnostic::error(Code::Type, pattern.span, message).help(help));
            }
            None => {}
        }
        names.iter().map(|name| (name, None)).collect()
    }

    fn hold(&mut self, scope: &mut Scope, written: &ast::Row, trigger: &Trigger) -> Option<Expr> {
        let ticks = written.hold.as_ref()?;
        let help = match &written.guard {
            Some(_) if trigger.signals() == [Signal::Tick] => {
                return self.duration(scope, ticks);
            }
            Some(_) => "start the transition with `on tick if`",
            None => "to wait with no guard, write `after`",
        };
        let message = "`for` counts the ticks on which the guard of an `on tick` transition holds";
        self.report(Diagnostic::error(Code::Misplaced, ticks.span, message).help(help))
    }

    /// A transition's targets, and the state below which it exits everything.
    fn destination(
        &mut self,
        source: StateId,
        paths: &[ast::Path],
    ) -> Option<(Vec<StateId>, Option<StateId>)> {
        let stays_inside = paths.iter().any(|path| path.dotted);
        let reason = stays_inside
            .then_some("a leading dot moves within the transition's own state: remove it to leave");
        let targets = self.targets(source, paths, reason)?;
        let domain = self.chart().domain(source, &targets)?;
        let domain = if stays_inside { source } else { domain };
        Some((targets, Some(domain)))
    }
}
