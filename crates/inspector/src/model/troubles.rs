//! The dropped events and faults of a whole crowd, gathered on another thread.

use std::time::Duration;

use fsm_record::{AgentId, Entry, Recording, Tick};
use web_time::Instant;

use super::Job;

/// The time from one report of the search to the next.
const ROUND: Duration = Duration::from_millis(500);

/// Ticks in order, each with the first agent that had the trouble on it.
pub type TroubleTicks = Vec<(Tick, AgentId)>;

/// What has been found so far.
#[derive(Default)]
pub struct Troubles {
    pub drops: TroubleTicks,
    pub faults: TroubleTicks,
    /// The last tick that has been searched.
    reached: Option<Tick>,
    job: Option<Job<Self>>,
    last_begun: Option<Instant>,
}

impl Troubles {
    /// Takes in what has been found, and searches on if `recording` has more.
    pub fn update(&mut self, recording: &Recording) {
        if let Some(outcome) = self.job.as_ref().and_then(|job| job.wait(Duration::ZERO)) {
            let found = outcome.unwrap_or_default();
            for (all, more) in [(&mut self.drops, found.drops), (&mut self.faults, found.faults)] {
                let known = all.last().map(|last| last.0);
                all.extend(more.into_iter().filter(|it| Some(it.0) > known));
            }
            self.reached = found.reached.or(Some(Tick::MAX));
            self.job = None;
        }
        let is_due = self.last_begun.is_none_or(|begun| begun.elapsed() >= ROUND);
        if is_due && self.job.is_none() && self.is_behind(recording) {
            // A running game may have been in the middle of what was its last tick.
            let recording = recording.frozen();
            let from = self.reached.unwrap_or(0);
            self.job =
                Some(Job::begin_at_low_priority(move |_| Ok(Self::search(&recording, from))));
            self.last_begun = Some(Instant::now());
        }
    }

    /// Whether some of `recording` is yet to be searched. One agent has its history instead.
    pub fn is_behind(&self, recording: &Recording) -> bool {
        let has_any = recording.agents().len() > 1 && !recording.is_log();
        has_any && self.reached < Some(recording.last_tick())
    }

    fn search(recording: &Recording, from: Tick) -> Self {
        let begun = Instant::now();
        let last = recording.last_tick();
        let mut found = Self { reached: Some(last), ..Self::default() };
        for piece in recording.pieces(from..=last) {
            for agent in recording.agents() {
                fsm_platform::yield_now();
                for noted in agent.incidents(piece.clone()) {
                    match noted.entry {
                        Entry::Dropped(..) => found.drops.push((noted.tick, agent.id())),
                        Entry::Fault(_) => found.faults.push((noted.tick, agent.id())),
                        _ => {}
                    }
                }
            }
            if begun.elapsed() >= ROUND && *piece.end() > from {
                found.reached = Some(*piece.end());
                break;
            }
        }
        for sightings in [&mut found.drops, &mut found.faults] {
            sightings.sort_unstable();
            sightings.dedup_by_key(|sighting| sighting.0);
        }
        found
    }
}
