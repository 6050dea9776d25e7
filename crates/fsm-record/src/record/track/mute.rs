//! What a track does while the recorder has no room: it keeps nothing but its shown values.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use super::Track;
use crate::record::feed::{Consumer, Producer, feed};
use crate::record::word::{Tag, word};
use crate::{Kind, Tick};

/// Meanwhile the track writes to a feed that nobody reads.
pub struct Muted {
    pub feed: Producer,
    /// The other end of `feed`, if the track has been muted from the start. The recorder does not
    /// know of such a track, so it leaves nothing behind if it is dropped.
    pub unsent: Option<Consumer>,
    /// The last of each value that has been shown since.
    shown: Vec<Option<Shown>>,
}

#[derive(Clone)]
pub enum Shown {
    Bits(Kind, u64),
    Text(Box<[u8]>),
}

impl Track {
    pub(super) fn mute(&mut self, unsent: Option<Consumer>) {
        let feed = mem::replace(&mut self.feed, feed(Default::default()).0);
        self.muted = Some(Box::new(Muted { feed, unsent, shown: Vec::new() }));
    }

    /// Between two calls, stops if there is no room to go on, and goes on if there is room again.
    pub(super) fn check_room(&mut self, now: Tick, is_new_block: bool) {
        let backlog = &self.shared.backlog;
        if self.muted.is_none() && backlog.is_overrun() {
            self.push(word(Tag::Lost, 0));
            self.feed.publish();
            self.mute(None);
        } else if let Some(muted) = self.muted.take_if(|_| is_new_block && backlog.has_room()) {
            self.resume(*muted, now);
        }
        if let Some(muted) = &self.muted {
            self.shared.has_lost.store(true, Relaxed);
            if muted.unsent.is_some() {
                self.shared.lost_since.fetch_min(now, Relaxed);
            }
        }
    }

    #[cold]
    pub(super) fn show_later(&mut self, index: usize, value: Shown) {
        if let Some(muted) = &mut self.muted {
            muted.shown.resize(self.shown.len(), None);
            muted.shown[index] = Some(value);
        }
    }

    fn resume(&mut self, muted: Muted, now: Tick) {
        self.feed = muted.feed;
        self.forget_machine();
        self.push_clock(now);
        match muted.unsent {
            Some(feed) => self.join(feed),
            None => self.push(word(Tag::Resumed, 0)),
        }
        for (short, name) in mem::take(&mut self.shown) {
            self.add_name(short, &name);
        }
        for (index, value) in muted.shown.into_iter().enumerate() {
            match value {
                Some(Shown::Bits(kind, bits)) => self.push_bits(Tag::Shown, index, kind, bits),
                Some(Shown::Text(text)) => self.push_bytes(Tag::ShownText, index, &text),
                None => {}
            }
        }
    }
}
