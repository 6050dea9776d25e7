//! Packs the chunks of all agents into one block.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::shared::{Description, Problem, Shared};
use crate::format::census::Census;
use crate::format::chunk::OpenChunk;
use crate::format::frame::{self, MAX_PIECE_BYTES, kind};
use crate::format::index::{BlockHead, Definitions, GROUP};
use crate::format::symbols;
use crate::format::tree::StateTree;
use crate::{AgentId, ChartId, Tick};

/// A group is closed early once it has this many bytes.
const FULL_GROUP: usize = 256 << 10;

/// The charts and names that have been met.
#[derive(Default)]
pub struct Catalog {
    charts: HashMap<ChartId, Arc<StateTree>>,
    names: HashMap<String, u32>,
    /// Those that are yet to be written.
    pub fresh: Definitions,
    /// The last untracked ticks that were reported, which each later draft finds again.
    reported: Option<(Tick, AgentId)>,
}

pub struct BlockBuilder<'a> {
    catalog: &'a mut Catalog,
    shared: &'a Shared,
    head: BlockHead,
    census: Census,
    packed_groups: Vec<u8>,
    group: Vec<u8>,
    group_start: Option<AgentId>,
    group_size: usize,
    failure: Option<io::Error>,
}

impl<'a> BlockBuilder<'a> {
    pub fn new(ticks: Range<Tick>, catalog: &'a mut Catalog, shared: &'a Shared) -> Self {
        Self {
            catalog,
            shared,
            head: BlockHead { ticks, ..BlockHead::default() },
            census: Census::default(),
            packed_groups: Vec::new(),
            group: Vec::new(),
            group_start: None,
            group_size: 0,
            failure: None,
        }
    }

    pub fn ticks(&self) -> Range<Tick> {
        self.head.ticks.clone()
    }

    /// `None` if the chart has errors. It has no lanes as long as no machine of it has been called.
    pub fn chart(&mut self, id: ChartId) -> Option<Arc<StateTree>> {
        let Catalog { charts, fresh, .. } = self.catalog;
        if let Some(tree) = charts.get(&id).filter(|tree| tree.has_lanes()) {
            return Some(tree.clone());
        }
        let (source, description) = self.shared.chart(id);
        let tree = Arc::new(match description {
            Description::HasErrors => return None,
            Description::Awaited => StateTree::new(id, &Default::default()),
            Description::Known(known) => {
                fresh.symbols.insert(id.0, symbols::write(&known));
                StateTree::new(id, &known)
            }
        });
        if charts.insert(id, tree.clone()).is_none() {
            fresh.charts.insert(id.0, source.to_string());
        }
        Some(tree)
    }

    pub fn name_number(&mut self, name: String) -> u32 {
        let Catalog { names, fresh, .. } = self.catalog;
        let next = names.len() as u32;
        *names.entry(name).or_insert_with_key(|name| {
            fresh.shown.insert(next, name.clone());
            next
        })
    }

    /// Agents come in the order of their numbers.
    pub fn add_chunk(&mut self, agent: (AgentId, &str), chunk: &mut OpenChunk, until: Tick) {
        let first = *self.group_start.get_or_insert(agent.0);
        let before = self.group.len();
        chunk.write(&mut self.group, (agent.0.0 - first.0, agent.1), self.head.ticks.start, until);
        if self.group.len() > MAX_PIECE_BYTES {
            self.group.truncate(before);
            self.shared.report(Problem::Overrun);
            return self.add_loss(chunk.from..until);
        }
        for lane in &chunk.lanes {
            let ends = lane.iter().skip(1).map(|change| change.0).chain([until]);
            for (&(since, deepest), end) in lane.iter().zip(ends) {
                if let Some(deepest) = deepest {
                    self.census.add(&chunk.chart, deepest, since.max(chunk.from)..end);
                }
            }
        }
    }

    pub fn add_loss(&mut self, ticks: Range<Tick>) {
        if !ticks.is_empty() {
            let lost = self.head.lost.get_or_insert(ticks.clone());
            *lost = lost.start.min(ticks.start)..lost.end.max(ticks.end);
        }
    }

    /// Takes back what was recorded of `agent` on `ticks`.
    pub fn add_untracked(&mut self, agent: AgentId, ticks: Range<Tick>) {
        if self.catalog.reported < Some((ticks.start, agent)) {
            self.catalog.reported = Some((ticks.start, agent));
            self.shared.report(Problem::Untracked { agent, since: ticks.start });
        }
        if !ticks.is_empty() {
            self.head.untracked.push((agent.0, ticks));
        }
    }

    /// Follows the agent's chunks.
    pub fn add_agent(&mut self, agent: AgentId, ticks: Range<Tick>) {
        match self.head.present.last_mut() {
            Some(run) if run.0.end == agent.0 && run.1 == ticks => run.0.end += 1,
            _ => self.head.present.push((agent.0..agent.0 + 1, ticks)),
        }
        self.group_start.get_or_insert(agent);
        self.group_size += 1;
        if self.group_size == GROUP || self.group.len() >= FULL_GROUP {
            self.close_group();
        }
    }

    fn close_group(&mut self) {
        let Some(first) = self.group_start.take() else { return };
        match frame::pack(&self.group) {
            Ok(piece) => {
                self.head.groups.push((first.0, piece.len() as u32));
                self.packed_groups.extend(piece);
            }
            Err(error) => self.failure = Some(error),
        }
        self.group.clear();
        self.group_size = 0;
    }

    pub fn finish(mut self) -> io::Result<(BlockHead, Vec<u8>)> {
        self.close_group();
        self.failure.take().map_or(Ok(()), Err)?;
        let mut body = frame::pack(&self.census.to_bytes(&self.head.ticks))?;
        self.head.census = body.len() as u32;
        body.extend(self.packed_groups);
        let frame = frame::frame(kind::BLOCK, &self.head, &body)?;
        Ok((self.head, frame))
    }
}
