//! What an area grows.

use glam::{DVec2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::limits::{self, Invalid, require};
use crate::world::{BiomeId, LayerId, World};

/// The fields are the keys of scripts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CropRows {
    /// Metres from one row to the next.
    pub apart: f32,
    /// Metres from one plant to the next along a row.
    pub step: f32,
    /// Degrees about +Y. At 0 the rows run along X.
    pub angle: f32,
    /// The corner from which they are counted. It starts at the area's first point, and moves with the area.
    #[schemars(with = "Option<[f32; 2]>")]
    pub from: Option<Vec2>,
}

impl Default for CropRows {
    fn default() -> Self {
        Self { apart: 2.0, step: 0.5, angle: 0.0, from: None }
    }
}

impl CropRows {
    pub fn density(self) -> f32 {
        (self.apart * self.step).recip()
    }

    pub fn lattice(self) -> RowLattice {
        let (sin, cos) = libm::sincos(-f64::from(self.angle).to_radians());
        let origin = self.from.unwrap_or_default().as_dvec2();
        RowLattice { origin, along: DVec2::new(cos, sin), step: DVec2::new(self.step.into(), self.apart.into()) }
    }
}

/// Turns places on the map into steps along and across the rows, and back. Plants stand at whole numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RowLattice {
    origin: DVec2,
    along: DVec2,
    step: DVec2,
}

impl RowLattice {
    #[inline]
    pub fn place_of(self, index: DVec2) -> DVec2 {
        self.origin + self.along.rotate((index + 0.5) * self.step)
    }

    pub fn index_at(self, xz: DVec2) -> DVec2 {
        self.along.with_y(-self.along.y).rotate(xz - self.origin) / self.step - 0.5
    }
}

/// One live layer, or the live layers of a biome. The fields are the keys of scripts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Crop {
    pub layer: Option<LayerId>,
    pub biome: Option<BiomeId>,
    /// Plants per square metre of a layer, or a factor on a biome's own densities.
    pub density: Option<f32>,
    /// In place of the density. A biome's layers share the rows in proportion to theirs.
    pub rows: Option<CropRows>,
}

impl Crop {
    /// Each layer, with the density at which it is scattered.
    pub fn members(self, world: &World) -> impl Iterator<Item = (LayerId, f32)> + Clone {
        let factor = self.density.unwrap_or(1.0);
        let of_biome = self.biome.and_then(|id| world.biome(id)).map_or(&[][..], |biome| &biome.members);
        let members = self.layer.map(|id| (id, 1.0)).into_iter().chain(of_biome.iter().copied());
        members.map(move |(id, density)| (id, limits::DENSITY.clamp(density * factor)))
    }

    pub(super) fn check(self) -> Result<(), Invalid> {
        require(self.layer.is_some() != self.biome.is_some(), || "grow takes either a layer or a biome".into())?;
        require(self.biome.is_some() || self.density.is_some() || self.rows.is_some(), || {
            "grow needs a density or rows for its layer".into()
        })?;
        self.density.map_or(Ok(()), |density| limits::DENSITY.check(density))?;
        self.rows.map_or(Ok(()), |rows| {
            limits::ROW_STEP.named("rows.apart").check(rows.apart)?;
            limits::ROW_STEP.check(rows.step)?;
            rows.from
                .iter()
                .flat_map(Vec2::to_array)
                .try_for_each(|metres| limits::COORDINATE.named("rows.from").check(metres))?;
            limits::ANGLE.named("rows.angle").check(rows.angle)
        })
    }
}
