//! The surface of lakes and rivers, for targets that take plain meshes.

use crate::bake::WaterMesh;
use crate::world::{Material, Submesh, World, linear_from_srgb};

/// Raised by `lift_m`. Its texture coordinates are the current, in metres per second along X and Z.
pub fn submesh(world: &World, lift_m: f32) -> Submesh {
    let mesh = WaterMesh::of_tiles(world, &WaterMesh::tiles(world));
    let colour = world.environment.fresh_water.colour.map(linear_from_srgb).into();
    let material = Material { colour, ..Material::default() };
    Submesh { vertices: mesh.plain_vertices(lift_m), indices: mesh.indices, material }
}
