//! Tells whether a file is still what an export wrote.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use crc32fast::Hasher;

const READ_BUFFER_BYTES: usize = 1 << 18;

/// A length and a CRC-32, which can be joined from those of pieces that were written in any order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Checksum {
    pub length: u64,
    pub crc: u32,
}

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        Self::default().extended(bytes)
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(READ_BUFFER_BYTES, File::open(path)?);
        let mut checksum = Self::default();
        while !file.fill_buf()?.is_empty() {
            checksum = checksum.extended(file.buffer());
            file.consume(file.buffer().len());
        }
        Ok(checksum)
    }

    fn extended(self, bytes: &[u8]) -> Self {
        let mut hasher = self.hasher();
        hasher.update(bytes);
        Self { length: self.length + bytes.len() as u64, crc: hasher.finalize() }
    }

    fn followed_by(self, next: Self) -> Self {
        let mut hasher = self.hasher();
        hasher.combine(&next.hasher());
        Self { length: self.length + next.length, crc: hasher.finalize() }
    }

    fn hasher(self) -> Hasher {
        Hasher::new_with_initial_len(self.crc, self.length)
    }
}

/// The checksums of the pieces that make up a file, by offset.
#[derive(Default)]
pub struct Pieces(BTreeMap<u64, Checksum>);

impl Pieces {
    pub fn insert(&mut self, offset: u64, checksum: Checksum) {
        // An empty piece has the offset of the next one.
        if checksum.length > 0 {
            self.0.insert(offset, checksum);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn joined(&self) -> Checksum {
        self.0.values().copied().fold(Checksum::default(), Checksum::followed_by)
    }
}
