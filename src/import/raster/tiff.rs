//! TIFF, and GeoTIFF's scale, units and gaps.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, ensure};
use glam::{DVec2, UVec2, dvec2};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{EARTH_RADIUS_M, Raster, Units, check_size, from_channels, metres_from_degrees};
use crate::import::{text, xml};

const GDAL_METADATA: Tag = Tag::Unknown(42_112);
const MODEL_TYPE_KEY: u16 = 1024;
const PROJECTION_KEY: u16 = 3072;
const LINEAR_UNITS_KEY: u16 = 3076;
const VERTICAL_UNITS_KEY: u16 = 4099;
const GEOGRAPHIC: u16 = 2;
const WEB_MERCATOR: u16 = 3857;

type Tiff = Decoder<BufReader<File>>;

pub fn read(path: &Path) -> anyhow::Result<Raster> {
    const DAMAGED: &str = "it is damaged, or a kind of TIFF that Sward cannot decode";
    let mut limits = Limits::default();
    limits.decoding_buffer_size = usize::MAX >> 30;
    limits.intermediate_buffer_size = usize::MAX >> 30;
    let mut tiff = Decoder::new(BufReader::new(File::open(path)?)).context(DAMAGED)?.with_limits(limits);
    let size = UVec2::from(tiff.dimensions()?);
    check_size(size)?;
    let colour = tiff.colortype().context(DAMAGED)?;
    ensure!(colour.num_samples() <= 4, "it has {} bands; save the elevation band alone", colour.num_samples());
    ensure!(
        colour.bit_depth().is_multiple_of(8),
        "it has {} bits a sample; save it with 8, 16 or 32",
        colour.bit_depth()
    );

    let no_data = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|value| text::number(&value).ok());
    let no_data = no_data.map(|value| value as f32);
    let known = |value: f32| if Some(value) == no_data { f32::NAN } else { value };
    let mut decoded = tiff.read_image().context(DAMAGED)?;
    // With bands in separate planes, only the first is read.
    let channels =
        decoded.as_buffer(0).byte_len() / usize::from(colour.bit_depth() / 8) / size.element_product() as usize;
    ensure!(channels > 0, DAMAGED);
    let metres = Units::METRES;
    let mut raster = match &decoded {
        DecodingResult::U8(samples) => {
            from_channels(size, samples, channels, Units::Levels(255.0), |v| known(v.into()))
        }
        DecodingResult::U16(samples) => {
            from_channels(size, samples, channels, Units::Levels(65_535.0), |v| known(v.into()))
        }
        DecodingResult::U32(samples) => {
            from_channels(size, samples, channels, Units::Levels(u32::MAX as f32), |v| known(v as f32))
        }
        DecodingResult::U64(samples) => from_channels(size, samples, channels, metres, |v| known(v as f32)),
        DecodingResult::I8(samples) => from_channels(size, samples, channels, metres, |v| known(v.into())),
        DecodingResult::I16(samples) => from_channels(size, samples, channels, metres, |v| known(v.into())),
        DecodingResult::I32(samples) => from_channels(size, samples, channels, metres, |v| known(v as f32)),
        DecodingResult::I64(samples) => from_channels(size, samples, channels, metres, |v| known(v as f32)),
        DecodingResult::F16(samples) => from_channels(size, samples, channels, metres, |v| known(v.into())),
        DecodingResult::F32(samples) => from_channels(size, samples, channels, metres, known),
        DecodingResult::F64(samples) => from_channels(size, samples, channels, metres, |v| known(v as f32)),
    };
    georeference(&mut tiff, &mut raster, channels);
    Ok(raster)
}

fn georeference(tiff: &mut Tiff, raster: &mut Raster, channels: usize) {
    let Some((step, top)) = placement(tiff) else { return };
    let keys = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let key =
        |id: u16| keys.as_chunks::<4>().0.iter().skip(1).find(|entry| entry[..2] == [id, 0]).map(|entry| entry[3]);
    let middle = top - step.y * f64::from(raster.size.y) / 2.0;
    raster.cell_m = Some(match (key(MODEL_TYPE_KEY), key(PROJECTION_KEY)) {
        (Some(GEOGRAPHIC), _) => metres_from_degrees(step.abs(), middle),
        (_, Some(WEB_MERCATOR)) => step.abs() / (middle / EARTH_RADIUS_M).cosh(),
        _ => step.abs() * metres_per_unit(key(LINEAR_UNITS_KEY)),
    });
    if step.y < 0.0 {
        raster.values = raster.values.rchunks_exact(raster.size.x as usize).flatten().copied().collect();
    }
    if channels < 3 {
        raster.units = Units::Length(metres_per_unit(key(VERTICAL_UNITS_KEY)) as f32);
        if let Some((scale, offset)) =
            tiff.get_tag_ascii_string(GDAL_METADATA).ok().and_then(|xml| scale_and_offset(&xml))
        {
            for value in raster.values.iter_mut() {
                *value = *value * scale + offset;
            }
        }
    }
}

/// The step east per column and south per row, and the northing of the first row.
fn placement(tiff: &mut Tiff) -> Option<(DVec2, f64)> {
    let mut numbers = |tag: Tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let placed = match (
        &numbers(Tag::ModelPixelScaleTag)[..],
        &numbers(Tag::ModelTiepointTag)[..],
        &numbers(Tag::ModelTransformationTag)[..],
    ) {
        (&[x, y, ..], &[_, row, _, _, northing, ..], _) => (dvec2(x, y), northing + row * y),
        (_, _, &[a, b, _, _, c, d, _, northing, ..]) => (dvec2(a.hypot(c), b.hypot(d).copysign(-d)), northing),
        _ => return None,
    };
    placed.0.to_array().iter().all(|step| step.is_normal()).then_some(placed)
}

/// By EPSG unit code.
fn metres_per_unit(code: Option<u16>) -> f64 {
    match code {
        Some(9002) => 0.3048,
        Some(9003) => 1200.0 / 3937.0,
        _ => 1.0,
    }
}

/// GDAL's way of storing fractions of a metre in whole numbers.
fn scale_and_offset(metadata: &str) -> Option<(f32, f32)> {
    let document = xml::parse(metadata).ok()?;
    let role = |role: &str| {
        text::number(document.descendants().find(|item| item.attribute("role") == Some(role))?.text()?).ok()
    };
    Some((role("scale").unwrap_or(1.0) as f32, role("offset").unwrap_or(0.0) as f32))
}
