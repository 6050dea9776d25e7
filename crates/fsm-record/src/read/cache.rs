use std::hash::Hash;
use std::sync::Mutex;

use quick_cache::Weighter;

use crate::lock;

/// What it takes to hold an entry, besides the value's own weight.
const OVERHEAD: u64 = 128;

/// Keeps what was used lately, in about a set number of bytes.
pub struct Cache<K, V>(Mutex<quick_cache::unsync::Cache<K, (V, usize), Bytes>>);

struct Bytes;

impl<K, V> Weighter<K, (V, usize)> for Bytes {
    fn weight(&self, _: &K, (_, bytes): &(V, usize)) -> u64 {
        *bytes as u64 + OVERHEAD
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(bytes: u64) -> Self {
        Self(quick_cache::unsync::Cache::with_weighter(bytes, Bytes).into())
    }

    /// `load` gives a value and its weight. It runs unlocked, so that one thread holds up no other.
    pub fn get(&self, key: K, load: impl FnOnce() -> Option<(V, usize)>) -> Option<V> {
        let cached = lock(&self.0).get(&key).map(|entry| entry.0.clone());
        cached.or_else(|| {
            let (value, weight) = load()?;
            lock(&self.0).insert(key, (value.clone(), weight));
            Some(value)
        })
    }
}
