//! Where two worlds of one layout differ, more finely than by the tile, so that a small edit outdates little.

use std::sync::Arc;

use glam::{UVec2, uvec2};

use crate::world::{DirtyRegion, Footprint, GridRect, MapRect, Mask, TILE, Terrain, World};

/// More tiles than this are not looked into.
const MOST_COMPARED_TILES: usize = 16;

impl World {
    /// Holds every quad whose ground differs from that in `old`.
    pub fn height_differences(&self, old: &Self) -> DirtyRegion {
        let [new, old] = [&self.terrain, &old.terrain];
        narrowed(new, &new.tiles().changes(old.tiles()), |tile| {
            let samples = new.tile_rect(tile);
            differing(&new.read(samples), &old.read(samples), samples.size().x)
        })
    }

    /// The same for two masks.
    pub fn mask_differences(&self, new: &Mask, old: &Mask) -> DirtyRegion {
        narrowed(&self.terrain, &new.tiles().changes(old.tiles()), |tile| {
            let [ours, theirs] = [new, old].map(|mask| mask.tiles().get(tile).map_or(&[0; _], |levels| &**levels));
            differing(ours, theirs, TILE)
        })
    }

    /// Holds every place at which the two worlds may hide or sow other plants, but for their rules.
    pub fn hiding_differences(&self, old: &Self) -> DirtyRegion {
        let spacing_m = self.terrain.spacing_m();
        let mut region = DirtyRegion::of_tiles(&self.baring_changes(old), TILE as f32 * spacing_m);
        let grids = [self, old].map(|world| world.grading.footprints());
        let mut rects = Vec::new();
        for tile in grids[0].changes(grids[1]) {
            let [ours, theirs] = grids.map(|grid| grid.get(tile).map_or(&[][..], |footprints| footprints.as_slice()));
            let is_shared = |(a, b): &(&Arc<Footprint>, &Arc<Footprint>)| Arc::ptr_eq(a, b);
            let before = ours.iter().zip(theirs).take_while(is_shared).count();
            let after = ours[before..].iter().rev().zip(theirs[before..].iter().rev()).take_while(is_shared).count();
            let changed = [ours, theirs].into_iter().flat_map(|list| &list[before..list.len() - after]);
            let in_tile = changed.map(|footprint| footprint.samples.intersect(self.terrain.tile_rect(tile)));
            rects.extend(in_tile.reduce(GridRect::union).map(|samples| quads_around(samples, spacing_m)));
        }
        region.add(&rects.into_iter().collect(), 0.0);
        region
    }
}

/// `compare` gives the box within a tile that differs, if any does.
fn narrowed(terrain: &Terrain, tiles: &[UVec2], compare: impl Fn(UVec2) -> Option<GridRect>) -> DirtyRegion {
    let samples = |&tile: &UVec2| {
        if tiles.len() > MOST_COMPARED_TILES {
            return Some(terrain.tile_rect(tile));
        }
        compare(tile).map(|within| GridRect::from_corner(tile * TILE + within.min, within.size()))
    };
    tiles.iter().filter_map(samples).map(|samples| quads_around(samples, terrain.spacing_m())).collect()
}

/// The box around the values that differ, in rows of `width`.
fn differing<T: PartialEq>(ours: &[T], theirs: &[T], width: u32) -> Option<GridRect> {
    let rows = ours.chunks(width as usize).zip(theirs.chunks(width as usize));
    let in_row = |((ours, theirs), row): ((&[T], &[T]), u32)| {
        let first = ours.iter().zip(theirs).position(|(a, b)| a != b)?;
        let last = ours.iter().zip(theirs).rposition(|(a, b)| a != b)?;
        Some(GridRect { min: uvec2(first as u32, row), max: uvec2(last as u32, row) + 1 })
    };
    rows.zip(0..).filter_map(in_row).reduce(GridRect::union)
}

fn quads_around(samples: GridRect, spacing_m: f32) -> MapRect {
    MapRect { min: (samples.min.as_vec2() - 1.0) * spacing_m, max: samples.max.as_vec2() * spacing_m }
}
