//! The brushes that remove or alter plants that are already there.

use foldhash::HashSet;

use crate::edit::vegetation::variation::PlantRandomiser;
use crate::edit::{AtlasCellChoice, BrushRegion, EditError, bands, biomes, layers};
use crate::progress::{Cancelled, Progress};
use crate::world::limits::{self, Invalid};
use crate::world::random::{hash_at, mix, unit};
use crate::world::{ExactAttributes, PlantAttributes, PlantPosition, Plants, PointIndex, Suitability, Terrain, World};

/// A seed for one stroke. It changes with the plants, so thinning twice removes twice.
pub(in crate::edit) fn stroke_seed(world: &World) -> u64 {
    mix(!world.plant_count())
}

/// Passes the plants that `region` takes through `change`. Under a soft edge it takes some, chosen by `seed`.
fn revise(
    plants: &mut Plants,
    terrain: &Terrain,
    (region, strength, seed): (&BrushRegion, f32, u64),
    progress: &Progress,
    change: impl Fn(PlantPosition, PlantAttributes) -> Option<PlantAttributes> + Sync,
) -> Result<(), Cancelled> {
    let positions = region.positions(terrain);
    let change_taken = |position: PlantPosition, attributes: PlantAttributes| {
        let inside = *region == BrushRegion::Everywhere || positions.contains(position.0);
        let taken = inside && unit(hash_at(seed, position.0)) < region.coverage(position.xz()) * strength;
        if taken { change(position, attributes) } else { Some(attributes) }
    };
    bands::over_plants(plants, positions.coarsened(PlantPosition::PER_CELL), progress, |plants, band| {
        plants.revise(band, change_taken)
    })
}

pub(in crate::edit) fn erase(
    world: &mut World,
    layer: Option<&str>,
    all: bool,
    dab: &BrushRegion,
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

pub(in crate::edit) fn erase_biome(
    world: &mut World,
    biome: &str,
    dab: &BrushRegion,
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

pub(in crate::edit) fn thin(
    world: &mut World,
    layer: &str,
    share: f32,
    dab: &BrushRegion,
    seed: u64,
    progress: &Progress,
) -> Result<(), EditError> {
    limits::SHARE.named("strength").check(share)?;
    let index = layers::position(world, layer)?;
    revise(&mut world.layers[index].plants, &world.terrain, (dab, share, seed), progress, |_, _| None)?;
    Ok(())
}

pub(in crate::edit) fn set_cell(
    world: &mut World,
    layer: &str,
    cell: AtlasCellChoice,
    dab: &BrushRegion,
    progress: &Progress,
) -> Result<(), EditError> {
    let index = layers::position(world, layer)?;
    let (layer, terrain) = (&mut world.layers[index], &world.terrain);
    let (randomiser, seed) = (PlantRandomiser::new(layer, cell)?, mix(!layer.seed()));
    revise(&mut layer.plants, terrain, (dab, 1.0, seed), progress, |position, attributes| {
        Some(attributes.with_atlas_cell(randomiser.attributes(terrain, position).atlas_cell()))
    })?;
    Ok(())
}

/// Scales by `factor` where the stroke's coverage is full, however many dabs pass over a plant.
pub(in crate::edit) fn resize(
    world: &mut World,
    layer: &str,
    factor: f32,
    dab: &BrushRegion,
    earlier: &[BrushRegion],
    progress: &Progress,
) -> Result<(), EditError> {
    limits::PLANT_SCALE.named("factor").check(factor)?;
    let index = layers::position(world, layer)?;
    let terrain = &world.terrain;
    let octaves = factor.log2();
    let positions = dab.positions(terrain);
    let overlapping: Vec<_> =
        earlier.iter().filter(|other| !other.positions(terrain).intersect(positions).is_empty()).collect();
    let resize_plant = |position: PlantPosition, plant: &mut ExactAttributes| {
        let now = dab.coverage(position.xz());
        if now == 0.0 {
            return;
        }
        let before = overlapping.iter().map(|other| other.coverage(position.xz())).fold(0.0, f32::max);
        if now > before {
            plant.resize(octaves * (now - before));
        }
    };
    let plants = &mut world.layers[index].plants;
    bands::over_plants(plants, positions.coarsened(PlantPosition::PER_CELL), progress, |plants, band| {
        plants.adjust(band, resize_plant)
    })?;
    Ok(())
}

pub(in crate::edit) fn reapply(
    world: &mut World,
    layer: &str,
    dab: &BrushRegion,
    progress: &Progress,
) -> Result<(), EditError> {
    let index = layers::position(world, layer)?;
    let (layer, terrain) = (&world.layers[index], &world.terrain);
    let (min, max) = dab.bounds(terrain);
    let suitability = Suitability::in_box(world, layer, &layer.settings.rules, min, max);
    let (randomiser, taken) =
        (PlantRandomiser::new(layer, AtlasCellChoice::default())?, (dab, 1.0, mix(!layer.seed())));

    let mut plants = layer.plants.clone();
    revise(&mut plants, terrain, taken, progress, |position, old| {
        (randomiser.rule_threshold(position) < suitability.at(position.xz()))
            .then(|| randomiser.attributes(terrain, position).with_atlas_cell(old.atlas_cell()))
    })?;
    let crowded = crowded(&plants, terrain, dab, layer.settings.rules.spacing, progress)?;
    if !crowded.is_empty() {
        revise(&mut plants, terrain, taken, progress, |position, attributes| {
            (!crowded.contains(&position)).then_some(attributes)
        })?;
    }
    world.layers[index].plants = plants;
    Ok(())
}

/// The covered plants that stand too near one outside the region, or one of earlier rank.
fn crowded(
    plants: &Plants,
    terrain: &Terrain,
    region: &BrushRegion,
    spacing_m: f32,
    progress: &Progress,
) -> Result<HashSet<PlantPosition>, Cancelled> {
    let mut crowded = HashSet::default();
    if spacing_m == 0.0 {
        return Ok(crowded);
    }
    let (min, max) = region.bounds(terrain);
    let (min, max) = (min - spacing_m, max + spacing_m);
    let positions = plants.in_box(min, max).map(|(position, _)| position);
    let (inside, outside): (Vec<PlantPosition>, Vec<PlantPosition>) =
        positions.partition(|position| region.coverage(position.xz()) > 0.0);
    let mut kept = PointIndex::new(min, max, spacing_m, inside.len() + outside.len());
    outside.iter().for_each(|position| kept.insert(position.xz()));
    for position in inside {
        progress.check()?;
        if kept.any_near(position.xz()) {
            crowded.insert(position);
        } else {
            kept.insert(position.xz());
        }
    }
    Ok(crowded)
}
