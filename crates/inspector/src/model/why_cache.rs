//! The explanation of the tick at the cursor, and the way back to the last thing that went wrong.

use std::ops::ControlFlow;
use std::time::Duration;

use fsm_explain::why::{Effect, Explanation, Step, Trouble, WhyError, previous_trouble, why};
use fsm_record::{AgentId, Recording, Tick};
use web_time::Instant;

use super::Session;

/// Why the agent did what it did at the cursor. It is worked out again only when those change.
#[derive(Default)]
pub struct WhyCache {
    /// The agent, the tick, and for the last tick, to which a game may yet add, its number of entries.
    asked: Option<(AgentId, Tick, Option<usize>)>,
    answer: Option<Result<Explanation, WhyError>>,
    chosen: Option<usize>,
    /// Where the step to show first is the one that went wrong.
    trouble: Option<(AgentId, Tick)>,
}

impl WhyCache {
    /// Follows the session's agent and cursor. Another tick is shown whole.
    pub fn update(&mut self, session: &Session) {
        let recording = session.recording();
        let agent = session.agent();
        let here = (agent.id(), session.playback().cursor());
        let entries = || agent.journal(here.1..=here.1).count();
        let asked = (here.0, here.1, (here.1 >= recording.last_tick()).then(entries));
        match self.asked.replace(asked) {
            Some(before) if before == asked => return,
            Some((agent, tick, _)) if (agent, tick) == here => {}
            _ => self.chosen = None,
        }
        self.answer = Some(why(recording, agent, here.1));
        if self.trouble.take() == Some(here) {
            let is_trouble = |it: &Effect| matches!(it, Effect::Dropped(..) | Effect::Fault(_));
            self.chosen = self.steps().iter().rposition(|it| it.effects.iter().any(is_trouble));
        }
    }

    /// The explanation, or why there is none. `None` before the first [`update`](Self::update).
    pub(crate) fn answer(&self) -> Option<&Result<Explanation, WhyError>> {
        self.answer.as_ref()
    }

    /// The steps inside the tick.
    pub fn steps(&self) -> &[Step] {
        self.answer().and_then(|it| it.as_ref().ok()).map_or(&[], Explanation::steps)
    }

    /// The place of the step that is shown. `None` for the whole tick.
    pub fn chosen(&self) -> Option<usize> {
        self.chosen
    }

    pub fn step(&self) -> Option<&Step> {
        self.steps().get(self.chosen?)
    }

    /// Shows one step, or the whole tick.
    pub(crate) fn choose(&mut self, step: Option<usize>) {
        self.chosen = step.filter(|&step| step < self.steps().len());
    }

    /// Has the step of `trouble` chosen, if the cursor goes there next.
    pub fn expect(&mut self, trouble: &Trouble) {
        self.trouble = Some((trouble.agent, trouble.tick));
    }
}

/// Looks back for a dropped event or a fault, a slice at a time.
pub struct TroubleSearch {
    only: Option<AgentId>,
    from: Tick,
    /// There is none from this tick up to `from`.
    reached: Tick,
}

impl TroubleSearch {
    /// Before `tick`, for `only` one agent or for any.
    pub fn new(only: Option<AgentId>, tick: Tick) -> Self {
        Self { only, from: tick, reached: tick }
    }

    /// The share of `recording` before its tick that it has looked through.
    pub fn progress(&self, recording: &Recording) -> f32 {
        (self.from - self.reached) as f32
            / self.from.saturating_sub(recording.first_tick()).max(1) as f32
    }

    /// Looks on for about as long as `slice`, and through one block at least. Breaks with the answer.
    pub fn work(&mut self, recording: &Recording, slice: Duration) -> ControlFlow<Option<Trouble>> {
        let pieces = recording.pieces(0..=self.reached.saturating_sub(1));
        let began = Instant::now();
        let mut done = 0;
        let answer = previous_trouble(recording, self.only, self.reached, &mut |share| {
            done = (share * pieces.len() as f32) as usize;
            let is_over = done > 0 && began.elapsed() >= slice;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if let Ok(answer) = answer {
            return ControlFlow::Break(answer);
        }
        self.reached = *pieces[pieces.len() - done].start();
        ControlFlow::Continue(())
    }
}
