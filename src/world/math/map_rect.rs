//! An axis-aligned rectangle of the map, in metres along X and Z.

use glam::{UVec2, Vec2};

use crate::world::{Aabb, HeightRange};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MapRect {
    pub min: Vec2,
    pub max: Vec2,
}

impl MapRect {
    pub const EVERYWHERE: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    pub fn at_point(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    /// One square of a grid that starts at the origin.
    pub fn of_tile(tile: UVec2, side_m: f32) -> Self {
        Self { min: tile.as_vec2() * side_m, max: (tile + 1).as_vec2() * side_m }
    }

    pub fn under(bounds: Aabb) -> Self {
        let (min, max) = bounds.map_box();
        Self { min, max }
    }

    pub fn with_heights(self, heights: HeightRange) -> Aabb {
        heights.over((self.min, self.max))
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn grown(self, margin_m: f32) -> Self {
        Self { min: self.min - margin_m, max: self.max + margin_m }
    }

    /// Crossed if they do not overlap.
    pub fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn area_m2(self) -> f32 {
        self.size().max(Vec2::ZERO).element_product()
    }

    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Touching along an edge does not count.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && self.max.cmpgt(other.min).all()
    }
}
