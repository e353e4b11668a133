//! The open world, and all the work that is under way for it. Replacing a document drops that work, so none of it
//! can land in another world.

mod deferred;
mod edits;
mod jobs;
mod paint_attempt;

use std::sync::{Arc, PoisonError, RwLock, Weak};
use std::time::Duration;

pub use deferred::{
    Deferred, Destination, ExportPurpose, ExportRequest, LoadedWorld, OutputFile, SaveTarget, ScreenshotSettings,
};
pub use edits::{EditEvent, EditQueue, is_erasing};
pub use jobs::{BlockedExport, FinishedJob, JobKind, JobOutput, Jobs, PictureSlot};

use crate::edit::History;
use crate::project::{Orphan, Project};
use crate::task::Task;
use crate::world::World;

/// Quicker work than this is not shown at all.
const SHOW_WORK_AFTER: Duration = Duration::from_millis(200);

/// While this is locked for writing, edits and jobs wait before they start, as they would on a very slow machine.
#[derive(Debug, Clone, Default)]
pub struct WorkGate(pub Arc<RwLock<()>>);

impl WorkGate {
    fn pass(&self) {
        drop(self.0.read().unwrap_or_else(PoisonError::into_inner));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ActivityId {
    Edit,
    Job(u64),
}

/// A running edit or job, as the user sees it.
pub struct Activity {
    pub id: ActivityId,
    pub label: &'static str,
    /// `None` while the size of the work is unknown.
    pub fraction: Option<f32>,
}

impl Activity {
    /// `None` until `task` has run for long enough to be worth showing.
    fn of<T>(id: ActivityId, label: &'static str, task: &Task<T>) -> Option<Self> {
        (task.elapsed() > SHOW_WORK_AFTER).then(|| Self { id, label, fraction: task.progress().fraction() })
    }
}

pub struct Document {
    pub edits: EditQueue,
    pub jobs: Jobs,
    deferred: Vec<Deferred>,
    pub project: Option<Project>,
    /// The recovery files that the world came from, until newer ones replace them.
    pub recovered_from: Option<Orphan>,
    /// An untitled world that can be made again at once, and so does not count as unsaved.
    template: Weak<World>,
    /// The world to which the user has just answered "Don't Save".
    discarded: Weak<World>,
    gate: WorkGate,
}

impl Document {
    pub fn new(loaded: LoadedWorld, gate: WorkGate) -> Self {
        Self {
            template: if loaded.is_template { Arc::downgrade(&loaded.world) } else { Weak::new() },
            edits: EditQueue::new(loaded.world, gate.clone()),
            jobs: Jobs::new(gate.clone()),
            deferred: Vec::new(),
            project: loaded.project,
            recovered_from: loaded.recovered_from,
            discarded: Weak::new(),
            gate,
        }
    }

    pub fn replace(&mut self, loaded: LoadedWorld) {
        let old = std::mem::replace(self, Self::new(loaded, self.gate.clone()));
        // Freeing a large world and its history takes longer than a frame.
        std::thread::spawn(move || drop(old));
    }

    /// With any gesture in progress.
    pub fn world(&self) -> &Arc<World> {
        self.edits.world()
    }

    pub fn history(&self) -> &History {
        self.edits.history()
    }

    pub fn name(&self) -> String {
        let stem = self.project.as_ref().and_then(|project| project.path().file_stem());
        stem.map_or("Untitled".into(), |stem| stem.to_string_lossy().into_owned())
    }

    /// Under which the preferences keep this project's choices. An untitled world's is empty.
    pub fn preference_key(&self) -> String {
        self.project.as_ref().map(|project| project.path().display().to_string()).unwrap_or_default()
    }

    pub fn is_unsaved(&self) -> bool {
        match &self.project {
            Some(project) => !project.holds(self.history().world()),
            None => !self.is_committed_world(&self.template),
        }
    }

    /// Whether closing it would lose work that the user has not agreed to lose.
    pub fn needs_save_prompt(&self) -> bool {
        self.is_unsaved() && !self.is_committed_world(&self.discarded)
    }

    /// Records whether the user agrees to lose the unsaved changes. A later change withdraws that.
    pub fn set_discardable(&mut self, is_discardable: bool) {
        self.discarded = if is_discardable { Arc::downgrade(self.history().world()) } else { Weak::new() };
    }

    fn is_committed_world(&self, world: &Weak<World>) -> bool {
        std::ptr::eq(world.as_ptr(), Arc::as_ptr(self.history().world()))
    }

    /// Whether anything is running or waiting to.
    pub fn is_busy(&self) -> bool {
        !self.edits.is_idle() || self.jobs.any(|_| true) || !self.deferred.is_empty()
    }

    /// The jobs from oldest to newest, and then the edit.
    pub fn activities(&self) -> Vec<Activity> {
        self.jobs.activities().chain(self.edits.activity()).collect()
    }

    pub fn cancel(&mut self, activity: ActivityId) {
        match activity {
            ActivityId::Edit => self.edits.cancel(),
            ActivityId::Job(id) => self.jobs.cancel(id),
        }
    }

    pub fn defer(&mut self, action: Deferred) {
        if action.is_close() {
            self.cancel_close();
        }
        if let Deferred::Export(request) = &action {
            // One that is still waiting would write the same.
            self.deferred.retain(|waiting| !matches!(waiting, Deferred::Export(other) if other == request));
        }
        self.deferred.push(action);
    }

    pub fn is_waiting_to_close(&self) -> bool {
        self.deferred.iter().any(Deferred::is_close)
    }

    pub fn is_waiting_to_quit(&self) -> bool {
        self.deferred.iter().any(|action| matches!(action, Deferred::Close(Destination::Quit)))
    }

    pub fn cancel_close(&mut self) {
        self.deferred.retain(|action| !action.is_close());
    }

    /// The oldest deferred action that need wait no longer.
    pub fn take_ready(&mut self) -> Option<Deferred> {
        if !self.edits.is_settled() || self.jobs.any(|kind| kind == JobKind::Save) {
            return None;
        }
        let index = self.deferred.iter().position(|action| match action {
            Deferred::Save { .. } | Deferred::Write { .. } => true,
            Deferred::Export(_) => !self.jobs.any(|kind| matches!(kind, JobKind::Export | JobKind::Play)),
            Deferred::Close(_) => self.deferred.len() == 1 && !self.jobs.any(JobKind::writes_files),
        })?;
        Some(self.deferred.remove(index))
    }
}
