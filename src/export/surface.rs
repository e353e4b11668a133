//! The terrain as triangles.

use glam::{UVec2, Vec2, uvec2, vec3};

use crate::world::{GridRect, Vertex, World};

/// The quads in `chunk`, without holes, in as few triangles as keep within about `error_m`. The chunk's edges keep
/// every sample, so that neighbours meet without cracks.
pub fn triangles(world: &World, chunk: GridRect, error_m: f32) -> (Vec<Vertex>, Vec<u32>) {
    let (terrain, samples) = (&world.terrain, GridRect { min: chunk.min, max: chunk.max + 1 });
    let map = |at: UVec2| at.as_vec2() * terrain.spacing_m();
    let positions: Vec<[f32; 3]> =
        samples.coords().zip(terrain.read(samples)).map(|(at, height)| [map(at).x, height, map(at).y]).collect();
    let corners = [uvec2(0, 0), uvec2(0, 1), uvec2(1, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)];
    let solid = chunk.coords().filter(|&quad| !world.is_hole(quad));
    let mut indices: Vec<u32> =
        solid.flat_map(|quad| corners.map(|corner| samples.index_of(quad + corner) as u32)).collect();
    if error_m > 0.0 && !indices.is_empty() {
        let options = meshopt::SimplifyOptions::ErrorAbsolute | meshopt::SimplifyOptions::LockBorder;
        indices = meshopt::simplify_decoder(&indices, &positions, 0, error_m, options, None);
    }

    let vertex = |[x, y, z]: [f32; 3]| {
        let map = Vec2::new(x, z);
        Vertex {
            normal: terrain.smooth_normal(map, terrain.spacing_m()),
            uv: map / terrain.extent_m(),
            ..Vertex::at(vec3(x, y, z))
        }
    };
    let used = if indices.is_empty() { Vec::new() } else { meshopt::optimize_vertex_fetch(&mut indices, &positions) };
    (used.into_iter().map(vertex).collect(), indices)
}
