//! What a picture of a layer's density means, for planting from one and for writing one.
//!
//! A pixel says how many plants it holds. They stand on the part of it that the rules allow at all. Soft edges and
//! the layer's mask take none away, because an exported picture already shows their effect.

use std::sync::Arc;

use glam::{UVec2, Vec2, vec2};

use crate::progress::{Cancelled, Progress};
use crate::world::random::{hash_at, unit};
use crate::world::{GridRect, Layer, Picture, ScalarField, Suitability, World};

const MAX_PROBES_PER_SIDE: f32 = 6.0;
/// A pixel's plants are not gathered on less of it than this.
const LEAST_ALLOWED_SHARE: f32 = 1.0 / 16.0;

/// Measures how much of each pixel of a density map a layer's rules allow.
pub struct AllowedShares<'a> {
    suitability: Suitability<'a>,
    pixel_m: Vec2,
    probes_per_side: u32,
}

impl<'a> AllowedShares<'a> {
    /// For a picture of `size` whose densest pixels have `density`.
    pub fn new(world: &'a World, layer: &'a Layer, size: UVec2, density: f32) -> Self {
        let extent_m = world.terrain.extent_m();
        let pixel_m = extent_m / size.as_vec2();
        let plants_per_side = (density * pixel_m.element_product()).sqrt();
        Self {
            suitability: Suitability::in_box(world, layer, &layer.settings.rules, Vec2::ZERO, extent_m).without_mask(),
            pixel_m,
            probes_per_side: plants_per_side.ceil().min(MAX_PROBES_PER_SIDE) as u32,
        }
    }

    /// From 0 to 1. A pixel that is too small to hold two plants counts as wholly allowed.
    pub fn of_pixel(&self, pixel: UVec2) -> f32 {
        if self.probes_per_side <= 1 || self.suitability.allows_all() {
            return 1.0;
        }
        let probes = GridRect::from_corner(pixel * self.probes_per_side, UVec2::splat(self.probes_per_side));
        let is_allowed = |&probe: &UVec2| {
            let bits = hash_at(0, probe);
            let jittered = probe.as_vec2() + vec2(unit(bits), unit(bits >> 16));
            self.suitability.at(jittered / self.probes_per_side as f32 * self.pixel_m) > 0.0
        };
        probes.coords().filter(is_allowed).count() as f32 / probes.area() as f32
    }

    /// What `mean`, a density over a whole pixel, comes to on the `allowed` share of it.
    pub fn gathered(mean: f32, allowed: f32) -> f32 {
        mean / allowed.max(LEAST_ALLOWED_SHARE)
    }
}

/// A picture over the terrain, ready to plant one layer from.
pub struct DensityMap {
    picture: Arc<Picture>,
    allowed: ScalarField,
    extent_m: Vec2,
    /// The density that white stands for.
    white: f32,
}

impl DensityMap {
    pub fn new(
        world: &World,
        layer: &Layer,
        picture: &Arc<Picture>,
        white: f32,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let shares = AllowedShares::new(world, layer, picture.size(), white);
        let allowed = ScalarField::try_from_fn(picture.size(), progress, |pixel| shares.of_pixel(pixel))?;
        Ok(Self { picture: Arc::clone(picture), allowed, extent_m: world.terrain.extent_m(), white })
    }

    /// The plants per square metre at `xz`, if the rules allow any there. It is never more than white's.
    pub fn density_at(&self, xz: Vec2) -> f32 {
        let uv = xz / self.extent_m;
        let allowed = self.allowed.interpolate(uv * self.allowed.size.as_vec2() - 0.5);
        self.white * AllowedShares::gathered(self.picture.mask_value(uv), allowed).min(1.0)
    }
}
