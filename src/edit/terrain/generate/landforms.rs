//! Recipes that shape noise into kinds of land. Each gives heights as shares of the relief.

use glam::{UVec2, Vec2};

use super::{Fractal, Landform, ReliefField};
use crate::progress::Progress;
use crate::world::ScalarField;
use crate::world::random::{mix, smoothstep};

/// Warping moves points by up to about this share of the wavelength.
const WARP: f32 = 0.3;

pub struct NoiseDomain<'a> {
    pub samples: UVec2,
    pub spacing_m: f32,
    pub progress: &'a Progress,
}

impl NoiseDomain<'_> {
    /// The measured peak of memory: five fields of the terrain's size, and noise that reaches past its edges.
    pub fn peak_bytes(&self, wavelength_m: f32) -> u64 {
        const WHOLE_FIELDS: u64 = 5;
        let margin = self.warp_reach(wavelength_m, WARP) as u32;
        let values = |size: UVec2| size.as_u64vec2().element_product();
        (WHOLE_FIELDS * values(self.samples) + values(self.samples + 2 * margin)) * size_of::<f32>() as u64
    }

    pub fn shape(&self, kind: Landform, base: Fractal) -> ReliefField {
        self.progress.begin(4);
        let side_m = (self.samples.max_element() - 1) as f32 * self.spacing_m;
        let other =
            |salt: u64, wavelength_m: f32, octaves: u32| Fractal::new(mix(base.seed ^ salt), wavelength_m, octaves);
        let ridged = Fractal { ridged: true, ..base };
        match kind {
            Landform::Fbm | Landform::Ridged | Landform::Warped => self.warped(base, WARP),
            Landform::Hills => {
                Ok(self.warped(Fractal { roughness: base.roughness * 0.88, ..base }, WARP * 0.6)?.normalised())
            }
            Landform::Mountains => {
                let crests = self.warped(ridged, WARP * 0.6)?;
                let massif = self.plain(other(1, side_m * 0.7, 3))?.normalised();
                Ok(self
                    .combine(|at, _| crests.get(at) * (0.3 + 0.7 * massif.get(at)) + 0.3 * massif.get(at))?
                    .normalised())
            }
            Landform::Valley => {
                let crests = self.warped(ridged, WARP * 0.6)?;
                let floor = self.plain(other(1, side_m * 0.12, 5))?;
                let bend = self.plain(other(2, side_m * 0.55, 2))?;
                self.combine(|at, place| {
                    let across = (place.x - 0.5 + (bend.get(at) - 0.5) * 0.3).abs();
                    let wall = smoothstep((across - 0.07) / 0.46);
                    let along = place.y - 0.5;
                    // The floor is lowest in the middle of the map, where a lake can lie.
                    0.04 + wall * (0.3 + 0.8 * crests.get(at))
                        + across * 0.22
                        + along * along * 0.34
                        + (floor.get(at) - 0.5) * 0.05
                })
            }
            Landform::Island => {
                let crests = self.warped(ridged, WARP * 0.6)?;
                let coast = self.warped(other(1, side_m * 0.3, 6), WARP)?;
                self.combine(|at, place| {
                    let inland = 1.0 - (place - 0.5).length() * 2.15;
                    let land = inland + (coast.get(at) - 0.5) * 1.1 * smoothstep(inland * 2.5 + 0.5);
                    // Zero is the sea's level.
                    (land - 0.2).max(-0.55) * 0.3 + smoothstep((land - 0.22) / 0.75) * (0.12 + 0.75 * crests.get(at))
                })
            }
            Landform::Canyon => {
                let rim = self.warped(Fractal { wavelength_m: base.wavelength_m * 0.3, ..base }, WARP)?;
                let bend = self.warped(other(1, base.wavelength_m * 0.6, 2), WARP)?;
                self.combine(|at, place| {
                    let across = (place.x - 0.5 + (bend.get(at) - 0.5) * 0.55).abs();
                    let rise =
                        ((across - 0.02 + (rim.get(at) - 0.5) * (0.03 + across * 1.1)) * 4.6).clamp(0.0, 1.0) * 4.0;
                    // Hard beds stand as cliffs, and soft ones lie back as slopes.
                    let bed = rise as u32 as f32;
                    (bed + 0.4 * (rise - bed) + 0.6 * smoothstep((rise - bed - 0.62) / 0.3)) * 0.235
                        + rim.get(at) * 0.07
                })
            }
            Landform::Dunes => {
                let drift =
                    self.plain(Fractal { wavelength_m: base.wavelength_m * 2.2, octaves: 3, roughness: 0.35, ..base })?;
                let swell = self.plain(other(1, base.wavelength_m * 2.0, 2))?;
                self.combine(|at, _| {
                    let phase = (at.as_vec2() * self.spacing_m).dot(Vec2::new(0.87, 0.5)) / base.wavelength_m
                        + drift.get(at) * 2.4
                        + 8.0;
                    // A long back to the wind, and a short slip face.
                    let along = phase - phase as u32 as f32;
                    let rise = if along < 0.7 { along / 0.7 } else { (1.0 - along) / 0.3 };
                    (smoothstep(rise * 0.7) * smoothstep(swell.get(at) * 1.9 - 0.3)) * 0.62 + drift.get(at) * 0.5
                })
            }
        }
    }

    fn plain(&self, fractal: Fractal) -> ReliefField {
        let noise = fractal.field(Vec2::ZERO, self.samples, self.spacing_m, self.progress)?;
        self.progress.advance(1)?;
        Ok(noise)
    }

    /// How many samples a displacement of `warp` wavelengths is.
    fn warp_reach(&self, wavelength_m: f32, warp: f32) -> f32 {
        (wavelength_m * warp / self.spacing_m).min(self.samples.max_element() as f32 / 4.0)
    }

    /// The noise, looked up through a smooth displacement of up to `warp` wavelengths.
    fn warped(&self, fractal: Fractal, warp: f32) -> ReliefField {
        let reach = self.warp_reach(fractal.wavelength_m, warp);
        let margin = reach as u32 + 1;
        let origin = Vec2::splat(margin as f32 * -self.spacing_m);
        let noise = fractal.field(origin, self.samples + 2 * margin, self.spacing_m, self.progress)?;
        self.progress.advance(1)?;
        let displacement = |salt: u64| {
            let smooth = Fractal::new(mix(fractal.seed ^ salt), fractal.wavelength_m * 0.7, 3);
            smooth.field(Vec2::ZERO, self.samples, self.spacing_m, self.progress)
        };
        let x = displacement(7)?;
        let z = displacement(8)?;
        self.progress.advance(1)?;
        self.combine(|at, _| {
            noise.interpolate((at + margin).as_vec2() + (Vec2::new(x.get(at), z.get(at)) - 0.5) * 1.6 * reach)
        })
    }

    /// `height` is given each sample, and its place on the map from 0 to 1.
    fn combine(&self, height: impl Fn(UVec2, Vec2) -> f32 + Sync) -> ReliefField {
        ScalarField::try_from_fn(self.samples, self.progress, |at| {
            height(at, at.as_vec2() / (self.samples - 1).as_vec2())
        })
    }
}
