//! Finding the last thing that went wrong.

use std::cmp::Reverse;
use std::fmt;

use fsm_record::{Agent, AgentId, Entry, JournalEntry, Recording, Tick};

use super::Effect;
use crate::progress::Sweep;
use crate::{Cancelled, Progress};

/// A dropped event or a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trouble {
    /// Whose it is.
    pub agent: AgentId,
    /// When it was.
    pub tick: Tick,
    /// What it was, in words.
    pub message: String,
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {}, tick {}: {}", self.agent, self.tick, self.message)
    }
}

/// The latest dropped event or fault before `tick`, of `only` one agent or of any.
pub fn previous_trouble(
    recording: &Recording,
    only: Option<AgentId>,
    tick: Tick,
    progress: Progress,
) -> Result<Option<Trouble>, Cancelled> {
    let Some(last) = tick.checked_sub(1) else { return Ok(None) };
    let latest = |agent: Agent, ticks| {
        agent.incidents(ticks).rev().find_map(|JournalEntry { tick, chart, entry, .. }| {
            let effect = match entry {
                Entry::Dropped(event, payload) => Effect::Dropped(event, payload),
                Entry::Fault(fault) => Effect::Fault(fault),
                _ => return None,
            };
            Some(Trouble { agent: agent.id(), tick, message: effect.show(recording.chart(chart)?) })
        })
    };
    Sweep::new(recording, only, 0..=last).backward().first(progress, latest, |it| Reverse(it.tick))
}
