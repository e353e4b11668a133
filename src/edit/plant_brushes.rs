//! The brushes that remove or alter plants that are already there.

use foldhash::HashSet;

use super::variation::PlantRandomiser;
use super::{CellChoice, EditError, Region, bands, biomes, layers};
use crate::progress::{Cancelled, Progress};
use crate::world::limits::{self, Invalid};
use crate::world::random::{hash_at, mix, unit};
use crate::world::{Attributes, ExactAttributes, Plants, PointIndex, Spot, Suitability, Terrain, World};

/// A seed for one stroke. It changes with the plants, so thinning twice removes twice.
pub(super) fn stroke_seed(world: &World) -> u64 {
    mix(!world.plant_count())
}

/// Passes the plants that `region` takes through `change`. Under a soft edge it takes some, chosen by `seed`.
fn revise(
    plants: &mut Plants,
    terrain: &Terrain,
    (region, strength, seed): (&Region, f32, u64),
    progress: &Progress,
    change: impl Fn(Spot, Attributes) -> Option<Attributes> + Sync,
) -> Result<(), Cancelled> {
    let spots = region.spots(terrain);
    let change_taken = |spot: Spot, attributes: Attributes| {
        let inside = *region == Region::Everywhere || spots.contains(spot.0);
        let taken = inside && unit(hash_at(seed, spot.0)) < region.coverage(spot.map()) * strength;
        if taken { change(spot, attributes) } else { Some(attributes) }
    };
    bands::over_plants(plants, spots.coarsened(Spot::PER_CELL), progress, |plants, band| {
        plants.revise(band, change_taken)
    })
}

pub(super) fn erase(
    world: &mut World,
    layer: Option<&str>,
    all: bool,
    dab: &Region,
    seed: u64,
    progress: &Progress,
) -> Result<(), EditError> {
    let only = match (layer, all) {
        (Some(name), false) => Some(layers::position(world, name)?),
        (None, true) => None,
        _ => return Err(Invalid("give one of a layer, a biome and \"all\": true".into()).into()),
    };
    for (index, layer) in world.layers.iter_mut().enumerate() {
        if only.map_or(layer.settings.visible, |only| only == index) {
            revise(&mut layer.plants, &world.terrain, (dab, 1.0, seed), progress, |_, _| None)?;
        }
    }
    Ok(())
}

pub(super) fn erase_biome(
    world: &mut World,
    biome: &str,
    dab: &Region,
    seed: u64,
    progress: &Progress,
) -> Result<(), EditError> {
    let members = &world.biomes[biomes::position(world, biome)?].members;
    for layer in &mut world.layers {
        if layer.settings.visible && members.iter().any(|&(member, _)| member == layer.id) {
            revise(&mut layer.plants, &world.terrain, (dab, 1.0, seed), progress, |_, _| None)?;
        }
    }
    Ok(())
}

pub(super) fn thin(
    world: &mut World,
    layer: &str,
    share: f32,
    dab: &Region,
    seed: u64,
    progress: &Progress,
) -> Result<(), EditError> {
    limits::SHARE.named("strength").check(share)?;
    let index = layers::position(world, layer)?;
    revise(&mut world.layers[index].plants, &world.terrain, (dab, share, seed), progress, |_, _| None)?;
    Ok(())
}

pub(super) fn set_cell(
    world: &mut World,
    layer: &str,
    cell: CellChoice,
    dab: &Region,
    progress: &Progress,
) -> Result<(), EditError> {
    let index = layers::position(world, layer)?;
    let (layer, terrain) = (&mut world.layers[index], &world.terrain);
    let (randomiser, seed) = (PlantRandomiser::new(layer, cell)?, mix(!layer.seed()));
    revise(&mut layer.plants, terrain, (dab, 1.0, seed), progress, |spot, attributes| {
        Some(attributes.with_atlas_cell(randomiser.attributes(terrain, spot).atlas_cell()))
    })?;
    Ok(())
}

/// Scales by `factor` where the stroke's coverage is full, however many dabs pass over a plant.
pub(super) fn resize(
    world: &mut World,
    layer: &str,
    factor: f32,
    dab: &Region,
    earlier: &[Region],
    progress: &Progress,
) -> Result<(), EditError> {
    limits::PLANT_SCALE.named("factor").check(factor)?;
    let index = layers::position(world, layer)?;
    let terrain = &world.terrain;
    let octaves = factor.log2();
    let spots = dab.spots(terrain);
    let overlapping: Vec<_> =
        earlier.iter().filter(|other| !other.spots(terrain).intersect(spots).is_empty()).collect();
    let resize_plant = |spot: Spot, plant: &mut ExactAttributes| {
        let now = dab.coverage(spot.map());
        if now == 0.0 {
            return;
        }
        let before = overlapping.iter().map(|other| other.coverage(spot.map())).fold(0.0, f32::max);
        if now > before {
            plant.resize(octaves * (now - before));
        }
    };
    let plants = &mut world.layers[index].plants;
    bands::over_plants(plants, spots.coarsened(Spot::PER_CELL), progress, |plants, band| {
        plants.adjust(band, resize_plant)
    })?;
    Ok(())
}

pub(super) fn reapply(world: &mut World, layer: &str, dab: &Region, progress: &Progress) -> Result<(), EditError> {
    let index = layers::position(world, layer)?;
    let (layer, terrain) = (&world.layers[index], &world.terrain);
    let (min, max) = dab.bounds(terrain);
    let suitability = Suitability::in_box(world, layer, &layer.settings.rules, min, max);
    let (randomiser, taken) = (PlantRandomiser::new(layer, CellChoice::default())?, (dab, 1.0, mix(!layer.seed())));

    let mut plants = layer.plants.clone();
    revise(&mut plants, terrain, taken, progress, |spot, old| {
        (randomiser.rule_threshold(spot) < suitability.at(spot.map()))
            .then(|| randomiser.attributes(terrain, spot).with_atlas_cell(old.atlas_cell()))
    })?;
    let crowded = crowded(&plants, terrain, dab, layer.settings.rules.spacing, progress)?;
    if !crowded.is_empty() {
        revise(&mut plants, terrain, taken, progress, |spot, attributes| {
            (!crowded.contains(&spot)).then_some(attributes)
        })?;
    }
    world.layers[index].plants = plants;
    Ok(())
}

/// The covered plants that stand too near one outside the region, or one of earlier rank.
fn crowded(
    plants: &Plants,
    terrain: &Terrain,
    region: &Region,
    spacing_m: f32,
    progress: &Progress,
) -> Result<HashSet<Spot>, Cancelled> {
    let mut crowded = HashSet::default();
    if spacing_m == 0.0 {
        return Ok(crowded);
    }
    let (min, max) = region.bounds(terrain);
    let (min, max) = (min - spacing_m, max + spacing_m);
    let spots = plants.in_box(min, max).map(|(spot, _)| spot);
    let (inside, outside): (Vec<Spot>, Vec<Spot>) = spots.partition(|spot| region.coverage(spot.map()) > 0.0);
    let mut kept = PointIndex::new(min, max, spacing_m, inside.len() + outside.len());
    outside.iter().for_each(|spot| kept.insert(spot.map()));
    for spot in inside {
        progress.check()?;
        if kept.any_near(spot.map()) {
            crowded.insert(spot);
        } else {
            kept.insert(spot.map());
        }
    }
    Ok(crowded)
}
