//! Finds a file that another file names, though the name was written on another machine.

use std::fs;
use std::path::{Path, PathBuf};

use super::lower_extension;

/// Where exporters put textures, relative to the mesh.
const USUAL_FOLDERS: [&[&str]; 5] = [&[], &["textures"], &["maps"], &["..", "textures"], &[".."]];

/// Looks from `folder` for `name`, whatever its slashes and letter case, then for ever shorter tails of it,
/// and last for the same stem with one of `other_extensions`.
pub fn locate(folder: &Path, name: &str, other_extensions: &[&str]) -> Option<PathBuf> {
    let name = name.trim().trim_matches('"');
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let (file, folders) = parts.split_last()?;
    let tails = (0..=folders.len()).map(|skipped| &folders[skipped..]);
    let folders: Vec<PathBuf> = tails
        .chain(USUAL_FOLDERS)
        .filter_map(|steps| steps.iter().try_fold(Path::new(".").join(folder), |so_far, step| entry(&so_far, step)))
        .collect();

    let find = |file: &str| folders.iter().find_map(|folder| entry(folder, file).filter(|path| path.is_file()));
    let as_written = || Some(PathBuf::from(name)).filter(|path| path.is_absolute() && path.is_file());
    let renamed = || {
        let others = other_extensions.iter().filter(|&&extension| extension != lower_extension(Path::new(file)));
        others.into_iter().find_map(|extension| find(&Path::new(file).with_extension(extension).to_string_lossy()))
    };
    find(file).or_else(as_written).or_else(renamed)
}

/// The file that `name` means from `folder`, whatever its slashes and letter case.
pub fn resolve(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    let steps = || name.split(['/', '\\']).try_fold(Path::new(".").join(folder), |so_far, step| entry(&so_far, step));
    if exact.exists() || Path::new(name).is_absolute() { exact } else { steps().unwrap_or(exact) }
}

/// The entry of `folder` with this name, in any letter case.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let lower = name.to_lowercase();
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == lower).map(|entry| entry.path()).min()
}
