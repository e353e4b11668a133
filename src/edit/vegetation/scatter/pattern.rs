//! The endless, ranked blue noise from which plants are picked.
//!
//! One tile of points, any prefix of which is evenly spread, covers the map. Each copy is shifted and
//! mirrored by a hash of its place, so nothing repeats. The tile comes in four sizes, for four bands of
//! density; within a band, a higher density only adds points to a lower one.

use std::ops::Range;

use glam::{UVec2, uvec2};

use crate::world::random::hash_at;
use crate::world::{GridRect, PlantPosition};

const POINTS: usize = 1 << 16;
static TILE: &[u8; POINTS * 4] = include_bytes!(concat!(env!("OUT_DIR"), "/blue_noise.bin"));

/// The tile's side in position units, as a power of two: 8192 m, 1024 m, 128 m and 16 m.
const SIDE_BITS: [u32; 4] = [23, 20, 17, 14];

/// Where a copy's hash says whether to swap its axes and to mirror each. The low 32 bits shift it along X and Z.
const TRANSPOSE_SHIFT: u32 = 32;
const MIRROR_X_BIT: u32 = 40;
const MIRROR_Z_BIT: u32 = 41;

#[derive(Debug, Clone, Copy)]
pub struct Pattern {
    seed: u64,
    side_bits: u32,
}

impl Pattern {
    pub const RANKS: usize = POINTS;

    /// The largest tile that has enough points for `density`.
    pub fn for_density(seed: u64, density: f32) -> Self {
        let patterns = SIDE_BITS.map(|side_bits| Self { seed, side_bits });
        patterns.into_iter().find(|pattern| pattern.ranks_for(density) <= POINTS as f32).unwrap_or(patterns[3])
    }

    /// How many ranks make `density`.
    pub fn ranks_for(self, density: f32) -> f32 {
        density * ((1 << self.side_bits) as f32 / PlantPosition::PER_METRE).powi(2)
    }

    /// The side, in position units, of the chunks that are worked on apart: whole tiles and whole plant cells.
    pub fn chunk_side(self) -> u32 {
        (1 << self.side_bits).max(PlantPosition::PER_CELL)
    }

    /// Calls `visit` with the rank and position of each point inside `area`, in rank order.
    #[inline]
    pub fn visit(self, area: GridRect, ranks: Range<usize>, mut visit: impl FnMut(usize, PlantPosition)) {
        let tiles = area.coarsened(1 << self.side_bits).coords();
        let copies: Vec<(UVec2, u64)> = tiles.map(|at| (at << self.side_bits, hash_at(self.seed, at))).collect();
        let size = area.size();
        for (rank, &point) in ranks.clone().zip(&TILE.as_chunks::<4>().0[ranks]) {
            let point = u32::from_le_bytes(point);
            for &(corner, bits) in &copies {
                let mirror = |bit: u32| 0_u16.wrapping_sub((bits >> bit) as u16 & 1);
                let turned = point.rotate_left((bits >> TRANSPOSE_SHIFT) as u32 & u16::BITS);
                let x = (turned as u16 ^ mirror(MIRROR_X_BIT)).wrapping_add(bits as u16);
                let z = ((turned >> 16) as u16 ^ mirror(MIRROR_Z_BIT)).wrapping_add((bits >> 16) as u16);
                let position = corner + (uvec2(x.into(), z.into()) << 16_u32 >> (32 - self.side_bits));
                if position.wrapping_sub(area.min).cmplt(size).all() {
                    visit(rank, PlantPosition(position));
                }
            }
        }
    }
}
