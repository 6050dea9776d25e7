//! The ticks on which each agent is there. Millions of bullets may come and go, so an agent takes
//! about two bytes.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;

use serde::{Serialize, Serializer};

use super::bytes::{Encode, Reader};
use crate::Tick;

/// Agents whose numbers are packed together.
const CHUNK: u32 = 64;

type Life = Range<Tick>;

#[derive(Clone, Debug, Default)]
pub struct Lives {
    /// For each agent in turn: the length of its life, and how much later than the last it starts.
    chunks: BTreeMap<u32, Box<[u8]>>,
    len: usize,
}

impl Lives {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, agent: u32) -> Option<Life> {
        unpack(self.chunks.get(&(agent / CHUNK))?).nth((agent % CHUNK) as usize)?
    }

    /// By rising number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, Life)> + DoubleEndedIterator {
        let lives = self.chunks.iter().flat_map(|(chunk, bytes)| {
            let numbered = (chunk * CHUNK..=u32::MAX).zip(unpack(bytes));
            Vec::from_iter(numbered.filter_map(|(agent, life)| Some((agent, life?))))
        });
        ExactSize { items: lives, len: self.len }
    }

    /// Adds agents, and lengthens the lives of those that it has. It is quickest if they rise.
    pub fn extend(&mut self, lives: impl IntoIterator<Item = (u32, Life)>) {
        let mut lives = lives.into_iter().peekable();
        while let Some(chunk) = lives.peek().map(|(agent, _)| agent / CHUNK) {
            let bytes = self.chunks.entry(chunk).or_default();
            let mut known = Vec::from_iter(unpack(bytes));
            while let Some((agent, life)) = lives.next_if(|(agent, _)| agent / CHUNK == chunk) {
                let place = (agent % CHUNK) as usize;
                known.resize(known.len().max(place + 1), None);
                match &mut known[place] {
                    Some(known) => known.end = known.end.max(life.end),
                    None if life.is_empty() => {}
                    unknown => {
                        *unknown = Some(life);
                        self.len += 1;
                    }
                }
            }
            *bytes = pack(&known);
        }
    }
}

fn pack(lives: &[Option<Life>]) -> Box<[u8]> {
    let mut bytes = Vec::new();
    let mut start = 0;
    for life in lives {
        bytes.number(life.as_ref().map_or(0, |life| life.end - life.start));
        if let Some(life) = life {
            bytes.signed(life.start.wrapping_sub(start) as i64);
            start = life.start;
        }
    }
    bytes.as_slice().into()
}

fn unpack(bytes: &[u8]) -> impl Iterator<Item = Option<Life>> {
    let mut bytes = Reader(bytes);
    let mut start: Tick = 0;
    iter::from_fn(move || match bytes.number()? {
        0 => Some(None),
        length => {
            start = start.wrapping_add_signed(bytes.signed()?);
            Some(Some(start..start + length))
        }
    })
}

impl FromIterator<(u32, Life)> for Lives {
    fn from_iter<I: IntoIterator<Item = (u32, Life)>>(lives: I) -> Self {
        let mut all = Self::default();
        all.extend(lives);
        all
    }
}

impl Serialize for Lives {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

/// An iterator whose length is known from elsewhere.
struct ExactSize<I> {
    items: I,
    len: usize,
}

impl<I: Iterator> Iterator for ExactSize<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.items.next().inspect(|_| self.len -= 1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for ExactSize<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.items.next_back().inspect(|_| self.len -= 1)
    }
}

impl<I: Iterator> ExactSizeIterator for ExactSize<I> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_stored_as_a_map_and_reads_like_one() {
        let given = [(70, 9..12), (3, 5..6), (u32::MAX, 0..Tick::MAX), (64, 40..41), (3, 6..300)];
        let lives = Lives::from_iter(given.clone());
        let map = BTreeMap::from_iter(given.into_iter().chain([(3, 5..300)]));
        assert_eq!(postcard::to_stdvec(&lives).unwrap(), postcard::to_stdvec(&map).unwrap());
        assert!(lives.iter().rev().eq(map.clone().into_iter().rev()));
        assert!((0..200).all(|agent| lives.get(agent).as_ref() == map.get(&agent)));
    }
}
