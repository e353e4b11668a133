//! The brushes that change heights, and the one that cuts holes.

use glam::{UVec2, Vec2, uvec2};
use schemars::JsonSchema;
use serde::Deserialize;

use super::generate::Fractal;
use crate::edit::{Brush, BrushRegion, EditError, Erode, Erosion, PathPoint, bands, memory};
use crate::progress::{Cancelled, Progress};
use crate::world::limits::{self, Invalid, Limit, require};
use crate::world::random::smoothstep;
use crate::world::{GridRect, Mask, ScalarField, Terrain, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SculptTool {
    Raise,
    Lower,
    Smooth,
    /// Levels to the height at which the stroke begins.
    Flatten,
    SetHeight,
    /// A straight slope from the path's first point to its last.
    Ramp,
    Terrace,
    Noise,
    /// One dab, at the path's first point, of a brush that has a heightmap for its shape.
    Stamp,
    Erode,
    Hole,
    FillHole,
}

impl SculptTool {
    pub fn label(self) -> &'static str {
        match self {
            Self::Raise => "Raise",
            Self::Lower => "Lower",
            Self::Smooth => "Smooth",
            Self::Flatten => "Flatten",
            Self::SetHeight => "Set Height",
            Self::Ramp => "Ramp",
            Self::Terrace => "Terrace",
            Self::Noise => "Noise",
            Self::Stamp => "Stamp",
            Self::Erode => "Erode",
            Self::Hole => "Hole",
            Self::FillHole => "Fill Hole",
        }
    }

    pub fn strength_limit(self) -> Limit {
        match self {
            Self::Stamp => Limit { min: -limits::RELIEF.max, ..limits::RELIEF.named("strength") },
            Self::Raise | Self::Lower => limits::RISE,
            _ => limits::SHARE.named("strength"),
        }
    }

    /// The memory that a dab takes for each sample under it: the new tiles, and the fields that they come from.
    fn bytes_per_sample(self) -> u64 {
        let height = size_of::<f32>() as u64;
        match self {
            Self::Erode => Erode::BYTES_PER_SAMPLE,
            Self::Smooth | Self::Noise => 2 * height,
            _ => height,
        }
    }

    /// Whether it acts once on its whole path, and not dab by dab.
    pub fn is_placed(self) -> bool {
        matches!(self, Self::Ramp | Self::Stamp)
    }
}

/// The fields are the script's keys.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sculpt {
    pub tool: SculptTool,
    #[serde(default = "full_strength")]
    pub strength: f32,
    /// The level to set or flatten to, in metres.
    pub height: Option<f32>,
    /// The height of a terrace, or the wavelength of the noise, in metres; by default a quarter of the radius.
    pub step: Option<f32>,
    /// Which erosion the erode tool does.
    #[serde(default)]
    pub kind: Erosion,
}

fn full_strength() -> f32 {
    1.0
}

impl Sculpt {
    pub fn new(tool: SculptTool, strength: f32) -> Self {
        Self { tool, strength, height: None, step: None, kind: Erosion::default() }
    }

    pub(in crate::edit) fn anchor(&mut self, terrain: &Terrain, start: Vec2) {
        if self.tool == SculptTool::Flatten {
            self.height.get_or_insert_with(|| terrain.height_at(start));
        }
    }

    pub(in crate::edit) fn place(&self, world: &mut World, brush: &Brush, path: &[PathPoint]) -> Result<(), EditError> {
        brush.check()?;
        path.iter().try_for_each(|point| point.check())?;
        let (Some(from), Some(to)) = (path.first(), path.last()) else {
            return Err(Invalid("path needs at least one point".into()).into());
        };
        if self.tool == SculptTool::Stamp {
            return self.dab(
                world,
                &BrushRegion::Dab { brush: brush.clone(), centre: from.xz, pressure: 1.0 },
                &Progress::default(),
            );
        }
        self.tool.strength_limit().check(self.strength)?;
        require(from.xz != to.xz, || "a ramp needs a path of two different points".into())?;
        let terrain = &mut world.sculpted;
        let grading = &world.grading;
        let from = from.xz;
        let to = to.xz;
        let round = Brush::round(brush.radius_m, brush.hardness);
        let low = terrain.height_at(from) + grading.rise_m(from);
        let high = terrain.height_at(to) + grading.rise_m(to);
        let spacing_m = terrain.spacing_m();
        terrain.rewrite(
            GridRect::covering(
                from.min(to) - brush.radius_m,
                from.max(to) + brush.radius_m + spacing_m,
                spacing_m,
                terrain.samples(),
            ),
            |first, row| {
                for (height, x) in row.iter_mut().zip(first.x..) {
                    let xz = uvec2(x, first.y).as_vec2() * spacing_m;
                    let along = ((xz - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
                    *height += (low + (high - low) * along - *height - grading.rise_m(xz))
                        * self.strength
                        * round.coverage(xz - from.lerp(to, along));
                }
            },
        );
        Ok(())
    }

    pub(in crate::edit) fn dab(
        &self,
        world: &mut World,
        region: &BrushRegion,
        progress: &Progress,
    ) -> Result<(), EditError> {
        self.tool.strength_limit().check(self.strength)?;
        let terrain = &mut world.sculpted;
        let grading = &world.grading;
        let rect = region.samples(terrain);
        let spacing_m = terrain.spacing_m();
        let radius_m = if let BrushRegion::Dab { brush, .. } = region { brush.radius_m } else { 10.0 * spacing_m };
        let step_m = self.step.unwrap_or(limits::WAVELENGTH.clamp(radius_m / 4.0));
        limits::WAVELENGTH.named("step").check(step_m)?;
        memory::check_grid_fits("sculpting", rect.size(), self.tool.bytes_per_sample())?;
        // The ground under the brush and `margin` samples around it, as `work` leaves it.
        let reworked =
            |terrain: &mut Terrain, margin: u32, work: &dyn Fn(ScalarField) -> Result<ScalarField, EditError>| {
                let window = rect.grown(margin).intersect(terrain.rect());
                let worked = work(ScalarField { size: window.size(), values: terrain.read(window) })?;
                self.shift(terrain, region, progress, |at, height| worked.get(at - window.min) - height)?;
                Ok::<(), EditError>(())
            };
        let seen = |at: UVec2, height: f32| height + grading.rise_m(at.as_vec2() * spacing_m);
        match self.tool {
            _ if rect.is_empty() => {}
            SculptTool::Raise | SculptTool::Stamp => self.shift(terrain, region, progress, |_, _| 1.0)?,
            SculptTool::Lower => self.shift(terrain, region, progress, |_, _| -1.0)?,
            SculptTool::Smooth => {
                // A wide brush smooths wide bumps.
                let reach = (radius_m / spacing_m / 10.0).max(1.0) as u32;
                reworked(terrain, reach, &|field| Ok(field.try_blurred(reach, progress)?))?;
            }
            SculptTool::Flatten | SculptTool::SetHeight => {
                let level = self.height.ok_or_else(|| Invalid("height is missing; give the level in metres".into()))?;
                limits::HEIGHT.check(level)?;
                self.shift(terrain, region, progress, |at, height| level - seen(at, height))?;
            }
            SculptTool::Terrace => self.shift(terrain, region, progress, |at, height| {
                let height = seen(at, height);
                let tread = (height / step_m).floor();
                let rest = (height / step_m).rem_euclid(1.0);
                (tread + smoothstep((rest - 0.5) * 2.5 + 0.5)) * step_m - height
            })?,
            SculptTool::Noise => {
                let fractal = Fractal::new(0, step_m, 4);
                let noise = ScalarField::try_from_bands(rect.size(), progress, |band| {
                    fractal.block(Vec2::ZERO, GridRect::from_corner(rect.min + band.min, band.size()), spacing_m)
                })?;
                self.shift(terrain, region, progress, |at, _| (noise.get(at - rect.min) - 0.5) * step_m * 0.15)?;
            }
            SculptTool::Erode => reworked(terrain, 2, &|mut field| {
                progress.begin(3);
                Erode { kind: self.kind, steps: 3, strength: 1.0, ..Erode::default() }
                    .run_on(&mut field, spacing_m, progress)?;
                Ok(field)
            })?,
            SculptTool::Hole | SculptTool::FillHole => {
                let value = if self.tool == SculptTool::Hole { Mask::FULL } else { 0 };
                let cut = |quad: UVec2, old: u16| {
                    if region.coverage((quad.as_vec2() + 0.5) * spacing_m) > 0.0 { value } else { old }
                };
                bands::over_samples(rect, progress, |band| world.holes.rewrite(band, cut))?;
            }
            SculptTool::Ramp => return Err(Invalid("a ramp needs a path of two different points".into()).into()),
        }
        Ok(())
    }

    /// Moves each covered sample by `change`, times strength and coverage.
    fn shift(
        &self,
        terrain: &mut Terrain,
        region: &BrushRegion,
        progress: &Progress,
        change: impl Fn(UVec2, f32) -> f32 + Sync,
    ) -> Result<(), Cancelled> {
        let spacing_m = terrain.spacing_m();
        let shift_row = |first: UVec2, row: &mut [f32]| {
            for (height, x) in row.iter_mut().zip(first.x..) {
                let at = uvec2(x, first.y);
                let coverage = region.coverage(at.as_vec2() * spacing_m);
                if coverage > 0.0 {
                    *height += change(at, *height) * self.strength * coverage;
                }
            }
        };
        bands::over_samples(region.samples(terrain), progress, |band| terrain.rewrite(band, shift_row))
    }
}
