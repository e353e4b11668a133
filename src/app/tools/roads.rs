//! Adding, moving and removing a road's points with the pointer.

use std::sync::Arc;

use eframe::egui::Pos2;
use glam::{Vec2, Vec3Swizzles};

use super::PointerEvent;
use super::lines::handle_under;
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::edit::SceneEdit;
use crate::starter::StarterRoad;
use crate::world::{Road, RoadSettings, World, unused_name_among};

/// A road's point, being dragged.
pub struct RoadPointDrag {
    /// Whether the gesture made the road.
    is_new: bool,
    road: Road,
    point: usize,
    pressed_at: Pos2,
}

impl RoadPointDrag {
    /// Takes hold of the point under the pointer, or makes one. A press that only selects or removes gives `None`.
    pub fn begin(event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) -> Option<Self> {
        let world = cx.world;
        let selected = cx.tools.scene.road(cx.world);
        let xz = world.terrain.pick(projection.ray(event.position))?.xz();
        if let Some(other) = world.roads.iter().find(|road| selected.is_none() && span_under(road, xz).is_some()) {
            cx.tools.scene.road = Some(other.id);
            return None;
        }
        let is_new = selected.is_none();
        let mut road = selected.cloned().unwrap_or_else(|| new_road(world));
        let held = handle_under(&road.settings.points, event.position, projection, &world.terrain);
        let span = span_under(&road, xz);
        let points = &mut Arc::make_mut(&mut road.settings).points;
        if event.modifiers.command {
            points.remove(held?);
            cx.edit(if points.is_empty() { SceneEdit::DeleteRoad { road: road.id } } else { SceneEdit::SetRoad(road) });
            return None;
        }
        let point = held.unwrap_or_else(|| {
            let is_nearer_start =
                points.len() > 1 && points[0].distance(xz) < points[points.len() - 1].distance(xz) / 2.0;
            let place = span.map_or(if is_nearer_start { 0 } else { points.len() }, |span| span + 1);
            points.insert(place, xz);
            place
        });
        let drag = Self { is_new, road, point, pressed_at: event.position };
        drag.preview(cx);
        Some(drag)
    }

    pub fn update(&mut self, event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) {
        let ground = cx.document.history().world().terrain.pick(projection.ray(event.position));
        let moved = ground
            .map(Vec3Swizzles::xz)
            .filter(|&xz| event.position != self.pressed_at && xz != self.road.settings.points[self.point]);
        if let Some(xz) = moved {
            Arc::make_mut(&mut self.road.settings).points[self.point] = xz;
            self.preview(cx);
        }
    }

    fn preview(&self, cx: &mut EditorContext) {
        let road = self.road.clone();
        cx.document.edits.preview(if self.is_new { SceneEdit::AddRoad(road) } else { SceneEdit::SetRoad(road) });
    }
}

fn new_road(world: &World) -> Road {
    let name = unused_name_among(&world.roads, "Road");
    Road::new(RoadSettings { name, ..RoadSettings::default() }, Some(StarterRoad::Track.texture()))
}

/// The point that starts the stretch of road on which `xz` lies.
fn span_under(road: &Road, xz: Vec2) -> Option<usize> {
    let half_width = road.settings.width / 2.0;
    road.settings
        .spline()
        .line(half_width / 2.0)
        .into_iter()
        .find(|(_, place)| place.distance(xz) < half_width)
        .map(|(span, _)| span)
}
