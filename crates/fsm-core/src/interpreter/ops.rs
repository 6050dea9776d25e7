//! Runs the instructions of a [`Program`](fsm_chart::program::Program).

use fsm_chart::model::BlockId;
use fsm_chart::program::Op;

use super::call::CallRunner;
use crate::{FaultKind, Observer, Signal, StateId};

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
                memory.entered_at[state.index()] = memory.now;
            }
            Op::Deactivate(state) => {
                let at = memory.active.partition_point(|&other| other < state);
                memory.active.remove(at);
            }
            Op::Entered(state) => self.observer.entered(state),
            Op::Exited(state) => self.observer.exited(state),
            Op::Run(block) => self.run_block(block),
            Op::InitVar(id) => {
                let var = &chart[id];
                let start = self.eval(&self.program.var_starts[id.index()], var.state, None);
                self.memory.vars[id.index()] = start.unwrap_or(var.ty().zero().to_bits());
            }
            Op::StartTimer(id) => {
                let timer = &chart[id];
                if let Some(delay) = self.eval(
                    &self.program.timer_delays[id.index()],
                    timer.state,
                    Some(timer.rows[0]),
                ) {
                    self.memory.schedule(delay as i32, Signal::Timer(id), &[]);
                }
            }
            Op::CancelTimers(state) => memory.agenda.cancel(
                |signal| matches!(signal, Signal::Timer(timer) if chart[timer].state == state),
            ),
            Op::ResetCount(row) => memory.held[row.index()] = (0, false),
            Op::RaiseDone { state, reached } => self.raise_done(state, reached),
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

    pub(super) fn run_block(&mut self, block: BlockId) {
        if let Err(kind) = self.execute(&self.program[block]) {
            let (state, row) = self.chart.owner(block);
            self.fault(kind, state, row);
        }
    }

    fn raise_done(&mut self, state: StateId, reached: StateId) {
        // Regions are entered in order, so the last is the likeliest not to be done.
        let mut regions = self.program[state].finals.iter().rev();
        if !regions.all(|finals| finals.iter().any(|&it| self.memory.is_active(it))) {
            return;
        }
        if self.scratch.inner.len() < self.chart.capacity {
            self.scratch.inner.add(0, Signal::Done(state), &[]);
        } else {
            self.fault(FaultKind::QueueFull, reached, None);
        }
    }
}
