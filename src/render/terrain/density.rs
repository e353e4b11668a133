//! A layer's plants per square metre, over one terrain page.

use glam::UVec2;

use super::texels::{PAGE_TEXELS, PageTexels};
use crate::world::random::{hash_at, unit};
use crate::world::{Layer, ScalarField};

/// About how many of a layer's plants are counted for one page; a prefix of each cell stands for the rest.
const COUNTED_PLANTS: f32 = 30_000.0;
const MIN_TEXELS_PER_BIN: f32 = 2.0;
/// The lattice has this many more points on each side than the page needs.
const BORDER_BINS: u32 = 1;

/// A histogram, on a lattice that lines up with the next page's.
pub struct PageDensity {
    lattice: ScalarField,
    texels_per_bin: f32,
}

impl PageDensity {
    /// With bins about `bin_m` wide. `None` where there are no plants.
    pub fn count(layer: &Layer, texels: PageTexels, bin_m: f32) -> Option<Self> {
        let wanted_texels = (bin_m.max(texels.step_m * MIN_TEXELS_PER_BIN) / texels.step_m).round() as u32;
        let texels_per_bin = wanted_texels.next_power_of_two().min(PAGE_TEXELS);
        let bin_m = texels_per_bin as f32 * texels.step_m;
        let side = PAGE_TEXELS / texels_per_bin + 1 + 2 * BORDER_BINS;
        let rect = texels.map_rect().grown(BORDER_BINS as f32 * bin_m);
        let cells = || layer.plants.cells().tiles_in(layer.plants.cells_around(rect.min, rect.max));
        let total: usize = cells().map(|(_, plants)| plants.len()).sum();
        if total == 0 {
            return None;
        }
        let counted_share = (COUNTED_PLANTS / total as f32).min(1.0);

        let mut values = vec![0.0; (side * side) as usize];
        for (cell, plants) in cells() {
            let counted = (plants.len() as f32 * counted_share + unit(hash_at(0, cell))) as usize;
            for plant in plants.iter().take(counted) {
                let place = (plant.position(cell).xz() - rect.min) / bin_m;
                if place.min_element() >= 0.0 && place.max_element() < (side - 1) as f32 {
                    let corner = place.as_uvec2();
                    let fraction = place - corner.as_vec2();
                    for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
                        let weight = (1.0 - (fraction - step.as_vec2()).abs()).element_product();
                        values[((corner.y + step.y) * side + corner.x + step.x) as usize] += weight;
                    }
                }
            }
        }
        for value in &mut values {
            *value /= counted_share * bin_m * bin_m;
        }
        Some(Self { lattice: ScalarField { size: UVec2::splat(side), values }, texels_per_bin: texels_per_bin as f32 })
    }

    pub fn at(&self, texel: UVec2) -> f32 {
        self.lattice.interpolate(texel.as_vec2() / self.texels_per_bin + BORDER_BINS as f32)
    }
}
