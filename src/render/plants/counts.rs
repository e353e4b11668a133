//! How many plants each chunk of one layer has: counted if they are held, and estimated if they grow.

use foldhash::HashMap;
use glam::UVec2;

use super::chunk::PlantChunk;
use crate::world::DirtyRegion;
use crate::world::{GridRect, GroundShare, Layer, Plant, Sowing, Suitability, World};

/// Counts are cached from this level up; below it, adding up the cells is as quick.
const FIRST_CACHED_LEVEL: u32 = PlantChunk::CELL_LEVEL + 3;
const LEAVES_OF_CELL: GridRect = GridRect { min: UVec2::ZERO, max: UVec2::splat(PlantChunk::LEAVES_PER_CELL_SIDE) };
/// What the rules leave of a live chunk is judged at this many places along each side.
const PROBES_PER_SIDE: u32 = 4;
/// A chunk counts as growing at least this share of what is wanted, since judging the rest takes time too.
const LEAST_GROWN_SHARE: f32 = 1.0 / 6.0;

#[derive(Default)]
pub struct ChunkCounts {
    grown: HashMap<PlantChunk, f32>,
    large_chunks: HashMap<PlantChunk, u32>,
    /// For crowded cells near the camera, the count in each of their leaves.
    leaves_by_cell: HashMap<UVec2, Vec<u32>>,
}

impl ChunkCounts {
    pub fn invalidate(&mut self, changed: &DirtyRegion) {
        self.grown.retain(|chunk, _| !changed.overlaps(chunk.map_rect()));
        self.large_chunks.retain(|chunk, _| !changed.overlaps(chunk.map_rect()));
        self.leaves_by_cell.retain(|&cell, _| !changed.overlaps(PlantChunk::of_cell(cell).map_rect()));
    }

    pub fn count(&mut self, world: &World, layer: &Layer, chunk: PlantChunk) -> f32 {
        let held = if layer.held_count() > 0 { self.count_held(layer, chunk) as f32 } else { 0.0 };
        if !layer.settings.live {
            return held;
        }
        self.grown.entry(chunk).or_insert_with(|| estimate_grown(world, layer, chunk)).max(held)
    }

    fn count_held(&mut self, layer: &Layer, chunk: PlantChunk) -> u32 {
        let add_up_cells = || (layer.plants.count_in(chunk.cells()) + layer.pinned.count_in(chunk.cells())) as u32;
        if chunk.level < PlantChunk::CELL_LEVEL {
            self.count_within_cell(layer, chunk)
        } else if chunk == PlantChunk::root(layer) {
            layer.held_count() as u32
        } else if chunk.level < FIRST_CACHED_LEVEL {
            add_up_cells()
        } else {
            *self.large_chunks.entry(chunk).or_insert_with(add_up_cells)
        }
    }

    fn count_within_cell(&mut self, layer: &Layer, chunk: PlantChunk) -> u32 {
        let cell = chunk.cells().min;
        let plants = layer.plants.cell(cell).iter().chain(layer.pinned.cell(cell));
        let counts = self.leaves_by_cell.entry(cell).or_insert_with(|| count_by_leaf(plants));
        let first_leaf = (chunk.at << chunk.level) % PlantChunk::LEAVES_PER_CELL_SIDE;
        let leaves = GridRect::from_corner(first_leaf, UVec2::splat(1 << chunk.level));
        leaves.coords().map(|leaf| counts[LEAVES_OF_CELL.index_of(leaf)]).sum()
    }
}

fn estimate_grown(world: &World, layer: &Layer, chunk: PlantChunk) -> f32 {
    let rect = chunk.map_rect().intersect(world.terrain.map_rect());
    let wanted = Sowing::new(world, layer, rect).count();
    if wanted == 0.0 {
        return 0.0;
    }
    let land = Suitability::of_land(world, &layer.settings.rules, layer.mask.as_deref(), layer.id);
    // The brush is not held to the fill's ground.
    let fill_rule = layer.settings.fill.and_then(|fill| fill.ground).filter(|_| layer.dabs.near(rect).next().is_none());
    let fill_ground = GroundShare::new(world, fill_rule, rect);
    let share_at = |probe: UVec2| {
        let xz = rect.min + (probe.as_vec2() + 0.5) / PROBES_PER_SIDE as f32 * rect.size();
        land.at(xz) * fill_ground.as_ref().map_or(1.0, |ground| ground.at(xz))
    };
    let probes = GridRect::from_size(UVec2::splat(PROBES_PER_SIDE));
    let share = probes.coords().map(share_at).sum::<f32>() / probes.area() as f32;
    (wanted * share.max(LEAST_GROWN_SHARE)).max(1.0)
}

fn count_by_leaf<'a>(plants: impl Iterator<Item = &'a Plant>) -> Vec<u32> {
    let mut counts = vec![0; LEAVES_OF_CELL.area()];
    for plant in plants {
        let leaf = UVec2::from(plant.local.map(u32::from)) / PlantChunk::POSITIONS_PER_LEAF_SIDE;
        counts[LEAVES_OF_CELL.index_of(leaf)] += 1;
    }
    counts
}
