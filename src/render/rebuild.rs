//! A cache whose outdated values stay in use while they are built again on other threads, so that no edit holds up
//! a frame.

use std::hash::Hash;
use std::sync::LazyLock;
use std::time::Instant;

use foldhash::HashSet;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::cache::LruCache;
use super::frame::{BuildInputs, ExtractedFrame};
use crate::task::Task;

/// Its own, so that no export holds up the picture.
static POOL: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().build().expect("the system can start threads"));

struct Rebuild<K, V> {
    /// Those whose results are still wanted.
    keys: HashSet<K>,
    task: Task<Vec<(K, V)>>,
}

pub struct RebuildingCache<K, V> {
    cache: LruCache<K, V>,
    /// Since the running rebuild began, if there is one.
    outdated: HashSet<K>,
    rebuild: Option<Rebuild<K, V>>,
}

impl<K, V> Default for RebuildingCache<K, V> {
    fn default() -> Self {
        Self { cache: LruCache::default(), outdated: HashSet::default(), rebuild: None }
    }
}

impl<K: Copy + Eq + Hash + Send + Sync + 'static, V: Send + 'static> RebuildingCache<K, V> {
    pub fn outdate(&mut self, is_outdated: impl FnMut(&K) -> bool) {
        self.outdated.extend(self.cache.keys().filter(is_outdated));
    }

    /// As [`LruCache::request`]. What is missing is built at once, and what is outdated may take some frames.
    pub fn request<R: Clone + Send + Sync + 'static>(
        &mut self,
        frame: &ExtractedFrame,
        requests: &[(K, R)],
        satisfies: impl Fn(&V, &R) -> bool,
        build: impl Fn(BuildInputs, K, &R) -> V + Send + Sync + 'static,
    ) {
        self.collect(Instant::now());
        if frame.rebuild_deadline.is_none() {
            self.outdated.extend(self.rebuild.take().into_iter().flat_map(|rebuild| rebuild.keys));
        }
        if !self.outdated.is_empty() {
            let can_wait = requests.iter().filter(|_| frame.rebuild_deadline.is_some());
            let kept: HashSet<K> = can_wait.map(|(key, _)| *key).filter(|key| self.outdated.contains(key)).collect();
            self.cache.invalidate(|key| self.outdated.contains(key) && !kept.contains(key));
            self.outdated = kept;
        }
        let inputs = frame.build_inputs();
        for built in self.cache.request(requests, satisfies, |key, request| build(inputs, key, request)) {
            self.outdated.remove(&built);
            if let Some(rebuild) = &mut self.rebuild {
                rebuild.keys.remove(&built);
            }
        }
        if let Some(deadline) = frame.rebuild_deadline
            && self.rebuild.is_none()
            && !self.outdated.is_empty()
        {
            self.start(frame, requests, build);
            self.collect(deadline);
        }
    }

    /// Whether no value is outdated.
    pub fn is_current(&self) -> bool {
        self.rebuild.is_none() && self.outdated.is_empty()
    }

    /// The value of a key that the last [`Self::request`] asked for.
    pub fn get(&self, key: &K) -> &V {
        self.cache.get(key)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.cache.get_mut(key)
    }

    fn start<R: Clone + Send + Sync + 'static>(
        &mut self,
        frame: &ExtractedFrame,
        requests: &[(K, R)],
        build: impl Fn(BuildInputs, K, &R) -> V + Send + Sync + 'static,
    ) {
        let keys = std::mem::take(&mut self.outdated);
        let requests: Vec<(K, R)> = requests.iter().filter(|(key, _)| keys.contains(key)).cloned().collect();
        let gpu = frame.gpu.clone();
        let layouts = frame.layouts.clone();
        let world = frame.world.clone();
        let running = frame.running_rebuilds.clone();
        let task = Task::spawn_in(&POOL, move |progress| {
            let _running = running;
            let inputs = BuildInputs { gpu: &gpu, layouts: &layouts, world: &world };
            let wanted = requests.par_iter().filter(|_| progress.check().is_ok());
            wanted.map(|(key, request)| (*key, build(inputs, *key, request))).collect()
        });
        self.rebuild = Some(Rebuild { keys, task });
    }

    /// Takes the running rebuild's values, if it ends by `deadline`.
    fn collect(&mut self, deadline: Instant) {
        let Some(rebuild) = &self.rebuild else { return };
        let Some(built) = rebuild.task.wait(deadline.saturating_duration_since(Instant::now())) else { return };
        for (key, value) in built.into_iter().filter(|(key, _)| rebuild.keys.contains(key)) {
            if let Some(old) = self.cache.get_mut(&key) {
                *old = value;
            }
        }
        self.rebuild = None;
    }
}
