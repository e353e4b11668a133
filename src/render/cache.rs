//! A cache that keeps what recent frames used, and evicts the least recently used of the rest.

use std::hash::Hash;

use foldhash::HashMap;
use rayon::prelude::*;

/// Unused entries stay while the cache is within this many times what a frame uses, so turning round is free.
const CAPACITY_PER_USED: usize = 3;
const MIN_CAPACITY: usize = 64;
/// An eviction frees one part in this many of the capacity, so that the next is some frames away.
const EVICTED_PART: usize = 4;

struct LruEntry<V> {
    value: V,
    last_used_frame: u64,
}

pub struct LruCache<K, V> {
    entries: HashMap<K, LruEntry<V>>,
    frame: u64,
}

impl<K, V> Default for LruCache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::default(), frame: 0 }
    }
}

impl<K: Copy + Eq + Hash + Send + Sync, V: Send> LruCache<K, V> {
    pub fn invalidate(&mut self, mut is_stale: impl FnMut(&K) -> bool) {
        self.entries.retain(|key, _| !is_stale(key));
    }

    /// Starts a frame in which each key of `requests` has a value that `satisfies` its request. Those that are
    /// missing are built in parallel, and their keys are returned.
    pub fn request<R: Sync>(
        &mut self,
        requests: &[(K, R)],
        satisfies: impl Fn(&V, &R) -> bool,
        build: impl Fn(K, &R) -> V + Sync,
    ) -> Vec<K> {
        self.frame += 1;
        let mut missing = Vec::new();
        for (key, request) in requests {
            match self.entries.get_mut(key) {
                Some(entry) if satisfies(&entry.value, request) => entry.last_used_frame = self.frame,
                _ => missing.push((*key, request)),
            }
        }
        let built: Vec<(K, V)> = missing.into_par_iter().map(|(key, request)| (key, build(key, request))).collect();
        let keys = built.iter().map(|(key, _)| *key).collect();
        for (key, value) in built {
            self.entries.insert(key, LruEntry { value, last_used_frame: self.frame });
        }
        self.evict(requests.len() * CAPACITY_PER_USED + MIN_CAPACITY);
        keys
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.entries.keys().copied()
    }

    /// The value of a key that the last [`Self::request`] asked for.
    pub fn get(&self, key: &K) -> &V {
        &self.entries[key].value
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.entries.get_mut(key).map(|entry| &mut entry.value)
    }

    fn evict(&mut self, capacity: usize) {
        if self.entries.len() <= capacity {
            return;
        }
        let mut ages: Vec<u64> = self.entries.values().map(|entry| self.frame - entry.last_used_frame).collect();
        let (_, &mut first_evicted_age, _) = ages.select_nth_unstable(capacity - capacity / EVICTED_PART);
        self.entries.retain(|_, entry| self.frame - entry.last_used_frame < first_evicted_age.max(1));
    }
}
