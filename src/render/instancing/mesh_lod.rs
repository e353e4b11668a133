//! Picks the instances that are near enough to be meshes, and the LOD that each one's size on screen needs.

use std::ops::Range;

use super::assets::GpuMesh;
use super::batch::upload_instances;
use crate::render::frame::ExtractedFrame;
use crate::render::pass::{PassId, PassMask};
use crate::render::shader_types::PackedInstance;
use crate::world::Aabb;

/// A LOD is used while its error is under this many pixels, so that changing it cannot be seen.
const LOD_ERROR_PX: f32 = 1.2;
/// A mesh whose coarsest LOD has fewer triangles than this stays a mesh further out, by up to this factor.
const CHEAP_TRIANGLES: f32 = 2000.0;
const MAX_CHEAP_RANGE_FACTOR: f32 = 3.0;
/// This many of the nearest instances are meshes whatever they cost.
const MIN_MESHES: usize = 4;

struct MeshInstance {
    packed: PackedInstance,
    passes: PassMask,
    lod: usize,
    /// Its distance, as a share of that at which it turns into an impostor.
    range_share: f32,
}

/// The instances of one group that are drawn as meshes.
pub struct MeshInstances<'a> {
    mesh: &'a GpuMesh,
    radius_m: f32,
    range_m: f32,
    instances: Vec<MeshInstance>,
}

/// Instances that share a pass and a LOD.
pub(super) struct LodDraw {
    pub pass: PassId,
    pub lod: usize,
    pub instances: Range<u32>,
}

pub(super) struct MeshDrawList {
    pub instances: wgpu::BindGroup,
    pub draws: Vec<LodDraw>,
}

impl<'a> MeshInstances<'a> {
    /// `bounds` hold an instance of scale 1. `range_factor` moves the change to impostors further out.
    pub fn new(frame: &ExtractedFrame, mesh: &'a GpuMesh, bounds: Aabb, range_factor: f32) -> Self {
        let fewest_triangles = mesh.lods.last().map_or(1, |lod| lod.triangles.max(1));
        let cheapness = (CHEAP_TRIANGLES / fewest_triangles as f32).sqrt().clamp(1.0, MAX_CHEAP_RANGE_FACTOR);
        let size_m = bounds.size().max_element() * range_factor;
        let range_m = size_m * frame.view.focal_px() / frame.quality.impostor_px * cheapness;
        Self { mesh, radius_m: bounds.reach(), range_m, instances: Vec::new() }
    }

    /// The distance up to which an instance of scale 1 is a mesh.
    pub fn range_m(&self) -> f32 {
        self.range_m
    }

    /// Adds those of `candidates` that are in range.
    pub fn add_in_range(&mut self, frame: &ExtractedFrame, candidates: &[PackedInstance], passes: PassMask) {
        for &packed in candidates {
            let distance_m = packed.position.distance(frame.eye()) / packed.scale;
            if distance_m < self.range_m {
                let size_px = self.radius_m * frame.view.focal_px() / distance_m;
                let lod = self.mesh.lods.iter().rposition(|lod| lod.error * size_px <= LOD_ERROR_PX).unwrap_or(0);
                let bounds = Aabb { min: packed.position, max: packed.position }.grown(self.radius_m * packed.scale);
                let passes = frame.cull(bounds, passes);
                self.instances.push(MeshInstance { packed, passes, lod, range_share: distance_m / self.range_m });
            }
        }
    }

    /// Leaves all that lie beyond `share` of the range to their impostors.
    pub(super) fn shorten_range(&mut self, share: f32) {
        self.range_m *= share;
        self.instances.retain(|instance| instance.range_share < share && !instance.passes.is_empty());
    }

    /// `None` if no pass draws any.
    pub(super) fn upload(mut self, frame: &ExtractedFrame) -> Option<MeshDrawList> {
        self.instances.sort_unstable_by_key(|instance| (instance.lod, instance.range_share.to_bits()));
        let mut packed = Vec::new();
        let mut draws = Vec::new();
        for pass in PassId::WITH_MESHES {
            for same_lod in self.instances.chunk_by(|a, b| a.lod == b.lod) {
                let first = packed.len() as u32;
                let in_pass = same_lod.iter().filter(|instance| instance.passes.contains(pass));
                packed.extend(in_pass.map(|instance| instance.packed));
                draws.push(LodDraw { pass, lod: same_lod[0].lod, instances: first..packed.len() as u32 });
            }
        }
        draws.retain(|draw| !draw.instances.is_empty());
        Some(MeshDrawList { instances: upload_instances(frame.build_inputs(), &packed)?, draws })
    }
}

/// The share of every group's range that keeps the meshes all around the camera within `triangle_budget`.
pub(super) fn affordable_range_share<'a>(
    groups: impl Iterator<Item = &'a MeshInstances<'a>>,
    triangle_budget: usize,
) -> f32 {
    let mut costs: Vec<(f32, usize)> = Vec::new();
    for group in groups {
        let cost = |instance: &MeshInstance| (instance.range_share, group.mesh.lods[instance.lod].triangles);
        costs.extend(group.instances.iter().map(cost));
    }
    costs.sort_unstable_by_key(|(range_share, _)| range_share.to_bits());
    let mut spent = 0;
    for (index, (range_share, triangles)) in costs.into_iter().enumerate() {
        spent += triangles;
        if spent > triangle_budget && index >= MIN_MESHES {
            return range_share;
        }
    }
    1.0
}
