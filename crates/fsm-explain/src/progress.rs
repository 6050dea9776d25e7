//! Long work, a block and an agent at a time.

use std::ops::{ControlFlow, RangeInclusive};

use fsm_record::{Agent, AgentId, Recording, Tick};

/// Is told what share of some long work is done, from 0 to 1, and cancels it with `Break`.
pub type Progress<'a> = &'a mut dyn FnMut(f32) -> ControlFlow<()>;

/// The [`Progress`] callback has stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Some agents over some ticks.
pub(crate) struct Sweep<'a> {
    agents: Vec<Agent<'a>>,
    pub pieces: Vec<RangeInclusive<Tick>>,
}

impl<'a> Sweep<'a> {
    pub fn new(
        recording: &'a Recording,
        only: Option<AgentId>,
        ticks: RangeInclusive<Tick>,
    ) -> Self {
        let agents = match only {
            Some(id) => Vec::from_iter(recording.agent(id)),
            None => recording.agents().collect(),
        };
        Self { agents, pieces: recording.pieces(ticks) }
    }

    /// From the last tick to the first.
    pub fn backward(mut self) -> Self {
        self.pieces.reverse();
        self
    }

    /// Without the agents up to and with `done`.
    pub fn after(mut self, done: AgentId) -> Self {
        self.agents.retain(|agent| agent.id() > done);
        self
    }

    /// Visits each agent that lives in the piece at `at`, with the ticks on which it does.
    pub fn visit(
        &self,
        at: usize,
        progress: Progress,
        mut visit: impl FnMut(Agent<'a>, RangeInclusive<Tick>),
    ) -> Result<(), Cancelled> {
        let piece = &self.pieces[at];
        for (done, &agent) in self.agents.iter().enumerate() {
            let life = agent.life();
            let ticks = *life.start().max(piece.start())..=*life.end().min(piece.end());
            if !ticks.is_empty() {
                let pieces_done = at as f32 + done as f32 / self.agents.len() as f32;
                progress(pieces_done / self.pieces.len() as f32)
                    .continue_value()
                    .ok_or(Cancelled)?;
                visit(agent, ticks);
            }
        }
        Ok(())
    }

    /// The least of what `find` gives in the first piece where it gives anything.
    pub fn first<T, K: Ord>(
        &self,
        progress: Progress,
        mut find: impl FnMut(Agent<'a>, RangeInclusive<Tick>) -> Option<T>,
        key: impl Fn(&T) -> K,
    ) -> Result<Option<T>, Cancelled> {
        let mut best = None;
        for at in 0..self.pieces.len() {
            self.visit(at, progress, |agent, ticks| {
                best = best.take().into_iter().chain(find(agent, ticks)).min_by_key(&key);
            })?;
            if best.is_some() {
                break;
            }
        }
        Ok(best)
    }
}
