//! The handles that move, turn and scale a selection.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::PointerEvent;
use super::lines::{distance_to_line, outlined};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::app::ui::theme::HIGHLIGHT;
use crate::edit::{Edit, Transform};
use crate::world::{SceneItem, limits};

/// In points.
const ARM: f32 = 78.0;
const RING: f32 = 54.0;
const REACH: f32 = 9.0;
pub const DEFAULT_SNAP: [f32; 2] = [1.0, 15.0];

#[derive(Debug, Clone, Copy, PartialEq)]
enum GizmoHandle {
    /// Anywhere over the ground.
    Move,
    Along(Vec3),
    Scale,
    Turn,
}

/// In the order in which they take a press.
const HANDLES: [GizmoHandle; 6] = [
    GizmoHandle::Move,
    GizmoHandle::Scale,
    GizmoHandle::Along(Vec3::X),
    GizmoHandle::Along(Vec3::Y),
    GizmoHandle::Along(Vec3::Z),
    GizmoHandle::Turn,
];

/// Red for X, green for Y and blue for Z.
pub(super) fn axis_colour(axis: Vec3) -> Color32 {
    match axis {
        Vec3::X => Color32::from_rgb(240, 90, 85),
        Vec3::Y => Color32::from_rgb(130, 225, 100),
        _ => Color32::from_rgb(90, 150, 255),
    }
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub centre: Vec3,
    /// Areas alone stay on the ground.
    can_lift: bool,
}

impl Gizmo {
    pub fn of(cx: &EditorContext, projection: &Projection) -> Option<Self> {
        let centre = cx.world.terrain.point_at(cx.tools.selection.pivot()?.as_vec2());
        projection.position_of(centre).map(|_| Self::at(centre, cx))
    }

    pub fn at(centre: Vec3, cx: &EditorContext) -> Self {
        let selection = &cx.tools.selection;
        let has_plants = selection.layers().next().is_some();
        Self { centre, can_lift: has_plants || selection.items().any(|item| !matches!(item, SceneItem::Area(_))) }
    }

    pub fn begin_drag(self, pointer: Pos2, projection: &Projection) -> Option<GizmoDrag> {
        Some(GizmoDrag {
            gizmo: self,
            handle: self.handle_at(pointer, projection)?,
            pressed_at: pointer,
            transform: Transform::default(),
        })
    }

    pub fn paint(self, painter: &Painter, projection: &Projection) {
        let hovered = painter.ctx().pointer_hover_pos().and_then(|pointer| self.handle_at(pointer, projection));
        for handle in HANDLES.into_iter().rev() {
            let colour = match handle {
                _ if hovered == Some(handle) => HIGHLIGHT,
                GizmoHandle::Along(axis) => axis_colour(axis),
                _ => Color32::WHITE,
            };
            let line = self.line(handle, projection);
            let shadow = Stroke::new(1.0, Color32::from_black_alpha(150));
            match (handle, &line[..]) {
                (GizmoHandle::Move, &[centre]) => drop(painter.circle(centre, 6.5, colour, shadow)),
                (GizmoHandle::Scale, &[knob]) => drop(painter.rect(
                    Rect::from_center_size(knob, vec2(11.0, 11.0)),
                    1.0,
                    colour,
                    shadow,
                    eframe::egui::StrokeKind::Outside,
                )),
                (GizmoHandle::Along(_), &[_, tip]) => {
                    let ahead = (tip - line[0]).normalized() * 7.0;
                    outlined(painter, line, colour, 2.5);
                    painter.add(Shape::convex_polygon(
                        vec![tip + ahead, tip - ahead - ahead.rot90() * 0.8, tip - ahead + ahead.rot90() * 0.8],
                        colour,
                        shadow,
                    ));
                }
                _ => outlined(painter, line, colour, 2.0),
            }
        }
    }

    /// A handle's shape on screen: one point, or a line through several.
    fn line(self, handle: GizmoHandle, projection: &Projection) -> Vec<Pos2> {
        let at = |offset: Vec3| projection.position_of(self.centre + offset * projection.metres_per_point(self.centre));
        let around = |step: u8| Vec2::from_angle(f32::from(step) / 48.0 * TAU).extend(0.0).xzy() * RING;
        match handle {
            GizmoHandle::Move => at(Vec3::ZERO).into_iter().collect(),
            GizmoHandle::Scale => at(Vec3::ZERO).map(|centre| centre + vec2(-0.75, -0.75) * ARM).into_iter().collect(),
            GizmoHandle::Along(Vec3::Y) if !self.can_lift => Vec::new(),
            GizmoHandle::Along(axis) => [axis * 14.0, axis * ARM].into_iter().filter_map(at).collect(),
            GizmoHandle::Turn => (0..=48).map(around).filter_map(at).collect(),
        }
    }

    fn handle_at(self, pointer: Pos2, projection: &Projection) -> Option<GizmoHandle> {
        HANDLES.into_iter().find(|&handle| distance_to_line(pointer, &self.line(handle, projection)) < REACH)
    }
}

/// A handle being dragged.
pub struct GizmoDrag {
    pub gizmo: Gizmo,
    handle: GizmoHandle,
    pressed_at: Pos2,
    pub transform: Transform,
}

impl GizmoDrag {
    pub fn update(&mut self, event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) {
        let snap = cx.tools.snap.xor(event.modifiers.command.then_some(DEFAULT_SNAP));
        let Some(transform) = self.transform_at(event.position, projection, snap) else { return };
        if transform != self.transform && cx.tools.selection.fits(&transform, &cx.world.terrain) {
            self.transform = transform;
            cx.document.edits.preview(Edit::Transform { selection: cx.tools.selection.for_edit(), transform });
        }
    }

    pub fn release(self, cx: &mut EditorContext) {
        if self.transform == Transform::default() {
            cx.document.edits.abort();
        } else {
            cx.document.edits.commit();
        }
        cx.tools.selection.follow(&self.transform);
    }

    fn transform_at(&self, pointer: Pos2, projection: &Projection, snap: Option<[f32; 2]>) -> Option<Transform> {
        let centre = self.gizmo.centre;
        let mut transform = Transform::default();
        let snapped = |value: f32, step: Option<f32>| step.map_or(value, |step| (value / step).round() * step);
        let metres = |value: f32| snapped(value, snap.map(|snap| snap[0]));
        let on_level = |position: Pos2| Some((projection.ray(position).meets_level(centre.y)? - centre).xz());
        match self.handle {
            GizmoHandle::Move => transform.shift = (on_level(pointer)? - on_level(self.pressed_at)?).map(metres),
            GizmoHandle::Along(axis) => {
                let step_m = projection.metres_per_point(centre) * ARM;
                let on_screen = projection.position_of(centre + axis * step_m)? - projection.position_of(centre)?;
                let moved = axis
                    * metres((pointer - self.pressed_at).dot(on_screen) / on_screen.length_sq().max(25.0) * step_m);
                transform.shift = moved.xz();
                transform.lift = limits::SINK.clamp(moved.y);
            }
            GizmoHandle::Turn => {
                transform.rotate = snapped(
                    -on_level(self.pressed_at)?.angle_to(on_level(pointer)?).to_degrees(),
                    snap.map(|snap| snap[1]),
                )
            }
            GizmoHandle::Scale => {
                let from_centre = |position: Pos2| Some(position.distance(projection.position_of(centre)?));
                transform.scale = limits::PLANT_SCALE
                    .clamp(snapped(from_centre(pointer)? / from_centre(self.pressed_at)?, snap.map(|_| 0.1)));
            }
        }
        Some(transform)
    }
}
