//! What panels, tools and dialogs work with: the world to read, and a tray for their requests.

use std::path::PathBuf;
use std::sync::Arc;

use super::Command;
use super::dialogs::Dialog;
use super::document::{Document, Work};
use super::files::Opened;
use super::messages::Level;
use super::picker::{FileQuery, Picked};
use super::preferences::Preferences;
use super::previews::Thumbnails;
use super::tools::ToolState;
use super::viewport::CameraMode;
use crate::edit::Edit;
use crate::progress::Progress;
use crate::project::Existing;
use crate::world::World;

pub type JobResult = anyhow::Result<Vec<Request>>;

pub enum Request {
    Command(Command),
    Work(Work),
    Dialog(Box<dyn Dialog>),
    Message(Level, String),
    /// Asks for a file, and goes on with it.
    Pick(FileQuery, Box<dyn FnOnce(Picked) -> Vec<Request> + Send>),
    /// Makes the next file dialog start where this file is.
    RememberFolder(PathBuf),
    /// Runs in the background with a progress bar, and goes on with what it returns.
    Job(&'static str, Box<dyn FnOnce(&Progress) -> JobResult + Send>),
    /// Changes the tools' state, for work that was done in the background.
    Bench(Box<dyn FnOnce(&mut ToolState) + Send>),
    /// Opens, imports or adds a file, whichever suits it.
    Take(PathBuf),
    /// Saves, to `path` if one is given, and then goes on.
    Save {
        path: Option<(PathBuf, Existing)>,
        then: Vec<Request>,
    },
    /// Goes on once unsaved work is saved or given up.
    Guard(Vec<Request>),
    /// Lets guards pass until the world changes again.
    GiveUpChanges,
    /// Makes another world the open one. It must be guarded.
    Install(Opened),
    Close,
}

impl Request {
    pub fn edit(edit: impl Into<Edit>) -> Self {
        Self::Work(Work::Apply(edit.into()))
    }

    pub fn dialog(dialog: impl Dialog + 'static) -> Self {
        Self::Dialog(Box::new(dialog))
    }

    pub fn job(label: &'static str, work: impl FnOnce(&Progress) -> JobResult + Send + 'static) -> Self {
        Self::Job(label, Box::new(work))
    }

    pub fn pick(query: FileQuery, then: impl FnOnce(PathBuf) -> Self + Send + 'static) -> Self {
        Self::Pick(query, Box::new(|picked| vec![then(picked.path)]))
    }

    pub fn install(opened: Opened) -> Self {
        Self::Guard(vec![Self::Install(opened)])
    }

    pub fn info(text: impl Into<String>) -> Self {
        Self::Message(Level::Info, text.into())
    }

    pub fn warnings(warnings: impl IntoIterator<Item = String>) -> impl Iterator<Item = Self> {
        warnings.into_iter().map(|warning| Self::Message(Level::Warning, warning))
    }
}

pub struct EditorContext<'a> {
    /// As it is shown, with any gesture in progress.
    pub world: &'a Arc<World>,
    pub document: &'a Document,
    pub camera_mode: CameraMode,
    pub tools: &'a mut ToolState,
    pub preferences: &'a mut Preferences,
    pub thumbnails: &'a mut Thumbnails,
    pub requests: &'a mut Vec<Request>,
}

impl EditorContext<'_> {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn command(&mut self, command: Command) {
        self.request(Request::Command(command));
    }

    pub fn work(&mut self, work: Work) {
        self.request(Request::Work(work));
    }

    /// One step of undo.
    pub fn edit(&mut self, edit: impl Into<Edit>) {
        self.request(Request::edit(edit));
    }

    /// A change from a control. All those made before the pointer is released are one step of undo.
    pub fn adjust(&mut self, edit: impl Into<Edit>) {
        self.work(Work::Adjust(edit.into()));
    }

    /// Where files that are made from the project go: beside it, if it has been saved.
    pub fn home_folder(&self) -> PathBuf {
        let beside = self.document.project.as_ref().and_then(|project| project.path().parent());
        beside.map_or_else(|| self.preferences.start_folder(), Into::into)
    }

    pub fn is_enabled(&self, command: Command) -> bool {
        let history = self.document.history();
        match command {
            Command::Undo => history.undo_labels().len() > 0 || !self.document.is_settled(),
            Command::Redo => history.redo_labels().len() > 0,
            Command::DuplicateSelection | Command::DeleteSelection => !self.tools.selection.is_empty(),
            Command::Fill | Command::LoadPlants | Command::ImportDensityMap | Command::ExportDensityMap => {
                self.tools.layer(self.world).is_some()
            }
            _ => true,
        }
    }

    /// For a command that is a switch, whether it is on.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        match command {
            Command::Walk => Some(self.camera_mode == CameraMode::Walking),
            Command::TopDown => Some(self.camera_mode == CameraMode::TopDown),
            _ => self.preferences.toggles.clone().of(command).copied(),
        }
    }
}
