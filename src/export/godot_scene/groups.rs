//! Groups, as the parents of their markers and objects.

use foldhash::HashMap;

use super::format::{SceneNode, SiblingNames};
use crate::world::{Group, ItemId, SceneItem};

/// Gathers the nodes of groups' members.
pub struct GroupNodes<'a> {
    groups: &'a [Group],
    /// Each member's place in `groups`.
    places: HashMap<SceneItem, usize>,
    children: Vec<(SiblingNames, Vec<SceneNode>)>,
}

impl<'a> GroupNodes<'a> {
    pub fn new(groups: &'a [Group]) -> Self {
        let numbered = groups.iter().zip(0..);
        let places = numbered.flat_map(|(group, place)| group.members.iter().map(move |&item| (item, place))).collect();
        Self { groups, places, children: groups.iter().map(|_| Default::default()).collect() }
    }

    /// If `item` is in a group, gives that the node which `make` makes under a name among its siblings.
    pub fn adopt(&mut self, item: SceneItem, make: impl FnOnce(&mut SiblingNames) -> SceneNode) -> bool {
        let Some(&place) = self.places.get(&item) else { return false };
        let (names, nodes) = &mut self.children[place];
        nodes.push(make(names));
        true
    }

    pub fn into_node(self) -> SceneNode {
        let mut names = SiblingNames::default();
        let nodes = self.groups.iter().zip(self.children).map(|(group, (_, children))| {
            SceneNode::new("Node3D", names.unique(&group.name, group.id.0))
                .for_item(ItemId::Group(group.id))
                .with_children(children)
        });
        SceneNode::new("Node3D", "Groups").with_children(nodes)
    }
}
