//! Loading the pieces of blocks when they are asked for, and noting those that are damaged.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, Mutex};

use fsm_chart::ChartDiff;

use super::answers::{Answer, Answers, ChunkKey};
use super::cache::Cache;
use super::chunk::Chunk;
use super::{Bucket, Recording};
use crate::format::bytes::Reader;
use crate::format::census::Census;
use crate::format::frame::{self, Header, kind};
use crate::format::index::{BlockHead, IndexEntry};
use crate::format::limits::{MAX_BLOCK_BYTES, MAX_CHUNKS};
use crate::{AgentId, ChartId, Tick, lock};

pub type Chunks = Arc<[Arc<Chunk>]>;

/// Whose outline, of which column, over which ticks.
type SheetKey = (AgentId, Box<str>, Range<Tick>);

pub struct Block {
    pub header: Header,
    pub head: BlockHead,
    /// Where each group's piece starts in the frame.
    starts: Vec<u64>,
}

impl Block {
    /// The group that has `agent`, if any does.
    fn place_of(&self, agent: AgentId) -> Option<usize> {
        self.head.groups.partition_point(|group| group.0 <= agent.0).checked_sub(1)
    }
}

/// A block goes by its offset. Together they stay within 256 MB.
pub struct Caches {
    blocks: Cache<u64, Arc<Block>>,
    censuses: Cache<u64, Arc<[u8]>>,
    /// Groups as bytes, so that reading their agents one by one unpacks each once.
    unpacked: Cache<(u64, usize), Arc<Vec<u8>>>,
    groups: Cache<(u64, usize), Chunks>,
    agents: Cache<(u64, AgentId), Chunks>,
    pub sheets: Cache<SheetKey, Arc<[Bucket]>>,
    pub answers: Cache<ChunkKey, Answers>,
    /// By question, the last answer before a chunk.
    pub earlier_answers: Cache<(ChunkKey, usize), Option<Answer>>,
    pub diffs: Cache<(ChartId, ChartId), Option<Arc<ChartDiff>>>,
    /// The first tick of each block with a piece that could not be read.
    pub damaged: Mutex<BTreeSet<Tick>>,
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            blocks: Cache::new(47 << 20),
            censuses: Cache::new(48 << 20),
            unpacked: Cache::new(1 << 20),
            groups: Cache::new(64 << 20),
            agents: Cache::new(64 << 20),
            sheets: Cache::new(12 << 20),
            answers: Cache::new(12 << 20),
            earlier_answers: Cache::new(4 << 20),
            diffs: Cache::new(4 << 20),
            damaged: Mutex::default(),
        }
    }
}

impl Caches {
    /// With nothing but the damage that has been found.
    pub fn emptied(&self) -> Self {
        Self { damaged: lock(&self.damaged).clone().into(), ..Self::default() }
    }
}

/// `ticks` with an end that is not in it.
pub fn half_open(ticks: &RangeInclusive<Tick>) -> Range<Tick> {
    *ticks.start()..ticks.end().saturating_add(1)
}

pub fn overlap(a: &Range<Tick>, b: &Range<Tick>) -> Range<Tick> {
    a.start.max(b.start)..a.end.min(b.end)
}

fn weighed(chunks: Chunks) -> (Chunks, usize) {
    let weight = chunks.iter().map(|chunk| chunk.weight()).sum();
    (chunks, weight)
}

impl Recording {
    /// The blocks that have any of `ticks`.
    pub(super) fn listed(&self, ticks: &Range<Tick>) -> &[IndexEntry] {
        let blocks = &self.index.blocks;
        let later = &blocks[blocks.partition_point(|block| block.ticks.end <= ticks.start)..];
        &later[..later.partition_point(|block| !ticks.is_empty() && block.ticks.start < ticks.end)]
    }

    pub(super) fn unless_damaged<T>(&self, listed: &IndexEntry, read: Option<T>) -> Option<T> {
        if read.is_none() {
            lock(&self.caches.damaged).insert(listed.ticks.start);
        }
        read
    }

    pub(super) fn block(&self, listed: &IndexEntry) -> Option<Arc<Block>> {
        let load = || {
            let header = self.store.header(listed.offset).filter(|it| it.kind == kind::BLOCK)?;
            let head: BlockHead = frame::unpack_head(&self.store.head(listed.offset, header)?)?;
            (head.ticks == listed.ticks && head.is_sound(header.body)).then_some(())?;
            let first = header.body_start() + u64::from(head.census);
            let starts = head.groups.iter().scan(first, |next, group| {
                Some(std::mem::replace(next, *next + u64::from(group.1)))
            });
            let weight = size_of::<Block>() + 16 * head.groups.len() + 24 * head.present.len();
            Some((Arc::new(Block { header, starts: starts.collect(), head }), weight))
        };
        self.unless_damaged(listed, self.caches.blocks.get(listed.offset, load))
    }

    pub(super) fn census_piece(&self, listed: &IndexEntry, block: &Block) -> Option<Vec<u8>> {
        self.store.piece(listed.offset, block.header.body_start(), block.head.census)
    }

    pub(super) fn group_piece(
        &self,
        listed: &IndexEntry,
        block: &Block,
        at: usize,
    ) -> Option<Vec<u8>> {
        self.store.piece(listed.offset, block.starts[at], block.head.groups[at].1)
    }

    pub(super) fn census_of(&self, listed: &IndexEntry) -> Option<Arc<[u8]>> {
        let load = || {
            let is_here = |(_, ticks)| !overlap(&ticks, &listed.ticks).is_empty();
            let bytes = match self.untracked.iter().any(is_here) {
                true => self.recount(listed),
                false => frame::unpack(&self.census_piece(listed, &*self.block(listed)?)?)?,
            };
            Some((Arc::from(&bytes[..]), bytes.len()))
        };
        self.unless_damaged(listed, self.caches.censuses.get(listed.offset, load))
    }

    /// The stored census counts agents in states that they were later found not to be in.
    fn recount(&self, listed: &IndexEntry) -> Vec<u8> {
        let mut census = Census::default();
        for group in self.groups_once(listed) {
            for chunk in group.iter() {
                for stay in chunk.stays() {
                    let ticks = overlap(&(stay.from..stay.until), &chunk.ticks);
                    if !ticks.is_empty() {
                        census.add(&chunk.chart.tree, stay.state, ticks);
                    }
                }
            }
        }
        census.to_bytes(&listed.ticks)
    }

    /// The part of `chunk` before any untracked ticks. Those always last to the end of a chunk.
    fn tracked_part(&self, mut chunk: Chunk) -> Option<Arc<Chunk>> {
        match self.untracked.within(chunk.agent, chunk.ticks.clone()).last() {
            Some(unknown) if unknown.start == chunk.ticks.start => return None,
            Some(unknown) => chunk.truncate(unknown.start),
            None => {}
        }
        Some(Arc::new(chunk))
    }

    fn load_group(
        &self,
        listed: &IndexEntry,
        block: &Block,
        at: usize,
        only: Option<AgentId>,
    ) -> Option<Chunks> {
        let unpack = || {
            let bytes = frame::unpack(&self.group_piece(listed, block, at)?)?;
            let weight = bytes.len();
            Some((Arc::new(bytes), weight))
        };
        let bytes = match only {
            Some(_) => self.caches.unpacked.get((listed.offset, at), unpack)?,
            None => unpack()?.0,
        };
        let mut bytes = Reader(&bytes);
        let mut chunks = Vec::<Arc<Chunk>>::new();
        while !bytes.is_empty() {
            let agent = AgentId(block.head.groups[at].0.checked_add(bytes.small()?)?);
            let body = bytes.section().filter(|_| chunks.len() < MAX_CHUNKS)?;
            if only.is_none_or(|only| only == agent) {
                // Readers count on an agent's time never going back.
                let reached = chunks.last().map(|last| (last.agent, last.ticks.end));
                let is_here = block.head.groups.get(at + 1).is_none_or(|next| agent.0 < next.0);
                let chunk = Chunk::read(agent, body, &listed.ticks, &self.charts)
                    .filter(|it| is_here && reached <= Some((agent, it.ticks.start)));
                let chunk = self.unless_damaged(listed, chunk);
                chunks.extend(chunk.and_then(|it| self.tracked_part(it)));
            }
        }
        Some(chunks.into())
    }

    fn group(&self, listed: &IndexEntry, block: &Block, at: usize) -> Option<Chunks> {
        let load = || self.load_group(listed, block, at, None).map(weighed);
        self.unless_damaged(listed, self.caches.groups.get((listed.offset, at), load))
    }

    /// The chunks of all agents in a block, group by group.
    pub(super) fn groups<'a>(&'a self, listed: &'a IndexEntry) -> impl Iterator<Item = Chunks> {
        self.each_group(listed, move |block, at| self.group(listed, block, at))
    }

    /// As [`groups`](Self::groups), but they push nothing out of the cache.
    pub(super) fn groups_once<'a>(
        &'a self,
        listed: &'a IndexEntry,
    ) -> impl Iterator<Item = Chunks> {
        self.each_group(listed, move |block, at| {
            self.unless_damaged(listed, self.load_group(listed, block, at, None))
        })
    }

    fn each_group<'a>(
        &'a self,
        listed: &'a IndexEntry,
        load: impl Fn(&Block, usize) -> Option<Chunks> + Copy,
    ) -> impl Iterator<Item = Chunks> {
        let groups = self
            .block(listed)
            .into_iter()
            .flat_map(move |block| (0..block.starts.len()).filter_map(move |at| load(&block, at)));
        groups.map(weighed).scan(MAX_BLOCK_BYTES, move |room, (group, weight)| {
            *room = self.unless_damaged(listed, room.checked_sub(weight))?;
            Some(group)
        })
    }

    pub(super) fn group_of(&self, listed: &IndexEntry, agent: AgentId) -> Option<Chunks> {
        let block = self.block(listed)?;
        self.group(listed, &block, block.place_of(agent)?)
    }

    /// One agent's chunks in a block. They are kept apart from their group, so that one agent's
    /// whole life fits in the cache.
    pub(super) fn chunks(&self, listed: &IndexEntry, agent: AgentId) -> Option<Chunks> {
        let load = || {
            let block = self.block(listed)?;
            match block.place_of(agent) {
                Some(at) => self.load_group(listed, &block, at, Some(agent)).map(weighed),
                None => Some((Chunks::default(), 0)),
            }
        };
        self.unless_damaged(listed, self.caches.agents.get((listed.offset, agent), load))
    }
}
