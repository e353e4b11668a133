//! Which parts of the terrain a road affects.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};

use crate::world::{GridRect, TILE, Terrain};

/// The side of a block, the least piece of ground that is worked out again when a road changes.
pub const BLOCK_SAMPLES: u32 = 16;
const BLOCKS_PER_SIDE: u32 = TILE / BLOCK_SAMPLES;
/// A road that reaches over more stretches than this is too slow to work out stretch by stretch.
const FAR_STRETCHES: f32 = 48.0;

/// Some of one tile's blocks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct BlockSet(u64);

impl BlockSet {
    pub const ALL: Self = Self(u64::MAX);

    /// Those of a tile that hold any of `samples`.
    pub fn covering(tile: UVec2, samples: GridRect) -> Self {
        let whole = GridRect::from_corner(tile * TILE, UVec2::splat(TILE));
        let blocks = samples.intersect(whole).coarsened(BLOCK_SAMPLES).coords().map(|block| block % BLOCKS_PER_SIDE);
        Self(blocks.fold(0, |bits, block| bits | 1 << (block.y * BLOCKS_PER_SIDE + block.x)))
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Each block alone, with its samples.
    pub fn blocks(self, tile: UVec2) -> impl Iterator<Item = (Self, GridRect)> {
        (0..u64::BITS).filter(move |bit| self.0 >> bit & 1 == 1).map(move |bit| {
            let corner = tile * TILE + UVec2::new(bit % BLOCKS_PER_SIDE, bit / BLOCKS_PER_SIDE) * BLOCK_SAMPLES;
            (Self(1 << bit), GridRect::from_corner(corner, UVec2::splat(BLOCK_SAMPLES)))
        })
    }
}

#[derive(Debug, Default)]
pub struct TileReach {
    pub blocks: BlockSet,
    /// Each stretch that affects the tile, with the samples that it reaches. A far-reaching road lists none.
    pub stretches: Vec<(usize, GridRect)>,
}

#[derive(Debug)]
pub struct RoadReach {
    pub is_far: bool,
    /// Every tile that the road affects or takes its heights from.
    pub tiles: BTreeMap<[u32; 2], TileReach>,
}

impl RoadReach {
    /// Of a line with stations `step_m` apart, that affects the ground up to `reach_m` away.
    pub fn of(line: &[Vec2], step_m: f32, reach_m: f32, ground: &Terrain) -> Self {
        let is_far = reach_m > FAR_STRETCHES * step_m;
        let run = if is_far { FAR_STRETCHES as usize } else { 1 };
        let mut tiles: BTreeMap<[u32; 2], TileReach> = BTreeMap::new();
        for first in (0..line.len().saturating_sub(1)).step_by(run) {
            let places = line[first..line.len().min(first + run + 1)].iter().copied();
            let min = places.clone().fold(Vec2::MAX, Vec2::min) - reach_m;
            let max = places.fold(Vec2::MIN, Vec2::max) + reach_m;
            let samples = GridRect::covering(min, max, ground.spacing_m(), ground.samples());
            for tile in samples.coarsened(TILE).coords() {
                let reach = tiles.entry(tile.into()).or_default();
                reach.blocks.add(BlockSet::covering(tile, samples));
                reach.stretches.extend((!is_far).then_some((first, samples)));
            }
        }
        for &xz in line.iter().filter(|&&xz| !ground.contains(xz)) {
            for tile in GridRect::from_corner(ground.quad_at(xz), UVec2::splat(2)).coarsened(TILE).coords() {
                tiles.entry(tile.into()).or_default();
            }
        }
        Self { is_far, tiles }
    }
}
