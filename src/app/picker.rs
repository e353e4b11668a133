//! Asking for a file: with the system's dialog, or the built-in one where the system has none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use eframe::egui;

use super::Request;
use super::dialogs::FileBrowser;

/// A missing system dialog looks just like Cancel, only sooner than anybody could press it.
const TOO_QUICK_FOR_A_PERSON: Duration = Duration::from_millis(400);

#[derive(Debug, Clone)]
pub enum Purpose {
    Open,
    /// With a name to suggest.
    Save(String),
    Folder,
}

#[derive(Debug, Clone)]
pub struct FileQuery {
    pub title: &'static str,
    pub purpose: Purpose,
    /// When saving, the first is added to a name that lacks it.
    pub extensions: &'static [&'static str],
}

impl FileQuery {
    pub fn open(title: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { title, purpose: Purpose::Open, extensions }
    }

    pub fn save(title: &'static str, stem: &str, extensions: &'static [&'static str]) -> Self {
        Self {
            title,
            purpose: Purpose::Save(format!("{}.{}", stem.replace(['/', '\\'], "_"), extensions[0])),
            extensions,
        }
    }

    pub fn accepts(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    /// `confirmed` says whether the dialog has asked about replacing the file as it was named.
    pub fn picked(&self, path: PathBuf, confirmed: bool) -> Picked {
        if matches!(self.purpose, Purpose::Save(_)) && !self.accepts(&path) {
            return Picked { path: path.with_added_extension(self.extensions[0]), may_replace: false };
        }
        Picked { may_replace: confirmed && path.exists(), path }
    }
}

pub struct Picked {
    pub path: PathBuf,
    /// Whether the user has agreed to replace what is there.
    pub may_replace: bool,
}

pub type Then = Box<dyn FnOnce(Picked) -> Vec<Request> + Send>;

struct Pending {
    query: FileQuery,
    then: Then,
    /// The choice, and how long it took.
    answer: Receiver<(Option<PathBuf>, Duration)>,
    folder: PathBuf,
}

pub struct FilePicker {
    system_dialogs: bool,
    pending: Option<Pending>,
}

impl FilePicker {
    pub fn new(system_dialogs: bool) -> Self {
        Self { system_dialogs, pending: None }
    }

    pub fn is_waiting(&self) -> bool {
        self.pending.is_some()
    }

    pub fn ask(&mut self, context: &egui::Context, query: FileQuery, folder: PathBuf, then: Then) -> Option<Request> {
        if !self.system_dialogs {
            return Some(Request::dialog(FileBrowser::new(query, &folder, then)));
        }
        let mut dialog = rfd::AsyncFileDialog::new().set_title(query.title).set_directory(folder.join(""));
        if !query.extensions.is_empty() {
            let either_case: Vec<String> =
                query.extensions.iter().flat_map(|&extension| [extension.into(), extension.to_uppercase()]).collect();
            dialog = dialog.add_filter(query.extensions.join(", "), &either_case).add_filter("All files", &["*"]);
        }
        // The dialog is made on this thread, as macOS requires, and waited for on another.
        let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match &query.purpose {
            Purpose::Open => Box::pin(dialog.pick_file()),
            Purpose::Save(name) => Box::pin(dialog.set_file_name(name).save_file()),
            Purpose::Folder => Box::pin(dialog.pick_folder()),
        };
        let ((sender, answer), context, start) = (mpsc::channel(), context.clone(), Instant::now());
        std::thread::spawn(move || {
            drop(sender.send((pollster::block_on(choice).map(PathBuf::from), start.elapsed())));
            context.request_repaint();
        });
        self.pending = Some(Pending { query, then, answer, folder });
        None
    }

    /// What follows from the system's dialog, once it has closed.
    pub fn poll(&mut self) -> Vec<Request> {
        let answer = self.pending.as_ref().and_then(|pending| pending.answer.try_recv().ok());
        let Some(((path, took), Pending { query, then, folder, .. })) =
            answer.and_then(|answer| Some((answer, self.pending.take()?)))
        else {
            return Vec::new();
        };
        match path {
            Some(path) => then(query.picked(path, true)),
            None if took < TOO_QUICK_FOR_A_PERSON => {
                self.system_dialogs = false;
                vec![Request::dialog(FileBrowser::new(query, &folder, then))]
            }
            None => Vec::new(),
        }
    }
}
