//! Objects, markers and areas that are selected, moved and copied as one.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use glam::UVec2;

use crate::world::limits::{Invalid, require};
use crate::world::{AreaId, ItemId, MarkerId, ObjectId, Objects, Scene, SceneGroupId, World};

/// Something that can be selected in the scene, and be in a group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SceneItem {
    Object(ObjectId),
    Marker(MarkerId),
    Area(AreaId),
}

impl From<SceneItem> for ItemId {
    fn from(item: SceneItem) -> Self {
        match item {
            SceneItem::Object(id) => Self::Object(id),
            SceneItem::Marker(id) => Self::Marker(id),
            SceneItem::Area(id) => Self::Area(id),
        }
    }
}

/// It has at least one member, and no member is in another group.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Group {
    pub id: SceneGroupId,
    pub name: String,
    pub members: BTreeSet<SceneItem>,
}

impl Scene {
    pub fn group_of(&self, item: SceneItem) -> Option<&Group> {
        self.groups.iter().find(|group| group.members.contains(&item))
    }

    /// Takes `items` out of their groups, and returns the groups that this emptied and so removed.
    pub fn release(&mut self, items: &BTreeSet<SceneItem>) -> Vec<SceneGroupId> {
        if self.groups.iter().all(|group| group.members.is_disjoint(items)) {
            return Vec::new();
        }
        let groups = Arc::make_mut(&mut self.groups);
        for group in groups.iter_mut() {
            group.members.retain(|member| !items.contains(member));
        }
        groups.extract_if(.., |group| group.members.is_empty()).map(|group| group.id).collect()
    }
}

impl World {
    /// Appends `group` under a fresh id.
    pub fn add_group(&mut self, group: Group) -> SceneGroupId {
        let id = SceneGroupId(self.fresh_unseeded_id());
        Arc::make_mut(&mut self.scene.groups).push(Group { id, ..group });
        id
    }

    /// The members of groups that the world does not have. Given the world `before` an edit, only the cells of
    /// objects that the edit changed are searched, and only members that it removed are found.
    pub fn missing_members(&self, before: Option<&Self>) -> BTreeSet<SceneItem> {
        let mut missing: HashSet<SceneItem> =
            self.scene.groups.iter().flat_map(|group| &group.members).copied().collect();
        if missing.is_empty() {
            return BTreeSet::new();
        }
        let objects = &self.scene.objects;
        let cells = match before.map(|before| &before.scene.objects) {
            Some(old) => {
                let changed = objects.cells().changes(old.cells());
                let touched: HashSet<SceneItem> =
                    items_in(old, &changed).filter(|item| missing.contains(item)).collect();
                missing.retain(|item| !matches!(item, SceneItem::Object(_)) || touched.contains(item));
                changed
            }
            None => objects.cells().tiles().map(|(at, _)| at).collect(),
        };
        let markers = self.scene.markers.iter().map(|marker| SceneItem::Marker(marker.id));
        let areas = self.areas.iter().map(|area| SceneItem::Area(area.id));
        for item in items_in(objects, &cells).chain(markers).chain(areas) {
            missing.remove(&item);
        }
        missing.into_iter().collect()
    }

    pub(in crate::world) fn check_members(&self) -> Result<(), Invalid> {
        let missing = self.missing_members(None);
        let mut seen = HashSet::default();
        for Group { name, members, .. } in self.scene.groups.iter() {
            require(!members.is_empty(), || format!("the group {name:?} needs an object, a marker or an area"))?;
            require(members.iter().all(|member| seen.insert(member)), || {
                format!("the group {name:?} has a member of another group")
            })?;
            if let Some(member) = members.intersection(&missing).next() {
                return Err(Invalid(match member {
                    SceneItem::Object(ObjectId(id)) => {
                        format!("there is no object with the id {id}; `sward info --objects` lists them")
                    }
                    _ => format!("a member of the group {name:?} has been deleted"),
                }));
            }
        }
        Ok(())
    }
}

fn items_in(objects: &Objects, cells: &[UVec2]) -> impl Iterator<Item = SceneItem> {
    let in_cells = cells.iter().filter_map(|&at| objects.cells().get(at)).flat_map(|cell| cell.iter());
    in_cells.map(|object| SceneItem::Object(object.id))
}
