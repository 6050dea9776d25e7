//! What each state does: its `enter`, `exit` and `update` blocks, and its transitions.

use std::collections::HashMap;

use super::scope::Scope;
use super::steps::Site;
use super::{Checker, count};
use crate::model::{Block, Expr, ExprKind, Implied, Layer, Row, Symbol, Timer, Trigger};
use crate::syntax::RESERVED;
use crate::syntax::ast::{self, EventPattern, Hook, Item, ItemKind, Name};
use crate::{Code, Diagnostic, RowId, Signal, Span, StateId, StateKind, TimerId, Type, Value};

type Destination<'a> = (Vec<(StateId, &'a ast::Path)>, Option<StateId>);
type Payload<'a> = Vec<(&'a Name, Option<Type>)>;

impl<'a> Checker<'a> {
    pub(super) fn lower_behaviour(&mut self) {
        let rows = self.items.iter().flatten().filter(|item| matches!(item.kind, ItemKind::Row(_)));
        self.out.chart.rows.reserve_exact(rows.count());
        self.lower_state(StateId::ROOT, &mut HashMap::new());
    }

    /// Goes through the text in order, which is how transitions are numbered.
    fn lower_state(&mut self, state: StateId, timers: &mut HashMap<(StateId, Expr), TimerId>) {
        let mut inside = Vec::from_iter(self.chart().substates(state));
        inside.sort_unstable();
        let mut inside = inside.into_iter();
        for item in self.items[state.index()].clone() {
            self.current = state;
            match &item.kind {
                ItemKind::Hook(hook, block) => self.hook(state, item, *hook, block),
                ItemKind::Row(row) => self.row(state, item, row, timers),
                ItemKind::State(_) if let Some(child) = inside.next() => {
                    self.lower_state(child, timers);
                }
                _ => {}
            }
        }
        inside.for_each(|behaviour| self.lower_state(behaviour, timers));
    }

    /// Whether `item` stands directly in the behaviour that `state` uses.
    pub(super) fn is_of_behaviour(&self, state: StateId, item: &Item) -> bool {
        self.chart().use_around(state, item.span) == Some(state)
    }

    fn hook(&mut self, state: StateId, item: &Item, hook: Hook, written: &'a ast::Block) {
        let site = match hook {
            Hook::Enter => Site::Entry,
            Hook::Update => Site::Tick,
            Hook::Exit => Site::Other,
        };
        let block = self.at_site(site, |this| this.block(state, Some(written), &[]));
        let is_inherited = self.is_of_behaviour(state, item) && !self.chart().is_definition(state);
        let owner = self.state_mut(state);
        let slot = match hook {
            _ if is_inherited => owner.layers.entry((hook, Layer::Behaviour)).or_default(),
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
                let delay = self.duration(&mut self.scope(source, &[]), delay);
                let timer = delay.map(|delay| self.timer(source, id, (delay, span), timers));
                (Trigger::On(timer.map(Signal::Timer).into_iter().collect()), Vec::new())
            }
        };
        self.site = if trigger.signals() == [Signal::Tick] { Site::Tick } else { Site::Other };
        let mut scope = self.scope(source, &payload);
        let guard = written.guard.as_ref().map(|guard| {
            // In place of a guard with an error stands one that might go either way.
            let unknown = Expr { ty: Type::Bool, kind: ExprKind::In(source) };
            self.expr_of(&mut scope, guard, Some(Type::Bool)).unwrap_or(unknown)
        });
        let hold = self.hold(&mut scope, written, &trigger);
        let is_of_behaviour = self.is_of_behaviour(source, item);
        let (found, domain) =
            self.destination(source, &written.targets, is_of_behaviour).unwrap_or_default();
        let arguments =
            domain.map(|domain| self.way_in(&mut scope, domain, &found)).unwrap_or_default();
        let guard = guard.filter(|guard| guard.constant() != Some(Value::Bool(true)));
        let until_final =
            is_of_behaviour.then(|| self.until_final(source, guard.as_ref(), item.span)).flatten();
        let block = self.block(source, written.block.as_ref(), &payload);
        self.site = Site::Other;
        if self.failures > failures {
            self.out.broken_rows.insert(id);
        }
        self.state_mut(source).rows.push(id);
        self.out.chart.rows.push(Row {
            source,
            trigger,
            is_priority: written.is_priority,
            implied: None,
            is_until_final: until_final.is_some(),
            guard: until_final.or(guard),
            hold,
            targets: found.iter().map(|it| it.0).collect(),
            arguments,
            domain,
            block,
            span: item.span,
            condition_span: written.condition_span,
            guard_span: written.guard.as_ref().map(|guard| guard.span),
            targets_span: written
                .targets
                .first()
                .zip(written.targets.last())
                .map(|(a, b)| a.span.to(b.whole_span())),
        });
    }

    /// Adds a transition that `buffer` or `choose` implies, which is written at `span`.
    pub(super) fn imply(
        &mut self,
        source: StateId,
        implied: Implied,
        signals: Vec<Signal>,
        span: Span,
    ) -> &mut Row {
        let id = RowId::at(self.chart().rows.len());
        self.state_mut(source).implied_rows.push(id);
        self.out.chart.rows.push_mut(Row {
            source,
            trigger: Trigger::On(signals),
            is_priority: false,
            implied: Some(implied),
            guard: None,
            is_until_final: false,
            hold: None,
            targets: Vec::new(),
            domain: None,
            arguments: Vec::new(),
            block: Block::default(),
            span,
            condition_span: span,
            guard_span: None,
            targets_span: None,
        })
    }

    /// `guard`, and first that none of the finals of the behaviour `source` is active, if it has any.
    fn until_final(&mut self, source: StateId, guard: Option<&Expr>, span: Span) -> Option<Expr> {
        let chart = self.chart();
        let condition = |kind| Expr { ty: Type::Bool, kind };
        let finals =
            chart[source].children.iter().filter(|&&it| chart[it].kind == StateKind::Final);
        let finals = Vec::from_iter(finals.map(|&it| condition(ExprKind::In(it))));
        if finals.is_empty() || guard.is_some_and(|it| it.constant().is_some()) {
            return None;
        }
        self.spend(finals.len(), span)?;
        let mut conditions =
            vec![condition(ExprKind::Not(condition(ExprKind::Any(finals)).into()))];
        match guard {
            Some(Expr { kind: ExprKind::All(written), .. }) => {
                conditions.extend_from_slice(written);
            }
            _ => conditions.extend(guard.cloned()),
        }
        Some(condition(ExprKind::All(conditions)))
    }

    fn is_declared_event(&self, name: &Name) -> bool {
        self.events
            .get(name.text.as_str())
            .is_some_and(|&it| self.sees(name.span, Symbol::Event(it)))
    }

    /// The failures that climb as far as `source`.
    pub(super) fn failures_within(&mut self, source: StateId, span: Span) -> Vec<Signal> {
        let from = self.fallible.partition_point(|&it| it < source);
        let to = self.fallible.partition_point(|&it| it <= self.chart()[source].last);
        let origins = self.spend(to - from, span).map_or(&[][..], |()| &self.fallible[from..to]);
        origins.iter().copied().map(Signal::Failed).collect()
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
            if name.text == "failed" && !self.is_declared_event(name) {
                signals.extend(self.failures_within(source, name.span));
                continue;
            }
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
            "failed" if !self.is_declared_event(&pattern.name) => Some(&[][..]),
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
                self.error(
                    Diagnostic::error(Code::Type, pattern.span, message).help_for_text(help),
                );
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
        paths: &'a [ast::Path],
        is_of_behaviour: bool,
    ) -> Option<Destination<'a>> {
        let stays_inside = is_of_behaviour || paths.iter().any(|path| path.dotted);
        let reason = stays_inside
            .then_some("a leading dot moves within the transition's own state: remove it to leave");
        let found = self.targets(source, paths, reason)?;
        let domain = self.chart().domain(source, &Vec::from_iter(found.iter().map(|it| it.0)))?;
        Some((found, Some(if stays_inside { source } else { domain })))
    }
}
