//! Which plants are selected, and the edits that act on them.

use std::collections::{BTreeMap, HashSet};

use eframe::egui::{Modifiers, Pos2, Rect};
use glam::{DVec2, UVec2, Vec2, Vec3, vec3};
use rayon::prelude::*;

use crate::app::viewport::Screen;
use crate::app::{Desk, Request};
use crate::edit::{Edit, Selection, Transform, Which, polygon_contains};
use crate::world::{Bounds, CELL_M, GridRect, Layer, LayerId, Plant, Spot, Terrain, World};

/// More than this would be slow to drag; brushes and Clear are for that many.
const MOST_CHOSEN: usize = 2_000_000;

#[derive(Default)]
pub struct Chosen {
    plants: BTreeMap<LayerId, Vec<Spot>>,
    /// The box of the map around them all.
    extent: Option<GridRect>,
}

impl Chosen {
    pub fn is_empty(&self) -> bool {
        self.extent.is_none()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn count(&self) -> usize {
        self.plants.values().map(Vec::len).sum()
    }

    /// At most about `most` of them, evenly spread.
    pub fn sample(&self, most: usize) -> impl Iterator<Item = Spot> {
        let stride = self.count() / most + 1;
        self.plants.values().flat_map(move |spots| spots.iter().copied().step_by(stride))
    }

    pub fn pivot(&self) -> Option<DVec2> {
        self.extent.map(|extent| Transform::pivot([Spot(extent.min), Spot(extent.max - 1)].into_iter()))
    }

    /// Whether all of them would still be on the terrain.
    pub fn fits(&self, transform: &Transform, terrain: &Terrain) -> bool {
        let Some(pivot) = self.pivot() else { return false };
        transform.check().is_ok()
            && self.plants.values().all(|spots| {
                spots
                    .par_iter()
                    .with_min_len(1 << 14)
                    .all(|spot| terrain.contains(transform.moved(spot.exact_map(), pivot).as_vec2()))
            })
    }

    pub fn selection(&self, world: &World) -> Selection {
        let group = |(&id, spots): (&LayerId, &Vec<Spot>)| {
            Some((world.layer(id)?.name().to_owned(), Which::Spots(spots.clone())))
        };
        Selection(self.plants.iter().filter_map(group).collect())
    }

    /// Keeps hold of the plants as they are transformed.
    pub fn follow(&mut self, transform: &Transform) {
        let pivot = self.pivot().unwrap_or_default();
        self.plants
            .values_mut()
            .flatten()
            .for_each(|spot| *spot = Spot::nearest(transform.moved(spot.exact_map(), pivot)));
        self.measure();
    }

    fn measure(&mut self) {
        let boxes = self.plants.values().flatten().map(|spot| GridRect::from_corner(spot.0, UVec2::ONE));
        self.extent = boxes.reduce(|all, one| GridRect { min: all.min.min(one.min), max: all.max.max(one.max) });
    }
}

/// Selects what `outline` encloses, or with a single point, the nearest plant under it.
pub(super) fn choose(desk: &mut Desk, screen: &Screen, outline: &[Pos2], modifiers: Modifiers) {
    let (terrain, bench) = (&desk.world.terrain, &mut *desk.bench);
    let layers = desk
        .world
        .layers
        .iter()
        .filter(|layer| layer.settings.visible && (bench.plants.all_layers || Some(layer.id) == bench.layer));
    let found: Vec<(LayerId, Vec<Spot>)> = if outline.len() >= 3 {
        layers.map(|layer| (layer.id, enclosed(layer, terrain, screen, outline))).collect()
    } else {
        let hits = layers.filter_map(|layer| Some((layer.id, layer.pick(terrain, screen.ray(outline[0]))?)));
        hits.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).map(|(id, (spot, _))| (id, vec![spot])).into_iter().collect()
    };
    if found.iter().map(|(_, spots)| spots.len()).sum::<usize>() > MOST_CHOSEN {
        return desk.requests.extend(Request::warnings([format!(
            "at most {} million plants can be selected at once",
            MOST_CHOSEN / 1_000_000
        )]));
    }

    if !modifiers.shift && !modifiers.command {
        bench.chosen.clear();
    }
    for (id, spots) in found {
        let chosen = bench.chosen.plants.entry(id).or_default();
        if !chosen.is_empty() {
            let again: HashSet<&Spot> = spots.iter().collect();
            chosen.retain(|spot| !again.contains(spot));
        }
        chosen.extend(spots.into_iter().filter(|_| !modifiers.command));
    }
    bench.chosen.measure();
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
    let in_cell = |&(at, cell): &(UVec2, &std::sync::Arc<Vec<Plant>>)| {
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
        let is_near = may_overlap(
            terrain.bounds_over(at.as_vec2() * CELL_M, (at + 1).as_vec2() * CELL_M).grown(middle.abs() * 2.0),
        );
        cell.iter()
            .take(if is_near { usize::MAX } else { 0 })
            .filter(is_inside)
            .map(|plant| plant.spot(at))
            .collect::<Vec<_>>()
    };
    let cells: Vec<_> = layer.cells_in_range(eye).collect();
    cells.par_iter().flat_map_iter(in_cell).collect()
}

pub fn transform_chosen(desk: &mut Desk, transform: Transform) {
    desk.edit(Edit::TransformPlants { selection: desk.bench.chosen.selection(desk.world), transform });
    if desk.bench.chosen.fits(&transform, &desk.world.terrain) {
        desk.bench.chosen.follow(&transform);
    }
}

/// The copies stand a little aside, in a direction that has room, and become the selection.
pub fn duplicate_chosen(desk: &mut Desk) {
    let widths = desk
        .bench
        .chosen
        .plants
        .keys()
        .filter_map(|&id| desk.world.layer(id))
        .map(|layer| layer.plant_bounds().size().x);
    let step_m = widths.fold(0.25, f32::max);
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
    desk.edit(Edit::DeletePlants { selection: desk.bench.chosen.selection(desk.world) });
    desk.bench.chosen.clear();
}
