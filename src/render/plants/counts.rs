//! How many plants each chunk of one layer holds.

use foldhash::HashMap;
use glam::UVec2;

use super::chunk::PlantChunk;
use crate::render::changes::DirtyRegion;
use crate::world::{GridRect, Layer, Plant};

/// Counts are cached from this level up; below it, adding up the cells is as quick.
const FIRST_CACHED_LEVEL: u32 = PlantChunk::CELL_LEVEL + 3;
const LEAVES_OF_CELL: GridRect = GridRect { min: UVec2::ZERO, max: UVec2::splat(PlantChunk::LEAVES_PER_CELL_SIDE) };

#[derive(Default)]
pub struct ChunkCounts {
    large_chunks: HashMap<PlantChunk, u32>,
    /// For crowded cells near the camera, the count in each of their leaves.
    leaves_by_cell: HashMap<UVec2, Vec<u32>>,
}

impl ChunkCounts {
    pub fn invalidate(&mut self, changed: &DirtyRegion) {
        self.large_chunks.retain(|chunk, _| !changed.overlaps(chunk.map_rect()));
        self.leaves_by_cell.retain(|&cell, _| !changed.overlaps(PlantChunk::of_cell(cell).map_rect()));
    }

    pub fn count(&mut self, layer: &Layer, chunk: PlantChunk) -> u32 {
        let add_up_cells = || layer.plants.cells().tiles_in(chunk.cells()).map(|(_, plants)| plants.len() as u32).sum();
        if chunk.level < PlantChunk::CELL_LEVEL {
            self.count_within_cell(layer, chunk)
        } else if chunk == PlantChunk::root(layer) {
            layer.plants.count() as u32
        } else if chunk.level < FIRST_CACHED_LEVEL {
            add_up_cells()
        } else {
            *self.large_chunks.entry(chunk).or_insert_with(add_up_cells)
        }
    }

    fn count_within_cell(&mut self, layer: &Layer, chunk: PlantChunk) -> u32 {
        let cell = chunk.cells().min;
        let counts = self.leaves_by_cell.entry(cell).or_insert_with(|| count_by_leaf(layer.plants.cell(cell)));
        let first_leaf = (chunk.at << chunk.level) % PlantChunk::LEAVES_PER_CELL_SIDE;
        let leaves = GridRect::from_corner(first_leaf, UVec2::splat(1 << chunk.level));
        leaves.coords().map(|leaf| counts[LEAVES_OF_CELL.index_of(leaf)]).sum()
    }
}

fn count_by_leaf(plants: &[Plant]) -> Vec<u32> {
    let mut counts = vec![0; LEAVES_OF_CELL.area()];
    for plant in plants {
        let leaf = UVec2::from(plant.local.map(u32::from)) / PlantChunk::POSITIONS_PER_LEAF_SIDE;
        counts[LEAVES_OF_CELL.index_of(leaf)] += 1;
    }
    counts
}
