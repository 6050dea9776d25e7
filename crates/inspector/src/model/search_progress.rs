//! A search that is run a slice at a time, and its marks on the timeline.

use std::ops::{ControlFlow, Range};
use std::time::Duration;

use fsm_explain::search::{Match, Query, Search};
use fsm_record::{AgentId, Recording, Tick};
use web_time::Instant;

/// The matches of one condition, as far as they have been found.
pub struct SearchProgress {
    search: Search,
    only: Option<AgentId>,
    /// The recording's last tick, when all of it had been searched.
    finished_at: Option<Tick>,
    is_cancelled: bool,
    /// The marks before this tick are final.
    marked: Tick,
    starts: Vec<Tick>,
    /// Whose match each of those is.
    agents: Vec<AgentId>,
    stretches: Vec<Range<Tick>>,
}

impl SearchProgress {
    pub(super) fn new(query: Query, only: Option<AgentId>) -> Self {
        let search = Search::new(query, only);
        let starts = Vec::new();
        let stretches = Vec::new();
        Self {
            search,
            only,
            finished_at: None,
            is_cancelled: false,
            marked: 0,
            starts,
            agents: Vec::new(),
            stretches,
        }
    }

    pub fn search(&self) -> &Search {
        &self.search
    }

    /// The first tick of each match, in order.
    pub fn starts(&self) -> &[Tick] {
        &self.starts
    }

    /// The match that begins at this place among the [`starts`](Self::starts).
    pub fn nth(&self, place: usize) -> Option<Match> {
        let from = *self.starts.get(place)?;
        self.search.matches(from..=from).find(|found| found.agent == self.agents[place])
    }

    /// The ticks on which any agent matches, in order.
    pub fn stretches(&self) -> &[Range<Tick>] {
        &self.stretches
    }

    /// Whether it has been stopped by the user.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    /// The share of `recording` that has been searched. `None` if the last slice came to its end.
    pub fn progress(&self, recording: &Recording) -> Option<f32> {
        let (first, last) = recording.ticks().into_inner();
        let done = self.search.settled().saturating_sub(first);
        (self.finished_at.is_none() && !self.search.is_full())
            .then(|| done as f32 / (last - first + 1) as f32)
    }

    pub(super) fn has_work(&self, recording: &Recording) -> bool {
        let is_over = self.is_cancelled || self.search.is_full();
        !is_over && self.finished_at != Some(recording.last_tick())
    }

    pub(super) fn set_cancelled(&mut self, is_cancelled: bool) {
        self.is_cancelled = is_cancelled;
    }

    /// Has the recording's last tick searched again.
    pub(super) fn reopen(&mut self) {
        self.finished_at = None;
    }

    /// Starts over, unless it is for those agents already.
    pub(super) fn aim_at(&mut self, only: Option<AgentId>) {
        if self.only != only {
            *self = Self::new(self.search.query().clone(), only);
        }
    }

    /// Searches on for about as long as `slice`. However short that is, it gets somewhere.
    pub(super) fn work(&mut self, recording: &Recording, slice: Duration) {
        if !self.has_work(recording) {
            return;
        }
        let began = Instant::now();
        let mut has_moved = false;
        let outcome = self.search.run(recording, &mut |_| {
            let is_over = std::mem::replace(&mut has_moved, true) && began.elapsed() >= slice;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.finished_at = outcome.ok().map(|()| recording.last_tick());
        // A crowd's block takes many slices, and its matches are sorted only once.
        if outcome.is_ok() || self.search.is_full() || self.search.settled() > self.marked {
            self.mark_from(self.marked);
            self.marked = self.search.settled();
        }
    }

    fn mark_from(&mut self, first: Tick) {
        self.starts.truncate(self.starts.partition_point(|&start| start < first));
        self.agents.truncate(self.starts.len());
        self.stretches.truncate(self.stretches.partition_point(|it| it.start < first));
        self.stretches.last_mut().into_iter().for_each(|last| last.end = last.end.min(first));
        let mut fresh: Vec<_> = self.search.matches(first..=Tick::MAX).collect();
        fresh.sort_by_key(|found| found.from);
        for found in fresh {
            if found.from >= first {
                self.starts.push(found.from);
                self.agents.push(found.agent);
            }
            match self.stretches.last_mut() {
                Some(last) if last.end >= found.from => last.end = last.end.max(found.until),
                _ => self.stretches.push(found.from..found.until),
            }
        }
    }
}
