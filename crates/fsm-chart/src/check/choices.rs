//! `choose` and `score`, and the transitions by which a state moves on from a child.

use super::{Checker, bare_decl};
use crate::model::{Candidate, Choice, Expr, ExprKind, Implied, Timer};
use crate::syntax::ast::{self, Item, ItemKind};
use crate::{
    Code, Diagnostic, Occasion, RowId, Signal, Span, StateId, StateKind, TimerId, Type, Value,
    VarKind,
};

impl<'a> Checker<'a> {
    pub(super) fn lower_choices(&mut self) {
        for state in self.chart().state_ids() {
            self.current = state;
            let score = self.sole(state, |it| {
                if let ItemKind::Score(it) = it { Some((it, it.span)) } else { None }
            });
            if let Some((written, span)) = score {
                self.score(state, written, span);
            }
            let choose = self.sole(state, |it| {
                if let ItemKind::Choose(it) = it { Some((it, it.span)) } else { None }
            });
            if let Some((written, span)) = choose {
                self.choose(state, written, span);
            }
        }
    }

    /// The item of `state` that `find` picks, and where that is written with its keyword.
    fn sole<T>(
        &mut self,
        state: StateId,
        find: fn(&ItemKind) -> Option<(&T, Span)>,
    ) -> Option<(&'a T, Span)> {
        let of_item = |&item: &&'a Item| {
            find(&item.kind).map(|(it, span)| (it, item.keyword, item.keyword.to(span)))
        };
        let found = Vec::from_iter(self.items[state.index()].iter().filter_map(of_item));
        let &(written, keyword, span) = found.first()?;
        for &(_, other, _) in &found[1..] {
            let message = format!("a state has one `{}`", self.chart().excerpt(keyword));
            let error = Diagnostic::error(Code::Duplicate, other, message);
            self.error(error.related(keyword, "the first is here").help("remove one of them"));
        }
        self.state_mut(state).rules.push(span);
        Some((written, span))
    }

    fn choose(&mut self, state: StateId, written: &ast::Choose, span: Span) {
        if self.chart()[state].kind != StateKind::Compound {
            let error = Diagnostic::error(
                Code::Misplaced,
                span,
                "`choose` picks one child, so it stands in a `state` with children",
            );
            return self.error(
                error.help("add children to choose from, or move it to the state that has them"),
            );
        }
        let scope = &mut self.scope(state, &[]);
        let [roll, margin] = [&written.roll, &written.margin]
            .map(|it| self.expr_of(scope, it.as_ref()?, Some(Type::F32)));
        let every =
            written.every.as_ref().and_then(|it| Some((self.duration(scope, it)?, it.span)));
        let mut choice =
            Choice { candidates: Vec::new(), roll, timer: None, margin, span: written.span };
        self.ways_in.started.insert(state);
        self.state_mut(state).initial.chooses = true;
        for history in self.chart()[state].histories.clone() {
            let has_twin = self.chart()[history]
                .initial
                .targets
                .iter()
                .any(|&it| self.chart()[it].kind.is_history());
            self.state_mut(history).initial.chooses =
                self.written[history.index()].default.is_none() && !has_twin;
        }
        if self.linked.expands_uses {
            choice.timer = every.map(|(delay, delay_span)| {
                let timer = TimerId::at(self.chart().timers.len());
                let rows = vec![RowId::at(self.chart().rows.len())];
                self.out.chart.timers.push(Timer { state, delay, delay_span, rows });
                self.state_mut(state).timers.insert(0, timer);
                self.move_on(state, state, Occasion::Timer, vec![Signal::Timer(timer)], span);
                timer
            });
            for child in self.chart()[state].children.clone() {
                let can_be_done =
                    self.chart().has_substates(child) || self.chart()[child].task.is_some();
                self.move_on(
                    state,
                    child,
                    Occasion::Start,
                    Vec::from_iter(can_be_done.then_some(Signal::Done(child))),
                    span,
                );
                let failures = self.failures_within(child, span);
                self.move_on(state, child, Occasion::Failure, failures, span);
            }
        }
        self.state_mut(state).choice = Some(choice);
    }

    fn move_on(
        &mut self,
        parent: StateId,
        source: StateId,
        occasion: Occasion,
        signals: Vec<Signal>,
        span: Span,
    ) {
        if !signals.is_empty() {
            let row = self.imply(source, Implied::Choice(occasion), signals, span);
            row.guard = (occasion != Occasion::Start)
                .then_some(Expr { ty: Type::Bool, kind: ExprKind::Choose(parent, occasion) });
            row.targets = vec![parent];
            row.domain = Some(parent);
        }
    }

    fn score(&mut self, state: StateId, written: &ast::Score, span: Span) {
        let parent = self.chart()[state].parent.unwrap_or(state);
        let scope = &mut self.scope(state, &[]);
        scope.clock = parent;
        scope.is_before_entry = state != parent && !self.chart().is_definition(state);
        let condition =
            written.condition.as_ref().and_then(|it| self.expr_of(scope, it, Some(Type::Bool)));
        let score =
            self.expr_of(scope, &written.value, Some(Type::F32)).unwrap_or(Value::F32(0.0).into());
        if state == parent || self.chart()[parent].choice.is_none() {
            let chooses = |item: &&Item| matches!(item.kind, ItemKind::Choose(_));
            // A behaviour may offer a score to those of its users that choose.
            if self.chart().use_around(state, span) != Some(state)
                && (state == parent || !self.items[parent.index()].iter().any(chooses))
            {
                let error =
                    Diagnostic::error(Code::Misplaced, span, "nothing chooses by this score");
                self.error(
                    error.help_for_text("it stands in a child of a state that has `choose best;`"),
                );
            }
            return;
        }
        self.require_choosable(parent, state, written);
        let name = self.chart()[state].decl.name.clone();
        let can_fail = self.chart().subtree(state).any(|it| self.chart().can_fail(it));
        let mut add = |what, kind, start: Value| {
            self.add_var(bare_decl(format!("{what}({name})"), span), kind, parent, start.into())
        };
        let var = add("score", VarKind::Score, Value::F32(f32::NAN));
        let has_failed = can_fail.then(|| add("failed", VarKind::Bookkeeping, Value::Bool(false)));
        self.ways_in.started.insert(state);
        if let Some(choice) = &mut self.state_mut(parent).choice {
            choice.candidates.push(Candidate { state, score, condition, var, has_failed });
        }
    }

    fn require_choosable(&mut self, parent: StateId, state: StateId, written: &ast::Score) {
        let chart = self.chart();
        let name = &self.written[state.index()].name.text;
        let is_initial =
            chart[parent].initial.targets.first().is_some_and(|&it| chart.is_within(it, state));
        if let Some(condition) = written.condition.as_ref().filter(|_| is_initial) {
            let message = format!(
                "`{name}` is taken when every child is left out, so it cannot be left out itself"
            );
            let error = Diagnostic::error(Code::Misplaced, condition.span, message);
            self.error(error.help("put a child with no `if` first, or name one with `initial`"));
        }
        if let Some(param) =
            self.written[state.index()].params.iter().find(|it| it.default.is_none())
        {
            let message =
                format!("a choice enters `{name}` with no value for `{}`", param.name.text);
            self.error(
                Diagnostic::error(Code::Type, param.name.span, message).help("give it a default"),
            );
        }
    }
}
