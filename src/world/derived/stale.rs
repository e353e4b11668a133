//! Which part of a derived stage must be worked out again.

use std::collections::BTreeMap;

use glam::UVec2;
use rayon::prelude::*;

use crate::world::{Grid, GridRect, TILE};

/// Terrain tiles, each with the samples in it that are out of date.
pub struct StaleTiles {
    terrain: GridRect,
    tiles: BTreeMap<[u32; 2], GridRect>,
}

impl StaleTiles {
    /// None yet, of a terrain with these samples.
    pub fn none(terrain: GridRect) -> Self {
        Self { terrain, tiles: BTreeMap::new() }
    }

    pub fn add(&mut self, samples: GridRect) {
        let samples = samples.intersect(self.terrain);
        for tile in samples.coarsened(TILE).coords() {
            let part = samples.intersect(samples_of(tile));
            self.tiles.entry(tile.into()).and_modify(|stale| *stale = stale.union(part)).or_insert(part);
        }
    }

    pub fn add_tile(&mut self, tile: UVec2) {
        self.add(samples_of(tile));
    }

    /// Adds what reads a tile that is not the very same in `new` as in `old`, from up to `margin` samples away.
    pub fn add_changes<T>(&mut self, new: &Grid<T>, old: &Grid<T>, margin: u32) {
        for tile in new.changes(old) {
            self.add(samples_of(tile).grown(margin));
        }
    }

    pub fn contains(&self, tile: UVec2) -> bool {
        self.tiles.contains_key(&tile.to_array())
    }

    pub fn touches(&self, samples: GridRect) -> bool {
        samples.coarsened(TILE).coords().any(|tile| self.contains(tile))
    }

    pub fn tiles(&self) -> impl Iterator<Item = UVec2> {
        self.tiles.keys().map(|&tile| tile.into())
    }

    /// Calls `work` with each tile and its stale samples, in parallel.
    pub fn rework<T: Send>(&self, work: impl Fn(UVec2, GridRect) -> T + Sync) -> Vec<(UVec2, T)> {
        let tiles: Vec<(UVec2, GridRect)> = self.tiles.iter().map(|(&tile, &samples)| (tile.into(), samples)).collect();
        tiles.into_par_iter().map(|(tile, samples)| (tile, work(tile, samples))).collect()
    }
}

fn samples_of(tile: UVec2) -> GridRect {
    GridRect::from_corner(tile * TILE, UVec2::splat(TILE))
}
