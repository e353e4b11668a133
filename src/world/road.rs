//! Roads: splines over the map, and the course that each takes over the ground.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{self, Invalid, require};
use super::{LayerId, Picture, Terrain, Vertex};

const MAX_POINTS: usize = 10_000;
const MAX_STATIONS_PER_SPAN: f32 = 2000.0;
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
}

impl Default for RoadSettings {
    fn default() -> Self {
        let (name, points) = Default::default();
        Self {
            name,
            points,
            width: 5.0,
            curvature: 0.5,
            closed: false,
            max_slope: 12.0,
            fade_off: 6.0,
            clearance: 0.5,
            ground: None,
        }
    }
}

impl RoadSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        require(self.points.len() <= MAX_POINTS, || format!("a road has at most {MAX_POINTS} points"))?;
        self.points.iter().flat_map(Vec2::to_array).try_for_each(|metres| limits::COORDINATE.check(metres))?;
        limits::ROAD_WIDTH.check(self.width)?;
        limits::SHARE.named("curvature").check(self.curvature)?;
        limits::ROAD_SLOPE.check(self.max_slope)?;
        limits::ROAD_MARGIN.check(self.fade_off)?;
        limits::ROAD_MARGIN.named("clearance").check(self.clearance)
    }

    pub fn is_loop(&self) -> bool {
        self.closed && self.points.len() > 2
    }

    /// The Hermite spline, in steps of about `step_m`. Each place comes with the point that its span starts at.
    pub fn line(&self, step_m: f32) -> Vec<(usize, Vec2)> {
        let count = self.points.len() as isize;
        let point = |index: isize| {
            self.points[if self.is_loop() { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
        };
        let spans = if self.is_loop() { count } else { count - 1 };
        let mut line = Vec::new();
        for span in 0..spans {
            let (from, to) = (point(span), point(span + 1));
            let (leaving, arriving) =
                ((to - point(span - 1)) * self.curvature, (point(span + 2) - from) * self.curvature);
            let steps = (from.distance(to) / step_m).ceil().clamp(1.0, MAX_STATIONS_PER_SPAN);
            for t in (0..steps as u32 + u32::from(span == spans - 1)).map(|step| step as f32 / steps) {
                let bend = (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t);
                line.push((span as usize, from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend));
            }
        }
        line
    }

    /// The middle of the road, over the sculpted ground.
    pub fn course(&self, ground: &Terrain) -> Vec<Vec3> {
        let step_m = (self.width / 3.0).max(ground.spacing_m() / 2.0);
        let line = self.line(step_m);
        // A loop's last station is its first, so its neighbours wrap around.
        let (last, reach) = (line.len() as isize - 1, (SMOOTHING_WIDTHS * self.width / step_m) as isize);
        let heights: Vec<f32> = line.iter().map(|&(_, map)| ground.height_at(map)).collect();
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
            line.iter().zip(0..).map(|(&(_, map), index)| vec3(map.x, smoothed(index), map.y)).collect();

        // The highest course that only cuts and the lowest that only builds up both keep to the slope, and so
        // does their mean.
        let [cut, built] = [1.0, -1.0].map(|sign| self.cut_to_slope(&course, sign));
        course
            .iter_mut()
            .zip(cut.into_iter().zip(built))
            .for_each(|(station, (cut, built))| station.y = (cut - built) / 2.0);
        course
    }

    /// The heights times `sign`, lowered until no stretch is too steep.
    fn cut_to_slope(&self, course: &[Vec3], sign: f32) -> Vec<f32> {
        let (mut heights, gradient) =
            (course.iter().map(|station| station.y * sign).collect::<Vec<f32>>(), self.max_slope.to_radians().tan());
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
    pub settings: Arc<RoadSettings>,
    /// Laid along the road as a strip, once across and repeating along it.
    pub texture: Option<Arc<Picture>>,
}

impl Road {
    pub fn name(&self) -> &str {
        &self.settings.name
    }

    /// The corners of the strip's quads over `surface`: `across` for each station.
    pub fn strip(&self, course: &[Vec3], surface: &Terrain, across: u32) -> Vec<Vertex> {
        let (width, mut along, last) = (self.settings.width, 0.0, course.len().saturating_sub(1));
        let aspect = self.texture.as_ref().map_or(1.0, |texture| texture.size().y as f32 / texture.size().x as f32);
        let mut corners = Vec::new();
        for (index, station) in course.iter().enumerate() {
            let at_seam = self.settings.is_loop() && (index == 0 || index == last);
            let (before, after) =
                if at_seam { (last - 1, 1) } else { (index.saturating_sub(1), (index + 1).min(last)) };
            let right = (course[after] - course[before]).xz().normalize_or(Vec2::X).perp();
            along += station.distance(course[index.saturating_sub(1)]) / (width * aspect);
            let corner = |u: f32| {
                let map = station.xz() + right * (u - 0.5) * width;
                Vertex {
                    normal: surface.surface(map).normal(),
                    uv: Vec2::new(u, -along),
                    ..Vertex::at(surface.point_at(map))
                }
            };
            corners.extend((0..across).map(|step| corner(step as f32 / (across - 1) as f32)));
        }
        corners
    }

    /// The triangles of [`Self::strip`], facing up.
    pub fn strip_indices(stations: usize, across: u32) -> Vec<u32> {
        let quads = (0..stations.saturating_sub(1) as u32)
            .flat_map(|station| (0..across - 1).map(move |step| station * across + step));
        quads
            .flat_map(|corner| [corner, corner + 1, corner + across, corner + across, corner + 1, corner + across + 1])
            .collect()
    }
}
