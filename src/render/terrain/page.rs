//! A page: the textures that shade one square of ground, finer than the triangles that draw it.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec4, uvec2, vec3};
use wgpu::BindingResource::TextureView;

use super::tree::{NODE_QUADS, Node};
use super::wash::Wash;
use crate::render::frame::Scene;
use crate::world::{Picture, Terrain};

/// Nodes at this level have one texel a sample; finer nodes use their ancestor's page.
pub const PAGE_LEVEL: u32 = 2;
/// Steps between texels along a side. There is one more texel, shared with the next page.
pub const PAGE_TEXELS: u32 = NODE_QUADS << PAGE_LEVEL;
/// How many texels away the ground is compared, to find hollows.
const HOLLOW_REACH: u32 = 3;

/// The twin of `Page` in `shaders/terrain.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuPage {
    /// The map position of texture coordinate 0, and texture coordinates per metre.
    placement: Vec4,
}

/// Where a page's texels lie on the map.
#[derive(Clone, Copy)]
pub struct Texels {
    pub first: Vec2,
    pub step_m: f32,
}

impl Texels {
    pub const SIZE: UVec2 = UVec2::splat(PAGE_TEXELS + 1);

    pub fn map(self, texel: UVec2) -> Vec2 {
        self.first + texel.as_vec2() * self.step_m
    }

    pub fn map_box(self) -> (Vec2, Vec2) {
        (self.first, self.map(Self::SIZE - 1))
    }
}

pub fn texel_m(node: Node, terrain: &Terrain) -> f32 {
    (node.side() / PAGE_TEXELS) as f32 * terrain.spacing_m()
}

pub fn build(scene: &Scene, node: Node, wash: &Wash) -> wgpu::BindGroup {
    let (gpu, terrain) = (scene.gpu, &scene.world.terrain);
    let texels = Texels { first: node.map_box(terrain).0, step_m: texel_m(node, terrain) };
    let (corner, per_m) = (texels.first - texels.step_m / 2.0, 1.0 / (texels.step_m * Texels::SIZE.x as f32));
    let uniform = gpu.uniform(GpuPage { placement: Vec4::new(corner.x, corner.y, per_m, 0.0) });
    let (relief, wash) =
        (gpu.texture_array(&[[relief(terrain, node)]]), gpu.texture_array(&[[wash.paint(scene.world, texels)]]));
    gpu.bind_group(&scene.layouts.surface, &[uniform.as_entire_binding(), TextureView(&relief), TextureView(&wash)])
}

/// The normal in RGB, and in alpha how far the ground stands out from its surroundings or sinks below them.
fn relief(terrain: &Terrain, node: Node) -> Picture {
    let (stride, step_m) = (node.side() / PAGE_TEXELS, texel_m(node, terrain));
    let first = node.first_sample().as_ivec2() - (HOLLOW_REACH * stride) as i32;
    let heights = terrain.read_lattice(first, stride, Texels::SIZE.x + 2 * HOLLOW_REACH);
    let byte = |value: f32| (value * 127.5 + 128.0) as u8;
    Picture::from_fn(Texels::SIZE, |texel| {
        let at = texel + HOLLOW_REACH;
        let around = |reach: u32| {
            [at - uvec2(reach, 0), at + uvec2(reach, 0), at - uvec2(0, reach), at + uvec2(0, reach)]
                .map(|at| heights.get(at))
        };
        let [west, east, north, south] = around(1);
        let normal = vec3(west - east, 2.0 * step_m, north - south).normalize();
        let bulge = (heights.get(at) - around(HOLLOW_REACH).iter().sum::<f32>() / 4.0) / (HOLLOW_REACH as f32 * step_m);
        [byte(normal.x), byte(normal.y), byte(normal.z), byte(bulge * 4.0)]
    })
}
