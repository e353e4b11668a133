//! The record that an export leaves in its folder, by which the next one tells its files from the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};
use std::time::SystemTime;

use super::checksum::Checksum;
use crate::export::Target;
use crate::export::names::fold_case;
use crate::world::ContentHash;

/// One line of a list: a name, a length, a CRC and perhaps the inputs, between tabs. Sward 0.1 wrote the name alone.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListedFile {
    pub name: String,
    pub checksum: Option<Checksum>,
    /// A hash of all that the file was made from.
    pub inputs: Option<ContentHash>,
}

impl ListedFile {
    fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split('\t').collect();
        let mut entry = Self { name: fields[0].to_owned(), checksum: None, inputs: None };
        if fields.len() > 1 {
            let crc = u32::from_str_radix(fields.get(2)?, 16).ok()?;
            entry.checksum = Some(Checksum { length: fields[1].parse().ok()?, crc });
        }
        if let Some(inputs) = fields.get(3) {
            entry.inputs = Some(ContentHash(u64::from_str_radix(inputs, 16).ok()?));
        }
        let is_inside = Path::new(&entry.name).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then_some(entry)
    }

    fn to_line(&self) -> String {
        let name = &self.name;
        let Some(Checksum { length, crc }) = self.checksum else { return format!("{name}\n") };
        match self.inputs {
            Some(ContentHash(inputs)) => format!("{name}\t{length}\t{crc:08x}\t{inputs:016x}\n"),
            None => format!("{name}\t{length}\t{crc:08x}\n"),
        }
    }

    /// Whether the file is there as this describes it. An export writes no links.
    fn is_true_of(&self, path: &Path) -> bool {
        let Ok(metadata) = path.symlink_metadata() else { return false };
        let matches = |listed: Checksum| {
            listed.length == metadata.len() && Checksum::of_file(path).is_ok_and(|found| found == listed)
        };
        metadata.is_file() && self.checksum.is_none_or(matches)
    }
}

/// The files of a target's last export in a folder.
pub struct FileList {
    pub target: Target,
    /// By name with its case folded. An export that was killed leaves two entries for a file, of which one is true.
    entries: BTreeMap<String, BTreeSet<ListedFile>>,
    /// When it was written, if it was read from a folder.
    written: Option<SystemTime>,
}

impl FileList {
    /// A list that is missing or unreadable owns nothing.
    pub fn read(folder: &Path, target: Target) -> Self {
        let path = folder.join(file_name(target));
        let written = path.metadata().and_then(|metadata| metadata.modified()).ok();
        let text = fs::read_to_string(path).unwrap_or_default();
        Self { written, ..Self::from_entries(target, text.lines().filter_map(ListedFile::parse)) }
    }

    pub fn from_entries(target: Target, entries: impl Iterator<Item = ListedFile>) -> Self {
        let mut list = Self { target, entries: BTreeMap::new(), written: None };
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

    /// Whether the file `name` is there as the export wrote it.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        self.entries_for(folder, name).into_iter().any(|entry| entry.is_true_of(&folder.join(name)))
    }

    /// The entry for `name` that `is_wanted`, if the file is still as that describes it. A file that is older than
    /// the list is not read, unless an export was killed and left two entries for it.
    pub fn current_entry(
        &self,
        folder: &Path,
        name: &str,
        is_wanted: impl Fn(&ListedFile) -> bool,
    ) -> Option<&ListedFile> {
        let entries = self.entries.get(&fold_case(name))?;
        let entry = entries.iter().find(|entry| entry.name == name && is_wanted(entry))?;
        let path = folder.join(name);
        let metadata = path.symlink_metadata().ok()?;
        let is_untouched = entries.len() == 1
            && metadata.is_file()
            && entry.checksum.is_some_and(|listed| listed.length == metadata.len())
            && metadata.modified().is_ok_and(|modified| self.written.is_some_and(|written| modified < written));
        (is_untouched || entry.is_true_of(&path)).then_some(entry)
    }

    /// Names that differ only in case are one file on some file systems, and two on others.
    pub fn entries_for(&self, folder: &Path, name: &str) -> Vec<&ListedFile> {
        let is_same = |entry: &&ListedFile| {
            entry.name == name || same_file::is_same_file(folder.join(&entry.name), folder.join(name)).unwrap_or(false)
        };
        self.entries.get(&fold_case(name)).into_iter().flatten().filter(is_same).collect()
    }
}

fn file_name(target: Target) -> String {
    format!(".sward-{}-files", target.name())
}
