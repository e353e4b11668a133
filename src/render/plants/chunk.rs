//! The nodes of a quadtree over a layer's plants. Each is culled, thinned and uploaded as one.

use glam::{UVec2, vec3};

use crate::render::frame::ExtractedFrame;
use crate::render::instancing::{CustomData, InstanceBatch};
use crate::render::map_rect::MapRect;
use crate::render::shader_types::PackedInstance;
use crate::world::random::{hash_at, unit};
use crate::world::{GridRect, Layer, PlantAttributes, PlantPosition, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlantChunk {
    /// Each level is twice as wide as the one below.
    pub level: u32,
    pub at: UVec2,
}

impl PlantChunk {
    /// The level at which a chunk is one cell, which makes a leaf 8 m wide.
    pub const CELL_LEVEL: u32 = 3;
    pub const LEAVES_PER_CELL_SIDE: u32 = 1 << Self::CELL_LEVEL;
    pub const POSITIONS_PER_LEAF_SIDE: u32 = PlantPosition::PER_CELL / Self::LEAVES_PER_CELL_SIDE;

    /// The chunk that holds all of a layer.
    pub fn root(layer: &Layer) -> Self {
        let levels_above_cells = layer.plants.cells().size().max_element().next_power_of_two().ilog2();
        Self { level: Self::CELL_LEVEL + levels_above_cells, at: UVec2::ZERO }
    }

    pub fn of_cell(cell: UVec2) -> Self {
        Self { level: Self::CELL_LEVEL, at: cell }
    }

    pub fn cells(self) -> GridRect {
        self.positions().coarsened(PlantPosition::PER_CELL)
    }

    pub fn map_rect(self) -> MapRect {
        MapRect { min: PlantPosition(self.positions().min).xz(), max: PlantPosition(self.positions().max).xz() }
    }

    pub fn children(self) -> [Self; 4] {
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| Self { level: self.level - 1, at: self.at * 2 + step })
    }

    /// Uploads `share` of the chunk's plants, but for those that are hidden.
    pub fn build_batch(self, frame: &ExtractedFrame, layer: &Layer, share: f32) -> InstanceBatch {
        let world = frame.world;
        let positions = self.positions();
        let may_hide = world.hides_any(self.map_rect().min, self.map_rect().max);
        let mut instances = Vec::new();
        for (cell, plants) in layer.plants.cells().tiles_in(self.cells()) {
            // With a phase, cells of one plant do not all vanish at the same distance.
            let phase = unit(hash_at(layer.seed(), cell));
            let count = plants.len() as f32;
            for (index, plant) in plants.iter().enumerate().take((share * count - phase).ceil() as usize) {
                let position = plant.position(cell);
                if positions.contains(position.0) && !(may_hide && world.hides(layer.id, position.xz())) {
                    let rank = (index as f32 + phase) / count;
                    instances.push(pack_plant(&world.terrain, position, plant.attributes, rank));
                }
            }
        }
        InstanceBatch::new(frame, instances)
    }

    fn positions(self) -> GridRect {
        let side = Self::POSITIONS_PER_LEAF_SIDE << self.level;
        GridRect::from_corner(self.at * side, UVec2::splat(side))
    }
}

fn pack_plant(terrain: &Terrain, position: PlantPosition, attributes: PlantAttributes, rank: f32) -> PackedInstance {
    let xz = position.xz();
    let ground = terrain.surface(xz);
    let foot = vec3(xz.x, ground.height + attributes.offset_m(), xz.y);
    let appearance = CustomData::Appearance {
        ground_normal: ground.normal(),
        tint: attributes.tint,
        atlas_cell: attributes.atlas_cell(),
    };
    PackedInstance::new(foot, attributes.rotation(), attributes.scale_factor(), appearance, rank)
}
