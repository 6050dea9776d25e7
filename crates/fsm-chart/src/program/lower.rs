//! What entering and leaving a state means. No other code knows.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::bytecode::{Bytecode, Compiler, Instruction};
use super::{Capacity, ChoiceCode, Op, Program, Routine, StateCode, Transition};
use crate::model::{
    BlockId, Choice, Comparison, Counter, Expr, ExprKind, Hook, Implied, Layer, Trigger,
};
use crate::{Chart, Deferred, Occasion, RowId, Signal, StateId, StateKind, Status, Type, VarId};

pub fn lower(chart: &Chart) -> Program {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    let has_buffers = chart.slots().next().is_some();
    let lowering = Lowering { chart, has_buffers };
    let compiler = &mut Compiler::new(chart);
    let transitions =
        Vec::from_iter(chart.row_ids().map(|row| Arc::new(lowering.transition(row, compiler))));
    let mut states = Vec::with_capacity(chart.states.len());
    for state in chart.state_ids() {
        states.push(lowering.state(state, &states, &transitions, compiler));
    }
    let counters =
        Box::from_iter(lowering.run(BlockId::Hook(StateId::ROOT, Hook::Update, Layer::Since)));
    let has_updates =
        states.iter().any(|it| !it[Routine::Update].is_empty() || !it.counts.is_empty());
    let has_priority_when =
        chart.rows.iter().any(|it| it.is_priority && it.trigger == Trigger::When);
    let deferred = lowering.deferred();
    let deferrable = deferred.iter().map(|&(work, _)| work).filter(|&it| lowering.runs_code(it));
    let capacity = Capacity::of(chart);
    Program {
        id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
        transitions,
        var_starts: chart.vars.iter().map(|var| compiler.expr(&var.start)).collect(),
        timer_delays: chart.timers.iter().map(|timer| compiler.expr(&timer.delay)).collect(),
        locals: compiler.locals,
        deferrable: BTreeSet::from_iter(deferrable).into_iter().collect(),
        deferred,
        clocks: chart.clocks(),
        prepares_ticks: has_updates || has_priority_when || !counters.is_empty(),
        counters,
        has_updates,
        has_priority: chart.rows.iter().any(|it| it.is_priority),
        has_priority_when,
        has_buffers,
        has_regions: chart.regions().nth(1).is_some(),
        must_settle: has_buffers
            || has_priority_when
            || capacity.inner_queue + capacity.outer_queue > 0
            || states.iter().any(|state| !state.when.is_empty()),
        capacity,
        states,
    }
}

fn choose(state: StateId) -> Vec<Op> {
    vec![Op::Choose(state), Op::Call(Routine::StartPicked, state)]
}

fn arguments<'a>(
    values: &'a [(VarId, Expr)],
    compiler: &mut Compiler<'a>,
) -> Box<[(VarId, Bytecode)]> {
    values.iter().map(|(var, value)| (*var, compiler.expr(value))).collect()
}

fn choice_code<'a>(choice: &'a Choice, compiler: &mut Compiler<'a>) -> ChoiceCode {
    let mut code = |expr: Option<&'a Expr>| expr.map(|it| compiler.expr(it)).unwrap_or_default();
    ChoiceCode {
        candidates: choice
            .candidates
            .iter()
            .map(|it| (code(it.condition.as_ref()), code(Some(&it.score))))
            .collect(),
        roll: code(choice.roll.as_ref()),
        margin: code(choice.margin.as_ref()),
    }
}

#[derive(Clone, Copy)]
struct Lowering<'a> {
    chart: &'a Chart,
    has_buffers: bool,
}

impl<'a> Lowering<'a> {
    fn state(
        self,
        id: StateId,
        earlier: &[StateCode],
        transitions: &[Arc<Transition>],
        compiler: &mut Compiler<'a>,
    ) -> StateCode {
        let chart = self.chart;
        let all = chart.all_rows_of(id).map(|row| &transitions[row.index()]);
        let own = all.clone().filter(|it| !chart[it.row].is_priority);
        let taking = |signal| own.clone().filter(|it| it.trigger.takes(signal)).cloned().collect();
        let priority = Vec::from_iter(all.filter(|it| chart[it.row].is_priority).cloned());
        let above = chart[id]
            .parent
            .map(|it| earlier[it.index()].with_priority.clone())
            .unwrap_or_default();
        StateCode {
            with_priority: if priority.is_empty() {
                above
            } else {
                [&above[..], &[id]].concat().into()
            },
            routines: Routine::ALL.map(|routine| self.routine(routine, id).into()),
            hooks: [Hook::Enter, Hook::Exit, Hook::Update].map(|hook| {
                Layer::ALL
                    .map(|layer| compiler.block(&chart[BlockId::Hook(id, hook, layer)].actions))
            }),
            initial: compiler.block(&chart[id].initial.block.actions),
            arguments: arguments(&chart[id].initial.arguments, compiler),
            priority,
            choice: chart[id].choice.as_ref().map(|it| choice_code(it, compiler)),
            on_tick: taking(Some(Signal::Tick)),
            when: taking(None),
            transitions: own.cloned().collect(),
            polled_above: chart[id].parent.and_then(|parent| match &earlier[parent.index()] {
                idle if idle.on_tick.is_empty() && idle.when.is_empty() => idle.polled_above,
                _ => Some(parent),
            }),
            counts: self.counts(id).collect(),
            is_done: chart.awaits_done(id).then(|| self.is_done(id)).map(|condition| {
                let code = Compiler::new(chart).expr(&condition);
                (condition, code)
            }),
        }
    }

    fn transition(self, id: RowId, compiler: &mut Compiler<'a>) -> Transition {
        let row = &self.chart[id];
        let mut transition = Transition {
            row: id,
            trigger: row.trigger.clone(),
            source: row.source,
            test: row.guard.as_ref().map(|guard| compiler.expr(guard)).unwrap_or_default(),
            count: None,
            block: compiler.block(&row.block.actions),
            arguments: arguments(&row.arguments, compiler),
            exits: Box::default(),
            entries: Box::default(),
        };
        if let Some(ticks) = &row.hold {
            let guard =
                mem::replace(&mut transition.test, [Instruction::LoadCountReached(id)].into());
            transition.count = Some(Box::new((guard, compiler.expr(ticks))));
            transition.block = [&[Instruction::ResetCount(id)], &*transition.block].concat().into();
        }
        if let Some(domain) = row.domain {
            let reset = (row.hold.is_some() && self.chart.is_kept(row.source))
                .then_some(Op::ResetCount(id));
            let exit = match domain == row.source {
                true => Op::Call(Routine::ExitChildren, domain),
                false => self.leave(self.chart.child_toward(domain, row.source)),
            };
            transition.exits = reset.into_iter().chain([exit]).collect();
            let mut entries = match row.implied {
                Some(Implied::Choice(Occasion::Start)) => choose(domain),
                Some(_) => vec![Op::Call(Routine::StartPicked, domain)],
                None => self.enter_toward(domain, &row.targets, false),
            };
            entries.extend(self.has_buffers.then_some(Op::ReofferHeld));
            transition.entries = entries.into();
        }
        transition
    }

    fn routine(self, routine: Routine, id: StateId) -> Vec<Op> {
        let chart = self.chart;
        let state = &chart[id];
        let has_history =
            |deep| state.histories.iter().any(|&it| chart[it].kind == StateKind::History { deep });
        match routine {
            Routine::Enter if state.kind.is_history() => self.resume(id, false),
            Routine::Start if state.kind.is_history() => self.resume(id, true),
            _ if state.kind.is_history() => Vec::new(),
            Routine::Enter => {
                let steps = self.entry_steps(id).into_iter().map(|(_, op)| op);
                [Op::Activate(id)].into_iter().chain(steps).collect()
            }
            Routine::Exit => {
                let mut ops = Vec::from_iter(self.if_running(id, Hook::Exit, Vec::new()));
                ops.extend(self.hooks(id, Hook::Exit));
                ops.extend(self.void_on_exit(id).map(Op::Withdraw));
                ops.extend(state.kept.iter().map(|&(counter, var)| Op::Keep(counter, var)));
                ops.extend((!state.timers.is_empty()).then_some(Op::CancelTimers(id)));
                ops.extend(self.counts(id).map(Op::ResetCount));
                ops.extend([Op::Deactivate(id), Op::Exited(id)]);
                ops
            }
            Routine::Update => {
                let is_counter = |op: &Op| matches!(op, Op::Run(BlockId::Hook(.., Layer::Since)));
                self.hooks(id, Hook::Update)
                    .filter(|op| !is_counter(op))
                    .chain(self.poll(id))
                    .collect()
            }
            Routine::Resume if chart.is_kept(id) => self.resumption(id),
            _ if state.kind.is_leaf() => Vec::new(),
            Routine::Start => {
                let below = if state.initial.chooses { choose(id) } else { self.initial(id) };
                [vec![Op::Call(Routine::Enter, id)], below].concat()
            }
            Routine::StartPicked if let Some(choice) = &state.choice => {
                let arm = |child: StateId| {
                    chart[child]
                        .params
                        .iter()
                        .map(|&var| Op::InitVar(var))
                        .chain([self.start(child)])
                        .collect()
                };
                let arms = choice.candidates.iter().map(|it| arm(it.state));
                vec![Op::MatchPicked(arms.chain([self.initial(id).into()]).collect())]
            }
            Routine::ExitChildren => {
                let exits = self.for_children(id, None, |child| vec![self.leave(child)]);
                exits.into_iter().rev().collect()
            }
            Routine::Leave => {
                let save = (!state.histories.is_empty()).then_some(Op::SaveHistory(id));
                let exits = [Op::Call(Routine::ExitChildren, id), Op::Call(Routine::Exit, id)];
                save.into_iter().chain(exits).collect()
            }
            Routine::RestoreShallow if has_history(false) => {
                self.for_children(id, Some(id), |child| vec![self.start(child)])
            }
            Routine::RestoreDeep if has_history(true) => self.restore_below(id, id, Routine::Enter),
            Routine::RestoreKept if chart.has_keeping_history(id) => {
                self.restore_below(id, id, Routine::Resume)
            }
            _ => Vec::new(),
        }
    }

    /// Enters the initial states of `state`, which is active.
    fn initial(self, state: StateId) -> Vec<Op> {
        let before = self.set_arguments(state).into_iter().chain(self.run(BlockId::Initial(state)));
        before.chain(self.enter_toward(state, &self.chart[state].initial.targets, true)).collect()
    }

    /// As entering it, but its variables, its time and the end of its task are as it left them.
    fn resumption(self, id: StateId) -> Vec<Op> {
        let state = &self.chart[id];
        let (timers, others): (Vec<_>, Vec<_>) =
            state.kept.iter().partition(|it| matches!(it.0, Counter::Timer(_)));
        let resume = |&(counter, var): &(Counter, VarId)| Op::Resume(counter, var);
        let mut ops = vec![Op::Activate(id)];
        ops.extend(others.iter().map(resume));
        ops.push(Op::Entered(id));
        ops.extend(self.hooks(id, Hook::Enter));
        if let Some(task) = &state.task {
            let restart = task
                .args
                .iter()
                .map(|&var| Op::InitVar(var))
                .chain([Op::Run(BlockId::Hook(id, Hook::Enter, Layer::Task))]);
            ops.push(Op::IfStatus(task.status, Status::Running, restart.collect()));
            ops.extend(self.raise_end(id, task.status));
        }
        ops.extend(timers.iter().map(resume));
        ops.extend(self.raise_final(id));
        ops
    }

    /// What entering a state does once it is active, each step with the work that it is part of.
    fn entry_steps(self, id: StateId) -> Vec<(Deferred, Op)> {
        let chart = self.chart;
        let state = &chart[id];
        let entry = Deferred::Enter(id);
        let mut steps = vec![(entry, Op::Entered(id))];
        // The game gives the machine's own variables their start values.
        if id != StateId::ROOT {
            let candidates = state.choice.iter().flat_map(|it| &it.candidates);
            let of_choice = candidates.flat_map(|it| it.has_failed.iter().chain([&it.var]));
            steps.extend(
                state
                    .vars
                    .iter()
                    .chain(of_choice)
                    .map(|&var| (Deferred::Var(var), Op::InitVar(var))),
            );
        }
        steps.extend(self.hooks(id, Hook::Enter).map(|op| (entry, op)));
        let of_task = state.task.iter().flat_map(|task| task.args.iter().chain([&task.status]));
        steps.extend(of_task.map(|&var| (Deferred::Var(var), Op::InitVar(var))));
        steps.extend(
            self.if_running(id, Hook::Enter, Vec::new()).map(|op| (Deferred::Task(id), op)),
        );
        steps.extend(state.timers.iter().map(|&it| (Deferred::Timer(it), Op::StartTimer(it))));
        steps.extend(self.raise_final(id).into_iter().map(|op| (entry, op)));
        steps
    }

    /// What entering `id` raises, if it is final.
    fn raise_final(self, id: StateId) -> Vec<Op> {
        let chart = self.chart;
        let state = &chart[id];
        if state.kind != StateKind::Final {
            return Vec::new();
        }
        let awaited = chart.completed_by(id).filter(|&state| chart.awaits_done(state));
        let failed = state.parent.filter(|&parent| state.is_failure && parent != StateId::ROOT);
        let signals = awaited.map(Signal::Done).chain(failed.map(Signal::Failed));
        signals.map(|signal| Op::Raise { signal, by: id }).collect()
    }

    /// The blocks of a hook, but for that of the task.
    fn hooks(self, state: StateId, hook: Hook) -> impl Iterator<Item = Op> {
        let of_task = BlockId::Hook(state, hook, Layer::Task);
        self.chart.hooks(state, hook).filter(move |&block| block != of_task).map(Op::Run)
    }

    /// Makes the task's call for `hook` and goes on with `then`, unless the task has ended.
    fn if_running(self, state: StateId, hook: Hook, mut then: Vec<Op>) -> Option<Op> {
        let status = self.chart[state].task.as_ref()?.status;
        then.insert(0, Op::Run(BlockId::Hook(state, hook, Layer::Task)));
        Some(Op::IfStatus(status, Status::Running, then.into()))
    }

    fn poll(self, state: StateId) -> Option<Op> {
        let status = self.chart[state].task.as_ref()?.status;
        self.if_running(state, Hook::Update, self.raise_end(state, status).into())
    }

    /// Raises the `done` or the `failed` of a task that has ended.
    fn raise_end(self, state: StateId, status: VarId) -> [Op; 2] {
        let chart = self.chart;
        let raise = |signal| Op::Raise { signal, by: state };
        let awaited = chart.completed_with(state).filter(|&it| chart.awaits_done(it));
        [
            Op::IfStatus(status, Status::Done, awaited.map(Signal::Done).map(raise).collect()),
            Op::IfStatus(status, Status::Failed, [raise(Signal::Failed(state))].into()),
        ]
    }

    /// The failure of `state`, and the `done`s that rest on its task.
    fn void_on_exit(self, state: StateId) -> impl Iterator<Item = Signal> {
        let chart = self.chart;
        let rests_on_task = move |&it: &StateId| it == state || chart[it].task.is_none();
        let done = chart[state].task.iter().flat_map(move |_| chart.completed_with(state));
        let done = done.take_while(rests_on_task).filter(|&it| chart.awaits_done(it));
        done.map(Signal::Done).chain(chart.can_fail(state).then_some(Signal::Failed(state)))
    }

    fn set_arguments(self, state: StateId) -> Option<Op> {
        (!self.chart[state].initial.arguments.is_empty()).then_some(Op::SetArguments(state))
    }

    /// Enters what lies between `state`, which is active, and `targets`.
    fn enter_toward(self, state: StateId, targets: &[StateId], is_just_entered: bool) -> Vec<Op> {
        let mut ops = Vec::new();
        for (child, below) in self.chart.descend(state, targets) {
            if self.chart[child].kind.is_history() && !is_just_entered {
                ops.push(Op::Call(Routine::Enter, child));
            } else if below.is_empty() {
                ops.push(self.start(child));
            } else {
                let afresh =
                    [vec![Op::Call(Routine::Enter, child)], self.enter_toward(child, below, true)]
                        .concat();
                match *below {
                    [history]
                        if self.chart[history].keeps
                            && self.chart[history].parent == Some(child) =>
                    {
                        let resume = [
                            Op::SetResumed(true),
                            Op::Call(Routine::Resume, child),
                            Op::Call(Routine::RestoreKept, child),
                            Op::SetResumed(false),
                        ];
                        ops.push(Op::IfRemembers(child, resume.into(), afresh.into()));
                    }
                    _ => ops.extend(afresh),
                }
            }
        }
        ops
    }

    /// A default's block runs only if the parent has just been entered, as in the W3C algorithm.
    fn resume(self, history: StateId, is_just_entered: bool) -> Vec<Op> {
        let state = &self.chart[history];
        let parent = state.parent.unwrap_or(StateId::ROOT);
        let restore = match state.kind {
            StateKind::History { deep: true } => Routine::RestoreDeep,
            _ => Routine::RestoreShallow,
        };
        let block = self.run(BlockId::Initial(history)).filter(|_| is_just_entered);
        let default = self.enter_toward(parent, &state.initial.targets, is_just_entered);
        let default = match state.initial.chooses {
            true => choose(parent).into(),
            false => self.set_arguments(history).into_iter().chain(block).chain(default).collect(),
        };
        vec![Op::IfRemembers(parent, [Op::Call(restore, parent)].into(), default)]
    }

    fn restore_below(self, state: StateId, owner: StateId, enter: Routine) -> Vec<Op> {
        self.for_children(state, Some(owner), |child| {
            [vec![Op::Call(enter, child)], self.restore_below(child, owner, enter)].concat()
        })
    }

    /// `ops` for every region of `parent`, or for its one child that is active or remembered.
    fn for_children(
        self,
        parent: StateId,
        history: Option<StateId>,
        ops: impl Fn(StateId) -> Vec<Op>,
    ) -> Vec<Op> {
        let children = self.chart[parent].children.iter().copied();
        if self.chart[parent].kind != StateKind::Compound {
            return children.flat_map(ops).collect();
        }
        let arms = children.map(|child| (child, ops(child).into())).collect();
        vec![Op::MatchChild { parent, history, arms }]
    }

    fn start(self, state: StateId) -> Op {
        let is_leaf = self.chart[state].kind.is_leaf();
        Op::Call(if is_leaf { Routine::Enter } else { Routine::Start }, state)
    }

    fn leave(self, state: StateId) -> Op {
        let is_leaf = self.chart[state].kind.is_leaf();
        Op::Call(if is_leaf { Routine::Exit } else { Routine::Leave }, state)
    }

    fn run(self, block: BlockId) -> Option<Op> {
        (!self.chart[block].actions.is_empty()).then_some(Op::Run(block))
    }

    fn counts(self, state: StateId) -> impl Iterator<Item = RowId> {
        self.chart[state].rows.iter().copied().filter(|&row| self.chart[row].hold.is_some())
    }

    fn is_done(self, id: StateId) -> Expr {
        let chart = self.chart;
        let condition = |kind| Expr { ty: Type::Bool, kind };
        let children = chart[id].children.iter().copied();
        let mut ways = match chart[id].kind {
            // Regions are entered in order, so the last is the likeliest not to be done.
            StateKind::Parallel => {
                vec![condition(ExprKind::All(children.rev().map(|it| self.is_done(it)).collect()))]
            }
            _ => children
                .filter(|&it| chart[it].kind == StateKind::Final && !chart[it].is_failure)
                .map(|it| condition(ExprKind::In(it)))
                .collect(),
        };
        if let Some(task) = &chart[id].task {
            let done = Expr::from(chart.status(Status::Done));
            let status = Expr { ty: done.ty, kind: ExprKind::Var(task.status) };
            let is_done = condition(ExprKind::Compare(Comparison::Eq, status.into(), done.into()));
            // A region that is still to be entered has the status of its last visit.
            ways.push(condition(ExprKind::All(vec![condition(ExprKind::In(id)), is_done])));
        }
        match ways.len() {
            0 => crate::Value::Bool(false).into(),
            1 => ways.remove(0),
            _ => condition(ExprKind::Any(ways)),
        }
    }

    fn deferred(self) -> Vec<(Deferred, Op)> {
        let chart = self.chart;
        let states = || chart.state_ids().filter(|&state| !chart[state].kind.is_history());
        let mut steps = Vec::new();
        for state in states().rev() {
            // The game has not started the task of a machine that is restored.
            let ops = self.hooks(state, Hook::Exit).chain([Op::Exited(state)]);
            steps.extend(ops.map(|op| (Deferred::Exit(state), op)));
        }
        for state in states() {
            steps.extend(self.entry_steps(state));
            for &owner in [&state].into_iter().chain(&chart[state].histories) {
                let ops =
                    self.set_arguments(owner).into_iter().chain(self.run(BlockId::Initial(owner)));
                steps.extend(ops.map(|op| (Deferred::Initial(owner), op)));
            }
        }
        steps
    }

    /// Constant start values and delays need no host, so a migration sets them at once.
    fn runs_code(self, work: Deferred) -> bool {
        let chart = self.chart;
        match work {
            Deferred::Exit(state) => self.hooks(state, Hook::Exit).next().is_some(),
            Deferred::Enter(state) => {
                self.hooks(state, Hook::Enter).next().is_some()
                    || chart[state].kind == StateKind::Final
            }
            Deferred::Initial(_) | Deferred::Task(_) => true,
            Deferred::Var(var) => chart[var].start.constant().is_none(),
            Deferred::Timer(timer) => chart[timer].fixed_ticks().is_none(),
        }
    }
}
