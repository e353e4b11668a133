//! Heights as files: 16-bit levels, and floats.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use bytemuck::cast_slice;
use exr::prelude::{Encoding, Image, LineOrder, WritableImage};
use rayon::prelude::*;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;

use super::staging::Staging;
use super::{ExportProblem, pictures};
use crate::progress::Progress;
use crate::world::{HeightRange, ScalarField, World};

/// How heights become 16-bit values: `height = lowest_m + value × step_m`.
#[derive(Clone, Copy)]
pub struct HeightEncoding {
    pub lowest_m: f32,
    pub step_m: f32,
}

impl HeightEncoding {
    pub fn over(range: HeightRange) -> Self {
        Self { lowest_m: range.min, step_m: range.span().max(1.0) / f32::from(u16::MAX) }
    }

    pub fn encode(self, heights: &[f32]) -> Vec<u16> {
        heights.iter().map(|height| ((height - self.lowest_m) / self.step_m + 0.5) as u16).collect()
    }
}

/// An RGB file of 32-bit floats, with each value in all three channels.
pub fn write_exr(path: &Path, values: &ScalarField) -> io::Result<()> {
    let pixel = |x: usize, y: usize| <(f32, f32, f32)>::from([values.row(y as u32)[x]; 3]);
    let channels = exr::prelude::SpecificChannels::rgb(|at: exr::math::Vec2<usize>| pixel(at.x(), at.y()));
    // In order of lines: otherwise the blocks come as the threads finish them, and no two files are alike.
    let encoding = Encoding { line_order: LineOrder::Increasing, ..Encoding::FAST_LOSSLESS };
    let image = Image::from_encoded_channels((values.size.x as usize, values.size.y as usize), encoding, channels);
    image.write().to_file(path).map_err(io::Error::other)
}

/// A GeoTIFF whose pixels are the spacing apart, with the first sample at the origin.
fn write_tiff(path: &Path, heights: &ScalarField, spacing_m: f32) -> tiff::TiffResult<()> {
    let mut encoder = TiffEncoder::new(BufWriter::new(File::create(path)?))?;
    let spacing_m = f64::from(spacing_m);
    let mut image = encoder.new_image::<Gray32Float>(heights.size.x, heights.size.y)?;
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[spacing_m, spacing_m, 0.0][..])?;
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.5, 0.5, 0.0, 0.0, 0.0, 0.0_f64][..])?;
    image.write_data(&heights.values)
}

pub fn write(world: &World, staging: &Staging, progress: &Progress) -> Result<(), ExportProblem> {
    staging.check_ahead(&["heightmap.exr", "heightmap.json", "heightmap.png", "heightmap.raw", "heightmap.tif"])?;
    let heights = world.terrain.to_field();
    let spacing_m = world.terrain.spacing_m();
    let levels = HeightEncoding::over(heights.range());
    let values = levels.encode(&heights.values);
    let writers: [&(dyn Fn() -> io::Result<()> + Sync); 4] = [
        &|| staging.write("heightmap.png", &pictures::png16(heights.size, &values)?),
        &|| staging.write("heightmap.raw", cast_slice(&values)),
        &|| write_exr(&staging.create("heightmap.exr")?, &heights),
        &|| write_tiff(&staging.create("heightmap.tif")?, &heights, spacing_m).map_err(io::Error::other),
    ];
    progress.begin(writers.len());
    writers.par_iter().try_for_each(|write| Ok::<_, ExportProblem>(write().map(|()| progress.advance(1))??))?;
    let highest_m = levels.lowest_m + levels.step_m * f32::from(u16::MAX);
    let facts =
        serde_json::json!({"size": heights.size, "spacing": spacing_m, "heights": [levels.lowest_m, highest_m]});
    Ok(staging.write("heightmap.json", format!("{facts:#}\n").as_bytes())?)
}
