//! Splits a layer into squares that grow with their distance, and thins all layers to fit one budget.

use std::ops::Range;

use foldhash::HashMap;
use glam::{UVec2, Vec2};

use super::batch::{CELL_LEVEL, Square};
use crate::render::changes::Area;
use crate::render::frame::Scene;
use crate::render::terrain::Tree;
use crate::world::{Aabb, GridRect, Layer};

/// A square that would draw fewer plants than this is not worth splitting.
const SMALL_BATCH: f32 = 1024.0;
const LARGE_BATCH: f32 = 131_072.0;
/// Counts are remembered from this level up; below it, adding up the cells is as quick.
const FIRST_REMEMBERED_LEVEL: u32 = CELL_LEVEL + 3;
const PARTS_PER_CELL: u32 = 1 << CELL_LEVEL;
/// Plants are never kept whole below this size on screen, however much budget is left.
const SMALLEST_PX: f32 = 1.0;

/// A square to draw.
pub struct Stand {
    pub square: Square,
    pub bounds: Aabb,
    pub distance_m: f32,
    count: u32,
    /// The size of one plant on screen, at the square's nearest.
    size_px: f32,
    /// The values of `whole_px` at which it is drawn; below them its children are, and above them its parent.
    pub drawn_at_px: Range<f32>,
}

impl Stand {
    /// The share to keep, if plants of at least `whole_px` on screen are all kept.
    pub fn share(&self, whole_px: f32) -> f32 {
        (self.size_px / whole_px).powi(2).min(1.0)
    }
}

/// The least size on screen at which all plants can be kept within `budget`. The stands lie all around the
/// camera, so turning it changes nothing.
pub fn whole_px<'a>(candidates: impl Iterator<Item = &'a Stand> + Clone, budget: f32) -> f32 {
    // The size decides which squares are drawn, and they decide the size. A few rounds settle both.
    const ROUNDS: usize = 3;
    let mut whole_px = SMALLEST_PX;
    for _ in 0..ROUNDS {
        let drawn: Vec<&Stand> = candidates.clone().filter(|stand| stand.drawn_at_px.contains(&whole_px)).collect();
        whole_px = fit_to_budget(drawn.iter().copied(), budget);
    }
    whole_px
}

fn fit_to_budget<'a>(stands: impl Iterator<Item = &'a Stand> + Clone, budget: f32) -> f32 {
    let fits =
        |whole_px: f32| stands.clone().map(|stand| stand.count as f32 * stand.share(whole_px)).sum::<f32>() <= budget;
    let (mut low, mut high) = (SMALLEST_PX, 1e6);
    if fits(low) {
        return low;
    }
    for _ in 0..14 {
        let middle = (low * high).sqrt();
        (low, high) = if fits(middle) { (low, middle) } else { (middle, high) };
    }
    high
}

/// How many plants each square of one layer holds.
#[derive(Default)]
pub struct Census {
    large: HashMap<Square, u32>,
    /// For crowded cells near the camera, the count in each square of level 0.
    parts: HashMap<UVec2, Vec<u32>>,
}

impl Census {
    pub fn forget(&mut self, changed: &Area) {
        self.large.retain(|square, _| !changed.overlaps(square.map_box(), 0.0));
        self.parts.retain(|&at, _| !changed.overlaps(Square { level: CELL_LEVEL, at }.map_box(), 0.0));
    }

    /// The layer's squares within its render distance, at every level that may be drawn. `size_m` is a plant's.
    pub fn stands(&mut self, scene: &Scene, tree: &Tree, layer: &Layer, size_m: f32) -> Vec<Stand> {
        let terrain = &scene.world.terrain;
        let mut stands = Vec::new();
        let mut pending = vec![(Square::root(layer), f32::INFINITY)];
        while let Some((square, merge_px)) = pending.pop() {
            let (min, max) = square.map_box();
            if min.cmpgt(terrain.extent_m()).any() {
                continue;
            }
            let bounds = tree.bounds(terrain, (min, max.min(terrain.extent_m())));
            let distance_m = bounds.distance_to(scene.eye());
            let count = if distance_m < layer.settings.render_distance { self.count(layer, square) } else { 0 };
            let size_px = size_m * scene.view.focal_px() / distance_m.max(1e-3);
            let is_near = distance_m < Vec2::max_element(max - min) * 2.0;
            let batches = count as f32 / if is_near { SMALL_BATCH } else { LARGE_BATCH };
            let split_px =
                if square.level > 0 && batches > 1.0 { (size_px * batches.sqrt()).min(merge_px) } else { 0.0 };
            if split_px > SMALLEST_PX {
                pending.extend(square.children().map(|child| (child, split_px)));
            }
            if count > 0 && split_px < merge_px {
                stands.push(Stand { square, bounds, distance_m, count, size_px, drawn_at_px: split_px..merge_px });
            }
        }
        stands
    }

    fn count(&mut self, layer: &Layer, square: Square) -> u32 {
        if square.level < CELL_LEVEL {
            let (cell, whole) = (square.cells().min, GridRect::from_size(UVec2::splat(PARTS_PER_CELL)));
            let parts = self.parts.entry(cell).or_insert_with(|| {
                let mut parts = vec![0; whole.area()];
                let part_of = |local: [u16; 2]| UVec2::from(local.map(u32::from)) >> (16 - CELL_LEVEL);
                layer.plants.cell(cell).iter().for_each(|plant| parts[whole.index_of(part_of(plant.local))] += 1);
                parts
            });
            let own =
                GridRect::from_corner((square.at << square.level) % PARTS_PER_CELL, UVec2::splat(1 << square.level));
            return own.coords().map(|at| parts[whole.index_of(at)]).sum();
        }
        let add_up = || layer.plants.cells().tiles_in(square.cells()).map(|(_, cell)| cell.len() as u32).sum();
        match square {
            _ if square == Square::root(layer) => layer.plants.count() as u32,
            _ if square.level < FIRST_REMEMBERED_LEVEL => add_up(),
            _ => *self.large.entry(square).or_insert_with(add_up),
        }
    }
}
