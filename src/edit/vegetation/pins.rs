//! Plants that are placed, moved or deleted singly, which no rule may then change back.

use foldhash::HashSet;
use glam::{UVec2, Vec2};

use crate::world::limits::{self, Invalid};
use crate::world::{
    AtlasCellChoice, ExactAttributes, GridRect, Layer, LayerId, PlantAttributes, PlantPosition, PlantRandomiser,
    Plants, World, by_id, by_id_mut,
};

pub(in crate::edit) fn place(world: &mut World, id: LayerId, at: Vec2, choice: AtlasCellChoice) -> Result<(), Invalid> {
    let plants = with_attributes(world, id, &[(at, None)], choice)?;
    by_id_mut(&mut world.layers, id)?.pinned.insert(plants);
    Ok(())
}

/// Adds plants from a file, whatever the rules say. Only pinning can promise that on a live layer.
pub(in crate::edit) fn load(
    world: &mut World,
    id: LayerId,
    plants: &[(Vec2, Option<PlantAttributes>)],
) -> Result<(), Invalid> {
    let plants = with_attributes(world, id, plants, AtlasCellChoice::Random)?;
    let layer = by_id_mut(&mut world.layers, id)?;
    if layer.settings.live { &mut layer.pinned } else { &mut layer.plants }.insert(plants);
    Ok(())
}

/// Gives the layer's variation to those that have no attributes.
fn with_attributes(
    world: &World,
    id: LayerId,
    plants: &[(Vec2, Option<PlantAttributes>)],
    choice: AtlasCellChoice,
) -> Result<Vec<(PlantPosition, PlantAttributes)>, Invalid> {
    limits::check_plant_count(world.plant_count() + plants.len() as u64)?;
    let terrain = &world.terrain;
    if let Some((outside, _)) = plants.iter().find(|(xz, _)| !terrain.contains(*xz)) {
        let Vec2 { x, y: z } = terrain.extent_m();
        return Err(Invalid(format!("the plant at {outside} is off the terrain, which is {x} by {z} m")));
    }
    let randomiser = PlantRandomiser::new(by_id(&world.layers, id)?, choice)?;
    let complete = |&(xz, attributes): &(Vec2, Option<PlantAttributes>)| {
        let position = PlantPosition::nearest(xz.as_dvec2());
        (position, attributes.unwrap_or_else(|| randomiser.attributes(terrain, position)))
    };
    Ok(plants.iter().map(complete).collect())
}

/// The plants at `positions`, unrounded, whether they are pinned, stored or grown.
pub(in crate::edit) fn find(
    world: &World,
    layer: &Layer,
    positions: &HashSet<PlantPosition>,
) -> Vec<(PlantPosition, ExactAttributes)> {
    let mut found = Vec::new();
    for (at, area) in boxes_by_cell(positions) {
        let held = layer.pinned.exact_in_cell(at).chain(layer.plants.exact_in_cell(at));
        let held: Vec<_> = held.filter(|(position, _)| positions.contains(position)).collect();
        if layer.settings.live {
            let held: HashSet<PlantPosition> = held.iter().map(|(position, _)| *position).collect();
            let mut grown = world.standing_plants(layer, area, 1.0);
            grown.retain(|plant| positions.contains(&plant.position) && !held.contains(&plant.position));
            found.extend(grown.into_iter().map(|plant| (plant.position, plant.attributes.into())));
        }
        found.extend(held);
    }
    found
}

/// Removes the plants at `positions`, and marks the places of those that a fill would bring back.
pub(in crate::edit) fn remove(layer: &mut Layer, positions: &HashSet<PlantPosition>) {
    let mut unpinned = positions.clone();
    for (at, area) in boxes_by_cell(positions) {
        for position in layer.pinned.positions_in(area).chain(layer.deleted.positions_in(area)) {
            unpinned.remove(&position);
        }
        let remove_from = |plants: &mut Plants| {
            let cell = GridRect::from_corner(at, UVec2::ONE);
            plants.revise(cell, |position, attributes| (!positions.contains(&position)).then_some(attributes));
        };
        remove_from(&mut layer.pinned);
        remove_from(&mut layer.plants);
    }
    let on_map = layer.deleted.cells().rect();
    unpinned.retain(|position| on_map.contains(position.cell()));
    layer.deleted.insert(unpinned.into_iter().map(|position| (position, PlantAttributes::UPRIGHT)));
}

/// Each cell that has any of `positions`, with the box around those.
fn boxes_by_cell(positions: &HashSet<PlantPosition>) -> impl Iterator<Item = (UVec2, GridRect)> {
    let mut boxes = std::collections::BTreeMap::<[u32; 2], GridRect>::new();
    for position in positions {
        let only = GridRect::from_corner(position.0, UVec2::ONE);
        boxes.entry(position.cell().into()).and_modify(|around| *around = around.union(only)).or_insert(only);
    }
    boxes.into_iter().map(|(at, area)| (at.into(), area))
}
