//! Adding, ordering and painting ground layers.

use std::sync::Arc;

use glam::UVec2;

use crate::edit::{BrushRegion, EditError, bands, position_of};
use crate::memory;
use crate::progress::Progress;
use crate::world::limits::{self, Invalid, MAX_GROUND_LAYERS, require};
use crate::world::{GroundLayer, GroundSettings, Mask, Picture, Suitability, World};

#[derive(Debug, Clone)]
pub enum GroundEdit {
    Add {
        texture: Arc<Picture>,
        normal_map: Option<Arc<Picture>>,
        settings: Box<GroundSettings>,
    },
    Set {
        ground: String,
        texture: Arc<Picture>,
        normal_map: Option<Arc<Picture>>,
        settings: Box<GroundSettings>,
    },
    /// To this place in the order, from 0 at the bottom.
    Move {
        ground: String,
        to: usize,
    },
    /// Makes the layer cover just what its rules allow.
    Fill {
        ground: String,
    },
    Delete {
        ground: String,
    },
}

pub fn ground_named<'a>(world: &'a World, name: &str) -> Result<&'a GroundLayer, Invalid> {
    position(world, name).map(|index| &world.ground[index])
}

fn position(world: &World, name: &str) -> Result<usize, Invalid> {
    position_of("ground layer", name, world.ground.iter().map(GroundLayer::name))
}

impl GroundEdit {
    /// A change of settings alone.
    pub fn set(layer: &GroundLayer, settings: GroundSettings) -> Self {
        Self::Set {
            ground: layer.name().to_owned(),
            texture: Arc::clone(&layer.texture),
            normal_map: layer.normal_map.clone(),
            settings: Box::new(settings),
        }
    }

    pub(in crate::edit) fn label(&self) -> &'static str {
        match self {
            Self::Add { .. } => "New Ground Layer",
            Self::Set { .. } => "Ground Settings",
            Self::Move { .. } => "Reorder Ground",
            Self::Fill { .. } => "Fill Ground",
            Self::Delete { .. } => "Delete Ground Layer",
        }
    }

    pub(in crate::edit) fn apply(&self, world: &mut World, progress: &Progress) -> Result<(), EditError> {
        let check = |world: &World, own: Option<usize>, settings: &GroundSettings| {
            settings.check()?;
            crate::edit::check_name_is_free(
                "ground layer",
                &settings.name,
                own,
                world.ground.iter().map(GroundLayer::name),
            )
        };
        match self {
            Self::Add { texture, normal_map, settings } => {
                require(world.ground.len() < MAX_GROUND_LAYERS, || {
                    format!("a world holds at most {MAX_GROUND_LAYERS} ground layers")
                })?;
                check(world, None, settings)?;
                world.add_ground(Arc::clone(texture), (**settings).clone()).normal_map.clone_from(normal_map);
            }
            Self::Set { ground, texture, normal_map, settings } => {
                let index = position(world, ground)?;
                check(world, Some(index), settings)?;
                let layer = &mut world.ground[index];
                (layer.texture, layer.normal_map, layer.settings) =
                    (Arc::clone(texture), normal_map.clone(), Arc::new((**settings).clone()));
            }
            Self::Move { ground, to } => {
                require(*to < world.ground.len(), || {
                    format!("to must be below {}, the number of ground layers", world.ground.len())
                })?;
                let layer = world.ground.remove(position(world, ground)?);
                world.ground.insert(*to, layer);
            }
            Self::Fill { ground } => {
                let (index, spacing_m) = (position(world, ground)?, world.terrain.spacing_m());
                require(index > 0, || {
                    "the first ground layer already lies under everything; fill the layers above it".into()
                })?;
                memory::check_grid_fits("filling the ground", world.terrain.samples(), size_of::<u16>() as u64)?;
                let suitability =
                    Suitability::of_land(world, &world.ground[index].settings.rules, None, world.ground[index].id);
                // A sample is a corner of six triangles; two places inside them even out their slopes.
                let share = |xz: glam::Vec2| {
                    (suitability.at(xz - 0.3 * spacing_m) + suitability.at(xz + 0.3 * spacing_m)) / 2.0
                };
                world.ground[index].cover =
                    bands::mask_from_fn(world.terrain.samples(), progress, |at| share(at.as_vec2() * spacing_m))?;
            }
            Self::Delete { ground } => delete(world, position(world, ground)?),
        }
        Ok(())
    }
}

/// Removes the layer, and every rule and road's reference to it.
fn delete(world: &mut World, index: usize) {
    let id = world.ground.remove(index).id;
    for layer in
        world.layers.iter_mut().filter(|layer| layer.settings.rules.ground.is_some_and(|rule| rule.layer == id))
    {
        Arc::make_mut(&mut layer.settings).rules.ground = None;
    }
    for road in world.roads.iter_mut().filter(|road| road.settings.ground == Some(id)) {
        Arc::make_mut(&mut road.settings).ground = None;
    }
}

/// Painting adds to the layer and wears through those above it, so that it shows. Erasing only takes from it.
pub(in crate::edit) fn paint(
    world: &mut World,
    ground: &str,
    strength: f32,
    erase: bool,
    region: &BrushRegion,
    progress: &Progress,
) -> Result<(), EditError> {
    limits::SHARE.named("strength").check(strength)?;
    let index = position(world, ground)?;
    let before = world.clone();
    let rect = region.samples(&before.terrain);
    let painted = &before.ground[index];
    let suitability = Suitability::of_land(&before, &painted.settings.rules, None, painted.id);
    let share_at = |sample: UVec2| {
        let xz = sample.as_vec2() * before.terrain.spacing_m();
        let share = region.coverage(xz) * strength;
        if share > 0.0 && !erase { share * suitability.at(xz) } else { share }
    };

    // The first layer lies under everything, and has no cover of its own.
    let affected = index.max(1)..if erase { index + 1 } else { world.ground.len() };
    memory::check_grid_fits("painting the ground", rect.size(), size_of::<u16>() as u64)?;
    bands::over_samples(rect, progress, |band| {
        for layer in &mut world.ground[affected.clone()] {
            if layer.id == painted.id && !erase {
                layer.cover.rewrite(band, |at, level| level + step(Mask::FULL - level, share_at(at)));
            } else if layer.cover.touches(band) {
                layer.cover.rewrite(band, |at, level| level - step(level, share_at(at)));
            }
        }
    })?;
    Ok(())
}

/// A `share` of the `distance` left. It is rounded up, so that the weakest brush gets there in the end.
#[inline]
fn step(distance: u16, share: f32) -> u16 {
    ((f32::from(distance) * share).ceil() as u16).min(distance)
}
