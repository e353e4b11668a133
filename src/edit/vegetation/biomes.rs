//! Biomes: named mixes of layers, and carrying one from world to world.

use std::sync::Arc;

use crate::edit::{check_name_is_free, layers, position_of};
use crate::world::limits::{self, Invalid, require};
use crate::world::{Biome, KeepAway, Layer, LayerId, LayerSettings, Terrain, World, unused_name};

pub(in crate::edit) fn position(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("biome", name, world.biomes.iter().map(|biome| biome.name.as_str()))
}

pub(in crate::edit) fn set(world: &mut World, name: &str, members: &[(String, f32)]) -> Result<(), Invalid> {
    limits::check_name(name)?;
    let mut biome = Biome { name: name.to_owned(), members: Vec::new() };
    for (layer, density) in members {
        limits::DENSITY.check(*density)?;
        let id = world.layers[layers::position(world, layer)?].id;
        require(biome.members.iter().all(|member| member.0 != id), || format!("{layer:?} is in the biome twice"))?;
        biome.members.push((id, *density));
    }
    match position(world, name) {
        Ok(index) => world.biomes[index] = biome,
        Err(_) => world.biomes.push(biome),
    }
    Ok(())
}

pub(in crate::edit) fn rename(world: &mut World, biome: &str, name: &str) -> Result<(), Invalid> {
    limits::check_name(name)?;
    let index = position(world, biome)?;
    check_name_is_free("biome", name, Some(index), world.biomes.iter().map(|biome| biome.name.as_str()))?;
    name.clone_into(&mut world.biomes[index].name);
    Ok(())
}

/// Biomes with the layers that they need, apart from any terrain. A biome file is one of these.
#[derive(Debug, Clone)]
pub struct BiomeKit(Arc<World>);

impl BiomeKit {
    /// One biome of `world`, without plants, masks and ground rules, which belong to their terrain.
    pub fn of(world: &World, biome: &str) -> Result<Self, Invalid> {
        let biome = &world.biomes[position(world, biome)?];
        let mut kit = World::new(Terrain::flat(glam::UVec2::splat(2), 1.0)?);
        Self::copy_biome(world, biome, &mut kit)?;
        Ok(Self(Arc::new(kit)))
    }

    /// Every biome of `world`.
    pub fn from_world(world: Arc<World>) -> Result<Self, Invalid> {
        require(!world.biomes.is_empty(), || "it holds no biome".into())?;
        Ok(Self(world))
    }

    pub fn world(&self) -> &Arc<World> {
        &self.0
    }

    pub(in crate::edit) fn add_to(&self, world: &mut World) -> Result<(), Invalid> {
        self.0.biomes.iter().try_for_each(|biome| Self::copy_biome(&self.0, biome, world))
    }

    /// A layer that `to` already has, by name and art, is used as it is.
    fn copy_biome(from: &World, biome: &Biome, to: &mut World) -> Result<(), Invalid> {
        let mut new_ids: Vec<(LayerId, LayerId)> = Vec::new();
        let mut added: Vec<(usize, &Layer)> = Vec::new();
        for layer in biome.members.iter().filter_map(|&(id, _)| from.layer(id)) {
            if let Some(twin) = to.layer_named(layer.name()).filter(|twin| twin.art == layer.art) {
                new_ids.push((layer.id, twin.id));
                continue;
            }
            let mut settings = LayerSettings::clone(&layer.settings);
            settings.name = to.unused_layer_name(layer.name());
            (settings.rules.keep_away, settings.rules.ground) = (Vec::new(), None);
            new_ids.push((layer.id, LayerId(to.next_id)));
            added.push((to.layers.len(), layer));
            layers::add(to, &layer.art, &settings)?;
        }
        let new_id = |old: LayerId| new_ids.iter().find(|ids| ids.0 == old).map(|ids| ids.1);
        for (index, original) in added {
            let rules = original.settings.rules.keep_away.iter();
            let rules = rules.filter_map(|rule| Some(KeepAway { layer: new_id(rule.layer)?, ..*rule }));
            Arc::make_mut(&mut to.layers[index].settings).rules.keep_away = rules.collect();
        }
        let members = biome.members.iter().filter_map(|&(id, density)| Some((new_id(id)?, density))).collect();
        let name = unused_name(&biome.name, |name| to.biome_named(name).is_some());
        to.biomes.push(Biome { name, members });
        Ok(())
    }
}
