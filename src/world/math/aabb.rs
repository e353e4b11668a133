//! Axis-aligned bounding boxes.

use glam::{Vec2, Vec3};

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |so_far, point| Self { min: so_far.min.min(point), max: so_far.max.max(point) })
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The furthest that any of it is from the origin.
    pub fn reach(self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }

    /// Its least and greatest corners on the map.
    pub fn map_box(self) -> (Vec2, Vec2) {
        (Vec2::new(self.min.x, self.min.z), Vec2::new(self.max.x, self.max.z))
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}
