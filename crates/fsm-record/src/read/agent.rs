//! One agent over time.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use fsm_chart::{RowId, StateId};

use super::blocks::{half_open, overlap};
use super::buckets::{Buckets, bucket_width};
use super::chunk::Chunk;
use super::{Bucket, Moment, Recording, Segment};
use crate::{AgentId, ChartId, Entry, Sample, Tick};

/// One visit to a state that is the deepest active one of its region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stay {
    /// The chart that the ids are of.
    pub chart: ChartId,
    /// Its lane: a region, or the machine itself.
    pub region: StateId,
    /// The state.
    pub state: StateId,
    /// The tick on which it was entered, or on which the agent was first heard from there.
    pub from: Tick,
    /// The tick on which it was left, or else the one after the last that was asked about or known.
    pub until: Tick,
}

impl Stay {
    /// The number of ticks at whose end the state was active.
    pub fn length(self) -> Tick {
        self.until - self.from
    }
}

/// An entry of an agent's journal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JournalEntry {
    /// When.
    pub tick: Tick,
    /// The chart that its ids are of.
    pub chart: ChartId,
    /// What.
    pub entry: Entry,
}

/// A row with a target, fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    /// When.
    pub tick: Tick,
    /// The chart that the row is of.
    pub chart: ChartId,
    /// The row.
    pub row: RowId,
}

/// One agent of a [`Recording`]. Its iterators read only as far as they are run, from either end.
#[derive(Clone, Copy, Debug)]
pub struct Agent<'a> {
    pub(super) recording: &'a Recording,
    pub(super) id: AgentId,
    from: Tick,
    until: Tick,
}

impl<'a> Agent<'a> {
    pub(super) fn new(recording: &'a Recording, id: AgentId, life: Range<Tick>) -> Self {
        Self { recording, id, from: life.start, until: life.end }
    }

    /// Those of `ticks` that are in its life.
    pub(super) fn alive_on(self, ticks: &Range<Tick>) -> Range<Tick> {
        overlap(ticks, &(self.from..self.until))
    }

    /// Its number.
    pub fn id(self) -> AgentId {
        self.id
    }

    /// From the tick on which it appeared to the one on which it went, or the recording ends.
    pub fn life(self) -> RangeInclusive<Tick> {
        self.from..=self.until - 1
    }

    /// Its name, if the game gave it one.
    pub fn name(self) -> Option<String> {
        let last = self.until - 1;
        // By way of the whole group, because who asks one name tends to ask them all.
        let listed = self.recording.listed(&(last..last + 1)).first();
        let group = listed.and_then(|listed| self.recording.group_of(listed, self.id));
        let own = group.and_then(|group| group.iter().find(|it| it.agent == self.id).cloned());
        own.or_else(|| self.chunks(&(self.from..self.until)).next_back())?.name().map(str::to_owned)
    }

    /// How it is at the end of `tick`. `None` outside its life, and in a gap.
    pub fn at(self, tick: Tick) -> Option<Moment<'a>> {
        let mut chunks = self.chunks(&half_open(&(tick..=tick)));
        let chunk = chunks.find(|chunk| chunk.ticks.contains(&tick))?;
        Some(Moment::new(self.recording, chunk, tick))
    }

    /// How it is at `tick` if that is known, else when it was last known, else when it first is.
    pub fn nearest(self, tick: Tick) -> Option<Moment<'a>> {
        let is_known = |chunk: &Arc<Chunk>| !chunk.ticks.is_empty();
        let mut earlier = self.chunks(&half_open(&(0..=tick))).filter(is_known);
        let chunk = earlier.rfind(|chunk| chunk.ticks.start <= tick);
        let chunk = chunk.or_else(|| self.chunks(&(tick..Tick::MAX)).find(is_known))?;
        let tick = tick.clamp(chunk.ticks.start, chunk.ticks.end - 1);
        Some(Moment::new(self.recording, chunk, tick))
    }

    /// The stays that are under way on any of `ticks`: by chart, then by region, then in order.
    pub fn stays(self, ticks: RangeInclusive<Tick>) -> Vec<Stay> {
        let ticks = half_open(&ticks);
        let mut stays = Vec::new();
        for chunk in self.chunks(&ticks) {
            let part = overlap(&chunk.ticks, &ticks);
            let met = chunk.stays().filter(|it| !overlap(&(it.from..it.until), &part).is_empty());
            stays.extend(met.map(|stay| Stay { until: stay.until.min(part.end), ..stay }));
        }
        stays.sort_by_key(|stay| (stay.chart, stay.region));
        // One that lasts is in each of its chunks.
        stays.dedup_by(|next, stay| {
            let goes_on = Stay { until: next.until, ..*stay } == *next;
            if goes_on {
                stay.until = next.until;
            }
            goes_on
        });
        stays
    }

    /// All that its machine was given, asked and did on `ticks`, in order.
    pub fn journal(
        self,
        ticks: RangeInclusive<Tick>,
    ) -> impl DoubleEndedIterator<Item = JournalEntry> {
        let ticks = half_open(&ticks);
        self.chunks(&ticks).flat_map(move |chunk| noted(&chunk, &ticks, |_| true))
    }

    /// Those of the [`journal`](Self::journal) that are transitions, faults, and events sent or
    /// dropped. This is far quicker.
    pub fn incidents(
        self,
        ticks: RangeInclusive<Tick>,
    ) -> impl DoubleEndedIterator<Item = JournalEntry> {
        let ticks = half_open(&ticks);
        let eventful = self.chunks(&ticks).filter(|chunk| chunk.has_incidents());
        eventful.flat_map(move |chunk| noted(&chunk, &ticks, Entry::is_incident))
    }

    /// The transitions among the [`incidents`](Self::incidents).
    pub fn transitions(
        self,
        ticks: RangeInclusive<Tick>,
    ) -> impl DoubleEndedIterator<Item = Transition> {
        self.incidents(ticks).filter_map(|JournalEntry { tick, chart, entry }| match entry {
            Entry::Transition(row) => Some(Transition { tick, chart, row }),
            _ => None,
        })
    }

    /// Each value that the column `name` holds on `ticks`, with the ticks on which it does.
    pub fn values(self, name: &str, ticks: RangeInclusive<Tick>) -> Vec<(Range<Tick>, Sample)> {
        let ticks = half_open(&ticks);
        let mut values = Vec::<(Range<Tick>, Sample)>::new();
        let mut add = |ticks: Range<Tick>, sample| match values.last_mut() {
            Some((held, last)) if held.end == ticks.start && *last == sample => {
                held.end = ticks.end;
            }
            _ => values.push((ticks, sample)),
        };
        for chunk in self.chunks(&ticks) {
            let Some(series) = self.recording.series(&chunk, name) else {
                for (held, answer) in self.latest_answers(&chunk, name, &ticks) {
                    add(held, Sample::Value(answer));
                }
                continue;
            };
            for run in chunk.in_scope(series.key, &ticks) {
                let mut changes = series.changes.clone().within(run.start, run.end).peekable();
                while let Some((from, bits)) = changes.next() {
                    let until = changes.peek().map_or(run.end, |next| next.0);
                    if let Some(sample) = series.sample(bits) {
                        add(from..until, sample);
                    }
                }
            }
        }
        values
    }

    /// The lowest and highest of the column `name` over `ticks`, in about `count` buckets or fewer.
    /// With a bucket for each pixel, a spike of one tick shows at any zoom.
    pub fn outline(self, name: &str, ticks: RangeInclusive<Tick>, count: usize) -> Vec<Bucket> {
        const SHEET: Tick = 32;
        let width = bucket_width(&ticks, count);
        let ticks = self.alive_on(&half_open(&ticks));
        // Sheets of buckets that can no longer change are kept, so a long run is read once for each zoom.
        let span = SHEET * width;
        let settled = self.recording.latest_block_start();
        let mut buckets = Vec::new();
        for sheet in ticks.start / span..ticks.end.div_ceil(span) {
            let part = overlap(&(sheet * span..(sheet + 1) * span), &ticks);
            let read = || self.buckets(name, &part, width);
            if part.end.saturating_sub(part.start) == span && part.end <= settled {
                let load = || Some((Arc::from(read()), SHEET as usize * size_of::<Bucket>()));
                let kept =
                    self.recording.caches.sheets.get((self.id, name.into(), part.clone()), load);
                buckets.extend_from_slice(&kept.unwrap_or_default());
            } else {
                buckets.extend(read());
            }
        }
        buckets
    }

    fn buckets(self, name: &str, ticks: &Range<Tick>, width: Tick) -> Vec<Bucket> {
        let mut buckets = Buckets::new(width);
        for chunk in self.chunks(ticks) {
            let Some(series) = self.recording.series(&chunk, name) else {
                for (held, answer) in self.latest_answers(&chunk, name, ticks) {
                    buckets.add(std::iter::once((held.start, answer.to_f64())), held.end);
                }
                continue;
            };
            for run in chunk.in_scope(series.key, ticks) {
                let changes = series.changes.clone().within(run.start, run.end);
                buckets.add(changes.map(|(tick, bits)| (tick, series.to_f64(bits))), run.end);
            }
        }
        buckets.finish()
    }

    /// Its segments that have any of `ticks`, whole. They tell of like ticks at once, so they are the
    /// quickest way through a long life.
    pub fn segments(self, ticks: RangeInclusive<Tick>) -> impl Iterator<Item = Segment<'a>> {
        let ticks = half_open(&ticks);
        let met = self
            .chunks(&ticks)
            .filter(move |it| it.ticks.start < ticks.end && it.ticks.end >= ticks.start);
        met.map(move |chunk| Segment { recording: self.recording, chunk })
    }

    /// Its chunks in the blocks that have any of `ticks`.
    pub(super) fn chunks(
        self,
        ticks: &Range<Tick>,
    ) -> impl DoubleEndedIterator<Item = Arc<Chunk>> + use<'a> {
        self.recording.listed(&self.alive_on(ticks)).iter().flat_map(move |listed| {
            let chunks = self.recording.chunks(listed, self.id).unwrap_or_default();
            (0..chunks.len()).map(move |at| chunks[at].clone())
        })
    }
}

/// Holds each run's entries once, and repeats them as they are asked for.
fn noted(
    chunk: &Chunk,
    ticks: &Range<Tick>,
    is_wanted: fn(&Entry) -> bool,
) -> impl DoubleEndedIterator<Item = JournalEntry> + use<> {
    let runs = chunk.journal().map(|(run, entries)| (overlap(&run, ticks), entries));
    let runs = runs.filter(|run| !run.0.is_empty());
    let runs = runs.map(|(run, entries)| (run, Vec::from_iter(entries.filter(is_wanted))));
    let runs = Vec::from_iter(runs.filter(|run| !run.1.is_empty()));
    let chart = chunk.chart.tree.id;
    runs.into_iter().flat_map(move |(run, entries)| {
        run.flat_map(move |tick| {
            entries.clone().into_iter().map(move |entry| JournalEntry { tick, chart, entry })
        })
    })
}
