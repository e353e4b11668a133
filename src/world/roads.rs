//! Roads: splines over the map, and the course that each takes over the ground.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::limits::{self, Invalid, require};
use crate::world::polyline::distance_to_segment;
use crate::world::{LayerId, Picture, PointIndex, RoadId, Spline, Terrain, Vertex};

const MAX_POINTS: usize = 10_000;
/// How far a road's straight stretches may stray from its spline, as a share of its width.
const MAX_STRAY_WIDTHS: f32 = 0.05;
/// The share of a stretch below which it is not halved again.
const SHORTEST_PIECE: f32 = 1.0 / 128.0;
/// How far from its place a ground offset applies, in steps between two offsets.
const OFFSET_REACH_STEPS: f32 = 2.0;
/// A road's heights are the ground's, averaged over this many widths each way.
const SMOOTHING_WIDTHS: f32 = 3.0;

/// The fields are the keys of scripts and of exports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RoadSettings {
    pub name: String,
    #[schemars(with = "Vec<[f32; 2]>")]
    pub points: Vec<Vec2>,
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
            width: 5.0,
            curvature: 0.5,
            closed: false,
            max_slope: 12.0,
            fade_off: 6.0,
            clearance: 0.5,
            ground: None,
            ground_offsets: Vec::new(),
        }
    }
}

impl RoadSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        require(self.points.len() <= MAX_POINTS, || format!("a road has at most {MAX_POINTS} points"))?;
        self.points.iter().flat_map(Vec2::to_array).try_for_each(|metres| limits::COORDINATE.check(metres))?;
        let offsets = limits::COORDINATE.named("ground_offsets");
        self.ground_offsets.iter().flat_map(Vec3::to_array).try_for_each(|metres| offsets.check(metres))?;
        limits::ROAD_WIDTH.check(self.width)?;
        limits::SHARE.named("curvature").check(self.curvature)?;
        limits::ROAD_SLOPE.check(self.max_slope)?;
        limits::ROAD_MARGIN.check(self.fade_off)?;
        limits::ROAD_MARGIN.named("clearance").check(self.clearance)
    }

    pub fn is_loop(&self) -> bool {
        self.closed && self.points.len() > 2
    }

    pub fn spline(&self) -> Spline<'_> {
        Spline { points: &self.points, curvature: self.curvature, is_loop: self.is_loop() }
    }

    /// The middle of the road, over the ground as areas and pads leave it.
    pub fn course(&self, ground: &Terrain) -> Vec<Vec3> {
        let step_m = self.station_step_m(ground);
        self.follow_bends(&self.spline().steps(step_m), &self.graded_stations(ground, step_m))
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

    /// The stations at `steps`, with more between them wherever a straight stretch would stray from the spline.
    fn follow_bends(&self, steps: &[(usize, f32)], stations: &[Vec3]) -> Vec<Vec3> {
        let mut course = Vec::with_capacity(stations.len());
        for (steps, ends) in steps.windows(2).zip(stations.windows(2)) {
            let (span, first_t) = steps[0];
            let last_t = if steps[1].0 == span { steps[1].1 } else { 1.0 };
            let station_at = |share: f32| {
                let xz = self.spline().at(span, first_t + (last_t - first_t) * share);
                vec3(xz.x, ends[0].lerp(ends[1], share).y, xz.y)
            };
            course.push(ends[0]);
            self.subdivide(&mut course, 0.0, 1.0, &station_at);
        }
        course.extend(stations.last());
        course
    }

    /// Appends the stations needed between two shares of a stretch, halving it until each piece is straight enough.
    fn subdivide(&self, course: &mut Vec<Vec3>, from: f32, to: f32, station_at: &impl Fn(f32) -> Vec3) {
        let start = station_at(from).xz();
        let end = station_at(to).xz();
        let strays = |share: f32| {
            distance_to_segment(station_at(from + (to - from) * share).xz(), start, end) > self.width * MAX_STRAY_WIDTHS
        };
        if to - from > SHORTEST_PIECE && [0.25, 0.5, 0.75].into_iter().any(strays) {
            let middle = from.midpoint(to);
            self.subdivide(course, from, middle, station_at);
            course.push(station_at(middle));
            self.subdivide(course, middle, to, station_at);
        }
    }

    /// Stations about `step_m` apart, at heights that are smooth and keep to the slope.
    fn graded_stations(&self, ground: &Terrain, step_m: f32) -> Vec<Vec3> {
        let line = self.spline().line(step_m);
        // A loop's last station is its first, so its neighbours wrap around.
        let last = line.len() as isize - 1;
        let reach = (SMOOTHING_WIDTHS * self.width / step_m) as isize;
        let heights: Vec<f32> = self.ground_heights(ground, line.iter().map(|&(_, xz)| xz));
        let smoothed = |index: isize| {
            let reach = if self.is_loop() { reach } else { reach.min(index).min(last - index) };
            let near = (-reach..=reach).map(|step| {
                (
                    heights[if self.is_loop() { (index + step).rem_euclid(last) } else { index + step } as usize],
                    (reach + 1 - step.abs()) as f32,
                )
            });
            near.map(|(height, weight)| height * weight).sum::<f32>() / (reach + 1).pow(2) as f32
        };
        let mut course: Vec<Vec3> =
            line.iter().zip(0..).map(|(&(_, xz), index)| vec3(xz.x, smoothed(index), xz.y)).collect();

        // The highest course that only cuts and the lowest that only builds up both keep to the slope, and so
        // does their mean.
        let [cut, built] = [1.0, -1.0].map(|sign| self.cut_to_slope(&course, sign));
        for (station, (cut, built)) in course.iter_mut().zip(cut.into_iter().zip(built)) {
            station.y = (cut - built) / 2.0;
        }
        course
    }

    /// The heights times `sign`, lowered until no stretch is too steep.
    fn cut_to_slope(&self, course: &[Vec3], sign: f32) -> Vec<f32> {
        let mut heights = course.iter().map(|station| station.y * sign).collect::<Vec<f32>>();
        let gradient = self.max_slope.to_radians().tan();
        let forwards = (1..course.len()).map(|index| (index - 1, index));
        let seam = self.is_loop().then(|| (course.len() - 1, 0));
        let lap: Vec<(usize, usize)> = forwards.chain(seam).collect();
        for (from, to) in
            lap.iter().chain(&lap).copied().chain(lap.iter().chain(&lap).rev().map(|&(from, to)| (to, from)))
        {
            heights[to] = heights[to].min(heights[from] + gradient * course[from].xz().distance(course[to].xz()));
        }
        heights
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

    /// The corners of the strip's quads over `surface`: `across` for each station.
    pub fn strip(&self, course: &[Vec3], surface: &Terrain, across: u32) -> Vec<Vertex> {
        let width = self.settings.width;
        let mut along = 0.0;
        let last = course.len().saturating_sub(1);
        let aspect = self.texture.as_ref().map_or(1.0, |texture| texture.size().y as f32 / texture.size().x as f32);
        let mut corners = Vec::new();
        for (index, station) in course.iter().enumerate() {
            let at_seam = self.settings.is_loop() && (index == 0 || index == last);
            let (before, after) =
                if at_seam { (last - 1, 1) } else { (index.saturating_sub(1), (index + 1).min(last)) };
            let right = (course[after] - course[before]).xz().normalize_or(Vec2::X).perp();
            along += station.distance(course[index.saturating_sub(1)]) / (width * aspect);
            let corner = |u: f32| {
                let xz = station.xz() + right * (u - 0.5) * width;
                Vertex {
                    normal: surface.surface(xz).normal(),
                    uv: Vec2::new(u, -along),
                    ..Vertex::at(surface.point_at(xz))
                }
            };
            corners.extend((0..across).map(|step| corner(step as f32 / (across - 1) as f32)));
        }
        corners
    }

    /// Whether any of the strip lies on the terrain.
    pub fn has_strip(course: &[Vec3], surface: &Terrain) -> bool {
        stretches_on(course, surface).next().is_some()
    }

    /// The triangles of [`Self::strip`] that lie on the terrain, facing up.
    pub fn strip_indices(course: &[Vec3], surface: &Terrain, across: u32) -> Vec<u32> {
        let quads =
            stretches_on(course, surface).flat_map(|station| (0..across - 1).map(move |step| station * across + step));
        quads
            .flat_map(|corner| [corner, corner + 1, corner + across, corner + across, corner + 1, corner + across + 1])
            .collect()
    }
}

/// The stations that start a stretch whose middle is on the terrain.
fn stretches_on(course: &[Vec3], surface: &Terrain) -> impl Iterator<Item = u32> {
    let stretches = course.windows(2).zip(0..);
    stretches.filter(|(ends, _)| surface.contains(ends[0].midpoint(ends[1]).xz())).map(|(_, station)| station)
}
