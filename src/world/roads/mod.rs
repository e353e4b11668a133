//! Roads: splines over the map, the course that each takes over the ground, and where they meet.
//!
//! A [`RoadAlignment`] is a road as it would lie alone. Its [`Junction`]s with others then bend it into a
//! [`RoadCentreline`], from which come its strip, its junctions' surfaces and its bridges.

mod alignment;
mod apron;
mod bridge_mesh;
mod bridging;
mod centreline;
mod drape;
mod junction;
mod masonry;
mod profile;
mod reach;
mod strip;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::alignment::{RoadAlignment, RoadPlace, Station};
pub use self::bridging::{Bridges, RoadSite};
pub use self::centreline::RoadCentreline;
pub use self::junction::Junction;
pub(in crate::world) use self::reach::{BLOCK_SAMPLES, BlockSet};
use crate::world::limits::{self, Invalid, require};
use crate::world::polyline::project_onto_segment;
use crate::world::{LayerId, Picture, PointIndex, RoadId, Spline, Submesh, Terrain, World};

const MAX_POINTS: usize = 10_000;
/// How far from its place a ground offset applies, in steps between two offsets.
const OFFSET_REACH_STEPS: f32 = 2.0;

/// The fields are the keys of scripts and of exports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RoadSettings {
    pub name: String,
    #[schemars(with = "Vec<[f32; 2]>")]
    pub points: Vec<Vec2>,
    /// Empty, or for each point its own height, if it has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heights: Vec<Option<f32>>,
    /// Empty, or for each point its own width, if it has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub widths: Vec<Option<f32>>,
    pub width: f32,
    /// 0 runs straight from point to point, and 0.5 is a smooth curve.
    pub curvature: f32,
    pub closed: bool,
    /// Degrees. Steeper ground is cut into or built up.
    pub max_slope: f32,
    /// The metres beside the road over which it blends into the ground.
    pub fade_off: f32,
    /// The metres beside the road in which plants are hidden too.
    pub clearance: f32,
    pub bridges: Bridges,
    /// With all bridges, the metres of embankment above which the road becomes one.
    pub max_fill: f32,
    /// The ground layer that is painted under it.
    pub ground: Option<LayerId>,
    /// Kept by cropping and extending, so that the road stays at its heights. Each is a place along the road, with a
    /// `y` that says how far the ground that the road was laid on is above the terrain that is there now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<[f32; 3]>")]
    pub ground_offsets: Vec<Vec3>,
}

impl Default for RoadSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            points: Vec::new(),
            heights: Vec::new(),
            widths: Vec::new(),
            width: 5.0,
            curvature: 0.5,
            closed: false,
            max_slope: 12.0,
            fade_off: 6.0,
            clearance: 0.5,
            bridges: Bridges::default(),
            max_fill: 5.0,
            ground: None,
            ground_offsets: Vec::new(),
        }
    }
}

impl RoadSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        let count = self.points.len();
        require(count <= MAX_POINTS, || format!("a road has at most {MAX_POINTS} points"))?;
        self.points.iter().flat_map(Vec2::to_array).try_for_each(|metres| limits::COORDINATE.check(metres))?;
        for (values, limit) in
            [(&self.heights, limits::HEIGHT.named("heights")), (&self.widths, limits::ROAD_WIDTH.named("widths"))]
        {
            require(values.is_empty() || values.len() == count, || {
                format!("{} must be [], or have a number or null for each of the road's {count} points", limit.name)
            })?;
            values.iter().flatten().try_for_each(|&metres| limit.check(metres))?;
        }
        let offsets = limits::COORDINATE.named("ground_offsets");
        self.ground_offsets.iter().flat_map(Vec3::to_array).try_for_each(|metres| offsets.check(metres))?;
        limits::ROAD_WIDTH.check(self.width)?;
        limits::SHARE.named("curvature").check(self.curvature)?;
        limits::ROAD_SLOPE.check(self.max_slope)?;
        limits::ROAD_MARGIN.check(self.fade_off)?;
        limits::ROAD_FILL.check(self.max_fill)?;
        limits::ROAD_MARGIN.named("clearance").check(self.clearance)
    }

    pub fn is_loop(&self) -> bool {
        self.closed && self.points.len() > 2
    }

    pub fn spline(&self) -> Spline<'_> {
        Spline { points: &self.points, curvature: self.curvature, is_loop: self.is_loop() }
    }

    /// The most that it rises in a metre.
    pub fn gradient(&self) -> f32 {
        libm::tanf(self.max_slope.to_radians())
    }

    pub fn own_height(&self, point: usize) -> Option<f32> {
        self.heights.get(point).copied().flatten()
    }

    pub fn own_width(&self, point: usize) -> Option<f32> {
        self.widths.get(point).copied().flatten()
    }

    /// Gives a point its own height and width, or takes them away.
    pub fn set_own(&mut self, point: usize, height: Option<f32>, width: Option<f32>) {
        for (values, value) in [(&mut self.heights, height), (&mut self.widths, width)] {
            values.resize(self.points.len(), None);
            values[point] = value;
            if values.iter().all(Option::is_none) {
                values.clear();
            }
        }
    }

    /// The new point has a height or a width of its own if both its neighbours do.
    pub fn insert_point(&mut self, index: usize, xz: Vec2) {
        let neighbours = index.checked_sub(1).and_then(|before| self.points.get(before..=index));
        let share = neighbours.map_or(0.0, |ends| project_onto_segment(xz, ends[0], ends[1]));
        for values in [&mut self.heights, &mut self.widths].into_iter().filter(|values| !values.is_empty()) {
            let between = neighbours.and_then(|_| values[index - 1].zip(values[index]));
            values.insert(index, between.map(|(from, to)| from + (to - from) * share));
        }
        self.points.insert(index, xz);
    }

    pub fn remove_point(&mut self, index: usize) {
        self.set_own(index, None, None);
        for values in [&mut self.heights, &mut self.widths].into_iter().filter(|values| !values.is_empty()) {
            values.remove(index);
        }
        self.points.remove(index);
    }

    /// Keeps the course that `old` had on `old_ground`, now that both have moved by `shift` and the terrain's edges
    /// have changed. A road's heights depend on all the ground along it, even what a crop takes away.
    pub fn keep_course_of(&mut self, old: &Self, old_ground: &Terrain, ground: &Terrain, shift: Vec2) {
        /// Less than this is only rounding.
        const LEAST_OFFSET_M: f32 = 0.001;
        let line = self.spline().line(self.station_step_m(ground));
        let old_heights = old.ground_heights(old_ground, line.iter().map(|&(_, xz)| xz - shift));
        let offset = |(&(_, xz), old_height): (&(usize, Vec2), f32)| {
            vec3(xz.x, old_height - ground.height_at(xz), xz.y).map(|metres| limits::COORDINATE.clamp(metres))
        };
        self.ground_offsets = line.iter().zip(old_heights).map(offset).collect();
        if self.ground_offsets.iter().all(|offset| offset.y.abs() < LEAST_OFFSET_M) {
            self.ground_offsets.clear();
        }
    }

    /// The ground that the road is laid on: the terrain, and the nearest offset if one is near. A part of the road
    /// that has been moved away from the offsets follows the terrain alone.
    fn ground_heights(&self, ground: &Terrain, places: impl Iterator<Item = Vec2>) -> Vec<f32> {
        if self.ground_offsets.is_empty() {
            return places.map(|xz| ground.height_at(xz)).collect();
        }
        let points: Vec<Vec2> = self.ground_offsets.iter().map(|offset| offset.xz()).collect();
        let length_m: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let reach_m = OFFSET_REACH_STEPS * (length_m / points.len() as f32).max(self.station_step_m(ground));
        let min = points.iter().copied().fold(Vec2::MAX, Vec2::min);
        let max = points.iter().copied().fold(Vec2::MIN, Vec2::max);
        let index = PointIndex::of(min, max, reach_m, &points);
        let offset_at = |xz: Vec2| index.nearest(xz).map_or(0.0, |number| self.ground_offsets[number].y);
        places.map(|xz| ground.height_at(xz) + offset_at(xz)).collect()
    }

    fn station_step_m(&self, ground: &Terrain) -> f32 {
        (self.width / 3.0).max(ground.spacing_m() / 2.0)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Road {
    pub id: RoadId,
    pub settings: Arc<RoadSettings>,
    /// Laid along the road as a strip, once across and repeating along it.
    pub texture: Option<Arc<Picture>>,
}

impl Road {
    /// A road that is yet to be added to a world.
    pub fn new(settings: RoadSettings, texture: Option<Arc<Picture>>) -> Self {
        Self { id: RoadId::default(), settings: Arc::new(settings), texture }
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }
}

/// What is built along a road, in the world's coordinates.
#[derive(Default)]
pub struct RoadMeshes {
    pub strip: Option<Submesh>,
    /// The surfaces of junctions, which go over all strips.
    pub aprons: Option<Submesh>,
    pub bridges: Option<Submesh>,
}

impl World {
    pub fn has_strip(&self, road: RoadId) -> bool {
        self.road(road).is_some_and(|road| road.texture.is_some())
    }

    pub fn road_meshes(&self, road: &Road) -> RoadMeshes {
        let Some(course) = self.road_effects.course(road.id) else { return RoadMeshes::default() };
        let texture = road.texture.as_ref();
        let has_strip = |id: RoadId| self.has_strip(id);
        RoadMeshes {
            strip: texture.and_then(|texture| course.strip(&self.terrain, texture, course.strip_ends_m(has_strip))),
            aprons: texture.and_then(|texture| course.aprons(&self.terrain, texture, has_strip)),
            bridges: course.bridge_mesh(&self.terrain),
        }
    }

    /// What someone at `xz` stands on, whose feet are at `feet`: a bridge that is no more than a stride higher, or
    /// else the ground.
    pub fn footing_at(&self, xz: Vec2, feet: f32) -> f32 {
        const STRIDE_M: f32 = 1.0;
        let decks = self.road_effects.decks_over(xz).filter(|&deck| deck <= feet + STRIDE_M);
        decks.fold(self.terrain.height_at(xz), f32::max)
    }
}
