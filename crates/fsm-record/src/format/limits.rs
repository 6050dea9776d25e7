//! What a file may unfold to. A few packed bytes can stand for megabytes, and each of those for a
//! larger value in memory. A part that is past a limit is read as damage.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

/// Items in any one list.
pub const MAX_LIST_LENGTH: usize = 1 << 20;

/// Stays, changes and entries of one agent in one block. A recorder ends a block at about half of it.
pub const MAX_IN_A_CHUNK: usize = 1 << 21;

/// Chunks in a group. It is 32 agents that change chart on 4,000 ticks of one block.
pub const MAX_CHUNKS: usize = 1 << 17;

/// Bytes of all groups of one block, unpacked.
pub const MAX_BLOCK_BYTES: usize = 512 << 20;

/// Bytes of all charts and names of shown values, each counted as at least [`MIN_DEFINITION`].
pub const ALL_DEFINITIONS: usize = 64 << 20;
pub const MIN_DEFINITION: usize = 4 << 10;

/// Bytes of a recording that comes through a pipe, and so is held whole.
pub const MAX_PIPED_BYTES: u64 = 1 << 30;

/// Reads a list of up to [`MAX_LIST_LENGTH`] items, or a map, which postcard stores as a list of pairs.
pub fn list<'de, D, C, T>(stored: D) -> Result<C, D::Error>
where
    D: Deserializer<'de>,
    C: FromIterator<T>,
    T: Deserialize<'de>,
{
    stored.deserialize_seq(List(PhantomData))
}

struct List<C, T>(PhantomData<(C, T)>);

impl<'de, C: FromIterator<T>, T: Deserialize<'de>> Visitor<'de> for List<C, T> {
    type Value = C;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at most {MAX_LIST_LENGTH} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<C, A::Error> {
        // Postcard gives no count if it is more than the bytes that are left.
        match items.size_hint() {
            Some(..=MAX_LIST_LENGTH) => {
                std::iter::from_fn(|| items.next_element().transpose()).collect()
            }
            count => Err(Error::invalid_length(count.unwrap_or(usize::MAX), &self)),
        }
    }
}
