//! Finds the rows that a save must write or delete, by the identity of the two worlds' tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;

use super::format::{PlantKey, RowContent, RowKey, Slot, Slots};
use crate::world::{Assets, ContentHash, Grid, Layer, PlantSet, Plants, World};

/// A row and what it is to hold; `None` deletes it.
pub type RowChange<'a> = (RowKey, Option<RowContent<'a>>);

/// A world with the slots that it has in the file.
#[derive(Clone, Copy)]
pub struct StoredWorld<'a> {
    pub world: &'a World,
    pub slots: &'a Slots,
}

/// The rows that turn `old`, or an empty file, into `new`, in key order.
pub fn changed_rows<'a>(
    old: Option<StoredWorld>,
    new: StoredWorld<'a>,
    assets: &'a Assets,
    manifest: &'a [u8],
) -> Vec<RowChange<'a>> {
    let mut rows = RowChanges(vec![
        (RowKey::Manifest, Some(RowContent::Json(manifest))),
        (RowKey::SpareManifest, Some(RowContent::Json(manifest))),
    ]);
    let no_slots = Slots::default();
    let old_slots = old.map_or(&no_slots, |old| old.slots);
    let old_world = old.map(|old| old.world);

    rows.assets(&old_slots.pictures, &new.slots.pictures, &assets.pictures, RowKey::Picture, RowContent::Picture);
    rows.assets(&old_slots.meshes, &new.slots.meshes, &assets.meshes, RowKey::Mesh, RowContent::Mesh);
    let old_heights = old_world.map(|world| world.sculpted.tiles());
    rows.tiles(old_heights, Some(new.world.sculpted.tiles()), RowKey::Heights, RowContent::Heights);
    let old_objects = old_world.map(|world| world.scene.objects.cells());
    rows.tiles(old_objects, Some(new.world.scene.objects.cells()), RowKey::Objects, |cell| RowContent::Objects(cell));

    for layer in &new.world.layers {
        rows.layer(old_world.and_then(|world| world.layer(layer.id)), Some(layer), new.slots.layers[&layer.id]);
    }
    for (id, mask) in new.world.masks() {
        let key = new.slots.mask_key(id);
        let old_tiles = old_world.and_then(|world| world.mask(id)).map(|mask| mask.tiles());
        rows.tiles(old_tiles, Some(mask.tiles()), |at| RowKey::Mask(key, at), RowContent::Mask);
    }
    if let Some(old) = old {
        rows.deleted_layers(old, new.world);
    }
    rows.0.sort_by_key(|(key, _)| key.to_integer());
    rows.0
}

struct RowChanges<'a>(Vec<RowChange<'a>>);

impl<'a> RowChanges<'a> {
    fn assets<T>(
        &mut self,
        old_slots: &BTreeMap<ContentHash, Slot>,
        new_slots: &BTreeMap<ContentHash, Slot>,
        assets: &'a BTreeMap<ContentHash, Arc<T>>,
        key: fn(Slot) -> RowKey,
        content: fn(&'a T) -> RowContent<'a>,
    ) {
        for (hash, asset) in assets.iter().filter(|(hash, _)| !old_slots.contains_key(hash)) {
            self.0.push((key(new_slots[hash]), Some(content(asset))));
        }
        for (_, &slot) in old_slots.iter().filter(|(hash, _)| !new_slots.contains_key(hash)) {
            self.0.push((key(slot), None));
        }
    }

    fn deleted_layers(&mut self, old: StoredWorld, new: &World) {
        for layer in old.world.layers.iter().filter(|layer| new.layer(layer.id).is_none()) {
            self.layer(Some(layer), None, old.slots.layers[&layer.id]);
        }
        for (id, mask) in old.world.masks().filter(|&(id, _)| new.mask(id).is_none()) {
            let key = old.slots.mask_key(id);
            self.tiles(Some(mask.tiles()), None, |at| RowKey::Mask(key, at), RowContent::Mask);
        }
    }

    fn layer(&mut self, old: Option<&Layer>, new: Option<&'a Layer>, slot: Slot) {
        for set in PlantSet::ALL {
            self.plants(old.map(|layer| layer.set(set)), new.map(|layer| layer.set(set)), PlantKey(slot, set));
        }
        let pictures = new.map_or(&[][..], |layer| layer.dabs.pictures());
        self.tiles(
            old.map(|layer| layer.dabs.pages()),
            new.map(|layer| layer.dabs.pages()),
            |at| RowKey::Dabs(slot, at),
            |page| RowContent::Dabs(&page.dabs, pictures),
        );
    }

    fn plants(&mut self, old: Option<&Plants>, new: Option<&'a Plants>, key: PlantKey) {
        self.tiles(
            old.map(Plants::cells),
            new.map(Plants::cells),
            |at| RowKey::Plants(key, at),
            |cell| RowContent::Plants(cell),
        );
        self.tiles(
            old.map(Plants::remainders),
            new.map(Plants::remainders),
            |at| RowKey::Remainders(key, at),
            |cell| RowContent::Remainders(cell),
        );
    }

    /// An absent grid is an empty one.
    fn tiles<T>(
        &mut self,
        old: Option<&Grid<T>>,
        new: Option<&'a Grid<T>>,
        key: impl Fn(UVec2) -> RowKey,
        content: impl Fn(&'a T) -> RowContent<'a>,
    ) {
        let empty = Grid::new(UVec2::ZERO);
        for at in new.unwrap_or(&empty).changes(old.unwrap_or(&empty)) {
            let tile = new.and_then(|new| new.get(at));
            self.0.push((key(at), tile.map(|tile| content(tile))));
        }
    }
}
