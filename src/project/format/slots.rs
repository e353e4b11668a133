//! Which rows of one file belong to which layer or asset.

use std::collections::{BTreeMap, BTreeSet};

use super::{MaskKey, Slot};
use crate::world::limits::{Invalid, require};
use crate::world::{Assets, ContentHash, LayerId, MaskId, World};

#[derive(Debug, Clone, Default)]
pub struct Slots {
    /// Vegetation and ground layers.
    pub layers: BTreeMap<LayerId, Slot>,
    pub pictures: BTreeMap<ContentHash, Slot>,
    pub meshes: BTreeMap<ContentHash, Slot>,
}

impl Slots {
    /// The slots for saving `world` over a file that has these. What stays keeps its slot.
    pub fn reassigned(&self, world: &World, assets: &Assets) -> Result<Self, Invalid> {
        let layers = world.layers.iter().map(|layer| layer.id).chain(world.ground.iter().map(|layer| layer.id));
        Ok(Self {
            layers: reassign(&self.layers, layers)?,
            pictures: reassign(&self.pictures, assets.pictures.keys().copied())?,
            meshes: reassign(&self.meshes, assets.meshes.keys().copied())?,
        })
    }

    /// The key of one of the masks of the world that these slots are for.
    pub fn mask_key(&self, mask: MaskId) -> MaskKey {
        match mask {
            MaskId::Holes => MaskKey::Holes,
            MaskId::Flow => MaskKey::Flow,
            MaskId::Deposit => MaskKey::Deposit,
            MaskId::Ground(layer) => MaskKey::Ground(self.layers[&layer]),
            MaskId::WornGround(layer) => MaskKey::WornGround(self.layers[&layer]),
        }
    }
}

/// A slot that is given up is not used again in the same save, so no row is both deleted and written.
fn reassign<T: Ord>(old: &BTreeMap<T, Slot>, owners: impl Iterator<Item = T>) -> Result<BTreeMap<T, Slot>, Invalid> {
    let taken: BTreeSet<Slot> = old.values().copied().collect();
    let mut next_free = Slot(0);
    let mut slots = BTreeMap::new();
    for owner in owners {
        if let Some(&slot) = old.get(&owner) {
            slots.insert(owner, slot);
            continue;
        }
        while taken.contains(&next_free) {
            next_free.0 += 1;
        }
        require(next_free.0 < Slot::COUNT, || format!("a project holds at most {} textures or meshes", Slot::COUNT))?;
        slots.insert(owner, next_free);
        next_free.0 += 1;
    }
    Ok(slots)
}
