//! The brushes that change heights.

use glam::{UVec2, Vec2, uvec2};
use serde::Deserialize;

use super::Region;
use crate::world::limits::{self, Invalid, Limit};
use crate::world::{Field, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SculptTool {
    Raise,
    Lower,
    Smooth,
    /// Levels to the height at which the stroke begins.
    Flatten,
}

impl SculptTool {
    pub fn label(self) -> &'static str {
        match self {
            Self::Raise => "Raise",
            Self::Lower => "Lower",
            Self::Smooth => "Smooth",
            Self::Flatten => "Flatten",
        }
    }

    /// Whether strength is in metres a dab, and not a share of the way.
    pub fn strength_is_metres(self) -> bool {
        matches!(self, Self::Raise | Self::Lower)
    }

    pub fn strength_limit(self) -> Limit {
        if self.strength_is_metres() { limits::RISE } else { limits::SHARE.named("strength") }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sculpt {
    pub tool: SculptTool,
    pub strength: f32,
    /// The level to flatten to, in metres.
    pub height: Option<f32>,
}

impl Sculpt {
    pub fn new(tool: SculptTool, strength: f32) -> Self {
        Self { tool, strength, height: None }
    }

    pub(super) fn anchor(&mut self, terrain: &Terrain, start: Vec2) {
        self.height.get_or_insert_with(|| terrain.height_at(start));
    }

    pub(super) fn dab(&self, terrain: &mut Terrain, region: &Region) -> Result<(), Invalid> {
        self.tool.strength_limit().check(self.strength)?;
        let rect = region.samples(terrain);
        match self.tool {
            SculptTool::Raise => self.shift(terrain, region, |_, _| 1.0),
            SculptTool::Lower => self.shift(terrain, region, |_, _| -1.0),
            SculptTool::Smooth if rect.is_empty() => {}
            SculptTool::Smooth => {
                // A wide brush smooths wide bumps.
                let reach = match region {
                    Region::Dab { brush, .. } => (brush.radius_m / terrain.spacing_m() / 10.0).max(1.0) as u32,
                    Region::Everywhere => 1,
                };
                let window = rect.grown(reach).intersect(terrain.rect());
                let blurred = Field { size: window.size(), values: terrain.read(window) }.blurred(reach);
                self.shift(terrain, region, |at, height| blurred.get(at - window.min) - height);
            }
            SculptTool::Flatten => {
                let level = self.height.ok_or_else(|| Invalid("flatten needs a path or a height".into()))?;
                limits::HEIGHT.check(level)?;
                self.shift(terrain, region, |_, height| level - height);
            }
        }
        Ok(())
    }

    /// Moves each covered sample by `change`, times strength and coverage.
    fn shift(&self, terrain: &mut Terrain, region: &Region, change: impl Fn(UVec2, f32) -> f32 + Sync) {
        let spacing_m = terrain.spacing_m();
        terrain.rewrite(region.samples(terrain), |first, row| {
            for (height, x) in row.iter_mut().zip(first.x..) {
                let at = uvec2(x, first.y);
                let coverage = region.coverage(at.as_vec2() * spacing_m);
                if coverage > 0.0 {
                    *height += change(at, *height) * self.strength * coverage;
                }
            }
        });
    }
}
