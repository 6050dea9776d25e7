//! A state's choice among its children.

use fsm_chart::model::{Candidate, Choice};
use fsm_chart::program::bytecode::Bytecode;

use super::Reasoning;
use super::call::{CallRunner, explain};
use crate::choice::{best, displaces, score, total, weighted};
use crate::{Observer, Occasion, StateId, Value, VarId};

/// Why a child had no part in a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LeftOut {
    /// Its `if` was false.
    Condition,
    /// It has failed since the last choice of another kind.
    Failed,
    /// Its score was NaN, or divided by zero.
    NotANumber,
}

/// How a choice came out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The state that chose.
    pub state: StateId,
    /// Why it did.
    pub occasion: Occasion,
    /// Its active child at the time, if that has a score.
    pub active: Option<StateId>,
    /// The child with the best score, or the one that the roll fell on.
    pub winner: Option<StateId>,
    /// Whether it moves to that one.
    pub moves: bool,
    /// What `roll()` gave, if it was computed.
    pub roll: Option<f32>,
    /// The margin, if the active child had one to keep it.
    pub margin: Option<f32>,
}

impl<O: Observer + ?Sized> CallRunner<'_, O> {
    /// Says whether `state` is to move to a child, which is then the one that is picked.
    #[inline(never)]
    pub(super) fn choose_child(&mut self, state: StateId, occasion: Occasion) -> bool {
        let (Some(choice), Some(code)) = (&self.chart[state].choice, &self.program[state].choice)
        else {
            return false;
        };
        if let Some(timer) = choice.timer.filter(|_| occasion == Occasion::Timer) {
            self.start_timer(timer, 0);
        }
        for (candidate, code) in choice.candidates.iter().zip(&code.candidates) {
            explain(self.observer, Reasoning::Scoring(candidate.state));
            let scored = self.score(state, candidate, code, occasion);
            self.memory.vars[candidate.var.index()] =
                Value::F32(score(scored.unwrap_or(f32::NAN))).to_bits();
            explain(self.observer, Reasoning::Scored(candidate.state, scored));
        }
        let total = total(self.scores(choice)).filter(|_| choice.roll.is_some());
        let roll = total.map(|_| self.eval(&code.roll, state, None).map_or(0.0, float));
        let winner = match choice.roll {
            Some(_) => roll
                .zip(total)
                .and_then(|(roll, total)| weighted(self.scores(choice), roll * total)),
            None => best(self.scores(choice)),
        };
        let active = choice.candidates.iter().position(|it| self.memory.is_active(it.state));
        let contest = winner
            .zip(active)
            .filter(|(winner, active)| occasion == Occasion::Timer && winner != active);
        let margin = contest.map(|_| self.eval(&code.margin, state, None).map_or(0.0, float));
        let score_at = |at: usize| self.float(choice.candidates[at].var);
        let is_displaced = contest
            .zip(margin)
            .is_some_and(|((a, b), margin)| displaces(score_at(a), score_at(b), margin));
        self.scratch.picked = winner.filter(|_| occasion != Occasion::Timer || is_displaced);
        let [active, winner] = [active, winner].map(|at| Some(choice.candidates[at?].state));
        let moves = self.scratch.picked.is_some();
        explain(
            self.observer,
            Reasoning::Decided(Decision { state, occasion, active, winner, moves, roll, margin }),
        );
        moves
    }

    fn score(
        &mut self,
        parent: StateId,
        candidate: &Candidate,
        (condition, score): &(Bytecode, Bytecode),
        occasion: Occasion,
    ) -> Result<f32, LeftOut> {
        if let Some(var) = candidate.has_failed {
            let has_failed = occasion == Occasion::Failure
                && (self.memory.vars[var.index()] != 0 || self.memory.is_active(candidate.state));
            self.memory.vars[var.index()] = has_failed.into();
            if has_failed {
                return Err(LeftOut::Failed);
            }
        }
        if candidate
            .condition
            .as_ref()
            .is_some_and(|it| self.eval_explained(it, condition, parent, None) != Some(1))
        {
            return Err(LeftOut::Condition);
        }
        let score = self.eval_explained(&candidate.score, score, parent, None).map(float);
        score.filter(|score| !score.is_nan()).ok_or(LeftOut::NotANumber)
    }

    fn scores(&self, choice: &Choice) -> impl Iterator<Item = f32> {
        choice.candidates.iter().map(|it| self.float(it.var))
    }

    fn float(&self, var: VarId) -> f32 {
        float(self.memory.vars[var.index()])
    }
}

fn float(bits: u64) -> f32 {
    Value::from_bits(crate::Type::F32, bits).to_f64() as f32
}
