//! What a track tells the recorder's thread, as 64-bit words. None of this is stored.
//!
//! From the lowest bit, a word has a tag of 5 bits, a kind of 3, an index of 24 and a number of 32.

use fsm_chart::{Type, Value};

use super::feed::Words;
use crate::format::bytes::{kind_code, kind_of};
use crate::{Kind, Tick};

macro_rules! tags {
    ($($(#[$doc:meta])* $tag:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Tag { $($(#[$doc])* $tag),* }

        const TAGS: &[Tag] = &[$(Tag::$tag),*];
    };
}

tags! {
    /// The tick of all that follows.
    Clock,
    /// Nothing is kept from here on.
    Lost,
    Resumed,
    Gone,
    /// The chart of all that follows.
    Chart,
    /// Bytes follow.
    Snapshot,
    Replaced,
    /// The name of the shown value at an index. Bytes follow.
    Name,
    Shown,
    /// Bytes follow.
    ShownText,
    /// A variable, as a call found it.
    Written,
    /// A variable, as a call left it.
    Changed,
    /// An argument, or part of a payload, for the next word that has them.
    Arg,
    Sender,
    Start,
    Tick,
    Send,
    Stop,
    Called,
    Answered,
    Fired,
    Entered,
    Exited,
    Dropped,
    /// The row follows.
    Fault,
    /// The states follow.
    Seen,
}

/// The kind of a value whose number is its kind's code, and whose bits follow.
const WIDE: u64 = 7;

#[inline]
pub fn word(tag: Tag, index: usize, number: u32) -> u64 {
    tag as u64 | (index as u64 & 0xff_ffff) << 8 | u64::from(number) << 32
}

#[inline]
pub fn clock(tick: Tick) -> u64 {
    Tag::Clock as u64 | tick << 8
}

/// One word, and a second if 32 bits are too few.
#[inline]
pub fn valued(tag: Tag, index: usize, kind: Kind, bits: u64) -> (u64, Option<u64>) {
    match kind {
        Kind::Value(Type::Bool | Type::I32 | Type::F32) => {
            (word(tag, index, bits as u32) | kind_code(kind) << 5, None)
        }
        _ => (word(tag, index, kind_code(kind) as u32) | WIDE << 5, Some(bits)),
    }
}

/// Eight bytes to a word.
pub fn packed(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.chunks(8).map(|chunk| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
}

#[derive(Clone, Copy)]
pub struct Word(pub u64);

impl Word {
    #[inline]
    pub fn tag(self) -> Option<Tag> {
        TAGS.get((self.0 & 0x1f) as usize).copied()
    }

    pub fn index(self) -> usize {
        (self.0 >> 8 & 0xff_ffff) as usize
    }

    pub fn number(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn tick(self) -> Tick {
        self.0 >> 8
    }

    #[inline]
    pub fn bits(self, rest: &mut Words) -> Option<(Kind, u64)> {
        match self.0 >> 5 & 7 {
            WIDE => Some((kind_of(self.number().into())?, rest.next()?)),
            code => match kind_of(code)? {
                kind @ Kind::Value(Type::I32) => Some((kind, self.number() as i32 as u64)),
                kind => Some((kind, self.number().into())),
            },
        }
    }

    #[inline]
    pub fn value(self, rest: &mut Words) -> Option<Value> {
        let (Kind::Value(ty), bits) = self.bits(rest)? else { return None };
        Some(Value::from_bits(ty, bits))
    }

    pub fn bytes(self, rest: &mut Words) -> Vec<u8> {
        let length = self.number() as usize;
        rest.take(length.div_ceil(8)).flat_map(u64::to_le_bytes).take(length).collect()
    }
}
