//! Which plants, objects, markers and areas are selected.

use std::collections::BTreeMap;

use eframe::egui::Modifiers;
use foldhash::HashSet;
use glam::{DVec2, Vec2};
use rayon::prelude::*;

use crate::edit::{EditReport, PlantFilter, Selection, Transform};
use crate::world::{Area, Group, ItemId, LayerId, Marker, Object, ObjectId, PlantPosition, SceneItem, Terrain, World};

#[derive(Default)]
pub struct SelectionSet {
    plants: BTreeMap<LayerId, Vec<PlantPosition>>,
    /// Each with its place on the map.
    items: BTreeMap<SceneItem, Vec2>,
    pivot: Option<DVec2>,
}

impl SelectionSet {
    pub fn is_empty(&self) -> bool {
        self.pivot.is_none()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn count(&self) -> usize {
        self.plants.values().map(Vec::len).sum::<usize>() + self.items.len()
    }

    /// The layers that have plants in it.
    pub fn layers(&self) -> impl Iterator<Item = LayerId> {
        self.plants.keys().copied()
    }

    pub fn has(&self, item: &SceneItem) -> bool {
        self.items.contains_key(item)
    }

    pub fn has_all_of(&self, group: &Group) -> bool {
        group.members.iter().all(|member| self.has(member))
    }

    pub fn items(&self) -> impl Iterator<Item = SceneItem> {
        self.items.keys().copied()
    }

    pub fn only_item(&self) -> Option<&SceneItem> {
        self.items.keys().next().filter(|_| self.items.len() == 1)
    }

    pub fn only_plant(&self) -> Option<(LayerId, PlantPosition)> {
        let first = self.plants.iter().find_map(|(&layer, positions)| Some((layer, *positions.first()?)));
        first.filter(|_| self.count() == 1)
    }

    pub fn object_ids(&self) -> Vec<ObjectId> {
        self.items.keys().filter_map(|item| if let SceneItem::Object(id) = item { Some(*id) } else { None }).collect()
    }

    pub fn set_items(&mut self, items: impl IntoIterator<Item = (SceneItem, Vec2)>) {
        self.pick_items(items, Modifiers::NONE);
    }

    /// Shift adds to the selection, and Ctrl takes from it.
    pub fn pick_items(&mut self, items: impl IntoIterator<Item = (SceneItem, Vec2)>, modifiers: Modifiers) {
        if !modifiers.shift && !modifiers.command {
            self.clear();
        }
        for (item, at) in items {
            if modifiers.command {
                self.items.remove(&item)
            } else {
                self.items.insert(item, at)
            };
        }
        self.measure();
    }

    pub(super) fn pick_plants(&mut self, found: Vec<(LayerId, Vec<PlantPosition>)>, modifiers: Modifiers) {
        if !modifiers.shift && !modifiers.command {
            self.clear();
        }
        for (id, positions) in found {
            let selected = self.plants.entry(id).or_default();
            if !selected.is_empty() {
                let again: HashSet<&PlantPosition> = positions.iter().collect();
                selected.retain(|position| !again.contains(position));
            }
            selected.extend(positions.into_iter().filter(|_| !modifiers.command));
        }
        self.measure();
    }

    /// Objects, markers and areas that an edit created become the selection. Deleting any clears it.
    pub fn on_edit(&mut self, report: &EditReport, world: &World) {
        let scene = &world.scene;
        let mut object_ids = HashSet::default();
        let mut created = Vec::new();
        for &item in &report.created {
            match item {
                ItemId::Object(id) => _ = object_ids.insert(id),
                ItemId::Marker(id) => created.extend(scene.marker(id).map(of_marker)),
                ItemId::Area(id) => created.extend(world.area(id).map(of_area)),
                _ => {}
            }
        }
        if !object_ids.is_empty() {
            created.extend(scene.objects.all().filter(|object| object_ids.contains(&object.id)).map(of_object));
        }
        let may_be_selected = |item: &ItemId| {
            matches!(
                item,
                ItemId::Object(_) | ItemId::Marker(_) | ItemId::Area(_) | ItemId::Model(_) | ItemId::SceneLayer(_)
            )
        };
        if !created.is_empty() || report.deleted.iter().any(may_be_selected) {
            self.set_items(created);
        }
    }

    /// The places of at most about `most` of them, evenly spread.
    pub fn sample(&self, most: usize) -> impl Iterator<Item = DVec2> {
        let stride = (self.count() / most).saturating_add(1);
        let plants = self
            .plants
            .values()
            .flat_map(move |positions| positions.iter().step_by(stride).map(|position| position.exact_xz()));
        plants.chain(self.items.values().step_by(stride).map(|at| at.as_dvec2()))
    }

    pub fn pivot(&self) -> Option<DVec2> {
        self.pivot
    }

    /// Whether all the plants would still be on the terrain.
    pub fn fits(&self, transform: &Transform, terrain: &Terrain) -> bool {
        let Some(pivot) = self.pivot() else { return false };
        transform.check().is_ok()
            && self.plants.values().all(|positions| {
                positions
                    .par_iter()
                    .with_min_len(1 << 14)
                    .all(|position| terrain.contains(transform.moved(position.exact_xz(), pivot).as_vec2()))
            })
    }

    pub fn for_edit(&self) -> Selection {
        let plants = self.plants.iter().map(|(&layer, positions)| (layer, PlantFilter::Positions(positions.clone())));
        Selection { plants: plants.collect(), ..Selection::of_items(self.items()) }
    }

    /// Keeps hold of them as they are transformed.
    pub fn follow(&mut self, transform: &Transform) {
        let pivot = self.pivot().unwrap_or_default();
        for position in self.plants.values_mut().flatten() {
            *position = PlantPosition::nearest(transform.moved(position.exact_xz(), pivot));
        }
        for at in self.items.values_mut() {
            *at = transform.moved(at.as_dvec2(), pivot).as_vec2();
        }
        self.measure();
    }

    fn measure(&mut self) {
        self.pivot = Transform::pivot(self.sample(usize::MAX));
    }
}

pub(super) fn of_object(object: &Object) -> (SceneItem, Vec2) {
    (SceneItem::Object(object.id), object.pose.at)
}

pub(super) fn of_marker(marker: &Marker) -> (SceneItem, Vec2) {
    (SceneItem::Marker(marker.id), marker.pose.at)
}

pub fn of_area(area: &Area) -> (SceneItem, Vec2) {
    (SceneItem::Area(area.id), area.settings.middle())
}
