//! Reads one agent on one chart over some ticks of one block.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;
use std::sync::Arc;

use fsm_chart::{StateId, Type, Value, VarId};

use super::chart::RecordedChart;
use crate::format::bytes::{Reader, kind_of};
use crate::format::chunk::{HAS_INCIDENTS, IS_LOG, Key};
use crate::format::journal;
use crate::format::limits::MAX_IN_A_CHUNK;
use crate::format::series::Changes;
use crate::{AgentId, ChartId, Entry, Kind, Sample, Stay, Tick};

/// A chunk as it is read. Its parts stay bytes until they are asked for.
#[derive(Debug)]
pub struct Chunk {
    pub agent: AgentId,
    pub chart: Arc<RecordedChart>,
    /// The ticks at whose end it tells the agent's states and values. Its journal may also hold the
    /// first entries of the tick after, if the next chunk began in the middle of that.
    pub ticks: Range<Tick>,
    /// The tick after the last that its journal may have.
    journal_until: Tick,
    flags: u64,
    /// The name, lanes, values and journal.
    sections: Box<[u8]>,
}

/// A stored value.
pub struct Series<'a> {
    pub key: Key,
    pub kind: Kind,
    pub changes: Changes<'a>,
    texts: Reader<'a>,
}

impl Series<'_> {
    #[inline]
    pub fn to_f64(&self, bits: u64) -> f64 {
        match self.kind {
            Kind::Value(ty) => Value::from_bits(ty, bits).to_f64(),
            Kind::Number => f64::from_bits(bits),
            Kind::Text => f64::NAN,
        }
    }

    pub fn sample(&self, bits: u64) -> Option<Sample> {
        Some(match self.kind {
            Kind::Value(ty) => Sample::Value(Value::from_bits(ty, bits)),
            Kind::Number => Sample::Number(f64::from_bits(bits)),
            Kind::Text => Sample::Text(str::from_utf8(self.bytes(bits)?).ok()?.into()),
        })
    }

    /// Those of a text or a drawing.
    pub fn bytes(&self, bits: u64) -> Option<&[u8]> {
        let mut texts = self.texts;
        (0..bits).try_for_each(|_| texts.section().map(drop))?;
        Some(texts.section()?.0)
    }
}

impl Chunk {
    pub fn read(
        agent: AgentId,
        mut body: Reader,
        block: &Range<Tick>,
        charts: &BTreeMap<ChartId, Arc<RecordedChart>>,
    ) -> Option<Self> {
        let chart = charts.get(&ChartId(body.small()?))?.clone();
        let from = block.start.checked_add(body.number()?)?;
        let until = from.checked_add(body.number()?).filter(|&until| until <= block.end)?;
        let flags = body.number()?;
        let sections = body.0.into();
        let chunk =
            Self { agent, chart, ticks: from..until, journal_until: until + 1, flags, sections };
        chunk.is_within_limit().then_some(chunk)
    }

    /// Leaves out `tick` and all after it.
    pub fn truncate(&mut self, tick: Tick) {
        self.ticks.end = tick;
        self.journal_until = tick;
    }

    fn is_within_limit(&self) -> bool {
        let items = || {
            let changes = self.series().flat_map(|it| iter::once(()).chain(it.changes.map(drop)));
            let runs = journal::runs(self.section(3), self.ticks.start);
            let entries = runs.flat_map(|run| iter::once(()).chain(run.1.map(drop)));
            self.stays().map(drop).chain(changes).chain(entries)
        };
        // Each takes a byte or more, so nearly no chunk needs counting.
        self.sections.len() <= MAX_IN_A_CHUNK || items().nth(MAX_IN_A_CHUNK).is_none()
    }

    /// About how much memory it takes.
    pub fn weight(&self) -> usize {
        2 * size_of::<Self>() + self.sections.len()
    }

    pub fn has_incidents(&self) -> bool {
        self.flags & HAS_INCIDENTS != 0
    }

    pub fn is_log(&self) -> bool {
        self.flags & IS_LOG != 0
    }

    fn section(&self, number: usize) -> Reader<'_> {
        let mut sections = Reader(&self.sections);
        iter::from_fn(|| sections.section()).nth(number).unwrap_or_default()
    }

    pub fn name(&self) -> Option<&str> {
        str::from_utf8(self.section(0).0).ok().filter(|name| !name.is_empty())
    }

    /// Lane by lane. The last stay of each is cut off at the end of the chunk.
    pub fn stays(&self) -> impl Iterator<Item = Stay> {
        let mut lanes = self.section(1);
        let lanes = self.chart.tree.regions.iter().zip(iter::from_fn(move || lanes.section()));
        lanes.flat_map(|(&region, lane)| self.stays_in(region, lane))
    }

    fn stays_in(&self, region: StateId, mut lane: Reader) -> impl Iterator<Item = Stay> {
        let mut next = lane.number().and_then(|age| self.ticks.start.checked_sub(age));
        let stays = iter::from_fn(move || {
            let from = next?;
            let state = lane.optional()?.map(StateId);
            next = lane.number().and_then(|length| from.checked_add(length));
            let until = next.unwrap_or(Tick::MAX).min(self.ticks.end);
            let state = state.filter(|&state| self.chart.tree.has(state) && from < until);
            Some(state.map(|state| Stay { chart: self.chart.tree.id, region, state, from, until }))
        });
        stays.flatten()
    }

    /// The variables, then the shown values.
    pub fn series(&self) -> impl Iterator<Item = Series<'_>> {
        self.series_where(|_| true)
    }

    /// Those whose key is `wanted`. The others are stepped over unread.
    pub fn series_where(&self, wanted: impl Fn(Key) -> bool) -> impl Iterator<Item = Series<'_>> {
        let mut values = self.section(2);
        let chart = &self.chart.chart;
        let stored =
            iter::from_fn(move || Some((values.number()?, values.number()?, values.section()?)));
        stored.filter_map(move |(key, kind, mut bytes)| {
            let id = u32::try_from(key / 2).ok()?;
            let key = if key % 2 == 0 { Key::Var(VarId(id)) } else { Key::Shown(id) };
            if matches!(key, Key::Var(var) if var.index() >= chart.vars.len()) || !wanted(key) {
                return None;
            }
            let kind = kind_of(kind)?;
            let is_foreign =
                matches!(kind, Kind::Value(Type::Enum(id)) if id.index() >= chart.enums.len());
            let texts = if kind == Kind::Text { bytes.section()? } else { Reader::default() };
            let changes = Changes::new(bytes, self.ticks.start);
            (!is_foreign).then_some(Series { key, kind, changes, texts })
        })
    }

    /// The state outside which a series has no value, if there is one.
    pub fn owner(&self, key: Key) -> Option<StateId> {
        let Key::Var(var) = key else { return None };
        Some(self.chart.chart[var].state).filter(|&state| state != StateId::ROOT)
    }

    /// The runs of ticks among `ticks` on which a series has a value, if it has begun by then.
    pub fn in_scope(&self, key: Key, ticks: &Range<Tick>) -> Vec<Range<Tick>> {
        let ticks = ticks.start.max(self.ticks.start)..ticks.end.min(self.ticks.end);
        let Some(owner) = self.owner(key) else {
            return Vec::from_iter(Some(ticks).filter(|ticks| !ticks.is_empty()));
        };
        let chart = &self.chart.chart;
        let region = self.chart.chart.region_of(owner);
        let stays =
            self.stays().filter(|it| it.region == region && chart.is_within(it.state, owner));
        let runs = stays.map(|stay| stay.from.max(ticks.start)..stay.until.min(ticks.end));
        runs.filter(|run| !run.is_empty()).collect()
    }

    /// Runs of ticks, each with the entries that all its ticks have.
    pub fn journal(&self) -> impl Iterator<Item = (Range<Tick>, impl Iterator<Item = Entry>)> {
        let runs = journal::runs(self.section(3), self.ticks.start);
        runs.take_while(|run| run.0.start < self.journal_until).map(|(ticks, entries)| {
            let ticks = ticks.start..ticks.end.min(self.journal_until);
            (ticks, entries.filter(|entry| self.can_use(entry)))
        })
    }

    /// A snapshot is good only for stepping again, which takes the chart's code.
    fn can_use(&self, entry: &Entry) -> bool {
        entry.fits(&self.chart.chart)
            && (self.chart.is_runnable || !matches!(entry, Entry::Snapshot(_)))
    }
}
