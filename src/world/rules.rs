//! Where a layer of plants, or of ground, may be put.

use glam::{Vec2, Vec3Swizzles, vec2};
use serde::{Deserialize, Serialize};

use super::limits::{self, Invalid, Limit};
use super::random::{mix, smoothstep, value_noise};
use super::{GroundMix, Layer, LayerId, Picture, PointIndex, Terrain, World};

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

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroundRule {
    /// A ground layer.
    pub layer: LayerId,
    /// Whether to keep off it, and not on it.
    #[serde(default)]
    pub avoid: bool,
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
    /// From -1 in hollows to 1 on ridges. This range and the next two have edges of a fixed softness.
    pub curvature: Option<[f32; 2]>,
    /// From 0 to 1, on the maps that erosion leaves.
    pub flow: Option<[f32; 2]>,
    pub deposit: Option<[f32; 2]>,
    /// Metres above the water, with `altitude_softness`. With no water, it does not apply.
    pub above_water: Option<[f32; 2]>,
    pub ground: Option<GroundRule>,
    /// Metres from the edges of roads, and from objects.
    pub road_distance: f32,
    pub object_distance: f32,
}

impl Rules {
    pub fn check(&self) -> Result<(), Invalid> {
        self.slope.map_or(Ok(()), |range| limits::SLOPE.check_pair(range))?;
        limits::SLOPE.named("slope_softness").check(self.slope_softness)?;
        self.altitude.map_or(Ok(()), |range| limits::HEIGHT.named("altitude").check_pair(range))?;
        limits::RISE.named("altitude_softness").check(self.altitude_softness)?;
        limits::PLANT_SPACING.check(self.spacing)?;
        let ranges = [
            (self.curvature, limits::CURVATURE),
            (self.flow, limits::SHARE.named("flow")),
            (self.deposit, limits::SHARE.named("deposit")),
            (self.above_water, limits::HEIGHT.named("above_water")),
        ];
        ranges.into_iter().try_for_each(|(range, limit)| range.map_or(Ok(()), |range| limit.check_pair(range)))?;
        limits::PLANT_SPACING.named("road_distance").check(self.road_distance)?;
        limits::PLANT_SPACING.named("object_distance").check(self.object_distance)?;
        for rule in &self.keep_away {
            limits::PLANT_SPACING.named("keep_away.distance").check(rule.distance)?;
        }
        self.clumps.map_or(Ok(()), |clumps| {
            limits::CLUMP_SIZE.check(clumps.size)?;
            limits::SHARE.named("clumps.cover").check(clumps.cover)
        })
    }
}

/// How far the edges of the curvature, flow and deposit ranges fade inward.
const MAP_SOFTNESS: f32 = 0.15;

/// Rules, made ready to judge points in one box of the map.
pub struct Suitability<'a> {
    world: &'a World,
    terrain: &'a Terrain,
    rules: &'a Rules,
    mask: Option<&'a Picture>,
    seed: u64,
    /// The slope limits as squared gradients, which spares most points an arctangent.
    gradient_squared: [f32; 2],
    /// Whether any rule applies but those of slope and altitude.
    has_more: bool,
    ground: Option<(GroundMix<'a>, usize, bool)>,
    neighbours: Vec<PointIndex>,
    may_be_hidden: bool,
}

impl<'a> Suitability<'a> {
    /// Judges by the lie of the land alone, anywhere on the terrain.
    pub fn of_land(world: &'a World, rules: &'a Rules, mask: Option<&'a Picture>, id: LayerId) -> Self {
        let squared = |degrees: f32| if degrees < 90.0 { degrees.to_radians().tan().powi(2) } else { f32::INFINITY };
        let gradient_squared = rules.slope.unwrap_or([0.0, 90.0]).map(squared);
        let ground = rules.ground.and_then(|rule| {
            Some((
                GroundMix::new(world, world.terrain.rect()),
                world.ground.iter().position(|layer| layer.id == rule.layer)?,
                rule.avoid,
            ))
        });
        let has_more = [rules.curvature, rules.flow, rules.deposit].iter().any(Option::is_some)
            || rules.clumps.is_some()
            || mask.is_some()
            || ground.is_some();
        let (terrain, seed) = (&world.terrain, mix(mix(id.0.into())));
        Self {
            world,
            terrain,
            rules,
            mask,
            seed,
            gradient_squared,
            has_more,
            ground,
            neighbours: Vec::new(),
            may_be_hidden: false,
        }
    }

    /// Judges a plant layer's points by everything: the land, other layers, roads, objects and holes.
    pub fn in_box(world: &'a World, layer: &'a Layer, rules: &'a Rules, min: Vec2, max: Vec2) -> Self {
        let index = |distance: f32, points: &mut dyn Iterator<Item = Vec2>| {
            let (min, max) = (min - distance, max + distance);
            let points: Vec<Vec2> = points
                .take_while(|_| distance > 0.0)
                .filter(|point| point.cmpge(min).all() && point.cmple(max).all())
                .collect();
            (!points.is_empty()).then(|| PointIndex::of(min, max, distance, &points))
        };
        let plants = rules.keep_away.iter().filter_map(|rule| {
            let plants = world.layer(rule.layer)?.plants.in_box(min - rule.distance, max + rule.distance);
            index(rule.distance, &mut plants.map(|(spot, _)| spot.map()))
        });
        let roads = world.roadworks.courses().iter().filter(|_| rules.road_distance > 0.0).filter_map(|course| {
            index(
                course.settings.width / 2.0 + rules.road_distance,
                &mut course.stations.iter().map(|station| station.xz()),
            )
        });
        let objects = world.scene.objects.around(min - rules.object_distance, max + rules.object_distance);
        let objects = index(rules.object_distance, &mut objects.map(|object| object.pose().at));

        let (neighbours, may_be_hidden): (Vec<_>, _) =
            (plants.chain(roads).chain(objects).collect(), world.hides_any(min, max));
        let land = Self::of_land(world, rules, layer.mask.as_deref(), layer.id);
        Self { has_more: land.has_more || may_be_hidden || !neighbours.is_empty(), neighbours, may_be_hidden, ..land }
    }

    /// The share of the asked density that may grow at `map`, from 0 to 1.
    #[inline]
    pub fn at(&self, map: Vec2) -> f32 {
        let by_shape = self.rules.slope.is_some() || self.rules.altitude.is_some() || self.rules.above_water.is_some();
        let share = if by_shape { self.by_shape(map) } else { 1.0 };
        if self.has_more && share > 0.0 { share * self.by_more(map) } else { share }
    }

    #[inline]
    fn by_shape(&self, map: Vec2) -> f32 {
        let (surface, rules) = (self.terrain.surface(map), self.rules);
        let steepness = surface.gradient.length_squared();
        if steepness < self.gradient_squared[0] || steepness > self.gradient_squared[1] {
            return 0.0;
        }
        let mut share = rules.altitude.map_or(1.0, |range| within(surface.height, range, rules.altitude_softness));
        if let (Some(range), Some(water)) = (rules.above_water, &self.world.environment.water) {
            share *= within(surface.height - water.level, range, rules.altitude_softness);
        }
        if let Some(range) = rules.slope.filter(|_| rules.slope_softness > 0.0) {
            share *=
                within(steepness.sqrt().atan().to_degrees(), open_ended(range, limits::SLOPE), rules.slope_softness);
        }
        share
    }

    fn by_more(&self, map: Vec2) -> f32 {
        let (rules, sample) = (self.rules, map / self.terrain.spacing_m());
        let on_map = |range: Option<[f32; 2]>, limit: Limit, value: &dyn Fn() -> f32| {
            range.map_or(1.0, |range| {
                within(value(), open_ended(range, limit), MAP_SOFTNESS.min((range[1] - range[0]) / 2.0))
            })
        };
        let share = rules.clumps.map_or(1.0, |clumps| self.by_clumps(clumps, map))
            * self.mask.map_or(1.0, |mask| mask.mask_value(map / self.terrain.extent_m()))
            * on_map(rules.curvature, limits::CURVATURE, &|| self.terrain.curvature_at(map))
            * on_map(rules.flow, limits::SHARE, &|| self.world.flow.between(sample))
            * on_map(rules.deposit, limits::SHARE, &|| self.world.deposit.between(sample))
            * self.ground.as_ref().map_or(1.0, |(mix, layer, avoid)| {
                smoothstep(((mix.weight_at(*layer, map) - f32::from(*avoid)).abs() - 0.3) / 0.4)
            });
        let is_barred =
            || self.may_be_hidden && self.world.hides(map) || self.neighbours.iter().any(|index| index.any_near(map));
        if share > 0.0 && is_barred() { 0.0 } else { share }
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

/// The ends of what a quantity can be are not edges, so nothing fades towards them.
fn open_ended([low, high]: [f32; 2], limit: Limit) -> [f32; 2] {
    [if low > limit.min { low } else { f32::MIN }, if high < limit.max { high } else { f32::MAX }]
}
