//! Making a lake with the pointer, and dragging its level or its place.

use eframe::egui::{Color32, FontId, Painter, Pos2, Stroke, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::PointerEvent;
use super::lines::{REACH, outlined};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::app::ui::theme::HIGHLIGHT;
use crate::edit::WaterEdit;
use crate::world::{Lake, LakeSettings, World, limits, unused_name_among};

/// A new lake is this deep where it was clicked.
const FIRST_DEPTH_M: f32 = 1.0;
/// The level moves by this share of what the pointer does, since a little floods a lot.
const LEVEL_GEARING: f32 = 0.25;
const HANDLE_RADIUS: f32 = 5.5;
const FLAG_POINTS: f32 = 30.0;
const SPILL_COLOUR: Color32 = Color32::from_rgb(36, 110, 160);

enum LakeGrip {
    Level {
        metres_per_point: f32,
    },
    /// It keeps its depth at its place.
    Place {
        depth_m: f32,
    },
}

pub struct LakeDrag {
    /// As it was once the press had done its work.
    lake: Lake,
    is_new: bool,
    grip: LakeGrip,
    pressed_at: Pos2,
    last_position: Pos2,
}

impl LakeDrag {
    /// Takes hold of a lake's handle or its water, or makes a lake. A press that only deletes one gives `None`.
    pub fn begin(event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) -> Option<Self> {
        let world = cx.world;
        let is_held = |lake: &&Lake| {
            projection.position_of(handle_of(lake, world)).is_some_and(|at| at.distance(event.position) < REACH)
        };
        let by_handle = world.lakes.iter().find(is_held);
        let ground = world.terrain.pick(projection.ray(event.position))?;
        let basin = world.waters.lake_at(ground.xz());
        let clicked =
            by_handle.or_else(|| world.lakes.iter().find(|lake| Some(lake.id) == basin.map(|basin| basin.lake)));
        if event.modifiers.command {
            cx.edit(WaterEdit::DeleteLake { lake: clicked?.id });
            return None;
        }
        cx.tools.water.lake = clicked.map(|lake| lake.id);
        let mut lake = clicked.cloned().unwrap_or_else(|| new_lake(world, ground));
        // A level that is above where it spills would have to be dragged down to that before anything moved.
        lake.settings.level =
            clicked.and_then(|lake| world.waters.basin(lake.id)).map_or(lake.settings.level, |basin| basin.level);
        let grip = if by_handle.is_some() {
            let depth_m = lake.settings.level - world.terrain.height_at(lake.settings.at);
            LakeGrip::Place { depth_m: depth_m.max(FIRST_DEPTH_M) }
        } else {
            LakeGrip::Level { metres_per_point: LEVEL_GEARING * projection.metres_per_point(ground) }
        };
        let is_new = clicked.is_none();
        if is_new {
            cx.document.edits.preview(WaterEdit::AddLake(lake.clone()));
        }
        Some(Self { lake, is_new, grip, pressed_at: event.position, last_position: event.position })
    }

    pub fn update(&mut self, event: &PointerEvent, projection: &Projection, cx: &mut EditorContext) {
        if std::mem::replace(&mut self.last_position, event.position) == event.position {
            return;
        }
        let mut lake = self.lake.clone();
        let level = match self.grip {
            LakeGrip::Level { metres_per_point } => {
                lake.settings.level + (self.pressed_at.y - event.position.y) * metres_per_point
            }
            LakeGrip::Place { depth_m } => {
                let terrain = &cx.document.history().world().terrain;
                let Some(ground) = terrain.pick(projection.ray(event.position)) else { return };
                lake.settings.at = ground.xz();
                ground.y + depth_m
            }
        };
        lake.settings.level = limits::HEIGHT.clamp(level);
        cx.document.edits.preview(if self.is_new { WaterEdit::AddLake(lake) } else { WaterEdit::SetLake(lake) });
    }
}

fn new_lake(world: &World, ground: Vec3) -> Lake {
    Lake::new(LakeSettings {
        name: unused_name_among(&world.lakes, "Lake"),
        at: ground.xz().clamp(Vec2::ZERO, world.terrain.extent_m()),
        level: limits::HEIGHT.clamp(ground.y + FIRST_DEPTH_M),
        held_by_edge: false,
    })
}

fn handle_of(lake: &Lake, world: &World) -> Vec3 {
    world.terrain.point_at(lake.settings.at)
}

/// Each lake's handle, and a flag where the selected one would spill.
pub fn paint(painter: &Painter, projection: &Projection, cx: &EditorContext) {
    for lake in &cx.world.lakes {
        let colour = if cx.tools.water.lake == Some(lake.id) { HIGHLIGHT } else { Color32::WHITE };
        if let Some(centre) = projection.position_of(handle_of(lake, cx.world)) {
            painter.circle(centre, HANDLE_RADIUS, colour, Stroke::new(1.5, Color32::from_black_alpha(180)));
        }
    }
    let Some(pass) = cx.tools.water.pass(cx.world) else { return };
    let Some(foot) = projection.position_of(pass) else { return };
    let top = foot - vec2(0.0, FLAG_POINTS);
    outlined(painter, vec![foot, top], Color32::WHITE, 1.5);
    painter.circle_filled(foot, 3.0, Color32::WHITE);
    let words = format!("Spills here at {:.2} m", pass.y);
    let label = painter.layout_no_wrap(words, FontId::proportional(12.0), Color32::WHITE);
    let corner = top + vec2(4.0, -4.0);
    painter.rect_filled(label.rect.translate(corner.to_vec2()).expand2(vec2(4.0, 2.0)), 2.0, SPILL_COLOUR);
    painter.galley(corner, label, Color32::WHITE);
}
