//! Finding the ticks on which a condition holds, a state is entered or a transition fires.
//!
//! A [`Query`] says what to look for, and finds the next or previous match. A [`Search`] gathers all
//! matches, and keeps up with a recording that grows.

mod condition;
mod journal;
mod matches;
mod names;
mod predicate;
mod scan;

use std::cmp::Reverse;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use condition::Condition;
use fsm_chart::{Diagnostics, RowId, StateId};
use fsm_record::{Agent, AgentId, ChartId, Recording, Tick};
pub use matches::{Match, Search};

use crate::progress::Sweep;
use crate::{Cancelled, Progress};

#[derive(Clone, Debug)]
enum QueryKind {
    Condition(Condition),
    Entered(ChartId, StateId),
    Fired(ChartId, RowId),
}

/// What to look for in one recording. It prints as a breakpoint's title.
#[derive(Clone, Debug)]
pub struct Query {
    kind: QueryKind,
    title: String,
}

impl Query {
    /// The ticks at whose end `text` holds, such as `in(Hungry) && sleep < 15`.
    ///
    /// It must make sense in at least one chart of `recording`. The errors point into `text`.
    pub fn condition(recording: &Recording, text: &str) -> Result<Self, Diagnostics> {
        let condition = Condition::new(recording, text).map_err(|it| Diagnostics::new(text, it))?;
        Ok(Self { kind: QueryKind::Condition(condition), title: text.trim().to_owned() })
    }

    /// The ticks on which `state` is entered, even if it is left again at once. `None` if the
    /// recording has no such state.
    pub fn entered(recording: &Recording, chart: ChartId, state: StateId) -> Option<Self> {
        let known = recording.chart(chart).filter(|it| state.index() < it.states.len())?;
        let title = format!("{} is entered", known.path_or_name(state));
        Some(Self { kind: QueryKind::Entered(chart, state), title })
    }

    /// The ticks on which `row` fires. `None` if the recording has no such transition.
    pub fn fired(recording: &Recording, chart: ChartId, row: RowId) -> Option<Self> {
        let known = recording.chart(chart).filter(|it| row.index() < it.rows.len())?;
        let source = known.path_or_name(known[row].source);
        let title = format!("`{}` of {source} fires", known.show_row(row));
        Some(Self { kind: QueryKind::Fired(chart, row), title })
    }

    /// The first hit among `ticks`, for `only` one agent or for any: a tick on which the condition
    /// becomes true, the state is entered or the transition fires.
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
        if let QueryKind::Condition(_) = self.kind {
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
        let single = match &mut self.kind {
            QueryKind::Condition(condition) => {
                return scan::scan(condition, recording, agent, ticks);
            }
            QueryKind::Entered(chart, state) => journal::entered(agent, *chart, *state, ticks),
            QueryKind::Fired(chart, row) => journal::fired(agent, *chart, *row, ticks),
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
