//! A square of one layer's plants, as instances on the GPU in the order in which distance drops them.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, UVec2, Vec2, Vec3, uvec2};

use crate::render::frame::Scene;
use crate::world::random::{hash_at, unit};
use crate::world::{GridRect, Layer, PlantAttributes, PlantPosition, Pose, Terrain};

/// The level at which a square is one plant cell. Level 0 is 8 m wide.
pub const CELL_LEVEL: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Square {
    pub level: u32,
    pub at: UVec2,
}

impl Square {
    /// The square that holds all of a layer.
    pub fn root(layer: &Layer) -> Self {
        Self {
            level: CELL_LEVEL + layer.plants.cells().size().max_element().next_power_of_two().ilog2(),
            at: UVec2::ZERO,
        }
    }

    pub fn spots(self) -> GridRect {
        let side = 1 << (16 - CELL_LEVEL + self.level);
        GridRect::from_corner(self.at * side, UVec2::splat(side))
    }

    pub fn cells(self) -> GridRect {
        self.spots().coarsened(1 << 16)
    }

    pub fn map_box(self) -> (Vec2, Vec2) {
        (PlantPosition(self.spots().min).xz(), PlantPosition(self.spots().max).xz())
    }

    pub fn children(self) -> [Self; 4] {
        [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)]
            .map(|step| Self { level: self.level - 1, at: self.at * 2 + step })
    }
}

/// The twin of `Instance` in `shaders/plant.wgsl`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuInstance {
    pub position: Vec3,
    pub scale: f32,
    rotation: [i16; 4],
    /// The ground's normal in X and Z, then the tint and the atlas cell. For an object, its scale along
    /// each axis as a share of `scale`, in three signed 10-bit numbers.
    look: [u8; 4],
    /// The plant is drawn while the share of plants that distance keeps is above this.
    pub rank: f32,
}

impl GpuInstance {
    pub fn of_object(terrain: &Terrain, pose: Pose, rank: f32) -> Self {
        let scale = pose.scale.abs().max_element();
        let [x, y, z] = (pose.scale / scale * 511.0).round().to_array().map(|share| share as i32 & 0x3ff);
        Self {
            position: pose.position(terrain),
            scale,
            rotation: packed(pose.quaternion()),
            look: (x | y << 10 | z << 20).to_le_bytes(),
            rank,
        }
    }

    fn new(terrain: &Terrain, spot: PlantPosition, attributes: PlantAttributes, rank: f32) -> Self {
        let (map, byte) = (spot.xz(), |value: f32| (value * 127.5 + 128.0) as u8);
        let surface = terrain.surface(map);
        let normal = surface.normal();
        Self {
            position: Vec3::new(map.x, surface.height + attributes.offset_m(), map.y),
            scale: attributes.scale_factor(),
            rotation: packed(attributes.rotation()),
            look: [byte(normal.x), byte(normal.z), attributes.tint, attributes.atlas_cell()],
            rank,
        }
    }
}

fn packed(rotation: Quat) -> [i16; 4] {
    rotation.to_array().map(|part| (part * 32_767.0) as i16)
}

pub struct Batch {
    /// The share of the square's plants that it holds.
    pub share: f32,
    pub instances: Vec<GpuInstance>,
    /// `None` if it holds no plant.
    pub bind_group: Option<wgpu::BindGroup>,
    pub largest_scale: f32,
}

impl Batch {
    pub fn build(scene: &Scene, layer: &Layer, square: Square, share: f32) -> Self {
        let mut instances = Vec::new();
        let spots = square.spots();
        let may_hide = scene.world.hides_any(square.map_box().0, square.map_box().1);
        for (at, cell) in layer.plants.cells().tiles_in(square.cells()) {
            // With a phase, cells of one plant do not all vanish at the same distance.
            let (phase, count) = (unit(hash_at(layer.seed(), at)), cell.len() as f32);
            for (index, plant) in cell.iter().enumerate().take((share * count - phase).ceil() as usize) {
                if spots.contains(plant.position(at).0) && !(may_hide && scene.world.hides(plant.position(at).xz())) {
                    instances.push(GpuInstance::new(
                        &scene.world.terrain,
                        plant.position(at),
                        plant.attributes,
                        (index as f32 + phase) / count,
                    ));
                }
            }
        }
        Self::of(scene, instances, share)
    }

    pub fn of(scene: &Scene, mut instances: Vec<GpuInstance>, share: f32) -> Self {
        instances.sort_by_key(|instance| instance.rank.to_bits());
        let largest_scale = instances.iter().map(|instance| instance.scale).fold(0.0, f32::max);
        Self { share, bind_group: upload(scene, &instances), instances, largest_scale }
    }

    /// The instances that are drawn when `share` of the plants are kept.
    pub fn kept(&self, share: f32) -> &[GpuInstance] {
        &self.instances[..self.instances.partition_point(|instance| instance.rank <= share)]
    }
}

pub fn upload(scene: &Scene, instances: &[GpuInstance]) -> Option<wgpu::BindGroup> {
    let buffer = (!instances.is_empty()).then(|| scene.gpu.buffer(wgpu::BufferUsages::STORAGE, instances))?;
    Some(scene.gpu.bind_group(&scene.layouts.instances, &[buffer.as_entire_binding()]))
}
