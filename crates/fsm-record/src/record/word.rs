//! What a track tells the recorder's thread, as 32-bit words. None of this is stored.
//!
//! A word has a tag in its lowest 5 bits and a number above them. What a tick costs the game is mostly
//! the memory that its words fill, so the usual things take one word each.

use fsm_core::{EventId, Type, Value};

use super::feed::Words;
use crate::Kind;
use crate::format::bytes::{kind_code, kind_of};

macro_rules! tags {
    ($($(#[$doc:meta])* $tag:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Tag { $($(#[$doc])* $tag),* }

        const TAGS: &[Tag] = &[$(Tag::$tag),*];
    };
}

tags! {
    /// The tick of all that comes after it follows, as a long number.
    Clock,
    /// As `Clock`, for the tick after the last one given.
    Next,
    /// `Next` and `Tick`.
    NextTick,
    /// Nothing is kept from here on.
    Lost,
    Resumed,
    Gone,
    /// The chart of all that comes after it follows.
    Chart,
    /// The number is 1 if the machine should be as the last call left it. Bytes follow.
    Snapshot,
    Replaced,
    /// The name of the shown value at an index. Bytes follow.
    Name,
    Shown,
    /// Bytes follow.
    ShownText,
/// Bytes follow, to add to those of this tick.
Drawn,
    /// A variable, as a call found it.
    Written,
    /// A variable, as a call left it.
    Changed,
    /// An argument, or part of a payload, for the next word that has them.
    Arg,
    /// The agent follows.
    Sender,
    Start,
    Tick,
    /// The ticks follow.
    Advance,
    Send,
    Stop,
    /// The states follow.
    Leave,
    Called,
    Answered,
    Fired,
    Entered,
    Exited,
    Dropped,
    /// The row follows, counted from 1 or 0 for none, and then the kind.
    Fault,
    /// The states follow.
    Seen,
}

const TAG_BITS: u32 = 5;

/// The number of a word that tells of a value has one of these forms in its lowest two bits.
mod form {
    /// The index and the value fit in the word.
    pub const BOOL: u32 = 0;
    pub const SMALL_I32: u32 = 1;
    /// The word has the index, and the bits follow.
    pub const F32: u32 = 2;
    /// The word has the index. The kind's code follows, and then the bits as a long number.
    pub const ANY: u32 = 3;
}

const INDEX_SHIFT: u32 = TAG_BITS + 2;
const SMALL_INDEX_BITS: u32 = 7;
const SMALL_VALUE_SHIFT: u32 = INDEX_SHIFT + SMALL_INDEX_BITS;

/// `number` has at most 27 bits, which is more than a chart has of anything.
#[inline]
pub fn word(tag: Tag, number: usize) -> u32 {
    tag as u32 | (number as u32) << TAG_BITS
}

/// Events count from 2, so that [`EventId::FAILED`] and [`EventId::UNDECLARED`] fit as 0 and 1.
#[inline]
pub fn of_event(tag: Tag, event: EventId) -> u32 {
    word(tag, event.0.wrapping_add(2) as usize)
}

pub fn long(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// A value as one word, if it fits.
#[inline]
pub fn small(tag: Tag, index: usize, kind: Kind, bits: u64) -> Option<u32> {
    let form = match kind {
        Kind::Value(Type::Bool) => form::BOOL,
        Kind::Value(Type::I32) => form::SMALL_I32,
        _ => return None,
    };
    let value = (bits as i32) << SMALL_VALUE_SHIFT;
    let fits = index < 1 << SMALL_INDEX_BITS && value >> SMALL_VALUE_SHIFT == bits as i32;
    fits.then_some(head(tag, form, index) | value as u32)
}

#[inline]
pub fn float(tag: Tag, index: usize, bits: u64) -> [u32; 2] {
    [head(tag, form::F32, index), bits as u32]
}

pub fn any(tag: Tag, index: usize, kind: Kind, bits: u64) -> [u32; 4] {
    let [low, high] = long(bits);
    [head(tag, form::ANY, index), kind_code(kind) as u32, low, high]
}

#[inline]
fn head(tag: Tag, form: u32, index: usize) -> u32 {
    tag as u32 | form << TAG_BITS | (index as u32) << INDEX_SHIFT
}

/// Their length, and then four to a word.
pub fn packed(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let pack = |chunk: &[u8]| chunk.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
    [bytes.len() as u32].into_iter().chain(bytes.chunks(4).map(pack))
}

#[derive(Clone, Copy)]
pub struct Word(pub u32);

impl Word {
    #[inline]
    pub fn tag(self) -> Option<Tag> {
        TAGS.get((self.0 % (1 << TAG_BITS)) as usize).copied()
    }

    pub fn number(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    pub fn event(self) -> EventId {
        EventId((self.number() as u32).wrapping_sub(2))
    }

    /// The index, kind and bits of the value that it tells of.
    #[inline(always)]
    pub fn bits(self, rest: &mut Words) -> Option<(usize, Kind, u64)> {
        let index = (self.0 >> INDEX_SHIFT) as usize;
        let small = |ty| {
            let value = self.0 as i32 >> SMALL_VALUE_SHIFT;
            (index % (1 << SMALL_INDEX_BITS), Kind::Value(ty), value as u64)
        };
        Some(match self.number() as u32 & 3 {
            form::BOOL => small(Type::Bool),
            form::SMALL_I32 => small(Type::I32),
            form::F32 => (index, Kind::Value(Type::F32), rest.next()?.into()),
            _ => (index, kind_of(rest.next()?.into())?, rest.long()?),
        })
    }

    #[inline(always)]
    pub fn value(self, rest: &mut Words) -> Option<(usize, Value)> {
        let (index, Kind::Value(ty), bits) = self.bits(rest)? else { return None };
        Some((index, Value::from_bits(ty, bits)))
    }
}

impl Words<'_> {
    pub fn long(&mut self) -> Option<u64> {
        Some(u64::from(self.next()?) | u64::from(self.next()?) << 32)
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let length = self.next().unwrap_or(0) as usize;
        self.take(length.div_ceil(4)).flat_map(u32::to_le_bytes).take(length).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::feed::feed;
    use super::*;

    #[test]
    fn a_value_is_read_back_on_either_side_of_what_fits_in_one_word() {
        let kind = Kind::Value(Type::I32);
        for index in [0, 127, 128, 1 << 24] {
            for value in [0, -1, 131_071, 131_072, -131_072, -131_073, i32::MIN, i32::MAX] {
                let bits = Value::I32(value).to_bits();
                let one = small(Tag::Shown, index, kind, bits);
                assert_eq!(one.is_some(), index < 128 && (-131_072..131_072).contains(&value));

                let (mut producer, consumer) = feed(Default::default());
                let all = one.map_or(any(Tag::Shown, index, kind, bits).to_vec(), |one| vec![one]);
                assert!(all.into_iter().all(|word| producer.try_push(word)));
                producer.publish();
                let mut words = consumer.words();
                let read = Word(words.next().unwrap()).bits(&mut words);
                assert_eq!((read, words.left), (Some((index, kind, bits)), 0));
            }
        }
    }
}
