//! Where each object of a row stands.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, uvec2, vec2, vec3};

use super::track::RowTrack;
use super::{Row, RowGuide, RowSettings};
use crate::world::limits::{self, MAX_ROW_OBJECTS};
use crate::world::random::{hash_at, unit};
use crate::world::{Aabb, Pose, RoadCentreline, World};

/// A row's own line is followed in steps of this length, and a fence looks for gaps as often.
const LINE_STEP_M: f32 = 0.5;
/// The end of a fence at a gap is found to within a step halved this many times.
const GAP_HALVINGS: u32 = 6;
/// A piece of fence shorter than this share of a panel is left out.
const SHORTEST_PANEL: f32 = 0.4;
const THINNEST_MODEL_M: f32 = 0.01;
/// So that a line of a whole number of steps has an object at its end.
const LENGTH_SLACK: f32 = 1e-3;

/// Where a place is, on the ground or on the deck of the road that the row follows.
#[derive(Clone, Copy)]
struct Footing {
    position: Vec3,
    is_on_deck: bool,
}

pub struct RowLayout<'a> {
    world: &'a World,
    settings: &'a RowSettings,
    bounds: Aabb,
    road: Option<&'a Arc<RoadCentreline>>,
    tracks: Vec<(u32, RowTrack)>,
}

impl<'a> RowLayout<'a> {
    /// In a world whose roads and rivers are up to date. `None` if it lacks what the row needs.
    pub fn new(row: &'a Row, world: &'a World) -> Option<Self> {
        let settings = &*row.settings;
        let mut road = None;
        let (line, is_loop): (Vec<Vec2>, bool) = match row.guide {
            RowGuide::OwnPoints => {
                let step_m = if settings.curvature == 0.0 { f32::MAX } else { LINE_STEP_M };
                (settings.spline().line(step_m).into_iter().map(|(_, xz)| xz).collect(), settings.spline().is_loop)
            }
            RowGuide::Road(id) => {
                let course = road.insert(world.road_effects.course(id)?);
                (course.stations.iter().map(|station| station.xz()).collect(), course.settings.is_loop())
            }
            RowGuide::River(id) => {
                (world.waters.course(id)?.stations.iter().map(|station| station.xz).collect(), false)
            }
        };
        let sides = 0..if settings.both_sides && settings.offset != 0.0 { 2 } else { 1 };
        let track = |side: u32| {
            Some((side, RowTrack::beside(&line, is_loop, if side == 0 { settings.offset } else { -settings.offset })?))
        };
        let bounds = world.scene.model(row.model)?.mesh.bounds();
        Some(Self { world, settings, bounds, road, tracks: sides.filter_map(track).collect() })
    }

    /// How many objects it would have with no gaps, on a terrain with no edge.
    pub fn most_objects(&self) -> f32 {
        let pitch_m = if self.settings.fence { self.panel_m() } else { self.settings.step };
        self.tracks.iter().map(|(_, track)| self.covered_m(track)).map(|[from_m, to_m]| (to_m - from_m) / pitch_m).sum()
    }

    /// Boxes of the map, outside which no ground and no road has any say in it.
    pub fn surroundings(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let margin_m = self.settings.jitter.position + self.footprint_m() + self.settings.gap.unwrap_or(0.0);
        let segments = self.tracks.iter().flat_map(|(_, track)| track.points().windows(2));
        segments.map(move |ends| [ends[0].min(ends[1]) - margin_m, ends[0].max(ends[1]) + margin_m])
    }

    pub fn poses(&self) -> Vec<Pose> {
        let mut poses = Vec::new();
        for (side, track) in &self.tracks {
            poses.extend(if self.settings.fence { self.fence(track, *side) } else { self.by_step(track, *side) });
        }
        poses.retain(|pose| pose.check().is_ok());
        poses.truncate(MAX_ROW_OBJECTS);
        poses
    }

    fn covered_m(&self, track: &RowTrack) -> [f32; 2] {
        let to_m = self.settings.to.unwrap_or(f32::MAX).min(track.length_m());
        [self.settings.from.min(to_m), to_m]
    }

    fn footprint_m(&self) -> f32 {
        self.bounds.size().xz().max_element() * self.settings.scale
    }

    fn panel_m(&self) -> f32 {
        self.footprint_m().max(limits::OBJECT_STEP.min)
    }

    /// Four numbers from -1 to 1 for one object.
    fn dice(&self, side: u32, index: u32) -> [f32; 4] {
        let bits = hash_at(self.settings.seed.into(), uvec2(side, index));
        [0, 16, 32, 48].map(|shift| 2.0 * unit(bits >> shift) - 1.0)
    }

    /// `None` off the terrain, in a gap for another road, and beside a bridge of the road that the row follows.
    fn footing(&self, xz: Vec2) -> Option<Footing> {
        let is_other = |course: &Arc<RoadCentreline>| self.road.is_none_or(|own| !Arc::ptr_eq(own, course));
        let is_in_gap = |gap_m: f32| {
            let mut near = self.world.road_effects.courses_around(xz - gap_m, xz + gap_m);
            near.any(|course| is_other(course) && course.alignment.is_within(xz, gap_m))
        };
        if !self.world.terrain.contains(xz) || self.settings.gap.is_some_and(is_in_gap) {
            return None;
        }
        let bridged = self.road.filter(|road| !road.bridges.is_empty());
        match bridged.and_then(|road| road.deck_height(road.alignment.nearest(xz, f32::MAX)?.0)) {
            Some(deck) => bridged?.covers(xz).then_some(Footing { position: vec3(xz.x, deck, xz.y), is_on_deck: true }),
            None => Some(Footing { position: self.world.terrain.point_at(xz), is_on_deck: false }),
        }
    }

    fn by_step(&self, track: &RowTrack, side: u32) -> Vec<Pose> {
        let settings = self.settings;
        let [from_m, to_m] = self.covered_m(track);
        let steps = (to_m - from_m) / settings.step;
        // A whole loop is divided evenly, so that it has no seam.
        let is_ring = track.is_loop && to_m - from_m == track.length_m();
        let count = if is_ring { steps.round().max(1.0) } else { (steps + LENGTH_SLACK).floor() + 1.0 };
        let step_m = if is_ring { track.length_m() / count } else { settings.step };
        let pose = |index: u32| {
            let (xz, heading) = track.at((from_m + index as f32 * step_m).min(to_m));
            let [east, south, turn, growth] = self.dice(side, index);
            let footing = self.footing(xz + vec2(east, south) * settings.jitter.position)?;
            let yaw = yaw_of(heading) + 180.0 * side as f32 + settings.rotation + turn * settings.jitter.rotation;
            let tilt = if settings.follows_slope() && !footing.is_on_deck {
                self.tilt(footing.position.xz(), yaw)
            } else {
                Vec2::ZERO
            };
            Some(Pose {
                at: footing.position.xz(),
                y: settings.lift + if footing.is_on_deck { footing.position.y } else { 0.0 },
                grounded: !footing.is_on_deck,
                rotation: vec3(tilt.x, within_half_turn(yaw), tilt.y),
                scale: Vec3::splat(settings.scale * (1.0 + growth * settings.jitter.scale)),
            })
        };
        let count = if settings.from > to_m { 0 } else { count.min(MAX_ROW_OBJECTS as f32) as u32 };
        (0..count).filter_map(pose).collect()
    }

    /// The degrees about X and Z that stand an object with this `yaw` square to the ground.
    fn tilt(&self, xz: Vec2, yaw: f32) -> Vec2 {
        let normal = self.world.terrain.smooth_normal(xz, self.footprint_m().max(THINNEST_MODEL_M) / 2.0);
        let (sine, cosine) = libm::sincosf(yaw.to_radians());
        let x_axis = vec2(cosine, -sine);
        let roll = -libm::asinf(normal.xz().dot(x_axis).clamp(-1.0, 1.0));
        vec2(libm::atan2f(normal.xz().dot(x_axis.perp()), normal.y), roll).map(f32::to_degrees)
    }

    /// Each run between two corners or gaps gets a whole number of panels, stretched a little to fill it.
    fn fence(&self, track: &RowTrack, side: u32) -> Vec<Pose> {
        let mut poses = Vec::new();
        let mut posts = 0;
        let [start_m, end_m] = self.covered_m(track);
        let corners_m = track.corners_m().filter(|&along_m| along_m > start_m && along_m < end_m);
        let breaks_m: Vec<f32> = [start_m].into_iter().chain(corners_m).chain([end_m]).collect();
        for [from_m, to_m] in breaks_m.windows(2).flat_map(|ends| self.open_runs(track, ends[0], ends[1])) {
            let panels = (to_m - from_m) / self.panel_m();
            let count = if panels < SHORTEST_PANEL { 0 } else { panels.round().max(1.0) as u32 };
            let count = count.min(MAX_ROW_OBJECTS.saturating_sub(poses.len()) as u32);
            let post = |index: u32| {
                let xz = track.at(from_m + (to_m - from_m) * index as f32 / count as f32).0;
                let [east, south, ..] = self.dice(side, posts + index);
                let stray_m = if index == 0 || index == count { 0.0 } else { self.settings.jitter.position };
                self.footing(xz + vec2(east, south) * stray_m).or_else(|| self.footing(xz))
            };
            let panel = |index: u32| {
                Some(self.panel([post(index)?, post(index + 1)?], side, self.dice(side, posts + index)[3]))
            };
            poses.extend((0..count).filter_map(panel));
            posts += count;
        }
        poses
    }

    /// The parts of the line between two distances on which something can stand.
    fn open_runs(&self, track: &RowTrack, from_m: f32, to_m: f32) -> Vec<[f32; 2]> {
        let is_open = |along_m: f32| self.footing(track.at(along_m).0).is_some();
        let last_open_m = |mut open_m: f32, mut shut_m: f32| {
            for _ in 0..GAP_HALVINGS {
                let middle_m = open_m.midpoint(shut_m);
                *(if is_open(middle_m) { &mut open_m } else { &mut shut_m }) = middle_m;
            }
            open_m
        };
        let steps = ((to_m - from_m) / LINE_STEP_M).ceil().clamp(1.0, MAX_ROW_OBJECTS as f32);
        let mut runs = Vec::new();
        let mut opened_m = is_open(from_m).then_some(from_m);
        let mut before_m = from_m;
        for along_m in (1..=steps as u32).map(|step| from_m + (to_m - from_m) * step as f32 / steps) {
            if is_open(along_m) {
                opened_m.get_or_insert_with(|| last_open_m(along_m, before_m));
            } else if let Some(opened_m) = opened_m.take() {
                runs.push([opened_m, last_open_m(before_m, along_m)]);
            }
            before_m = along_m;
        }
        runs.extend(opened_m.map(|opened_m| [opened_m, to_m]));
        runs
    }

    /// The model, with the ends of its longer side on two posts.
    fn panel(&self, mut posts: [Footing; 2], side: u32, growth: f32) -> Pose {
        let settings = self.settings;
        if ((settings.rotation / 180.0).round() as i32 + side as i32) % 2 != 0 {
            posts.reverse();
        }
        let [mut from, mut to] = posts.map(|post| post.position);
        if !settings.follows_slope() {
            from.y = from.y.min(to.y);
            to.y = from.y;
        }
        let size = self.bounds.size();
        let axis = if size.x >= size.z { 0 } else { 2 };
        let length_m = size[axis].max(THINNEST_MODEL_M);
        let origin = from.lerp(to, -self.bounds.min[axis] / length_m);
        let slope = libm::atan2f(to.y - from.y, from.xz().distance(to.xz())).to_degrees();
        let yaw = yaw_of((to - from).xz());
        let mut scale = Vec3::splat(settings.scale).with_y(settings.scale * (1.0 + growth * settings.jitter.scale));
        scale[axis] = from.distance(to) / length_m;
        let grounded = !posts.iter().any(|post| post.is_on_deck);
        Pose {
            at: origin.xz(),
            y: origin.y + settings.lift - if grounded { self.world.terrain.height_at(origin.xz()) } else { 0.0 },
            grounded,
            rotation: if axis == 0 { vec3(0.0, yaw, slope) } else { vec3(-slope, within_half_turn(yaw + 90.0), 0.0) },
            scale,
        }
    }
}

/// The degrees about Y that turn +X to `heading`.
fn yaw_of(heading: Vec2) -> f32 {
    libm::atan2f(-heading.y, heading.x).to_degrees()
}

fn within_half_turn(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}
