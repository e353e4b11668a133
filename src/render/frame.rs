//! One frame's passes, and what all of their shaders share. Pass 0 is the camera's; the rest are shadow cascades.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::camera::Frustum;
use super::changes::Changes;
use super::gpu::texture_descriptor;
use super::pipelines::Layouts;
use super::shadows::{Cascade, MAX_CASCADES, SUN};
use super::target::{DEPTH_FORMAT, depth_attachment};
use super::{Gpu, Options, Overlay, Quality, View, bake};
use crate::world::{Bounds, World};

/// Cascades from this pass on are too coarse to show a mesh's detail, so they draw only impostors.
pub const FIRST_IMPOSTOR_PASS: usize = 3;

/// Everything that preparing a frame reads.
pub struct Scene<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub world: &'a World,
    pub changes: &'a Changes,
    pub view: &'a View,
    pub cascades: &'a [Cascade],
    pub options: &'a Options,
}

/// A set of passes, one bit each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PassSet(pub u8);

impl PassSet {
    pub const ALL: Self = Self(u8::MAX);

    pub fn has(self, pass: usize) -> bool {
        self.0 >> pass & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Scene<'_> {
    pub fn eye(&self) -> Vec3 {
        self.view.camera.eye
    }

    fn frustums(&self) -> impl Iterator<Item = &Frustum> {
        [&self.view.frustum].into_iter().chain(self.cascades.iter().map(|cascade| &cascade.frustum))
    }

    /// Those of `passes` that see `bounds`.
    pub fn seeing(&self, bounds: Bounds, passes: PassSet) -> PassSet {
        let seeing = self.frustums().enumerate().filter(|&(pass, frustum)| passes.has(pass) && frustum.sees(bounds));
        PassSet(seeing.map(|(pass, _)| 1 << pass).sum())
    }
}

/// The twin of `Frame` in `shaders/common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuFrame {
    clip_from_relative: Mat4,
    shadow_from_relative: [Mat4; MAX_CASCADES],
    shadow_texel_m: Vec4,
    eye: Vec3,
    seconds: f32,
    right: Vec3,
    slope_x: f32,
    up: Vec3,
    slope_y: f32,
    forward: Vec3,
    skirt_slope: f32,
    sun: Vec3,
    haze_per_m: f32,
    wind: f32,
    overlay: f32,
    impostors_only: f32,
    spacing_m: f32,
}

pub struct Passes {
    noise: wgpu::TextureView,
    quality: Option<Quality>,
    /// For each pass.
    uniforms: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    /// For each cascade.
    shadow_maps: Vec<wgpu::TextureView>,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            noise: gpu.texture_array(&[bake::noise_levels()]),
            quality: None,
            uniforms: Vec::new(),
            shadow_maps: Vec::new(),
        }
    }

    /// `skirt_slope` is how far terrain skirts hang, per metre from the eye.
    pub fn prepare(&mut self, scene: &Scene, skirt_slope: f32) {
        let (view, terrain) = (scene.view, &scene.world.terrain);
        if self.quality.replace(scene.options.quality) != self.quality {
            self.allocate(scene);
        }
        let rotation = view.camera.rotation();
        let cascade = |number: usize| scene.cascades.get(number);
        let frame = GpuFrame {
            clip_from_relative: Mat4::IDENTITY,
            shadow_from_relative: std::array::from_fn(|number| {
                cascade(number).map_or(Mat4::ZERO, |c| c.frustum.clip_from_relative)
            }),
            shadow_texel_m: Vec4::from_array(std::array::from_fn(|number| cascade(number).map_or(0.0, |c| c.texel_m))),
            eye: scene.eye(),
            seconds: scene.options.wind_seconds.unwrap_or(0.0),
            right: rotation * Vec3::X,
            slope_x: view.slopes.x,
            up: rotation * Vec3::Y,
            slope_y: view.slopes.y,
            forward: view.camera.forward(),
            skirt_slope,
            sun: SUN,
            haze_per_m: if view.camera.orthographic_at_m.is_some() {
                0.0
            } else {
                1.0 / (terrain.extent_m().length() * 3.0).max(7000.0)
            },
            wind: scene.options.wind_seconds.is_some().into(),
            overlay: (scene.options.overlay != Overlay::None).into(),
            impostors_only: 0.0,
            spacing_m: terrain.spacing_m(),
        };
        for (pass, (frustum, (buffer, _))) in scene.frustums().zip(&self.uniforms).enumerate() {
            let frame = GpuFrame {
                clip_from_relative: frustum.clip_from_relative,
                impostors_only: (pass >= FIRST_IMPOSTOR_PASS).into(),
                ..frame
            };
            scene.gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&frame));
        }
    }

    pub fn bind_camera(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(0, &self.uniforms[0].1, &[]);
    }

    pub fn begin_shadow<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, number: usize) -> wgpu::RenderPass<'a> {
        let depth_stencil_attachment = Some(depth_attachment(&self.shadow_maps[number - 1], wgpu::StoreOp::Store));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadow"),
            depth_stencil_attachment,
            ..Default::default()
        });
        pass.set_bind_group(0, &self.uniforms[number].1, &[]);
        pass
    }

    fn allocate(&mut self, Scene { gpu, layouts, options, .. }: &Scene) {
        use wgpu::AddressMode::{ClampToEdge, Repeat};
        let budget = options.quality.budget();
        let depth_array = |side: u32| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let mut descriptor = texture_descriptor(UVec2::splat(side), DEPTH_FORMAT, usage);
            descriptor.size.depth_or_array_layers = budget.shadow_cascades.max(2) as u32;
            gpu.device.create_texture(&descriptor)
        };
        let (maps, unused) = (depth_array(budget.shadow_side), depth_array(1));
        let one_layer = |base_array_layer: u32| wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer,
            array_layer_count: Some(1),
            ..Default::default()
        };
        self.shadow_maps =
            (0..budget.shadow_cascades as u32).map(|layer| maps.create_view(&one_layer(layer))).collect();

        let smooth = options.quality != Quality::Low;
        let sampler = |mode: wgpu::AddressMode, compare: Option<wgpu::CompareFunction>| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: if smooth { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
                anisotropy_clamp: if smooth && mode == Repeat && gpu.adapter.device_type != wgpu::DeviceType::Cpu {
                    8
                } else {
                    1
                },
                compare,
                ..Default::default()
            })
        };
        let (clamped, repeating) = (sampler(ClampToEdge, None), sampler(Repeat, None));
        let comparing = sampler(ClampToEdge, Some(wgpu::CompareFunction::GreaterEqual));
        let uniforms = |pass: usize| {
            // A shadow pass cannot also read the maps that it draws.
            let (buffer, shadows) = (
                gpu.uniform(GpuFrame::zeroed()),
                if pass == 0 { &maps } else { &unused }.create_view(&Default::default()),
            );
            let resources = [
                buffer.as_entire_binding(),
                Sampler(&clamped),
                Sampler(&repeating),
                Sampler(&comparing),
                TextureView(&shadows),
                TextureView(&self.noise),
            ];
            let bind_group = gpu.bind_group(&layouts.frame, &resources);
            (buffer, bind_group)
        };
        self.uniforms = (0..=budget.shadow_cascades).map(uniforms).collect();
    }
}
