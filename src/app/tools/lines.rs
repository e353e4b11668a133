//! Lines that tools draw over the viewport.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::Vec2;

use crate::app::projection::Projection;
use crate::world::Terrain;

/// A line that shows on any background.
pub fn outlined(painter: &Painter, points: Vec<Pos2>, colour: Color32, width: f32) {
    painter.add(Shape::line(points.clone(), Stroke::new(width + 2.0, Color32::from_black_alpha(colour.a() / 3))));
    painter.add(Shape::line(points, Stroke::new(width, colour)));
}

/// A line that follows the ground, faint where a hill hides it.
pub fn draped(
    painter: &Painter,
    projection: &Projection,
    terrain: &Terrain,
    path: impl Iterator<Item = Vec2>,
    colour: Color32,
    width: f32,
) {
    let place = |xz: Vec2| {
        Some((projection.position_of(terrain.point_at(xz))?, projection.is_hidden(terrain, terrain.point_at(xz))))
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
