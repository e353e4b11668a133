//! A page: the textures that shade one square of ground, finer than the triangles that draw it.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec3};
use wgpu::BindingResource::TextureView;

use super::tree::{NODE_QUADS, Node};
use super::wash::Wash;
use crate::render::Quality;
use crate::render::frame::Scene;
use crate::world::random::{hash_at, smoothstep, unit, value_noise};
use crate::world::{GridRect, GroundMix, Picture, Terrain, World, byte_of};

/// Nodes at this level have one texel a sample; finer nodes use their ancestor's page.
pub const PAGE_LEVEL: u32 = 2;
/// Steps between texels along a side. There is one more texel, shared with the next page.
pub const PAGE_TEXELS: u32 = NODE_QUADS << PAGE_LEVEL;
/// How many texels away the ground is compared, to find hollows.
const HOLLOW_REACH: u32 = 3;
/// How many ground layers one page can show; the faintest of any more are left out.
const PALETTE: usize = 16;

/// The twin of `Page` in `shaders/page.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuPage {
    /// The map position of texture coordinate 0, texture coordinates per metre, and how many weight textures.
    placement: Vec4,
    /// The ground layer that each weight is for.
    palette: [u32; PALETTE],
}

pub struct Page {
    pub bind_group: wgpu::BindGroup,
    pub has_holes: bool,
}

/// Where a page's texels lie on the map.
#[derive(Clone, Copy)]
pub struct Texels {
    pub first: Vec2,
    pub step_m: f32,
    first_sample: UVec2,
    stride: u32,
}

impl Texels {
    pub const SIZE: UVec2 = UVec2::splat(PAGE_TEXELS + 1);
    const RECT: GridRect = GridRect { min: UVec2::ZERO, max: Self::SIZE };

    pub fn of(node: Node, terrain: &Terrain) -> Self {
        let stride = node.side() / PAGE_TEXELS;
        Self {
            first: node.map_box(terrain).0,
            step_m: stride as f32 * terrain.spacing_m(),
            first_sample: node.first_sample(),
            stride,
        }
    }

    pub fn map(self, texel: UVec2) -> Vec2 {
        self.first + texel.as_vec2() * self.step_m
    }

    pub fn sample(self, texel: UVec2) -> UVec2 {
        self.first_sample + texel * self.stride
    }

    pub fn samples(self) -> GridRect {
        GridRect { min: self.first_sample, max: self.sample(Self::SIZE) }
    }

    pub fn map_box(self) -> (Vec2, Vec2) {
        (self.first, self.map(Self::SIZE - 1))
    }

    /// From a value for each texel, 0 to 1 in each channel.
    pub fn picture(value: impl Fn(UVec2) -> Vec4) -> Picture {
        Picture::from_fn(Self::SIZE, |texel| value(texel).to_array().map(byte_of))
    }
}

impl Page {
    pub fn build(scene: &Scene, node: Node, wash: &Wash) -> Self {
        let (gpu, world, texels) = (scene.gpu, scene.world, Texels::of(node, &scene.world.terrain));
        let (relief, washed, (palette, weights)) =
            (relief(&world.terrain, texels), wash.paint(world, texels), weights(world, texels));
        let colours: Vec<Vec3> = palette.iter().map(|&layer| world.ground[layer].mean_colour()).collect();
        let has_holes = world.holes.touches(texels.samples());
        // The ground's gamma-encoded colour without its textures' detail, and in alpha, 0 for a hole.
        let bare = |texel: UVec2| {
            let index = Texels::RECT.index_of(texel);
            let colour = match weights.is_empty() {
                true => untextured(texels.sample(texel), relief[index]),
                false => colours
                    .iter()
                    .zip(&weights[index])
                    .map(|(colour, &weight)| colour * f32::from(weight) / 255.0)
                    .sum(),
            };
            colour.extend(f32::from(!has_holes || !world.is_hole(texels.sample(texel))))
        };
        let wash_at = |texel: UVec2| washed.as_ref().map_or(Vec4::ZERO, |washed| washed[Texels::RECT.index_of(texel)]);

        let layers = if scene.options.quality == Quality::Low {
            // With no shadows to add, the page can hold the finished pixels, and the shader reads one texture.
            vec![[Texels::picture(|texel| {
                let (bare, wash) = (bare(texel), wash_at(texel));
                let albedo = bare.truncate() * (1.0 - wash.w) + wash.truncate();
                displayed(albedo * albedo * light_on(scene, relief[Texels::RECT.index_of(texel)])).extend(bare.w)
            })]]
        } else {
            vec![
                [Texels::picture(bare)],
                [Texels::picture(|texel| relief[Texels::RECT.index_of(texel)] * 0.5 + 0.5)],
                [Texels::picture(wash_at)],
            ]
        };
        let four_weights = |first: usize| {
            [Picture::new(Texels::SIZE, weights.iter().map(|all| all.as_chunks().0[first / 4]).collect())]
        };
        let weight_layers: Vec<_> = (0..palette.len()).step_by(4).map(four_weights).collect();

        let (corner, per_m) = (texels.first - texels.step_m / 2.0, 1.0 / (texels.step_m * Texels::SIZE.x as f32));
        let palette = std::array::from_fn(|slot| palette.get(slot).map_or(0, |&layer| layer as u32));
        let uniform = gpu
            .uniform(GpuPage { placement: Vec4::new(corner.x, corner.y, per_m, weight_layers.len() as f32), palette });
        let shading = gpu.texture_array(&layers);
        let weights = if weight_layers.is_empty() { shading.clone() } else { gpu.texture_array(&weight_layers) };
        Self {
            bind_group: gpu.bind_group(
                &scene.layouts.surface,
                &[uniform.as_entire_binding(), TextureView(&shading), TextureView(&weights)],
            ),
            has_holes,
        }
    }
}

/// For each texel, the normal, and how far the ground stands out from its surroundings or sinks below them.
fn relief(terrain: &Terrain, texels: Texels) -> Vec<Vec4> {
    let first = texels.first_sample.as_ivec2() - (HOLLOW_REACH * texels.stride) as i32;
    let heights = terrain.read_lattice(first, texels.stride, Texels::SIZE.x + 2 * HOLLOW_REACH);
    let texel = |at: UVec2| {
        let around = |reach: u32| {
            [at - uvec2(reach, 0), at + uvec2(reach, 0), at - uvec2(0, reach), at + uvec2(0, reach)]
                .map(|at| heights.get(at))
        };
        let [west, east, north, south] = around(1);
        let bulge =
            (heights.get(at) - around(HOLLOW_REACH).iter().sum::<f32>() / 4.0) / (HOLLOW_REACH as f32 * texels.step_m);
        vec3(west - east, 2.0 * texels.step_m, north - south).normalize().extend((bulge * 4.0).clamp(-1.0, 1.0))
    };
    Texels::RECT.coords().map(|at| texel(at + HOLLOW_REACH)).collect()
}

/// The ground layers that show on the page, and each texel's weight for each. Empty if the world has none.
fn weights(world: &World, texels: Texels) -> (Vec<usize>, Vec<[u8; PALETTE]>) {
    if world.ground.is_empty() {
        return Default::default();
    }
    let mix = GroundMix::new(world, texels.samples());
    let mut palette = mix.layers();
    if palette.len() > PALETTE {
        let mut totals = vec![0.0_f32; world.ground.len()];
        Texels::RECT.coords().for_each(|texel| {
            mix.visit(|mask| mask.get(texels.sample(texel)), |layer, weight| totals[layer] += weight)
        });
        palette.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        palette.truncate(PALETTE);
    }
    let slots: Vec<usize> =
        (0..world.ground.len()).map(|layer| palette.iter().position(|&shown| shown == layer).unwrap_or(0)).collect();
    let texel = |texel: UVec2| {
        let mut weights = [0_u8; PALETTE];
        mix.visit(
            |mask| mask.get(texels.sample(texel)),
            |layer, weight| weights[slots[layer]] = weights[slots[layer]].saturating_add(byte_of(weight)),
        );
        weights
    };
    (palette, Texels::RECT.coords().map(texel).collect())
}

/// Ground with no layers: turf on the flat and rock on the steep, mottled so that the eye has something to hold.
fn untextured(sample: UVec2, relief: Vec4) -> Vec3 {
    const TURF: Vec3 = vec3(0.345, 0.39, 0.235);
    const SOIL: Vec3 = vec3(0.44, 0.405, 0.29);
    const ROCK: Vec3 = vec3(0.43, 0.41, 0.385);
    let patches = value_noise(1, sample.as_vec2() / 23.0, u32::MAX) * 0.45 + 0.2 + relief.w * 0.5;
    TURF.lerp(SOIL, patches.clamp(0.0, 1.0)).lerp(ROCK, smoothstep((0.84 - relief.y) / 0.14))
        * (0.975 + 0.05 * unit(hash_at(0, sample)))
}

/// The twin of `shade` in `shaders/common.wgsl`, for ground in full sun.
fn light_on(Scene { light, options, .. }: &Scene, relief: Vec4) -> Vec3 {
    let ambient = light.ambient * (0.7 + 0.3 * relief.y) * (1.0 + 0.5 * relief.w.min(0.0));
    if options.lighting {
        light.sun * relief.truncate().dot(light.towards_sun).max(0.0) + ambient
    } else {
        Vec3::splat(1.2)
    }
}

/// The twin of `display` there.
fn displayed(light: Vec3) -> Vec3 {
    (light / (1.0 + light * light).sqrt()).sqrt()
}
