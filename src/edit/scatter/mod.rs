//! Painting and filling: topping a region up to a density, within a layer's rules.

mod patch;
mod pattern;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use self::patch::Sowing;
use self::pattern::Pattern;
use super::variation::Dice;
use super::{CellChoice, EditError, Region, biomes, layers};
use crate::progress::{Cancelled, Progress};
use crate::world::limits::{self, Invalid, MAX_PLANTS};
use crate::world::{GridRect, Interval, Picture, Plants, Rules, Suitability, World};

/// What to plant: one layer at a density, or a biome. The fields are the script's keys.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Planting {
    pub layer: Option<String>,
    pub biome: Option<String>,
    /// Plants per square metre of a layer; for a biome, a factor on each member's own density.
    pub density: Option<f32>,
    /// For a layer; a biome's cells are random.
    pub cell: CellChoice,
    /// These three hold for this edit only, over the layer's own rules.
    pub slope: Option<Interval>,
    pub altitude: Option<Interval>,
    pub spacing: Option<f32>,
}

/// One layer's share of a [`Planting`].
struct Member {
    index: usize,
    density: f32,
    cell: CellChoice,
    rules: Rules,
}

impl Planting {
    pub fn of_layer(layer: &str, density: f32, cell: CellChoice) -> Self {
        Self { layer: Some(layer.to_owned()), density: Some(density), cell, ..Self::default() }
    }

    pub fn of_biome(biome: &str, factor: f32) -> Self {
        Self { biome: Some(biome.to_owned()), density: Some(factor), ..Self::default() }
    }

    pub(super) fn sow(&self, world: &mut World, region: &Region, progress: &Progress) -> Result<(), EditError> {
        self.members(world)?.iter().try_for_each(|member| member.sow(world, region, progress))
    }

    /// Refuses, before anything is allocated, regions that would take the world past its plant limit.
    pub(super) fn check_room(&self, world: &World, regions: &[Region]) -> Result<(), Invalid> {
        let members = self.members(world)?;
        let boxes = || regions.iter().map(|region| region.bounds(&world.terrain));
        let area = |(min, max): (Vec2, Vec2)| (max - min).max(Vec2::ZERO).element_product();
        let most = boxes().map(area).sum::<f32>() * members.iter().map(|member| member.density).sum::<f32>();
        if world.plant_count().saturating_add(most as u64) <= MAX_PLANTS {
            return Ok(());
        }

        // The rough bound is past the limit, so probe what the brush and the rules really allow.
        const PROBES: u32 = 64;
        let (min, max) = boxes().fold((Vec2::MAX, Vec2::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)));
        let probes = GridRect::from_size(UVec2::splat(PROBES)).coords();
        let probes = probes.map(|at| min + (max - min) * (at.as_vec2() + 0.5) / PROBES as f32);
        let probes: Vec<(Vec2, f32)> =
            probes.map(|map| (map, regions.iter().map(|region| region.coverage(map)).fold(0.0, f32::max))).collect();
        let added = members.iter().map(|member| {
            let layer = &world.layers[member.index];
            let suitability = Suitability::of_land(world, &member.rules, layer.mask.as_deref(), layer.id);
            let densest = member.density.min(0.7 / member.rules.spacing.powi(2));
            let missing = probes.iter().map(|&(map, coverage)| {
                (densest * coverage * suitability.at(map) - layer.plants.density_near(map)).max(0.0)
            });
            (missing.sum::<f32>() / probes.len() as f32 * area((min, max))) as u64
        });
        limits::check_plant_count(added.fold(world.plant_count(), u64::saturating_add))
    }

    fn members(&self, world: &World) -> Result<Vec<Member>, Invalid> {
        match (&self.layer, &self.biome, self.density) {
            (Some(layer), None, Some(density)) => {
                Ok(vec![self.member(world, layers::position(world, layer)?, density, self.cell)?])
            }
            (Some(_), None, None) => Err(Invalid("density is missing; give plants per square metre".into())),
            (None, Some(biome), factor) => {
                let members = world.biomes[biomes::position(world, biome)?].members.iter();
                let members = members.filter_map(|&(id, density)| {
                    let index = world.layers.iter().position(|layer| layer.id == id)?;
                    Some(self.member(world, index, density * factor.unwrap_or(1.0), CellChoice::Random))
                });
                let mut members = members.collect::<Result<Vec<_>, _>>()?;
                // Sparse layers go first, so that grass can keep away from the trees of the same stroke.
                members.sort_by(|a, b| a.density.total_cmp(&b.density));
                Ok(members)
            }
            _ => Err(Invalid("give either a layer or a biome".into())),
        }
    }

    fn member(&self, world: &World, index: usize, density: f32, cell: CellChoice) -> Result<Member, Invalid> {
        let own = &world.layers[index].settings.rules;
        let rules = Rules {
            slope: self.slope.or(own.slope),
            altitude: self.altitude.or(own.altitude),
            spacing: self.spacing.unwrap_or(own.spacing),
            ..own.clone()
        };
        rules.check()?;
        limits::DENSITY.check(density)?;
        Ok(Member { index, density, cell, rules })
    }
}

impl Member {
    fn sow(&self, world: &mut World, region: &Region, progress: &Progress) -> Result<(), EditError> {
        let (layer, spaced) = (&world.layers[self.index], self.rules.spacing > 0.0);
        // Past about this density, spacing leaves no room for more.
        let density = self.density.min(1.0 / self.rules.spacing.powi(2));
        let pattern = Pattern::for_density(layer.seed(), if spaced { density * 4.0 } else { density });
        let sowing = Sowing { region, rules: &self.rules, density, pattern, dice: Dice::new(layer, self.cell)? };

        let (spots, side) = (region.spots(&world.terrain), pattern.patch_side());
        let patches = spots.coarsened(side);
        progress.begin(patches.area());
        // With spacing, neighbours must see each other's plants, so patches take turns like a chequerboard.
        let turn_of = |patch: UVec2| if spaced { patch.x % 2 + patch.y % 2 * 2 } else { 0 };
        for turn in 0..if spaced { 4 } else { 1 } {
            let sow_patch = |patch: UVec2| {
                progress.advance(1)?;
                let area = GridRect::from_corner(patch * side, UVec2::splat(side)).intersect(spots);
                Ok(sowing.sow(world, &world.layers[self.index], area))
            };
            let due: Vec<UVec2> = patches.coords().filter(|&patch| turn_of(patch) == turn).collect();
            let changes = due.into_par_iter().map(sow_patch).collect::<Result<Vec<_>, Cancelled>>()?;
            for (at, cell) in changes.into_iter().flatten() {
                world.layers[self.index].plants.set_cell(at, cell);
            }
        }
        Ok(())
    }
}

/// Replaces a layer's plants with ones whose density follows the brightness of `map`.
pub(super) fn replant_from_map(
    world: &mut World,
    name: &str,
    map: &Arc<Picture>,
    density: f32,
    cell: CellChoice,
    progress: &Progress,
) -> Result<(), EditError> {
    let (index, extent_m) = (layers::position(world, name)?, world.terrain.extent_m());
    let layer = &mut world.layers[index];
    layer.plants = Plants::new(extent_m);
    let own_mask = layer.mask.replace(Arc::clone(map));
    let planting = Planting::of_layer(name, density, cell);
    planting.check_room(world, &[Region::Everywhere])?;
    planting.sow(world, &Region::Everywhere, progress)?;
    world.layers[index].mask = own_mask;
    Ok(())
}
