//! The ops that take a selection of objects, markers and areas, and those for groups of them.

use std::collections::BTreeSet;

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::{RemainingKeys, ops};
use crate::edit::{Edit, SceneEdit, Selection, Transform, polygon_contains};
use crate::world::{Group, ObjectId, SceneItem, World, by_name};

ops! { |entry|
    "transform_objects" { select: SceneSelectionKeys, transform: RemainingKeys<Transform> } =>
        Edit::Transform { selection: Selection::of_items(select.among(entry.world)?), transform: transform.0 },
    "move_objects_to_layer" { select: SceneSelectionKeys, layer: String } => SceneEdit::MoveToLayer {
        ids: Selection::of_items(select.among(entry.world)?).objects,
        layer: by_name(&entry.world.scene.layers, &layer)?.id,
    },
    "delete_objects" { select: SceneSelectionKeys } =>
        Edit::Delete { selection: Selection::of_items(select.among(entry.world)?) },

    "add_group" { name: String, select: SceneSelectionKeys } =>
        SceneEdit::AddGroup(Group { name, members: select.among(entry.world)?, ..Group::default() }),
    "set_group" {
        group: String,
        name: Option<String>,
        add: Option<SceneSelectionKeys>,
        remove: Option<SceneSelectionKeys>,
    } => {
        let old = by_name(&entry.world.scene.groups, &group)?;
        let joined = &old.members | &add.unwrap_or_default().among(entry.world)?;
        let members = &joined - &remove.unwrap_or_default().among(entry.world)?;
        SceneEdit::SetGroup(Group { id: old.id, name: name.unwrap_or(group), members })
    },
    "ungroup" { group: String } => SceneEdit::Ungroup(members(entry.world, &group)?),
    "delete_group" { group: String } => Edit::Delete { selection: Selection::of_items(members(entry.world, &group)?) },
}

fn members(world: &World, group: &str) -> anyhow::Result<BTreeSet<SceneItem>> {
    Ok(by_name(&world.scene.groups, group)?.members.clone())
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct SceneSelectionKeys {
    ids: Vec<ObjectId>,
    /// The objects inside this outline.
    #[schemars(with = "Vec<[f32; 2]>")]
    area: Vec<Vec2>,
    markers: Vec<String>,
    areas: Vec<String>,
    groups: Vec<String>,
}

impl SceneSelectionKeys {
    fn among(self, world: &World) -> anyhow::Result<BTreeSet<SceneItem>> {
        let scene = &world.scene;
        let enclosed = scene.objects.all().filter(|object| polygon_contains(&self.area, object.pose.at));
        let ids = enclosed.filter(|object| scene.is_editable(object)).map(|object| object.id).chain(self.ids);
        let mut items: BTreeSet<SceneItem> = ids.map(SceneItem::Object).collect();
        for name in &self.markers {
            items.insert(SceneItem::Marker(by_name(&scene.markers, name)?.id));
        }
        for name in &self.areas {
            items.insert(SceneItem::Area(by_name(&world.areas, name)?.id));
        }
        for name in &self.groups {
            items.extend(members(world, name)?);
        }
        Ok(items)
    }
}
