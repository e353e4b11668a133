//! A page: the textures that shade one square of ground, finer than the triangles that draw it.

use glam::{UVec2, Vec3, Vec4, uvec2, vec3};
use wgpu::BindingResource::TextureView;
use wgpu::TextureUsages;

use super::splat::SplatWeights;
use super::texels::PageTexels;
use super::tint::GroundTint;
use crate::render::far_field::FarFieldLayer;
use crate::render::frame::ExtractedFrame;
use crate::render::gpu::{array_view, layer_view, texture_descriptor};
use crate::render::height_quadtree::TerrainNode;
use crate::render::layouts::slot;
use crate::render::pipelines::ActivePass;
use crate::render::quality::Quality;
use crate::render::render_target::COLOUR_FORMAT;
use crate::render::shader_types::PageUniform;
use crate::render::shaders::Shader;
use crate::world::random::{hash_at, smoothstep, unit, value_noise};
use crate::world::{LayerId, Light, Picture, Terrain};

/// Convexity compares the ground with that this many texels away, and is 1 where it stands out by a quarter of that.
const CONVEXITY_RADIUS_TEXELS: u32 = 3;
const CONVEXITY_GAIN: f32 = 4.0;

/// All that pages depend on, but for the heights, masks and plants under them.
#[derive(Default, PartialEq)]
pub struct PageKey {
    pub tint: GroundTint,
    ground_colours: Vec<(LayerId, Vec3)>,
    /// With no shadows to add, a page can hold the finished pixels, and the terrain's shader reads one texture.
    is_prelit: bool,
    /// For pages that are prelit, unless lighting is off.
    light: Option<Light>,
}

impl PageKey {
    pub fn new(frame: &ExtractedFrame, far_field: Vec<FarFieldLayer>) -> Self {
        let is_prelit = frame.options.quality == Quality::Low;
        Self {
            tint: GroundTint::new(frame.world, frame.options.overlay, far_field),
            ground_colours: frame.world.ground.iter().map(|layer| (layer.id, layer.mean_colour())).collect(),
            is_prelit,
            light: (is_prelit && frame.options.lighting).then_some(frame.light),
        }
    }
}

/// Fills a prelit page's texture from its unlit layers, so that only the shaders know how to light the ground.
pub struct PrelightJob {
    unlit_page: wgpu::BindGroup,
    pub target: wgpu::TextureView,
}

impl PrelightJob {
    /// `pass` draws into [`Self::target`].
    pub fn draw(&self, pass: &mut ActivePass) {
        const ONE_TRIANGLE: std::ops::Range<u32> = 0..3;
        pass.set_shader(Shader::TerrainPrelight);
        pass.encoder.set_bind_group(slot::TERRAIN_PAGE, &self.unlit_page, &[]);
        pass.encoder.draw(ONE_TRIANGLE, 0..1);
    }
}

pub struct TerrainPage {
    pub bind_group: wgpu::BindGroup,
    pub has_holes: bool,
    /// Taken by the frame that built the page.
    pub prelight_job: Option<PrelightJob>,
}

impl TerrainPage {
    pub fn build(frame: &ExtractedFrame, node: TerrainNode, key: &PageKey) -> Self {
        let gpu = frame.gpu;
        let world = frame.world;
        let texels = PageTexels::of(node, &world.terrain);
        let splat = SplatWeights::new(world, texels);
        let has_holes = world.holes.touches(texels.samples());

        let normals = normals_and_convexity(&world.terrain, texels);
        let normal_at = |texel: UVec2| normals[PageTexels::RECT.index_of(texel)];
        let colour_layer = PageTexels::picture(|texel| {
            let sample = texels.sample(texel);
            let colour = splat.mean_colour(texel).unwrap_or_else(|| untextured_colour(sample, normal_at(texel)));
            let is_solid = !has_holes || !world.is_hole(sample);
            colour.extend(is_solid.into())
        });
        let normal_layer = PageTexels::picture(|texel| normal_at(texel) * 0.5 + 0.5);
        let transparent = || Picture::new(PageTexels::SIZE, vec![[0; 4]; PageTexels::RECT.area()]);
        let tint_layer = key.tint.picture(world, texels).unwrap_or_else(transparent);
        // In the order of the `_LAYER` constants of the page's shader module.
        let unlit = gpu.texture_array("terrain page", &[[colour_layer], [normal_layer], [tint_layer]]);

        let splat_maps: Vec<[Picture; 1]> = splat.splat_maps().into_iter().map(|map| [map]).collect();
        let splat_texture = (!splat_maps.is_empty()).then(|| gpu.texture_array("splat maps", &splat_maps));
        let uniform = PageUniform {
            uv_origin_m: texels.origin_m - texels.step_m / 2.0,
            uv_per_m: 1.0 / (texels.step_m * PageTexels::SIZE.x as f32),
            splat_map_count: splat_maps.len() as i32,
            palette: splat.layers_by_channel(),
        };
        let uniform = gpu.uniform_buffer("terrain page", uniform);
        let bind = |texture: &wgpu::TextureView| {
            let splat_texture = splat_texture.as_ref().unwrap_or(texture);
            let resources = [uniform.as_entire_binding(), TextureView(texture), TextureView(splat_texture)];
            gpu.bind_group("terrain page", &frame.layouts.material, &resources)
        };
        if !key.is_prelit {
            return Self { bind_group: bind(&unlit), has_holes, prelight_job: None };
        }

        let label = "prelit terrain page";
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let mut descriptor = texture_descriptor(label, PageTexels::SIZE, COLOUR_FORMAT, usage);
        descriptor.size.depth_or_array_layers = gpu.array_layer_count(1);
        let prelit = gpu.device.create_texture(&descriptor);
        let job = PrelightJob { unlit_page: bind(&unlit), target: layer_view(label, &prelit, 0) };
        Self { bind_group: bind(&array_view(label, &prelit)), has_holes, prelight_job: Some(job) }
    }
}

/// For each texel, the normal, and the convexity: from -1 in a hollow to 1 on a ridge.
fn normals_and_convexity(terrain: &Terrain, texels: PageTexels) -> Vec<Vec4> {
    const RADIUS: u32 = CONVEXITY_RADIUS_TEXELS;
    let first_sample = texels.first_sample.as_ivec2() - (RADIUS * texels.stride) as i32;
    let heights = terrain.read_lattice(first_sample, texels.stride, PageTexels::SIZE.x + 2 * RADIUS);
    let value_at = |at: UVec2| {
        let neighbours = |distance: u32| {
            [at - uvec2(distance, 0), at + uvec2(distance, 0), at - uvec2(0, distance), at + uvec2(0, distance)]
                .map(|neighbour| heights.get(neighbour))
        };
        let [west, east, north, south] = neighbours(1);
        let normal = vec3(west - east, 2.0 * texels.step_m, north - south).normalize();
        let surroundings = neighbours(RADIUS);
        let rise_m = heights.get(at) - surroundings.iter().sum::<f32>() / surroundings.len() as f32;
        normal.extend((rise_m / (RADIUS as f32 * texels.step_m) * CONVEXITY_GAIN).clamp(-1.0, 1.0))
    };
    PageTexels::RECT.coords().map(|texel| value_at(texel + RADIUS)).collect()
}

/// Ground with no layers: turf on the flat and rock on the steep, mottled so that the eye has something to hold.
fn untextured_colour(sample: UVec2, normal_and_convexity: Vec4) -> Vec3 {
    const TURF: Vec3 = vec3(0.345, 0.39, 0.235);
    const SOIL: Vec3 = vec3(0.44, 0.405, 0.29);
    const ROCK: Vec3 = vec3(0.43, 0.41, 0.385);
    const SOIL_PATCH_SAMPLES: f32 = 23.0;
    const SOIL_PER_NOISE: f32 = 0.45;
    const BASE_SOIL: f32 = 0.2;
    const SOIL_PER_CONVEXITY: f32 = 0.5;
    /// Rock starts where the normal's Y falls below the first, and takes over within the second.
    const ROCK_START: f32 = 0.84;
    const ROCK_BLEND: f32 = 0.14;
    const DARKEST_GRAIN: f32 = 0.975;
    const GRAIN: f32 = 0.05;

    let patches = value_noise(1, sample.as_vec2() / SOIL_PATCH_SAMPLES, u32::MAX);
    let soil = patches * SOIL_PER_NOISE + BASE_SOIL + normal_and_convexity.w * SOIL_PER_CONVEXITY;
    let rock = smoothstep((ROCK_START - normal_and_convexity.y) / ROCK_BLEND);
    let grain = DARKEST_GRAIN + GRAIN * unit(hash_at(0, sample));
    TURF.lerp(SOIL, soil.clamp(0.0, 1.0)).lerp(ROCK, rock) * grain
}
