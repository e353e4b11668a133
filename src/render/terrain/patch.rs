//! A node's vertices and triangles on the GPU.

use std::ops::Range;

use glam::{UVec2, Vec3, Vec4};

use super::tree::{NODE_QUADS, Node};
use crate::render::Gpu;
use crate::world::{GridRect, Rtin, Terrain};

/// The side of the largest triangles. What a shader works out at their corners must stay smooth.
const WIDEST_QUADS: u32 = 8;
const GRID: GridRect = GridRect { min: UVec2::ZERO, max: UVec2::splat(NODE_QUADS + 1) };

/// What a patch is cut to. It changes in steps, so that a patch lasts while the camera moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The tolerance grows by `slope` for each metre from the eye.
    Near {
        eye: Vec3,
        slope: f32,
    },
    Far {
        tolerance_m: f32,
    },
}

impl Detail {
    /// For a node `side_m` wide, whose nearest point is `distance_m` away.
    pub fn new(eye: Vec3, distance_m: f32, side_m: f32, slope: f32) -> Self {
        if distance_m > 2.0 * side_m {
            let half_octaves = ((distance_m + side_m / 2.0).log2() * 2.0).round();
            return Self::Far { tolerance_m: (half_octaves / 2.0).exp2() * slope };
        }
        let step_m = (distance_m / 4.0).max(1.0).log2().floor().exp2();
        Self::Near { eye: (eye / step_m).round() * step_m, slope }
    }

    fn tolerance_m(self, position: impl FnOnce() -> Vec3) -> f32 {
        match self {
            Self::Near { eye, slope } => position().distance(eye) * slope,
            Self::Far { tolerance_m } => tolerance_m,
        }
    }
}

pub struct Patch {
    pub detail: Detail,
    /// The vertices and then the indices, since making a buffer costs more than filling it.
    buffer: wgpu::Buffer,
    vertex_bytes: u64,
    /// The skirt's indices, which follow the surface's.
    skirt: Range<u32>,
}

#[derive(Clone, Copy)]
pub enum Piece {
    Surface,
    Skirt,
    Whole,
}

impl Patch {
    pub fn build(gpu: &Gpu, terrain: &Terrain, node: Node, detail: Detail) -> Self {
        let heights = terrain.read_lattice(node.first_sample().as_ivec2(), node.stride(), GRID.max.x);
        // Samples past the terrain's edge fold onto it.
        let position = |at: UVec2| {
            let map = (node.first_sample() + at * node.stride()).min(terrain.quads()).as_vec2() * terrain.spacing_m();
            Vec3::new(map.x, heights.get(at), map.y)
        };
        let triangles = Rtin::of(&heights, WIDEST_QUADS, |at| detail.tolerance_m(|| position(at))).triangles();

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
        let skirt_start = indices.len() as u32;
        let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        for (a, b) in edges.filter(|(a, b)| (a.cmpeq(*b) & (a % NODE_QUADS).cmpeq(UVec2::ZERO)).any()) {
            let corners = [(a, false), (a, true), (b, false), (b, false), (a, true), (b, true)];
            indices.extend(corners.map(|(at, is_hem)| number(at, is_hem)));
        }
        let bytes: [&[u8]; 2] = [bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&indices)];
        Self {
            detail,
            buffer: gpu.buffer(wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX, &bytes.concat()),
            vertex_bytes: bytes[0].len() as u64,
            skirt: skirt_start..indices.len() as u32,
        }
    }

    /// Returns how many triangles it drew.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, piece: Piece) -> u64 {
        let indices = match piece {
            Piece::Surface => 0..self.skirt.start,
            Piece::Skirt => self.skirt.clone(),
            Piece::Whole => 0..self.skirt.end,
        };
        pass.set_vertex_buffer(0, self.buffer.slice(..self.vertex_bytes));
        pass.set_index_buffer(self.buffer.slice(self.vertex_bytes..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(indices.clone(), 0, 0..1);
        indices.len() as u64 / 3
    }
}
