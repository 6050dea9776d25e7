//! The game's side of one agent. All that it does on the game's thread is append words.

mod observe;
mod push;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use fsm_core::interpreter::Chart;
use fsm_core::{Scalar, StateId};

use super::feed::{Producer, feed};
use super::shared::Shared;
use super::word::{Tag, word};
use crate::{AgentId, ChartId, Kind, LAST_TICK, Tick};

/// No tick. A track that holds it looks around before it goes on.
const STALE: Tick = LAST_TICK + 1;

/// The most bytes that are kept of a shown text or name.
const LONGEST_TEXT: usize = 4096;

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
    /// While the recorder is too far behind, the true feed waits here, and nobody reads `feed`.
    muted: Option<Box<Producer>>,
    needs_snapshot: bool,
    is_replaced: bool,
    /// As the last call left them. Empty if that is not known.
    vars: Vec<u64>,
    /// Each shown value's name, and that name in short.
    shown: Vec<(u64, Box<str>)>,
    sender: Option<AgentId>,
    chart: ChartId,
    /// The chart that an interpreter last told of.
    interpreted: Option<Arc<Chart>>,
    id: AgentId,
}

impl Track {
    pub(super) fn new(id: AgentId, chart: ChartId, feed: Producer, shared: Arc<Shared>) -> Self {
        shared.tracks.fetch_add(1, Relaxed);
        Self {
            feed,
            shared,
            now: STALE,
            block: STALE,
            muted: None,
            needs_snapshot: true,
            is_replaced: false,
            vars: Vec::new(),
            shown: Vec::new(),
            sender: None,
            interpreted: None,
            chart,
            id,
        }
    }

    /// Names the agent for people. The first name stays.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        self.muted.as_deref().unwrap_or(&self.feed).set_name(clipped(name).to_owned());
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
        let value = value.to_value();
        self.show_bits(name, Kind::Value(value.ty()), value.to_bits());
    }

    /// As [`show`](Self::show), for a number that an `i32` or `f32` cannot hold.
    pub fn show_number(&mut self, name: &str, number: f64) {
        self.show_bits(name, Kind::Number, number.to_bits());
    }

    /// As [`show`](Self::show), for text. Its first 4,096 bytes are kept.
    pub fn show_text(&mut self, name: &str, text: &str) {
        self.keep_time();
        let index = self.index_of(name);
        self.push_bytes(Tag::ShownText, index, clipped(text).as_bytes());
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
        (self.chart, self.interpreted) = (self.shared.chart_id(source), None);
        self.machine_replaced();
    }

    /// Gives the active leaves outright, for an agent with no machine, such as one from a log.
    /// [`Observer::fired`](fsm_core::Observer::fired) can name the row that led there.
    pub fn set_states(&mut self, leaves: &[StateId]) {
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
        self.needs_snapshot = true;
    }

    #[inline]
    fn show_bits(&mut self, name: &str, kind: Kind, bits: u64) {
        self.keep_time();
        let index = self.index_of(name);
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
        self.needs_snapshot |= is_new_block;
        if self.muted.is_none() && self.shared.is_overrun() {
            self.push(word(Tag::Lost, 0));
            self.feed.publish();
            self.muted = Some(Box::new(std::mem::replace(&mut self.feed, feed().0)));
            self.shared.has_lost.store(true, Relaxed);
        } else if self.muted.is_some() && is_new_block && self.shared.has_recovered() {
            self.unmute();
            self.shown.clear();
            self.forget_machine();
            self.push_clock(now);
            self.push(word(Tag::Resumed, 0));
        }
    }

    fn unmute(&mut self) {
        if let Some(feed) = self.muted.take() {
            self.feed = *feed;
        }
    }
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_TEXT)]
}

impl Drop for Track {
    fn drop(&mut self) {
        self.unmute();
        if self.block != STALE {
            self.push_clock(self.shared.now.load(Acquire));
        }
        self.push(word(Tag::Gone, 0));
        self.shared.tracks.fetch_sub(1, Relaxed);
        self.feed.publish();
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Track").field("id", &self.id).finish_non_exhaustive()
    }
}
