//! Every change to a world. The editor's tools and `sward edit` apply the same [`Edit`] values.

mod bands;
mod brush;
mod history;
mod removals;
mod scene;
mod terrain;
mod vegetation;

use std::sync::Arc;

use glam::Vec2;

pub use self::brush::*;
pub use self::history::History;
pub use self::removals::removals;
pub use self::scene::*;
pub use self::terrain::*;
pub use self::vegetation::*;
use crate::progress::{Cancelled, Progress};
use crate::world::limits::{Invalid, require};
use crate::world::{LayerSettings, Picture, PlantArt, PlantAttributes, World};

#[derive(Debug, Clone, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// One step of work. Layers and biomes are given by name.
#[derive(Debug, Clone)]
pub enum Edit {
    /// An action along the path of a brush.
    Stroke {
        action: BrushAction,
        brush: Brush,
        path: Vec<PathPoint>,
    },
    /// An action over the whole terrain: painting fills, and erasing clears.
    Everywhere(BrushAction),

    AddLayer {
        art: PlantArt,
        settings: Box<LayerSettings>,
    },
    SetLayer {
        layer: String,
        settings: Box<LayerSettings>,
    },
    /// Replaces a layer's texture or mesh, and keeps its plants.
    SetArt {
        layer: String,
        art: PlantArt,
    },
    SetMask {
        layer: String,
        mask: Option<Arc<Picture>>,
    },
    DuplicateLayer {
        layer: String,
        name: Option<String>,
    },
    DeleteLayer {
        layer: String,
    },

    /// One plant, exactly where it is asked for.
    Place {
        layer: String,
        at: Vec2,
        cell: AtlasCellChoice,
    },
    /// Plants from a file; those without attributes get the layer's variation.
    AddPlants {
        layer: String,
        plants: Arc<Vec<(Vec2, Option<PlantAttributes>)>>,
    },
    /// Replants a layer so that white in `map` has `density`.
    SetDensityMap {
        layer: String,
        picture: Arc<Picture>,
        density: f32,
        cell: AtlasCellChoice,
    },
    Transform {
        selection: Selection,
        transform: Transform,
    },
    Delete {
        selection: Selection,
    },

    /// Creates a biome, or replaces the members of the one with this name.
    SetBiome {
        name: String,
        members: Vec<(String, f32)>,
    },
    RenameBiome {
        biome: String,
        name: String,
    },
    DeleteBiome {
        biome: String,
    },
    AddBiomeKit(BiomeKit),

    Terrain(TerrainEdit),
    Ground(GroundEdit),
    Scene(SceneEdit),
}

impl From<TerrainEdit> for Edit {
    fn from(edit: TerrainEdit) -> Self {
        Self::Terrain(edit)
    }
}

impl From<GroundEdit> for Edit {
    fn from(edit: GroundEdit) -> Self {
        Self::Ground(edit)
    }
}

impl From<SceneEdit> for Edit {
    fn from(edit: SceneEdit) -> Self {
        Self::Scene(edit)
    }
}

impl Edit {
    /// What the user reads after "Undo".
    pub fn label(&self) -> &'static str {
        match self {
            Self::Everywhere(BrushAction::Paint(_)) => "Fill",
            Self::Everywhere(BrushAction::Erase { .. } | BrushAction::EraseBiome { .. }) => "Clear",
            Self::Stroke { action, .. } | Self::Everywhere(action) => action.label(),
            Self::AddLayer { .. } => "New Layer",
            Self::SetLayer { .. } => "Layer Settings",
            Self::SetArt { art: PlantArt::Billboard(_), .. } => "Replace Texture",
            Self::SetArt { art: PlantArt::Mesh(_), .. } => "Replace Mesh",
            Self::SetMask { .. } => "Layer Mask",
            Self::DuplicateLayer { .. } => "Duplicate Layer",
            Self::DeleteLayer { .. } => "Delete Layer",
            Self::Place { .. } => "Place Plant",
            Self::AddPlants { .. } => "Load Plants",
            Self::SetDensityMap { .. } => "Import Density Map",
            Self::Transform { transform, .. } if transform.duplicate => "Duplicate",
            Self::Transform { .. } => "Transform",
            Self::Delete { .. } => "Delete",
            Self::SetBiome { .. } => "Biome",
            Self::RenameBiome { .. } => "Rename Biome",
            Self::DeleteBiome { .. } => "Delete Biome",
            Self::AddBiomeKit(_) => "Load Biome",
            Self::Terrain(edit) => edit.label(),
            Self::Ground(edit) => edit.label(),
            Self::Scene(edit) => edit.label(),
        }
    }

    /// The world after this edit. `before` is never touched, so a failure or a cancel changes nothing.
    pub fn apply(&self, before: &World, progress: &Progress) -> Result<World, EditError> {
        let mut after = before.clone();
        let world = &mut after;
        match self {
            Self::Stroke { action: BrushAction::Sculpt(sculpt), brush, path } if sculpt.tool.is_placed() => {
                sculpt.place(world, brush, path)?
            }
            Self::Stroke { action, brush, path } => {
                let mut stroke = Stroke::new(action.clone(), brush.clone())?;
                stroke.extend(world, path, progress)?;
                stroke.finish(world, progress)?;
            }
            Self::Everywhere(action) => {
                action.apply(world, &[BrushRegion::Everywhere], 0, brushes::stroke_seed(before), progress)?
            }

            Self::AddLayer { art, settings } => layers::add(world, art, settings)?,
            Self::SetLayer { layer, settings } => layers::set(world, layer, settings)?,
            Self::SetArt { layer, art } => layers::set_art(layers::named_mut(world, layer)?, art),
            Self::SetMask { layer, mask } => layers::named_mut(world, layer)?.mask.clone_from(mask),
            Self::DuplicateLayer { layer, name } => layers::duplicate(world, layer, name.as_deref())?,
            Self::DeleteLayer { layer } => layers::delete(world, layer)?,

            Self::Place { layer, at, cell } => variation::add_plants(world, layer, &[(*at, None)], *cell)?,
            Self::AddPlants { layer, plants } => variation::add_plants(world, layer, plants, AtlasCellChoice::Random)?,
            Self::SetDensityMap { layer, picture, density, cell } => {
                scatter::replant_from_map(world, layer, picture, *density, *cell, progress)?;
            }
            Self::Transform { selection, transform } => selection.transform(world, transform)?,
            Self::Delete { selection } => selection.delete(world)?,

            Self::SetBiome { name, members } => biomes::set(world, name, members)?,
            Self::RenameBiome { biome, name } => biomes::rename(world, biome, name)?,
            Self::DeleteBiome { biome } => drop(world.biomes.remove(biomes::position(before, biome)?)),
            Self::AddBiomeKit(kit) => kit.add_to(world)?,

            Self::Terrain(edit) => edit.apply(world, progress)?,
            Self::Ground(edit) => edit.apply(world, progress)?,
            Self::Scene(edit) => edit.apply(world, progress)?,
        }
        progress.check()?;
        after.check(Some(before))?;
        after.derive();
        Ok(after)
    }
}

/// Where `name` is among `names`, or an error that lists some of those there are.
fn position_of<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize, Invalid> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let known: Vec<String> = names.take(20).map(|name| format!("{name:?}")).collect();
        Invalid(match known.as_slice() {
            [] => format!("there is no {kind} named {name:?}; add it first"),
            _ => format!("there is no {kind} named {name:?}; choose from {}", known.join(", ")),
        })
    })
}

/// `own` is the place among `names` of the one that is to have the name.
fn check_name_is_free<'a>(
    kind: &str,
    name: &str,
    own: Option<usize>,
    mut names: impl Iterator<Item = &'a str>,
) -> Result<(), Invalid> {
    let holder = names.position(|known| known == name);
    require(holder.is_none() || holder == own, || {
        format!("there is already a {kind} named {name:?}; choose another name")
    })
}
