//! Work on other threads, with progress and cancel.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::progress::Progress;

/// Threads apart from the global pool, which is left free for the work of the current frame.
#[derive(Debug)]
pub struct Workers(ThreadPool);

impl Default for Workers {
    fn default() -> Self {
        Self(ThreadPoolBuilder::new().build().expect("the system can start threads"))
    }
}

impl Workers {
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Task<T> {
        let (sender, result) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        self.0.spawn(move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(|| work(&shared))))));
        Task { result, progress, started: Instant::now() }
    }
}

/// A result on its way. Dropping it cancels the work.
#[derive(Debug)]
pub struct Task<T> {
    result: Receiver<thread::Result<T>>,
    progress: Arc<Progress>,
    started: Instant,
}

impl<T: Send + 'static> Task<T> {
    /// Runs `work` on threads of its own, so that no long task waits for another.
    pub fn spawn(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        Workers::default().spawn(work)
    }
}

impl<T> Task<T> {
    /// The result, if it comes within `patience`. A panic in the work is raised again here.
    pub fn wait(&self, patience: Duration) -> Option<T> {
        Some(self.result.recv_timeout(patience).ok()?.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    pub fn poll(&self) -> Option<T> {
        self.wait(Duration::ZERO)
    }

    pub fn progress(&self) -> &Arc<Progress> {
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
