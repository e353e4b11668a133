//! Writes an export out of sight, then moves it in. A failure leaves the previous export whole.

mod checksum;
mod file_list;
mod scratch;
mod swap;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
pub use scratch::write_file;

use self::checksum::{Checksum, Pieces};
use self::file_list::FileList;
use self::scratch::Scratch;
use self::swap::Swap;
use super::{ExportOptions, ExportProblem, Target};
use crate::progress::Progress;
use crate::world::Picture;

/// The files of an export that is under way.
pub struct Staging<'a> {
    folder: PathBuf,
    options: ExportOptions,
    progress: &'a Progress,
    files: Mutex<BTreeMap<String, Arc<StagedFile>>>,
    scratch: Scratch,
}

/// A file that several threads write in pieces. Each is summed as it goes by, so that nothing is read back.
pub struct StagedFile {
    path: PathBuf,
    pieces: Mutex<Pieces>,
}

impl StagedFile {
    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let checksum = Checksum::of(bytes);
        self.pieces.lock().unwrap_or_else(PoisonError::into_inner).insert(offset, checksum);
        let mut file = File::options().write(true).open(&self.path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }

    fn checksum(&self) -> io::Result<Checksum> {
        let pieces = self.pieces.lock().unwrap_or_else(PoisonError::into_inner);
        if pieces.is_empty() { Checksum::of_file(&self.path) } else { Ok(pieces.joined()) }
    }
}

impl<'a> Staging<'a> {
    pub fn begin(folder: &Path, options: ExportOptions, progress: &'a Progress) -> io::Result<Self> {
        let scratch = Scratch::create_in(folder)?;
        Ok(Self { folder: folder.to_owned(), options, progress, files: Mutex::default(), scratch })
    }

    /// Refuses a first export before its work begins, given all of the files that it will write.
    pub fn check_ahead(&self, names: &[&str]) -> Result<(), ExportProblem> {
        let lists = self.lists();
        let is_first = lists.iter().all(|list| names.iter().all(|name| !list.covers(&self.folder, name)));
        if is_first { self.check_ownership(names, &lists) } else { Ok(()) }
    }

    /// Whether the export's folder has something of this name.
    pub fn holds(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    /// Creates the empty file `name`, a relative path with forward slashes. It fails once the export is
    /// cancelled, so that no writer goes on to its next file.
    pub fn create_in_pieces(&self, name: &str) -> io::Result<Arc<StagedFile>> {
        self.progress.check().map_err(io::Error::other)?;
        let path = self.scratch.new_files().join(name);
        create_parent(&path)?;
        File::create_new(&path)?;
        let file = Arc::new(StagedFile { path, pieces: Mutex::default() });
        self.files.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned(), Arc::clone(&file));
        Ok(file)
    }

    /// Creates the empty file `name` for a writer that takes a path, and returns where it is for now.
    pub fn create(&self, name: &str) -> io::Result<PathBuf> {
        Ok(self.create_in_pieces(name)?.path.clone())
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.create_in_pieces(name)?.write_at(0, bytes)
    }

    /// Returns the name, for the file that refers to it.
    pub fn write_png(&self, name: &str, picture: &Picture) -> io::Result<String> {
        self.write(name, &super::png(picture)?).map(|()| name.to_owned())
    }

    /// Moves the files into place, and returns their names.
    pub fn commit(self) -> Result<Vec<String>, ExportProblem> {
        let files = std::mem::take(&mut *self.files.lock().unwrap_or_else(PoisonError::into_inner));
        let checksums = files
            .par_iter()
            .map(|(name, file)| Ok((name.as_str(), file.checksum()?)))
            .collect::<io::Result<BTreeMap<&str, Checksum>>>()?;
        let names: Vec<&str> = checksums.keys().copied().collect();
        let lists = self.lists();
        self.check_other_targets(&checksums, &lists)?;
        self.check_ownership(&names, &lists)?;
        if names.iter().any(|name| self.holds(name)) {
            // A power cut must not leave empty files where a good export was.
            files.par_iter().try_for_each(|(_, file)| File::options().write(true).open(&file.path)?.sync_all())?;
        }
        self.progress.check()?;
        self.move_in(&FileList::new(self.options.target, &checksums), &lists)?;
        Ok(files.into_keys().collect())
    }

    /// Wherever this is killed, no file is missing, and the list on disk owns both the old files and the new.
    fn move_in(&self, new: &FileList, lists: &[FileList]) -> io::Result<()> {
        let old = FileList::read(&self.folder, new.target);
        let is_shared =
            |name: &str| lists.iter().any(|list| list.target != new.target && list.covers(&self.folder, name));
        let stale: Vec<&str> = old
            .names()
            .filter(|name| !new.covers(&self.folder, name) && !is_shared(name) && old.owns(&self.folder, name))
            .collect();
        // What a file refers to arrives before it: new files before replacements, and `world.xml` after its folders.
        let mut names: Vec<&str> = new.names().collect();
        names.sort_by_cached_key(|name| (self.holds(name), !name.contains('/')));

        let mut swap = Swap::new(&self.folder, &self.scratch);
        swap.write(&new.file_name(), &old.union(new).to_text())?;
        for name in names {
            swap.replace(name)?;
        }
        for name in stale {
            swap.remove(name)?;
        }
        swap.write(&new.file_name(), &new.to_text())?;
        swap.keep();
        Ok(())
    }

    fn lists(&self) -> Vec<FileList> {
        Target::ALL.iter().map(|&target| FileList::read(&self.folder, target)).collect()
    }

    /// Only what an export wrote, and nobody has changed since, may be replaced. A folder never is.
    fn check_ownership(&self, names: &[&str], lists: &[FileList]) -> Result<(), ExportProblem> {
        let mut taken = Vec::new();
        for &name in names {
            match self.folder.join(name).symlink_metadata() {
                Ok(metadata) if metadata.is_dir() => {
                    return Err(ExportProblem::FolderInTheWay { file: name.to_owned() });
                }
                Ok(_) if !self.options.force => taken.push(name),
                _ => {}
            }
        }
        let is_foreign = |name: &&str| !lists.iter().any(|list| list.owns(&self.folder, name));
        let files: Vec<String> = taken.into_par_iter().filter(is_foreign).map(str::to_owned).collect();
        if files.is_empty() { Ok(()) } else { Err(ExportProblem::WouldReplace { files }) }
    }

    /// Two targets may share a folder, but not a file that they would write differently.
    fn check_other_targets(
        &self,
        checksums: &BTreeMap<&str, Checksum>,
        lists: &[FileList],
    ) -> Result<(), ExportProblem> {
        for list in lists.iter().filter(|list| list.target != self.options.target) {
            for (&name, ours) in checksums.iter().filter(|(name, _)| list.covers(&self.folder, name)) {
                if Checksum::of_file(&self.folder.join(name)).is_ok_and(|theirs| theirs != *ours) {
                    return Err(ExportProblem::Shared { file: name.to_owned(), target: list.target.name() });
                }
            }
        }
        Ok(())
    }
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
