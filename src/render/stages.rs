//! The prepare and draw stages of a frame.

use glam::UVec2;

use super::frame::ExtractedFrame;
use super::frame_uniform::main_pass_uniform;
use super::gpu::Gpu;
use super::height_quadtree::HeightQuadtree;
use super::instancing::{AssetRequest, GpuAssetCache, InstanceDrawList, InstanceRenderer, InstanceStats};
use super::layouts::BindGroupLayouts;
use super::objects::ObjectRenderer;
use super::pass::PassId;
use super::pass_resources::{PassResources, upload_noise};
use super::pipelines::{ActivePass, PipelineCache};
use super::plants::PlantRenderer;
use super::render_target::RenderTarget;
use super::roads::RoadRenderer;
use super::shader_types::{SKY_GRID_COLUMNS, SKY_GRID_ROWS, VERTICES_PER_SKY_QUAD};
use super::shaders::Shader;
use super::terrain::{TerrainDrawList, TerrainRenderer};
use super::water::FreshWaterRenderer;

/// What the main pass drew.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct RenderStats {
    pub triangles: u64,
    /// Objects count too.
    pub plants_drawn: u64,
    /// Whether another frame would show more: something is still being baked, or this one failed.
    #[serde(skip)]
    pub incomplete: bool,
    /// Whether it shows plants or ground as they were before the last change.
    #[serde(skip)]
    pub outdated: bool,
    /// Whether the wind moves any plant or water that was drawn.
    #[serde(skip)]
    pub animated: bool,
}

/// The world's side on the GPU: all that is kept from one frame to the next.
pub struct RenderWorld {
    heights: HeightQuadtree,
    terrain: TerrainRenderer,
    roads: RoadRenderer,
    fresh_water: FreshWaterRenderer,
    plants: PlantRenderer,
    objects: ObjectRenderer,
    assets: GpuAssetCache,
    instances: InstanceRenderer,
    noise: wgpu::TextureView,
    passes: Option<PassResources>,
}

impl RenderWorld {
    pub fn new(gpu: &Gpu, layouts: &BindGroupLayouts) -> Self {
        Self {
            heights: HeightQuadtree::default(),
            terrain: TerrainRenderer::new(gpu, layouts),
            roads: RoadRenderer::default(),
            fresh_water: FreshWaterRenderer::default(),
            plants: PlantRenderer::default(),
            objects: ObjectRenderer::default(),
            assets: GpuAssetCache::default(),
            instances: InstanceRenderer::new(gpu),
            noise: upload_noise(gpu),
            passes: None,
        }
    }

    /// Catches up with the world's changes, culls, chooses LODs, and uploads what the frame draws.
    pub fn prepare<'a>(&'a mut self, frame: &'a ExtractedFrame, pipelines: &'a PipelineCache) -> PreparedFrame<'a> {
        self.heights.update(&frame.world.terrain, &frame.changes);
        self.roads.prepare(frame);
        self.fresh_water.prepare(frame);
        self.objects.update(frame);

        let requests: Vec<AssetRequest> =
            PlantRenderer::asset_requests(frame.world).chain(self.objects.asset_requests()).collect();
        self.assets.update(frame, &requests);
        let are_assets_ready = self.assets.is_ready();

        let plants = self.plants.prepare(frame, &self.heights, &self.assets);
        // Objects come first, since they hide the most.
        let mut groups = self.objects.prepare(frame, &self.assets);
        groups.extend(plants.groups);
        let instances = self.instances.prepare(frame, groups);
        let terrain = self.terrain.prepare(frame, &self.heights, plants.plant_covers);

        self.passes.take_if(|passes| !passes.matches(frame));
        let passes = self.passes.get_or_insert_with(|| PassResources::new(frame, &self.noise));
        passes.write_uniforms(frame, main_pass_uniform(frame, terrain.skirt_slope));
        passes.shadow_cache.begin_frame(frame, are_assets_ready && plants.is_current);

        let sees_sea = frame.water().is_some_and(|water| water.endless) && frame.view.sees_below_horizon();
        PreparedFrame {
            frame,
            pipelines,
            passes,
            sees_water: sees_sea || terrain.sees_water() || self.fresh_water.is_seen(),
            is_complete: are_assets_ready && terrain.is_complete(),
            is_current: plants.is_current && terrain.is_current(),
            terrain,
            roads: &self.roads,
            fresh_water: &self.fresh_water,
            instances,
        }
    }
}

/// One frame's draw lists.
pub struct PreparedFrame<'a> {
    frame: &'a ExtractedFrame<'a>,
    pipelines: &'a PipelineCache,
    passes: &'a mut PassResources,
    terrain: TerrainDrawList<'a>,
    roads: &'a RoadRenderer,
    fresh_water: &'a FreshWaterRenderer,
    instances: InstanceDrawList<'a>,
    sees_water: bool,
    is_complete: bool,
    is_current: bool,
}

impl PreparedFrame<'_> {
    /// Submits the part of the frame that starts at `origin_px` and fills `target`. The tile at the frame's corner
    /// must come first: it draws the pages, the shadow maps and the reflection that all tiles share.
    pub fn draw_tile(&mut self, target: &RenderTarget, origin_px: UVec2) -> RenderStats {
        let gpu = self.frame.gpu;
        let mut encoder = gpu.command_encoder("frame");
        if origin_px == UVec2::ZERO {
            self.prelight_pages(&mut encoder);
            self.draw_shadow_maps(&mut encoder, target);
            if self.frame.mirror_level_m.is_some() && self.sees_water {
                self.draw_offscreen_pass(&mut encoder, PassId::Reflection, target);
            }
        } else {
            self.passes.write_tile_origin(gpu, origin_px);
        }
        let stats = self.draw_main_pass(&mut encoder, target, origin_px);
        gpu.queue.submit([encoder.finish()]);
        stats
    }

    fn prelight_pages(&self, encoder: &mut wgpu::CommandEncoder) {
        for job in &self.terrain.prelight_jobs {
            let render_pass = self.passes.begin_prelight(encoder, &job.target);
            job.draw(&mut ActivePass::new(PassId::Main, render_pass, &self.frame.options, self.pipelines));
        }
    }

    fn draw_shadow_maps(&mut self, encoder: &mut wgpu::CommandEncoder, target: &RenderTarget) {
        let is_windy = self.frame.options.wind_seconds.is_some();
        for (index, cascade) in self.frame.cascades.iter().enumerate() {
            if !self.passes.shadow_cache.is_current(index, cascade) {
                let casters = self.draw_offscreen_pass(encoder, PassId::Shadow(index), target);
                self.passes.shadow_cache.record(index, cascade, is_windy && casters.sways_in_wind);
            }
        }
    }

    fn draw_offscreen_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        id: PassId,
        target: &RenderTarget,
    ) -> InstanceStats {
        let mut pass = self.begin(encoder, id, target);
        self.terrain.draw(&mut pass);
        self.roads.draw_bridges(&mut pass);
        self.instances.draw(&mut pass)
    }

    fn draw_main_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &RenderTarget,
        origin_px: UVec2,
    ) -> RenderStats {
        let skybox = self.frame.world.environment.skybox.is_some();
        let endless_sea = self.frame.water().is_some_and(|water| water.endless);
        let mut pass = self.begin(encoder, PassId::Main, target);
        // The viewport is the whole frame, and the target cuts its tile out of it.
        let corner = -origin_px.as_vec2();
        pass.encoder.set_viewport(corner.x, corner.y, self.frame.view.size.x, self.frame.view.size.y, 0.0, 1.0);

        let instances = self.instances.draw(&mut pass);
        self.roads.draw_bridges(&mut pass);
        let terrain_triangles = self.terrain.draw(&mut pass);
        pass.set_shader(Shader::Sky { skybox, endless_sea });
        pass.encoder.draw(0..SKY_GRID_COLUMNS * SKY_GRID_ROWS * VERTICES_PER_SKY_QUAD, 0..1);

        // What is blended comes last.
        self.roads.draw_surfaces(&mut pass);
        self.fresh_water.draw(&mut pass, skybox);
        self.terrain.draw_water(&mut pass, Shader::Water { skybox });
        self.instances.draw_soft_edges(&mut pass);
        RenderStats {
            triangles: instances.triangles + terrain_triangles,
            plants_drawn: instances.instances,
            incomplete: !self.is_complete,
            outdated: !self.is_current,
            animated: instances.sways_in_wind || self.sees_water,
        }
    }

    fn begin<'a>(&'a self, encoder: &'a mut wgpu::CommandEncoder, id: PassId, target: &RenderTarget) -> ActivePass<'a> {
        ActivePass::new(id, self.passes.begin(encoder, id, target), &self.frame.options, self.pipelines)
    }
}
