//! The rows of a project file: their keys, their checksums and how their data is packed.

use bytemuck::{Pod, cast_slice};
use glam::{UVec2, uvec2};
use twox_hash::XxHash3_64;

use crate::world::{ContentHash, LayerId, MaskId};

const _: () = assert!(cfg!(target_endian = "little"), "file formats are cast from memory as little-endian");

const COMPRESSION_LEVEL: i32 = 1;
const MAX_UNPACKED_BYTES: u64 = 1 << 31;
const PAYLOAD_BITS: u32 = 56;

/// What a row holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Manifest,
    /// The sum of every other row's checksum, which shows a row that is missing or stale.
    Seal,
    Asset(ContentHash),
    Heights(UVec2),
    Plants(LayerId, UVec2),
    Mask(MaskId, UVec2),
    Objects(UVec2),
    /// A second manifest, far from the first: without one, nothing could be salvaged.
    SpareManifest,
}

impl Key {
    pub fn to_integer(self) -> i64 {
        let tile = |at: UVec2| u64::from(at.y) << 16 | u64::from(at.x);
        let (kind, payload) = match self {
            Self::Manifest => (0, 0),
            Self::Seal => (1, 0),
            Self::Asset(hash) => (2, hash.0 % (1 << PAYLOAD_BITS)),
            Self::Heights(at) => (3, tile(at)),
            Self::Plants(layer, at) => (4, u64::from(layer.0) << 32 | tile(at)),
            Self::Objects(at) => (5, tile(at)),
            Self::Mask(MaskId::Holes, at) => (6, tile(at)),
            Self::Mask(MaskId::Flow, at) => (7, tile(at)),
            Self::Mask(MaskId::Deposit, at) => (8, tile(at)),
            Self::Mask(MaskId::Ground(layer), at) => (9, u64::from(layer.0) << 32 | tile(at)),
            Self::SpareManifest => (127, 0),
        };
        kind << PAYLOAD_BITS | payload as i64
    }

    /// An asset's key comes back with only the low bits of its hash.
    pub fn from_integer(key: i64) -> Option<Self> {
        let payload = key as u64 % (1 << PAYLOAD_BITS);
        let tile = uvec2(payload as u32 & 0xffff, payload as u32 >> 16);
        Some(match key >> PAYLOAD_BITS {
            0 => Self::Manifest,
            1 => Self::Seal,
            2 => Self::Asset(ContentHash(payload)),
            3 => Self::Heights(tile),
            4 => Self::Plants(LayerId((payload >> 32) as u32), tile),
            5 => Self::Objects(tile),
            6 => Self::Mask(MaskId::Holes, tile),
            7 => Self::Mask(MaskId::Flow, tile),
            8 => Self::Mask(MaskId::Deposit, tile),
            9 => Self::Mask(MaskId::Ground(LayerId((payload >> 32) as u32)), tile),
            127 => Self::SpareManifest,
            _ => return None,
        })
    }
}

/// One row.
pub struct Blob {
    pub key: i64,
    pub checksum: i64,
    pub data: Vec<u8>,
}

impl Blob {
    pub fn new(key: Key, data: Vec<u8>) -> Self {
        let key = key.to_integer();
        Self { key, checksum: checksum(key, &data), data }
    }

    pub fn from_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        Ok(Self { key: row.get(0)?, checksum: row.get(1)?, data: row.get(2)? })
    }

    pub fn is_intact(&self) -> bool {
        self.checksum == checksum(self.key, &self.data)
    }
}

/// Seeded with the key, so data under the wrong key fails too.
fn checksum(key: i64, data: &[u8]) -> i64 {
    XxHash3_64::oneshot_with_seed(key as u64, data) as i64
}

/// Splits `N`-byte records into one plane per byte and compresses them. Fields that do not vary cost nothing.
pub fn pack<const N: usize>(records: &[impl Pod]) -> std::io::Result<Vec<u8>> {
    let records = cast_slice::<_, u8>(records).as_chunks::<N>().0;
    let mut planes = Vec::with_capacity(records.len() * N);
    for byte in 0..N {
        planes.extend(records.iter().map(|record| record[byte]));
    }
    zstd::bulk::compress(&planes, COMPRESSION_LEVEL)
}

pub fn unpack<const N: usize, T: Pod>(data: &[u8]) -> Option<Vec<T>> {
    let length = zstd::zstd_safe::get_frame_content_size(data).ok()?.filter(|&bytes| bytes <= MAX_UNPACKED_BYTES)?;
    let planes = zstd::bulk::decompress(data, length as usize).ok()?;
    if !planes.len().is_multiple_of(N) || !planes.len().is_multiple_of(size_of::<T>()) {
        return None;
    }
    let mut values: Vec<T> = bytemuck::zeroed_vec(planes.len() / size_of::<T>());
    let records = bytemuck::cast_slice_mut::<_, u8>(&mut values).as_chunks_mut::<N>().0;
    let count = records.len();
    let planes: [&[u8]; N] = std::array::from_fn(|byte| &planes[byte * count..][..count]);
    for (index, record) in records.iter_mut().enumerate() {
        *record = planes.map(|plane| plane[index]);
    }
    Some(values)
}

/// Neighbouring heights have nearly the same bits, so each is stored as its difference from the one before.
pub fn pack_heights(heights: &[f32]) -> std::io::Result<Vec<u8>> {
    let mut previous = 0;
    let zigzag = |height: &f32| {
        let step = height.to_bits().wrapping_sub(std::mem::replace(&mut previous, height.to_bits())) as i32;
        (step << 1 ^ step >> 31) as u32
    };
    pack::<4>(&heights.iter().map(zigzag).collect::<Vec<u32>>())
}

pub fn unpack_heights(data: &[u8]) -> Option<Vec<f32>> {
    let mut bits = 0_u32;
    let height = |zigzag: u32| {
        bits = bits.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg());
        f32::from_bits(bits)
    };
    Some(unpack::<4, u32>(data)?.into_iter().map(height).collect())
}
