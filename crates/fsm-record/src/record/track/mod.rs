//! The game's side of one agent. All that it does on the game's thread is append words.

mod mute;
mod observe;
mod push;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use fsm_core::Scalar;
use smallvec::SmallVec;

use super::feed::{Consumer, Producer, feed};
use super::shared::Shared;
use super::word::{Tag, word};
use super::worker::Message;
use crate::{AgentId, ChartId, Kind, LAST_TICK, Tick, lock};
use mute::{Muted, Shown};

/// No tick. A track that holds it looks around before it goes on.
const STALE: Tick = LAST_TICK + 1;

/// The most bytes that are kept of a shown text or name.
const MAX_TEXT_LENGTH: usize = 4096;

/// The id of no program, so that one comparison finds both reasons for a snapshot.
const NEEDS_SNAPSHOT: u64 = u64::MAX;

/// One agent's way into a recording: the [`Observer`](fsm_core::Observer) to give to every call of its machine.
///
/// The agent appears when its track is first used, and goes when the track is dropped. The machine
/// may have been running for a while by then. A track can be sent to any thread.
pub struct Track {
    feed: Producer,
    pub(super) shared: Arc<Shared>,
    now: Tick,
    /// The first tick of the block that it last wrote in.
    block: Tick,
    /// While the recorder has no room, the true feed waits here, and nobody reads `feed`.
    muted: Option<Box<Muted>>,
    /// The `program_id` of the machine in its latest snapshot, or [`NEEDS_SNAPSHOT`].
    snapshot_program: u64,
    /// The next call should find the machine as the last one left it.
    knows_machine: bool,
    is_replaced: bool,
    /// As the last call left them. Empty if that is not known.
    vars: SmallVec<[u64; 4]>,
    /// Each shown value's name, and that name in short.
    shown: Vec<(u64, Box<str>)>,
    sender: Option<AgentId>,
    chart: ChartId,
    /// That of the machine which was last called.
    program_id: u64,
    id: AgentId,
}

impl Track {
    pub(super) fn new(id: AgentId, chart: ChartId, shared: Arc<Shared>) -> Self {
        let (feed, consumer) = feed(lock(&shared.published).take());
        let mut track = Self {
            feed,
            shared,
            now: STALE,
            block: STALE,
            muted: None,
            snapshot_program: NEEDS_SNAPSHOT,
            knows_machine: false,
            is_replaced: false,
            vars: SmallVec::new(),
            shown: Vec::new(),
            sender: None,
            program_id: 0,
            chart,
            id,
        };
        if track.shared.backlog.is_overrun() {
            track.mute(Some(consumer));
        } else {
            track.join(consumer);
        }
        track
    }

    fn join(&self, feed: Consumer) {
        self.shared.backlog.add_track();
        self.shared.send(Message::Join(self.id, self.chart, feed));
    }

    /// Names the agent for people. The first name stays.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        let feed = self.muted.as_ref().map_or(&self.feed, |muted| &muted.feed);
        feed.set_name(clipped(name).to_owned());
        self
    }

    /// The agent's number in the recording.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Names the sender of the next event: `guard.send_with(Alarm, host, track.sent_by(caller))`.
    pub fn sent_by(&mut self, sender: AgentId) -> &mut Self {
        self.sender = Some(sender);
        self
    }

    /// Notes a value of the game's, which holds until it is shown again. `x` and `y` place the agent.
    #[inline]
    pub fn show(&mut self, name: &str, value: impl Scalar) {
        if let Some(variant) = value.shared_name() {
            return self.show_text(name, variant);
        }
        let value = value.to_value();
        self.show_bits(name, Kind::Value(value.ty()), value.to_bits());
    }

    /// As [`show`](Self::show), for a number that an `i32` or `f32` cannot hold.
    pub fn show_number(&mut self, name: &str, number: f64) {
        self.show_bits(name, Kind::Number, number.to_bits());
    }

    /// As [`show`](Self::show), for text. Its first 4,096 bytes are kept.
    pub fn show_text(&mut self, name: &str, text: &str) {
        self.show_bytes(name, clipped(text).as_bytes());
    }

    pub(crate) fn show_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.keep_time();
        let index = self.index_of(name);
        if self.muted.is_some() {
            return self.show_later(index, Shown::Text(bytes.into()));
        }
        self.push_bytes(Tag::ShownText, index, bytes);
        self.feed.publish();
    }

    pub(crate) fn add_drawing(&mut self, name: &str, bytes: &[u8]) {
        self.keep_time();
        let index = self.index_of(name);
        self.push_bytes(Tag::Drawn, index, bytes);
        self.feed.publish();
    }

    /// Says that the next call is to another machine of the same chart, such as a loaded save or a
    /// clone that the game has rolled back to.
    pub fn machine_replaced(&mut self) {
        self.is_replaced = true;
        self.forget_machine();
    }

    /// Says that the next call is to a machine of the chart `source`. An interpreted or hot-reloaded
    /// machine says so itself.
    pub fn chart_replaced(&mut self, source: &str) {
        self.chart = self.shared.chart_id(source);
        self.machine_replaced();
    }

    /// Gives the active leaves outright, for an agent with no machine, such as one from a log.
    /// [`Observer::fired`](fsm_core::Observer::fired) can name the row that led there.
    #[cfg(feature = "read")]
    pub fn set_states(&mut self, leaves: &[fsm_core::StateId]) {
        self.shared.describe(self.chart, |source| {
            let chart = fsm_chart::analyze(source).into_chart();
            chart.map(|chart| chart.symbols()).map_err(|errors| errors.to_string())
        });
        self.keep_time();
        self.push_all([word(Tag::Chart, 0), self.chart.0]);
        self.push_states(Tag::Seen, leaves);
        self.feed.publish();
    }

    /// Gives a shown value its place among the columns, before it has any value.
    #[cfg(feature = "logs")]
    pub(crate) fn declare(&mut self, name: &str) {
        self.keep_time();
        self.index_of(name);
    }

    /// Notes the rows that led to the states just [set](Self::set_states).
    #[cfg(feature = "logs")]
    pub(crate) fn came_by(&mut self, rows: &[fsm_core::RowId]) {
        rows.iter().for_each(|row| self.push(word(Tag::Fired, row.index())));
        self.feed.publish();
    }

    fn forget_machine(&mut self) {
        self.vars.clear();
        self.snapshot_program = NEEDS_SNAPSHOT;
        self.knows_machine = false;
    }

    #[inline]
    fn show_bits(&mut self, name: &str, kind: Kind, bits: u64) {
        self.keep_time();
        let index = self.index_of(name);
        if self.muted.is_some() {
            return self.show_later(index, Shown::Bits(kind, bits));
        }
        self.push_bits(Tag::Shown, index, kind, bits);
        self.feed.publish();
    }

    /// A name of up to seven bytes is compared as one number, which for a literal is a constant.
    #[inline]
    fn index_of(&mut self, name: &str) -> usize {
        let start = name.bytes().take(7);
        let short =
            start.fold(name.len().min(8) as u64, |short, byte| short << 8 | u64::from(byte));
        let is_it = |it: &(u64, Box<str>)| it.0 == short && (name.len() < 8 || *it.1 == *name);
        self.shown.iter().position(is_it).unwrap_or_else(|| self.add_name(short, name))
    }

    #[cold]
    fn add_name(&mut self, short: u64, name: &str) -> usize {
        self.push_bytes(Tag::Name, self.shown.len(), clipped(name).as_bytes());
        self.shown.push((short, name.into()));
        self.shown.len() - 1
    }

    #[inline]
    fn keep_time(&mut self) {
        let now = self.shared.now.load(Acquire);
        if now == self.now {
            return;
        }
        let is_next = self.is_next(now);
        self.now = now;
        match is_next {
            true => self.push(word(Tag::Next, 0)),
            false => self.look_around(now),
        }
    }

    #[inline]
    fn is_next(&self, now: Tick) -> bool {
        now == self.now + 1 && self.block == self.shared.block.load(Relaxed)
    }

    /// Between two calls, notices a new block, and whether there is room to go on.
    #[cold]
    fn look_around(&mut self, now: Tick) {
        self.push_clock(now);
        let block = self.shared.block.load(Relaxed);
        let is_new_block = std::mem::replace(&mut self.block, block) != block;
        if is_new_block {
            self.snapshot_program = NEEDS_SNAPSHOT;
        }
        self.check_room(now, is_new_block);
    }
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_LENGTH)]
}

impl Drop for Track {
    fn drop(&mut self) {
        match self.muted.take() {
            Some(muted) if muted.unsent.is_some() => return,
            Some(muted) => self.feed = muted.feed,
            None => {}
        }
        if self.block != STALE {
            self.push_clock(self.shared.now.load(Acquire));
        }
        self.push(word(Tag::Gone, 0));
        self.shared.backlog.drop_track();
        self.feed.publish();
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Track").field("id", &self.id).finish_non_exhaustive()
    }
}
