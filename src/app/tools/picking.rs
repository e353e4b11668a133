//! Selecting with the pointer, and the edits that act on the selection.

use std::sync::{Arc, Weak};

use eframe::egui::{Modifiers, Pos2, Rect};
use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;

use super::groups::{picks_alone, with_groups};
use super::markers::marker_under;
use super::selection::{of_area, of_marker, of_object};
use super::{PlantTool, Tab};
use crate::app::EditorContext;
use crate::app::document::{JobKind, JobOutput};
use crate::app::projection::Projection;
use crate::edit::{Edit, Transform, polygon_contains};
use crate::progress::{Cancelled, Progress};
use crate::world::{Aabb, Area, Layer, LayerId, MapRect, PlantPosition, Pose, SceneItem, StandingPlant, World};

/// More than this would be slow to drag; brushes and Clear are for that many.
const MAX_SELECTED_PLANTS: usize = 2_000_000;

/// Selects what `outline` encloses, or with a single point, the nearest item under it.
pub(super) fn select(cx: &mut EditorContext, projection: &Projection, outline: &[Pos2], modifiers: Modifiers) {
    if cx.tools.tab != Tab::Scene {
        return select_plants(cx, projection, outline, modifiers);
    }
    let scene = &cx.world.scene;
    let terrain = &cx.world.terrain;
    let on_screen = |pose: Pose| projection.position_of(pose.position(terrain));
    let mut areas = cx.world.areas.iter().filter(|area| area.settings.is_active());
    let found: Vec<(SceneItem, Vec2)> = if outline.len() >= 3 {
        let polygon: Vec<Vec2> = outline.iter().map(|point| Vec2::new(point.x, point.y)).collect();
        let is_inside =
            |pose: Pose| on_screen(pose).is_some_and(|point| polygon_contains(&polygon, Vec2::new(point.x, point.y)));
        let is_enclosed =
            |area: &&Area| area.settings.points.iter().all(|&at| is_inside(Pose { at, ..Pose::default() }));
        let objects = scene.objects.all().filter(|object| is_inside(object.pose) && scene.is_editable(object));
        let markers = scene.markers.iter().filter(|marker| is_inside(marker.pose));
        let enclosed =
            objects.map(of_object).chain(markers.map(of_marker)).chain(areas.filter(is_enclosed).map(of_area));
        with_groups(cx.world, enclosed.collect())
    } else {
        let ray = projection.ray(outline[0]);
        let marker = marker_under(&scene.markers, outline[0], projection, terrain);
        let clicked =
            marker.map(of_marker).or_else(|| scene.pick(terrain, ray).map(|hit| of_object(hit.0))).or_else(|| {
                let xz = terrain.pick(ray)?.xz();
                areas.rfind(|area| area.settings.outline().contains(xz)).map(of_area)
            });
        match clicked {
            Some(one) if !picks_alone(cx.world, &cx.tools.selection, one.0, modifiers) => {
                with_groups(cx.world, vec![one])
            }
            _ => clicked.into_iter().collect(),
        }
    };
    cx.tools.selection.pick_items(found, modifiers);
}

/// In the background, since each plant in the outline is checked for being behind a hill.
fn select_plants(cx: &mut EditorContext, projection: &Projection, outline: &[Pos2], modifiers: Modifiers) {
    let world = Arc::clone(cx.world);
    let projection = *projection;
    let outline = outline.to_vec();
    let only = cx.tools.layer.filter(|_| !cx.tools.plants.all_layers);
    cx.start_job(JobKind::SelectPlants, move |progress| {
        let layers =
            world.layers.iter().filter(|layer| layer.settings.visible && only.is_none_or(|only| only == layer.id));
        let found: Vec<(LayerId, Vec<PlantPosition>)> = if outline.len() >= 3 {
            let find = |layer: &Layer| Ok((layer.id, enclosed(&world, layer, &projection, &outline, progress)?));
            layers.map(find).collect::<Result<_, Cancelled>>()?
        } else {
            let hits =
                layers.filter_map(|layer| Some((layer.id, world.pick_plant(layer, projection.ray(outline[0]))?)));
            hits.min_by(|a, b| a.1.1.total_cmp(&b.1.1))
                .map(|(id, (position, _))| (id, vec![position]))
                .into_iter()
                .collect()
        };
        Ok(JobOutput::Plants { world: Arc::downgrade(&world), found, modifiers })
    });
}

/// Selects the plants that a job found in `searched`, unless the world or the tool has changed since.
pub fn select_found_plants(
    cx: &mut EditorContext,
    searched: &Weak<World>,
    found: Vec<(LayerId, Vec<PlantPosition>)>,
    modifiers: Modifiers,
) {
    let is_same_world = std::ptr::eq(searched.as_ptr(), Arc::as_ptr(cx.world));
    if !is_same_world || cx.tools.tab != Tab::Vegetation || cx.tools.plants.tool != PlantTool::Select {
        return;
    }
    if found.iter().map(|(_, positions)| positions.len()).sum::<usize>() > MAX_SELECTED_PLANTS {
        cx.messages.warn(format!("at most {} million plants can be selected at once", MAX_SELECTED_PLANTS / 1_000_000));
    } else {
        cx.tools.selection.pick_plants(found, modifiers);
    }
}

/// The plants that can be seen inside a polygon of the screen. It stops soon after it has too many to select.
fn enclosed(
    world: &World,
    layer: &Layer,
    projection: &Projection,
    outline: &[Pos2],
    progress: &Progress,
) -> Result<Vec<PlantPosition>, Cancelled> {
    const PLANTS_PER_BLOCK: f32 = 4096.0;
    const BLOCKS_AT_ONCE: usize = 64;
    let terrain = &world.terrain;
    let polygon = outline.iter().map(|point| Vec2::new(point.x, point.y)).collect::<Vec<_>>();
    let around = Rect::from_points(outline);
    let eye = projection.eye();
    let reach_m = layer.settings.render_distance;
    let middle = layer.plant_bounds().centre().y;
    let may_overlap = |Aabb { min, max }: Aabb| {
        let corners = (0..8).map(|corner| {
            projection.position_of(Vec3::select(
                glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0),
                max,
                min,
            ))
        });
        let corners: Vec<Pos2> = corners.flatten().collect();
        !corners.is_empty() && (corners.len() < 8 || Rect::from_points(&corners).intersects(around))
    };
    let is_inside = |StandingPlant { position, attributes, .. }: &StandingPlant| {
        let point = terrain.point_at(position.xz())
            + vec3(0.0, attributes.offset_m() + middle * attributes.scale_factor(), 0.0);
        let is_within =
            |position: Pos2| around.contains(position) && polygon_contains(&polygon, Vec2::new(position.x, position.y));
        projection.position_of(point).is_some_and(is_within)
            && point.distance(eye) < reach_m
            && !projection.is_hidden(terrain, point)
    };
    let is_near = |rect: MapRect| {
        let bounds = terrain.bounds_over(rect.min, rect.max).grown(middle.abs() * 2.0);
        bounds.distance_to(eye) < reach_m && may_overlap(bounds)
    };
    let mut found = Vec::new();
    for blocks in world.plant_blocks_where(layer, PLANTS_PER_BLOCK, is_near).chunks(BLOCKS_AT_ONCE) {
        progress.check()?;
        let plants = blocks.par_iter().flat_map_iter(|&block| world.standing_plants(layer, block, 1.0));
        found.par_extend(plants.filter(is_inside).map(|plant| plant.position));
        if found.len() > MAX_SELECTED_PLANTS {
            break;
        }
    }
    Ok(found)
}

pub fn transform_selection(cx: &mut EditorContext, transform: Transform) {
    cx.edit(Edit::Transform { selection: cx.tools.selection.for_edit(), transform });
    if cx.tools.selection.fits(&transform, &cx.world.terrain) {
        cx.tools.selection.follow(&transform);
    }
}

/// The copies stand a little aside, in a direction that has room, and become the selection.
pub fn duplicate_selection(cx: &mut EditorContext) {
    let widths =
        cx.tools.selection.layers().filter_map(|id| cx.world.layer(id)).map(|layer| layer.plant_bounds().size().x);
    let scene = &cx.world.scene;
    let selected = &cx.tools.selection;
    let objects = scene.objects.all().filter(|object| selected.has(&SceneItem::Object(object.id)));
    let object_widths =
        objects.filter_map(|object| Some(scene.model(object.model)?.mesh.bounds().size().x * object.pose.scale.x));
    let step_m =
        widths.chain(object_widths.take(1)).fold(if selected.layers().next().is_some() { 0.25 } else { 2.0 }, f32::max);
    let step_m = step_m + spread_m(cx);
    let choices = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|aside| Transform {
        shift: aside * step_m,
        duplicate: true,
        ..Transform::default()
    });
    transform_selection(
        cx,
        choices.into_iter().find(|choice| cx.tools.selection.fits(choice, &cx.world.terrain)).unwrap_or(choices[0]),
    );
}

/// The width of a selection with whole groups or areas, whose copies must not lie over them. Otherwise zero.
fn spread_m(cx: &EditorContext) -> f32 {
    let selected = &cx.tools.selection;
    let areas = cx.world.areas.iter().filter(|area| selected.has(&SceneItem::Area(area.id)));
    let mut xs: Vec<f32> = areas.flat_map(|area| &area.settings.points).map(|point| point.x).collect();
    if xs.is_empty() && !cx.world.scene.groups.iter().any(|group| selected.has_all_of(group)) {
        return 0.0;
    }
    xs.extend(selected.sample(usize::MAX).map(|xz| xz.x as f32));
    xs.iter().copied().fold(f32::MIN, f32::max) - xs.iter().copied().fold(f32::MAX, f32::min)
}

pub fn delete_selection(cx: &mut EditorContext) {
    cx.edit(Edit::Delete { selection: cx.tools.selection.for_edit() });
    cx.tools.selection.clear();
}
