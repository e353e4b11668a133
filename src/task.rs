//! Work on other threads, with progress and cancel.
//!
//! Three thread pools keep long work from starving short work. Background tasks share rayon's global pool; the
//! editor's frames have a pool of their own ([`reserve_pool_for_this_thread`]), and so has its edit queue.

use std::cell::OnceCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::progress::Progress;

/// From now on, this thread's parallel loops run apart from those of background tasks, and never queue behind them.
pub fn reserve_pool_for_this_thread() {
    thread_local! {
        static POOL: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
    }
    POOL.with(|pool| {
        // This fails on a thread that belongs to a pool already.
        pool.get_or_init(|| ThreadPoolBuilder::new().use_current_thread().build().ok());
    });
}

/// A result on its way. Dropping it cancels the work.
#[derive(Debug)]
pub struct Task<T> {
    result: Receiver<thread::Result<T>>,
    progress: Arc<Progress>,
    started: Instant,
}

impl<T: Send + 'static> Task<T> {
    /// Runs `work` on a thread of its own, so that it may block. Its parallel loops use the global pool.
    pub fn spawn(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (task, run) = Self::new(work);
        thread::spawn(run);
        task
    }

    /// Runs `work`, and its parallel loops, in `pool`.
    pub fn spawn_in(pool: &ThreadPool, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (task, run) = Self::new(work);
        pool.spawn(run);
        task
    }

    fn new(work: impl FnOnce(&Progress) -> T + Send + 'static) -> (Self, impl FnOnce() + Send + 'static) {
        let (sender, result) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let task = Self { result, progress: Arc::clone(&progress), started: Instant::now() };
        let run = move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&progress)));
            // Nobody listens once the task has been dropped.
            let _ = sender.send(outcome);
        };
        (task, run)
    }
}

impl<T> Task<T> {
    /// The result, if it comes within `timeout`. A panic in the work is raised again here.
    pub fn wait(&self, timeout: Duration) -> Option<T> {
        Some(self.result.recv_timeout(timeout).ok()?.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    pub fn poll(&self) -> Option<T> {
        self.wait(Duration::ZERO)
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_task_that_fills_the_global_pool_holds_up_neither_a_frame_nor_another_task() {
        let barrier = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
        let shared = Arc::clone(&barrier);
        let long = Task::spawn(move |_| rayon::broadcast(|_| (shared.wait(), shared.wait())).len());
        barrier.wait();

        reserve_pool_for_this_thread();
        assert_eq!((1..=100).into_par_iter().sum::<u32>(), 5050);
        assert_eq!(Task::spawn(|_| 7).wait(Duration::MAX), Some(7));
        assert_eq!(long.poll(), None);
        barrier.wait();
    }
}
