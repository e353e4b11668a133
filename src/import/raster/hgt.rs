//! SRTM tiles: one square degree of big-endian 16-bit elevations, placed by the file's name.

use std::path::Path;

use anyhow::{Context, ensure};
use glam::{DVec2, UVec2};

use super::{MAX_FILE_BYTES, Raster, Units, metres_from_degrees};
use crate::import::{file_length, read_bytes};
use crate::world::limits;

const VOID: i16 = i16::MIN;

pub fn read(path: &Path) -> anyhow::Result<Raster> {
    let length = file_length(path)?;
    let side = (length / 2).isqrt();
    ensure!(side * side * 2 == length, "it is cut short: {length} bytes are not a square of 16-bit samples");
    let size = UVec2::splat(side.try_into()?);
    limits::check_samples(size)?;
    let south = southern_latitude(&path.file_name().unwrap_or_default().to_string_lossy())
        .context("its name does not give its latitude, which sets its size; name it like N44W072.hgt")?;

    let value = |&bytes: &[u8; 2]| match i16::from_be_bytes(bytes) {
        VOID => f32::NAN,
        metres => metres.into(),
    };
    let values: Vec<f32> = read_bytes(path, MAX_FILE_BYTES)?.as_chunks().0.iter().map(value).collect();
    ensure!(values.len() as u64 == side * side, "it changed while it was being read");
    let cell_m = metres_from_degrees(DVec2::splat(1.0 / (side - 1) as f64), south + 0.5);
    Ok(Raster { cell_m: Some(cell_m), ..Raster::new(size, values, Units::METRES) })
}

/// Finds a tile name such as `N44W072` anywhere in `name`.
fn southern_latitude(name: &str) -> Option<f64> {
    name.to_ascii_uppercase().as_bytes().windows(7).find_map(|window| match *window {
        [
            side @ (b'N' | b'S'),
            tens @ b'0'..=b'8',
            ones @ b'0'..=b'9',
            b'E' | b'W',
            b'0' | b'1',
            b'0'..=b'9',
            b'0'..=b'9',
        ] => {
            let degrees = f64::from((tens - b'0') * 10 + (ones - b'0'));
            Some(if side == b'N' { degrees } else { -degrees })
        }
        _ => None,
    })
}
