//! The shape of a brush, and the ground that one dab of it covers.

use glam::{DVec2, Vec2};

use crate::world::limits::{self, Invalid};
use crate::world::random::smoothstep;
use crate::world::{GridRect, Spot, Terrain};

#[derive(Debug, Clone, PartialEq)]
pub struct Brush {
    pub radius_m: f32,
    /// The share of the radius at full effect.
    pub hardness: f32,
}

impl Brush {
    pub const DEFAULT_HARDNESS: f32 = 0.5;

    pub fn round(radius_m: f32, hardness: f32) -> Self {
        Self { radius_m, hardness }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        limits::RADIUS.check(self.radius_m)?;
        limits::SHARE.named("hardness").check(self.hardness)
    }

    /// The point of its rim in a direction, from its centre.
    pub fn rim(&self, radians: f32) -> Vec2 {
        Vec2::from_angle(radians) * self.radius_m
    }

    /// The effect at `offset` from the centre, from 0 to 1.
    #[inline]
    fn coverage(&self, offset: Vec2) -> f32 {
        let distance = offset.length() / self.radius_m;
        match distance {
            _ if distance <= self.hardness => 1.0,
            1.0.. => 0.0,
            _ => smoothstep((1.0 - distance) / (1.0 - self.hardness)),
        }
    }
}

/// Where an action applies, and how strongly.
#[derive(Debug, Clone, PartialEq)]
pub enum Region {
    Everywhere,
    Dab { brush: Brush, centre: Vec2, pressure: f32 },
}

impl Region {
    #[inline]
    pub fn coverage(&self, map: Vec2) -> f32 {
        match self {
            Self::Everywhere => 1.0,
            Self::Dab { brush, centre, pressure } => brush.coverage(map - *centre) * pressure,
        }
    }

    /// The corners of the box of the terrain that holds the region; crossed if it misses the terrain.
    pub fn bounds(&self, terrain: &Terrain) -> (Vec2, Vec2) {
        match self {
            Self::Everywhere => (Vec2::ZERO, terrain.extent_m()),
            Self::Dab { brush, centre, .. } => {
                ((*centre - brush.radius_m).max(Vec2::ZERO), (*centre + brush.radius_m).min(terrain.extent_m()))
            }
        }
    }

    /// The same box, in height samples.
    pub fn samples(&self, terrain: &Terrain) -> GridRect {
        let (min, max) = self.bounds(terrain);
        GridRect::covering(min, max + terrain.spacing_m() / 2.0, terrain.spacing_m(), terrain.samples())
    }

    /// The same box, in plant spots.
    pub fn spots(&self, terrain: &Terrain) -> GridRect {
        let (min, max) = self.bounds(terrain);
        let units = |map: Vec2| -> DVec2 { map.as_dvec2() * f64::from(Spot::PER_METRE) };
        GridRect { min: units(min).ceil().as_uvec2(), max: (units(max).floor() + 1.0).as_uvec2() }
    }
}
