//! What the tools draw over the frame. Being drawn by egui, it costs no new frame when the pointer moves.

use std::f32::consts::TAU;

use eframe::egui::{Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Tool;
use super::gesture::{Gesture, outline};
use super::gizmo::Gizmo;
use crate::app::Desk;
use crate::app::ui::theme::HIGHLIGHT;
use crate::app::viewport::Screen;
use crate::edit::{Action, Brush, Transform};
use crate::world::Terrain;

const RING_POINTS: u8 = 96;
const MOST_MARKERS: usize = 1500;

pub fn paint_overlay(painter: &Painter, screen: &Screen, desk: &Desk, gesture: &Gesture, hovered: Option<Vec3>) {
    let terrain = &desk.world.terrain;
    match (desk.bench.tool(desk.world, painter.ctx().input(|input| input.modifiers)), hovered) {
        (Some(Tool::Brush(action, brush)), Some(centre)) => {
            let removes = matches!(action, Action::Erase { .. } | Action::Thin { .. });
            paint_brush(
                painter,
                screen,
                terrain,
                &brush,
                centre,
                if removes { Color32::from_rgb(255, 140, 120) } else { Color32::WHITE },
            );
        }
        (Some(Tool::Place(_) | Tool::PickHeight), Some(centre)) => {
            paint_brush(
                painter,
                screen,
                terrain,
                &Brush::round(screen.metres_per_point(centre) * 12.0, 1.0),
                centre,
                Color32::WHITE,
            );
        }
        (Some(Tool::Select { .. }), _) => paint_selection(painter, screen, desk, gesture),
        (Some(Tool::Road), _) => paint_roads(painter, screen, desk),
        _ => {}
    }
    if let Gesture::Aiming { ends: [from, to], .. } = *gesture {
        draped(painter, screen, terrain, (0..=32).map(|step| from.lerp(to, step as f32 / 32.0)), HIGHLIGHT, 1.6);
    }
    if desk.bench.tab == super::Tab::Scene {
        paint_markers(painter, screen, desk);
    }
}

fn paint_roads(painter: &Painter, screen: &Screen, desk: &Desk) {
    let terrain = &desk.world.terrain;
    let Some(road) = desk.bench.scene.road(desk.world).map(|road| &road.settings) else { return };
    let length_m: f32 = road.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    draped(
        painter,
        screen,
        terrain,
        road.line((length_m / 300.0).max(0.5)).into_iter().map(|(_, map)| map),
        HIGHLIGHT,
        1.5,
    );
    for position in road.points.iter().filter_map(|&point| screen.position_of(terrain.point_at(point))) {
        painter.circle(position, 5.5, Color32::WHITE, Stroke::new(1.5, Color32::from_black_alpha(180)));
    }
}

fn paint_markers(painter: &Painter, screen: &Screen, desk: &Desk) {
    let placed = desk
        .world
        .scene
        .markers
        .iter()
        .filter_map(|marker| Some((marker, screen.position_of(marker.pose.position(&desk.world.terrain))?)));
    for (marker, foot) in placed.filter(|(_, foot)| screen.rect.contains(*foot)).take(MOST_MARKERS / 4) {
        let top = foot - vec2(0.0, 26.0);
        outlined(painter, vec![foot, top], Color32::WHITE, 1.5);
        let name = painter.layout_no_wrap(marker.name.clone(), FontId::proportional(12.0), Color32::WHITE);
        painter.rect_filled(
            name.rect.translate(top.to_vec2() + vec2(4.0, -4.0)).expand2(vec2(4.0, 2.0)),
            2.0,
            Color32::from_rgb(196, 72, 48),
        );
        painter.galley(top + vec2(4.0, -4.0), name, Color32::WHITE);
    }
}

/// A line that shows on any background.
pub(super) fn outlined(painter: &Painter, points: Vec<Pos2>, colour: Color32, width: f32) {
    painter.add(Shape::line(points.clone(), Stroke::new(width + 2.0, Color32::from_black_alpha(colour.a() / 3))));
    painter.add(Shape::line(points, Stroke::new(width, colour)));
}

/// A line that follows the ground, faint where a hill hides it.
fn draped(
    painter: &Painter,
    screen: &Screen,
    terrain: &Terrain,
    path: impl Iterator<Item = Vec2>,
    colour: Color32,
    width: f32,
) {
    let place = |map: Vec2| {
        Some((screen.position_of(terrain.point_at(map))?, screen.is_hidden(terrain, terrain.point_at(map))))
    };
    let places: Vec<Option<(Pos2, bool)>> = path.map(place).collect();
    // Each segment that is in front of the camera, and whether it is faint.
    let segments: Vec<_> =
        places.windows(2).filter_map(|ends| ends[0].zip(ends[1])).map(|(a, b)| ([a.0, b.0], a.1 || b.1)).collect();
    for run in segments.chunk_by(|a, b| a.0[1] == b.0[0] && a.1 == b.1) {
        let points = [run[0].0[0]].into_iter().chain(run.iter().map(|(ends, _)| ends[1])).collect();
        outlined(painter, points, colour.gamma_multiply(if run[0].1 { 0.3 } else { 1.0 }), width);
    }
}

fn paint_brush(painter: &Painter, screen: &Screen, terrain: &Terrain, brush: &Brush, centre: Vec3, colour: Color32) {
    let ring = |share: f32| {
        (0..=RING_POINTS)
            .map(move |step| centre.xz() + brush.rim(f32::from(step) / f32::from(RING_POINTS) * TAU) * share)
    };
    draped(painter, screen, terrain, ring(1.0), colour, 1.6);
    if (0.05..0.95).contains(&brush.hardness) {
        draped(painter, screen, terrain, ring(brush.hardness), colour.gamma_multiply(0.55), 1.0);
    }
    if matches!(brush.shape, crate::edit::Shape::Picture(_)) {
        // From the middle to the top of the picture.
        let top = |step: u8| centre.xz() + brush.rim(-TAU / 4.0) * f32::from(step) / 12.0;
        draped(painter, screen, terrain, (0..=12).map(top), colour, 1.0);
    }
    if let Some(position) = screen.position_of(centre) {
        painter.circle(position, 2.0, colour, Stroke::new(1.0, Color32::from_black_alpha(90)));
    }
}

fn paint_selection(painter: &Painter, screen: &Screen, desk: &Desk, gesture: &Gesture) {
    let (chosen, terrain) = (&desk.bench.chosen, &desk.world.terrain);
    let transform = if let Gesture::Gripping(grip) = gesture { grip.transform } else { Transform::default() };
    let moved = |map| {
        terrain.point_at(transform.moved(map, chosen.pivot().unwrap_or_default()).as_vec2()) + Vec3::Y * transform.lift
    };
    let radius = if chosen.count() > MOST_MARKERS / 4 { 1.8 } else { 3.5 };
    for position in chosen.sample(MOST_MARKERS).filter_map(|map| screen.position_of(moved(map))) {
        painter.circle(position, radius, HIGHLIGHT, Stroke::new(1.0, Color32::from_black_alpha(160)));
    }
    match (gesture, chosen.pivot()) {
        (Gesture::Outlining { points, lasso }, _) => {
            outlined(painter, outline(points, *lasso).into_iter().chain([points[0]]).collect(), HIGHLIGHT, 1.3)
        }
        (_, Some(pivot)) => Gizmo { centre: moved(pivot) }.paint(painter, screen),
        _ => {}
    }
}
