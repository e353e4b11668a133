//! Pictures of how densely each layer is planted.

use std::io;

use glam::{UVec2, Vec2, uvec2};
use rayon::prelude::*;

use super::pictures::png16;
use super::staging::Staging;
use super::{ExportProblem, names};
use crate::progress::Progress;
use crate::world::{AllowedShares, GridRect, Layer, World, limits};

/// A density map's pixels are sized to hold about this many plants where the layer is densest, which makes
/// it a picture of density and not of single plants.
const PLANTS_PER_PIXEL: f32 = 24.0;
const MAX_DENSITY_SIDE: f32 = 4096.0;
/// How many times the plants may be counted again in finer pixels.
const MAX_REFINEMENTS: usize = 3;
/// A picture with fewer planted pixels than this is tried at finer sizes, in case its plants stand in small patches.
const FEW_PIXELS: usize = 256;
/// Finer pixels that hold fewer plants than this show single plants, and not patches.
const LEAST_PLANTS_PER_PIXEL: f32 = 3.0;
/// The levels above black that a reader with 8 bits can tell apart.
const BYTE_LEVELS: f32 = 255.0;

/// How many of a layer's plants stand in each pixel of a picture over the terrain.
struct PixelCounts {
    pixels: GridRect,
    pixel_m2: f32,
    counts: Vec<u32>,
    /// The greatest count, and at least 1.
    peak: f32,
}

impl PixelCounts {
    /// In pixels that suit `density`.
    fn new(layer: &Layer, extent_m: Vec2, density: f32) -> Self {
        let pixel_m = (PLANTS_PER_PIXEL / density).sqrt().max(extent_m.max_element() / MAX_DENSITY_SIDE);
        let pixels = GridRect::from_size((extent_m / pixel_m).round().as_uvec2().max(UVec2::ONE));
        let mut counts = vec![0_u32; pixels.area()];
        for (position, _) in layer.plants.all() {
            let pixel = (position.xz() / extent_m * pixels.max.as_vec2()).as_uvec2().min(pixels.max - 1);
            counts[pixels.index_of(pixel)] += 1;
        }
        let peak = counts.iter().copied().max().unwrap_or(0).max(1) as f32;
        Self { pixels, pixel_m2: extent_m.element_product() / pixels.area() as f32, counts, peak }
    }

    fn planted_pixels(&self) -> usize {
        self.counts.iter().filter(|&&count| count > 0).count()
    }

    /// The same in finer pixels, if those show that the plants take under half of the ground that these give them.
    fn fitted_to_patches(self, layer: &Layer, extent_m: Vec2) -> Self {
        let plants = layer.plants.count() as f32;
        let mut finest: Option<Self> = None;
        loop {
            let last = finest.as_ref().unwrap_or(&self);
            if plants == 0.0 || last.planted_pixels() >= FEW_PIXELS {
                break;
            }
            let finer = Self::new(layer, extent_m, PLANTS_PER_PIXEL / (last.pixel_m2 / 4.0));
            if finer.pixels == last.pixels || plants / (finer.planted_pixels() as f32) < LEAST_PLANTS_PER_PIXEL {
                break;
            }
            finest = Some(finer);
        }
        let planted_m2 = |counted: &Self| counted.planted_pixels() as f32 * counted.pixel_m2;
        finest.filter(|finest| planted_m2(finest) < planted_m2(&self) / 2.0).unwrap_or(self)
    }

    fn peak_density(&self) -> f32 {
        self.peak / self.pixel_m2
    }

    /// The density that white stands for. Planting from the picture is never denser than white, so it must cover
    /// the pixels whose plants crowd on the part that the rules allow.
    fn white_density(&self, world: &World, layer: &Layer) -> f32 {
        let allowed = AllowedShares::new(world, layer, self.pixels.max, self.peak_density());
        let width = self.pixels.max.x as usize;
        let gathered = |(index, &count): (usize, &u32)| {
            let pixel = uvec2((index % width) as u32, (index / width) as u32);
            AllowedShares::gathered(count as f32, allowed.of_pixel(pixel))
        };
        let planted = self.counts.par_iter().enumerate().filter(|&(_, &count)| count > 0);
        let densest = planted.map(gathered).reduce(|| self.peak, f32::max);
        // With a whole number of levels to a plant, the counts are exact in 8 bits too.
        let levels_per_plant = (BYTE_LEVELS / densest).floor().max(1.0);
        limits::DENSITY.clamp((BYTE_LEVELS / levels_per_plant).max(self.peak) / self.pixel_m2)
    }
}

/// A layer's density as a 16-bit grey PNG file, and the plants per square metre that white stands for.
pub fn density_map(world: &World, layer: &Layer) -> io::Result<(Vec<u8>, f32)> {
    let extent_m = world.terrain.extent_m();
    let mut counted = PixelCounts::new(layer, extent_m, layer.plants.count() as f32 / extent_m.element_product());
    // Each count shows how dense the densest place is, and so how fine the next can be.
    for _ in 0..MAX_REFINEMENTS {
        if counted.peak > 2.0 * PLANTS_PER_PIXEL {
            counted = PixelCounts::new(layer, extent_m, counted.peak_density());
        }
    }
    let counted = counted.fitted_to_patches(layer, extent_m);
    let white = counted.white_density(world, layer);
    let levels_per_plant = f32::from(u16::MAX) / (white * counted.pixel_m2);
    let levels: Vec<u16> =
        counted.counts.iter().map(|&count| (count as f32 * levels_per_plant).round() as u16).collect();
    Ok((png16(counted.pixels.max, &levels)?, white))
}

/// Each layer's density map, and a JSON file that says what white stands for in each.
pub(super) fn write(world: &World, staging: &Staging, progress: &Progress) -> Result<(), ExportProblem> {
    progress.begin(world.layers.len());
    let stems = names::file_stems(world.layers.iter().map(Layer::name));
    let write = |(layer, stem): (&Layer, String)| {
        let (file, peak) = density_map(world, layer)?;
        let name = format!("density/{stem}.png");
        staging.write(&name, &file)?;
        progress.advance(1)?;
        Ok(serde_json::json!({"layer": layer.name(), "picture": name, "density": peak}))
    };
    let index = world.layers.par_iter().zip(stems).map(write).collect::<Result<Vec<_>, ExportProblem>>()?;
    Ok(staging.write("density.json", format!("{:#}\n", serde_json::Value::from(index)).as_bytes())?)
}
