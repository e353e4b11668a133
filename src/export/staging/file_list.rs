//! The record that an export leaves in its folder, by which the next one tells its files from the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use super::checksum::Checksum;
use crate::export::Target;
use crate::export::names::fold_case;

/// One line of a list: a name, a length and a CRC, between tabs. Sward 0.1 wrote the name alone.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ListedFile {
    name: String,
    checksum: Option<Checksum>,
}

impl ListedFile {
    fn parse(line: &str) -> Option<Self> {
        let (name, checksum) = match line.split('\t').collect::<Vec<_>>()[..] {
            [name] => (name, None),
            [name, length, crc] => {
                (name, Some(Checksum { length: length.parse().ok()?, crc: u32::from_str_radix(crc, 16).ok()? }))
            }
            _ => return None,
        };
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then(|| Self { name: name.to_owned(), checksum })
    }

    fn to_line(&self) -> String {
        match self.checksum {
            Some(Checksum { length, crc }) => format!("{}\t{length}\t{crc:08x}\n", self.name),
            None => format!("{}\n", self.name),
        }
    }
}

/// The files of a target's last export in a folder.
pub struct FileList {
    pub target: Target,
    /// By name with its case folded. An export that was killed leaves two entries for a file, of which one is true.
    entries: BTreeMap<String, BTreeSet<ListedFile>>,
}

impl FileList {
    pub fn new(target: Target, checksums: &BTreeMap<&str, Checksum>) -> Self {
        let entries =
            checksums.iter().map(|(&name, &checksum)| ListedFile { name: name.into(), checksum: Some(checksum) });
        Self::from_entries(target, entries)
    }

    /// A list that is missing or unreadable owns nothing.
    pub fn read(folder: &Path, target: Target) -> Self {
        let text = fs::read_to_string(folder.join(file_name(target))).unwrap_or_default();
        Self::from_entries(target, text.lines().filter_map(ListedFile::parse))
    }

    fn from_entries(target: Target, entries: impl Iterator<Item = ListedFile>) -> Self {
        let mut list = Self { target, entries: BTreeMap::new() };
        for entry in entries {
            list.entries.entry(fold_case(&entry.name)).or_default().insert(entry);
        }
        list
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_entries(self.target, self.entries.values().chain(other.entries.values()).flatten().cloned())
    }

    pub fn file_name(&self) -> String {
        file_name(self.target)
    }

    pub fn to_text(&self) -> String {
        self.entries.values().flatten().map(ListedFile::to_line).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names: BTreeSet<&str> = self.entries.values().flatten().map(|entry| entry.name.as_str()).collect();
        names.into_iter()
    }

    /// Whether it lists the file `name`, whatever that now holds.
    pub fn covers(&self, folder: &Path, name: &str) -> bool {
        !self.entries_for(folder, name).is_empty()
    }

    /// Whether the file `name` is there as the export wrote it. An export writes no links.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        let path = folder.join(name);
        let Ok(metadata) = path.symlink_metadata() else { return false };
        let is_true = |entry: &ListedFile| {
            entry.checksum.is_none_or(|listed| {
                listed.length == metadata.len() && Checksum::of_file(&path).is_ok_and(|found| found == listed)
            })
        };
        metadata.is_file() && self.entries_for(folder, name).into_iter().any(is_true)
    }

    /// Names that differ only in case are one file on some file systems, and two on others.
    fn entries_for(&self, folder: &Path, name: &str) -> Vec<&ListedFile> {
        let is_same = |entry: &&ListedFile| {
            entry.name == name || same_file::is_same_file(folder.join(&entry.name), folder.join(name)).unwrap_or(false)
        };
        self.entries.get(&fold_case(name)).into_iter().flatten().filter(is_same).collect()
    }
}

fn file_name(target: Target) -> String {
    format!(".sward-{}-files", target.name())
}
