//! All matches of a query, gathered a block at a time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use fsm_record::{AgentId, Recording, Tick};

use super::{Query, add_run};
use crate::progress::Sweep;
use crate::{Cancelled, Progress};

/// The most matches that a [`Search`] keeps, which take 16 MB.
const MAX_MATCHES: usize = 1_000_000;

/// Ticks in a row on which a query holds for one agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// Whose they are.
    pub agent: AgentId,
    /// The first.
    pub from: Tick,
    /// The one after the last.
    pub until: Tick,
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.until - 1 {
            last if last == self.from => write!(f, "agent {}, tick {last}", self.agent),
            last => write!(f, "agent {}, ticks {} to {last}", self.agent, self.from),
        }
    }
}

/// All matches of a query so far. It prints as their number.
#[derive(Clone, Debug)]
pub struct Search {
    query: Query,
    only: Option<AgentId>,
    found: BTreeMap<AgentId, Vec<Range<Tick>>>,
    count: usize,
    /// The matches before this tick are final.
    settled: Tick,
    resume_point: Option<ResumePoint>,
}

/// Where a search was cancelled inside a block, which for a crowd is too long to begin again.
#[derive(Clone, Debug)]
struct ResumePoint {
    ticks: RangeInclusive<Tick>,
    done: AgentId,
    /// The recording's last tick when the block was begun.
    horizon: Tick,
}

impl Search {
    /// For `only` one agent, or for all. Nothing is found until [`run`](Self::run).
    pub fn new(query: Query, only: Option<AgentId>) -> Self {
        Self { query, only, found: BTreeMap::new(), count: 0, settled: 0, resume_point: None }
    }

    /// Searches the ticks that it has not yet. What it found stays if it is cancelled, and the next
    /// call goes on from there, as it does when the recording has grown.
    pub fn run(&mut self, recording: &Recording, progress: Progress) -> Result<(), Cancelled> {
        if let Some(ResumePoint { ticks, done, horizon }) = self.resume_point.clone() {
            let is_all = *ticks.end() == recording.last_tick();
            let rest = Sweep::new(recording, self.only, ticks).after(done);
            self.sweep(recording, &rest, horizon, &mut |_| progress(0.0))?;
            if is_all {
                return Ok(());
            }
        }
        if self.is_full() {
            return Ok(());
        }
        self.forget_unsettled();
        let sweep = Sweep::new(recording, self.only, self.settled..=recording.last_tick());
        self.sweep(recording, &sweep, recording.last_tick(), progress)
    }

    fn sweep(
        &mut self,
        recording: &Recording,
        sweep: &Sweep,
        horizon: Tick,
        progress: Progress,
    ) -> Result<(), Cancelled> {
        for (at, piece) in sweep.pieces.iter().enumerate() {
            sweep.visit(at, progress, |agent, ticks| {
                for run in self.query.runs(recording, agent, ticks) {
                    if self.count < MAX_MATCHES {
                        self.count +=
                            usize::from(add_run(self.found.entry(agent.id()).or_default(), run));
                    }
                }
                self.resume_point =
                    Some(ResumePoint { ticks: piece.clone(), done: agent.id(), horizon });
            })?;
            self.resume_point = None;
            if self.is_full() {
                break;
            }
            // More may yet happen on a running game's last tick.
            self.settled = horizon.min(piece.end() + 1);
        }
        Ok(())
    }

    fn forget_unsettled(&mut self) {
        for runs in self.found.values_mut() {
            let kept = runs.partition_point(|run| run.start < self.settled);
            self.count -= runs.drain(kept..).len();
            runs.last_mut().into_iter().for_each(|run| run.end = run.end.min(self.settled));
        }
    }

    /// What it looks for.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The tick before which its matches are final.
    pub fn settled(&self) -> Tick {
        self.settled
    }

    /// How many matches it has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether it has stopped at its limit, a million matches. A [`Query`] still finds the later ones.
    pub fn is_full(&self) -> bool {
        self.count >= MAX_MATCHES
    }

    /// The matches that have any of `ticks`, by agent and then in order.
    pub fn matches(&self, ticks: RangeInclusive<Tick>) -> impl Iterator<Item = Match> {
        let (first, last) = ticks.into_inner();
        self.found.iter().flat_map(move |(&agent, runs)| {
            let later = runs[runs.partition_point(|run| run.end <= first)..].iter();
            let met = later.take_while(move |run| run.start <= last);
            met.map(move |run| Match { agent, from: run.start, until: run.end })
        })
    }

    /// The first match that begins after `tick`.
    pub fn next(&self, tick: Tick) -> Option<Match> {
        let of_each = self.pick(|runs| runs.get(runs.partition_point(|run| run.start <= tick)));
        of_each.min_by_key(|found| found.from)
    }

    /// The last match that begins before `tick`.
    pub fn previous(&self, tick: Tick) -> Option<Match> {
        let of_each = self.pick(|runs| runs[..runs.partition_point(|run| run.start < tick)].last());
        of_each.min_by_key(|found| Reverse(found.from))
    }

    fn pick(
        &self,
        pick: impl Fn(&[Range<Tick>]) -> Option<&Range<Tick>>,
    ) -> impl Iterator<Item = Match> {
        self.found.iter().filter_map(move |(&agent, runs)| {
            pick(runs).map(|run| Match { agent, from: run.start, until: run.end })
        })
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            0 => f.write_str("no matches"),
            1 => f.write_str("1 match"),
            count if self.is_full() => write!(f, "the first {count} matches"),
            count => write!(f, "{count} matches"),
        }
    }
}
