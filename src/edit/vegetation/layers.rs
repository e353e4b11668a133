//! Adding, changing and removing vegetation layers.

use std::sync::Arc;

use crate::edit::{check_name_is_free, position_of};
use crate::world::limits::{self, Invalid, MAX_LAYERS, require};
use crate::world::{Layer, LayerId, LayerSettings, PlantArt, World};

pub(in crate::edit) fn position(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("layer", name, world.layers.iter().map(Layer::name))
}

/// The layer with this name, or an error that lists the layers there are.
pub fn layer_named<'a>(world: &'a World, name: &str) -> Result<&'a Layer, Invalid> {
    position(world, name).map(|index| &world.layers[index])
}

pub(in crate::edit) fn named_mut<'a>(world: &'a mut World, name: &str) -> Result<&'a mut Layer, Invalid> {
    position(world, name).map(|index| &mut world.layers[index])
}

pub(in crate::edit) fn add(world: &mut World, art: &PlantArt, settings: &LayerSettings) -> Result<(), Invalid> {
    require(world.layers.len() < MAX_LAYERS, || format!("a world holds at most {MAX_LAYERS} layers"))?;
    check_settings(world, None, settings)?;
    world.add_layer(art.clone(), settings.clone());
    Ok(())
}

pub(in crate::edit) fn set(world: &mut World, name: &str, settings: &LayerSettings) -> Result<(), Invalid> {
    let index = position(world, name)?;
    check_settings(world, Some(world.layers[index].id), settings)?;
    world.layers[index].settings = Arc::new(settings.clone());
    Ok(())
}

/// The colour key follows the new picture, and a change of kind keeps the plants' size in metres.
pub(in crate::edit) fn set_art(layer: &mut Layer, art: &PlantArt) {
    let (size_before, same_kind) =
        (layer.plant_bounds().size(), std::mem::discriminant(art) == std::mem::discriminant(&layer.art));
    (layer.art, layer.missing_file) = (art.clone(), None);
    let factor = size_before.y / layer.plant_bounds().size().y;
    let settings = Arc::make_mut(&mut layer.settings);
    settings.colour_key = LayerSettings::for_art("", art).colour_key;
    if !same_kind && factor.is_normal() {
        settings.height = limits::PLANT_SIZE.clamp(settings.height * factor);
        settings.width = settings.height;
    }
}

pub(in crate::edit) fn duplicate(world: &mut World, original: &str, name: Option<&str>) -> Result<(), Invalid> {
    let index = position(world, original)?;
    let original = world.layers[index].clone();
    limits::check_plant_count(world.plant_count() + original.plants.count())?;
    let name = name.map_or_else(|| world.unused_layer_name(original.name()), str::to_owned);
    add(world, &original.art, &LayerSettings { name, ..LayerSettings::clone(&original.settings) })?;
    world.layers[index + 1..].rotate_right(1);
    let copy = &mut world.layers[index + 1];
    (copy.mask, copy.plants) = (original.mask, original.plants);
    Ok(())
}

/// Removes the layer, and every rule and biome member that refers to it.
pub(in crate::edit) fn delete(world: &mut World, name: &str) -> Result<(), Invalid> {
    let id = world.layers.remove(position(world, name)?).id;
    for layer in &mut world.layers {
        if layer.settings.rules.keep_away.iter().any(|rule| rule.layer == id) {
            Arc::make_mut(&mut layer.settings).rules.keep_away.retain(|rule| rule.layer != id);
        }
    }
    world.biomes.iter_mut().for_each(|biome| biome.members.retain(|&(member, _)| member != id));
    Ok(())
}

fn check_settings(world: &World, own: Option<LayerId>, settings: &LayerSettings) -> Result<(), Invalid> {
    settings.check()?;
    let names = world.layers.iter().map(Layer::name);
    check_name_is_free("layer", &settings.name, world.layers.iter().position(|layer| Some(layer.id) == own), names)?;
    require(settings.rules.ground.is_none_or(|rule| world.ground_layer(rule.layer).is_some()), || {
        "ground must name a ground layer".into()
    })?;
    let known = |id: LayerId| Some(id) != own && world.layer(id).is_some();
    require(settings.rules.keep_away.iter().all(|rule| known(rule.layer)), || {
        "keep_away must name another layer; spacing keeps a layer's own plants apart".into()
    })
}
