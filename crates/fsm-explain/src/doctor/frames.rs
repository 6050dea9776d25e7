//! Goes through a segment in order, with the active states beside the journal.

use std::ops::Range;

use fsm_chart::{Chart, RowId, StateId};
use fsm_record::{Entry, Segment, Stay, Tick};

/// One tick, or several on which the same happens and no state changes.
pub struct Frame<'a> {
    pub chart: &'a Chart,
    pub ticks: Range<Tick>,
    /// Those of each of its ticks.
    pub entries: &'a [Entry],
    /// The deepest active state of each region, before it and after.
    pub before: &'a [Stay],
    pub after: &'a [Stay],
}

impl Frame<'_> {
    pub fn length(&self) -> Tick {
        self.ticks.end - self.ticks.start
    }

    /// By how much the machine's own clock moves.
    pub fn machine_ticks(&self) -> u64 {
        self.entries.iter().map(|entry| u64::from(entry.ticks())).sum::<u64>() * self.length()
    }

    pub fn was_active(&self, state: StateId) -> bool {
        self.before.iter().any(|stay| self.chart.is_within(stay.state, state))
    }

    pub fn is_active(&self, state: StateId) -> bool {
        self.after.iter().any(|stay| self.chart.is_within(stay.state, state))
    }

    /// The states whose stays begin with it.
    pub fn entered(&self) -> impl Iterator<Item = StateId> {
        self.after.iter().filter(|stay| stay.from == self.ticks.start).map(|stay| stay.state)
    }

    pub fn fired(&self) -> impl Iterator<Item = RowId> {
        self.entries.iter().filter_map(|entry| match *entry {
            Entry::Acted(row) | Entry::Transition(row) => Some(row),
            _ => None,
        })
    }
}

/// One agent's stays that are under way, from one segment to the next.
#[derive(Default)]
pub struct Frames {
    pub active: Vec<Stay>,
}

impl Frames {
    /// Visits each frame of `segment` on which the machine was called or seen.
    pub fn read(&mut self, segment: &Segment, mut visit: impl FnMut(&Frame)) {
        let chart = segment.chart();
        let mut stays = Vec::from_iter(segment.stays());
        stays.sort_by_key(|stay| stay.from);
        let mut coming = stays.iter().peekable();
        let mut after = Vec::<Stay>::new();
        let mut entries = Vec::new();
        let last = segment.ticks().end - 1;
        for (run, all) in segment.journal() {
            entries.clear();
            entries.extend(all);
            let mut start = run.start;
            while start < run.end {
                after.extend(std::iter::from_fn(|| coming.next_if(|stay| stay.from <= start)));
                after.retain(|stay| stay.until > start.min(last));
                let changes = entries.iter().any(|entry| matches!(entry, Entry::Transition(_)));
                let next = coming.peek().map_or(run.end, |stay| stay.from.min(run.end));
                let end = if changes { start + 1 } else { next };
                visit(&Frame {
                    chart,
                    ticks: start..end,
                    entries: &entries,
                    before: &self.active,
                    after: &after,
                });
                self.active.clone_from(&after);
                start = end;
            }
        }
    }
}
