//! The open world, its history, and the queue that applies edits in order off the UI thread.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::edit::{Edit, EditError, History, PathPoint, Stroke};
use crate::project::Project;
use crate::task::{Task, Workers};
use crate::world::World;

/// A frame waits this long for edits, so that quick ones show in the very frame that asked for them.
const PATIENCE: Duration = Duration::from_millis(8);

#[derive(Debug)]
pub enum Work {
    /// One whole step.
    Apply(Edit),
    /// Joins the open gesture, on top of what it has done so far.
    Adjust(Edit),
    /// Replaces what the open gesture has done so far.
    Preview(Edit),
    BeginStroke(Stroke),
    ExtendStroke(Vec<PathPoint>),
    /// Ends the open gesture, as one step.
    Commit,
    /// Ends the open gesture, as if it had never begun.
    Abort,
    Undo,
    Redo,
}

/// What an open gesture has made.
struct Transaction {
    label: &'static str,
    world: Arc<World>,
    stroke: Option<Stroke>,
}

pub struct Document {
    history: History,
    draft: Option<Transaction>,
    queue: VecDeque<Work>,
    running: Option<(&'static str, Task<Result<Transaction, EditError>>)>,
    workers: Workers,
    pub project: Option<Project>,
    /// A world with no file that took no work to make, so that leaving it loses nothing.
    effortless: Option<Arc<World>>,
}

impl Document {
    pub fn new(world: Arc<World>, project: Option<Project>, is_effortless: bool) -> Self {
        let effortless = is_effortless.then(|| Arc::clone(&world));
        let history = History::new(world, History::DEFAULT_MAX_BYTES);
        Self {
            history,
            draft: None,
            queue: VecDeque::new(),
            running: None,
            workers: Workers::default(),
            project,
            effortless,
        }
    }

    /// With any gesture in progress.
    pub fn world(&self) -> &Arc<World> {
        self.draft.as_ref().map_or(self.history.world(), |draft| &draft.world)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn name(&self) -> String {
        let stem = self.project.as_ref().and_then(|project| project.path().file_stem());
        stem.map_or("Untitled".into(), |stem| stem.to_string_lossy().into_owned())
    }

    pub fn is_unsaved(&self) -> bool {
        let world = self.history.world();
        match &self.project {
            Some(project) => !project.holds(world),
            None => !self.effortless.as_ref().is_some_and(|effortless| Arc::ptr_eq(effortless, world)),
        }
    }

    /// Whether no edit is running or waiting.
    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.queue.is_empty()
    }

    /// Whether it is idle with no gesture open.
    pub fn is_settled(&self) -> bool {
        self.is_idle() && self.draft.is_none()
    }

    pub fn running(&self) -> Option<(&'static str, &Task<impl Sized + use<>>)> {
        self.running.as_ref().map(|(label, task)| (*label, task))
    }

    pub fn push(&mut self, work: Work) {
        let is_settled = self.is_settled();
        match (work, self.queue.back_mut()) {
            (Work::Apply(edit), _) => self.queue.extend([Work::Commit, Work::Preview(edit), Work::Commit]),
            (Work::ExtendStroke(more), Some(Work::ExtendStroke(path))) => path.extend(more),
            (Work::Preview(edit), Some(Work::Preview(stale))) => *stale = edit,
            (Work::Commit, Some(Work::Commit)) => {}
            (Work::Commit, None) if is_settled => {}
            (Work::Abort, _) => self.abort(),
            (work @ (Work::Undo | Work::Redo | Work::BeginStroke(_)), _) => self.queue.extend([Work::Commit, work]),
            (work, _) => self.queue.push_back(work),
        }
    }

    /// Works through the queue for a moment. Returns the edits that were refused.
    pub fn pump(&mut self) -> Vec<String> {
        let (deadline, mut refusals) = (Instant::now() + PATIENCE, Vec::new());
        loop {
            if let Some((label, task)) = &self.running {
                match task.wait(deadline.saturating_duration_since(Instant::now())) {
                    None => return refusals,
                    Some(Ok(draft)) => self.draft = Some(draft),
                    Some(Err(EditError::Cancelled(_))) => self.draft = None,
                    // What the gesture had done before the refusal stays.
                    Some(Err(refusal)) => refusals.push(format!("{label}: {refusal}")),
                }
                self.running = None;
            }
            match self.queue.pop_front() {
                Some(work) => self.start(work),
                None => return refusals,
            }
        }
    }

    fn start(&mut self, work: Work) {
        let (settled, shown) = (Arc::clone(self.history.world()), Arc::clone(self.world()));
        match work {
            Work::Apply(edit) | Work::Preview(edit) => self.run_edit(edit, settled),
            Work::Adjust(edit) => self.run_edit(edit, shown),
            Work::BeginStroke(stroke) => {
                self.draft = Some(Transaction { label: stroke.label(), world: settled, stroke: Some(stroke) })
            }
            Work::ExtendStroke(path) => self.run_stroke(Some(path)),
            Work::Commit if self.draft.as_ref().is_some_and(|draft| draft.stroke.is_some()) => {
                self.run_stroke(None);
                self.queue.push_front(Work::Commit);
            }
            Work::Commit => {
                if let Some(Transaction { label, world, .. }) =
                    self.draft.take().filter(|draft| !draft.world.is_same(&settled))
                {
                    self.history.commit(label, world);
                }
            }
            Work::Abort => self.draft = None,
            Work::Undo => drop(self.history.undo()),
            Work::Redo => drop(self.history.redo()),
        }
    }

    fn run_edit(&mut self, edit: Edit, before: Arc<World>) {
        let label = edit.label();
        let task = self.workers.spawn(move |progress| {
            Ok(Transaction { label, world: Arc::new(edit.apply(&before, progress)?), stroke: None })
        });
        self.running = Some((label, task));
    }

    /// Extends the open stroke along `path`, or finishes it.
    fn run_stroke(&mut self, path: Option<Vec<PathPoint>>) {
        let Some(mut stroke) = self.draft.as_mut().and_then(|draft| draft.stroke.take()) else { return };
        let (label, mut world) = (stroke.label(), World::clone(self.world()));
        let task = self.workers.spawn(move |progress| {
            let stroke = match path {
                Some(path) => stroke.extend(&mut world, &path, progress).map(|()| Some(stroke)),
                None => stroke.finish(&mut world, progress).map(|()| None),
            };
            Ok(Transaction { label, stroke: stroke?, world: Arc::new(world) })
        });
        self.running = Some((label, task));
    }

    /// Earlier gestures that are still in the queue are not touched.
    fn abort(&mut self) {
        match self.queue.iter().rposition(|work| matches!(work, Work::Commit | Work::Undo | Work::Redo)) {
            Some(last_end) => self.queue.truncate(last_end + 1),
            None => (self.queue, self.running, self.draft) = (VecDeque::new(), None, None),
        }
    }
}
