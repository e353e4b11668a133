//! The nodes of a scene.

use std::collections::HashSet;

use super::Variant;
use crate::world::ItemId;

/// Godot's node paths give these a meaning.
const NOT_IN_NODE_NAMES: [char; 6] = ['.', ':', '@', '/', '"', '%'];

pub(super) enum NodeSource {
    Class(&'static str),
    Scene(Variant),
}

pub struct SceneNode {
    pub(super) name: String,
    pub(super) source: NodeSource,
    pub(super) item: Option<ItemId>,
    pub(super) group: Option<&'static str>,
    pub(super) properties: Vec<(String, Variant)>,
    pub(super) children: Vec<SceneNode>,
}

impl SceneNode {
    /// A name that a user chose must come from [`SiblingNames`].
    pub fn new(class: &'static str, name: impl Into<String>) -> Self {
        let source = NodeSource::Class(class);
        Self { name: name.into(), source, item: None, group: None, properties: Vec::new(), children: Vec::new() }
    }

    pub fn instance(scene_path: &str, name: impl Into<String>) -> Self {
        Self { source: NodeSource::Scene(Variant::external("PackedScene", scene_path)), ..Self::new("", name) }
    }

    pub fn with(mut self, name: &str, value: impl Into<Variant>) -> Self {
        self.properties.push((name.to_owned(), value.into()));
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// What the node stands for. Every node whose name can change needs this, to keep its id.
    pub fn for_item(self, item: ItemId) -> Self {
        Self { item: Some(item), ..self }
    }

    pub fn in_group(self, group: &'static str) -> Self {
        Self { group: Some(group), ..self }
    }

    /// A node that is not shown has no collision either.
    pub fn shown(self, is_visible: bool) -> Self {
        const PROCESS_MODE_DISABLED: u32 = 4;
        if is_visible { self } else { self.with("visible", false).with("process_mode", PROCESS_MODE_DISABLED) }
    }
}

/// Makes users' names into names for the children of one node.
#[derive(Default)]
pub struct SiblingNames(HashSet<String>);

impl SiblingNames {
    pub fn valid(name: &str) -> String {
        name.replace(NOT_IN_NODE_NAMES, "_")
    }

    /// A name that is taken is followed by the item's id. A count would pass to another twin when one is deleted,
    /// and Godot goes by a node's name before its id.
    pub fn unique(&mut self, name: &str, id: u64) -> String {
        let mut candidate = Self::valid(name);
        while !self.0.insert(candidate.clone()) {
            candidate = format!("{candidate} {id}");
        }
        candidate
    }
}
