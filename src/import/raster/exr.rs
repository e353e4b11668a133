//! OpenEXR: RGB, a lone Y, or whichever one channel the file has.

use std::path::Path;

use anyhow::Context;
use exr::meta::MetaData;
use exr::prelude::*;
use glam::uvec2;

use super::{Raster, Units, check_size};

pub fn read(path: &Path) -> anyhow::Result<Raster> {
    const DAMAGED: &str = "it is not a whole OpenEXR file";
    for header in MetaData::read_from_file(path, false).context(DAMAGED)?.headers {
        check_size(uvec2(header.layer_size.x().try_into()?, header.layer_size.y().try_into()?))?;
    }
    let layer = read_first_flat_layer_from_file(path).context(DAMAGED)?.layer_data;
    let size = uvec2(layer.size.x() as u32, layer.size.y() as u32);

    let channels = &layer.channel_data.list;
    let named = |name: &str| channels.iter().find(|channel| channel.name.to_string().eq_ignore_ascii_case(name));
    let chosen = match (named("R"), named("G"), named("B")) {
        (Some(r), Some(g), Some(b)) => vec![r, g, b],
        _ => named("Y").or(named("R")).or(channels.last()).into_iter().collect(),
    };
    let mut sums = vec![0.0_f64; layer.size.area()];
    for channel in &chosen {
        for (sum, value) in sums.iter_mut().zip(channel.sample_data.values_as_f32()) {
            *sum += f64::from(value);
        }
    }
    Ok(Raster::new(size, sums.into_iter().map(|sum| (sum / chosen.len() as f64) as f32).collect(), Units::METRES))
}
