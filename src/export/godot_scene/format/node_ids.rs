//! The ids by which Godot 4.6 finds a node of an inherited scene again, once its path has changed.

use std::collections::HashSet;

use twox_hash::XxHash3_64;

use super::SceneNode;
use crate::world::ItemId;

/// An id is a positive `i32`. Items' nodes have those below this, and other nodes the rest.
const HALF: u64 = 1 << 30;
/// More than there are kinds of item.
const KINDS: u64 = 16;

/// The ids that one scene has given out.
#[derive(Default)]
pub struct NodeIds(HashSet<u64>);

impl NodeIds {
    /// An id that no renaming changes. `parent` is the id of the node's parent.
    pub fn assign(&mut self, node: &SceneNode, parent: Option<u64>) -> u64 {
        let mut id = match (node.item, parent) {
            (Some(item), _) => item_number(item),
            (None, Some(parent)) => HALF + XxHash3_64::oneshot_with_seed(parent, node.name.as_bytes()) % HALF,
            (None, None) => HALF,
        };
        while !self.0.insert(id) {
            id = id % (2 * HALF - 1) + 1;
        }
        id
    }
}

/// Items of different kinds may have the same id. Users' scenes hold these numbers, so the rule must never change.
fn item_number(item: ItemId) -> u64 {
    let (kind, id) = match item {
        ItemId::Layer(id) => (1, id.0),
        ItemId::Ground(id) => (2, id.0),
        ItemId::Biome(id) => (3, id.0),
        ItemId::Model(id) => (4, id.0),
        ItemId::SceneLayer(id) => (5, id.0),
        ItemId::Object(id) => (6, id.0),
        ItemId::Marker(id) => (7, id.0),
        ItemId::Area(id) => (8, id.0),
        ItemId::Road(id) => (9, id.0),
        ItemId::Row(id) => (11, id.0),
        ItemId::Viewpoint(id) => (10, id.0),
        ItemId::Lake(id) => (13, id.0),
        ItemId::River(id) => (14, id.0),
        ItemId::Group(id) => (15, id.0),
    };
    id % (HALF / KINDS) * KINDS + kind
}
