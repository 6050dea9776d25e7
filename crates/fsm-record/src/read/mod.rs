//! The reading side. Only the index is held; all else is unpacked on demand, into bounded caches.

mod agent;
mod answers;
mod blocks;
mod buckets;
mod cache;
mod chart;
mod chunk;
mod file;
mod gaps;
mod moment;
mod restep;
mod segment;
mod store;
mod trace;
mod untracked;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use agent::{Agent, JournalEntry, Stay, Transition};
pub use buckets::{Bucket, Point};
pub use file::FileError;
pub(crate) use file::preamble;
use fsm_chart::{Chart, ChartDiff, StateId};
pub use gaps::{Cause, Gap};
pub use moment::Moment;
pub use restep::RestepError;
pub use segment::Segment;
pub use trace::{TraceOptions, write_csv_row};

use crate::format::bytes::Reader;
use crate::format::chunk::Key;
use crate::format::frame::{self, Header, kind};
use crate::format::index::{BlockHead, Definitions, Head, Index, IndexEntry};
use crate::format::limits::{ALL_DEFINITIONS, MIN_DEFINITION};
use crate::format::series::Changes;
use crate::{AgentId, ChartId, Recorder, Scene, Tick};
use blocks::{Caches, half_open, overlap};
use buckets::{Buckets, bucket_width};
use chart::RecordedChart;
use store::Store;
use untracked::Untracked;

/// A run of any number of agents and charts, from a file or from a [`Recorder`](crate::Recorder).
///
/// It is read lazily, and may be read from several threads at once. No query fails: what cannot be
/// read is left out, and is among the [`gaps`](Self::gaps).
#[derive(Default)]
pub struct Recording {
    index: Index,
    charts: BTreeMap<ChartId, Arc<RecordedChart>>,
    /// By number, each shown value's name, and its name beside a variable that has the same.
    shown: BTreeMap<u32, [String; 2]>,
    /// By the number of its name, the category of each series of drawings.
    categories: BTreeMap<u32, String>,
    /// The names of its machines, for a title.
    machines: String,
    /// What its charts and names count toward their limit.
    defined_bytes: usize,
    scene: Scene,
    is_cut_short: bool,
    untracked: Untracked,
    store: Store,
    caches: Caches,
}

impl Recording {
    /// What the run is, for a title bar: the title that the game gave, or else the names of its machines.
    pub fn title(&self) -> &str {
        let given = self.index.definitions.about.as_ref().map(|about| &*about.title);
        given
            .into_iter()
            .chain([&*self.machines])
            .find(|title| !title.is_empty())
            .unwrap_or("Recording")
    }

    /// The categories that the game has [drawn](crate::Draw) in.
    pub fn drawing_categories(&self) -> std::collections::BTreeSet<&str> {
        self.categories.values().map(String::as_str).collect()
    }

    /// A copy that stays as it is while this one grows, for long work on another thread.
    /// It is cheap: only the index is copied, and the frames and the file are shared.
    pub fn frozen(&self) -> Self {
        Self {
            index: self.index.clone(),
            charts: self.charts.clone(),
            shown: self.shown.clone(),
            categories: self.categories.clone(),
            machines: self.machines.clone(),
            defined_bytes: self.defined_bytes,
            scene: self.scene.clone(),
            is_cut_short: self.is_cut_short,
            store: self.store.clone(),
            untracked: self.untracked.clone(),
            caches: self.caches.emptied(),
        }
    }

    /// Whether every agent began with no machine, as in a log, so that there are no inputs.
    pub fn is_log(&self) -> bool {
        self.agents().filter_map(|agent| agent.nearest(0)).all(|first| first.chunk.is_log())
    }

    /// The world that the agents move in.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Whether its file has no end: the game was killed or is still running, or the file was cut.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Its first tick. For a flight recorder's, that is the oldest that was still held.
    pub fn first_tick(&self) -> Tick {
        let declared = self.index.definitions.about.as_ref().map_or(0, |about| about.first_tick);
        self.index.blocks.first().map_or(declared, |block| block.ticks.start.min(declared))
    }

    /// Its last tick.
    pub fn last_tick(&self) -> Tick {
        self.index.blocks.last().map_or_else(|| self.first_tick(), |block| block.ticks.end - 1)
    }

    /// From its first tick to its last.
    pub fn ticks(&self) -> RangeInclusive<Tick> {
        self.first_tick()..=self.last_tick()
    }

    /// `ticks`, cut where the blocks meet, without those that no block has. Long work that goes a
    /// piece at a time needs little memory, and takes no time over the ticks that a log skips.
    pub fn pieces(&self, ticks: RangeInclusive<Tick>) -> Vec<RangeInclusive<Tick>> {
        let ticks = half_open(&ticks);
        let parts = self.listed(&ticks).iter().map(|listed| overlap(&listed.ticks, &ticks));
        parts.map(|part| part.start..=part.end - 1).collect()
    }

    /// Every chart that an agent has run, in the order they were first given to the recorder.
    pub fn charts(&self) -> impl Iterator<Item = (ChartId, &Arc<Chart>)> {
        self.charts.iter().map(|(&id, known)| (id, &known.chart))
    }

    /// The chart with this id.
    pub fn chart(&self, id: ChartId) -> Option<&Arc<Chart>> {
        self.charts.get(&id).map(|known| &known.chart)
    }

    /// What became of each part of the chart `old` in `new`, if they are versions of one machine.
    pub fn diff(&self, old: ChartId, new: ChartId) -> Option<Arc<ChartDiff>> {
        self.caches.diffs.get((old, new), || {
            let (old, new) = (self.chart(old)?, self.chart(new)?);
            let weight = 32 * (old.states.len() + new.states.len());
            Some((ChartDiff::of_versions(old, new).map(Arc::new), weight))
        })?
    }

    /// Whether this release compiles the chart's source as the game did. If not, the [`chart`](Self::chart)
    /// has the recorded names and no code, so its ticks can be shown and searched but not stepped again.
    pub fn is_runnable(&self, id: ChartId) -> bool {
        self.charts.get(&id).is_some_and(|known| known.is_runnable)
    }

    /// Whether this chart was inferred from a log, and so says nothing of why its rows fire.
    pub fn is_inferred(&self, id: ChartId) -> bool {
        self.charts.get(&id).is_some_and(|known| known.is_inferred())
    }

    /// The path of `state`, which in an inferred chart is spelled as the log had it.
    pub fn state_name(&self, id: ChartId, state: StateId) -> String {
        let known = self.charts.get(&id).filter(|known| known.tree.has(state));
        known.map(|known| known.logged_path(state)).unwrap_or_default()
    }

    /// Every agent that was ever there, by rising number.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = Agent<'_>> + DoubleEndedIterator {
        self.index.lives.iter().map(|(id, life)| Agent::new(self, AgentId(id), life))
    }

    /// The agent with this number.
    pub fn agent(&self, id: AgentId) -> Option<Agent<'_>> {
        self.index.lives.get(id.0).map(|life| Agent::new(self, id, life))
    }

    /// The first agent with the name that a person typed, else the one with that number,
    /// unless it goes by another number as its name.
    pub fn find_agent(&self, typed: &str) -> Option<Agent<'_>> {
        let named = self.agents().find(|agent| agent.name().as_deref() == Some(typed));
        let is_number = |name: String| name.parse().is_ok_and(f64::is_finite);
        let numbered = || self.agent(AgentId(typed.parse().ok()?));
        named.or_else(|| numbered().filter(|agent| !agent.name().is_some_and(is_number)))
    }

    /// Every agent that is known at the end of `tick`, by rising number.
    pub fn crowd(&self, tick: Tick) -> Vec<Moment<'_>> {
        let mut moments = Vec::new();
        for group in self.listed(&half_open(&(tick..=tick))).iter().flat_map(|it| self.groups(it)) {
            let there = group.iter().filter(|chunk| chunk.ticks.contains(&tick));
            moments.extend(there.map(|chunk| Moment::new(self, chunk.clone(), tick)));
        }
        moments
    }

    /// How many agents are in `state` of `chart` over `ticks`, in about `count` buckets or fewer.
    /// [`StateId::ROOT`] counts all that run the chart. No agent is read for this.
    pub fn census(
        &self,
        chart: ChartId,
        state: StateId,
        ticks: RangeInclusive<Tick>,
        count: usize,
    ) -> Vec<Bucket> {
        let mut buckets = Buckets::new(bucket_width(&ticks, count));
        let ticks = half_open(&ticks);
        for listed in self.listed(&ticks) {
            let Some(bytes) = self.census_of(listed) else { continue };
            let mut bytes = Reader(&bytes);
            let part = overlap(&listed.ticks, &ticks);
            let mut all =
                std::iter::from_fn(|| Some((bytes.small()?, bytes.small()?, bytes.section()?)));
            let series = all.find(|it| (it.0, it.1) == (chart.0, state.0)).map(|it| it.2);
            let changes = Changes::new(series.unwrap_or_default(), listed.ticks.start);
            let counts = changes.within(part.start, part.end).map(|(tick, it)| (tick, it as f64));
            buckets.add([(part.start, 0.0)].into_iter().chain(counts), part.end);
        }
        buckets.finish()
    }

    /// The name of every column of every agent: the variables of each chart, then the shown values.
    pub fn column_names(&self) -> Vec<&str> {
        let vars = self.charts.values().flat_map(|chart| &chart.var_paths).map(String::as_str);
        let shown = self.shown.keys().flat_map(|&number| {
            self.charts.values().filter_map(move |it| self.column_name(it, Key::Shown(number)))
        });
        let mut seen = std::collections::HashSet::new();
        vars.chain(shown).filter(|name| seen.insert(*name)).collect()
    }

    fn column_name<'a>(&'a self, chart: &'a RecordedChart, key: Key) -> Option<&'a str> {
        match key {
            Key::Var(var) => chart.var_paths.get(var.index()).map(String::as_str),
            Key::Shown(number) => {
                let names = self.shown.get(&number)?;
                Some(&names[usize::from(chart.var_paths.contains(&names[0]))])
            }
        }
    }

    /// Takes in the definitions that it does not have yet.
    fn define(&mut self, more: &Definitions) {
        let known = &mut self.index.definitions;
        if let Some(about) = more.about.as_ref().filter(|_| known.about.is_none()) {
            self.scene = about.scene();
            known.about = Some(about.clone());
        }
        let mut fits = |text: &[u8]| {
            self.defined_bytes = self.defined_bytes.saturating_add(text.len().max(MIN_DEFINITION));
            self.defined_bytes <= ALL_DEFINITIONS
        };
        // A chart's symbols come after its source if its agents showed values before their first call.
        let mut changed = std::collections::BTreeSet::new();
        for (&number, source) in &more.charts {
            if !known.charts.contains_key(&number) && fits(source.as_bytes()) {
                known.charts.insert(number, source.clone());
                changed.insert(number);
            }
        }
        for (&number, symbols) in &more.symbols {
            if !known.symbols.contains_key(&number) && fits(symbols) {
                known.symbols.insert(number, symbols.clone());
                changed.insert(number);
            }
        }
        for id in changed.into_iter().map(ChartId) {
            let symbols = known.symbols.get(&id.0).map(Vec::as_slice);
            let chart = known.charts.get(&id.0).and_then(|it| RecordedChart::new(id, it, symbols));
            if chart.and_then(|chart| self.charts.insert(id, Arc::new(chart))).is_some() {
                self.caches = self.caches.emptied();
            }
        }
        let mut seen = std::collections::HashSet::new();
        let machines =
            self.charts.values().map(|it| it.chart.name()).filter(|&name| seen.insert(name));
        self.machines = Vec::from_iter(machines).join(", ");
        for (&number, name) in &more.shown {
            if !known.shown.contains_key(&number) && fits(name.as_bytes()) {
                match crate::draw::category(name) {
                    Some(category) => _ = self.categories.insert(number, category.to_owned()),
                    None => {
                        _ = self.shown.insert(number, [name.clone(), format!("{name} (shown)")]);
                    }
                }
                known.shown.insert(number, name.clone());
            }
        }
    }

    /// Frees the blocks that end before `tick`, for a reader of a [`Link`](crate::Link) that needs no past.
    pub fn forget_before(&mut self, tick: Tick) {
        let count = self.index.blocks.partition_point(|block| block.ticks.end <= tick);
        for block in self.index.blocks.drain(..count) {
            self.store.forget(block.offset);
        }
        if let Some((about, first)) =
            self.index.definitions.about.as_mut().zip(self.index.blocks.first())
        {
            about.first_tick = first.ticks.start;
        }
    }

    /// Where a recorder takes it up again, because its latest block may be a draft.
    #[doc(hidden)]
    pub fn latest_block_start(&self) -> Tick {
        self.index.blocks.last().map_or(0, |block| block.ticks.start)
    }

    /// A frame that makes no sense is passed over, and so is a block that it has left behind.
    pub(crate) fn take_in_frame(&mut self, frame: Arc<[u8]>) {
        let Some(header) = Header::read(&frame) else { return };
        if header.kind == kind::DEFINITIONS {
            return self.define(&Head::into_inner(frame::head_of(&frame).unwrap_or_default()));
        }
        let head = frame::head_of::<BlockHead>(&frame).filter(|head| {
            let is_new = head.ticks.start >= self.latest_block_start();
            header.kind == kind::BLOCK && head.is_sound(header.body) && is_new
        });
        let Some(head) = head else { return };
        if let Some(about) = &mut self.index.definitions.about
            && self.index.blocks.is_empty()
        {
            about.first_tick = head.ticks.start;
        }
        let offset = self.store.add(frame);
        for draft in self.add_block(offset, &head) {
            self.store.forget(draft.offset);
        }
    }

    /// Gives back the drafts that it replaces.
    fn add_block(&mut self, offset: u64, head: &BlockHead) -> Vec<IndexEntry> {
        if !head.untracked.is_empty() {
            head.untracked.iter().for_each(|(id, ticks)| self.untracked.add(AgentId(*id), ticks));
            self.caches = self.caches.emptied();
        }
        self.index.add(offset, head)
    }
}

impl Recorder {
    /// All that it holds in memory, up to this moment. This waits for the recorder's thread.
    ///
    /// A recorder that writes as it goes holds only the block under way.
    pub fn recording(&self) -> Recording {
        let mut recording = Recording::default();
        self.update(&mut recording);
        recording
    }

    /// Adds what has happened since to a [`recording`](Self::recording) of this recorder's.
    pub fn update(&self, recording: &mut Recording) {
        self.updates_since(recording.latest_block_start()).apply(recording);
    }

    /// The part of [`update`](Self::update) that waits, for a thread that does not have the recording.
    #[doc(hidden)]
    pub fn updates_since(&self, latest_block_start: Tick) -> Updates {
        Updates(self.kept_since(latest_block_start).unwrap_or_default())
    }
}

#[doc(hidden)]
pub struct Updates(crate::record::RetainedBlocks);

impl Updates {
    pub fn apply(self, recording: &mut Recording) {
        recording.define(&self.0.definitions);
        self.0.blocks.into_iter().for_each(|(_, frame)| recording.take_in_frame(frame));
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("title", &self.title())
            .field("ticks", &self.ticks())
            .field("agents", &self.agents().len())
            .finish_non_exhaustive()
    }
}
