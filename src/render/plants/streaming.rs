//! Keeps the chunks of one layer that the camera needs on the GPU.

use super::chunk::PlantChunk;
use super::counts::ChunkCounts;
use super::culler::InstanceCuller;
use super::extremes::{LayerExtremes, PlantExtremes};
use super::thinning::ChunkCandidate;
use crate::render::frame::ExtractedFrame;
use crate::render::instancing::{InstanceBatch, InstanceGroup, MeshInstances, QuadDraw, upload_instances};
use crate::render::pass::PassMask;
use crate::render::rebuild::RebuildingCache;
use crate::render::shader_types::{MAX_WIDENING, PackedInstance};
use crate::world::Layer;

/// A batch is built with this many times the plants that it needs, so that it lasts while the camera comes nearer.
const BATCH_HEADROOM: f32 = 2.0;
/// Once it has this many times too many, it is built again.
const MAX_BATCH_SURPLUS: f32 = 16.0;

struct ChunkBatch {
    /// The share of the chunk's plants that it holds.
    share: f32,
    instances: InstanceBatch,
}

#[derive(Clone)]
struct ChunkRequest {
    share: f32,
    passes: PassMask,
    may_have_meshes: bool,
}

#[derive(Default)]
pub struct LayerStreamer {
    pub counts: ChunkCounts,
    batches: RebuildingCache<PlantChunk, ChunkBatch>,
    /// Measured when the layer is first in range.
    extremes: Option<LayerExtremes>,
}

impl LayerStreamer {
    pub fn invalidate_changed(&mut self, frame: &ExtractedFrame, layer: &Layer) {
        let changes = &frame.changes;
        self.batches.outdate(|chunk| {
            let rect = chunk.map_rect().grown(frame.world.terrain.spacing_m());
            changes.heights.overlaps(rect) || changes.hiding.overlaps(rect)
        });
        if let Some(changed) = changes.plants.get(&layer.id) {
            self.counts.invalidate(changed);
            self.batches.outdate(|chunk| changed.overlaps(chunk.map_rect()));
            if let Some(extremes) = &mut self.extremes {
                extremes.update(layer, changed);
            }
        }
    }

    /// Whether no batch is outdated.
    pub fn is_current(&self) -> bool {
        self.batches.is_current()
    }

    /// Culls `chunks`, uploads those that are missing, and adds their plants to `group` in the same order.
    pub fn fill_group(
        &mut self,
        frame: &ExtractedFrame,
        layer: &Layer,
        chunks: &[ChunkCandidate],
        full_density_px: f32,
        group: &mut InstanceGroup,
    ) {
        if chunks.is_empty() {
            return self.upload_missing(frame, layer, &[]);
        }
        let plant_bounds = layer.plant_bounds();
        let radius_m = plant_bounds.reach();
        let layer_passes = frame.passes_for_height(plant_bounds.size().y);
        let held =
            (layer.held_count() > 0).then(|| self.extremes.get_or_insert_with(|| LayerExtremes::new(layer)).overall);
        let PlantExtremes { scale, offset_m } = held.unwrap_or_default().max(PlantExtremes::of_grown(layer));
        group.meshes = group.asset.mesh.as_ref().map(|mesh| MeshInstances::new(frame, mesh, plant_bounds, 1.0));
        let mesh_range_m = group.meshes.as_ref().map_or(0.0, |meshes| meshes.range_m() * scale + offset_m);

        let mut requests = Vec::new();
        for candidate in chunks {
            let share = candidate.kept_share(full_density_px);
            let widening = share.recip().min(MAX_WIDENING);
            let passes = frame.cull(candidate.bounds.grown(radius_m * scale * widening + offset_m), layer_passes);
            // Meshes count against their budget even out of view, so that turning the camera changes none.
            let may_have_meshes = candidate.distance_m < mesh_range_m;
            if may_have_meshes || !passes.is_empty() {
                requests.push((candidate.chunk, ChunkRequest { share, passes, may_have_meshes }));
            }
        }
        self.upload_missing(frame, layer, &requests);

        let culler = frame.quality.culls_each_plant.then(|| InstanceCuller::new(frame, &group.style, radius_m));
        let mut visible: Vec<PackedInstance> = Vec::new();
        for (chunk, request) in requests {
            let batch = &self.batches.get(&chunk).instances;
            let kept = batch.up_to_rank(request.share);
            if let Some(meshes) = &mut group.meshes
                && request.may_have_meshes
            {
                meshes.add_in_range(frame, kept, request.passes);
            }
            if let Some(culler) = &culler {
                visible.extend(kept.iter().filter(|instance| culler.is_visible(instance)));
            } else if let Some(instances) = &batch.bind_group {
                group.quads.push(QuadDraw::new(instances.clone(), kept.len(), request.passes));
            }
        }
        if let Some(instances) = upload_instances(frame.build_inputs(), &visible) {
            group.quads.push(QuadDraw::new(instances, visible.len(), layer_passes));
        }
    }

    fn upload_missing(&mut self, frame: &ExtractedFrame, layer: &Layer, requests: &[(PlantChunk, ChunkRequest)]) {
        let satisfies = |batch: &ChunkBatch, request: &ChunkRequest| {
            (request.share..=request.share * MAX_BATCH_SURPLUS).contains(&batch.share)
        };
        let id = layer.id;
        self.batches.request(frame, requests, satisfies, move |inputs, chunk, request| {
            let share = (request.share * BATCH_HEADROOM).min(1.0);
            ChunkBatch { share, instances: chunk.build_batch(inputs, id, share) }
        });
    }
}
