//! From a raster to a terrain: units, gaps, cropping, turning and resampling.

use std::path::Path;

use glam::{UVec2, Vec2, uvec2};
use rayon::prelude::*;
use schemars::JsonSchema;

use super::{ImportError, Raster, Units, read_raster};
use crate::progress::Progress;
use crate::world::limits::{self, Invalid, require};
use crate::world::{GridRect, HeightRange, ScalarField, Terrain};

/// Clockwise, seen from above.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "u32")]
pub enum Turn {
    #[default]
    None,
    Quarter,
    Half,
    ThreeQuarters,
}

impl Turn {
    pub const ALL: [Self; 4] = [Self::None, Self::Quarter, Self::Half, Self::ThreeQuarters];

    pub fn degrees(self) -> u32 {
        self as u32 * 90
    }

    fn swaps_axes(self) -> bool {
        matches!(self, Self::Quarter | Self::ThreeQuarters)
    }
}

impl TryFrom<u32> for Turn {
    type Error = &'static str;

    fn try_from(degrees: u32) -> Result<Self, Self::Error> {
        Self::ALL.into_iter().find(|turn| turn.degrees() == degrees).ok_or("expected 0, 90, 180 or 270")
    }
}

/// They apply in this order: crop, flip, turn, resample. The fields are the script's keys.
#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HeightmapOptions {
    /// The metres for black and white; in an elevation file, for its lowest and highest points.
    pub heights: Option<[f32; 2]>,
    /// Metres between the terrain's samples.
    pub spacing: Option<f32>,
    /// The left column, top row, width and height to keep, in pixels.
    pub crop: Option<[u32; 4]>,
    pub flip_x: bool,
    pub flip_z: bool,
    #[schemars(with = "u32")]
    pub rotate: Turn,
    /// The terrain's samples. Without it, one pixel is one sample.
    #[schemars(with = "Option<[u32; 2]>")]
    pub resample: Option<UVec2>,
    /// Evens out the terraces of an 8-bit file, moving no sample by more than half a level.
    pub smooth_steps: bool,
}

impl HeightmapOptions {
    /// The samples and spacing of the terrain that `raster` gives.
    pub fn layout(&self, raster: &Raster) -> Result<(UVec2, f32), Invalid> {
        let kept = self.kept(raster)?.size();
        let extent = (kept - 1).as_vec2() * raster.cell_m.map_or(Vec2::ONE, |cell| cell.as_vec2());
        let extent = if self.rotate.swaps_axes() { Vec2::new(extent.y, extent.x) } else { extent };
        // Cells that are not square become square, at the finer of their two sizes where the limit allows.
        let finest = raster.cell_m.map_or(1.0, |cell| cell.min_element() as f32);
        let natural = finest.max(extent.max_element() / (limits::SAMPLES.max - 1.0));
        let (samples, spacing) = match self.resample {
            Some(samples) => (samples, extent.max_element() / (samples.max_element().max(2) - 1) as f32),
            None => ((extent / natural).round().as_uvec2().max(UVec2::ONE) + 1, natural),
        };
        let spacing = self.spacing.unwrap_or(spacing);
        limits::check_terrain(samples, spacing)?;
        Ok((samples, spacing))
    }

    /// The metres that [`Self::heights`] stands for when it is not given.
    pub fn default_heights(&self, raster: &Raster) -> Result<[f32; 2], Invalid> {
        Ok(match raster.units {
            Units::Levels(_) => self
                .layout(raster)
                .map(|(samples, spacing)| [0.0, (samples.max_element() - 1) as f32 * spacing / 8.0])?,
            Units::Length(metres) => [raster.range().min * metres, raster.range().max * metres],
        })
    }

    pub fn terrain(&self, raster: &Raster, progress: &Progress) -> Result<Terrain, Invalid> {
        let (samples, spacing) = self.layout(raster)?;
        let (scale, offset) = self.metres_per_value(raster)?;
        let stop = |_| Invalid("cancelled".into());
        progress.begin(3);

        let mut field = self.arranged(raster)?;
        field.fill_gaps();
        progress.advance(1).map_err(stop)?;
        if self.smooth_steps && matches!(raster.units, Units::Levels(_)) {
            smooth_steps(&mut field);
        }
        progress.advance(1).map_err(stop)?;
        let field = field.resampled(samples);
        Terrain::from_fn(samples, spacing, |at| field.get(at) * scale + offset)
    }

    fn metres_per_value(&self, raster: &Raster) -> Result<(f32, f32), Invalid> {
        let [low, high] = self.heights.map_or_else(|| self.default_heights(raster), Ok)?;
        [low, high].into_iter().try_for_each(|end| limits::HEIGHT.check(end))?;
        let range = match (raster.units, self.heights) {
            (Units::Length(metres), None) => return Ok((metres, 0.0)),
            (Units::Length(_), Some(_)) => raster.range(),
            (Units::Levels(max), _) => HeightRange { min: 0.0, max },
        };
        let scale = if range.span() > 0.0 { (high - low) / range.span() } else { 0.0 };
        Ok((scale, low - range.min * scale))
    }

    fn kept(&self, raster: &Raster) -> Result<GridRect, Invalid> {
        let [x, y, width, height] = self.crop.unwrap_or([0, 0, raster.size.x, raster.size.y]);
        let rect = GridRect { min: uvec2(x, y), max: uvec2(x, y).saturating_add(uvec2(width, height)) };
        require(rect.max.cmple(raster.size).all(), || {
            format!("crop reaches past the file's {} by {} pixels", raster.size.x, raster.size.y)
        })?;
        limits::check_samples(rect.size())?;
        Ok(rect)
    }

    fn arranged(&self, raster: &Raster) -> Result<ScalarField, Invalid> {
        let kept = self.kept(raster)?;
        let whole = GridRect::from_size(raster.size);
        let size = kept.size();
        let last = kept.size() - 1;
        let field = ScalarField::from_fn(if self.rotate.swaps_axes() { uvec2(size.y, size.x) } else { size }, |at| {
            let at = match self.rotate {
                Turn::None => at,
                Turn::Quarter => uvec2(at.y, last.y - at.x),
                Turn::Half => last - at,
                Turn::ThreeQuarters => uvec2(last.x - at.y, at.x),
            };
            raster.values[whole.index_of(kept.min + UVec2::select([self.flip_x, self.flip_z].into(), last - at, at))]
        });
        require(field.values.par_iter().any(|value| !value.is_nan()), || "crop holds no data".into())?;
        Ok(field)
    }
}

/// Blurs from wide to narrow, keeping each sample within the level that it was rounded to.
fn smooth_steps(field: &mut ScalarField) {
    let levels = field.values.clone();
    for reach in [8, 8, 4, 4, 2, 2, 1, 1] {
        *field = field.blurred(reach);
        field
            .values
            .par_iter_mut()
            .zip(&levels)
            .for_each(|(value, level)| *value = value.clamp(level - 0.5, level + 0.5));
    }
}

/// Any heightmap or picture as the shape of a brush or a stamp, from 0 at its lowest to 1 at its highest.
pub fn read_brush_shape(path: &Path) -> Result<ScalarField, ImportError> {
    const LARGEST_SIDE: u32 = 2049;
    let raster = read_raster(path, None)?;
    let mut field = ScalarField { size: raster.size, values: raster.values };
    field.fill_gaps();
    let size = field.size.min(UVec2::splat(LARGEST_SIDE));
    Ok(field.resampled(size).normalised())
}
