//! What a replay found, in words.

use std::fmt;
use std::ops::RangeInclusive;

use fsm_record::{AgentId, Gap, Recording, Tick};

use crate::why::Explanation;

const MAX_ASSUMPTIONS: usize = 20;

/// How an edited chart compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It acts the same on every tick, and none is missing.
    Same,
    /// It acts otherwise.
    Differs,
    /// What it would do hangs on something that was not recorded.
    CannotTell,
}

/// The first tick on which the edited chart is not known to act the same. It prints as a headline
/// and its reasons.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Divergence {
    /// [`Verdict::Differs`] or [`Verdict::CannotTell`].
    pub verdict: Verdict,
    /// The agent, or of several the one with the lowest number.
    pub agent: AgentId,
    pub(super) agent_name: Option<String>,
    /// The tick.
    pub tick: Tick,
    /// What differs, or what is not known. At least one.
    pub reasons: Vec<String>,
    /// The tick as it was recorded, if it can be stepped again.
    pub recorded: Option<Explanation>,
    /// The tick in the edited chart, as far as the call that diverges, if that can be made at all.
    pub edited: Option<Explanation>,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headline = match self.verdict {
            Verdict::CannotTell => "cannot tell from",
            _ => "acts otherwise at",
        };
        let agent = self.agent_name.clone().unwrap_or_else(|| self.agent.to_string());
        writeln!(f, "{headline} tick {}, for agent {agent}", self.tick)?;
        self.reasons.iter().try_for_each(|reason| writeln!(f, "  {reason}"))
    }
}

/// The outcome of a [`replay`](super::replay). It prints as the verdict, with both sides explained.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replayed {
    /// How the edited chart compares.
    pub verdict: Verdict,
    /// Where, unless it is [`Verdict::Same`].
    pub divergence: Option<Divergence>,
    /// How many agents were replayed.
    pub agents: usize,
    /// The ticks that were gone through.
    pub ticks: RangeInclusive<Tick>,
    /// The gaps in which the machine may have been called, of which nothing can be said.
    pub gaps: Vec<Gap>,
    /// What was taken for granted where the edited chart joined a machine in mid-run.
    pub assumptions: Vec<String>,
}

impl Replayed {
    pub(super) fn new() -> Self {
        let gaps = Vec::new();
        let assumptions = Vec::new();
        Self {
            verdict: Verdict::Same,
            divergence: None,
            agents: 0,
            ticks: 0..=0,
            gaps,
            assumptions,
        }
    }

    pub(super) fn assume(&mut self, assumptions: impl Iterator<Item = String>) {
        for assumption in assumptions {
            if self.assumptions.len() < MAX_ASSUMPTIONS && !self.assumptions.contains(&assumption) {
                self.assumptions.push(assumption);
            }
        }
    }

    pub(super) fn finish(
        self,
        recording: &Recording,
        only: Option<AgentId>,
        divergence: Option<Divergence>,
    ) -> Self {
        let agent = only.and_then(|id| recording.agent(id));
        let (first, last) = agent.map_or(recording.ticks(), |agent| agent.life()).into_inner();
        let last = divergence.as_ref().map_or(last, |it| it.tick);
        let verdict = divergence.as_ref().map_or(Verdict::Same, |it| it.verdict);
        let divergence = divergence.map(|it| Divergence {
            agent_name: recording.agent(it.agent).and_then(|agent| agent.name()),
            ..it
        });
        Self { verdict, divergence, ticks: first..=last, ..self }
    }

    /// What limits the verdict, in words: each assumption, and each gap that is not its very reason.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let gaps = self.gaps.iter().filter(|_| self.verdict == Verdict::Differs).map(unknown);
        gaps.chain(self.assumptions.iter().cloned())
    }
}

pub(super) fn unknown(gap: &Gap) -> String {
    format!("nothing is known of {gap}")
}

impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(divergence) = &self.divergence else {
            let first = self.ticks.start();
            let last = self.ticks.end();
            let agents = self.agents;
            let plural = if agents == 1 { "" } else { "s" };
            return writeln!(
                f,
                "acts the same on ticks {first} to {last}, for {agents} agent{plural}"
            );
        };
        write!(f, "{divergence}")?;
        for (side, explanation) in
            [("recorded", &divergence.recorded), ("edited", &divergence.edited)]
        {
            if let Some(explanation) = explanation {
                writeln!(f, "\n{side}")?;
                explanation.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
            }
        }
        Ok(())
    }
}
