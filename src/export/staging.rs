//! Writes an export out of sight, then swaps it in. A failure leaves the previous export whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::ValueEnum;
use rayon::prelude::*;
use tempfile::TempDir;

use super::{Problem, Target};
use crate::world::Picture;

const STAGING_PREFIX: &str = ".sward-exporting-";

pub struct Staging {
    folder: PathBuf,
    target: Target,
    files: Mutex<BTreeSet<String>>,
    _lock: File,
    scratch: TempDir,
    /// Dropped after `scratch`, when the folder is empty again.
    made_folder: RemoveIfEmpty,
}

impl Staging {
    pub fn begin(folder: &Path, target: Target) -> io::Result<Self> {
        let made_folder = RemoveIfEmpty((!folder.exists()).then(|| folder.to_owned()));
        fs::create_dir_all(folder)?;
        remove_abandoned(folder);
        let scratch = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(folder)?;
        let lock = File::create(scratch.path().join("lock"))?;
        lock.lock()?;
        Ok(Self { folder: folder.to_owned(), target, files: Mutex::default(), _lock: lock, scratch, made_folder })
    }

    /// Creates the empty file `name`, a relative path with forward slashes, and returns where it is for now.
    pub fn create(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.scratch.path().join("new").join(name);
        create_parent(&path)?;
        File::create_new(&path)?;
        self.files.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        Ok(path)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        fs::write(self.create(name)?, bytes)
    }

    /// Returns the name, for the file that refers to it.
    pub fn write_png(&self, name: &str, picture: &Picture) -> io::Result<String> {
        self.write(name, &super::png(picture)?).map(|()| name.to_owned())
    }

    /// Moves the files into place, and returns their names.
    pub fn commit(mut self, force: bool) -> Result<Vec<String>, Problem> {
        let files: Vec<String> = self.files.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect();
        self.check_other_targets(&files)?;
        if !force {
            self.check_foreign_files(&files)?;
        }
        let list_name = list_name(self.target);
        self.write(&list_name, (files.join("\n") + "\n").as_bytes())?;
        let incoming: Vec<&str> = files.iter().chain([&list_name]).map(String::as_str).collect();
        let (new, old) = (self.scratch.path().join("new"), self.scratch.path().join("old"));

        let listed = self.listed(self.target);
        let is_inside = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let outgoing: BTreeSet<&str> = listed.lines().filter(is_inside).chain(incoming.iter().copied()).collect();
        let outgoing: Vec<&str> = outgoing.into_iter().filter(|name| self.folder.join(name).is_file()).collect();
        if !outgoing.is_empty() {
            // A power cut must not leave empty files where a good export was.
            incoming.par_iter().try_for_each(|name| File::options().write(true).open(new.join(name))?.sync_all())?;
        }

        let moves_out = outgoing.iter().map(|name| (self.folder.join(name), old.join(name)));
        move_all(
            &moves_out.chain(incoming.iter().map(|name| (new.join(name), self.folder.join(name)))).collect::<Vec<_>>(),
        )?;
        self.made_folder.0 = None;
        Ok(files)
    }

    /// The files of `target`'s last export in the folder, one to a line.
    fn listed(&self, target: Target) -> String {
        fs::read_to_string(self.folder.join(list_name(target))).unwrap_or_default()
    }

    fn check_foreign_files(&self, files: &[String]) -> Result<(), Problem> {
        let lists: Vec<String> = Target::value_variants().iter().map(|&target| self.listed(target)).collect();
        let listed: BTreeSet<&str> = lists.iter().flat_map(|list| list.lines()).collect();
        let is_foreign = |name: &&String| !listed.contains(name.as_str()) && self.folder.join(name).is_file();
        let files: Vec<String> = files.iter().filter(is_foreign).cloned().collect();
        if files.is_empty() { Ok(()) } else { Err(Problem::WouldReplace { files }) }
    }

    /// Two targets may share a folder, but not a file that they would write differently.
    fn check_other_targets(&self, files: &[String]) -> Result<(), Problem> {
        for &other in Target::value_variants().iter().filter(|&&other| other != self.target) {
            let listed = self.listed(other);
            for file in files.iter().filter(|file| listed.lines().any(|line| line == *file)) {
                let ours = fs::read(self.scratch.path().join("new").join(file))?;
                if fs::read(self.folder.join(file)).is_ok_and(|theirs| theirs != ours) {
                    return Err(Problem::Shared { file: file.clone(), target: other.name() });
                }
            }
        }
        Ok(())
    }
}

/// The file that lists a target's files, so that its next export removes those and no others.
fn list_name(target: Target) -> String {
    format!(".sward-{}-files", target.name())
}

/// Writes one file, leaving any that is there as it was unless the new one is complete.
pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
    let mut file = tempfile::Builder::new().prefix(STAGING_PREFIX).make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Makes every move, or takes back those that it made.
fn move_all(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (index, (from, to)) in moves.iter().enumerate() {
        // Where case is ignored, two names may be one file, which has then moved already.
        if !from.exists() {
            continue;
        }
        if let Err(error) = create_parent(to).and_then(|()| fs::rename(from, to)) {
            moves[..index].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
            return Err(io::Error::new(error.kind(), format!("{}: {error}", to.display())));
        }
    }
    Ok(())
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Clears away the scratch folders of exports that were killed.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let ours = entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) && entry.path().join("new").exists();
        if ours && File::open(entry.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_ok()) {
            drop(fs::remove_dir_all(entry.path()));
        }
    }
}

struct RemoveIfEmpty(Option<PathBuf>);

impl Drop for RemoveIfEmpty {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
