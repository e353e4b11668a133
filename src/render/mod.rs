//! A world and a camera into a texture. It reads the world and never changes it.

mod cache;
mod camera;
mod changes;
mod error;
mod frame;
mod gpu;
mod layouts;
mod passes;
mod pipelines;
mod plants;
mod quality;
mod roads;
mod screenshot;
mod shadows;
mod target;
mod terrain;
mod uniform;

pub use camera::{Camera, View};
pub use error::RenderError;
use glam::UVec2;
pub use gpu::{Gpu, device_descriptor};
pub use quality::Quality;
pub use screenshot::Screenshot;
pub use terrain::Overlay;

use self::changes::Changes;
use self::error::ErrorMark;
use self::frame::{CAMERA_PASS, FIRST_SHADOW_PASS, MIRROR_PASS, Scene};
use self::passes::{PassStarter, Passes};
use self::pipelines::{Pipelines, Shader, Variant};
use self::plants::PlantRenderer;
use self::roads::RoadRenderer;
use self::target::Target;
use self::terrain::TerrainRenderer;
use crate::world::{GridRect, Picture, World};

/// The grid in `sky.wgsl`.
const SKY_VERTICES: u32 = 6 * 6 * 24;

/// How to draw, apart from the camera.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    pub quality: Quality,
    pub lighting: bool,
    pub wireframe: bool,
    pub contours: bool,
    pub grid: bool,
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
            contours: false,
            grid: false,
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
    /// Whether the wind moves any plant or water that was drawn.
    #[serde(skip)]
    pub animated: bool,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    passes: Passes,
    terrain: TerrainRenderer,
    plants: PlantRenderer,
    roads: RoadRenderer,
    target: Option<Target>,
    /// The world of the last frame. Comparing tiles with it shows what to rebuild.
    drawn: Option<World>,
    /// Whether the last frame had wind; `None` if it lacked some of its art, so that its shadows cannot be kept.
    was_windy: Option<bool>,
    /// The device's errors when the caches were started. After another, any of them may hold a broken resource.
    started_at: ErrorMark,
    /// The size and quality for which the caches were last restarted, until a whole frame is drawn without error.
    retried: Option<(UVec2, Quality)>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let started_at = gpu.errors.mark();
        let pipelines = Pipelines::new(&gpu);
        let (passes, terrain) = (Passes::new(&gpu), TerrainRenderer::new(&gpu, &pipelines.layouts));
        Self {
            plants: PlantRenderer::new(&gpu),
            roads: RoadRenderer::default(),
            gpu,
            pipelines,
            passes,
            terrain,
            target: None,
            drawn: None,
            was_windy: None,
            started_at,
            retried: None,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The last frame: opaque, with sRGB values in an `Rgba8Unorm` texture.
    pub fn output(&self) -> Option<&wgpu::TextureView> {
        self.target.as_ref().map(Target::output)
    }

    /// Submits one frame of `size` pixels. Errors go to [`Gpu::take_error`], and the next frame starts afresh.
    pub fn render(&mut self, world: &World, camera: &Camera, size: UVec2, options: &Options) -> Stats {
        let size = size.max(UVec2::ONE);
        self.render_tile(world, camera, size, GridRect::from_size(size), options)
    }

    /// Draws the part `tile` of a frame of `size` pixels. The tile may reach past the frame's edge.
    fn render_tile(&mut self, world: &World, camera: &Camera, size: UVec2, tile: GridRect, options: &Options) -> Stats {
        if self.gpu.lost_reason().is_some() {
            return Stats::default();
        }
        // A fault that comes back at once must not have all art baked again in every frame.
        let request = (size, options.quality);
        let is_new_request =
            || self.retried != Some(request) || self.drawn.as_ref().is_some_and(|old| !old.is_same(world));
        if self.has_failed() && is_new_request() {
            *self = Self { retried: Some(request), ..Self::new(self.gpu.clone()) };
        }

        let mut stats = Stats::default();
        if let Some(target) = self.take_target(tile.size(), options.quality) {
            stats = self.draw(world, camera, size, tile.min, options, &target);
            self.target = Some(target);
        }
        if self.has_failed() {
            stats.incomplete |= self.retried != Some(request);
        } else if !stats.incomplete {
            self.retried = None;
        }
        stats
    }

    /// `None` if it cannot be made. A broken one is never handed out: showing it would break the editor's own frame.
    fn take_target(&mut self, size: UVec2, quality: Quality) -> Option<Target> {
        let samples = quality.budget().samples_per_pixel;
        let mark = self.gpu.errors.mark();
        let kept = self.target.take().filter(|target| target.fits(size, samples));
        let target = kept.unwrap_or_else(|| Target::new(&self.gpu, size, samples));
        (self.gpu.errors.mark() == mark).then_some(target)
    }

    fn has_failed(&self) -> bool {
        self.gpu.errors.mark() != self.started_at
    }

    fn draw(
        &mut self,
        world: &World,
        camera: &Camera,
        size: UVec2,
        tile_origin: UVec2,
        options: &Options,
        target: &Target,
    ) -> Stats {
        let before = self.drawn.replace(world.clone());
        let changes = Changes::between(before.as_ref(), world);
        let (view, light, water) =
            (&camera.view(size.as_vec2()), world.environment.sky.light(), world.environment.water.as_ref());
        let cascades = &shadows::cascades(view, &world.terrain, light.towards_sun, options);
        let mirrored =
            water.filter(|water| water.reflections && options.quality != Quality::Low && water.level < camera.eye.y);
        let mirror = mirrored.map(|water| view.frustum.mirrored(water.level));
        let scene = Scene {
            gpu: &self.gpu,
            layouts: &self.pipelines.layouts,
            world,
            changes: &changes,
            view,
            tile_origin,
            light,
            mirror,
            cascades,
            options,
        };

        self.terrain.update(&scene);
        self.roads.update(&scene);
        let plants = self.plants.prepare(&scene, self.terrain.tree());
        let terrain = self.terrain.prepare(&scene, &plants.looks);
        let mut passes = self.passes.prepare(&scene, terrain.skirt_slope);
        let is_windy = options.wind_seconds.is_some();
        let is_as_before = self.was_windy == Some(is_windy);
        self.was_windy = (!plants.incomplete).then_some(is_windy);
        if !is_as_before || !before.is_some_and(|before| before.is_same(world)) {
            passes.shadows_held().forget();
        }
        passes.shadows_held().follow(view, cascades);

        let mut encoder = self.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut draw_aside = |passes: &PassStarter, number: usize| {
            let (mut pass, variant) = (passes.begin(&mut encoder, number, target), Variant::of(options, number));
            terrain.draw(&mut pass, &self.pipelines, variant, number);
            plants.draw(&mut pass, &self.pipelines, variant, number)
        };
        for (number, cascade) in cascades.iter().enumerate() {
            if !passes.shadows_held().holds(number, cascade) {
                let sways = draw_aside(&passes, FIRST_SHADOW_PASS + number).animated && is_windy;
                passes.shadows_held().record(number, cascade, sways);
            }
        }
        let shows_sea = water.is_some_and(|water| water.endless && view.sees_below_horizon());
        let shows_water = shows_sea || terrain.shows_water();
        if mirror.is_some() && shows_water {
            draw_aside(&passes, MIRROR_PASS);
        }

        let (mut pass, variant) = (passes.begin(&mut encoder, CAMERA_PASS, target), Variant::of(options, CAMERA_PASS));
        let corner = -tile_origin.as_vec2();
        pass.set_viewport(corner.x, corner.y, view.size.x, view.size.y, 0.0, 1.0);
        let mut stats = plants.draw(&mut pass, &self.pipelines, variant, CAMERA_PASS);
        stats.triangles += terrain.draw(&mut pass, &self.pipelines, variant, CAMERA_PASS);
        let sky =
            Shader::Sky { sea: water.is_some_and(|water| water.endless), skybox: world.environment.skybox.is_some() };
        pass.set_pipeline(&self.pipelines.get(sky, variant));
        pass.draw(0..SKY_VERTICES, 0..1);
        self.roads.draw(&mut pass, &self.pipelines, variant);
        terrain.draw_water(&mut pass, &self.pipelines, variant);
        plants.draw_soft_edges(&mut pass, &self.pipelines, variant);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        Stats {
            incomplete: stats.incomplete || terrain.is_incomplete(),
            animated: stats.animated || shows_water,
            ..stats
        }
    }

    /// Waits for the last frame and copies it back.
    pub fn read_back(&self) -> Result<Picture, RenderError> {
        self.gpu.errors.check_since(self.started_at)?;
        let target = self.target.as_ref().ok_or(RenderError::NothingDrawn)?;
        let mut pixels = Vec::new();
        target.read_rows(&self.gpu, target.size(), |_, row| pixels.extend_from_slice(row))?;
        Ok(Picture::new(target.size(), pixels))
    }
}
