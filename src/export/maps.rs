//! Pictures of a world, seen from above with north at the top.

use std::io;

use glam::{UVec2, Vec3Swizzles, vec3};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use super::staging::Staging;
use super::{Problem, ground, names};
use crate::progress::Progress;
use crate::world::{GridRect, Layer, Picture, World};

/// A density map's pixels are sized to hold about this many plants where the layer is densest, which makes
/// it a picture of density and not of single plants.
const PLANTS_PER_PIXEL: f32 = 24.0;
const MAX_DENSITY_SIDE: f32 = 4096.0;

pub fn png(picture: &Picture) -> io::Result<Vec<u8>> {
    encode_png(picture.size(), picture.pixels().as_flattened(), ExtendedColorType::Rgba8)
}

pub fn png16(size: UVec2, greys: &[u16]) -> io::Result<Vec<u8>> {
    encode_png(size, bytemuck::cast_slice(greys), ExtendedColorType::L16)
}

pub fn write_lightmap(world: &World, staging: &Staging) -> io::Result<()> {
    world.environment.lightmap.iter().try_for_each(|lightmap| staging.write_png("lightmap.png", lightmap).map(drop))
}

pub fn encode_png(size: UVec2, bytes: &[u8], colour: ExtendedColorType) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(bytes, size.x, size.y, colour).map_err(io::Error::other)?;
    Ok(file)
}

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
pub(super) fn write_density(world: &World, staging: &Staging, progress: &Progress) -> Result<(), Problem> {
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

/// The ground's colour, its normals and its slope, and the lightmap if there is one.
pub(super) fn write_surface(world: &World, staging: &Staging, progress: &Progress) -> Result<(), Problem> {
    let (terrain, size) = (&world.terrain, world.terrain.samples());
    let normal = |at: UVec2| terrain.smooth_normal(at.as_vec2() * terrain.spacing_m(), terrain.spacing_m());
    progress.begin(3);
    staging.write_png("colour.png", &ground::colour_map(world))?;
    progress.advance(1)?;
    let normals = ground::pixels(size, |at| ground::opaque(normal(at).xzy() * vec3(0.5, -0.5, 0.5) + 0.5));
    staging.write_png("normal.png", &Picture::new(size, normals))?;
    progress.advance(1)?;
    let slopes =
        ground::pixels(size, |at| (normal(at).y.min(1.0).acos().to_degrees() / 90.0 * 65_535.0).round() as u16);
    staging.write("slope.png", &png16(size, &slopes)?)?;
    Ok(write_lightmap(world, staging)?)
}
