//! Edits to the mesh library, scene layers, objects, markers, roads and the environment.

mod selection;

use std::sync::Arc;

pub use self::selection::{PlantFilter, Selection, Transform, polygon_contains};
use crate::edit::{EditError, check_name_is_free, position_of};
use crate::memory;
use crate::progress::Progress;
use crate::world::limits::{self, Invalid, MAX_LAYERS, MAX_OBJECTS, require};
use crate::world::{
    Lightmap, Marker, Mesh, Model, ModelId, Object, ObjectId, Pose, Road, SceneLayer, SceneLayerId, SceneLayerSettings,
    Sky, Skybox, Viewpoint, Water, World, unused_name,
};

/// Where a variant has an optional name of what to change, `None` adds a new one.
#[derive(Debug, Clone)]
pub enum SceneEdit {
    SetModel {
        model: Option<String>,
        name: String,
        mesh: Arc<Mesh>,
    },
    /// Removes its objects too.
    DeleteModel {
        model: String,
    },
    SetLayer {
        layer: Option<String>,
        settings: SceneLayerSettings,
    },
    /// Removes its objects too.
    DeleteLayer {
        layer: String,
    },
    /// With no layer, into the first that can be edited, or a new one.
    PlaceObjects {
        model: String,
        layer: Option<String>,
        poses: Vec<Pose>,
    },
    SetObject {
        id: ObjectId,
        pose: Pose,
    },
    MoveToLayer {
        ids: Vec<ObjectId>,
        layer: String,
    },
    SetMarker {
        marker: Option<String>,
        value: Marker,
    },
    SetRoad {
        road: Option<String>,
        value: Road,
    },
    DeleteRoad {
        road: String,
    },
    SetSky {
        sky: Sky,
        skybox: Option<Skybox>,
    },
    SetWater(Option<Water>),
    /// Bakes a lightmap with this many pixels along its longer side, or removes it.
    SetLightmap(Option<u32>),
    /// Replaces the viewpoint of the same name, if there is one.
    SaveViewpoint(Viewpoint),
    DeleteViewpoint {
        viewpoint: String,
    },
}

pub fn model_index(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("model", name, world.scene.library.iter().map(|model| model.name.as_str()))
}

pub fn scene_layer_index(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("scene layer", name, world.scene.layers.iter().map(|layer| layer.settings.name.as_str()))
}

pub fn marker_index(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("marker", name, world.scene.markers.iter().map(|marker| marker.name.as_str()))
}

pub fn road_index(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("road", name, world.roads.iter().map(Road::name))
}

pub fn viewpoint_index(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("viewpoint", name, world.environment.viewpoints.iter().map(|viewpoint| viewpoint.name.as_str()))
}

/// Replaces the item at `index`, or with none, adds one.
fn put<T>(items: &mut Vec<T>, index: Option<usize>, item: T) {
    match index {
        Some(index) => items[index] = item,
        None => items.push(item),
    }
}

impl SceneEdit {
    pub(in crate::edit) fn label(&self) -> &'static str {
        match self {
            Self::SetModel { .. } => "Library Mesh",
            Self::DeleteModel { .. } => "Remove Library Mesh",
            Self::SetLayer { .. } => "Scene Layer",
            Self::DeleteLayer { .. } => "Delete Scene Layer",
            Self::PlaceObjects { .. } => "Place Object",
            Self::SetObject { .. } => "Object",
            Self::MoveToLayer { .. } => "Move to Scene Layer",
            Self::SetMarker { .. } => "Marker",
            Self::SetRoad { .. } => "Road",
            Self::DeleteRoad { .. } => "Delete Road",
            Self::SetSky { .. } => "Sky and Light",
            Self::SetWater(_) => "Water",
            Self::SetLightmap(_) => "Lightmap",
            Self::SaveViewpoint(_) => "Save Viewpoint",
            Self::DeleteViewpoint { .. } => "Delete Viewpoint",
        }
    }

    pub(in crate::edit) fn apply(&self, world: &mut World, progress: &Progress) -> Result<(), EditError> {
        let find = |name: &Option<String>, index: fn(&World, &str) -> Result<usize, Invalid>| {
            name.as_ref().map(|name| index(world, name)).transpose()
        };
        match self {
            Self::SetModel { model, name, mesh } => set_model(world, find(model, model_index)?, name, mesh)?,
            Self::DeleteModel { model } => {
                let index = model_index(world, model)?;
                let id = Arc::make_mut(&mut world.scene.library).remove(index).id;
                check_unlocked(&world.clone(), &world.scene.objects.take(|object| object.model == id))?;
            }
            Self::SetLayer { layer, settings } => set_layer(world, find(layer, scene_layer_index)?, settings)?,
            Self::DeleteLayer { layer } => {
                let SceneLayer { id, settings } = world.scene.layers.remove(scene_layer_index(world, layer)?);
                settings.check_unlocked()?;
                world.scene.objects.take(|object| object.layer == id);
            }
            Self::PlaceObjects { model, layer, poses } => {
                place(world, model_index(world, model)?, find(layer, scene_layer_index)?, poses)?
            }
            Self::SetObject { id, pose } => {
                pose.check()?;
                let taken = take_objects(world, &[*id])?;
                world.scene.objects.insert(taken.into_iter().map(|object| object.with_pose(*pose)));
            }
            Self::MoveToLayer { ids, layer } => {
                let (layer, taken) =
                    (world.scene.layers[scene_layer_index(world, layer)?].id, take_objects(world, ids)?);
                world
                    .scene
                    .objects
                    .insert(taken.into_iter().map(|object| Object::new(object.id, object.model, layer, object.pose())));
            }
            Self::SetMarker { marker, value } => {
                let index = find(marker, marker_index)?;
                value.check()?;
                check_name_is_free(
                    "marker",
                    &value.name,
                    index,
                    world.scene.markers.iter().map(|marker| marker.name.as_str()),
                )?;
                put(Arc::make_mut(&mut world.scene.markers), index, value.clone());
            }
            Self::SetRoad { road, value } => {
                let index = find(road, road_index)?;
                value.settings.check()?;
                check_name_is_free("road", value.name(), index, world.roads.iter().map(Road::name))?;
                require(value.settings.ground.is_none_or(|id| world.ground_layer(id).is_some()), || {
                    "ground must name a ground layer".into()
                })?;
                put(&mut world.roads, index, value.clone());
            }
            Self::DeleteRoad { road } => drop(world.roads.remove(road_index(world, road)?)),
            Self::SetSky { sky, skybox } => {
                sky.check()?;
                (world.environment.sky, world.environment.skybox) = (sky.clone(), skybox.clone());
            }
            Self::SetWater(water) => {
                water.as_ref().map_or(Ok(()), Water::check)?;
                world.environment.water.clone_from(water);
            }
            Self::SetLightmap(None) => world.environment.lightmap = None,
            Self::SetLightmap(Some(size)) => {
                limits::LIGHTMAP_SIZE.check(*size as f32)?;
                let extent_m = world.terrain.extent_m();
                let pixels = (extent_m / extent_m.max_element() * *size as f32).as_uvec2();
                memory::check_grid_fits("baking the lightmap", pixels, Lightmap::BAKE_BYTES_PER_PIXEL)?;
                world.environment.lightmap = Some(Lightmap::bake(world, *size, progress)?);
            }
            Self::SaveViewpoint(viewpoint) => {
                viewpoint.check()?;
                let index = viewpoint_index(world, &viewpoint.name).ok();
                put(&mut world.environment.viewpoints, index, viewpoint.clone());
            }
            Self::DeleteViewpoint { viewpoint } => {
                drop(world.environment.viewpoints.remove(viewpoint_index(world, viewpoint)?))
            }
        }
        Ok(())
    }
}

fn set_model(world: &mut World, index: Option<usize>, name: &str, mesh: &Arc<Mesh>) -> Result<(), Invalid> {
    limits::check_name(name)?;
    check_name_is_free("model", name, index, world.scene.library.iter().map(|model| model.name.as_str()))?;
    let old = index.map(|index| world.scene.library[index].clone());
    let id = old.as_ref().map_or_else(|| ModelId(world.fresh_id()), |old| old.id);
    let missing_file = old.filter(|old| old.mesh == *mesh).and_then(|old| old.missing_file);
    put(
        Arc::make_mut(&mut world.scene.library),
        index,
        Model { id, name: name.to_owned(), mesh: Arc::clone(mesh), missing_file },
    );
    Ok(())
}

fn set_layer(world: &mut World, index: Option<usize>, settings: &SceneLayerSettings) -> Result<(), Invalid> {
    settings.check()?;
    require(index.is_some() || world.scene.layers.len() < MAX_LAYERS, || {
        format!("a world holds at most {MAX_LAYERS} scene layers")
    })?;
    check_name_is_free(
        "scene layer",
        &settings.name,
        index,
        world.scene.layers.iter().map(|layer| layer.settings.name.as_str()),
    )?;
    let id = match index {
        Some(index) => world.scene.layers[index].id,
        None => SceneLayerId(world.fresh_id()),
    };
    put(&mut world.scene.layers, index, SceneLayer { id, settings: settings.clone() });
    Ok(())
}

fn place(world: &mut World, model: usize, layer: Option<usize>, poses: &[Pose]) -> Result<(), Invalid> {
    poses.iter().try_for_each(Pose::check)?;
    check_object_room(world, poses.len())?;
    let editable =
        layer.or_else(|| world.scene.layers.iter().position(|layer| layer.settings.visible && !layer.settings.locked));
    if editable.is_none() {
        let name = unused_name("Objects", |name| scene_layer_index(world, name).is_ok());
        set_layer(world, None, &SceneLayerSettings { name, ..SceneLayerSettings::default() })?;
    }
    let (model, layer) =
        (world.scene.library[model].id, world.scene.layers[editable.unwrap_or(world.scene.layers.len() - 1)].id);
    let objects: Vec<Object> =
        poses.iter().map(|&pose| Object::new(ObjectId(world.fresh_id()), model, layer, pose)).collect();
    check_unlocked(world, &objects)?;
    world.scene.objects.insert(objects);
    Ok(())
}

pub(in crate::edit) fn check_object_room(world: &World, more: usize) -> Result<(), Invalid> {
    require(world.scene.objects.count() + more <= MAX_OBJECTS, || {
        format!("a world holds at most {MAX_OBJECTS} objects")
    })
}

fn check_unlocked(world: &World, objects: &[Object]) -> Result<(), Invalid> {
    objects.iter().filter_map(|object| world.scene.layer(object.layer)).try_for_each(SceneLayerSettings::check_unlocked)
}

/// Removes objects in order to change them, in the order of their ids.
pub(in crate::edit) fn take_objects(world: &mut World, ids: &[ObjectId]) -> Result<Vec<Object>, Invalid> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    let mut taken = if ids.is_empty() {
        Vec::new()
    } else {
        world.scene.objects.take(|object| ids.binary_search(&object.id).is_ok())
    };
    taken.sort_unstable_by_key(|object| object.id);
    if let Some(ObjectId(unknown)) = ids.iter().find(|id| taken.binary_search_by_key(id, |object| &object.id).is_err())
    {
        return Err(Invalid(format!("there is no object with the id {unknown}; `sward info --objects` lists them")));
    }
    check_unlocked(world, &taken).map(|()| taken)
}
