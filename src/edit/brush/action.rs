//! What a brush does to the ground that it covers.

use glam::Vec2;

use crate::edit::{AtlasCellChoice, BrushRegion, EditError, Planting, Sculpt, brushes, ground, layers};
use crate::memory;
use crate::progress::Progress;
use crate::world::{Plant, World};

#[derive(Debug, Clone, PartialEq)]
pub enum BrushAction {
    Paint(Planting),
    /// Erases from one layer, or with `all` from every visible one.
    Erase {
        layer: Option<String>,
        all: bool,
    },
    /// Erases from the visible layers of a biome.
    EraseBiome {
        biome: String,
    },
    /// Removes `strength`, a share, of the plants.
    Thin {
        layer: String,
        strength: f32,
    },
    SetCell {
        layer: String,
        cell: AtlasCellChoice,
    },
    Resize {
        layer: String,
        factor: f32,
    },
    /// Gives plants the layer's current variation, and removes those that its rules now forbid.
    Reapply {
        layer: String,
    },
    Sculpt(Sculpt),
    /// Each dab goes `strength` of the way to full cover, or with `erase`, to none.
    PaintGround {
        ground: String,
        strength: f32,
        erase: bool,
    },
}

impl BrushAction {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Paint(_) => "Paint",
            Self::Erase { .. } | Self::EraseBiome { .. } => "Erase",
            Self::Thin { .. } => "Thin",
            Self::SetCell { .. } => "Set Cell",
            Self::Resize { .. } => "Resize",
            Self::Reapply { .. } => "Reapply",
            Self::Sculpt(sculpt) => sculpt.tool.label(),
            Self::PaintGround { .. } => "Paint Ground",
        }
    }

    /// Whether dabs build on one another. The other actions keep the stroke's strongest coverage.
    pub fn accumulates(&self) -> bool {
        matches!(self, Self::Sculpt(_) | Self::PaintGround { .. })
    }

    /// The layer whose cells it copies with changes.
    fn rewritten_layer(&self) -> Option<&str> {
        match self {
            Self::Thin { layer, .. }
            | Self::SetCell { layer, .. }
            | Self::Resize { layer, .. }
            | Self::Reapply { layer } => Some(layer),
            _ => None,
        }
    }

    /// Takes what the action needs from the place where its stroke begins.
    pub(in crate::edit) fn anchor(&mut self, world: &World, start: Vec2) {
        if let Self::Sculpt(sculpt) = self {
            sculpt.anchor(&world.terrain, start);
        }
    }

    /// Applies `dabs[first_new..]`; the dabs before those are the stroke so far.
    /// `seed` picks the plants that a partial effect takes; it is the same throughout a stroke.
    pub(in crate::edit) fn apply(
        &self,
        world: &mut World,
        dabs: &[BrushRegion],
        first_new: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<(), EditError> {
        if let Self::Paint(planting) = self {
            planting.check_room(world, &dabs[first_new..], progress)?;
        }
        if let (Some(layer), [BrushRegion::Everywhere]) = (self.rewritten_layer(), dabs) {
            let plants = layers::layer_named(world, layer)?.plants.count();
            memory::check_fits("changing every plant", plants * size_of::<Plant>() as u64)?;
        }
        // A lone dab reports its own progress; several count as one unit each.
        let lone = dabs.len() - first_new == 1;
        let silent = progress.silent();
        progress.begin(if lone { 0 } else { dabs.len() - first_new });
        for (index, dab) in dabs.iter().enumerate().skip(first_new) {
            let earlier = &dabs[..index];
            let own_progress = if lone { progress } else { &silent };
            match self {
                Self::Paint(planting) => planting.scatter(world, dab, own_progress)?,
                Self::Erase { layer, all } => brushes::erase(world, layer.as_deref(), *all, dab, seed, own_progress)?,
                Self::EraseBiome { biome } => brushes::erase_biome(world, biome, dab, seed, own_progress)?,
                Self::Thin { layer, strength } => brushes::thin(world, layer, *strength, dab, seed, own_progress)?,
                Self::SetCell { layer, cell } => brushes::set_cell(world, layer, *cell, dab, own_progress)?,
                Self::Resize { layer, factor } => brushes::resize(world, layer, *factor, dab, earlier, own_progress)?,
                Self::Reapply { layer } => brushes::reapply(world, layer, dab, own_progress)?,
                Self::Sculpt(sculpt) => sculpt.dab(world, dab, own_progress)?,
                Self::PaintGround { ground, strength, erase } => {
                    ground::paint(world, ground, *strength, *erase, dab, own_progress)?
                }
            }
            progress.advance(usize::from(!lone))?;
        }
        world.derive();
        Ok(())
    }
}
