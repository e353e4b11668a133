//! A value that is worked out in the background from some inputs, and again whenever they change.

use std::time::Duration;

use eframe::egui;

use crate::progress::Progress;
use crate::task::Task;

/// How soon to look again at work that has not finished.
pub const POLL: Duration = Duration::from_millis(30);

pub struct BackgroundValue<K, T> {
    ready: Option<(K, T)>,
    working: Option<(K, Task<T>)>,
}

impl<K, T> Default for BackgroundValue<K, T> {
    fn default() -> Self {
        Self { ready: None, working: None }
    }
}

impl<K: PartialEq + Clone + Send + 'static, T: Send + 'static> BackgroundValue<K, T> {
    /// Starts `work` unless the value for `inputs` is ready, or earlier work is still running. Returns whether
    /// [`Self::latest`] is the value for `inputs`.
    pub fn update(
        &mut self,
        context: &egui::Context,
        inputs: &K,
        work: impl FnOnce(K, &Progress) -> T + Send + 'static,
    ) -> bool {
        if let Some(value) = self.working.as_ref().and_then(|(_, task)| task.poll()) {
            self.ready = self.working.take().map(|(inputs, _)| (inputs, value));
        }
        let is_current = self.ready.as_ref().is_some_and(|(ready, _)| ready == inputs);
        if !is_current {
            let copy = inputs.clone();
            self.working.get_or_insert_with(|| (inputs.clone(), Task::spawn(move |progress| work(copy, progress))));
            context.request_repaint_after(POLL);
        }
        is_current
    }

    /// The last value that was finished, which may be for earlier inputs.
    pub fn latest(&self) -> Option<&T> {
        self.ready.as_ref().map(|(_, value)| value)
    }
}

/// Compares by identity, for inputs that are large.
#[derive(Debug)]
pub struct ByAddress<T>(pub std::sync::Arc<T>);

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.0, &other.0)
    }
}
