//! Changing, copying and removing vegetation layers.

use std::sync::Arc;

use crate::edit::remove_by_id;
use crate::world::limits::{self, Invalid};
use crate::world::{ClearedLayers, Layer, LayerId, LayerSettings, PlantArt, World, index_of};

/// The colour key follows the new picture, and a change of kind keeps the plants' size in metres.
pub(in crate::edit) fn set_art(layer: &mut Layer, art: &PlantArt) {
    let size_before = layer.plant_bounds().size();
    let same_kind = std::mem::discriminant(art) == std::mem::discriminant(&layer.art);
    layer.art = art.clone();
    layer.missing_file = None;
    let factor = size_before.y / layer.plant_bounds().size().y;
    let settings = Arc::make_mut(&mut layer.settings);
    settings.colour_key = LayerSettings::for_art("", art).colour_key;
    if !same_kind && factor.is_normal() {
        settings.height = limits::PLANT_SIZE.clamp(settings.height * factor);
        settings.width = settings.height;
    }
}

/// Puts a copy after the original, and returns its id.
pub(in crate::edit) fn duplicate(world: &mut World, id: LayerId, name: Option<&str>) -> Result<LayerId, Invalid> {
    let index = index_of(&world.layers, id)?;
    let original = world.layers[index].clone();
    limits::check_plant_count(world.plant_count() + original.plants.count())?;
    let name = name.map_or_else(|| world.unused_layer_name(original.name()), str::to_owned);
    let copy = world.add_layer(original.art, LayerSettings { name, ..LayerSettings::clone(&original.settings) });
    copy.mask = original.mask;
    copy.plants = original.plants;
    let copy_id = copy.id;
    world.layers[index + 1..].rotate_right(1);
    Ok(copy_id)
}

/// Removes the layer, and every rule, area and biome member that refers to it.
pub(in crate::edit) fn delete(world: &mut World, id: LayerId) -> Result<(), Invalid> {
    remove_by_id(&mut world.layers, id)?;
    for layer in &mut world.layers {
        if layer.settings.rules.keep_away.iter().any(|rule| rule.layer == id) {
            Arc::make_mut(&mut layer.settings).rules.keep_away.retain(|rule| rule.layer != id);
        }
    }
    for area in world.areas.iter_mut().filter(|area| area.settings.clear.named().contains(&id)) {
        if let ClearedLayers::Only(layers) = &mut Arc::make_mut(&mut area.settings).clear {
            layers.retain(|&layer| layer != id);
        }
    }
    for biome in &mut world.biomes {
        biome.members.retain(|&(member, _)| member != id);
    }
    Ok(())
}
