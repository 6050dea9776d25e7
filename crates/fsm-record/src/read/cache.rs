use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;

use crate::lock;

/// What it takes to hold an entry, besides the value's own weight.
const OVERHEAD: usize = 96;

/// Keeps what was used lately, in about `room` bytes.
///
/// There are two generations. Whatever is used moves to the new one, and when that is full the old
/// one is dropped.
pub struct Cache<K, V> {
    room: usize,
    generations: Mutex<Generations<K, V>>,
}

struct Generations<K, V> {
    new: HashMap<K, (V, usize)>,
    old: HashMap<K, (V, usize)>,
    weight_of_new: usize,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(room: usize) -> Self {
        let generations =
            Generations { new: HashMap::new(), old: HashMap::new(), weight_of_new: 0 };
        Self { room, generations: generations.into() }
    }

    /// `load` gives a value and its weight. It runs unlocked, so that one thread holds up no other.
    pub fn get(&self, key: K, load: impl FnOnce() -> Option<(V, usize)>) -> Option<V> {
        let old = {
            let mut generations = lock(&self.generations);
            if let Some((value, _)) = generations.new.get(&key) {
                return Some(value.clone());
            }
            generations.old.remove(&key)
        };
        let (value, weight) = old.or_else(load)?;
        let generations = &mut *lock(&self.generations);
        if generations.weight_of_new + weight > self.room / 2 {
            generations.old = std::mem::take(&mut generations.new);
            generations.weight_of_new = 0;
        }
        generations.weight_of_new += weight + OVERHEAD;
        generations.new.insert(key, (value.clone(), weight));
        Some(value)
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
}
