//! Where a layer may be planted.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::limits::{self, Invalid};
use super::random::{mix, smoothstep, value_noise};
use super::{Layer, LayerId, Picture, PointIndex, Terrain, World};

/// Patches of plants with gaps between them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clumps {
    /// The width of a patch, in metres.
    pub size: f32,
    /// About the share of the ground that patches take.
    pub cover: f32,
}

impl Default for Clumps {
    fn default() -> Self {
        Self { size: 20.0, cover: 0.5 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeepAway {
    pub layer: LayerId,
    /// Metres on the map.
    pub distance: f32,
}

/// Ranges are hard limits; softness fades inward from them. The keys are part of the script and project formats.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Degrees.
    pub slope: Option<[f32; 2]>,
    pub slope_softness: f32,
    /// Metres.
    pub altitude: Option<[f32; 2]>,
    pub altitude_softness: f32,
    /// The least map distance between two plants of the layer, in metres.
    pub spacing: f32,
    pub keep_away: Vec<KeepAway>,
    pub clumps: Option<Clumps>,
}

impl Rules {
    pub fn check(&self) -> Result<(), Invalid> {
        self.slope.map_or(Ok(()), |range| limits::SLOPE.check_pair(range))?;
        limits::SLOPE.named("slope_softness").check(self.slope_softness)?;
        self.altitude.map_or(Ok(()), |range| limits::HEIGHT.named("altitude").check_pair(range))?;
        limits::RISE.named("altitude_softness").check(self.altitude_softness)?;
        limits::PLANT_SPACING.check(self.spacing)?;
        for rule in &self.keep_away {
            limits::PLANT_SPACING.named("keep_away.distance").check(rule.distance)?;
        }
        self.clumps.map_or(Ok(()), |clumps| {
            limits::CLUMP_SIZE.check(clumps.size)?;
            limits::SHARE.named("clumps.cover").check(clumps.cover)
        })
    }
}

/// A layer's rules, made ready to judge points in one box of the map.
pub struct Suitability<'a> {
    terrain: &'a Terrain,
    rules: &'a Rules,
    mask: Option<&'a Picture>,
    seed: u64,
    /// The slope limits as squared gradients, which spares most points an arctangent.
    gradient_squared: [f32; 2],
    neighbours: Vec<PointIndex>,
}

impl<'a> Suitability<'a> {
    /// Judges by everything but the plants of other layers, anywhere on the terrain.
    pub fn of_ground(terrain: &'a Terrain, layer: &'a Layer, rules: &'a Rules) -> Self {
        let squared = |degrees: f32| if degrees < 90.0 { degrees.to_radians().tan().powi(2) } else { f32::INFINITY };
        let gradient_squared = rules.slope.unwrap_or([0.0, 90.0]).map(squared);
        let (mask, seed) = (layer.mask.as_deref(), mix(layer.seed()));
        Self { terrain, rules, mask, seed, gradient_squared, neighbours: Vec::new() }
    }

    pub fn in_box(world: &'a World, layer: &'a Layer, rules: &'a Rules, min: Vec2, max: Vec2) -> Self {
        let index = |rule: &KeepAway| {
            let (min, max) = (min - rule.distance, max + rule.distance);
            let points: Vec<_> = world.layer(rule.layer)?.plants.in_box(min, max).map(|(spot, _)| spot.map()).collect();
            (!points.is_empty()).then(|| PointIndex::of(min, max, rule.distance, &points))
        };
        Self {
            neighbours: rules.keep_away.iter().filter_map(index).collect(),
            ..Self::of_ground(&world.terrain, layer, rules)
        }
    }

    /// The share of the asked density that may grow at `map`, from 0 to 1.
    #[inline]
    pub fn at(&self, map: Vec2) -> f32 {
        let mut share =
            if self.rules.slope.is_some() || self.rules.altitude.is_some() { self.by_ground(map) } else { 1.0 };
        if let Some(clumps) = self.rules.clumps {
            share *= self.by_clumps(clumps, map);
        }
        if let Some(mask) = self.mask {
            share *= mask.mask_value(map / self.terrain.extent_m());
        }
        if self.neighbours.iter().any(|index| share > 0.0 && index.any_near(map)) { 0.0 } else { share }
    }

    #[inline]
    fn by_ground(&self, map: Vec2) -> f32 {
        let (surface, rules) = (self.terrain.surface(map), self.rules);
        let steepness = surface.gradient.length_squared();
        if steepness < self.gradient_squared[0] || steepness > self.gradient_squared[1] {
            return 0.0;
        }
        let mut share = rules.altitude.map_or(1.0, |range| within(surface.height, range, rules.altitude_softness));
        if let Some([low, high]) = rules.slope.filter(|_| rules.slope_softness > 0.0) {
            // Flat and vertical are not edges, so nothing fades towards them.
            let range = [if low > 0.0 { low } else { f32::MIN }, if high < 90.0 { high } else { f32::MAX }];
            share *= within(steepness.sqrt().atan().to_degrees(), range, rules.slope_softness);
        }
        share
    }

    fn by_clumps(&self, clumps: Clumps, map: Vec2) -> f32 {
        const EDGE: f32 = 0.12;
        // Turned off the map's axes, and moved so that it stays positive.
        let at = (vec2(0.8, 0.6).rotate(map) + vec2(self.terrain.extent_m().y, 0.0)) / clumps.size;
        let noise = 0.7 * value_noise(self.seed, at, u32::MAX) + 0.3 * value_noise(!self.seed, at * 2.7, u32::MAX);
        // The noise gathers around one half; this spreads it so that `cover` reads as a share.
        let level = smoothstep((noise - 0.5) * 1.4 + 0.5);
        smoothstep((clumps.cover * (1.0 + EDGE) - level) / EDGE)
    }
}

#[inline]
fn within(value: f32, [low, high]: [f32; 2], softness: f32) -> f32 {
    let inside = (value - low).min(high - value);
    if softness > 0.0 { smoothstep(inside / softness) } else { f32::from(inside >= 0.0) }
}
