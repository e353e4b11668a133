//! Hidden folders in which files are written before they are moved into place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

const LOCK: &str = "lock";
/// Made once the lock is held, so a folder that has it and is not locked was abandoned.
const FILES: &str = "files";
/// Scratch with nothing to tell by is abandoned once it has lain untouched for this long.
const GRACE: Duration = Duration::from_secs(60);

/// Removed when dropped. If the process is killed, [`remove_abandoned`] removes it later.
#[derive(Debug)]
pub struct ScratchFolder {
    /// Closed before the folder is removed.
    _lock: File,
    folder: TempDir,
}

impl ScratchFolder {
    /// Makes a folder in `parent`, which is on the same file system as the files' destination.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(prefix).tempdir_in(parent)?;
        let lock = File::create(folder.path().join(LOCK))?;
        lock.lock()?;
        fs::create_dir(folder.path().join(FILES))?;
        Ok(Self { _lock: lock, folder })
    }

    /// Where to write the file `name`.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(FILES).join(name)
    }
}

/// Removes what killed processes left in `parent` under `prefix`. What cannot be removed now is tried again next time.
pub fn remove_abandoned(parent: &Path, prefix: &str) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(prefix) && is_abandoned(&path) {
            drop(if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) });
        }
    }
}

fn is_abandoned(path: &Path) -> bool {
    // The order matters: the lock is taken before `FILES` is made.
    let was_in_use = path.join(FILES).exists();
    let is_locked = File::open(path.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_err());
    let modified = path.symlink_metadata().and_then(|metadata| metadata.modified());
    let is_old = modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|age| age > GRACE));
    !is_locked && (was_in_use || is_old)
}
