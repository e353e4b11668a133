//! Drawing, reshaping and moving an area with the pointer.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

use super::PointerEvent;
use super::line_drag::{EditedLine, LineDrag, LineGesture};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::edit::{AreaEdit, Edit};
use crate::world::{Area, AreaSettings, ClearedLayers, Flatten, Spline, World, limits, unused_name_among};

/// A new area fades over this many spacings, so that its edge is a bank and not a wall.
const FADE_SPACINGS: f32 = 4.0;

impl EditedLine for Area {
    fn spline(&self) -> Spline<'_> {
        self.settings.spline()
    }

    fn insert_point(&mut self, index: usize, xz: Vec2) {
        Arc::make_mut(&mut self.settings).points.insert(index, xz);
    }

    fn remove_point(&mut self, index: usize) {
        Arc::make_mut(&mut self.settings).points.remove(index);
    }

    fn move_point(&mut self, index: usize, xz: Vec2, _: LineGesture) {
        Arc::make_mut(&mut self.settings).points[index] = xz;
    }

    fn translate(&mut self, shift: Vec2, _: LineGesture) {
        Arc::make_mut(&mut self.settings).translate(shift);
    }

    fn into_edit(self, gesture: LineGesture) -> Edit {
        if gesture.is_new { AreaEdit::Add(self).into() } else { AreaEdit::Set(self).into() }
    }

    fn deletion(&self) -> Edit {
        AreaEdit::Delete { area: self.id }.into()
    }

    fn is_held_whole(&self, xz: Vec2, is_on_line: bool, has_shift: bool) -> bool {
        !is_on_line && !has_shift && is_around(self, xz)
    }

    fn place_for(&self, xz: Vec2) -> usize {
        shortest_detour(&self.settings.points, xz)
    }
}

pub fn begin(event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) -> Option<LineDrag> {
    let world = cx.world;
    let xz = world.terrain.pick(projection.ray(event.position))?.xz();
    // Shift starts an area inside another.
    let clicked = world.areas.iter().rfind(|area| is_around(area, xz)).filter(|_| !event.modifiers.shift);
    let selected = cx.tools.scene.area(world).or(clicked);
    cx.tools.scene.area = selected.map(|area| area.id);
    LineDrag::begin(selected.cloned().unwrap_or_else(|| new_area(world)), selected.is_none(), event, projection, cx)
}

fn is_around(area: &Area, xz: Vec2) -> bool {
    area.settings.is_active() && area.settings.outline().contains(xz)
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
