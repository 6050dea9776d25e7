use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::mem;
use std::sync::Mutex;

use crate::lock;

/// What it takes to hold an entry, besides the value's own weight.
const OVERHEAD: usize = 128;

/// Keeps what was used lately, in about `room` bytes.
///
/// A new entry pushes out only as much as it weighs, so no one call pays for freeing many.
pub struct Cache<K, V> {
    room: usize,
    kept: Mutex<Kept<K, V>>,
}

struct Kept<K, V> {
    entries: HashMap<K, Entry<V>>,
    /// The first is the next to go. If it was used while it waited, it goes to the back instead.
    queue: VecDeque<K>,
    weight: usize,
}

struct Entry<V> {
    value: V,
    weight: usize,
    was_used: bool,
}

impl<K: Hash + Eq + Clone, V: Clone> Cache<K, V> {
    pub fn new(room: usize) -> Self {
        let kept = Kept { entries: HashMap::new(), queue: VecDeque::new(), weight: 0 };
        Self { room, kept: kept.into() }
    }

    /// `load` gives a value and its weight. It runs unlocked, so that one thread holds up no other.
    pub fn get(&self, key: K, load: impl FnOnce() -> Option<(V, usize)>) -> Option<V> {
        if let Some(entry) = lock(&self.kept).entries.get_mut(&key) {
            entry.was_used = true;
            return Some(entry.value.clone());
        }
        let (value, weight) = load()?;
        let (kept, weight) = (&mut *lock(&self.kept), weight + OVERHEAD);
        if !kept.entries.contains_key(&key) {
            kept.shrink_to(self.room.saturating_sub(weight));
            kept.weight += weight;
            kept.queue.push_back(key.clone());
            kept.entries.insert(key, Entry { value: value.clone(), weight, was_used: false });
        }
        Some(value)
    }
}

impl<K: Hash + Eq, V> Kept<K, V> {
    fn shrink_to(&mut self, weight: usize) {
        while self.weight > weight
            && let Some(key) = self.queue.pop_front()
        {
            if self.entries.get_mut(&key).is_some_and(|entry| mem::take(&mut entry.was_used)) {
                self.queue.push_back(key);
            } else if let Some(entry) = self.entries.remove(&key) {
                self.weight -= entry.weight;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_what_is_in_use_and_forgets_the_rest() {
        let cache = Cache::new(10_000);
        for key in 1..100 {
            assert_eq!(cache.get(0, || (key == 1).then_some(('a', 1000))), Some('a'));
            cache.get(key, || Some(('b', 1000)));
        }
        assert_eq!([1, 99].map(|key| cache.get(key, || None)), [None, Some('b')]);
    }

    #[test]
    fn a_new_entry_pushes_out_no_more_than_its_own_weight() {
        let cache = Cache::new(10 * (1000 + OVERHEAD));
        (0..=10).for_each(|key| _ = cache.get(key, || Some(((), 1000))));
        assert!((0..=10).filter(|&key| cache.get(key, || None).is_some()).eq(1..=10));
    }
}
