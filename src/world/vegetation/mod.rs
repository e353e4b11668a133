//! Vegetation layers, their plants, and biomes.

mod attr_record;
mod density_map;
mod layer;
mod plant;
mod plants;
mod remainder;
mod trunk;

pub use attr_record::AttrRecord;
pub use density_map::{AllowedShares, DensityMap};
pub use layer::{BillboardStyle, Layer, LayerSettings, PlantArt, Variation};
pub use plant::{Plant, PlantAttributes, PlantPosition};
pub use plants::{CELL_M, Plants};
pub use remainder::{ExactAttributes, Remainder};
pub use trunk::Trunk;

use crate::world::{BiomeId, LayerId};

/// A named mix of layers that is painted or filled as one.
#[derive(Debug, Clone, PartialEq)]
pub struct Biome {
    pub id: BiomeId,
    pub name: String,
    /// Each layer with its density, in plants per square metre.
    pub members: Vec<(LayerId, f32)>,
}
