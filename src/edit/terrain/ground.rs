//! Adding, ordering and painting ground layers.

use std::sync::Arc;

use glam::UVec2;

use crate::edit::{BrushRegion, EditError, EditReport, bands, memory, remove_by_id};
use crate::progress::Progress;
use crate::world::limits::{self, Invalid, require};
use crate::world::{
    GroundLayer, GroundSettings, ItemId, LayerId, Mask, Picture, Suitability, World, by_id_mut, index_of,
};

#[derive(Debug, Clone)]
pub enum GroundEdit {
    Add {
        texture: Arc<Picture>,
        normal_map: Option<Arc<Picture>>,
        settings: Box<GroundSettings>,
    },
    Set {
        ground: LayerId,
        texture: Arc<Picture>,
        normal_map: Option<Arc<Picture>>,
        settings: Box<GroundSettings>,
    },
    /// To this place in the order, from 0 at the bottom.
    Move {
        ground: LayerId,
        to: usize,
    },
    /// Makes the layer cover just what its rules allow.
    Fill {
        ground: LayerId,
    },
    Delete {
        ground: LayerId,
    },
}

impl GroundEdit {
    /// A change of settings alone.
    pub fn set(layer: &GroundLayer, settings: GroundSettings) -> Self {
        Self::Set {
            ground: layer.id,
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

    pub(in crate::edit) fn apply(
        &self,
        world: &mut World,
        report: &mut EditReport,
        progress: &Progress,
    ) -> Result<(), EditError> {
        match self {
            Self::Add { texture, normal_map, settings } => {
                let layer = world.add_ground(Arc::clone(texture), (**settings).clone());
                layer.normal_map.clone_from(normal_map);
                report.created.push(ItemId::Ground(layer.id));
            }
            Self::Set { ground, texture, normal_map, settings } => {
                let layer = by_id_mut(&mut world.ground, *ground)?;
                layer.texture = Arc::clone(texture);
                layer.normal_map.clone_from(normal_map);
                layer.settings = Arc::new((**settings).clone());
            }
            Self::Move { ground, to } => {
                require(*to < world.ground.len(), || {
                    format!("to must be below {}, the number of ground layers", world.ground.len())
                })?;
                let layer = remove_by_id(&mut world.ground, *ground)?;
                world.ground.insert(*to, layer);
            }
            Self::Fill { ground } => fill(world, *ground, progress)?,
            Self::Delete { ground } => {
                delete(world, *ground)?;
                report.deleted.push(ItemId::Ground(*ground));
            }
        }
        Ok(())
    }
}

fn fill(world: &mut World, id: LayerId, progress: &Progress) -> Result<(), EditError> {
    /// A sample is a corner of six triangles. Two places inside them, this many spacings away, even out their slopes.
    const PROBE_OFFSET: f32 = 0.3;
    let index = index_of(&world.ground, id)?;
    require(index > 0, || "the first ground layer already lies under everything; fill the layers above it".into())?;
    memory::check_grid_fits("filling the ground", world.terrain.samples(), size_of::<u16>() as u64)?;
    let spacing_m = world.terrain.spacing_m();
    let offset_m = PROBE_OFFSET * spacing_m;
    let suitability = Suitability::of_land(world, &world.ground[index].settings.rules, None, id);
    let share = |sample: UVec2| {
        let xz = sample.as_vec2() * spacing_m;
        (suitability.at(xz - offset_m) + suitability.at(xz + offset_m)) / 2.0
    };
    world.ground[index].cover = bands::mask_from_fn(world.terrain.samples(), progress, share)?;
    Ok(())
}

/// Removes the layer, and every rule and road's reference to it.
fn delete(world: &mut World, id: LayerId) -> Result<(), Invalid> {
    remove_by_id(&mut world.ground, id)?;
    for layer in
        world.layers.iter_mut().filter(|layer| layer.settings.rules.ground.is_some_and(|rule| rule.layer == id))
    {
        Arc::make_mut(&mut layer.settings).rules.ground = None;
    }
    for road in world.roads.iter_mut().filter(|road| road.settings.ground == Some(id)) {
        Arc::make_mut(&mut road.settings).ground = None;
    }
    Ok(())
}

/// Painting adds to the layer and wears through those above it, so that it shows. Erasing only takes from it.
pub(in crate::edit) fn paint(
    world: &mut World,
    ground: LayerId,
    strength: f32,
    erase: bool,
    region: &BrushRegion,
    progress: &Progress,
) -> Result<(), EditError> {
    limits::SHARE.named("strength").check(strength)?;
    let index = index_of(&world.ground, ground)?;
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
