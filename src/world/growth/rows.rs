//! The points on an area's rows.

use glam::{DVec2, I64Vec2, UVec2};

use super::sowing::Field;
use crate::world::random::{hash_at, mix, unit};
use crate::world::{CropRows, GridRect, LayerId, PlantPosition, World};

/// The lowest ranks go to every second point of every second row, and so on for this many doublings.
const RANK_LEVELS: u32 = 12;

pub struct RowPoint {
    pub position: PlantPosition,
    /// Its step along its row, and that row.
    pub identity: UVec2,
    pub rank: f32,
}

/// The points of `field` in `area` that belong to `layer`, and whose rank is under `share`.
pub fn row_points(
    world: &World,
    layer: LayerId,
    field: &Field,
    rows: CropRows,
    area: GridRect,
    share: f32,
) -> Vec<RowPoint> {
    let crop = field.footprint.crop().unwrap_or_default();
    let lattice = rows.lattice();
    let rect = PlantPosition::map_rect(area).intersect(field.footprint.reach());
    let corners = rect.corners().map(|xz| lattice.index_at(xz.as_dvec2()));
    let level = (0..RANK_LEVELS).take_while(|&level| highest_rank(level + 1) >= share).count() as u32;
    let stride = f64::from(1 << level);
    let first = (corners.into_iter().fold(DVec2::MAX, DVec2::min) / stride).floor().as_i64vec2() - 1;
    let last = (corners.into_iter().fold(DVec2::MIN, DVec2::max) / stride).ceil().as_i64vec2();

    let total: f32 = crop.members(world).map(|(_, density)| density).sum();
    let owner = |bits: u64| {
        let mut left = unit(bits) * total;
        let drawn = crop.members(world).find(|(_, density)| {
            left -= density;
            left < 0.0
        });
        drawn.map(|(id, _)| id)
    };
    let mut points = Vec::new();
    for at in GridRect::from_size((last - first + 1).as_uvec2()).coords() {
        let index: I64Vec2 = (first + at.as_i64vec2()) << level;
        let identity = index.as_uvec2();
        let bits = hash_at(mix(RANK_LEVELS.into()), identity);
        let own_level = (identity.x | identity.y).trailing_zeros().min(RANK_LEVELS);
        let rank = highest_rank(own_level) * (0.25 + 0.75 * unit(bits));
        let xz = lattice.place_of(index.as_dvec2());
        let position = PlantPosition::nearest(xz);
        let is_there = rank < share && xz.min_element() >= 0.0 && area.contains(position.0);
        if is_there && owner(bits >> 16) == Some(layer) && field.footprint.is_inside(position.xz()) {
            points.push(RowPoint { position, identity, rank });
        }
    }
    points
}

/// Of the points that are left after this many doublings.
fn highest_rank(level: u32) -> f32 {
    ((1_u32 << (2 * level)) as f32).recip()
}
