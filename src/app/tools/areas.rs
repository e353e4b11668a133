//! Drawing, reshaping and moving an area with the pointer.

use std::sync::Arc;

use eframe::egui::Pos2;
use glam::{Vec2, Vec3Swizzles};

use super::PointerEvent;
use super::lines::{REACH, handle_under};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::edit::AreaEdit;
use crate::world::{Area, AreaSettings, ClearedLayers, Flatten, World, limits, unused_name_among};

/// A new area fades over this many spacings, so that its edge is a bank and not a wall.
const FADE_SPACINGS: f32 = 4.0;

enum AreaGrip {
    Point(usize),
    /// All of it, held at a place of the map.
    Whole(Vec2),
}

pub struct AreaDrag {
    /// Whether the gesture made the area.
    is_new: bool,
    /// As it was once the press had done its work.
    area: Area,
    grip: AreaGrip,
    pressed_at: Pos2,
}

impl AreaDrag {
    /// Takes hold of what is under the pointer, or makes a point. A press that only removes gives `None`.
    pub fn begin(event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) -> Option<Self> {
        let world = cx.world;
        let ground = world.terrain.pick(projection.ray(event.position))?;
        let xz = ground.xz();
        let is_around = |area: &&Area| area.settings.is_active() && area.settings.outline().contains(xz);
        // Shift starts an area inside another.
        let clicked = world.areas.iter().rfind(is_around).filter(|_| !event.modifiers.shift);
        let selected = cx.tools.scene.area(world).or(clicked);
        cx.tools.scene.area = selected.map(|area| area.id);
        let mut area = selected.cloned().unwrap_or_else(|| new_area(world));
        let held = handle_under(&area.settings.points, event.position, projection, &world.terrain);
        if event.modifiers.command {
            let points = &mut Arc::make_mut(&mut area.settings).points;
            points.remove(held?);
            cx.edit(if points.is_empty() { AreaEdit::Delete { area: area.id } } else { AreaEdit::Set(area) });
            return None;
        }

        let reach_m = REACH * projection.metres_per_point(ground);
        let side =
            area.settings.spline().line(reach_m / 2.0).into_iter().find(|(_, place)| place.distance(xz) < reach_m);
        let grip = match (held, side) {
            (Some(point), _) => AreaGrip::Point(point),
            (None, None) if is_around(&&area) && !event.modifiers.shift => AreaGrip::Whole(xz),
            (None, side) => {
                let points = &mut Arc::make_mut(&mut area.settings).points;
                let point = side.map_or_else(|| shortest_detour(points, xz), |(span, _)| span + 1);
                points.insert(point, xz);
                AreaGrip::Point(point)
            }
        };
        let drag = Self { is_new: selected.is_none(), area, grip, pressed_at: event.position };
        drag.preview(drag.area.clone(), cx);
        Some(drag)
    }

    pub fn update(&self, event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) {
        let ground = cx.document.history().world().terrain.pick(projection.ray(event.position));
        let Some(xz) = ground.map(Vec3Swizzles::xz).filter(|_| event.position != self.pressed_at) else { return };
        let mut area = self.area.clone();
        let settings = Arc::make_mut(&mut area.settings);
        match self.grip {
            AreaGrip::Point(point) => settings.points[point] = xz,
            AreaGrip::Whole(held_at) => settings.translate(xz - held_at),
        }
        self.preview(area, cx);
    }

    fn preview(&self, area: Area, cx: &mut EditorContext) {
        cx.document.edits.preview(if self.is_new { AreaEdit::Add(area) } else { AreaEdit::Set(area) });
    }
}

/// A level clearing, so that drawing one shows at once what areas do.
fn new_area(world: &World) -> Area {
    Area::new(AreaSettings {
        name: unused_name_among(&world.areas, "Area"),
        fade: limits::AREA_FADE.clamp(FADE_SPACINGS * world.terrain.spacing_m()),
        flatten: Flatten::ToMean,
        clear: ClearedLayers::All,
        ..AreaSettings::default()
    })
}

/// Where among the corners of a closed outline a new one makes it least longer.
fn shortest_detour(points: &[Vec2], new: Vec2) -> usize {
    let detour = |place: &usize| {
        let before = points[place - 1];
        let after = points[place % points.len()];
        before.distance(new) + new.distance(after) - before.distance(after)
    };
    (1..=points.len()).rev().min_by(|a, b| detour(a).total_cmp(&detour(b))).unwrap_or(0)
}
