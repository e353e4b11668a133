//! The plants near enough to be drawn as meshes, each at the LOD that its size on screen needs.

use std::ops::Range;

use super::batch::{self, GpuInstance};
use super::model::GpuMesh;
use crate::render::frame::{MESH_PASSES, PassSet, Scene};
use crate::world::Aabb;

/// A LOD is used while its error is under this many pixels, so that changing it cannot be seen.
const LOD_ERROR_PX: f32 = 1.2;
/// Meshes with fewer triangles than this stay meshes further out.
const CHEAP_TRIANGLES: f32 = 2000.0;

pub struct NearPlant {
    instance: GpuInstance,
    passes: PassSet,
    lod: usize,
    triangles: usize,
    /// Its distance as a share of the range at which it turns into an impostor.
    reach: f32,
}

/// One mesh layer's near plants.
pub struct Near {
    /// The distance up to which a plant of scale 1 is a mesh.
    pub range_m: f32,
    plants: Vec<NearPlant>,
}

/// Instances that share a pass and a LOD.
pub struct MeshDraw {
    pub pass: usize,
    pub lod: usize,
    pub instances: Range<u32>,
}

impl Near {
    pub fn new(scene: &Scene, mesh: &GpuMesh, size_m: f32) -> Self {
        let cheapness = (CHEAP_TRIANGLES / mesh.lods[mesh.lods.len() - 1].1.max(1) as f32).sqrt().clamp(1.0, 3.0);
        Self {
            range_m: size_m * scene.view.focal_px() / scene.options.quality.budget().impostor_px * cheapness,
            plants: Vec::new(),
        }
    }

    /// Takes those of `instances` that are in range. `radius_m` holds a plant of scale 1, from its foot.
    pub fn gather(&mut self, scene: &Scene, mesh: &GpuMesh, radius_m: f32, instances: &[GpuInstance], passes: PassSet) {
        for &instance in instances {
            let distance_m = instance.position.distance(scene.eye()) / instance.scale;
            if distance_m < self.range_m {
                let size_px = radius_m * scene.view.focal_px() / distance_m;
                let lod = mesh.lods.iter().rposition(|&(error, _)| error * size_px <= LOD_ERROR_PX).unwrap_or(0);
                let bounds = Aabb { min: instance.position, max: instance.position }.grown(radius_m * instance.scale);
                let (passes, reach) = (scene.seeing(bounds, passes), distance_m / self.range_m);
                self.plants.push(NearPlant { instance, passes, lod, triangles: mesh.lods[lod].1, reach });
            }
        }
    }

    /// The share of every layer's range that keeps the meshes all around the camera within budget.
    pub fn affordable_reach<'a>(layers: impl Iterator<Item = &'a Self>, scene: &Scene) -> f32 {
        let mut costs: Vec<(f32, usize)> =
            layers.flat_map(|near| &near.plants).map(|plant| (plant.reach, plant.triangles)).collect();
        costs.sort_unstable_by_key(|(reach, _)| reach.to_bits());
        let mut left = scene.options.quality.budget().mesh_triangles as i64;
        // The few nearest are meshes whatever they cost.
        let mut over = costs.iter().enumerate().filter(|&(index, &(_, triangles))| {
            left -= triangles as i64;
            left < 0 && index >= 4
        });
        over.next().map_or(1.0, |(_, &(reach, _))| reach)
    }

    pub fn shorten(&mut self, reach: f32) {
        self.range_m *= reach;
        self.plants.retain(|plant| plant.reach < reach && !plant.passes.is_empty());
    }

    pub fn upload(mut self, scene: &Scene) -> Option<(wgpu::BindGroup, Vec<MeshDraw>)> {
        self.plants.sort_unstable_by_key(|plant| (plant.lod, plant.reach.to_bits()));
        let (mut instances, mut draws) = (Vec::new(), Vec::new());
        for pass in MESH_PASSES {
            for same_lod in self.plants.chunk_by(|a, b| a.lod == b.lod) {
                let first = instances.len() as u32;
                instances.extend(same_lod.iter().filter(|plant| plant.passes.has(pass)).map(|plant| plant.instance));
                draws.push(MeshDraw { pass, lod: same_lod[0].lod, instances: first..instances.len() as u32 });
            }
        }
        draws.retain(|draw| !draw.instances.is_empty());
        Some((batch::upload(scene, &instances)?, draws))
    }
}
