//! Drawing, reshaping and tracing rivers with the pointer.

use std::sync::Arc;

use eframe::egui::{Color32, Painter, Stroke};
use glam::{Vec2, Vec3Swizzles};

use super::PointerEvent;
use super::line_drag::{EditedLine, LineDrag, LineGesture};
use super::lines::{outlined, spline};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::app::ui::theme::HIGHLIGHT;
use crate::edit::{Edit, WaterEdit};
use crate::world::{LayerId, River, RiverMeasure, RiverSettings, Spline, World, limits, unused_name_among};

/// A new river is at least this many spacings wide, so that the terrain can give it a bed.
const WIDTH_SPACINGS: f32 = 4.0;
/// A ground layer with one of these in its name suits a river's bed. The best is first.
const BED_WORDS: [&str; 6] = ["gravel", "pebble", "bed", "sand", "mud", "dirt"];
const ARROW_POINTS: f32 = 6.0;
const CHOSEN_RADIUS: f32 = 8.5;

impl EditedLine for River {
    fn spline(&self) -> Spline<'_> {
        self.settings.spline()
    }

    fn half_width_m(&self) -> f32 {
        self.settings.width.values().iter().copied().fold(f32::MAX, f32::min) / 2.0
    }

    fn insert_point(&mut self, index: usize, xz: Vec2) {
        Arc::make_mut(&mut self.settings).insert_point(index, xz);
    }

    fn remove_point(&mut self, index: usize) {
        Arc::make_mut(&mut self.settings).remove_point(index);
    }

    fn move_point(&mut self, index: usize, xz: Vec2, _: LineGesture) {
        Arc::make_mut(&mut self.settings).points[index] = xz;
    }

    fn translate(&mut self, shift: Vec2, _: LineGesture) {
        for point in &mut Arc::make_mut(&mut self.settings).points {
            *point += shift;
        }
    }

    fn into_edit(self, gesture: LineGesture) -> Edit {
        if gesture.is_new { WaterEdit::AddRiver(self) } else { WaterEdit::SetRiver(self) }.into()
    }

    fn deletion(&self) -> Edit {
        WaterEdit::DeleteRiver { river: self.id }.into()
    }
}

/// Works on the river that is selected, or else selects the one under the pointer, or else starts one.
pub fn begin(event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) -> Option<LineDrag> {
    let world = cx.world;
    let selected = cx.tools.water.river(world);
    let xz = world.terrain.pick(projection.ray(event.position))?.xz();
    // Shift starts a branch of another.
    if let Some(clicked) = world.waters.river_at(xz).filter(|_| selected.is_none() && !event.modifiers.shift) {
        cx.tools.water.choose_river(Some(clicked.river));
        return None;
    }
    let river = selected.cloned().unwrap_or_else(|| River::new(new_settings(world)));
    let drag = LineDrag::begin(river, selected.is_none(), event, projection, cx);
    cx.tools.water.point = drag.as_ref().and_then(|drag| drag.point);
    drag
}

pub fn trace_from(world: &World, from: Vec2) -> WaterEdit {
    WaterEdit::TraceRiver { from, template: Box::new(new_settings(world)) }
}

/// That of the last river, or else one whose name suits.
pub fn usual_bed(world: &World) -> Option<LayerId> {
    let named = |word: &&str| world.ground.iter().find(|layer| layer.name().to_lowercase().contains(word));
    let by_name = || Some(BED_WORDS.iter().find_map(named)?.id);
    world.rivers.last().map_or_else(by_name, |river| river.settings.ground)
}

fn new_settings(world: &World) -> RiverSettings {
    let usual = RiverSettings::default();
    let width_m = usual.width.at_point(0).max(WIDTH_SPACINGS * world.terrain.spacing_m());
    RiverSettings {
        name: unused_name_among(&world.rivers, "River"),
        width: RiverMeasure::Even(limits::RIVER_WIDTH.clamp(width_m)),
        ground: usual_bed(world),
        ..usual
    }
}

/// The selected river's spline, with an arrow on each span, and a ring on the point whose sizes the panel shows.
pub fn paint(painter: &Painter, projection: &Projection, cx: &EditorContext) {
    let Some(river) = cx.tools.water.river(cx.world) else { return };
    let terrain = &cx.world.terrain;
    let on_screen = |xz: Vec2| projection.position_of(terrain.point_at(xz));
    spline(painter, projection, terrain, river.spline(), true);
    for span in 0..river.settings.points.len().saturating_sub(1) {
        let [tail, tip] = [0.3, 0.5].map(|share| on_screen(river.spline().at(span, share)));
        if let Some((tail, tip)) = tail.zip(tip).filter(|(tail, tip)| tail.distance(*tip) > ARROW_POINTS) {
            let back = (tail - tip).normalized() * ARROW_POINTS;
            outlined(painter, vec![tip + back + back.rot90(), tip, tip + back - back.rot90()], HIGHLIGHT, 1.5);
        }
    }
    if let Some(centre) = cx.tools.water.point.and_then(|point| on_screen(*river.settings.points.get(point)?)) {
        painter.circle(centre, CHOSEN_RADIUS, Color32::TRANSPARENT, Stroke::new(2.0, HIGHLIGHT));
    }
}
