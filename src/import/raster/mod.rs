//! Grids of heights from pictures and elevation files, in the files' own units.

mod asc;
mod exr;
mod hgt;
mod raw;
mod tiff;

use std::path::Path;

use anyhow::{bail, ensure};
use glam::{DVec2, UVec2, uvec2};
use image::DynamicImage;
pub use raw::{RawEncoding, RawLayout, parse_size};
use rayon::prelude::*;

use super::kind::Format;
use super::{ImportError, picture, reading};
use crate::world::{HeightRange, limits};

const MAX_FILE_BYTES: u64 = 4 << 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Units {
    /// Grey levels from 0 to this.
    Levels(f32),
    /// Elevations; the factor turns them into metres.
    Length(f32),
}

impl Units {
    pub const METRES: Self = Self::Length(1.0);
}

#[derive(Debug, Clone)]
pub struct Raster {
    pub size: UVec2,
    /// Row by row from the top (north); NaN where there is no data.
    pub values: Vec<f32>,
    pub units: Units,
    /// The true size of a pixel, east to west and north to south, if the file says.
    pub cell_m: Option<DVec2>,
    /// The share of pixels with alpha under one half.
    pub transparent: f32,
    /// How a headerless file was read.
    pub raw: Option<RawLayout>,
}

impl Raster {
    fn new(size: UVec2, values: Vec<f32>, units: Units) -> Self {
        Self { size, values, units, cell_m: None, transparent: 0.0, raw: None }
    }

    pub fn range(&self) -> HeightRange {
        self.values.par_chunks(1 << 16).map(HeightRange::of).reduce(|| HeightRange::EMPTY, HeightRange::union)
    }

    pub fn mean(&self) -> f64 {
        let known = self.values.iter().filter(|value| !value.is_nan());
        let (sum, count) = known.fold((0.0, 0.0), |(sum, count), &value| (sum + f64::from(value), count + 1.0));
        sum / count
    }

    /// Top-left, top-right, bottom-left and bottom-right.
    pub fn corners(&self) -> [Option<f32>; 4] {
        let width = self.size.x as usize;
        let count = self.values.len();
        [0, width - 1, count - width, count - 1].map(|index| Some(self.values[index]).filter(|value| !value.is_nan()))
    }
}

/// `raw` gives the layout of a headerless file; without it, the layout is worked out.
pub fn read_raster(path: &Path, raw: Option<RawLayout>) -> Result<Raster, ImportError> {
    reading(path, || {
        let mut raster = match if raw.is_some() { Format::Raw } else { Format::of(path)? } {
            Format::Picture => from_picture(picture::decode_file(path, check_size)?),
            Format::Tiff => tiff::read(path)?,
            Format::Exr => exr::read(path)?,
            Format::Raw => raw::read(path, raw)?,
            Format::Hgt => hgt::read(path)?,
            Format::Asc => asc::parse(&super::read_bytes(path, MAX_FILE_BYTES)?)?,
            other => bail!("it is {}, not a heightmap", other.kind().described()),
        };
        // Float files mark gaps with infinities, or with values near the end of their range.
        raster.values.par_iter_mut().filter(|value| value.abs() > 1e30).for_each(|value| *value = f32::NAN);
        ensure!(raster.values.iter().any(|value| !value.is_nan()), "every cell is marked as having no data");
        Ok(raster)
    })
}

/// A strip one pixel wide cannot be a terrain, but it can be described.
fn check_size(size: UVec2) -> Result<(), limits::Invalid> {
    limits::require(size.min_element() > 0, || "it has no pixels".into())?;
    limits::check_samples(size.max(UVec2::splat(2)))
}

fn from_picture(image: DynamicImage) -> Raster {
    let size = uvec2(image.width(), image.height());
    let colour = image.color();
    let channels = colour.channel_count().into();
    match colour.bytes_per_pixel() / colour.channel_count() {
        1 => from_channels(size, image.as_bytes(), channels, Units::Levels(255.0), f32::from),
        2 => from_channels(
            size,
            bytemuck::cast_slice::<_, u16>(image.as_bytes()),
            channels,
            Units::Levels(65_535.0),
            f32::from,
        ),
        _ => from_channels(size, bytemuck::cast_slice::<_, f32>(image.as_bytes()), channels, Units::METRES, f32::from),
    }
}

/// From interleaved grey, grey and alpha, RGB or RGBA. A colour's value is the mean of its three channels.
fn from_channels<T: Copy + Sync>(
    size: UVec2,
    samples: &[T],
    channels: usize,
    units: Units,
    number: impl Fn(T) -> f32 + Sync,
) -> Raster {
    let pixels = || samples.par_chunks_exact(channels);
    let value = |pixel: &[T]| match *pixel {
        [r, g, b, ..] => ((f64::from(number(r)) + f64::from(number(g)) + f64::from(number(b))) / 3.0) as f32,
        _ => number(pixel[0]),
    };
    let mut raster = Raster::new(size, pixels().map(value).collect(), units);
    if channels == 2 || channels == 4 {
        let opaque = if let Units::Levels(max) = units { max } else { 1.0 };
        let clear = pixels().filter(|pixel| number(pixel[channels - 1]) < opaque / 2.0).count();
        raster.transparent = clear as f32 / raster.values.len() as f32;
    }
    raster
}

/// The size in metres of a pixel measured in degrees, at a latitude, on the WGS 84 ellipsoid.
fn metres_from_degrees(cell: DVec2, latitude: f64) -> DVec2 {
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_99;
    let (sine, cosine) = latitude.to_radians().sin_cos();
    let flattening = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    let radii =
        DVec2::new(cosine / flattening.sqrt(), (1.0 - ECCENTRICITY_SQUARED) / flattening.powf(1.5)) * EARTH_RADIUS_M;
    cell * radii * 1_f64.to_radians()
}

const EARTH_RADIUS_M: f64 = 6_378_137.0;
