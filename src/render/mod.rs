//! A world and a camera into a texture. It reads the world and never changes it.

mod bake;
mod cache;
mod camera;
mod changes;
mod frame;
mod gpu;
mod pipelines;
mod plants;
mod quality;
mod shadows;
mod target;
mod terrain;

pub use bake::{Portraitist, shrunk};
pub use camera::{Camera, View};
use glam::UVec2;
pub use gpu::{Gpu, RenderError, device_descriptor};
pub use quality::Quality;
pub use terrain::Overlay;

use self::changes::Changes;
use self::frame::{Passes, Scene};
use self::pipelines::{Pipelines, Shader, Variant};
use self::plants::PlantRenderer;
use self::target::Target;
use self::terrain::TerrainRenderer;
use crate::world::{Picture, World};

/// How to draw, apart from the camera.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    pub quality: Quality,
    pub lighting: bool,
    pub wireframe: bool,
    pub overlay: Overlay,
    /// The wind's clock; `None` is still air.
    pub wind_seconds: Option<f32>,
    /// Whether to wait until each layer's art is prepared, or draw without it meanwhile.
    pub wait_for_art: bool,
}

impl Options {
    pub fn new(quality: Quality) -> Self {
        Self {
            quality,
            lighting: true,
            wireframe: false,
            overlay: Overlay::None,
            wind_seconds: None,
            wait_for_art: true,
        }
    }
}

/// What the camera's pass drew.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Stats {
    pub triangles: u64,
    pub plants_drawn: u64,
    /// Whether some layer's art is still being prepared, so that a later frame will show more.
    #[serde(skip)]
    pub incomplete: bool,
    /// Whether the wind moves anything that was drawn.
    #[serde(skip)]
    pub animated: bool,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    passes: Passes,
    terrain: TerrainRenderer,
    plants: PlantRenderer,
    target: Option<Target>,
    /// The world of the last frame. Comparing tiles with it shows what to rebuild.
    drawn: Option<World>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let pipelines = Pipelines::new(&gpu);
        let (passes, terrain) = (Passes::new(&gpu), TerrainRenderer::new(&gpu));
        Self { plants: PlantRenderer::new(&gpu), gpu, pipelines, passes, terrain, target: None, drawn: None }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The last frame: opaque, with sRGB values in an `Rgba8Unorm` texture.
    pub fn output(&self) -> Option<&wgpu::TextureView> {
        self.target.as_ref().map(Target::output)
    }

    /// Submits one frame of `size` pixels, which must be within the device's limit.
    pub fn render(&mut self, world: &World, camera: &Camera, size: UVec2, options: &Options) -> Stats {
        let changes = Changes::between(self.drawn.replace(world.clone()).as_ref(), world);
        let view = camera.view(size.as_vec2());
        let cascades = shadows::cascades(&view, &world.terrain, options);
        let scene = Scene {
            gpu: &self.gpu,
            layouts: &self.pipelines.layouts,
            world,
            changes: &changes,
            view: &view,
            cascades: &cascades,
            options,
        };

        self.terrain.update(&scene);
        let plants = self.plants.prepare(&scene, self.terrain.tree());
        let terrain = self.terrain.prepare(&scene, &plants.looks);
        self.passes.prepare(&scene, terrain.skirt_slope);
        let target = self.target.take().filter(|target| target.fits(size, options.quality));
        let target = self.target.insert(target.unwrap_or_else(|| Target::new(&self.gpu, size, options.quality)));

        let mut encoder = self.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        for pass_number in 1..=cascades.len() {
            let (mut pass, variant) = (self.passes.begin_shadow(&mut encoder, pass_number), Variant::shadow());
            terrain.draw(&mut pass, &self.pipelines, variant, pass_number);
            plants.draw(&mut pass, &self.pipelines, variant, pass_number);
        }
        let (mut pass, variant) = (target.begin(&mut encoder), Variant::of(options));
        self.passes.bind_camera(&mut pass);
        let mut stats = plants.draw(&mut pass, &self.pipelines, variant, 0);
        stats.triangles += terrain.draw(&mut pass, &self.pipelines, variant, 0);
        pass.set_pipeline(&self.pipelines.get(Shader::Sky, variant));
        pass.draw(0..3, 0..1);
        plants.draw_soft_edges(&mut pass, &self.pipelines, variant);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        stats
    }

    /// Waits for the last frame and copies it back.
    pub fn read_back(&self) -> Result<Picture, RenderError> {
        self.target.as_ref().ok_or(RenderError::NothingDrawn)?.read_back(&self.gpu)
    }
}
