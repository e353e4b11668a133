//! Edits to vegetation layers, their plants, and biomes.

pub(super) mod biomes;
pub(super) mod brushes;
pub(super) mod layers;
pub(super) mod live;
pub(super) mod pins;
pub(super) mod scatter;

pub use biomes::BiomeKit;
pub use brushes::EraseTarget;
pub use scatter::{PlantSource, Planting, RuleOverrides};

pub use crate::world::AtlasCellChoice;
