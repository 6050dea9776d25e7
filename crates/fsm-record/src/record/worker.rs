//! What does all the packing and writing: on a thread of its own, where there are threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::agent_state::AgentState;
use super::backlog::TimedWriter;
use super::block::{BlockBuilder, Catalog};
use super::feed::Consumer;
use super::shared::{Problem, Shared};
use crate::format::index::{BlockHead, Definitions, Metadata};
use crate::format::output::Output;
use crate::{AgentId, ChartId, Tick};

/// A block that has lasted this long ends at the next tick.
const MAX_BLOCK_TICKS: Duration = Duration::from_secs(2);

/// If that tick does not come within this, the game has paused or hung, and a draft is written.
const TICK_TIMEOUT: Duration = Duration::from_secs(1);

/// Until there is a block, drafts are written from this age on, at each doubling of it.
const FIRST_DRAFT: Duration = Duration::from_millis(50);

pub enum Message {
    Join(AgentId, ChartId, Consumer),
    /// Seal the ticks before `until`. From `lost_since` on, some agent is missing from them.
    Seal {
        until: Tick,
        lost_since: Tick,
    },
    /// Answer, now that all earlier messages are dealt with.
    Ping(Sender<()>),
    /// Send what is kept, from the first tick up to and with the second.
    Copy(Tick, Tick, Sender<RetainedBlocks>),
    /// Send what is kept from this tick on. A reader that will ask again gets no draft while
    /// blocks wait to be sealed, so that it does not hold the game up.
    Poll(Tick, Sender<RetainedBlocks>),
    /// Write all up to and with this tick.
    Flush(Tick, Sender<Result<(), Problem>>),
    /// If it writes as it goes, keep this many bytes of blocks from now on.
    Keep(usize),
    Finish(Sender<()>),
}

/// The latest part of a run, in memory.
#[derive(Clone, Default)]
pub struct RetainedBlocks {
    pub definitions: Arc<Definitions>,
    /// Each frame with its first tick.
    pub blocks: VecDeque<(Tick, Arc<[u8]>)>,
}

pub struct Worker {
    shared: Arc<Shared>,
    agents: BTreeMap<AgentId, (Consumer, AgentState)>,
    catalog: Catalog,
    /// The first tick that is in no sealed block.
    sealed: Tick,
    /// The tick, and the words that were waiting, at the last draft that was written.
    drafted: Option<(Tick, u64)>,
    output: Option<Output<TimedWriter>>,
    kept: RetainedBlocks,
    kept_bytes: usize,
    room_to_keep: usize,
}

impl Worker {
    pub fn new(
        shared: Arc<Shared>,
        about: Metadata,
        out: Option<TimedWriter>,
        room_to_keep: usize,
    ) -> Self {
        let sealed = about.first_tick;
        let mut catalog = Catalog::default();
        catalog.fresh.about = Some(about);
        Self {
            shared,
            agents: BTreeMap::new(),
            catalog,
            sealed,
            drafted: None,
            output: out.map(Output::new),
            kept: RetainedBlocks::default(),
            kept_bytes: 0,
            room_to_keep,
        }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        self.define();
        let started = Instant::now();
        let first_tick = self.sealed;
        let mut due = started + FIRST_DRAFT;
        loop {
            if self.output.is_some() && Instant::now() >= due {
                let is_young = self.sealed == first_tick && started.elapsed() < MAX_BLOCK_TICKS;
                if is_young || self.shared.is_block_due.swap(true, Relaxed) {
                    self.write_draft();
                }
                due = Instant::now() + started.elapsed().min(TICK_TIMEOUT);
            }
            let message = match self.output {
                Some(_) => messages.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => messages.recv().map_err(Into::into),
            };
            match message {
                Ok(message) => {
                    if matches!(message, Message::Seal { .. }) {
                        due = Instant::now() + MAX_BLOCK_TICKS;
                    }
                    let Some(going_on) = self.take(message) else { return };
                    self = going_on;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.finish(),
            }
        }
    }

    /// `None` once it has finished.
    pub fn take(mut self, message: Message) -> Option<Self> {
        match message {
            Message::Join(agent, chart, feed) => {
                _ = self.agents.insert(agent, (feed, AgentState::new(chart)));
            }
            Message::Seal { until, lost_since } => self.seal(until, lost_since),
            Message::Keep(bytes) if self.output.is_some() => self.room_to_keep = bytes,
            Message::Keep(_) => {}
            Message::Ping(reply) => _ = reply.send(()),
            Message::Copy(from, to, reply) => _ = reply.send(self.copy(from, Some(to))),
            Message::Poll(from, reply) => _ = reply.send(self.copy(from, self.caught_up())),
            Message::Flush(last, reply) => _ = reply.send(self.flush(last)),
            Message::Finish(reply) => {
                self.finish();
                _ = reply.send(());
                return None;
            }
        }
        Some(self)
    }

    fn finish(mut self) {
        self.seal(self.shared.now.load(Acquire) + 1, self.shared.lost_since.load(Relaxed));
        if let Some(Err(error)) = self.output.map(Output::finish) {
            self.shared.report(error);
        }
    }

    fn seal(&mut self, until: Tick, lost_since: Tick) {
        let mut block = BlockBuilder::new(self.sealed..until, &mut self.catalog, &self.shared);
        block.add_loss(lost_since.max(self.sealed)..until);
        self.agents.retain(|&agent, (feed, state)| {
            let count = state.follow((agent, feed.name()), feed.words(), &mut block);
            self.shared.backlog.free(feed.take(count), state.is_gone);
            !state.is_gone
        });
        let block = block.finish().map_err(|error| self.shared.report(error));
        self.sealed = until;
        self.define();
        let Ok((head, frame)) = block else { return };
        _ = self.write(&head, &frame);
        self.kept_bytes += frame.len();
        self.kept.blocks.push_back((head.ticks.start, frame.into()));
        while self.kept_bytes > self.room_to_keep
            && let Some((_, oldest)) = self.kept.blocks.pop_front()
        {
            self.kept_bytes -= oldest.len();
        }
    }

    /// The block under way as far as `last`, with nothing taken. The sealed block will replace it.
    fn draft(&mut self, last: Tick) -> Option<(BlockHead, Vec<u8>)> {
        let ticks = Some(self.sealed..last + 1).filter(|ticks| !ticks.is_empty())?;
        let mut block = BlockBuilder::new(ticks, &mut self.catalog, &self.shared);
        block.add_loss(self.shared.lost_since.load(Relaxed).max(self.sealed)..last + 1);
        for (&agent, (feed, state)) in &self.agents {
            state.clone().follow((agent, feed.name()), feed.words(), &mut block);
        }
        let block = block.finish().map_err(|error| self.shared.report(error));
        self.define();
        block.ok()
    }

    /// The tick under way, unless a block has been cut and is on its way.
    fn caught_up(&self) -> Option<Tick> {
        let now = self.shared.now.load(Acquire);
        (self.shared.block.load(Relaxed) == self.sealed).then_some(now)
    }

    fn write_draft(&mut self) {
        let Some(now) = self.caught_up() else { return };
        let progress = Some((now, self.agents.values().map(|agent| agent.0.words().left).sum()));
        if std::mem::replace(&mut self.drafted, progress) != progress {
            _ = self.flush(now);
        }
    }

    fn flush(&mut self, last: Tick) -> Result<(), Problem> {
        self.draft(last).map_or(Ok(()), |(head, frame)| self.write(&head, &frame))
    }

    fn copy(&mut self, from: Tick, to: Option<Tick>) -> RetainedBlocks {
        let draft = to.and_then(|to| self.draft(to));
        let draft = draft.map(|(head, frame)| (head.ticks.start, frame.into()));
        let sealed = self.kept.blocks.range(self.kept.blocks.partition_point(|it| it.0 < from)..);
        RetainedBlocks {
            definitions: self.kept.definitions.clone(),
            blocks: sealed.cloned().chain(draft).collect(),
        }
    }

    pub fn define(&mut self) {
        let fresh = std::mem::take(&mut self.catalog.fresh);
        if fresh.is_empty() {
            return;
        }
        if let Some(Err(error)) = self.output.as_mut().map(|output| output.define(&fresh)) {
            self.shared.report(error);
        }
        Arc::make_mut(&mut self.kept.definitions).extend(fresh);
    }

    /// An error has been reported already.
    fn write(&mut self, head: &BlockHead, frame: &[u8]) -> Result<(), Problem> {
        let written = self.output.as_mut().map_or(Ok(()), |output| output.block(head, frame));
        written.map_err(Problem::from).inspect_err(|problem| self.shared.report(problem.clone()))
    }
}
