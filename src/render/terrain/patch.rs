//! A node's vertices and triangles on the GPU.

use std::ops::Range;

use glam::{UVec2, Vec3, Vec4};

use super::tree::{NODE_QUADS, Node};
use crate::render::Gpu;
use crate::world::{Facets, GridRect, Terrain};

/// The side of the largest triangles. What a shader works out at their corners must stay smooth.
const WIDEST_QUADS: u32 = 8;
const GRID: GridRect = GridRect { min: UVec2::ZERO, max: UVec2::splat(NODE_QUADS + 1) };

/// What a patch is cut to. It changes in steps, so that a patch lasts while the camera moves.
#[derive(Clone, Copy, PartialEq)]
pub struct Detail {
    eye: Vec3,
    /// The tolerance for each metre from the eye.
    slope: f32,
}

impl Detail {
    /// For a node whose nearest point is `distance_m` away.
    pub fn new(eye: Vec3, distance_m: f32, slope: f32) -> Self {
        let step_m = (distance_m / 4.0).max(1.0).log2().floor().exp2();
        Self { eye: (eye / step_m).round() * step_m, slope }
    }
}

pub struct Patch {
    pub detail: Detail,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Of the indices.
    pub surface: Range<u32>,
    pub skirt: Range<u32>,
}

impl Patch {
    pub fn build(gpu: &Gpu, terrain: &Terrain, node: Node, detail: Detail) -> Self {
        let heights = terrain.read_lattice(node.first_sample().as_ivec2(), node.stride(), GRID.max.x);
        // Samples past the terrain's edge fold onto it.
        let position = |at: UVec2| {
            let map = (node.first_sample() + at * node.stride()).min(terrain.quads()).as_vec2() * terrain.spacing_m();
            Vec3::new(map.x, heights.get(at), map.y)
        };
        let triangles =
            Facets::of(&heights, WIDEST_QUADS, |at| position(at).distance(detail.eye) * detail.slope).triangles();

        // Each sample has a vertex on the ground, and one on the skirt's hem, made when first used.
        let (mut vertices, mut numbers) = (Vec::<Vec4>::new(), vec![[None; 2]; GRID.area()]);
        let mut number = |at: UVec2, is_hem: bool| {
            *numbers[GRID.index_of(at)][usize::from(is_hem)].get_or_insert_with(|| {
                // `w` is the stride, negated on the hem.
                vertices.push(position(at).extend(node.stride() as f32 * if is_hem { -1.0 } else { 1.0 }));
                vertices.len() as u16 - 1
            })
        };
        let mut indices: Vec<u16> = triangles.as_flattened().iter().map(|&at| number(at, false)).collect();
        let surface = 0..indices.len() as u32;
        let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        for (a, b) in edges.filter(|(a, b)| (a.cmpeq(*b) & (a % NODE_QUADS).cmpeq(UVec2::ZERO)).any()) {
            let corners = [(a, false), (a, true), (b, false), (b, false), (a, true), (b, true)];
            indices.extend(corners.map(|(at, is_hem)| number(at, is_hem)));
        }
        Self {
            detail,
            vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, &vertices),
            indices: gpu.buffer(wgpu::BufferUsages::INDEX, &indices),
            skirt: surface.end..indices.len() as u32,
            surface,
        }
    }

    /// Returns how many triangles it drew.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, indices: &Range<u32>) -> u64 {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(indices.clone(), 0, 0..1);
        indices.len() as u64 / 3
    }
}
