//! A 16-bit level for each terrain sample, stored only where it is not zero.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use rayon::prelude::*;

use crate::world::{Grid, GridRect, TILE};

pub type MaskTile = [u16; (TILE * TILE) as usize];

#[derive(Debug, Clone)]
pub struct Mask {
    samples: UVec2,
    tiles: Grid<MaskTile>,
}

/// A share from 0 to 1 as a byte.
#[inline]
pub fn byte_of(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

impl Mask {
    pub const FULL: u16 = u16::MAX;

    /// The level for a share from 0 to 1, in whole 255ths, which pack into half the space. Only brushes need finer.
    #[inline]
    pub fn level_of(share: f32) -> u16 {
        u16::from_le_bytes([byte_of(share); 2])
    }

    /// `level`, moved a `share` of the way to `target`. It is rounded away, so that the weakest brush gets there.
    #[inline]
    pub fn level_towards(level: u16, target: u16, share: f32) -> u16 {
        let distance = level.abs_diff(target);
        let step = ((f32::from(distance) * share).ceil() as u16).min(distance);
        if target > level { level + step } else { level - step }
    }

    pub fn new(samples: UVec2) -> Self {
        Self { samples, tiles: Grid::new(GridRect::from_size(samples).coarsened(TILE).max) }
    }

    /// From a share, 0 to 1, for each sample.
    pub fn from_fn(samples: UVec2, share: impl Fn(UVec2) -> f32 + Sync) -> Self {
        let mut mask = Self::new(samples);
        mask.rewrite(GridRect::from_size(samples), |at, _| Self::level_of(share(at)));
        mask
    }

    pub fn tiles(&self) -> &Grid<MaskTile> {
        &self.tiles
    }

    pub fn set_tile(&mut self, at: UVec2, tile: Option<MaskTile>) {
        let tile = tile.filter(|tile| *tile != [0; _]);
        if tile.as_ref() != self.tiles.get(at).map(AsRef::as_ref) {
            self.tiles.set(at, tile.map(Arc::new));
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.tiles.changes(&other.tiles).is_empty()
    }

    /// Whether anything is stored for the samples of `rect`.
    pub fn touches(&self, rect: GridRect) -> bool {
        self.tiles.tiles_in(rect.coarsened(TILE)).next().is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.touches(GridRect::from_size(self.samples))
    }

    /// From 0 to 1; samples beyond the edge repeat the edge.
    #[inline]
    pub fn get(&self, at: UVec2) -> f32 {
        f32::from(self.level(at)) / f32::from(Self::FULL)
    }

    #[inline]
    pub fn level(&self, at: UVec2) -> u16 {
        let at = at.min(self.samples - 1);
        self.tiles.get(at / TILE).map_or(0, |tile| tile[Self::index(at)])
    }

    /// Bilinear, at a position in samples.
    #[inline]
    pub fn between(&self, at: Vec2) -> f32 {
        let corner = at.as_uvec2();
        let t = (at - corner.as_vec2()).max(Vec2::ZERO);
        let levels = self.quad_levels(corner);
        if levels == [0; 4] {
            return 0.0;
        }
        let [a, b, c, d] = levels.map(|level| f32::from(level) / f32::from(Self::FULL));
        (a * (1.0 - t.x) + b * t.x) * (1.0 - t.y) + (c * (1.0 - t.x) + d * t.x) * t.y
    }

    /// At a quad's corners: its own, then +X, +Z and the opposite one.
    #[inline]
    fn quad_levels(&self, quad: UVec2) -> [u16; 4] {
        if (quad % TILE).max_element() == TILE - 1 || quad.cmpge(self.samples - 1).any() {
            return [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| self.level(quad + corner));
        }
        self.tiles.get(quad / TILE).map_or([0; 4], |tile| {
            let corners = &tile[Self::index(quad)..][..TILE as usize + 2];
            [corners[0], corners[1], corners[TILE as usize], corners[TILE as usize + 1]]
        })
    }

    /// Replaces each level in `rect`, in parallel. Tiles that come out unchanged stay shared.
    pub fn rewrite(&mut self, rect: GridRect, change: impl Fn(UVec2, u16) -> u16 + Sync) {
        let rect = rect.intersect(GridRect::from_size(self.samples));
        let rewrite_tile = |at: UVec2| {
            let old = self.tiles.get(at).map_or(&[0; _], AsRef::as_ref);
            let mut tile = *old;
            for sample in GridRect::from_corner(at * TILE, UVec2::splat(TILE)).intersect(rect).coords() {
                tile[Self::index(sample)] = change(sample, tile[Self::index(sample)]);
            }
            (tile != *old).then(|| (at, (tile != [0; _]).then(|| Arc::new(tile))))
        };
        let coords: Vec<UVec2> = rect.coarsened(TILE).coords().collect();
        for (at, tile) in coords.into_par_iter().with_min_len(2).filter_map(rewrite_tile).collect::<Vec<_>>() {
            self.tiles.set(at, tile);
        }
    }

    /// Where a sample lies within its tile.
    #[inline]
    pub fn index(sample: UVec2) -> usize {
        (sample.y % TILE * TILE + sample.x % TILE) as usize
    }
}
