//! Putting a track's words on its feed.

use fsm_core::{StateId, Type, Value};

use super::{STALE, Track};
use crate::record::word::{self, Tag, word};
use crate::{Kind, Tick};

impl Track {
    #[inline]
    pub(super) fn push(&mut self, word: u32) {
        if !self.feed.try_push(word) {
            self.push_on_new_page(word);
        }
    }

    #[inline]
    pub(super) fn push_all(&mut self, words: impl IntoIterator<Item = u32>) {
        words.into_iter().for_each(|word| self.push(word));
    }

    pub(super) fn push_clock(&mut self, tick: Tick) {
        self.push(word(Tag::Clock, 0));
        self.push_all(word::long(tick));
    }

    #[cold]
    fn push_on_new_page(&mut self, word: u32) {
        self.feed.push_on_new_page(word);
        if self.muted.is_some() {
            return;
        }
        self.shared.backlog.add_pages(1);
        if self.shared.backlog.is_overrun() {
            self.now = STALE;
        }
    }

    #[inline(always)]
    pub(super) fn push_bits(&mut self, tag: Tag, index: usize, kind: Kind, bits: u64) {
        match word::small(tag, index, kind, bits) {
            Some(word) => self.push(word),
            None if kind == Kind::Value(Type::F32) => self.push_all(word::float(tag, index, bits)),
            None => self.push_any(tag, index, kind, bits),
        }
    }

    #[inline(never)]
    fn push_any(&mut self, tag: Tag, index: usize, kind: Kind, bits: u64) {
        self.push_all(word::any(tag, index, kind, bits));
    }

    #[inline(always)]
    pub(super) fn push_value(&mut self, tag: Tag, index: usize, value: Value) {
        self.push_bits(tag, index, Kind::Value(value.ty()), value.to_bits());
    }

    #[inline(always)]
    pub(super) fn push_args(&mut self, args: &[Value]) {
        for &arg in args {
            self.push_value(Tag::Arg, 0, arg);
        }
    }

    pub(super) fn push_states(&mut self, tag: Tag, states: &[StateId]) {
        self.push(word(tag, states.len()));
        self.push_all(states.iter().map(|state| state.0.into()));
    }

    pub(super) fn push_bytes(&mut self, tag: Tag, index: usize, bytes: &[u8]) {
        self.push(word(tag, index));
        self.push_all(word::packed(bytes));
    }
}
