//! What a plant layer looks like from too far to draw it. The plant renderer says, and the terrain takes the colour.

use glam::Vec3;

use crate::world::LayerId;

#[derive(Debug, Clone, PartialEq)]
pub struct FarFieldLayer {
    pub layer: LayerId,
    /// Gamma-encoded.
    pub colour: Vec3,
    /// How much ground one plant hides, seen at a slant.
    pub plant_area_m2: f32,
    pub plant_width_m: f32,
}
