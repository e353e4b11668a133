//! Keeps what recent frames used, and lets the rest go.

use std::hash::Hash;

use foldhash::HashMap;
use rayon::prelude::*;

/// Unused entries stay while the cache is within this many times what a frame uses, so turning round is free.
const SLACK: usize = 3;
const ALWAYS_KEPT: usize = 64;

pub struct Cache<K, V> {
    /// Each value with the frame that last wanted it.
    entries: HashMap<K, (V, u64)>,
    frame: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::default(), frame: 0 }
    }
}

impl<K: Copy + Eq + Hash + Send + Sync, V: Send> Cache<K, V> {
    pub fn forget(&mut self, mut is_stale: impl FnMut(&K, &V) -> bool) {
        self.entries.retain(|key, (value, _)| !is_stale(key, value));
    }

    /// Makes sure that every wanted key has a value that `suits` its wish, building in parallel.
    pub fn provide<W: Sync>(
        &mut self,
        wanted: &[(K, W)],
        suits: impl Fn(&V, &W) -> bool,
        build: impl Fn(K, &W) -> V + Sync,
    ) {
        self.frame += 1;
        let is_missing = |(key, wish): &&(K, W)| match self.entries.get_mut(key) {
            Some((value, used)) if suits(value, wish) => {
                *used = self.frame;
                false
            }
            _ => true,
        };
        let missing: Vec<&(K, W)> = wanted.iter().filter(is_missing).collect();
        let frame = self.frame;
        self.entries
            .extend(missing.into_par_iter().map(|(key, wish)| (*key, (build(*key, wish), frame))).collect::<Vec<_>>());

        let room = wanted.len() * SLACK + ALWAYS_KEPT;
        if self.entries.len() > room {
            let mut ages: Vec<u64> = self.entries.values().map(|(_, used)| frame - used).collect();
            let oldest = (*ages.select_nth_unstable(room * 3 / 4).1).max(1);
            self.entries.retain(|_, (_, used)| frame - *used < oldest);
        }
    }

    /// The value of a key that the last [`Self::provide`] wanted.
    pub fn get(&self, key: &K) -> &V {
        &self.entries[key].0
    }
}
