//! Hidden files and folders for what is half written, and the clearing away of those that a kill left behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

const PREFIX: &str = ".sward-exporting-";
const LOCK: &str = "lock";
const NEW_FILES: &str = "new";
const OLD_FILES: &str = "old";
/// A writer takes its lock within this time of making its scratch file or folder.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// A locked folder inside an export's own, so that files move between the two by renaming.
pub struct Scratch {
    // Dropped in this order.
    _lock: File,
    folder: TempDir,
    _made_folders: MadeFolders,
}

impl Scratch {
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        let made_folders = MadeFolders::create(parent)?;
        remove_abandoned(parent);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        let lock = File::create(folder.path().join(LOCK))?;
        lock.lock()?;
        fs::create_dir(folder.path().join(NEW_FILES))?;
        fs::create_dir(folder.path().join(OLD_FILES))?;
        Ok(Self { _lock: lock, folder, _made_folders: made_folders })
    }

    pub fn new_files(&self) -> PathBuf {
        self.folder.path().join(NEW_FILES)
    }

    pub fn old_files(&self) -> PathBuf {
        self.folder.path().join(OLD_FILES)
    }
}

/// Folders that were made on the way to a path, deepest first. Those that are still empty go when this is dropped.
pub struct MadeFolders(Vec<PathBuf>);

impl MadeFolders {
    pub fn create(path: &Path) -> io::Result<Self> {
        let made = Self(path.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect());
        fs::create_dir_all(path)?;
        Ok(made)
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            drop(fs::remove_dir(folder));
        }
    }
}

/// Writes one file, leaving any that is there as it was unless the new one is complete.
pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
    remove_abandoned(folder);
    let mut file = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path))?;
    // Where there are no locks, nothing is ever taken for abandoned.
    drop(file.as_file().lock());
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_abandoned(&path).unwrap_or(false) {
            drop(if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) });
        }
    }
}

/// Whether its writer got as far as to lock it, and holds the lock no longer.
fn is_abandoned(path: &Path) -> io::Result<bool> {
    let metadata = path.symlink_metadata()?;
    let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age > TIME_TO_LOCK);
    let has_contents = if metadata.is_dir() {
        path.join(NEW_FILES).exists() || path.join(OLD_FILES).exists()
    } else {
        metadata.len() > 0
    };
    let lock = if metadata.is_dir() { path.join(LOCK) } else { path.to_owned() };
    Ok((has_contents || is_old) && (!lock.exists() || File::open(lock)?.try_lock().is_ok()))
}
