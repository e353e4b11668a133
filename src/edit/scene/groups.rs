//! Grouping and ungrouping, and keeping groups true as their members are copied and deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::edit::EditReport;
use crate::world::limits::Invalid;
use crate::world::{Group, ItemId, SceneItem, World, index_of, unused_name_among};

/// Its members leave the groups that they were in.
pub(super) fn add(world: &mut World, group: &Group, report: &mut EditReport) {
    release(world, &group.members, report);
    report.created.push(ItemId::Group(world.add_group(group.clone())));
}

pub(super) fn set(world: &mut World, group: &Group, report: &mut EditReport) -> Result<(), Invalid> {
    let old = &world.scene.groups[index_of(&world.scene.groups, group.id)?];
    let joining = &group.members - &old.members;
    release(world, &joining, report);
    let index = index_of(&world.scene.groups, group.id)?;
    Arc::make_mut(&mut world.scene.groups)[index].clone_from(group);
    Ok(())
}

pub(super) fn release(world: &mut World, items: &BTreeSet<SceneItem>, report: &mut EditReport) {
    report.deleted.extend(world.scene.release(items).into_iter().map(ItemId::Group));
}

/// Takes what an edit has removed from `before` out of its groups.
pub(in crate::edit) fn release_removed(world: &mut World, before: &World, report: &mut EditReport) {
    let mut removed = world.missing_members(Some(before));
    // One that was never there is for the check to refuse.
    removed.retain(|&item| before.scene.group_of(item).is_some());
    release(world, &removed, report);
}

/// `copies` has the copy of each original. Those of a whole group make a new one, and those of a part join theirs.
pub(super) fn group_copies(world: &mut World, copies: &BTreeMap<SceneItem, SceneItem>, report: &mut EditReport) {
    for (index, original) in Arc::clone(&world.scene.groups).iter().enumerate() {
        let members: BTreeSet<SceneItem> =
            original.members.iter().filter_map(|member| copies.get(member)).copied().collect();
        if members.len() == original.members.len() {
            let name = unused_name_among(&world.scene.groups, &original.name);
            add(world, &Group { name, members, ..Group::default() }, report);
        } else if !members.is_empty() {
            Arc::make_mut(&mut world.scene.groups)[index].members.extend(members);
        }
    }
}
