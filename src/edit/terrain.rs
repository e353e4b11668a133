//! Changes to the terrain as a whole, which carry along everything that stands on it.

use crate::world::{Terrain, World};

/// Swaps in new ground. Everything keeps its place in proportion to the new extent.
pub(super) fn replace(world: &mut World, terrain: Terrain) {
    let (old, new) = (world.terrain.extent_m(), terrain.extent_m());
    if old != new {
        let scale = new.as_dvec2() / old.as_dvec2();
        for layer in &mut world.layers {
            layer.plants = layer.plants.moved(new, |map| Some(map * scale));
        }
    }
    world.terrain = terrain;
}
