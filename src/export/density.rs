//! Pictures of how densely each layer is planted.

use std::io;

use glam::UVec2;
use rayon::prelude::*;

use super::pictures::png16;
use super::staging::Staging;
use super::{Problem, names};
use crate::progress::Progress;
use crate::world::{GridRect, Layer, World};

/// A density map's pixels are sized to hold about this many plants where the layer is densest, which makes
/// it a picture of density and not of single plants.
const PLANTS_PER_PIXEL: f32 = 24.0;
const MAX_DENSITY_SIDE: f32 = 4096.0;

/// A layer's density as a 16-bit grey PNG file, and the plants per square metre that white stands for.
pub fn density_map(world: &World, layer: &Layer) -> io::Result<(Vec<u8>, f32)> {
    let extent = world.terrain.extent_m();
    let count = |density: f32| {
        let pixel_m = (PLANTS_PER_PIXEL / density).sqrt().max(extent.max_element() / MAX_DENSITY_SIDE);
        let rect = GridRect::from_size((extent / pixel_m).round().as_uvec2().max(UVec2::ONE));
        let mut counts = vec![0_u32; rect.area()];
        for (spot, _) in layer.plants.all() {
            counts[rect.index_of((spot.map() / extent * rect.max.as_vec2()).as_uvec2().min(rect.max - 1))] += 1;
        }
        (rect, counts.iter().copied().max().unwrap_or(0).max(1) as f32, counts)
    };
    // Each count shows how dense the densest place is, and so how fine the next can be.
    let mut counted = count(layer.plants.count() as f32 / extent.element_product());
    for _ in 0..3 {
        if counted.1 > 2.0 * PLANTS_PER_PIXEL {
            counted = count(counted.1 * counted.0.area() as f32 / extent.element_product());
        }
    }
    let (rect, peak, counts) = counted;
    let levels: Vec<u16> = counts.iter().map(|&count| (count as f32 / peak * 65_535.0).round() as u16).collect();
    let file = png16(rect.size(), &levels)?;
    Ok((file, peak * rect.area() as f32 / extent.element_product()))
}

/// Each layer's density map, and a JSON file that says what white stands for in each.
pub(super) fn write(world: &World, staging: &Staging, progress: &Progress) -> Result<(), Problem> {
    progress.begin(world.layers.len());
    let stems = names::file_stems(world.layers.iter().map(Layer::name));
    let write = |(layer, stem): (&Layer, String)| {
        let ((file, peak), name) = (density_map(world, layer)?, format!("density/{stem}.png"));
        staging.write(&name, &file)?;
        progress.advance(1)?;
        Ok(serde_json::json!({"layer": layer.name(), "picture": name, "density": peak}))
    };
    let index = world.layers.par_iter().zip(stems).map(write).collect::<Result<Vec<_>, Problem>>()?;
    Ok(staging.write("density.json", format!("{:#}\n", serde_json::Value::from(index)).as_bytes())?)
}
