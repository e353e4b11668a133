//! Laying rows along roads and rivers, and drawing their own lines, with the pointer.

use std::sync::Arc;

use eframe::egui::Painter;
use glam::{Vec2, Vec3Swizzles};

use super::PointerEvent;
use super::line_drag::{EditedLine, LineDrag, LineGesture, LineHit};
use super::lines::{REACH, pin, spline};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::edit::{Edit, RowEdit, snapped_to_road};
use crate::world::{ModelId, Row, RowGuide, RowSettings, SceneLayerId, Spline, World, limits, unused_name_among};

/// A new row stands this far from the edge of its road or river.
const VERGE_M: f32 = 1.5;
/// A model this many times longer than it is thick starts as a fence.
const FENCE_PROPORTION: f32 = 4.0;
const MOST_PINS: usize = 1000;

/// A row, which has no scene layer until it has been added.
#[derive(Clone)]
struct DrawnRow {
    existing: Option<Row>,
    model: ModelId,
    layer: Option<SceneLayerId>,
    settings: RowSettings,
}

impl DrawnRow {
    fn of(row: &Row) -> Self {
        Self {
            existing: Some(row.clone()),
            model: row.model,
            layer: Some(row.layer),
            settings: RowSettings::clone(&row.settings),
        }
    }

    fn addition(self, guide: RowGuide) -> RowEdit {
        RowEdit::Add { model: self.model, layer: self.layer, guide, settings: Arc::new(self.settings) }
    }
}

impl EditedLine for DrawnRow {
    fn spline(&self) -> Spline<'_> {
        self.settings.spline()
    }

    fn insert_point(&mut self, index: usize, xz: Vec2) {
        self.settings.points.insert(index, xz);
    }

    fn remove_point(&mut self, index: usize) {
        self.settings.points.remove(index);
    }

    fn move_point(&mut self, index: usize, xz: Vec2, _: LineGesture) {
        self.settings.points[index] = xz;
    }

    fn translate(&mut self, shift: Vec2, _: LineGesture) {
        for point in &mut self.settings.points {
            *point += shift;
        }
    }

    fn into_edit(mut self, _: LineGesture) -> Edit {
        match self.existing.take() {
            Some(row) => RowEdit::Set(Row { settings: Arc::new(self.settings), ..row }).into(),
            None => self.addition(RowGuide::OwnPoints).into(),
        }
    }

    fn deletion(&self) -> Edit {
        RowEdit::Delete { row: self.existing.as_ref().map(|row| row.id).unwrap_or_default() }.into()
    }
}

pub fn begin(event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) -> Option<LineDrag> {
    let world = cx.world;
    if let Some(row) = cx.tools.scene.row(world).filter(|row| row.guide == RowGuide::OwnPoints) {
        return LineDrag::begin(DrawnRow::of(row), false, event, projection, cx);
    }
    cx.tools.scene.row = row_under(event, projection, world).filter(|_| !event.modifiers.shift).map(|row| row.id);
    if cx.tools.scene.row.is_some() || event.modifiers.command {
        return None;
    }
    let xz = world.terrain.pick(projection.ray(event.position))?.xz();
    let model = cx.tools.scene.model(world)?;
    let size = model.mesh.bounds().size().xz();
    let defaults = RowSettings::default();
    let settings = RowSettings {
        name: unused_name_among(&world.rows, &format!("{} Row", model.name)),
        fence: size.max_element() > FENCE_PROPORTION * size.min_element(),
        step: limits::OBJECT_STEP.clamp(defaults.step.max((2.0 * size.max_element()).ceil())),
        ..defaults
    };
    let mut row = DrawnRow { existing: None, model: model.id, layer: cx.tools.scene.layer, settings };
    let Some((guide, offset_m)) = guide_under(world, xz).filter(|_| !event.modifiers.shift) else {
        return LineDrag::begin(row, true, event, projection, cx);
    };
    row.settings.offset = limits::ROW_OFFSET.clamp(offset_m);
    cx.edit(row.addition(guide));
    None
}

pub fn paint(painter: &Painter, projection: &Projection, cx: &EditorContext) {
    let world = cx.world;
    for row in &world.rows {
        let is_edited = cx.tools.scene.row == Some(row.id);
        match row.guide {
            RowGuide::OwnPoints => spline(painter, projection, &world.terrain, row.settings.spline(), is_edited),
            _ if is_edited => {
                let feet =
                    world.row_objects.of_row(row.id).into_iter().map(|object| object.pose.position(&world.terrain));
                let positions = feet.filter_map(|foot| projection.position_of(foot));
                for position in positions.filter(|&position| projection.rect.contains(position)).take(MOST_PINS) {
                    pin(painter, position);
                }
            }
            _ => {}
        }
    }
}

/// The row that has its line, or one of its objects, under the pointer.
fn row_under<'a>(event: &PointerEvent, projection: &Projection, world: &'a World) -> Option<&'a Row> {
    let ray = projection.ray(event.position);
    let ground_m = world.terrain.pick(ray).map_or(f32::MAX, |ground| ground.distance(ray.origin));
    let hits = world.objects().all().filter_map(|object| {
        let row = world.row(object.id.in_row()?.0)?;
        let bounds = world.scene.model(object.model)?.mesh.bounds();
        let transform = object.pose.transform(&world.terrain);
        let slack_m = REACH / 2.0 * projection.metres_per_point(transform.translation.into());
        let distance_m = ray.transformed(transform.inverse()).enters(bounds.grown(slack_m / row.settings.scale))?;
        (distance_m < ground_m + slack_m).then_some((row, distance_m))
    });
    let is_on_line = |row: &&Row| {
        LineHit::of(&DrawnRow::of(row), event.position, projection, world).is_some_and(LineHit::is_on_line)
    };
    hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row).or_else(|| world.rows.iter().find(is_on_line))
}

/// The road or river at `xz`, and the offset of its verge on that side.
fn guide_under(world: &World, xz: Vec2) -> Option<(RowGuide, f32)> {
    let verge_m = |middle: Vec2, heading: Vec2, half_width_m: f32| {
        (half_width_m + VERGE_M).copysign(heading.perp_dot(xz - middle))
    };
    if let Some((id, _)) = snapped_to_road(world, xz, 0.0, None) {
        let road = &world.road_effects.course(id)?.alignment;
        let (place, _) = road.nearest(xz, f32::MAX)?;
        return Some((RowGuide::Road(id), verge_m(road.xz(place), road.heading(place), road.half_width_m(place))));
    }
    let river = world.waters.river_at(xz)?;
    let ends = river.stations.windows(2).min_by(|a, b| a[0].xz.distance(xz).total_cmp(&b[0].xz.distance(xz)))?;
    Some((RowGuide::River(river.river), verge_m(ends[0].xz, ends[1].xz - ends[0].xz, ends[0].half_width)))
}
