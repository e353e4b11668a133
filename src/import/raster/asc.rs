//! ESRI ASCII grids.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use glam::{DVec2, dvec2, uvec2};
use rayon::prelude::*;

use super::{Raster, Units, metres_from_degrees};
use crate::import::text;
use crate::world::limits;

/// The format does not name its unit. Cells smaller than this, at coordinates that could be degrees, are degrees.
const LARGEST_CELL_IN_DEGREES: f64 = 0.02;

pub fn parse(bytes: &[u8]) -> anyhow::Result<Raster> {
    let content = text::decode(bytes)?;
    let mut words = words_of(&content).peekable();
    let mut header = HashMap::new();
    while let Some(key) =
        words.next_if(|word| word.starts_with(char::is_alphabetic) && !word.eq_ignore_ascii_case("nan"))
    {
        let value = words.next().with_context(|| format!("its header gives no value for {}", text::clipped(key)))?;
        header.insert(
            key.to_lowercase(),
            sample(value).with_context(|| format!("in its header's {}", text::clipped(key)))?,
        );
    }
    let field = |keys: &[&str]| {
        keys.iter().find_map(|&key| header.get(key).copied()).with_context(|| format!("its header has no {}", keys[0]))
    };
    let size = uvec2(field(&["ncols"])? as u32, field(&["nrows"])? as u32);
    limits::check_samples(size)?;
    let cell = dvec2(field(&["cellsize", "dx"])?, field(&["cellsize", "dy"])?);
    ensure!(cell.cmpgt(DVec2::ZERO).all(), "its cellsize must be above 0");
    let no_data = field(&["nodata_value"]).unwrap_or(-9999.0);

    let value = |word: &str| sample(word).map(|value| if value == no_data { f32::NAN } else { value as f32 });
    let body = words.next().and_then(|word| content.as_bytes().element_offset(&word.as_bytes()[0]));
    let body = &content[body.unwrap_or(content.len())..];
    let lines = body.par_lines().map(|line| words_of(line).map(value).collect::<anyhow::Result<Vec<f32>>>());
    let values = lines.collect::<anyhow::Result<Vec<_>>>().map(|lines| lines.concat()).or_else(|_| {
        // Once more, in order, to say where the first bad value is.
        let place =
            |index: usize| format!("in row {}, column {}", index / size.x as usize + 1, index % size.x as usize + 1);
        words_of(body).enumerate().map(|(index, word)| value(word).with_context(|| place(index))).collect()
    })?;
    let count = size.element_product() as usize;
    ensure!(values.len() == count, "its header promises {count} values, but it holds {}", values.len());

    let corner =
        dvec2(field(&["xllcorner", "xllcenter"]).unwrap_or(0.0), field(&["yllcorner", "yllcenter"]).unwrap_or(0.0));
    let in_degrees = cell.y < LARGEST_CELL_IN_DEGREES && corner.abs().cmple(dvec2(360.0, 90.0)).all();
    let cell_m = if in_degrees { metres_from_degrees(cell, corner.y + cell.y * f64::from(size.y) / 2.0) } else { cell };
    Ok(Raster { cell_m: Some(cell_m), ..Raster::new(size, values, Units::METRES) })
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || c == ';');
    words.map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty())
}

fn sample(word: &str) -> anyhow::Result<f64> {
    if word.eq_ignore_ascii_case("nan") { Ok(f64::NAN) } else { text::number(word) }
}
