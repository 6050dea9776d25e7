//! Runs the instructions of a [`Program`](fsm_chart::program::Program).

use fsm_chart::model::{BlockId, Counter};
use fsm_chart::program::Op;

use super::Reasoning;
use super::call::{CallRunner, explain};
use fsm_chart::program::bytecode::Instruction;

use crate::{FaultKind, Observer, Occasion, RowId, Signal, StateId, TimerId, Value, VarId};

impl<'a, O: Observer + ?Sized> CallRunner<'a, O> {
    pub(super) fn run_ops(&mut self, mut ops: &'a [Op]) {
        while let [op, rest @ ..] = ops {
            ops = match self.run_op(op) {
                [] => rest,
                // A tail call, since any number of histories can each default to the next.
                inner if rest.is_empty() => inner,
                inner => {
                    self.run_ops(inner);
                    rest
                }
            };
        }
    }

    /// Gives the instructions that `op` branches to, if any.
    #[inline(always)]
    fn run_op(&mut self, op: &'a Op) -> &'a [Op] {
        let chart = self.chart;
        let memory = &mut *self.memory;
        match *op {
            Op::Call(routine, state) => return &self.program[state][routine],
            Op::IfRemembers(state, ref then, ref otherwise) => {
                return if memory.remembered[state.index()].is_empty() { otherwise } else { then };
            }
            Op::MatchChild { parent, history, ref arms } => {
                let states = history.map_or(&memory.active, |it| &memory.remembered[it.index()]);
                let child = states[states.partition_point(|&state| state <= parent)];
                return &arms[arms.partition_point(|arm| arm.0 < child)].1;
            }
            Op::Activate(state) => {
                let at = memory.active.partition_point(|&other| other < state);
                memory.active.insert(at, state);
                memory.entered_at[state.index()] = memory.now - u64::from(self.scratch.lag);
            }
            Op::Deactivate(state) => {
                let at = memory.active.partition_point(|&other| other < state);
                memory.active.remove(at);
            }
            Op::Entered(state) => self.observer.entered(state),
            Op::Exited(state) => self.observer.exited(state),
            Op::Run(block) => self.run_block(block),
            Op::InitVar(var) => {
                self.memory.vars[var.index()] = self.value_for(
                    var,
                    &self.program.var_starts[var.index()],
                    chart[var].state,
                    None,
                );
            }
            Op::SetArguments(holder) => {
                let (state, _) = chart.owner(BlockId::Initial(holder));
                for (var, code) in &self.program[holder].arguments {
                    self.memory.vars[var.index()] = self.value_for(*var, code, state, None);
                }
            }
            Op::IfStatus(var, status, ref then) if memory.vars[var.index()] == status as u64 => {
                return then;
            }
            Op::IfStatus(..) => {}
            Op::Withdraw(signal) => self.scratch.inner.cancel(|queued| queued == signal),
            Op::StartTimer(timer) => self.start_timer(timer, self.scratch.lag),
            Op::Keep(counter, var) => {
                self.memory.vars[var.index()] = Value::I32(self.read_counter(counter)).to_bits();
            }
            Op::Resume(counter, var) => {
                self.resume_counter(counter, self.memory.vars[var.index()] as i32);
            }
            Op::SetResumed(is_resumed) => self.scratch.is_resumed = is_resumed,
            Op::Choose(state) => _ = self.choose_child(state, Occasion::Start),
            Op::MatchPicked(ref arms) => {
                return &arms[self.scratch.picked.unwrap_or(arms.len() - 1)];
            }
            Op::ReofferHeld => self.scratch.reoffered = Some(0),
            Op::CancelTimers(state) => memory.agenda.cancel(
                |signal| matches!(signal, Signal::Timer(timer) if chart[timer].state == state),
            ),
            Op::ResetCount(row) => memory.held[row.index()] = (0, false),
            Op::Raise { signal, by } => self.raise(signal, by),
            Op::SaveHistory(state) => {
                let below = memory.active.iter().skip_while(|&&other| other <= state);
                let below = below.take_while(|&&other| other <= chart[state].last);
                let is_deep = chart.has_deep_history(state);
                let remembered = &mut memory.remembered[state.index()];
                remembered.clear();
                remembered.extend(below.filter(|&&it| is_deep || chart[it].parent == Some(state)));
            }
        }
        &[]
    }

    /// Its delay counts from `lag` ticks ago.
    pub(super) fn start_timer(&mut self, id: TimerId, lag: u32) {
        let timer = &self.chart[id];
        if let Some(delay) =
            self.eval(&self.program.timer_delays[id.index()], timer.state, Some(timer.rows[0]))
        {
            self.memory.schedule(lag, delay as i32, Signal::Timer(id), &[]);
        }
    }

    fn read_counter(&self, counter: Counter) -> i32 {
        let lag = self.scratch.lag;
        match counter {
            Counter::Clock(state) => (self.memory.elapsed(state) - lag as i32).max(0),
            Counter::Count(row) => self.memory.held[row.index()].0,
            Counter::Timer(timer) => {
                let then = self.memory.now - u64::from(lag);
                let armed = self.memory.agenda.iter().find(|it| it.1 == Signal::Timer(timer));
                armed.map_or(0, |(due, ..)| crate::agenda::elapsed(due.max(then + 1), then))
            }
        }
    }

    fn resume_counter(&mut self, counter: Counter, kept: i32) {
        match (counter, kept) {
            (Counter::Clock(state), _) => {
                let entered = &mut self.memory.entered_at[state.index()];
                *entered = entered.wrapping_sub(kept.max(0) as u64);
            }
            (Counter::Count(row), _) => self.memory.held[row.index()].0 = kept,
            (Counter::Timer(timer), ..0) => self.start_timer(timer, self.scratch.lag),
            (Counter::Timer(_), 0) => {}
            (Counter::Timer(timer), _) => {
                self.memory.schedule(self.scratch.lag, kept, Signal::Timer(timer), &[]);
            }
        }
    }

    pub(super) fn run_block(&mut self, block: BlockId) {
        explain(self.observer, Reasoning::Running(block));
        if let Err(kind) = self.execute(&self.program[block]) {
            let (state, row) = self.chart.owner(block);
            self.fault(kind, state, row);
        }
    }

    /// Runs a transition's block, and gives states their arguments.
    pub(super) fn run_row(&mut self, row: RowId) {
        let transition = &self.program[row];
        for (at, (var, code)) in transition.arguments.iter().enumerate() {
            self.scratch.state_arguments[at] =
                self.value_for(*var, code, transition.source, Some(row));
        }
        self.run_block(BlockId::Row(row));
        for ((var, _), &bits) in transition.arguments.iter().zip(&self.scratch.state_arguments) {
            self.memory.vars[var.index()] = bits;
        }
    }

    /// What `code` gives, or the zero of `var` after a fault.
    fn value_for(
        &mut self,
        var: VarId,
        code: &[Instruction],
        state: StateId,
        row: Option<RowId>,
    ) -> u64 {
        self.eval(code, state, row).unwrap_or(self.chart[var].ty().zero().to_bits())
    }

    fn raise(&mut self, signal: Signal, by: StateId) {
        if let Signal::Done(state) = signal
            && let Some((_, is_done)) = &self.program[state].is_done
            && self.execute(is_done) == Ok(0)
        {
            return;
        }
        if self.scratch.inner.len() < self.chart.capacity {
            self.scratch.inner.add(0, signal, &[]);
        } else {
            self.fault(FaultKind::QueueFull, by, None);
        }
    }
}
