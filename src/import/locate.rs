//! Finds a file that another file names, though the name was written on another machine.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{lower_extension, text};

/// Where exporters put textures, relative to the mesh.
const USUAL_FOLDERS: [&[&str]; 5] = [&[], &["textures"], &["maps"], &["..", "textures"], &[".."]];

/// Finds art. Looks from `folder` for `name`, whatever its slashes and letter case, then for ever shorter tails of it,
/// then in the usual folders, and last for the same stem with one of `other_extensions`.
pub fn locate(folder: &Path, name: &str, other_extensions: &[&str]) -> Option<PathBuf> {
    let parts = parts_of(name);
    let (file, folders) = parts.split_last()?;
    let tails = (0..=folders.len()).map(|skipped| &folders[skipped..]);
    let folders: Vec<PathBuf> = tails.chain(USUAL_FOLDERS).filter_map(|steps| walk(folder, steps)).collect();

    let find = |file: &str| folders.iter().find_map(|folder| entry(folder, file).filter(|path| path.is_file()));
    let renamed = || {
        let others = other_extensions.iter().filter(|&&extension| extension != lower_extension(Path::new(file)));
        others.into_iter().find_map(|extension| find(&Path::new(file).with_extension(extension).to_string_lossy()))
    };
    find(file).or_else(|| as_written(name)).or_else(renamed)
}

/// Finds data, for which no other file can stand in. Slashes and letter case may differ, and the name may begin with
/// the way to `folder` on another machine, but the file's own name and the name of the folder that holds it must match.
pub fn locate_exactly(folder: &Path, name: &str) -> Option<PathBuf> {
    let parts = parts_of(name);
    let own_name = fs::canonicalize(Path::new(".").join(folder)).ok()?.file_name().unwrap_or_default().to_owned();
    let is_directly_inside = match parts[..] {
        [.., parent, _] => parent.to_lowercase() == own_name.to_string_lossy().to_lowercase(),
        _ => true,
    };
    let shortest = if is_directly_inside { 1 } else { 2 };
    let mut tails = (shortest..=parts.len()).rev().map(|length| &parts[parts.len() - length..]);
    tails.find_map(|tail| walk(folder, tail).filter(|path| path.is_file())).or_else(|| as_written(name))
}

/// The rest of a sentence about a file that could not be found by `name`.
pub fn why_not_found(name: &str) -> &'static str {
    if text::has_invalid_bytes(name) {
        "has a name that is not valid text in the encoding of the file that names it"
    } else {
        "was not found"
    }
}

/// The full paths of those `files` that are not in `folder` or under it.
pub fn outside<'a>(folder: &Path, files: impl IntoIterator<Item = &'a PathBuf>) -> BTreeSet<PathBuf> {
    let Ok(folder) = fs::canonicalize(Path::new(".").join(folder)) else { return BTreeSet::new() };
    let files = files.into_iter().filter_map(|file| fs::canonicalize(file).ok());
    files.filter(|file| !file.starts_with(&folder)).collect()
}

pub fn taken_from_outside(file: &Path) -> String {
    format!("{} was taken from outside the imported file's folder", file.display())
}

fn unquoted(name: &str) -> &str {
    name.trim().trim_matches('"')
}

fn parts_of(name: &str) -> Vec<&str> {
    unquoted(name).split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect()
}

fn as_written(name: &str) -> Option<PathBuf> {
    Some(PathBuf::from(unquoted(name))).filter(|path| path.is_absolute() && path.is_file())
}

fn walk(folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    steps.iter().try_fold(Path::new(".").join(folder), |so_far, step| entry(&so_far, step))
}

/// The file that `name` means from `folder`, whatever its slashes and letter case.
pub fn resolve(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    let steps: Vec<&str> = name.split(['/', '\\']).collect();
    if exact.exists() || Path::new(name).is_absolute() { exact } else { walk(folder, &steps).unwrap_or(exact) }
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
