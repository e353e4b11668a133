//! The terrain as triangles.

use glam::UVec2;

use crate::world::{GridRect, Rtin, Vertex, World};

/// The side of the largest triangles.
const WIDEST_QUADS: u32 = 64;

/// The quads in `chunk`, without holes, in as few triangles as keep within about `error_m`. The chunk's edges keep
/// every sample, so that neighbours meet without cracks.
pub fn triangles(world: &World, chunk: GridRect, error_m: f32) -> (Vec<Vertex>, Vec<u32>) {
    let terrain = &world.terrain;
    let quads = chunk.size();
    let heights = terrain.read_lattice(chunk.min.as_ivec2(), 1, quads.max_element().next_multiple_of(WIDEST_QUADS) + 1);
    let has_holes = world.holes.touches(chunk);
    let is_solid = |quad: UVec2| quad.cmplt(quads).all() && !(has_holes && world.is_hole(chunk.min + quad));
    let tolerance_m = |at: UVec2| if error_m > 0.0 && at.min_element() > 0 && is_solid(at) { error_m } else { -1.0 };

    let grid = GridRect::from_size(heights.size);
    let mut vertices = Vec::new();
    let mut numbers = vec![None; grid.area()];
    let number = |at: UVec2| {
        *numbers[grid.index_of(at)].get_or_insert_with(|| {
            let xz = (chunk.min + at).as_vec2() * terrain.spacing_m();
            vertices.push(Vertex {
                normal: terrain.smooth_normal(xz, terrain.spacing_m()),
                uv: xz / terrain.extent_m(),
                ..Vertex::at(glam::vec3(xz.x, heights.get(at), xz.y))
            });
            vertices.len() as u32 - 1
        })
    };
    let triangles = Rtin::of(&heights, WIDEST_QUADS, tolerance_m).triangles();
    let indices = triangles.into_iter().filter(|&[a, b, c]| is_solid((a + b + c) / 3)).flatten().map(number).collect();
    (vertices, indices)
}
