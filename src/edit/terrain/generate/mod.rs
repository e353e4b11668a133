//! Terrain from noise. Only exact operations are used, so the heights are the same on every machine.

mod landforms;
mod noise;

use glam::{UVec2, Vec2};
pub(in crate::edit) use noise::Fractal;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::{EditError, bands, memory};
use crate::progress::{Cancelled, Progress};
use crate::world::random::mix;
use crate::world::{HeightTile, ScalarField, Terrain, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Landform {
    Fbm,
    Ridged,
    Warped,
    Hills,
    Mountains,
    Valley,
    Island,
    Canyon,
    Dunes,
}

impl Landform {
    pub const ALL: [Self; 9] = [
        Self::Hills,
        Self::Mountains,
        Self::Valley,
        Self::Island,
        Self::Canyon,
        Self::Dunes,
        Self::Fbm,
        Self::Ridged,
        Self::Warped,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Fbm => "fBm Noise",
            Self::Ridged => "Ridged Noise",
            Self::Warped => "Warped Noise",
            Self::Hills => "Hills",
            Self::Mountains => "Mountains",
            Self::Valley => "Valley",
            Self::Island => "Island",
            Self::Canyon => "Canyon",
            Self::Dunes => "Dunes",
        }
    }

    /// The usual wavelength and relief, as shares of the terrain's longer side.
    fn proportions(self) -> [f32; 2] {
        match self {
            Self::Fbm | Self::Ridged | Self::Warped => [0.5, 0.125],
            Self::Hills => [0.36, 0.085],
            Self::Mountains => [0.62, 0.27],
            Self::Valley => [0.42, 0.2],
            Self::Island => [0.4, 0.15],
            Self::Canyon => [0.55, 0.11],
            Self::Dunes => [0.085, 0.035],
        }
    }
}

/// The fields are the script's keys. Those that are absent suit the kind and the terrain's size.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    pub kind: Landform,
    #[serde(default)]
    pub seed: u32,
    /// The width of the largest features, in metres.
    pub wavelength: Option<f32>,
    /// About the height from the lowest ground to the highest, in metres.
    pub relief: Option<f32>,
    pub octaves: Option<u32>,
    /// How much each octave counts against the one before.
    pub roughness: Option<f32>,
}

impl Generate {
    pub fn new(kind: Landform, seed: u32) -> Self {
        Self { kind, seed, wavelength: None, relief: None, octaves: None, roughness: None }
    }

    /// Wavelength, relief, octaves and roughness, with the defaults filled in.
    pub fn resolved(&self, extent_m: Vec2) -> (f32, f32, u32, f32) {
        let [wavelength, relief] = self.kind.proportions().map(|share| share * extent_m.max_element());
        let wavelength = self.wavelength.unwrap_or(limits::WAVELENGTH.clamp(wavelength));
        (
            wavelength,
            self.relief.unwrap_or(relief.min(4000.0)),
            self.octaves.unwrap_or(8),
            self.roughness.unwrap_or(0.47),
        )
    }

    pub fn terrain(&self, samples: UVec2, spacing_m: f32, progress: &Progress) -> Result<Terrain, EditError> {
        let mut terrain = Terrain::flat(samples, spacing_m)?;
        let (wavelength_m, relief_m, octaves, roughness) = self.resolved(terrain.extent_m());
        limits::WAVELENGTH.check(wavelength_m)?;
        limits::RELIEF.check(relief_m)?;
        limits::OCTAVES.check(octaves as f32)?;
        limits::SHARE.named("roughness").check(roughness)?;
        let fractal = Fractal {
            seed: mix(self.seed.into()),
            wavelength_m,
            octaves,
            roughness,
            ridged: self.kind == Landform::Ridged,
        };

        if !matches!(self.kind, Landform::Fbm | Landform::Ridged) {
            let canvas = landforms::NoiseDomain { samples, spacing_m, progress };
            memory::check_fits("generating", canvas.peak_bytes(wavelength_m))?;
            let shape = canvas.shape(self.kind, fractal)?;
            return bands::terrain_from_fn(samples, spacing_m, progress, |at| shape.get(at) * relief_m);
        }
        // Plain noise needs no whole field, so it goes straight into tiles.
        memory::check_grid_fits("generating", samples, size_of::<f32>() as u64)?;
        let tiles: Vec<UVec2> = terrain.tiles().rect().coords().collect();
        progress.begin(tiles.len());
        let tile = |&at: &UVec2| {
            progress.check()?;
            let mut heights = fractal.block(Vec2::ZERO, terrain.tile_rect(at), spacing_m);
            for height in heights.iter_mut() {
                *height *= relief_m;
            }
            progress.advance(1).map(|()| HeightTile::new(terrain.tile_rect(at).size().x, heights))
        };
        let built = tiles.par_iter().map(tile).collect::<Result<Vec<_>, Cancelled>>()?;
        for (at, tile) in tiles.into_iter().zip(built) {
            terrain.set_tile(at, tile);
        }
        Ok(terrain)
    }
}

/// For a field of shares of the relief.
type ReliefField = Result<ScalarField, Cancelled>;
