//! `test` and `always`.

use std::collections::HashMap;

use super::scope::Scope;
use super::steps::Site;
use super::{Checker, Subject};
use crate::model::{Action, Entry, Expr, ExprKind, Invariant, Step, StepKind, Symbol, Test};
use crate::syntax::Literal;
use crate::syntax::ast::{self, Call, Item, ItemKind, Name};
use crate::{Code, Diagnostic, FnId, Id, Span, StateId, Status, Type, Value, nearest};

impl<'a> Checker<'a> {
    pub(super) fn lower_invariants(&mut self) {
        for state in self.chart().state_ids() {
            self.current = state;
            for item in self.items[state.index()].clone() {
                let ItemKind::Always(written) = &item.kind else { continue };
                let help = "keep its answer in a variable, and say what holds of that";
                let condition =
                    self.expr_of(&mut self.scope(state, &[]), written, Some(Type::Bool));
                let condition = condition
                    .and_then(|it| self.without_questions(it, written.span, "`always`", help));
                let span = item.keyword.to(written.span);
                self.out.chart.invariants.extend(condition.map(|condition| Invariant {
                    state,
                    condition,
                    span,
                }));
            }
        }
    }

    fn without_questions(
        &mut self,
        expr: Expr,
        span: Span,
        subject: &str,
        help: &str,
    ) -> Option<Expr> {
        let mut asked = None;
        expr.visit(&mut |part| {
            if let ExprKind::Call(function, _) = part.kind {
                asked.get_or_insert(function);
            }
        });
        let Some(function) = asked else { return Some(expr) };
        let message = format!(
            "{subject} cannot ask the game, and this calls `{}`",
            self.chart()[function].decl.name
        );
        self.report(Diagnostic::error(Code::Misplaced, span, message).help(help))
    }

    pub(super) fn lower_tests(&mut self) {
        if self.linked.machine().is_none() || matches!(self.subject, Subject::Behaviours(_)) {
            return;
        }
        self.current = StateId::ROOT;
        let used = self.out.used.clone();
        let mut names = HashMap::new();
        for item in &self.linked.written[0].tests {
            let ItemKind::Test(written) = &item.kind else { continue };
            let name = Name {
                text: crate::syntax::visible(&written.name.text).to_string(),
                span: written.name.span,
            };
            let first = *names.entry(&written.name.text).or_insert(name.span);
            if first != name.span {
                self.duplicate("tests", &name, first);
            }
            let test = self.at_site(Site::Test, |this| this.test(item, written));
            self.out.chart.tests.push(test);
        }
        // What only a test names is still of no use to the game. A constant may well be there for tests.
        let named = std::mem::replace(&mut self.out.used, used);
        let constants = self.out.chart.consts.iter().map(|it| it.decl.name_span);
        self.out.used.extend(constants.filter(|it| named.contains(it)));
    }

    fn test(&mut self, item: &Item, written: &'a ast::Test) -> Test {
        if let Some(attribute) = item.attributes.first() {
            self.error(
                Diagnostic::error(Code::Misplaced, attribute.span, "a test has no attributes")
                    .help("remove it"),
            );
        }
        let preset = written.preset.as_ref().and_then(|name| self.named_preset(name));
        let mut test = Test {
            name: written.name.text.clone(),
            name_span: written.name.span,
            span: item.span,
            preset: preset.unwrap_or(0) as usize,
            start: None,
            steps: Vec::new(),
        };
        for (at, step) in written.steps.iter().enumerate() {
            let scope = &mut self.scope(StateId::ROOT, &[]);
            match &step.kind {
                ast::StepKind::Start(targets) if at == 0 => {
                    test.start = self.start(scope, targets).zip(Some(step.span));
                }
                _ => test
                    .steps
                    .extend(self.step(scope, step).map(|kind| Step { span: step.span, kind })),
            }
        }
        test
    }

    fn start(&mut self, scope: &mut Scope, paths: &'a [ast::Path]) -> Option<Entry> {
        let is_whole = self.out.graph_is_whole;
        let found = self.targets(StateId::ROOT, paths, None);
        self.out.graph_is_whole = is_whole;
        let found = found?;
        let arguments = self.way_in(scope, StateId::ROOT, &found);
        let arguments = arguments
            .into_iter()
            .map(|(var, value)| Some((var, self.of_test(Some(value), paths[0].whole_span())?)));
        Some(Entry {
            arguments: arguments.collect::<Option<_>>()?,
            targets: found.iter().map(|it| it.0).collect(),
            ..Entry::default()
        })
    }

    fn step(&mut self, scope: &mut Scope<'a>, step: &'a ast::Step) -> Option<StepKind> {
        let span = step.span;
        Some(match &step.kind {
            ast::StepKind::Start(_) => {
                let error =
                    Diagnostic::error(Code::Misplaced, span, "`start` is the first step of a test");
                return self.report(error.help("move it to the top, or give it a test of its own"));
            }
            ast::StepKind::Send(call) => {
                let event = self.named_event(&call.name);
                let payload = self.arguments(scope, call, event.map(Symbol::Event))?;
                StepKind::Send(
                    event?,
                    payload
                        .into_iter()
                        .map(|it| self.of_test(Some(it), span))
                        .collect::<Option<_>>()?,
                )
            }
            ast::StepKind::Wait(ticks) | ast::StepKind::Advance(ticks) => {
                let ticks = self.duration(scope, ticks);
                let ticks = self.of_test(ticks, span)?;
                if matches!(step.kind, ast::StepKind::Wait(_)) {
                    StepKind::Wait(ticks)
                } else {
                    StepKind::Advance(ticks)
                }
            }
            ast::StepKind::Set(name, value) => {
                let Action::SetVar(var, value) = self.assignment(scope, name, None, value)? else {
                    return None;
                };
                StepKind::Set(var, self.of_test(Some(value), span)?)
            }
            ast::StepKind::Answer { function, args, value } => {
                self.answer(scope, function, args, value)?
            }
            ast::StepKind::Expect(condition) => {
                let checked = self.expr_of(scope, condition, Some(Type::Bool));
                StepKind::Expect(self.of_test(checked, condition.span)?)
            }
        })
    }

    fn of_test(&mut self, expr: Option<Expr>, span: Span) -> Option<Expr> {
        self.without_questions(
            expr?,
            span,
            "a test",
            "a test gives the answers with `set`, and counts the calls with `calls(name)`",
        )
    }

    fn answer(
        &mut self,
        scope: &mut Scope,
        name: &Name,
        args: &[Option<ast::Expr>],
        value: &ast::Expr,
    ) -> Option<StepKind> {
        let function = self.function_of_game(name)?;
        let params = self.params_of(Symbol::Function(function))?.to_vec();
        let Some(result) = self.chart()[function].result else {
            let error = Diagnostic::error(
                Code::Type,
                name.span,
                format!("`{}` gives no answer", name.text),
            );
            return self.report(
                error
                    .help(format!("to count its calls, write `expect calls({}) == 1;`", name.text)),
            );
        };
        if !args.is_empty() && args.len() != params.len() {
            let message = format!("give `{}` all its values, or none", name.text);
            let help = format!(
                "{}, and `_` stands for any value",
                self.signature_help(&name.text, &params)
            );
            return self.report(Diagnostic::error(Code::Type, name.span, message).help(help));
        }
        let is_task = self.chart()[function].task.is_some();
        let mut check = |written: &ast::Expr, ty| {
            let checked = self.expr_of(scope, written, Some(ty));
            self.of_test(checked, written.span)
        };
        let args = args.iter().zip(&params).map(|(arg, param)| {
            arg.as_ref().map_or(Some(None), |arg| check(arg, param.ty).map(Some))
        });
        let args = args.collect::<Option<_>>()?;
        let value = if is_task { self.task_answer(value) } else { check(value, result) };
        Some(StepKind::Answer { function, args, value: value? })
    }

    fn task_answer(&mut self, written: &ast::Expr) -> Option<Expr> {
        let word = &self.linked.source[written.span.range()];
        let all = [Status::Running, Status::Done, Status::Failed];
        if let Some(status) = all.into_iter().find(|it| it.name() == word) {
            return Some(self.chart().status(status).into());
        }
        let error = Diagnostic::error(
            Code::Type,
            written.span,
            "a task answers `running`, `done` or `failed`",
        );
        self.report(match nearest(word, all.map(Status::name)) {
            Some(meant) => error.suggest(meant),
            None => error.help("write one of these"),
        })
    }

    /// A function of the game, a task, or a task's `start_…` or `cancel_…`.
    fn function_of_game(&mut self, name: &Name) -> Option<FnId> {
        let chart = self.chart();
        if let Some(function) = chart.function_ids().find(|&it| chart[it].decl.name == name.text) {
            // In `start_go`, it is the end that names the task.
            let named = chart.declared_function(function);
            let prefix = name.text.len() - chart[named].decl.name.len();
            self.refer(Span::new(name.span.start + prefix, name.span.end), Symbol::Function(named));
            return Some(function);
        }
        let advice = match self.functions.contains_key(name.text.as_str()) {
            true => "this one has a body, so the game is never called for it",
            false => "name a `fn` with no body, or a `task`",
        };
        self.unknown(
            "function of the game",
            name,
            |this| this.chart().functions.iter().map(|it| it.decl.name.as_str()).collect(),
            advice,
            None,
        )
    }

    /// A test has no game to get an `id` from, so it writes one as a number.
    pub(super) fn numbered_id(&self, written: &ast::Expr, wanted: Option<Type>) -> Option<Expr> {
        match (self.site, wanted, &written.kind) {
            (Site::Test, Some(Type::Id), ast::ExprKind::Number(Literal::Integer(number))) => {
                Some(Value::Id(Id((*number).try_into().ok()?)).into())
            }
            _ => None,
        }
    }

    /// A call that means something else in a test: `calls(f)`, and those that need a clock of the machine's.
    pub(super) fn call_in_test(&mut self, call: &Call) -> Option<Expr> {
        if call.name.text != "calls" {
            let error = Diagnostic::error(
                Code::Misplaced,
                call.span,
                format!("a test has no `{}()`", call.name.text),
            );
            return self.report(error.help(
                "it knows how long it has waited: expect the state or the value that follows",
            ));
        }
        let [ast::Expr { kind: ast::ExprKind::Name(name), .. }] = &call.args[..] else {
            let error =
                Diagnostic::error(Code::Type, call.span, "`calls` takes the name of a function");
            return self.report(error.help("write it like `calls(strike)`"));
        };
        Some(Expr { ty: Type::I32, kind: ExprKind::Param(self.function_of_game(name)?.index()) })
    }
}
