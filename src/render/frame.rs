//! One frame's passes, and what all of their shaders share.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureUsages as Usage;

use super::camera::Frustum;
use super::changes::Changes;
use super::gpu::texture_descriptor;
use super::pipelines::Layouts;
use super::shadows::{Cascade, MAX_CASCADES};
use super::target::{DEPTH_FORMAT, Target, depth_attachment};
use super::{Gpu, Options, Overlay, Quality, View, bake};
use crate::world::{Bounds, Light, Picture, Skybox, World, linear_from_srgb};

pub const CAMERA_PASS: usize = 0;
/// The world upside down, for the water to reflect.
pub const MIRROR_PASS: usize = 1;
pub const FIRST_SHADOW_PASS: usize = 2;
/// The passes that are sharp enough to show a mesh's detail. The others draw only impostors.
pub const MESH_PASSES: [usize; 3] = [CAMERA_PASS, FIRST_SHADOW_PASS, FIRST_SHADOW_PASS + 1];
const LARGEST_SKYBOX_SIDE: u32 = 2048;

/// Everything that preparing a frame reads.
pub struct Scene<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub world: &'a World,
    pub changes: &'a Changes,
    pub view: &'a View,
    pub light: Light,
    pub mirror: Option<Frustum>,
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

    /// Whether any of them draws colour.
    pub fn is_shaded(self) -> bool {
        self.has(CAMERA_PASS) || self.has(MIRROR_PASS)
    }
}

impl Scene<'_> {
    pub fn eye(&self) -> Vec3 {
        self.view.camera.eye
    }

    fn frustums(&self) -> impl Iterator<Item = (usize, &Frustum)> {
        let mirror = self.mirror.iter().map(|frustum| (MIRROR_PASS, frustum));
        let shadows = (FIRST_SHADOW_PASS..).zip(self.cascades.iter().map(|cascade| &cascade.frustum));
        [(CAMERA_PASS, &self.view.frustum)].into_iter().chain(mirror).chain(shadows)
    }

    /// Those of `passes` that see `bounds`.
    pub fn seeing(&self, bounds: Bounds, passes: PassSet) -> PassSet {
        PassSet(
            self.frustums()
                .filter(|&(pass, frustum)| passes.has(pass) && frustum.sees(bounds))
                .map(|(pass, _)| 1 << pass)
                .sum(),
        )
    }

    /// The passes in which something `height_m` tall shows: what is low has no shadow or reflection.
    pub fn passes_for(&self, height_m: f32) -> PassSet {
        const SHORTEST_M: f32 = 1.0;
        const FEWEST_SHADOW_TEXELS: f32 = 2.0;
        let shadows = (FIRST_SHADOW_PASS..)
            .zip(self.cascades)
            .filter(|(_, cascade)| height_m >= FEWEST_SHADOW_TEXELS * cascade.texel_m);
        let others: u8 = shadows.map(|(pass, _)| 1 << pass).sum::<u8>() | 1 << MIRROR_PASS;
        PassSet(1 << CAMERA_PASS | if height_m >= SHORTEST_M { others } else { 0 })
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
    sun_light: Vec3,
    wind: f32,
    ambient_light: Vec3,
    overlay: f32,
    horizon: Vec3,
    impostors_only: f32,
    zenith: Vec3,
    spacing_m: f32,
    water_colour: Vec3,
    water_level: f32,
    water_clarity_m: f32,
    water_ripples: f32,
    water_endless: f32,
    water_mirrors: f32,
    wireframe: f32,
    contour_m: f32,
    grid_m: f32,
    clouds: f32,
    extent_m: Vec4,
}

impl GpuFrame {
    fn new(scene: &Scene, skirt_slope: f32) -> Self {
        let (Scene { view, world, light, options, .. }, rotation) = (scene, scene.view.camera.rotation());
        let (terrain, sky, water) =
            (&world.terrain, &world.environment.sky, world.environment.water.clone().unwrap_or_default());
        let cascade = |number: usize| scene.cascades.get(number);
        let is_hazy = view.camera.orthographic_at_m.is_none() && options.lighting;
        // A round number of metres that gives about `lines` lines over `span_m`.
        let interval = |is_on: bool, span_m: f32, lines: f32| {
            let decade = 10_f32.powf((span_m.max(0.01) / lines).log10().floor());
            f32::from(is_on)
                * decade
                * [5.0, 2.0, 1.0].into_iter().find(|step| step * decade * lines <= span_m).unwrap_or(1.0)
        };
        Self {
            clip_from_relative: Mat4::IDENTITY,
            shadow_from_relative: std::array::from_fn(|number| {
                cascade(number).map_or(Mat4::ZERO, |c| c.frustum.clip_from_relative)
            }),
            shadow_texel_m: Vec4::from_array(std::array::from_fn(|number| cascade(number).map_or(0.0, |c| c.texel_m))),
            eye: scene.eye(),
            seconds: options.wind_seconds.unwrap_or(0.0),
            right: rotation * Vec3::X,
            slope_x: view.slopes.x,
            up: rotation * Vec3::Y,
            slope_y: view.slopes.y,
            forward: view.camera.forward(),
            skirt_slope,
            sun: light.towards_sun,
            haze_per_m: f32::from(is_hazy) * sky.haze / (terrain.extent_m().length() * 7.0).max(14_000.0),
            sun_light: light.sun,
            wind: options.wind_seconds.is_some().into(),
            ambient_light: light.ambient,
            overlay: (options.overlay != Overlay::None).into(),
            horizon: light.horizon,
            impostors_only: 0.0,
            zenith: light.zenith,
            spacing_m: terrain.spacing_m(),
            water_colour: water.colour.map(linear_from_srgb).into(),
            water_level: water.level,
            water_clarity_m: water.clarity,
            water_ripples: water.ripples,
            water_endless: water.endless.into(),
            water_mirrors: scene.mirror.is_some().into(),
            wireframe: options.wireframe.into(),
            contour_m: interval(options.contours, terrain.range().span(), 18.0),
            grid_m: interval(
                options.grid,
                terrain.extent_m().max_element().min((scene.eye().y - terrain.range().min).abs() * 4.0),
                16.0,
            ),
            extent_m: terrain.extent_m().extend(0.0).extend(0.0),
            // A skybox is marked by a negative value.
            clouds: if world.environment.skybox.is_some() { -1.0 } else { sky.clouds },
        }
    }
}

/// The resources that depend on the quality, the frame's size or the skybox.
struct Allocated {
    made_for: (Quality, UVec2, Option<Skybox>),
    /// For each pass.
    uniforms: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    shadow_maps: Vec<wgpu::TextureView>,
    mirror: Target,
}

pub struct Passes {
    noise: wgpu::TextureView,
    allocated: Option<Allocated>,
}

/// One frame's passes, ready to begin.
pub struct PassStarter<'a>(&'a Allocated);

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        Self { noise: gpu.texture_array(&[bake::noise_levels()]), allocated: None }
    }

    /// `skirt_slope` is how far terrain skirts hang, per metre from the eye.
    pub fn prepare(&mut self, scene: &Scene, skirt_slope: f32) -> PassStarter<'_> {
        let mirror_size =
            if scene.mirror.is_some() { (scene.view.size.as_uvec2() / 2).max(UVec2::ONE) } else { UVec2::ONE };
        let wanted = (scene.options.quality, mirror_size, scene.world.environment.skybox.clone());
        self.allocated.take_if(|allocated| allocated.made_for != wanted);
        let allocated = self.allocated.get_or_insert_with(|| Allocated::new(scene, wanted, &self.noise));

        let frame = GpuFrame::new(scene, skirt_slope);
        for (pass, frustum) in scene.frustums() {
            let frame = GpuFrame {
                clip_from_relative: frustum.clip_from_relative,
                impostors_only: (!MESH_PASSES.contains(&pass)).into(),
                ..frame
            };
            scene.gpu.queue.write_buffer(&allocated.uniforms[pass].0, 0, bytemuck::bytes_of(&frame));
        }
        PassStarter(allocated)
    }
}

impl PassStarter<'_> {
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
        Self { uniforms, shadow_maps: (0..budget.shadow_cascades as u32).map(one_layer).collect(), mirror, made_for }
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
