//! Finding the ticks on which a condition holds, a state is entered or a row fires.
//!
//! A [`Query`] says what to look for, and finds the next or previous match. A [`Search`] gathers all
//! matches, and keeps up with a recording that grows.

mod condition;
mod happenings;
mod names;
mod scan;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use condition::Condition;
use fsm_chart::{Diagnostics, RowId, StateId};
use fsm_record::{Agent, AgentId, ChartId, Recording, Tick};

use crate::progress::Sweep;
use crate::{Cancelled, Progress};

/// The most matches that a [`Search`] keeps, which take 16 MB.
pub const MOST_MATCHES: usize = 1_000_000;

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

#[derive(Clone, Debug)]
enum Sought {
    Condition(Condition),
    Entered(ChartId, StateId),
    Fired(ChartId, RowId),
}

/// What to look for in one recording. It prints as a breakpoint's title.
#[derive(Clone, Debug)]
pub struct Query {
    sought: Sought,
    title: String,
}

impl Query {
    /// The ticks at whose end `text` holds, such as `in(Hungry) && sleep < 15`.
    ///
    /// It must make sense in at least one chart of `recording`. The errors point into `text`.
    pub fn condition(recording: &Recording, text: &str) -> Result<Self, Diagnostics> {
        let condition = Condition::new(recording, text).map_err(|it| Diagnostics::new(text, it))?;
        Ok(Self { sought: Sought::Condition(condition), title: text.trim().to_owned() })
    }

    /// The ticks on which `state` is entered, even if it is left again at once. `None` if the
    /// recording has no such state.
    pub fn entered(recording: &Recording, chart: ChartId, state: StateId) -> Option<Self> {
        let known = recording.chart(chart).filter(|it| state.index() < it.states.len())?;
        let title = format!("{} is entered", known.path_or_name(state));
        Some(Self { sought: Sought::Entered(chart, state), title })
    }

    /// The ticks on which `row` fires. `None` if the recording has no such row.
    pub fn fired(recording: &Recording, chart: ChartId, row: RowId) -> Option<Self> {
        let known = recording.chart(chart).filter(|it| row.index() < it.rows.len())?;
        let source = known.path_or_name(known[row].source);
        let title = format!("`{}` of {source} fires", known.show_row(row));
        Some(Self { sought: Sought::Fired(chart, row), title })
    }

    /// The first hit among `ticks`, for `only` one agent or for any: a tick on which the condition
    /// becomes true, the state is entered or the row fires.
    ///
    /// To jump to the next, give the ticks after the cursor. For a breakpoint, give those that
    /// playback is about to pass.
    pub fn first_hit(
        &mut self,
        recording: &Recording,
        only: Option<AgentId>,
        ticks: RangeInclusive<Tick>,
        progress: Progress,
    ) -> Result<Option<(AgentId, Tick)>, Cancelled> {
        let first = |agent: Agent, ticks| {
            Some((agent.id(), self.hits(recording, agent, ticks).first()?.start))
        };
        Sweep::new(recording, only, ticks).first(progress, first, |hit| hit.1)
    }

    /// As [`first_hit`](Self::first_hit), from the other end.
    pub fn last_hit(
        &mut self,
        recording: &Recording,
        only: Option<AgentId>,
        ticks: RangeInclusive<Tick>,
        progress: Progress,
    ) -> Result<Option<(AgentId, Tick)>, Cancelled> {
        let last = |agent: Agent, ticks| {
            Some((agent.id(), self.hits(recording, agent, ticks).last()?.end - 1))
        };
        Sweep::new(recording, only, ticks).backward().first(progress, last, |hit| Reverse(hit.1))
    }

    fn hits(
        &mut self,
        recording: &Recording,
        agent: Agent,
        ticks: RangeInclusive<Tick>,
    ) -> Vec<Range<Tick>> {
        let first = *ticks.start();
        let mut runs = self.runs(recording, agent, ticks);
        if let Sought::Condition(_) = self.sought {
            if runs.first().is_some_and(|run| run.start == first)
                && let Some(before) = first.checked_sub(1)
                && !self.runs(recording, agent, before..=before).is_empty()
            {
                runs.remove(0);
            }
            runs.iter_mut().for_each(|run| run.end = run.start + 1);
        }
        runs
    }

    /// In order, and none touching the next.
    fn runs(
        &mut self,
        recording: &Recording,
        agent: Agent,
        ticks: RangeInclusive<Tick>,
    ) -> Vec<Range<Tick>> {
        let single = match &mut self.sought {
            Sought::Condition(condition) => return scan::scan(condition, recording, agent, ticks),
            Sought::Entered(chart, state) => happenings::entered(agent, *chart, *state, ticks),
            Sought::Fired(chart, row) => happenings::fired(agent, *chart, *row, ticks),
        };
        let mut runs = Vec::new();
        single.into_iter().for_each(|tick| _ = add_run(&mut runs, tick..tick + 1));
        runs
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)
    }
}

/// Adds `run`, as part of the last if it touches that. Says whether it is a new one.
fn add_run(runs: &mut Vec<Range<Tick>>, run: Range<Tick>) -> bool {
    match runs.last_mut() {
        Some(last) if last.end >= run.start => {
            last.end = last.end.max(run.end);
            false
        }
        _ => {
            runs.push(run);
            true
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
    midway: Option<Midway>,
}

/// Where a search was cancelled inside a block, which for a crowd is too long to begin again.
#[derive(Clone, Debug)]
struct Midway {
    ticks: RangeInclusive<Tick>,
    done: AgentId,
    /// The recording's last tick when the block was begun.
    horizon: Tick,
}

impl Search {
    /// For `only` one agent, or for all. Nothing is found until [`run`](Self::run).
    pub fn new(query: Query, only: Option<AgentId>) -> Self {
        Self { query, only, found: BTreeMap::new(), count: 0, settled: 0, midway: None }
    }

    /// Searches the ticks that it has not yet. What it found stays if it is cancelled, and the next
    /// call goes on from there, as it does when the recording has grown.
    pub fn run(&mut self, recording: &Recording, progress: Progress) -> Result<(), Cancelled> {
        if let Some(Midway { ticks, done, horizon }) = self.midway.clone() {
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
                    if self.count < MOST_MATCHES {
                        self.count +=
                            usize::from(add_run(self.found.entry(agent.id()).or_default(), run));
                    }
                }
                self.midway = Some(Midway { ticks: piece.clone(), done: agent.id(), horizon });
            })?;
            self.midway = None;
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

    /// Whether it has stopped at [`MOST_MATCHES`]. A [`Query`] still finds the later ones.
    pub fn is_full(&self) -> bool {
        self.count >= MOST_MATCHES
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
