//! Tasks and `since`, as the functions, variables and blocks that they come to.

use super::scope::Scope;
use super::steps::Site;
use super::{Checker, bare_decl, decl};
use crate::model::{
    Action, Arithmetic, Decl, Enum, Expr, ExprKind, Function, Hook, Layer, StepValue, Symbol, Task,
    TaskCall,
};
use crate::syntax::ast::{self, Call, Item, ItemKind};
use crate::{Code, Diagnostic, EnumId, FnId, Span, StateId, Status, Type, Value, VarId, VarKind};

impl<'a> Checker<'a> {
    pub(super) fn declare_task(&mut self, item: &Item, written: &'a ast::Signature) {
        let symbol = Symbol::Function(FnId::at(self.chart().functions.len()));
        if !self.claim_function_name(&written.name, symbol) {
            return;
        }
        let params = self.params(symbol, &written.params);
        let status = Type::Enum(self.status_enum(written.name.span));
        let decl = decl(item, &written.name, None);
        for (prefix, call) in
            [("", TaskCall::Poll), ("start_", TaskCall::Start), ("cancel_", TaskCall::Cancel)]
        {
            self.out.chart.functions.push(Function {
                decl: Decl { name: format!("{prefix}{}", decl.name), ..decl.clone() },
                params: params.clone(),
                result: (call == TaskCall::Poll).then_some(status),
                task: Some(call),
            });
        }
    }

    fn status_enum(&mut self, span: Span) -> EnumId {
        let chart = &mut self.out.chart;
        *chart.status_enum.get_or_insert_with(|| {
            let variants = Status::ALL.map(|status| bare_decl(status.name(), span)).into();
            chart.enums.push(Enum { decl: bare_decl("task status", span), variants });
            EnumId::at(chart.enums.len() - 1)
        })
    }

    pub(super) fn declare_run(&mut self, state: StateId) {
        let mut first = None;
        for item in self.items[state.index()].clone() {
            let ItemKind::Run(call) = &item.kind else { continue };
            if state == StateId::ROOT {
                let error =
                    Diagnostic::error(Code::Misplaced, item.keyword, "`run` stands in a state");
                self.error(error.help("give the task a state, which is done when the task is"));
            } else if let Some(first) = first.replace(item.keyword) {
                let error =
                    Diagnostic::error(Code::Duplicate, item.keyword, "a state runs one task");
                let error = error.related(first, "the other is here");
                self.error(
                    error.help(
                        "give each a state; those in the regions of a `parallel` run together",
                    ),
                );
            } else {
                self.out.graph_is_whole &= self.run(state, call).is_some();
            }
        }
    }

    fn run(&mut self, state: StateId, call: &Call) -> Option<()> {
        let task = self.named_task(&call.name);
        let values = self.at_site(Site::Entry, |this| {
            this.arguments(&mut this.scope(state, &[]), call, task.map(Symbol::Function))
        });
        let (function, values) = task.zip(values)?;
        let names = Vec::from_iter(self.chart()[function].params.iter().map(|it| it.name.clone()));
        let running = self.chart().status(Status::Running);
        let mut add = |inside: &str, kind, start| {
            let decl = bare_decl(format!("{}({inside})", call.name.text), call.span);
            self.add_var(decl, kind, state, start)
        };

        let args = Vec::from_iter(
            names.iter().zip(values).map(|(name, value)| add(name, VarKind::TaskArgument, value)),
        );
        let status = add("", VarKind::TaskStatus, running.into());
        let values = Vec::from_iter(args.iter().map(|&var| self.var(var)));
        let call_of = |part: TaskCall| Action::Call(FnId(function.0 + part as u32), values.clone());
        let answer = Expr { ty: running.ty(), kind: ExprKind::Call(function, values.clone()) };
        self.add_action(state, Hook::Enter, Layer::Task, call_of(TaskCall::Start));
        self.add_action(state, Hook::Update, Layer::Task, Action::SetVar(status, answer));
        self.add_action(state, Hook::Exit, Layer::Task, call_of(TaskCall::Cancel));
        self.state_mut(state).task = Some(Task { function, args, status, span: call.span });
        Some(())
    }

    fn named_task(&mut self, name: &ast::Name) -> Option<FnId> {
        let is_task = |this: &Self, it: Symbol| matches!(it, Symbol::Function(id) if this.chart()[id].task.is_some());
        match self.functions.get(name.text.as_str()).copied() {
            Some(symbol @ Symbol::Function(id)) if is_task(self, symbol) => {
                self.in_view("task", name, symbol).map(|_| id)
            }
            Some(symbol) => {
                let message = format!("`{}` is a function, not a task", name.text);
                let error = Diagnostic::error(Code::Type, name.span, message)
                    .related(self.chart().decl(symbol).name_span, "declared here");
                self.report(
                    error.help_for_text("declare it with `task`, or call it in `enter { … }`"),
                )
            }
            None => {
                let advice = format!("declare it, for the game to do: `task {}();`", name.text);
                self.unknown(
                    "task",
                    name,
                    |this| {
                        this.functions
                            .iter()
                            .filter(|it| is_task(this, *it.1))
                            .map(|it| *it.0)
                            .collect()
                    },
                    &advice,
                    None,
                )
            }
        }
    }

    /// Notes the states that can fail, and refuses the names that tasks and failures need for themselves.
    pub(super) fn find_failures(&mut self) {
        let chart = self.chart();
        let mut errors = Vec::new();
        for part in chart
            .functions
            .iter()
            .filter(|it| matches!(it.task, Some(TaskCall::Start | TaskCall::Cancel)))
        {
            if let Some(&other) = self.functions.get(part.decl.name.as_str()) {
                let message = format!("there are two functions named `{}`", part.decl.name);
                let error =
                    Diagnostic::error(Code::Duplicate, chart.decl(other).name_span, message);
                let error = error.related(part.decl.name_span, "this task has one of that name");
                errors.push((StateId::ROOT, error.help("rename or remove one of them")));
            }
        }
        // A library's behaviour that the machine does not use has no part in its chart.
        if let Some(&event) =
            self.events.get("failed").filter(|_| !chart.is_library || self.linked.is_library())
        {
            for (id, state) in chart.state_ids().zip(&chart.states) {
                let span = state
                    .task
                    .as_ref()
                    .map(|it| it.span)
                    .or(state.is_failure.then_some(state.decl.name_span));
                errors.extend(span.map(|span| {
                    let error = Diagnostic::error(
                        Code::Duplicate,
                        span,
                        "this can raise `failed`, which is an event of this chart",
                    );
                    (
                        id,
                        error
                            .related(chart[event].decl.name_span, "declared here")
                            .help("rename the event"),
                    )
                }));
            }
        }
        self.fallible = chart.state_ids().filter(|&state| chart.can_fail(state)).collect();
        for (state, error) in errors {
            self.current = state;
            self.error(error);
        }
    }

    pub(super) fn since(&mut self, scope: &Scope, call: &Call) -> Option<Expr> {
        let [ast::Expr { kind: ast::ExprKind::Path(path), .. }] = &call.args[..] else {
            let error = Diagnostic::error(Code::Type, call.span, "`since` takes a state");
            return self.report(error.help("write `since(Slam) > 5s`"));
        };
        let state = self.asked_state(scope.state, path)?;
        if state == StateId::ROOT && self.chart().is_library {
            return Some(Expr { ty: Type::I32, kind: ExprKind::Elapsed(state) });
        }
        if state == StateId::ROOT || self.chart()[state].kind.is_history() {
            return Some(Value::I32(i32::MAX).into());
        }
        if let Some(&count) = self.since.get(&state) {
            return Some(self.var(count));
        }
        // It starts as never, and stays so while it is counted up.
        let count = self.add_var(
            bare_decl("(since)", call.span),
            VarKind::Since,
            state,
            Value::I32(i32::MAX).into(),
        );
        let later = ExprKind::Arithmetic(
            self.var(count).into(),
            vec![(Arithmetic::Add, StepValue::Ticks.into())],
        );
        self.add_action(
            StateId::ROOT,
            Hook::Update,
            Layer::Since,
            Action::SetVar(count, Expr { ty: Type::I32, kind: later }),
        );
        self.add_action(
            state,
            Hook::Exit,
            Layer::Since,
            Action::SetVar(count, StepValue::Lag.into()),
        );
        self.since.insert(state, count);
        Some(self.var(count))
    }

    fn var(&self, var: VarId) -> Expr {
        Expr { ty: self.chart()[var].ty(), kind: ExprKind::Var(var) }
    }

    fn add_action(&mut self, state: StateId, hook: Hook, layer: Layer, action: Action) {
        self.state_mut(state).layers.entry((hook, layer)).or_default().actions.push(action);
    }
}
