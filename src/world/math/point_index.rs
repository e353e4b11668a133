//! Finds the points near a place, for spacing rules and for topping up.

use glam::{UVec2, Vec2};

const NONE: u32 = u32::MAX;

/// Points in square buckets, each bucket a linked list.
pub struct PointIndex {
    origin: Vec2,
    buckets_per_unit: f32,
    size: UVec2,
    radius: f32,
    first: Vec<u32>,
    /// Each point, and the next in its bucket.
    points: Vec<(Vec2, u32)>,
}

impl PointIndex {
    /// An index of about `expected` points in a box, for searches within `radius`.
    pub fn new(min: Vec2, max: Vec2, radius: f32, expected: usize) -> Self {
        let extent = (max - min).max(Vec2::splat(1e-3));
        let bucket = (extent.element_product() / (2 * expected.max(1)) as f32).sqrt().max(2.0 * radius);
        let size = (extent / bucket).as_uvec2() + 2;
        let first = vec![NONE; size.element_product() as usize];
        Self {
            origin: min,
            buckets_per_unit: bucket.recip(),
            size,
            radius,
            first,
            points: Vec::with_capacity(expected),
        }
    }

    pub fn of(min: Vec2, max: Vec2, radius: f32, points: &[Vec2]) -> Self {
        let mut index = Self::new(min, max, radius, points.len());
        for &point in points.iter() {
            index.insert(point);
        }
        index
    }

    /// Adds a point; points are numbered in the order they are added.
    #[inline]
    pub fn insert(&mut self, point: Vec2) {
        let bucket = self.bucket(point);
        let first = &mut self.first[(bucket.y * self.size.x + bucket.x) as usize];
        self.points.push((point, std::mem::replace(first, self.points.len() as u32)));
    }

    /// Whether any point is nearer than the index's radius.
    #[inline]
    pub fn any_near(&self, around: Vec2) -> bool {
        // Buckets are at least two radii wide, so two by two of them hold the whole circle.
        let corner = self.bucket(around - self.radius);
        let corner = (corner.y * self.size.x + corner.x) as usize;
        let below = corner + self.size.x as usize;
        for bucket in [corner, corner + 1, below, below + 1] {
            let mut next = self.first[bucket];
            while let Some(&(point, after)) = self.points.get(next as usize) {
                if point.distance_squared(around) < self.radius * self.radius {
                    return true;
                }
                next = after;
            }
        }
        false
    }

    /// The number of the nearest point within the index's radius.
    pub fn nearest(&self, around: Vec2) -> Option<usize> {
        let mut nearest: Option<(usize, f32)> = None;
        self.visit_within(around, self.radius, |number, distance_squared| {
            if nearest.is_none_or(|(_, least)| distance_squared < least) {
                nearest = Some((number, distance_squared));
            }
        });
        nearest.map(|(number, _)| number)
    }

    /// Calls `visit` with the number and squared distance of each point nearer than `radius`, which may be any.
    #[inline]
    pub fn visit_within(&self, around: Vec2, radius: f32, mut visit: impl FnMut(usize, f32)) {
        let first = self.bucket(around - radius);
        let last = self.bucket(around + radius);
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                let mut next = self.first[(row * self.size.x + column) as usize];
                while let Some(&(point, after)) = self.points.get(next as usize) {
                    let distance_squared = point.distance_squared(around);
                    if distance_squared < radius * radius {
                        visit(next as usize, distance_squared);
                    }
                    next = after;
                }
            }
        }
    }

    #[inline]
    fn bucket(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) * self.buckets_per_unit).as_uvec2().min(self.size - 2)
    }
}
