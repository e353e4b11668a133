//! Selecting with the pointer, and the edits that act on the selection.

use std::sync::Arc;

use eframe::egui::{Modifiers, Pos2, Rect};
use glam::{UVec2, Vec2, Vec3, vec3};
use rayon::prelude::*;

use super::chosen::{Thing, of_marker, of_object};
use crate::app::viewport::Screen;
use crate::app::{Desk, Request};
use crate::edit::{Edit, Transform, polygon_contains};
use crate::world::{Bounds, CELL_M, Layer, LayerId, Plant, Pose, Spot, Terrain};

/// More than this would be slow to drag; brushes and Clear are for that many.
const MOST_CHOSEN: usize = 2_000_000;

/// In points.
const MARKER_REACH: f32 = 14.0;

/// Selects what `outline` encloses, or with a single point, the nearest thing under it.
pub(super) fn choose(desk: &mut Desk, screen: &Screen, outline: &[Pos2], modifiers: Modifiers) {
    if desk.bench.tab != super::Tab::Scene {
        return choose_plants(desk, screen, outline, modifiers);
    }
    let (scene, terrain) = (&desk.world.scene, &desk.world.terrain);
    let on_screen = |pose: Pose| screen.position_of(pose.position(terrain));
    let found: Vec<(Thing, Vec2)> = if outline.len() >= 3 {
        let polygon: Vec<Vec2> = outline.iter().map(|point| Vec2::new(point.x, point.y)).collect();
        let is_inside =
            |pose: Pose| on_screen(pose).is_some_and(|point| polygon_contains(&polygon, Vec2::new(point.x, point.y)));
        let objects = scene.objects.all().filter(|object| is_inside(object.pose()) && scene.is_editable(object));
        objects
            .map(of_object)
            .chain(scene.markers.iter().filter(|marker| is_inside(marker.pose)).map(of_marker))
            .collect()
    } else {
        let marker = scene
            .markers
            .iter()
            .find(|marker| on_screen(marker.pose).is_some_and(|point| point.distance(outline[0]) < MARKER_REACH));
        marker
            .map(of_marker)
            .or_else(|| scene.pick(terrain, screen.ray(outline[0])).map(|hit| of_object(hit.0)))
            .into_iter()
            .collect()
    };
    desk.bench.chosen.pick_things(found, modifiers);
}

/// In the background, since each plant in the outline is checked for being behind a hill.
fn choose_plants(desk: &mut Desk, screen: &Screen, outline: &[Pos2], modifiers: Modifiers) {
    let (world, screen, outline) = (Arc::clone(desk.world), *screen, outline.to_vec());
    let only = desk.bench.layer.filter(|_| !desk.bench.plants.all_layers);
    desk.request(Request::job("Selecting", move |_| {
        let layers =
            world.layers.iter().filter(|layer| layer.settings.visible && only.is_none_or(|only| only == layer.id));
        let found: Vec<(LayerId, Vec<Spot>)> = if outline.len() >= 3 {
            layers.map(|layer| (layer.id, enclosed(layer, &world.terrain, &screen, &outline))).collect()
        } else {
            let hits = layers.filter_map(|layer| Some((layer.id, layer.pick(&world.terrain, screen.ray(outline[0]))?)));
            hits.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).map(|(id, (spot, _))| (id, vec![spot])).into_iter().collect()
        };
        if found.iter().map(|(_, spots)| spots.len()).sum::<usize>() > MOST_CHOSEN {
            return Ok(Request::warnings([format!(
                "at most {} million plants can be selected at once",
                MOST_CHOSEN / 1_000_000
            )])
            .collect());
        }
        Ok(vec![Request::Bench(Box::new(move |bench| {
            if bench.tab == super::Tab::Vegetation && bench.plants.tool == super::PlantTool::Select {
                bench.chosen.pick_plants(found, modifiers);
            }
        }))])
    }));
}

/// The plants that can be seen inside a polygon of the screen.
fn enclosed(layer: &Layer, terrain: &Terrain, screen: &Screen, outline: &[Pos2]) -> Vec<Spot> {
    let (polygon, around) =
        (outline.iter().map(|point| Vec2::new(point.x, point.y)).collect::<Vec<_>>(), Rect::from_points(outline));
    let (eye, reach_m, middle) = (screen.eye(), layer.settings.render_distance, layer.plant_bounds().centre().y);
    let may_overlap = |Bounds { min, max }: Bounds| {
        let corners = (0..8).map(|corner| {
            screen.position_of(Vec3::select(glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0), max, min))
        });
        let corners: Vec<Pos2> = corners.flatten().collect();
        !corners.is_empty() && (corners.len() < 8 || Rect::from_points(&corners).intersects(around))
    };
    let in_cell = |&(at, cell): &(UVec2, &Arc<Vec<Plant>>)| {
        let is_inside = |plant: &&Plant| {
            let point = terrain.point_at(plant.spot(at).map())
                + vec3(0.0, plant.attributes.offset_m() + middle * plant.attributes.scale_factor(), 0.0);
            let is_within = |position: Pos2| {
                around.contains(position) && polygon_contains(&polygon, Vec2::new(position.x, position.y))
            };
            screen.position_of(point).is_some_and(is_within)
                && point.distance(eye) < reach_m
                && !screen.is_hidden(terrain, point)
        };
        cell.iter().filter(is_inside).map(|plant| plant.spot(at)).collect::<Vec<_>>()
    };
    let is_near = |at: UVec2| {
        may_overlap(terrain.bounds_over(at.as_vec2() * CELL_M, (at + 1).as_vec2() * CELL_M).grown(middle.abs() * 2.0))
    };
    let cells: Vec<_> = layer.cells_in_range(eye).collect();
    cells.par_iter().filter(|(at, _)| is_near(*at)).flat_map_iter(in_cell).collect()
}

pub fn transform_chosen(desk: &mut Desk, transform: Transform) {
    desk.edit(Edit::Transform { selection: desk.bench.chosen.selection(desk.world), transform });
    if desk.bench.chosen.fits(&transform, &desk.world.terrain) {
        desk.bench.chosen.follow(&transform);
    }
}

/// The copies stand a little aside, in a direction that has room, and become the selection.
pub fn duplicate_chosen(desk: &mut Desk) {
    let widths =
        desk.bench.chosen.layers().filter_map(|id| desk.world.layer(id)).map(|layer| layer.plant_bounds().size().x);
    let (scene, chosen) = (&desk.world.scene, &desk.bench.chosen);
    let objects = scene.objects.all().filter(|object| chosen.has(&Thing::Object(object.id)));
    let object_widths =
        objects.filter_map(|object| Some(scene.model(object.model)?.mesh.bounds().size().x * object.pose().scale.x));
    let step_m =
        widths.chain(object_widths.take(1)).fold(if chosen.layers().next().is_some() { 0.25 } else { 2.0 }, f32::max);
    let choices = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|aside| Transform {
        shift: aside * step_m,
        duplicate: true,
        ..Transform::default()
    });
    transform_chosen(
        desk,
        choices.into_iter().find(|choice| desk.bench.chosen.fits(choice, &desk.world.terrain)).unwrap_or(choices[0]),
    );
}

pub fn delete_chosen(desk: &mut Desk) {
    desk.edit(Edit::Delete { selection: desk.bench.chosen.selection(desk.world) });
    desk.bench.chosen.clear();
}
