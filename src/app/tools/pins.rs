//! Marks the selected layer's pinned plants in the viewport, and the places of its deleted ones.

use eframe::egui::{Color32, Painter, Pos2, Stroke, vec2};
use glam::{Vec3, Vec3Swizzles};

use super::lines::outlined;
use super::{PlantOverlay, PlantTool, Tab};
use crate::app::EditorContext;
use crate::app::projection::Projection;
use crate::world::{Layer, Plants, Terrain};

const PIN_COLOUR: Color32 = Color32::from_rgb(90, 170, 255);
const DELETED_COLOUR: Color32 = Color32::from_rgb(255, 110, 100);
/// Of each kind, only about this many are marked, and they are chosen from about this many.
const MOST_MARKS: usize = 300;
const MOST_LOOKED_AT: u64 = 20_000;
/// In points.
const PIN_HEIGHT: f32 = 13.0;
const CROSS_ARM: f32 = 3.5;

pub fn paint_pins(painter: &Painter, projection: &Projection, cx: &EditorContext) {
    let settings = &cx.tools.plants;
    let shows_all = settings.shown_overlay() == PlantOverlay::HandWork;
    let is_wanted = shows_all || matches!(settings.tool, PlantTool::Single | PlantTool::Select);
    let Some(layer) = cx.tools.layer(cx.world).filter(|_| is_wanted && cx.tools.tab == Tab::Vegetation) else { return };
    let pinned = nearest_on_screen(&layer.pinned, layer, &cx.world.terrain, projection);
    for &foot in &pinned {
        let head = foot - vec2(0.0, PIN_HEIGHT);
        outlined(painter, vec![foot, head], Color32::WHITE, 1.2);
        painter.circle(head, 4.0, PIN_COLOUR, Stroke::new(1.0, Color32::WHITE));
    }
    if shows_all {
        // A plant that was pinned where it grew was not deleted.
        let deleted = nearest_on_screen(&layer.deleted, layer, &cx.world.terrain, projection);
        for foot in deleted.into_iter().filter(|foot| !pinned.contains(foot)) {
            for arm in [vec2(CROSS_ARM, CROSS_ARM), vec2(CROSS_ARM, -CROSS_ARM)] {
                outlined(painter, vec![foot - arm, foot + arm], DELETED_COLOUR, 1.6);
            }
        }
    }
}

fn nearest_on_screen(plants: &Plants, layer: &Layer, terrain: &Terrain, projection: &Projection) -> Vec<Pos2> {
    let eye = projection.eye();
    let cells_within = |reach_m: f32| plants.cells_around(eye.xz() - reach_m, eye.xz() + reach_m);
    let mut reach_m = layer.settings.render_distance;
    while reach_m > 1.0 && plants.count_in(cells_within(reach_m)) > MOST_LOOKED_AT {
        reach_m /= 2.0;
    }
    let on_screen = |foot: Vec3| Some((projection.position_of(foot).filter(|&at| projection.rect.contains(at))?, foot));
    let feet = plants.in_cells(cells_within(reach_m)).map(|(position, _)| terrain.point_at(position.xz()));
    let mut marks: Vec<(Pos2, Vec3)> = feet.filter_map(on_screen).collect();
    marks.sort_by(|a, b| a.1.distance_squared(eye).total_cmp(&b.1.distance_squared(eye)));
    marks.into_iter().take(MOST_MARKS).map(|(at, _)| at).collect()
}
