//! Reads the rows of a damaged file straight from its pages, with no need of SQLite's header or tree.
//!
//! The layout of a page is that of the "Database File Format" page of SQLite's documentation. Nothing is
//! trusted but a row's own checksum.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::ProjectProblem;
use super::assemble::assemble;
use super::database::{self, PAGE_BYTES};
use super::format::Blob;
use crate::progress::Progress;
use crate::world::World;

const TABLE_LEAF: u8 = 0x0d;
const LEAF_HEADER_BYTES: usize = 8;
/// An overflow page starts with the number of the next.
const LINK_BYTES: usize = 4;
/// The most of a record that a leaf holds, and what it holds at least of one that overflows.
const MAX_LOCAL_BYTES: usize = PAGE_BYTES - 35;
const MIN_LOCAL_BYTES: usize = (PAGE_BYTES - 12) * 32 / 255 - 23;

/// What could be read from a file, and what could not.
#[derive(Debug)]
pub struct Salvage {
    pub world: World,
    /// In words for the user; empty if nothing was lost.
    pub losses: Vec<String>,
}

pub fn salvage(path: &Path, progress: &Progress) -> Result<Salvage, ProjectProblem> {
    // If SQLite can still read the file, this rolls back a save that was killed. If not, there is no more to lose.
    drop(database::check_version(&database::connect(path)?));
    let blobs = PageReader::open(path)?.all_rows(progress)?;
    let manifest = blobs.values().find(|blob| blob.is_intact_manifest()).map(|blob| blob.data.clone());
    let manifest = manifest.ok_or_else(|| ProjectProblem::Unsalvageable("its settings cannot be read".into()))?;

    progress.begin(blobs.values().map(|blob| blob.data.len()).sum());
    match assemble(&manifest, progress, |sink| blobs.into_values().try_for_each(sink)) {
        Ok(assembled) => Ok(Salvage { world: assembled.world, losses: assembled.losses }),
        Err(ProjectProblem::Damaged(cause)) => Err(ProjectProblem::Unsalvageable(cause)),
        Err(other) => Err(other),
    }
}

struct PageReader {
    file: File,
    /// Pages are numbered from 1.
    page_count: u32,
    /// The pages that hold the rest of rows already read.
    overflow_pages: HashSet<u32>,
}

impl PageReader {
    fn open(path: &Path) -> Result<Self, ProjectProblem> {
        let file = File::open(path)?;
        let page_count = file.metadata()?.len().div_ceil(PAGE_BYTES as u64) as u32;
        Ok(Self { file, page_count, overflow_pages: HashSet::new() })
    }

    /// By key. A row that a sound leaf lists is there even if it is damaged, so that the loss can be named.
    fn all_rows(mut self, progress: &Progress) -> Result<BTreeMap<i64, Blob>, ProjectProblem> {
        let mut rows = BTreeMap::new();
        let mut other_pages = Vec::new();
        progress.begin(self.page_count as usize);
        for number in 1..=self.page_count {
            progress.advance(1)?;
            let page = self.page(number);
            let Some(entries) = listed_entries(&page) else {
                other_pages.push(number);
                continue;
            };
            for entry in entries {
                let blob = self.blob(&entry);
                if blob.is_intact() || !rows.contains_key(&blob.key) {
                    rows.insert(blob.key, blob);
                }
            }
        }

        // A leaf whose list of entries is damaged may still hold them, so every place in it is tried.
        for number in other_pages {
            progress.check()?;
            if self.overflow_pages.contains(&number) {
                continue;
            }
            let page = self.page(number);
            for entry in (0..PAGE_BYTES).filter_map(|start| BtreeEntry::parse(&page[start..])) {
                let blob = self.blob(&entry);
                if blob.is_intact() {
                    rows.entry(blob.key).or_insert(blob);
                }
            }
        }
        Ok(rows)
    }

    /// What is cut off, or cannot be read from the disk, comes as zeros.
    fn page(&mut self, number: u32) -> Vec<u8> {
        let mut page = Vec::with_capacity(PAGE_BYTES);
        if self.file.seek(SeekFrom::Start(u64::from(number - 1) * PAGE_BYTES as u64)).is_ok() {
            drop((&self.file).take(PAGE_BYTES as u64).read_to_end(&mut page));
        }
        page.resize(PAGE_BYTES, 0);
        page
    }

    fn blob(&mut self, entry: &BtreeEntry) -> Blob {
        let mut data = entry.local_data.to_vec();
        let mut next = entry.first_overflow_page;
        let mut followed = HashSet::new();
        while data.len() < entry.data_bytes && (1..=self.page_count).contains(&next) && followed.insert(next) {
            let page = self.page(next);
            let (link, content) = page.split_at(LINK_BYTES);
            next = big_endian(link) as u32;
            data.extend_from_slice(content);
        }
        data.truncate(entry.data_bytes);
        let blob = Blob { key: entry.key, checksum: entry.checksum, data };
        if blob.is_intact() {
            self.overflow_pages.extend(followed);
        }
        blob
    }
}

/// The entries of a leaf of the table, or `None` if the page is not a sound one.
fn listed_entries(page: &[u8]) -> Option<Vec<BtreeEntry<'_>>> {
    let count = big_endian(&page[3..5]) as usize;
    let content_start = big_endian(&page[5..7]) as usize;
    let pointers = page.get(LEAF_HEADER_BYTES..)?.get(..2 * count).filter(|_| page[0] == TABLE_LEAF)?;
    let starts = pointers.chunks(2).map(|pointer| big_endian(pointer) as usize);
    if starts.clone().min() != Some(content_start) {
        return None;
    }
    starts.map(|start| BtreeEntry::parse(page.get(start..)?)).collect()
}

/// The start of one row of the table of blobs.
struct BtreeEntry<'a> {
    key: i64,
    checksum: i64,
    data_bytes: usize,
    local_data: &'a [u8],
    /// 0 if there is none.
    first_overflow_page: u32,
}

impl<'a> BtreeEntry<'a> {
    /// `None` unless `bytes` start with a record of just our three columns.
    fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let record_bytes = usize::try_from(take_varint(&mut bytes)?).ok()?;
        let key = take_varint(&mut bytes)? as i64;
        let mut record = bytes.split_off(..local_bytes(record_bytes))?;
        let overflows = record.len() < record_bytes;
        let first_overflow_page = if overflows { big_endian(bytes.get(..LINK_BYTES)?) as u32 } else { 0 };

        // The header has its own length, and then each column's type. The key is the row's id, so its column is null.
        let header_bytes = usize::from(*record.first()?);
        let [_, 0, checksum_type, data_type @ ..] = record.split_off(..header_bytes)? else { return None };
        let checksum_bytes = *[0, 1, 2, 3, 4, 6, 8].get(usize::from(*checksum_type))?;
        let data_bytes = usize::try_from(take_varint(&mut { data_type })?.checked_sub(12)? / 2).ok()?;
        if data_bytes.checked_add(header_bytes + checksum_bytes)? != record_bytes {
            return None;
        }
        let checksum = sign_extended(record.split_off(..checksum_bytes)?);
        Some(Self { key, checksum, data_bytes, local_data: record, first_overflow_page })
    }
}

/// How much of a record its leaf holds.
fn local_bytes(record_bytes: usize) -> usize {
    if record_bytes <= MAX_LOCAL_BYTES {
        return record_bytes;
    }
    let filling_last_page = MIN_LOCAL_BYTES + (record_bytes - MIN_LOCAL_BYTES) % (PAGE_BYTES - LINK_BYTES);
    if filling_last_page <= MAX_LOCAL_BYTES { filling_last_page } else { MIN_LOCAL_BYTES }
}

/// Seven bits a byte while the top bit is set, highest first. A ninth byte gives all eight.
fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(*bytes.split_off_first()?))
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn sign_extended(bytes: &[u8]) -> i64 {
    let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |value, &byte| value << 8 | i64::from(byte))
}
