//! Lists that are given all the room they will need at the start, so that stepping never allocates.

use std::ops::{Deref, DerefMut};
use std::vec::Vec;

use crate::{Signal, Value};

/// A `Vec` whose clones have as much room as it has.
#[derive(Debug)]
pub struct ReservedVec<T>(Vec<T>);

impl<T> ReservedVec<T> {
    pub fn new(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }
}

impl<T> Default for ReservedVec<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T: Clone> Clone for ReservedVec<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.capacity());
        clone.extend_from_slice(self);
        clone
    }
}

impl<T> Deref for ReservedVec<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for ReservedVec<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

/// Signals that wait their turn, with their payloads: earliest first, ties in the order they came.
#[derive(Clone, Debug)]
pub struct SignalQueue {
    /// When each is due, and how many of `values` are its own.
    heads: ReservedVec<(u64, Signal, usize)>,
    values: ReservedVec<Value>,
}

impl SignalQueue {
    pub fn new(capacity: usize, longest_payload: usize) -> Self {
        Self {
            heads: ReservedVec::new(capacity),
            values: ReservedVec::new(capacity * longest_payload),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    #[inline]
    pub fn is_due(&self, now: u64) -> bool {
        self.heads.first().is_some_and(|head| head.0 <= now)
    }

    pub fn next_deadline(&self) -> Option<u64> {
        self.heads.first().map(|head| head.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, Signal, &[Value])> {
        let mut values = &self.values[..];
        self.heads.iter().map(move |&(due, signal, length)| {
            (due, signal, values.split_off(..length).unwrap_or_default())
        })
    }

    pub fn add(&mut self, due: u64, signal: Signal, payload: &[Value]) {
        let place = self.heads.partition_point(|head| head.0 <= due);
        if !payload.is_empty() {
            let later: usize = self.heads[place..].iter().map(|head| head.2).sum();
            let start = self.values.len() - later;
            self.values.extend_from_slice(payload);
            self.values[start..].rotate_right(payload.len());
        }
        self.heads.insert(place, (due, signal, payload.len()));
    }

    /// Takes the first, and moves its values to `payload`.
    #[inline]
    pub fn pop(&mut self, payload: &mut Vec<Value>) -> Option<Signal> {
        let &(_, signal, length) = self.heads.first()?;
        self.heads.remove(0);
        payload.clear();
        if length > 0 {
            payload.extend(self.values.drain(..length));
        }
        Some(signal)
    }

    pub fn cancel(&mut self, is_cancelled: impl Fn(Signal) -> bool) {
        let mut start = 0;
        self.heads.retain(|&(_, signal, length)| {
            let is_kept = !is_cancelled(signal);
            if is_kept {
                start += length;
            } else if length > 0 {
                self.values.drain(start..start + length);
            }
            is_kept
        });
    }

    #[inline]
    pub fn clear(&mut self) {
        self.heads.clear();
        self.values.clear();
    }
}
