//! One tile of water: its level and current at each sample, and what rivers do to the ground there.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::basin::Basin;
use super::course::{MAX_SPEED, RiverCourse};
use super::flood;
use super::profile::RIM_SAMPLES;
use crate::world::polyline::project_onto_segment;
use crate::world::random::smoothstep;
use crate::world::{GridRect, HeightTile, LayerId, Mask, MaskTile, TILE, Terrain, byte_of};

/// The level where there is no water.
pub const NO_WATER: f32 = f32::NEG_INFINITY;
const TILE_SAMPLES: usize = (TILE * TILE) as usize;
/// The share by which a bed flattens out towards its edges.
const SHALLOWS: f32 = 0.55;
/// How steeply a bank rises at the least, and to how many metres.
const LIP_GRADIENT: f32 = 0.1;
const LIP_M: f32 = 0.1;
/// The share of its speed that water loses at the edge.
const EDGE_DRAG: f32 = 0.5;
/// The bed's paint runs this share of the half width up each bank, and this many metres at the most.
const PAINTED_BANK: f32 = 0.3;
const MAX_PAINTED_BANK_M: f32 = 3.0;
/// The width of the cleared mask's edge.
const CLEARED_RAMP_SAMPLES: f32 = 3.0;

/// How the water moves at one sample.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Current {
    flow: [i8; 2],
    foam: u8,
}

impl Current {
    const STEP: f32 = MAX_SPEED / i8::MAX as f32;

    fn new(velocity: Vec2, foam: f32) -> Self {
        Self { flow: (velocity / Self::STEP).to_array().map(|steps| steps.round() as i8), foam: byte_of(foam) }
    }

    /// Metres per second, along X and Z.
    pub fn velocity(self) -> Vec2 {
        Vec2::from(self.flow.map(f32::from)) * Self::STEP
    }

    pub fn is_still(self) -> bool {
        self == Self::default()
    }

    /// From 0 to 1.
    pub fn foam(self) -> f32 {
        f32::from(self.foam) / 255.0
    }
}

/// Every corner of a triangle that has water on it has a level, which on the shore is under the ground.
#[derive(Debug, PartialEq)]
pub struct WaterTile {
    levels: Vec<f32>,
    /// Empty where there is no river.
    currents: Vec<Current>,
}

impl WaterTile {
    #[inline]
    pub fn level(&self, sample: UVec2) -> f32 {
        self.levels[Mask::index(sample)]
    }

    pub fn current(&self, sample: UVec2) -> Current {
        self.currents.get(Mask::index(sample)).copied().unwrap_or_default()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.levels.as_slice()) + size_of_val(self.currents.as_slice())
    }
}

/// What rivers do to one tile of the ground.
pub struct RiverBed {
    pub heights: HeightTile,
    pub cleared: Box<MaskTile>,
    pub paint: BTreeMap<LayerId, Box<MaskTile>>,
}

/// What the stretches of rivers near one sample add up to. A blend leaves no step inside a bend or at a confluence.
#[derive(Clone, Copy)]
struct RiverBlend {
    /// The least distance outside the water's edge.
    outside_m: f32,
    /// The deepest bed, and the greatest share of the ground's height above the water that a bank takes away.
    depth_m: f32,
    cut: f32,
    /// The rest are weighted sums. The level is measured from the first one met, so that level water stays exact.
    weight: f32,
    datum: f32,
    level: f32,
    velocity: Vec2,
    foam: f32,
}

impl RiverBlend {
    const NONE: Self = Self {
        outside_m: f32::MAX,
        depth_m: 0.0,
        cut: 0.0,
        weight: 0.0,
        datum: 0.0,
        level: 0.0,
        velocity: Vec2::ZERO,
        foam: 0.0,
    };

    fn level(&self) -> f32 {
        self.datum + self.level / self.weight
    }
}

pub struct TileWork<'a> {
    pub ground: &'a Terrain,
    pub sea_level: f32,
    pub basins: &'a [Arc<Basin>],
    pub courses: &'a [Arc<RiverCourse>],
}

impl TileWork<'_> {
    pub fn work(&self, at: UVec2) -> (Option<WaterTile>, Option<RiverBed>) {
        let rect = self.ground.tile_rect(at);
        let mut water = WaterTile { levels: self.lake_levels(rect), currents: Vec::new() };
        let has_river = self.courses.iter().any(|course| !course.stretches_in(at).is_empty());
        let bed = has_river.then(|| self.cut_rivers(at, &mut water));
        (water.levels.iter().any(|&level| level != NO_WATER).then_some(water), bed)
    }

    /// Empty if no lake reaches the tile.
    fn lake_levels(&self, rect: GridRect) -> Vec<f32> {
        let mut levels = Vec::new();
        for basin in self.basins {
            for wet in basin.wet_in(rect.grown(1)) {
                levels.resize(TILE_SAMPLES, NO_WATER);
                for sample in flood::linked(wet, self.ground).chain([wet]).filter(|&sample| rect.contains(sample)) {
                    let level = &mut levels[Mask::index(sample)];
                    *level = level.max(basin.level);
                }
            }
        }
        levels
    }

    fn cut_rivers(&self, at: UVec2, water: &mut WaterTile) -> RiverBed {
        let rect = self.ground.tile_rect(at);
        let mut blends = vec![RiverBlend::NONE; TILE_SAMPLES];
        let mut cleared = Box::new([0; _]);
        let mut paint = BTreeMap::<LayerId, Box<MaskTile>>::new();
        for course in self.courses.iter().filter(|course| !course.stretches_in(at).is_empty()) {
            let mut paint = course.settings().ground.map(|id| paint.entry(id).or_insert_with(|| Box::new([0; _])));
            for &stretch in course.stretches_in(at) {
                self.add_stretch(
                    course,
                    stretch,
                    rect,
                    &mut blends,
                    &mut cleared,
                    paint.as_deref_mut().map(Box::as_mut),
                );
            }
        }
        water.levels.resize(TILE_SAMPLES, NO_WATER);
        water.currents.resize(TILE_SAMPLES, Current::default());
        let mut heights = self.ground.read(rect);
        for (sample, height) in rect.coords().zip(&mut heights) {
            let index = Mask::index(sample);
            let blend = &blends[index];
            if blend.weight > 0.0 {
                // In still water a current dies away to the sides, where no bank ends it.
                let is_submerged = *height < water.levels[index].max(self.sea_level);
                let inside = smoothstep(-blend.outside_m / (RIM_SAMPLES * self.ground.spacing_m()));
                let share = if is_submerged { inside } else { 1.0 } / blend.weight;
                self.cut_sample(blend, height, &mut water.levels[index]);
                if water.levels[index] != NO_WATER {
                    water.currents[index] = Current::new(blend.velocity * share, blend.foam * share);
                }
            }
        }
        RiverBed { heights: HeightTile::new(rect.size().x, heights), cleared, paint }
    }

    fn add_stretch(
        &self,
        course: &RiverCourse,
        stretch: usize,
        rect: GridRect,
        blends: &mut [RiverBlend],
        cleared: &mut MaskTile,
        mut paint: Option<&mut MaskTile>,
    ) {
        let spacing_m = self.ground.spacing_m();
        let [from, to] = [stretch, stretch + 1].map(|index| &course.stations[index]);
        let direction = (to.xz - from.xz).normalize_or_zero();
        let reach_m = course.reach_m(stretch, self.ground);
        let clearance_m = course.settings().clearance;
        for sample in course.samples_near(stretch, self.ground).intersect(rect).coords() {
            let xz = sample.as_vec2() * spacing_m;
            let share = project_onto_segment(xz, from.xz, to.xz);
            let between = |from: f32, to: f32| from + (to - from) * share;
            let half_width = between(from.half_width, to.half_width);
            let distance_m = from.xz.lerp(to.xz, share).distance(xz);
            let outside_m = distance_m - half_width;
            if outside_m >= reach_m {
                continue;
            }
            let index = Mask::index(sample);
            let blend = &mut blends[index];
            let across = distance_m / half_width;
            let squared = (across * across).min(1.0);
            let up_bank = (outside_m / between(from.bank, to.bank)).clamp(0.0, 1.0);
            let depth_m = between(from.depth, to.depth) * (1.0 - squared) * (1.0 - SHALLOWS * squared);
            blend.depth_m = blend.depth_m.max(depth_m);
            blend.cut = blend.cut.max((1.0 - up_bank) * (1.0 - up_bank));

            let nearness = 1.0 / ((across + 0.5) * (across + 0.5));
            let weight = (nearness * nearness) * (nearness * nearness) * (1.0 - outside_m / reach_m).min(1.0);
            let level = between(from.level, to.level);
            blend.datum = if blend.weight > 0.0 { blend.datum } else { level };
            blend.weight += weight;
            blend.level += weight * (level - blend.datum);
            blend.velocity += weight * between(from.speed, to.speed) * (1.0 - EDGE_DRAG * squared) * direction;
            blend.foam += weight * between(from.foam, to.foam);
            blend.outside_m = blend.outside_m.min(outside_m);

            let ramp = |edge_m: f32, width_m: f32| Mask::level_of(0.5 + (edge_m - outside_m) / width_m);
            cleared[index] = cleared[index].max(ramp(clearance_m, CLEARED_RAMP_SAMPLES * spacing_m)).max(1);
            if let Some(paint) = &mut paint {
                let painted_m = (PAINTED_BANK * half_width).min(MAX_PAINTED_BANK_M);
                paint[index] = paint[index].max(ramp(painted_m, 2.0 * spacing_m));
            }
        }
    }

    /// Cuts the bed or the bank into `height`. `level` comes as a lake's.
    fn cut_sample(&self, blend: &RiverBlend, height: &mut f32, level: &mut f32) {
        let rim_m = RIM_SAMPLES * self.ground.spacing_m();
        let ground = *height;
        let lake_level = *level;
        let river_level = blend.level();
        let is_submerged = ground < lake_level.max(self.sea_level);
        // The shore of a lake that stands well above the river must go on holding it.
        let is_in_channel = blend.outside_m < 0.0;
        if is_in_channel && lake_level <= river_level + rim_m.max(2.0 * blend.depth_m) {
            *height = ground.min(river_level - blend.depth_m);
            *level = if is_submerged { river_level.max(lake_level) } else { river_level };
            return;
        }
        if is_submerged {
            let is_in_sea = lake_level == NO_WATER && blend.outside_m < rim_m;
            *level = if is_in_sea { self.sea_level } else { lake_level };
            return;
        }
        let cut = ground - (ground - river_level).max(0.0) * blend.cut;
        let lip = river_level + (blend.outside_m * LIP_GRADIENT).clamp(0.0, LIP_M);
        let held = cut + (lip - cut).max(0.0) * smoothstep(2.0 - blend.outside_m / rim_m);
        *height = held.max(lake_level);
        if blend.outside_m < rim_m {
            *level = lake_level.max(river_level.min(*height));
        }
    }
}
