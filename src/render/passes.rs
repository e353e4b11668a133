//! The textures and bind groups of one frame's passes.

use bytemuck::Zeroable;
use glam::UVec2;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureUsages as Usage;

use super::frame::{CAMERA_PASS, FIRST_SHADOW_PASS, MIRROR_PASS, Scene};
use super::gpu::texture_descriptor;
use super::shadows::ShadowsHeld;
use super::target::{DEPTH_FORMAT, Target, depth_attachment};
use super::uniform::GpuFrame;
use super::{Gpu, Quality};
use crate::bake;
use crate::world::{Picture, Skybox};

const LARGEST_SKYBOX_SIDE: u32 = 2048;
const LARGEST_MIRROR_SIDE: u32 = 4096;

/// The resources that depend on the quality, the frame's size or the skybox.
struct Allocated {
    made_for: (Quality, UVec2, Option<Skybox>),
    /// For each pass.
    uniforms: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    shadow_maps: Vec<wgpu::TextureView>,
    shadows_held: ShadowsHeld,
    mirror: Target,
}

pub struct Passes {
    noise: wgpu::TextureView,
    allocated: Option<Allocated>,
}

/// One frame's passes, ready to begin.
pub struct PassStarter<'a>(&'a mut Allocated);

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        Self { noise: gpu.texture_array(&[bake::noise_mip_levels()]), allocated: None }
    }

    /// `skirt_slope` is how far terrain skirts hang, per metre from the eye.
    pub fn prepare(&mut self, scene: &Scene, skirt_slope: f32) -> PassStarter<'_> {
        let mirror_size = match scene.mirror {
            Some(_) => (scene.view.size.as_uvec2() / 2).clamp(UVec2::ONE, UVec2::splat(LARGEST_MIRROR_SIDE)),
            None => UVec2::ONE,
        };
        let wanted = (scene.options.quality, mirror_size, scene.world.environment.skybox.clone());
        self.allocated.take_if(|allocated| allocated.made_for != wanted);
        let allocated = self.allocated.get_or_insert_with(|| Allocated::new(scene, wanted, &self.noise));

        let frame = GpuFrame::new(scene, skirt_slope);
        for (pass, frustum) in scene.frustums() {
            let frame = frame.for_pass(pass, frustum);
            scene.gpu.queue.write_buffer(&allocated.uniforms[pass].0, 0, bytemuck::bytes_of(&frame));
        }
        PassStarter(allocated)
    }
}

impl PassStarter<'_> {
    pub fn shadows_held(&mut self) -> &mut ShadowsHeld {
        &mut self.0.shadows_held
    }

    /// `target` is the camera's.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        number: usize,
        target: &Target,
    ) -> wgpu::RenderPass<'a> {
        let mut pass = match number {
            CAMERA_PASS => target.begin(encoder, wgpu::Color::BLACK),
            MIRROR_PASS => self.0.mirror.begin(encoder, wgpu::Color::TRANSPARENT),
            _ => {
                let depth_stencil_attachment =
                    Some(depth_attachment(&self.0.shadow_maps[number - FIRST_SHADOW_PASS], wgpu::StoreOp::Store));
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    label: Some("shadow"),
                    depth_stencil_attachment,
                    ..Default::default()
                })
            }
        };
        pass.set_bind_group(0, &self.0.uniforms[number].1, &[]);
        pass
    }
}

impl Allocated {
    fn new(
        Scene { gpu, layouts, .. }: &Scene,
        made_for: (Quality, UVec2, Option<Skybox>),
        noise: &wgpu::TextureView,
    ) -> Self {
        let (budget, mirror) = (made_for.0.budget(), Target::new(gpu, made_for.1, 1));
        let depth_array = |side: u32| {
            let mut descriptor =
                texture_descriptor(UVec2::splat(side), DEPTH_FORMAT, Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING);
            descriptor.size.depth_or_array_layers = budget.shadow_cascades.max(2) as u32;
            gpu.device.create_texture(&descriptor)
        };
        let (maps, no_maps, no_mirror) =
            (depth_array(budget.shadow_side), depth_array(1), Target::new(gpu, UVec2::ONE, 1));
        let one_layer = |base_array_layer: u32| {
            let dimension = Some(wgpu::TextureViewDimension::D2);
            maps.create_view(&wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let skybox = made_for.2.as_ref().map_or(noise.clone(), |faces| {
            let side = faces.iter().map(|face| face.size().max_element()).max().unwrap_or(1).min(LARGEST_SKYBOX_SIDE);
            gpu.texture_array(&faces.each_ref().map(|face| [Picture::resized(face, UVec2::splat(side))]))
        });

        let [clamped, repeating, comparing] = samplers(gpu, made_for.0);
        let uniforms = |pass: usize| {
            // A pass cannot read what it draws, and only the camera's needs to.
            let (shadows, mirror) = if pass == CAMERA_PASS { (&maps, &mirror) } else { (&no_maps, &no_mirror) };
            let (buffer, shadows) = (gpu.uniform(GpuFrame::zeroed()), shadows.create_view(&Default::default()));
            let textures = [&shadows, noise, &skybox, mirror.output()].map(TextureView);
            let resources =
                [[buffer.as_entire_binding(), Sampler(&clamped), Sampler(&repeating), Sampler(&comparing)], textures];
            (buffer.clone(), gpu.bind_group(&layouts.frame, resources.as_flattened()))
        };
        let uniforms = (0..FIRST_SHADOW_PASS + budget.shadow_cascades).map(uniforms).collect();
        Self {
            uniforms,
            shadows_held: ShadowsHeld::default(),
            shadow_maps: (0..budget.shadow_cascades as u32).map(one_layer).collect(),
            mirror,
            made_for,
        }
    }
}

/// Clamped, repeating, and comparing.
fn samplers(gpu: &Gpu, quality: Quality) -> [wgpu::Sampler; 3] {
    use wgpu::AddressMode::{ClampToEdge, Repeat};
    let smooth = quality != Quality::Low;
    [(ClampToEdge, None), (Repeat, None), (ClampToEdge, Some(wgpu::CompareFunction::GreaterEqual))].map(
        |(mode, compare)| {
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
        },
    )
}
