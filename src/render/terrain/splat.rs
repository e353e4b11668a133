//! The weights of the ground layers over one terrain page.

use glam::{UVec2, UVec4, Vec3};

use super::texels::PageTexels;
use crate::render::shader_types::{MAX_SPLAT_MAPS, WEIGHTS_PER_SPLAT_MAP};
use crate::world::{GroundMix, Picture, World, byte_of};

/// How many ground layers one page can show; the faintest of any more are left out.
const PALETTE_SIZE: usize = MAX_SPLAT_MAPS * WEIGHTS_PER_SPLAT_MAP;

/// Empty if the world has no ground layers.
#[derive(Default)]
pub struct SplatWeights {
    /// The index of each ground layer that shows on the page.
    palette: Vec<usize>,
    /// The mean colour of each of them.
    colours: Vec<Vec3>,
    /// For each texel, a weight for each of them.
    weights: Vec<[u8; PALETTE_SIZE]>,
}

impl SplatWeights {
    pub fn new(world: &World, texels: PageTexels) -> Self {
        if world.ground.is_empty() {
            return Self::default();
        }
        let mix = GroundMix::new(world, texels.samples());
        let mut palette = mix.layers();
        if palette.len() > PALETTE_SIZE {
            let mut totals = vec![0.0_f32; world.ground.len()];
            for texel in PageTexels::RECT.coords() {
                mix.visit(|mask| mask.get(texels.sample(texel)), |layer, weight| totals[layer] += weight);
            }
            palette.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
            palette.truncate(PALETTE_SIZE);
        }

        // A layer that is left out gives its weight to the heaviest.
        let slot_of = |layer: usize| palette.iter().position(|&shown| shown == layer).unwrap_or(0);
        let slots: Vec<usize> = (0..world.ground.len()).map(slot_of).collect();
        let weights_at = |texel: UVec2| {
            let mut weights = [0_u8; PALETTE_SIZE];
            mix.visit(
                |mask| mask.get(texels.sample(texel)),
                |layer, weight| weights[slots[layer]] = weights[slots[layer]].saturating_add(byte_of(weight)),
            );
            weights
        };
        Self {
            weights: PageTexels::RECT.coords().map(weights_at).collect(),
            colours: palette.iter().map(|&layer| world.ground[layer].mean_colour()).collect(),
            palette,
        }
    }

    /// The ground's gamma-encoded colour without its textures' detail, if it has any layers.
    pub fn mean_colour(&self, texel: UVec2) -> Option<Vec3> {
        let weights = self.weights.get(PageTexels::RECT.index_of(texel))?;
        Some(self.colours.iter().zip(weights).map(|(colour, &weight)| colour * f32::from(weight) / 255.0).sum())
    }

    /// As many as the palette needs.
    pub fn splat_maps(&self) -> Vec<Picture> {
        let splat_map = |index: usize| {
            let channels = self.weights.iter().map(|all| all.as_chunks::<WEIGHTS_PER_SPLAT_MAP>().0[index]);
            Picture::new(PageTexels::SIZE, channels.collect())
        };
        (0..self.palette.len().div_ceil(WEIGHTS_PER_SPLAT_MAP)).map(splat_map).collect()
    }

    /// The ground layer that each channel of each splat map weighs.
    pub fn layers_by_channel(&self) -> [UVec4; MAX_SPLAT_MAPS] {
        let layers: [u32; PALETTE_SIZE] =
            std::array::from_fn(|slot| self.palette.get(slot).map_or(0, |&layer| layer as u32));
        bytemuck::cast(layers)
    }
}
