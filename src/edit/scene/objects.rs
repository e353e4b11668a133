//! Placing objects, and taking them out of the world to change them.

use crate::edit::EditReport;
use crate::world::limits::{Invalid, MAX_OBJECTS, require};
use crate::world::{
    ItemId, ModelId, Object, ObjectId, Pose, SceneLayer, SceneLayerId, SceneLayerSettings, World, by_id,
    unused_name_among,
};

pub(super) fn add_layer(world: &mut World, settings: SceneLayerSettings, report: &mut EditReport) -> SceneLayerId {
    let id = SceneLayerId(world.fresh_id());
    world.scene.layers.push(SceneLayer { id, settings });
    report.created.push(ItemId::SceneLayer(id));
    id
}

/// With no `layer`, into the first that can be edited, or a new one.
pub fn place(
    world: &mut World,
    model: ModelId,
    layer: Option<SceneLayerId>,
    poses: &[Pose],
    report: &mut EditReport,
) -> Result<(), Invalid> {
    by_id(&world.scene.library, model)?;
    check_room(world, poses.len())?;
    let layer = unlocked_layer(world, layer, report)?;
    let objects: Vec<Object> =
        poses.iter().map(|&pose| Object { id: ObjectId(world.fresh_id()), model, layer, pose }).collect();
    report.created.extend(objects.iter().map(|object| ItemId::Object(object.id)));
    world.scene.objects.insert(objects);
    Ok(())
}

/// With no `layer`, the first that can be edited, or a new one.
pub fn unlocked_layer(
    world: &mut World,
    layer: Option<SceneLayerId>,
    report: &mut EditReport,
) -> Result<SceneLayerId, Invalid> {
    let editable = world.scene.layers.iter().find(|layer| layer.settings.visible && !layer.settings.locked);
    let layer = layer.or(editable.map(|layer| layer.id)).unwrap_or_else(|| {
        let defaults = SceneLayerSettings::default();
        let name = unused_name_among(&world.scene.layers, &defaults.name);
        add_layer(world, SceneLayerSettings { name, ..defaults }, report)
    });
    by_id(&world.scene.layers, layer)?.settings.check_unlocked().map(|()| layer)
}

pub(super) fn check_room(world: &World, more: usize) -> Result<(), Invalid> {
    require(world.scene.objects.count() + more <= MAX_OBJECTS, || {
        format!("a world holds at most {MAX_OBJECTS} objects")
    })
}

pub(super) fn check_unlocked(world: &World, objects: &[Object]) -> Result<(), Invalid> {
    objects.iter().filter_map(|object| world.scene.layer(object.layer)).try_for_each(SceneLayerSettings::check_unlocked)
}

/// Removes objects in order to change them, in the order of their ids.
pub(super) fn take(world: &mut World, ids: &[ObjectId]) -> Result<Vec<Object>, Invalid> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    if let Some(row) = ids.last().and_then(|id| world.row(id.in_row()?.0)) {
        return Err(Invalid(format!("the objects of the row {:?} follow its line; bake it first", row.name())));
    }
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
