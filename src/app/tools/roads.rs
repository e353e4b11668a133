//! Drawing, forking, routing and reshaping roads with the pointer.

use std::sync::Arc;

use eframe::egui::Painter;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::PointerEvent;
use super::line_drag::{EditedLine, LineDrag, LineGesture, LineHit};
use super::lines::{edited_spline, handle_under, mark, pin};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::edit::{Edit, SceneEdit, moved_road, snapped_to_road};
use crate::starter::StarterRoad;
use crate::world::{Bridges, Ray, Road, RoadSettings, Spline, World, unused_name_among};

/// An end that is put this near the edge of another road joins it.
const SNAP_M: f32 = 1.0;
/// The points of roads that are not being edited are shown, and can be clicked, up to this many.
const MOST_IDLE_HANDLES: usize = 2000;

impl EditedLine for Road {
    fn spline(&self) -> Spline<'_> {
        self.settings.spline()
    }

    fn insert_point(&mut self, index: usize, xz: Vec2) {
        Arc::make_mut(&mut self.settings).insert_point(index, xz);
    }

    fn remove_point(&mut self, index: usize) {
        Arc::make_mut(&mut self.settings).remove_point(index);
    }

    fn move_point(&mut self, index: usize, xz: Vec2, gesture: LineGesture) {
        let is_end = !self.settings.is_loop() && (index == 0 || index + 1 == self.settings.points.len());
        let own = (!gesture.is_new).then_some(self.id);
        let joined = is_end.then(|| snapped_to_road(gesture.world, xz, SNAP_M, own)).flatten();
        Arc::make_mut(&mut self.settings).points[index] = joined.map_or(xz, |(_, joint)| joint);
    }

    fn translate(&mut self, shift: Vec2, gesture: LineGesture) {
        *self = moved_road(gesture.world, self, shift, false);
    }

    fn into_edit(self, gesture: LineGesture) -> Edit {
        // Shift on one handle lets go of the forks; moving the whole road changes more than one point.
        let moves_one_point = gesture.world.road(self.id).is_some_and(|old| {
            old.settings.points.iter().zip(&self.settings.points).filter(|(old, new)| old != new).count() == 1
                && old.settings.points.len() == self.settings.points.len()
        });
        match gesture {
            LineGesture { is_new: true, .. } => SceneEdit::AddRoad(self).into(),
            LineGesture { has_shift: true, .. } if moves_one_point => SceneEdit::SetRoadAlone(self).into(),
            _ => SceneEdit::SetRoad(self).into(),
        }
    }

    fn deletion(&self) -> Edit {
        SceneEdit::DeleteRoad { road: self.id }.into()
    }

    fn point_at(&self, xz: Vec2, world: &World) -> Vec3 {
        let ground = world.terrain.point_at(xz);
        let deck = world.road_effects.course(self.id).and_then(|course| course.deck_over(xz));
        deck.map_or(ground, |deck| ground.with_y(deck))
    }

    fn pick_above_ground(&self, ray: Ray, world: &World) -> Option<Vec3> {
        world.road_effects.course(self.id)?.pick_deck(ray)
    }

    fn half_width_m(&self) -> f32 {
        self.settings.width / 2.0
    }
}

pub fn begin(event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) -> Option<LineDrag> {
    let world = cx.world;
    let has_handle = |road: &&Road| handle_under(handles(road, world), event.position, projection).is_some();
    let selected =
        cx.tools.scene.road(world).or_else(|| world.roads.iter().find(has_handle).filter(|_| !event.modifiers.shift));
    cx.tools.scene.road = selected.map(|road| road.id);
    cx.tools.scene.road_point = None;
    let road = match selected {
        Some(road) => road.clone(),
        None => new_road(world, world.terrain.pick(projection.ray(event.position))?.xz()),
    };

    let hit = LineHit::of(&road, event.position, projection, world)?;
    let xz = hit.xz;
    if cx.tools.scene.finds_route && selected.is_some() && !hit.is_on_line() && !event.modifiers.command {
        let to = snapped_to_road(world, xz, SNAP_M, Some(road.id)).map_or(xz, |(_, joint)| joint);
        cx.edit(SceneEdit::RouteRoad { road: road.id, to });
        return None;
    }
    let drag = LineDrag::begin(road, selected.is_none(), event, projection, cx)?;
    cx.tools.scene.road_point = drag.point;
    Some(drag)
}

/// The road that is being edited, or the points of all; and where a click would join another road.
pub fn paint(painter: &Painter, projection: &Projection, cx: &EditorContext, hovered: Option<Vec3>) {
    let terrain = &cx.world.terrain;
    let edited = cx.tools.scene.road(cx.world);
    match edited {
        Some(road) => {
            edited_spline(painter, projection, terrain, road.settings.spline(), |xz| road.point_at(xz, cx.world));
            let chosen = cx.tools.scene.road_point.and_then(|point| road.settings.points.get(point));
            if let Some(&xz) = chosen {
                mark(painter, projection, road.point_at(xz, cx.world));
            }
        }
        None => {
            let points = cx.world.roads.iter().flat_map(|road| handles(road, cx.world));
            let positions = points.filter_map(|point| projection.position_of(point));
            for position in positions.filter(|&position| projection.rect.contains(position)).take(MOST_IDLE_HANDLES) {
                pin(painter, position);
            }
        }
    }
    let joint = hovered.and_then(|point| snapped_to_road(cx.world, point.xz(), SNAP_M, edited.map(|road| road.id)));
    if let Some((_, xz)) = joint {
        mark(painter, projection, terrain.point_at(xz));
    }
}

fn handles(road: &Road, world: &World) -> impl Iterator<Item = Vec3> {
    road.settings.points.iter().map(|&xz| road.point_at(xz, world))
}

/// A fork is like the road that it leaves.
fn new_road(world: &World, start: Vec2) -> Road {
    let name = unused_name_among(&world.roads, "Road");
    let Some(parent) = snapped_to_road(world, start, SNAP_M, None).and_then(|(id, _)| world.road(id)) else {
        let settings = RoadSettings { name, bridges: Bridges::All, ..RoadSettings::default() };
        return Road::new(settings, Some(StarterRoad::Track.texture()));
    };
    let RoadSettings { width, max_slope, fade_off, clearance, bridges, max_fill, ground, .. } = *parent.settings;
    let settings = RoadSettings {
        name,
        width,
        max_slope,
        fade_off,
        clearance,
        bridges,
        max_fill,
        ground,
        ..RoadSettings::default()
    };
    Road::new(settings, parent.texture.clone())
}
