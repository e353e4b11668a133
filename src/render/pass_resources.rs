//! The shadow maps and the reflection that passes draw into, and the frame bind group of each pass.

use glam::UVec2;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureUsages;

use super::frame::ExtractedFrame;
use super::gpu::{Gpu, array_view, layer_view, texture_descriptor};
use super::layouts::slot;
use super::pass::PassId;
use super::quality::Quality;
use super::render_target::{DEPTH_FORMAT, RenderTarget, depth_attachment};
use super::shader_types::FrameUniform;
use super::shadow_cache::ShadowCache;
use crate::bake;
use crate::world::{Picture, Skybox};

const MAX_SKYBOX_SIDE: u32 = 2048;
/// The reflection has half the frame's resolution, up to this.
const MAX_REFLECTION_SIDE: u32 = 4096;
const ANISOTROPY: u16 = 8;

/// All that the resources depend on.
#[derive(PartialEq)]
struct PassResourcesKey {
    quality: Quality,
    reflection_size: UVec2,
    skybox: Option<Skybox>,
}

impl PassResourcesKey {
    fn new(frame: &ExtractedFrame) -> Self {
        let half_size = (frame.view.size.as_uvec2() / 2).clamp(UVec2::ONE, UVec2::splat(MAX_REFLECTION_SIDE));
        Self {
            quality: frame.options.quality,
            reflection_size: if frame.has_reflection { half_size } else { UVec2::ONE },
            skybox: frame.world.environment.skybox.clone(),
        }
    }
}

struct FrameBinding {
    uniform: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

pub struct PassResources {
    key: PassResourcesKey,
    /// By [`PassId::index`].
    bindings: Vec<FrameBinding>,
    /// One for each cascade.
    shadow_maps: Vec<wgpu::TextureView>,
    pub shadow_cache: ShadowCache,
    reflection: RenderTarget,
}

impl PassResources {
    pub fn new(frame: &ExtractedFrame, noise: &wgpu::TextureView) -> Self {
        let gpu = frame.gpu;
        let key = PassResourcesKey::new(frame);
        let cascade_count = frame.quality.shadow_cascades;
        let shadow_maps = depth_array(gpu, "shadow maps", frame.quality.shadow_map_side, cascade_count);
        let reflection = RenderTarget::new(gpu, "reflection", key.reflection_size, 1);
        // A pass cannot read what it draws, and only the main one needs to.
        let no_shadow_maps = depth_array(gpu, "fallback shadow maps", 1, 1);
        let no_reflection = RenderTarget::new(gpu, "fallback reflection", UVec2::ONE, 1);
        let skybox = key.skybox.as_ref().map_or_else(|| noise.clone(), |faces| upload_skybox(gpu, faces));
        let samplers = FrameSamplers::new(gpu, key.quality);

        let bind = |pass: PassId| {
            let label = pass.label();
            let is_main = pass == PassId::Main;
            let uniform = gpu.uniform_buffer(&label, FrameUniform::default());
            let shadows = array_view("shadow maps", if is_main { &shadow_maps } else { &no_shadow_maps });
            let resources = [
                uniform.as_entire_binding(),
                Sampler(&samplers.clamp),
                Sampler(&samplers.repeat),
                Sampler(&samplers.shadow),
                TextureView(&shadows),
                TextureView(noise),
                TextureView(&skybox),
                TextureView(if is_main { reflection.output() } else { no_reflection.output() }),
            ];
            let bind_group = gpu.bind_group(&label, &frame.layouts.frame, &resources);
            FrameBinding { uniform, bind_group }
        };
        let shadow_map = |cascade: u32| layer_view(&format!("shadow map {cascade}"), &shadow_maps, cascade);
        Self {
            key,
            bindings: PassId::all(cascade_count).map(bind).collect(),
            shadow_maps: (0..cascade_count as u32).map(shadow_map).collect(),
            shadow_cache: ShadowCache::default(),
            reflection,
        }
    }

    pub fn matches(&self, frame: &ExtractedFrame) -> bool {
        self.key == PassResourcesKey::new(frame)
    }

    /// Gives each pass the main pass's uniform, with its own projection.
    pub fn write_uniforms(&self, frame: &ExtractedFrame, main: FrameUniform) {
        for (pass, frustum) in &frame.frustums {
            let uniform = FrameUniform {
                clip_from_relative: frustum.clip_from_relative,
                min_impostor_fade: (!PassId::WITH_MESHES.contains(pass)).into(),
                ..main
            };
            frame.gpu.queue.write_buffer(&self.bindings[pass.index()].uniform, 0, bytemuck::bytes_of(&uniform));
        }
    }

    /// Tells the main pass, from the next submission on, which pixel of the frame is its target's first.
    pub fn write_tile_origin(&self, gpu: &Gpu, origin_px: UVec2) {
        let offset = std::mem::offset_of!(FrameUniform, tile_origin_px) as u64;
        let uniform = &self.bindings[PassId::Main.index()].uniform;
        gpu.queue.write_buffer(uniform, offset, bytemuck::bytes_of(&origin_px.as_vec2()));
    }

    /// Begins a pass, with its target cleared and its frame bind group set.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        pass: PassId,
        main_target: &RenderTarget,
    ) -> wgpu::RenderPass<'a> {
        let label = pass.label();
        let mut render_pass = match pass {
            PassId::Main => main_target.begin_pass(encoder, &label, wgpu::Color::BLACK),
            PassId::Reflection => self.reflection.begin_pass(encoder, &label, wgpu::Color::TRANSPARENT),
            PassId::Shadow(cascade) => encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(&label),
                depth_stencil_attachment: Some(depth_attachment(&self.shadow_maps[cascade], wgpu::StoreOp::Store)),
                ..Default::default()
            }),
        };
        render_pass.set_bind_group(slot::FRAME, &self.bindings[pass.index()].bind_group, &[]);
        render_pass
    }

    /// Begins a pass that fills a small texture, in the main pass's light.
    pub fn begin_prelight<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let mut render_pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("prelight pass"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        render_pass.set_bind_group(slot::FRAME, &self.bindings[PassId::Main.index()].bind_group, &[]);
        render_pass
    }
}

pub fn upload_noise(gpu: &Gpu) -> wgpu::TextureView {
    gpu.texture_array("noise", &[bake::noise_mip_levels()])
}

fn upload_skybox(gpu: &Gpu, faces: &Skybox) -> wgpu::TextureView {
    let largest_side = faces.iter().map(|face| face.size().max_element()).fold(1, u32::max);
    let size = UVec2::splat(largest_side.min(MAX_SKYBOX_SIDE));
    gpu.texture_array("skybox", &faces.each_ref().map(|face| [Picture::resized(face, size)]))
}

fn depth_array(gpu: &Gpu, label: &str, side: u32, layer_count: usize) -> wgpu::Texture {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let mut descriptor = texture_descriptor(label, UVec2::splat(side), DEPTH_FORMAT, usage);
    descriptor.size.depth_or_array_layers = gpu.array_layer_count(layer_count);
    gpu.device.create_texture(&descriptor)
}

struct FrameSamplers {
    clamp: wgpu::Sampler,
    repeat: wgpu::Sampler,
    shadow: wgpu::Sampler,
}

impl FrameSamplers {
    fn new(gpu: &Gpu, quality: Quality) -> Self {
        let is_trilinear = quality != Quality::Low;
        let is_anisotropic = is_trilinear && gpu.adapter.device_type != wgpu::DeviceType::Cpu;
        let clamp = wgpu::SamplerDescriptor {
            label: Some("clamp"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: if is_trilinear { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
            ..Default::default()
        };
        let repeat = wgpu::SamplerDescriptor {
            label: Some("repeat"),
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            anisotropy_clamp: if is_anisotropic { ANISOTROPY } else { 1 },
            ..clamp
        };
        let shadow = wgpu::SamplerDescriptor {
            label: Some("shadow"),
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..clamp
        };
        Self {
            clamp: gpu.device.create_sampler(&clamp),
            repeat: gpu.device.create_sampler(&repeat),
            shadow: gpu.device.create_sampler(&shadow),
        }
    }
}
