//! The ops for objects, markers, roads, water, sky, the lightmap and viewpoints.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, bail};
use glam::Vec2;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Edits, Entry, Op, name_ground_by_id};
use crate::edit::{
    Edit, SceneEdit, Selection, marker_index, model_index, polygon_contains, road_index, scene_layer_index,
};
use crate::starter::{StarterPlant, StarterRoad};
use crate::world::{Art, Marker, Pose, Road, SKYBOX_FACES, SceneLayerSettings};

const DEFAULT_LIGHTMAP_SIZE: u32 = 1024;

pub const OPS: &[Op] = &[
    ("add_model", |entry| model(entry, None)),
    ("set_model", |entry| with_name(entry, "model", model)),
    ("delete_model", |entry| scene(SceneEdit::DeleteModel { model: entry.keys.required("model")? })),
    ("add_scene_layer", |entry| scene_layer(entry, None)),
    ("set_scene_layer", |entry| with_name(entry, "layer", scene_layer)),
    ("delete_scene_layer", |entry| scene(SceneEdit::DeleteLayer { layer: entry.keys.required("layer")? })),
    ("place_objects", place_objects),
    ("set_object", set_object),
    ("transform_objects", |entry| {
        Ok(vec![Edit::Transform { selection: selection(entry)?, transform: entry.keys.rest()? }])
    }),
    ("move_objects_to_layer", |entry| {
        scene(SceneEdit::MoveToLayer { ids: selection(entry)?.objects, layer: entry.keys.required("layer")? })
    }),
    ("delete_objects", |entry| Ok(vec![Edit::Delete { selection: selection(entry)? }])),
    ("add_marker", |entry| marker(entry, None)),
    ("set_marker", |entry| with_name(entry, "marker", marker)),
    ("add_road", |entry| road(entry, None)),
    ("set_road", |entry| with_name(entry, "road", road)),
    ("delete_road", |entry| scene(SceneEdit::DeleteRoad { road: entry.keys.required("road")? })),
    ("set_water", |entry| {
        scene(SceneEdit::SetWater(Some(
            entry.keys.rest_over(&entry.world.environment.water.clone().unwrap_or_default())?,
        )))
    }),
    ("remove_water", |_| scene(SceneEdit::SetWater(None))),
    ("set_sky", set_sky),
    ("bake_lightmap", |entry| {
        scene(SceneEdit::SetLightmap(Some(entry.keys.optional("size")?.unwrap_or(DEFAULT_LIGHTMAP_SIZE))))
    }),
    ("remove_lightmap", |_| scene(SceneEdit::SetLightmap(None))),
    ("save_viewpoint", |entry| scene(SceneEdit::SaveViewpoint(entry.keys.rest()?))),
    ("delete_viewpoint", |entry| scene(SceneEdit::DeleteViewpoint { viewpoint: entry.keys.required("viewpoint")? })),
];

fn scene(edit: SceneEdit) -> Edits {
    Ok(vec![Edit::Scene(edit)])
}

/// Goes on with the name of the thing to change.
fn with_name(entry: &mut Entry, key: &str, read: fn(&mut Entry, Option<String>) -> Edits) -> Edits {
    let name = entry.keys.required(key)?;
    read(entry, Some(name))
}

fn model(entry: &mut Entry, model: Option<String>) -> Edits {
    let old = model
        .as_ref()
        .map(|name| model_index(entry.world, name))
        .transpose()?
        .map(|index| &entry.world.scene.library[index]);
    let mesh = match (entry.mesh()?, entry.keys.optional::<StarterPlant>("starter")?.map(StarterPlant::art), old) {
        (Some(mesh), None, _) | (None, Some(Art::Mesh(mesh)), _) => mesh,
        (None, None, Some(old)) => Arc::clone(&old.mesh),
        _ => bail!("give either a mesh, or a starter that is one"),
    };
    let name = entry.keys.optional("name")?.or(model.clone()).context("name is missing")?;
    scene(SceneEdit::SetModel { model, name, mesh })
}

fn scene_layer(entry: &mut Entry, layer: Option<String>) -> Edits {
    let index = layer.as_ref().map(|name| scene_layer_index(entry.world, name)).transpose()?;
    let old = index.map_or_else(SceneLayerSettings::default, |index| entry.world.scene.layers[index].settings.clone());
    scene(SceneEdit::SetLayer { layer, settings: entry.keys.rest_over(&old)? })
}

/// In a pose, one number for `scale` stands for all three axes, and one for `rotation` is about Y.
fn spell_out(pose: &mut Value) {
    pose.get_mut("scale")
        .into_iter()
        .filter(|scale| scale.is_number())
        .for_each(|scale| *scale = json!([scale, scale, scale]));
    pose.get_mut("rotation").into_iter().filter(|yaw| yaw.is_number()).for_each(|yaw| *yaw = json!([0, yaw, 0]));
}

fn place_objects(Entry { keys, .. }: &mut Entry) -> Edits {
    keys.get_mut("poses").and_then(Value::as_array_mut).into_iter().flatten().for_each(spell_out);
    scene(SceneEdit::PlaceObjects {
        model: keys.required("model")?,
        layer: keys.optional("layer")?,
        poses: keys.required("poses")?,
    })
}

fn set_object(Entry { keys, world, .. }: &mut Entry) -> Edits {
    #[derive(serde::Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Posed {
        pose: Pose,
    }
    let id = keys.required("id")?;
    keys.get_mut("pose").into_iter().for_each(spell_out);
    let pose = world.scene.objects.get(id).map(|object| object.pose()).unwrap_or_default();
    scene(SceneEdit::SetObject { id, pose: keys.rest_over(&Posed { pose })?.pose })
}

fn marker(Entry { keys, world, .. }: &mut Entry, marker: Option<String>) -> Edits {
    let index = marker.as_ref().map(|name| marker_index(world, name)).transpose()?;
    let mut old = index.map_or_else(Marker::default, |index| world.scene.markers[index].clone());
    // A property is removed by setting it to null.
    for (key, value) in keys.optional::<BTreeMap<String, Option<String>>>("properties")?.unwrap_or_default() {
        old.properties.remove(&key);
        old.properties.extend(value.map(|value| (key, value)));
    }
    keys.get_mut("pose").into_iter().for_each(spell_out);
    scene(SceneEdit::SetMarker { marker, value: keys.rest_over(&old)? })
}

fn road(entry: &mut Entry, road: Option<String>) -> Edits {
    let (world, index) = (entry.world, road.as_ref().map(|name| road_index(entry.world, name)).transpose()?);
    let old =
        index.map_or_else(|| Road { settings: Arc::default(), texture: None }, |index| world.roads[index].clone());
    let starter = entry.keys.optional::<StarterRoad>("starter")?.map(StarterRoad::texture);
    let texture = entry.picture_or("texture", starter.or(old.texture))?;
    entry
        .keys
        .get_mut("ground")
        .filter(|ground| !ground.is_null())
        .map_or(Ok(()), |ground| name_ground_by_id(world, ground))?;
    scene(SceneEdit::SetRoad { road, value: Road { settings: entry.keys.rest_over(&old.settings)?, texture } })
}

fn set_sky(entry: &mut Entry) -> Edits {
    let mut sky = entry.world.environment.sky.clone();
    sky.sun.take_if(|_| entry.keys.get_mut("hour").is_some());
    let skybox = match entry.keys.optional::<Option<BTreeMap<String, String>>>("skybox")? {
        None => entry.world.environment.skybox.clone(),
        Some(None) => None,
        Some(Some(files)) => {
            anyhow::ensure!(
                files.len() == 6 && SKYBOX_FACES.iter().all(|&face| files.contains_key(face)),
                "skybox takes {}",
                SKYBOX_FACES.join(", ")
            );
            SKYBOX_FACES
                .iter()
                .map(|&face| entry.read_picture(&files[face]))
                .collect::<anyhow::Result<Vec<_>>>()?
                .try_into()
                .ok()
        }
    };
    scene(SceneEdit::SetSky { sky: entry.keys.rest_over(&sky)?, skybox })
}

fn selection(entry: &mut Entry) -> anyhow::Result<Selection> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Select {
        ids: Vec<u32>,
        area: Vec<Vec2>,
        markers: Vec<String>,
    }
    let (Select { mut ids, area, markers }, scene) = (entry.keys.required("select")?, &entry.world.scene);
    let enclosed =
        scene.objects.all().filter(|object| polygon_contains(&area, object.pose().at) && scene.is_editable(object));
    ids.extend(enclosed.map(|object| object.id));
    Ok(Selection { plants: Vec::new(), objects: ids, markers })
}
