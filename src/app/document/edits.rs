//! The undo history, and the queue that applies edits to it in order, off the UI thread.
//!
//! Edits gather in a transaction, which is shown at once and becomes one step of undo when it is committed.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Activity, ActivityId, WorkGate};
use crate::edit::{self, Brush, BrushAction, Edit, EditError, History, PathPoint, Stroke};
use crate::progress::Progress;
use crate::task::Task;
use crate::world::World;

/// A frame waits this long for edits, so that quick ones show in the very frame that asked for them.
const FRAME_BUDGET: Duration = Duration::from_millis(8);

/// What became of an edit, where the user should hear of it.
pub enum EditEvent {
    Refused {
        label: &'static str,
        error: EditError,
    },
    Cancelled {
        label: &'static str,
    },
    /// A committed step removed or hid something. `is_erasing` says that removing was its whole purpose.
    Removed {
        sentences: Vec<String>,
        is_erasing: bool,
    },
}

enum QueuedEdit {
    Adjust(Edit),
    Preview(Edit),
    BeginStroke { stroke: Stroke, is_erasing: bool },
    ExtendStroke(Vec<PathPoint>),
    Commit,
    Undo,
    Redo,
}

struct Transaction {
    label: &'static str,
    world: Arc<World>,
    is_erasing: bool,
    stage: Stage,
}

enum Stage {
    Open,
    Drawing(Stroke),
    /// Ready to be committed, with a sentence for each thing that it removes.
    Reviewed(Vec<String>),
}

struct RunningEdit {
    label: &'static str,
    task: Task<Result<Transaction, EditError>>,
}

pub struct EditQueue {
    history: History,
    transaction: Option<Transaction>,
    queue: VecDeque<QueuedEdit>,
    running: Option<RunningEdit>,
    events: Vec<EditEvent>,
    /// Its own, so that no job holds up a brush.
    pool: ThreadPool,
    gate: WorkGate,
}

impl EditQueue {
    pub(super) fn new(world: Arc<World>, gate: WorkGate) -> Self {
        Self {
            history: History::new(world, History::DEFAULT_MAX_BYTES),
            transaction: None,
            queue: VecDeque::new(),
            running: None,
            events: Vec::new(),
            pool: ThreadPoolBuilder::new().build().expect("the system can start threads"),
            gate,
        }
    }

    /// With what the open transaction has done.
    pub fn world(&self) -> &Arc<World> {
        self.transaction.as_ref().map_or(self.history.world(), |transaction| &transaction.world)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Whether no edit is running or waiting.
    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.queue.is_empty()
    }

    /// Whether it is idle with no transaction open.
    pub fn is_settled(&self) -> bool {
        self.is_idle() && self.transaction.is_none()
    }

    pub fn activity(&self) -> Option<Activity> {
        let running = self.running.as_ref()?;
        Activity::of(ActivityId::Edit, running.label, &running.task)
    }

    /// One whole step of undo.
    pub fn apply(&mut self, edit: impl Into<Edit>) {
        self.commit();
        self.queue.extend([QueuedEdit::Preview(edit.into()), QueuedEdit::Commit]);
    }

    /// Joins the open transaction, on top of what it has done so far.
    pub fn adjust(&mut self, edit: impl Into<Edit>) {
        self.queue.push_back(QueuedEdit::Adjust(edit.into()));
    }

    /// Replaces what the open transaction has done so far.
    pub fn preview(&mut self, edit: impl Into<Edit>) {
        self.queue.pop_back_if(|step| matches!(step, QueuedEdit::Preview(_)));
        self.queue.push_back(QueuedEdit::Preview(edit.into()));
    }

    pub fn begin_stroke(&mut self, action: BrushAction, brush: Brush) -> Result<(), EditError> {
        let is_erasing = is_erasing(&action);
        let stroke = Stroke::new(action, brush)?;
        self.commit();
        self.queue.push_back(QueuedEdit::BeginStroke { stroke, is_erasing });
        Ok(())
    }

    pub fn extend_stroke(&mut self, more: Vec<PathPoint>) {
        match self.queue.back_mut() {
            Some(QueuedEdit::ExtendStroke(path)) => path.extend(more),
            _ => self.queue.push_back(QueuedEdit::ExtendStroke(more)),
        }
    }

    /// Ends the open transaction, if there is one, as one step of undo.
    pub fn commit(&mut self) {
        if !self.is_settled() && !matches!(self.queue.back(), Some(QueuedEdit::Commit)) {
            self.queue.push_back(QueuedEdit::Commit);
        }
    }

    pub fn undo(&mut self) {
        self.commit();
        self.queue.push_back(QueuedEdit::Undo);
    }

    pub fn redo(&mut self) {
        self.commit();
        self.queue.push_back(QueuedEdit::Redo);
    }

    /// Ends the newest transaction as if it had never begun. Earlier ones that are still in the queue go on.
    pub fn abort(&mut self) {
        match self
            .queue
            .iter()
            .rposition(|step| matches!(step, QueuedEdit::Commit | QueuedEdit::Undo | QueuedEdit::Redo))
        {
            Some(last_end) => self.queue.truncate(last_end + 1),
            None => {
                self.queue.clear();
                self.running = None;
                self.transaction = None;
            }
        }
    }

    /// Ends the transaction that is running as if it had never begun. Later ones go on.
    pub(super) fn cancel(&mut self) {
        let Some(running) = self.running.take() else { return };
        self.transaction = None;
        let end = self.queue.iter().position(|step| matches!(step, QueuedEdit::Commit));
        self.queue.drain(..end.unwrap_or(self.queue.len()));
        // An undo that was meant for it would now take an older step.
        self.queue.retain(|step| !matches!(step, QueuedEdit::Undo | QueuedEdit::Redo));
        self.events.push(EditEvent::Cancelled { label: running.label });
    }

    /// Works through the queue for a moment, and says what has happened since it was last polled.
    pub fn poll(&mut self) -> Vec<EditEvent> {
        let deadline = Instant::now() + FRAME_BUDGET;
        while self.collect_running(deadline)
            && let Some(step) = self.queue.pop_front()
        {
            self.start(step);
        }
        std::mem::take(&mut self.events)
    }

    /// Returns whether the worker is free by `deadline`.
    fn collect_running(&mut self, deadline: Instant) -> bool {
        let Some(RunningEdit { label, task }) = &self.running else { return true };
        match task.wait(deadline.saturating_duration_since(Instant::now())) {
            None => return false,
            Some(Ok(transaction)) => self.transaction = Some(transaction),
            // What the transaction had done before the refusal stays.
            Some(Err(error)) => self.events.push(EditEvent::Refused { label, error }),
        }
        self.running = None;
        true
    }

    fn start(&mut self, step: QueuedEdit) {
        match step {
            QueuedEdit::Preview(edit) => self.run_edit(edit, Arc::clone(self.history.world())),
            QueuedEdit::Adjust(edit) => self.run_edit(edit, Arc::clone(self.world())),
            QueuedEdit::BeginStroke { stroke, is_erasing } => {
                let label = stroke.label();
                let world = Arc::clone(self.history.world());
                self.transaction = Some(Transaction { label, world, is_erasing, stage: Stage::Drawing(stroke) });
            }
            QueuedEdit::ExtendStroke(path) => self.run_stroke(Some(path)),
            QueuedEdit::Commit => self.run_commit(),
            QueuedEdit::Undo => _ = self.history.undo(),
            QueuedEdit::Redo => _ = self.history.redo(),
        }
    }

    fn run_edit(&mut self, edit: Edit, before: Arc<World>) {
        let label = edit.label();
        let is_erasing = match &edit {
            Edit::Stroke { action, .. } | Edit::Everywhere(action) => is_erasing(action),
            edit => matches!(edit, Edit::Delete { .. }),
        };
        self.spawn(label, move |progress| {
            let world = Arc::new(edit.apply(&before, progress)?);
            Ok(Transaction { label, world, is_erasing, stage: Stage::Open })
        });
    }

    /// Extends the open stroke along `path`, or finishes it.
    fn run_stroke(&mut self, path: Option<Vec<PathPoint>>) {
        let Some(open) = &mut self.transaction else { return };
        let Stage::Drawing(mut stroke) = std::mem::replace(&mut open.stage, Stage::Open) else { return };
        let Transaction { label, is_erasing, .. } = *open;
        let mut world = World::clone(&open.world);
        self.spawn(label, move |progress| {
            let stage = match path {
                Some(path) => stroke.extend(&mut world, &path, progress).map(|()| Stage::Drawing(stroke))?,
                None => stroke.finish(&mut world, progress).map(|()| Stage::Open)?,
            };
            Ok(Transaction { label, world: Arc::new(world), is_erasing, stage })
        });
    }

    /// Takes the open transaction through its next stage. The commit stays in the queue until the last.
    fn run_commit(&mut self) {
        let Some(open) = &mut self.transaction else { return };
        let Transaction { label, is_erasing, .. } = *open;
        let before = Arc::clone(self.history.world());
        let world = Arc::clone(&open.world);
        match &mut open.stage {
            Stage::Drawing(_) => self.run_stroke(None),
            Stage::Open if world.is_same(&before) => self.transaction = None,
            Stage::Open => self.spawn(label, move |_| {
                let stage = Stage::Reviewed(edit::removals(&before, &world));
                Ok(Transaction { label, world, is_erasing, stage })
            }),
            Stage::Reviewed(sentences) => {
                if !sentences.is_empty() {
                    self.events.push(EditEvent::Removed { sentences: std::mem::take(sentences), is_erasing });
                }
                self.history.commit(label, world);
                self.transaction = None;
            }
        }
        if self.transaction.is_some() {
            self.queue.push_front(QueuedEdit::Commit);
        }
    }

    fn spawn(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<Transaction, EditError> + Send + 'static,
    ) {
        let gate = self.gate.clone();
        let task = Task::spawn_in(&self.pool, move |progress| {
            gate.pass();
            work(progress)
        });
        self.running = Some(RunningEdit { label, task });
    }
}

/// Whether removing plants is what `action` is for.
pub fn is_erasing(action: &BrushAction) -> bool {
    matches!(action, BrushAction::Erase { .. } | BrushAction::EraseBiome { .. } | BrushAction::Thin { .. })
}
