//! Splits each layer into chunks that grow with their distance, and thins all layers to fit one budget.
//!
//! One number does that, `full_density_px`: where plants are at least that large on screen all are drawn, and where
//! they are smaller, a share that falls with their area.

use std::ops::Range;

use super::chunk::PlantChunk;
use super::counts::ChunkCounts;
use crate::render::frame::ExtractedFrame;
use crate::render::height_quadtree::HeightQuadtree;
use crate::world::MapRect;
use crate::world::{Aabb, Layer};

/// A chunk is split while it would draw more plants than this; it is near within this many of its own widths.
const NEAR_CHUNK_PLANTS: f32 = 1024.0;
const FAR_CHUNK_PLANTS: f32 = 131_072.0;
const NEAR_CHUNK_WIDTHS: f32 = 2.0;
/// Plants smaller than this on screen are always thinned, however much budget is left.
const MIN_FULL_DENSITY_PX: f32 = 1.0;
const MAX_FULL_DENSITY_PX: f32 = 1e6;
const MIN_DISTANCE_M: f32 = 1e-3;

/// A chunk that the frame may draw.
pub struct ChunkCandidate {
    pub chunk: PlantChunk,
    /// Around the ground under it.
    pub bounds: Aabb,
    pub distance_m: f32,
    plant_count: f32,
    /// The size of one plant on screen, at the chunk's nearest.
    plant_px: f32,
    /// The values of `full_density_px` at which it is drawn; below them its children are, and above them its parent.
    drawn_at_px: Range<f32>,
}

impl ChunkCandidate {
    pub fn is_drawn_at(&self, full_density_px: f32) -> bool {
        self.drawn_at_px.contains(&full_density_px)
    }

    pub fn kept_share(&self, full_density_px: f32) -> f32 {
        (self.plant_px / full_density_px).powi(2).min(1.0)
    }
}

/// The distance beyond which a layer is thinned.
pub fn full_density_distance_m(frame: &ExtractedFrame, layer: &Layer, full_density_px: f32) -> f32 {
    layer.apparent_size_m() * frame.view.focal_px() / full_density_px
}

/// The layer's chunks within its render distance, at every level that may be drawn.
pub fn candidates(
    frame: &ExtractedFrame,
    heights: &HeightQuadtree,
    layer: &Layer,
    counts: &mut ChunkCounts,
) -> Vec<ChunkCandidate> {
    let terrain = &frame.world.terrain;
    let size_m = layer.apparent_size_m();
    let mut candidates = Vec::new();
    let mut pending = vec![(PlantChunk::root(layer), f32::INFINITY)];
    while let Some((chunk, merge_px)) = pending.pop() {
        let rect = chunk.map_rect();
        if rect.min.cmpgt(terrain.extent_m()).any() {
            continue;
        }
        let bounds = heights.bounds(terrain, MapRect { max: rect.max.min(terrain.extent_m()), ..rect });
        let distance_m = bounds.distance_to(frame.eye());
        let plant_count =
            if distance_m < layer.settings.render_distance { counts.count(frame.world, layer, chunk) } else { 0.0 };
        let plant_px = size_m * frame.view.focal_px() / distance_m.max(MIN_DISTANCE_M);
        let is_near = distance_m < rect.size().max_element() * NEAR_CHUNK_WIDTHS;
        let crowding = plant_count / if is_near { NEAR_CHUNK_PLANTS } else { FAR_CHUNK_PLANTS };
        let split_px = if chunk.level > 0 && crowding > 1.0 { (plant_px * crowding.sqrt()).min(merge_px) } else { 0.0 };
        if split_px > MIN_FULL_DENSITY_PX {
            pending.extend(chunk.children().map(|child| (child, split_px)));
        }
        if plant_count > 0.0 && split_px < merge_px {
            let drawn_at_px = split_px..merge_px;
            candidates.push(ChunkCandidate { chunk, bounds, distance_m, plant_count, plant_px, drawn_at_px });
        }
    }
    candidates
}

/// The least `full_density_px` that draws no more than `budget` plants. The candidates lie all around the camera,
/// so turning it changes nothing.
pub fn fit_full_density_px<'a>(candidates: impl Iterator<Item = &'a ChunkCandidate> + Clone, budget: f32) -> f32 {
    // The size decides which chunks are drawn, and they decide the size. A few rounds settle both.
    const ROUNDS: usize = 3;
    let mut full_density_px = MIN_FULL_DENSITY_PX;
    for _ in 0..ROUNDS {
        let drawn: Vec<&ChunkCandidate> =
            candidates.clone().filter(|chunk| chunk.is_drawn_at(full_density_px)).collect();
        full_density_px = bisect_to_budget(&drawn, budget);
    }
    full_density_px
}

fn bisect_to_budget(chunks: &[&ChunkCandidate], budget: f32) -> f32 {
    const STEPS: usize = 14;
    let fits = |full_density_px: f32| {
        chunks.iter().map(|chunk| chunk.plant_count * chunk.kept_share(full_density_px)).sum::<f32>() <= budget
    };
    let mut low = MIN_FULL_DENSITY_PX;
    let mut high = MAX_FULL_DENSITY_PX;
    if fits(low) {
        return low;
    }
    for _ in 0..STEPS {
        let middle = (low * high).sqrt();
        if fits(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}
