//! The lowest and highest of some heights.

use glam::{Vec2, vec3};

use crate::world::Aabb;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HeightRange {
    pub min: f32,
    pub max: f32,
}

impl HeightRange {
    pub const EMPTY: Self = Self { min: f32::INFINITY, max: f32::NEG_INFINITY };
    pub(in crate::world) const SEA_LEVEL: Self = Self { min: 0.0, max: 0.0 };

    /// The range of `heights`, passing over NaN.
    pub fn of(heights: &[f32]) -> Self {
        #[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
        fn by_lane(chunks: &[[f32; 32]]) -> ([f32; 32], [f32; 32]) {
            let mut low = [f32::INFINITY; 32];
            let mut high = [f32::NEG_INFINITY; 32];
            for chunk in chunks {
                low.iter_mut().zip(chunk).for_each(|(low, &height)| *low = if height < *low { height } else { *low });
                high.iter_mut()
                    .zip(chunk)
                    .for_each(|(high, &height)| *high = if height > *high { height } else { *high });
            }
            (low, high)
        }
        // Independent lanes let the compiler use vector instructions.
        let (chunks, rest) = heights.as_chunks();
        let (low, high) = by_lane(chunks);
        Self {
            min: low.iter().chain(rest).copied().fold(f32::INFINITY, f32::min),
            max: high.iter().chain(rest).copied().fold(f32::NEG_INFINITY, f32::max),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with these heights over a box of the map.
    pub fn over(self, (min, max): (Vec2, Vec2)) -> Aabb {
        Aabb { min: vec3(min.x, self.min, min.y), max: vec3(max.x, self.max, max.y) }
    }

    pub fn span(self) -> f32 {
        self.max - self.min
    }
}
