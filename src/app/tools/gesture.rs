//! What the held button is doing: a small state, and one function that takes it to the next.

use eframe::egui::Pos2;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::gizmo::{Gizmo, Grip};
use super::roads::Bend;
use super::{Tool, choosing};
use crate::app::document::Work;
use crate::app::viewport::{Phase, PointerEvent, Screen};
use crate::app::{Desk, Request};
use crate::edit::{Action, Brush, Edit, PathPoint, SculptTool, Stroke};
use crate::world::Terrain;

/// The pointer's path is laid on the ground at least this often, in points.
const PATH_STEP: f32 = 4.0;

#[derive(Default)]
pub enum Gesture {
    #[default]
    Idle,
    Stroking(Trail),
    /// Drawing a box or a lasso; a box has two points.
    Outlining {
        points: Vec<Pos2>,
        lasso: bool,
    },
    Gripping(Grip),
    /// Aiming a ramp or a stamp.
    Aiming {
        action: Action,
        brush: Brush,
        ends: [Vec2; 2],
    },
    Bending(Bend),
}

/// Where a stroke has got to.
pub struct Trail {
    radius_m: f32,
    last_event: PointerEvent,
    /// `None` until the pointer has been over the ground.
    last: Option<(PathPoint, Vec3)>,
}

impl Gesture {
    pub fn next(self, event: &PointerEvent, screen: &Screen, desk: &mut Desk) -> Self {
        match (self, event.phase) {
            (Self::Idle, Phase::Press) => Self::begin(event, screen, desk),
            (Self::Idle, Phase::Escape) => {
                desk.bench.chosen.clear();
                (desk.bench.scene.road, desk.bench.terrain.is_picking) = (None, false);
                Self::Idle
            }
            (Self::Idle, _) | (Self::Outlining { .. }, Phase::Escape) => Self::Idle,
            (_, Phase::Escape) => {
                desk.work(Work::Abort);
                Self::Idle
            }

            (Self::Stroking(mut trail), Phase::Press | Phase::Move) => {
                let path = trail.follow(event, screen, &desk.document.history().world().terrain);
                desk.requests.extend((!path.is_empty()).then(|| Request::Work(Work::ExtendStroke(path))));
                Self::Stroking(trail)
            }
            (Self::Stroking(trail), Phase::Release) => {
                desk.work(if trail.last.is_some() { Work::Commit } else { Work::Abort });
                Self::Idle
            }

            (Self::Outlining { mut points, lasso }, Phase::Press | Phase::Move) => {
                points.truncate(if lasso { usize::MAX } else { 1 });
                points.extend(
                    Some(event.position).filter(|position| points[points.len() - 1].distance(*position) >= PATH_STEP),
                );
                Self::Outlining { points, lasso }
            }
            (Self::Outlining { points, lasso }, Phase::Release) => {
                choosing::choose(desk, screen, &outline(&points, lasso), event.modifiers);
                Self::Idle
            }

            (Self::Gripping(mut grip), Phase::Press | Phase::Move) => {
                grip.drag(event, screen, desk);
                Self::Gripping(grip)
            }
            (Self::Gripping(grip), Phase::Release) => {
                grip.release(desk);
                Self::Idle
            }

            (Self::Aiming { action, brush, ends: [from, to] }, Phase::Press | Phase::Move) => {
                let aimed = desk
                    .document
                    .history()
                    .world()
                    .terrain
                    .pick(screen.ray(event.position))
                    .map_or(to, Vec3Swizzles::xz);
                let is_ramp = matches!(&action, Action::Sculpt(sculpt) if sculpt.tool == SculptTool::Ramp);
                if (aimed != to || event.phase == Phase::Press) && !(is_ramp && aimed == from) {
                    let path = if is_ramp {
                        vec![PathPoint::at(from), PathPoint::at(aimed)]
                    } else {
                        vec![PathPoint::at(aimed)]
                    };
                    desk.work(Work::Preview(Edit::Stroke { action: action.clone(), brush: brush.clone(), path }));
                }
                Self::Aiming { action, brush, ends: [from, aimed] }
            }
            (Self::Bending(mut bend), Phase::Press | Phase::Move) => {
                bend.drag(event, screen, desk);
                Self::Bending(bend)
            }
            (Self::Aiming { .. } | Self::Bending(_), Phase::Release) => {
                desk.work(Work::Commit);
                Self::Idle
            }
        }
    }

    pub fn hint(&self) -> Option<&'static str> {
        match self {
            Self::Idle => None,
            Self::Stroking(_) => Some("Escape aborts the stroke"),
            Self::Outlining { .. } => Some("Release to select  ·  Escape aborts"),
            Self::Aiming { .. } | Self::Bending(_) => Some("Release to keep it  ·  Escape aborts"),
            Self::Gripping(_) => Some("Ctrl snaps  ·  Escape aborts"),
        }
    }

    fn begin(event: &PointerEvent, screen: &Screen, desk: &mut Desk) -> Self {
        let (terrain, ground) = (&desk.world.terrain, desk.world.terrain.pick(screen.ray(event.position)));
        match desk.bench.tool(desk.world, event.modifiers) {
            Some(Tool::Brush(Action::Sculpt(sculpt), brush)) if sculpt.tool.is_placed() => match ground {
                Some(point) => Self::Aiming { action: Action::Sculpt(sculpt), brush, ends: [point.xz(); 2] }
                    .next(event, screen, desk),
                None => Self::Idle,
            },
            Some(Tool::Brush(action, brush)) => {
                let trail = Trail { radius_m: brush.radius_m, last_event: *event, last: None };
                let Ok(stroke) = Stroke::new(action, brush) else { return Self::Idle };
                desk.work(Work::BeginStroke(stroke));
                Self::Stroking(trail).next(event, screen, desk)
            }
            Some(Tool::Place(edit_at)) => {
                ground
                    .map(|point| edit_at(point.xz().clamp(Vec2::ZERO, terrain.extent_m())))
                    .into_iter()
                    .for_each(|edit| desk.edit(edit));
                Self::Idle
            }
            Some(Tool::PickHeight) => {
                let settings = &mut desk.bench.terrain;
                (settings.height_m, settings.is_picking) = (ground.map_or(settings.height_m, |point| point.y), false);
                Self::Idle
            }
            Some(Tool::Road) => Bend::begin(event, screen, desk).map_or(Self::Idle, Self::Bending),
            Some(Tool::Select { lasso }) => {
                match Gizmo::of(desk, screen).and_then(|gizmo| gizmo.grip(event.position, screen)) {
                    Some(grip) => Self::Gripping(grip),
                    None => Self::Outlining { points: vec![event.position], lasso },
                }
            }
            None => Self::Idle,
        }
    }
}

/// The polygon that a box or a lasso encloses; one point for a click.
pub(super) fn outline(points: &[Pos2], lasso: bool) -> Vec<Pos2> {
    match *points {
        [a, b] if !lasso => vec![a, Pos2::new(b.x, a.y), b, Pos2::new(a.x, b.y)],
        _ => points.to_vec(),
    }
}

impl Trail {
    /// The path over the ground from the last event to this one.
    fn follow(&mut self, event: &PointerEvent, screen: &Screen, terrain: &Terrain) -> Vec<PathPoint> {
        let from = std::mem::replace(&mut self.last_event, *event);
        let (steps, mut path) = ((from.position.distance(event.position) / PATH_STEP).ceil().max(1.0), Vec::new());
        for share in (1..=steps as u32).map(|step| step as f32 / steps) {
            let ray = screen.ray(from.position.lerp(event.position, share));
            // Past the terrain's edge the stroke goes on at its last height, so that edges can be painted.
            let beyond_edge = || {
                ray.meets_level(self.last?.1.y).filter(|point| {
                    point.distance(terrain.point_at(point.xz().clamp(Vec2::ZERO, terrain.extent_m())))
                        < 2.0 * self.radius_m
                })
            };
            let Some(point) = terrain.pick(ray).or_else(beyond_edge) else { continue };
            let here = PathPoint {
                map: point.xz(),
                pressure: event.pressure,
                seconds: from.seconds + (event.seconds - from.seconds) * f64::from(share),
            };
            // Where the pointer slips over a ridge to the land behind, the brush lifts, and paints nothing between.
            let is_leap = |before: &(PathPoint, Vec3)| {
                before.1.distance(point)
                    > (2.0 * self.radius_m)
                        .max(0.25 * point.distance(screen.eye()).min(before.1.distance(screen.eye())))
            };
            if let Some((before, _)) = self.last.replace((here, point)).filter(is_leap) {
                path.extend([before, here].map(|end| PathPoint { pressure: 0.0, ..end }));
            }
            path.push(here);
        }
        path
    }
}
