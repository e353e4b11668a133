//! The one gesture with which every kind of spline is drawn and reshaped.

use eframe::egui::Pos2;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::PointerEvent;
use super::lines::{REACH, handle_under};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::edit::Edit;
use crate::world::{Ray, Spline, World};

/// The circumstances of an edit to a line.
#[derive(Clone, Copy)]
pub struct LineGesture<'a> {
    /// As it was before the gesture.
    pub world: &'a World,
    /// Whether the gesture made the line.
    pub is_new: bool,
    pub has_shift: bool,
}

/// Something that is drawn as a spline: an area, a road, a river, a row.
pub trait EditedLine: Clone + 'static {
    fn spline(&self) -> Spline<'_>;

    fn insert_point(&mut self, index: usize, xz: Vec2);

    fn remove_point(&mut self, index: usize);

    fn move_point(&mut self, index: usize, xz: Vec2, gesture: LineGesture);

    fn translate(&mut self, shift: Vec2, gesture: LineGesture);

    /// The edit that adds it, or that puts it in the place of what it was.
    fn into_edit(self, gesture: LineGesture) -> Edit;

    fn deletion(&self) -> Edit;

    /// Where it is drawn over a place on its spline.
    fn point_at(&self, xz: Vec2, world: &World) -> Vec3 {
        world.terrain.point_at(xz)
    }

    /// Where a ray meets a part of it that is off the ground.
    fn pick_above_ground(&self, _ray: Ray, _world: &World) -> Option<Vec3> {
        None
    }

    /// A press this near its middle is on it.
    fn half_width_m(&self) -> f32 {
        0.0
    }

    /// Whether a press that is on no handle moves all of it.
    fn is_held_whole(&self, _xz: Vec2, is_on_line: bool, has_shift: bool) -> bool {
        is_on_line && has_shift
    }

    /// Where a point belongs that is not on the line: at the end, unless it is much nearer to the start.
    fn place_for(&self, xz: Vec2) -> usize {
        match self.spline().points {
            [first, .., last] if first.distance(xz) < last.distance(xz) / 2.0 => 0,
            points => points.len(),
        }
    }
}

/// What of a line is under the pointer.
#[derive(Clone, Copy)]
pub struct LineHit {
    pub xz: Vec2,
    /// The height of what was hit, if that is off the ground.
    level: Option<f32>,
    pub point: Option<usize>,
    /// The point that starts the span.
    pub span: Option<usize>,
}

impl LineHit {
    /// `None` if the pointer is off the terrain.
    pub fn of(line: &impl EditedLine, pointer: Pos2, projection: &Projection, world: &World) -> Option<Self> {
        let raised = line.pick_above_ground(projection.ray(pointer), world);
        let ground = raised.or_else(|| world.terrain.pick(projection.ray(pointer)))?;
        let handles = line.spline().points.iter().map(|&xz| line.point_at(xz, world));
        let reach_m = (REACH * projection.metres_per_point(ground)).max(line.half_width_m());
        let mut places = line.spline().line(reach_m / 2.0).into_iter();
        Some(Self {
            xz: ground.xz(),
            level: raised.map(|point| point.y),
            point: handle_under(handles, pointer, projection),
            span: places.find(|(_, place)| place.distance(ground.xz()) < reach_m).map(|(span, _)| span),
        })
    }

    pub fn is_on_line(self) -> bool {
        self.point.or(self.span).is_some()
    }
}

/// The edit for the place that the pointer has been dragged to.
type EditAt = Box<dyn Fn(Vec2, LineGesture) -> Edit>;

pub struct LineDrag {
    /// The point that is held, unless all of the line is.
    pub point: Option<usize>,
    is_new: bool,
    pressed_at: Pos2,
    last_xz: Vec2,
    /// What was held off the ground moves in this plane.
    level: Option<f32>,
    edit_at: EditAt,
}

impl LineDrag {
    /// Takes hold of what is under the pointer, or makes a point. A press that only removes one gives `None`.
    pub fn begin(
        mut line: impl EditedLine,
        is_new: bool,
        event: &PointerEvent,
        projection: &Projection,
        cx: &mut EditorContext,
    ) -> Option<Self> {
        let hit = LineHit::of(&line, event.position, projection, cx.world)?;
        let gesture = LineGesture { world: cx.world, is_new, has_shift: event.modifiers.shift };
        if event.modifiers.command {
            line.remove_point(hit.point?);
            cx.edit(if line.spline().points.is_empty() { line.deletion() } else { line.into_edit(gesture) });
            return None;
        }
        let mut point = hit.point;
        if point.is_none() && !line.is_held_whole(hit.xz, hit.span.is_some(), gesture.has_shift) {
            let index = hit.span.map_or_else(|| line.place_for(hit.xz), |span| span + 1);
            line.insert_point(index, hit.xz);
            line.move_point(index, hit.xz, gesture);
            point = Some(index);
        }
        cx.document.edits.preview(line.clone().into_edit(gesture));
        let edit_at = Box::new(move |xz: Vec2, gesture: LineGesture| {
            let mut line = line.clone();
            match point {
                Some(point) => line.move_point(point, xz, gesture),
                None => line.translate(xz - hit.xz, gesture),
            }
            line.into_edit(gesture)
        });
        Some(Self { point, is_new, pressed_at: event.position, last_xz: hit.xz, level: hit.level, edit_at })
    }

    pub fn update(&mut self, event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) {
        let world = cx.document.history().world();
        let ray = projection.ray(event.position);
        let ground =
            self.level.map_or_else(|| world.terrain.pick(ray), |level| ray.meets_level(level)).map(Vec3Swizzles::xz);
        let Some(xz) = ground.filter(|&xz| event.position != self.pressed_at && xz != self.last_xz) else { return };
        self.last_xz = xz;
        let edit = (self.edit_at)(xz, LineGesture { world, is_new: self.is_new, has_shift: event.modifiers.shift });
        cx.document.edits.preview(edit);
    }
}
