//! `dt()`, `dt_ticks()` and `resumed()`, and what `history keep` needs.

use std::collections::BTreeSet;

use super::{Checker, bare_decl};
use crate::model::{Action, Arithmetic, Block, Body, Counter, Expr, ExprKind, StepValue};
use crate::syntax::ast::{Call, Path};
use crate::{Code, Diagnostic, StateId, Type, Value, VarKind};

/// When some code runs, which decides what it can know of the step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Tick,
    Entry,
    /// Whenever it is called.
    Function,
    /// Between two calls.
    Test,
    Other,
}

impl Checker<'_> {
    pub(super) fn at_site<T>(&mut self, site: Site, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.site, site);
        let checked = check(self);
        self.site = outer;
        checked
    }

    pub(super) fn step_value(&mut self, call: &Call) -> Option<Expr> {
        let name = call.name.text.as_str();
        self.require_arity(call, 0, format!("write `{name}()`"))?;
        let value = if name == "resumed" { StepValue::IsResumed } else { StepValue::Ticks };
        self.require_site(value, call, &format!("`{name}()`"))?;
        self.out.reads_dt |= value == StepValue::Ticks;
        if name != "dt" {
            return Some(value.into());
        }
        let ticks =
            Expr { ty: Type::F32, kind: ExprKind::Cast(Box::new(value.into()), vec![Type::F32]) };
        let by_rate = vec![(Arithmetic::Div, Value::F32(self.chart().rate as f32).into())];
        Some(Expr { ty: Type::F32, kind: ExprKind::Arithmetic(ticks.into(), by_rate) })
    }

    /// A function that reads the step can be called only where that is known.
    pub(super) fn require_site_for(
        &mut self,
        body: &std::sync::Arc<Body>,
        call: &Call,
    ) -> Option<()> {
        let block = Block { actions: vec![Action::Inline(body.clone(), Vec::new())], span: None };
        let mut read = Vec::new();
        let mut note = |part: &Expr| {
            if let ExprKind::Step(value) = part.kind {
                read.push(value);
            }
        };
        block.visit_exprs(&mut note);
        body.result.iter().for_each(|result| result.visit(&mut note));
        read.into_iter().try_for_each(|value| {
            let name = if value == StepValue::Ticks { "dt" } else { "resumed" };
            self.require_site(value, call, &format!("`{}` reads `{name}()`, which", call.name.text))
        })
    }

    fn require_site(&mut self, value: StepValue, call: &Call, subject: &str) -> Option<()> {
        let (when, help) = match (value, self.site) {
            (_, Site::Function)
            | (StepValue::Ticks, Site::Tick)
            | (StepValue::IsResumed, Site::Entry) => return Some(()),
            (StepValue::IsResumed, _) => {
                ("on entry", "read it in `enter`, or in the values of a `run`")
            }
            _ => ("in a tick", "read it in `update`, or in an `on tick` transition"),
        };
        let error = Diagnostic::error(
            Code::Misplaced,
            call.span,
            format!("{subject} is known only {when}"),
        );
        self.report(error.help(help))
    }

    /// Notes that `value` counts ticks, if it is a variable and `is_time`.
    pub(super) fn note_time(&mut self, value: &Expr, is_time: bool) {
        if let (ExprKind::Var(var), true) = (&value.kind, is_time) {
            self.out.timed_vars.insert(*var);
        }
    }

    /// A `history keep` resumes its parent too, so the way to it starts outside that.
    pub(super) fn require_outside_of_kept(
        &mut self,
        source: StateId,
        targets: &[(StateId, &Path)],
    ) {
        for &(target, path) in targets {
            let chart = self.chart();
            if let Some(parent) = chart[target]
                .parent
                .filter(|&it| chart[target].keeps && chart.is_within(source, it))
            {
                let parent = chart.path_or_name(parent);
                let message = format!(
                    "`{}` resumes `{parent}`, which is still active here",
                    chart[target].decl.name
                );
                let error = Diagnostic::error(Code::History, path.span, message);
                self.error(error.help(format!(
                    "go there from outside `{parent}`, or make it a `history deep`"
                )));
            }
        }
    }

    /// Gives each state that can be resumed a variable for its clock, and for each count and timer.
    pub(super) fn keep_counters(&mut self) {
        if self.chart().states.iter().all(|state| !state.keeps) {
            return;
        }
        let clocks = self.chart().clocks();
        for state in Vec::from_iter(self.chart().state_ids().filter(|&it| self.chart().is_kept(it)))
        {
            let chart = self.chart();
            let clock =
                clocks.contains(&state).then(|| (Counter::Clock(state), "elapsed".to_owned(), 0));
            let counts =
                chart[state].rows.iter().filter(|&&row| chart[row].hold.is_some()).map(|&row| {
                    let guard = chart[row].guard_span.map(|span| chart.excerpt(span));
                    (Counter::Count(row), format!("for {}", guard.unwrap_or_default()), 0)
                });
            let timers = chart[state]
                .timers
                .iter()
                .map(|&it| (Counter::Timer(it), format!("after {}", chart.show_delay(it)), -1));
            let mut names = BTreeSet::new();
            for (counter, name, start) in
                Vec::from_iter(clock.into_iter().chain(counts).chain(timers))
            {
                // A save goes by these names, and takes a dot for the end of a path.
                let mut name = name.replace('.', "_");
                while !names.insert(name.clone()) {
                    name.push('_');
                }
                let decl = bare_decl(format!("({name})"), self.chart()[state].decl.name_span);
                let var = self.add_var(decl, VarKind::Kept, state, Value::I32(start).into());
                self.state_mut(state).kept.push((counter, var));
            }
        }
    }
}
