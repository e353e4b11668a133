//! Records the draws for one frame's plants.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Look;
use super::model::Model;
use super::near::MeshDraw;
use crate::render::frame::{CAMERA_PASS, PassSet};
use crate::render::pipelines::{Pipelines, Shader, Variant};
use crate::render::{Gpu, Stats};
use crate::world::{BillboardStyle, Layer, LayerSettings};

/// Quads are not instanced, which is slow for so few vertices: the shader finds its plant from the vertex's
/// number. This many fit 16-bit indices.
const QUADS_PER_DRAW: u32 = 1 << 14;

pub fn quad_indices(gpu: &Gpu) -> wgpu::Buffer {
    let indices: Vec<u16> =
        (0..QUADS_PER_DRAW).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| (4 * quad + corner) as u16)).collect();
    gpu.buffer(wgpu::BufferUsages::INDEX, &indices)
}

/// The twin of `Layer` in `shaders/plant.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuLayer {
    stretch: Vec3,
    height_m: f32,
    tint_from: Vec3,
    render_distance_m: f32,
    tint_to: Vec3,
    whole_m: f32,
    impostor_centre: Vec3,
    mesh_range_m: f32,
    impostor_reach: Vec3,
    alpha_threshold: f32,
    wind: f32,
    quads_per_plant: u32,
    last_cell: u32,
    soft_edges: u32,
    is_objects: u32,
    padding: [u32; 3],
}

impl GpuLayer {
    /// Within `whole_m` no plant is thinned; objects have none. Within `mesh_range_m` none is an impostor.
    pub fn new(layer: &Layer, model: &Model, whole_m: Option<f32>, mesh_range_m: f32) -> Self {
        let (settings, [tint_from, tint_to]) = (&layer.settings, layer.settings.variation.linear_tints());
        let (impostor_centre, impostor_reach) =
            model.mesh.as_ref().map(|mesh| (mesh.impostor_centre, mesh.impostor_reach)).unwrap_or_default();
        Self {
            stretch: layer.stretch(),
            height_m: layer.plant_bounds().max.y.max(0.01),
            tint_from,
            render_distance_m: settings.render_distance,
            tint_to,
            whole_m: whole_m.unwrap_or(1.0),
            is_objects: whole_m.is_none().into(),
            padding: [0; 3],
            impostor_centre,
            mesh_range_m,
            impostor_reach,
            alpha_threshold: settings.alpha_threshold,
            wind: settings.wind,
            quads_per_plant: quads_per_plant(settings, model),
            last_cell: layer.atlas_cell_count() - 1,
            soft_edges: settings.soft_edges.into(),
        }
    }
}

fn quads_per_plant(settings: &LayerSettings, model: &Model) -> u32 {
    if model.mesh.is_none() && settings.style == BillboardStyle::Crossed { 2 } else { 1 }
}

/// The first `count` plants of a batch, as billboards or impostors.
pub struct QuadDraw {
    pub instances: wgpu::BindGroup,
    pub count: u32,
    pub passes: PassSet,
}

impl QuadDraw {
    /// `None` if there are no instances.
    pub fn new(instances: Option<wgpu::BindGroup>, count: usize, passes: PassSet) -> Option<Self> {
        Some(Self { instances: instances?, count: count as u32, passes })
    }
}

pub struct LayerDraw<'a> {
    pub settings: Arc<LayerSettings>,
    pub model: &'a Model,
    pub bind_group: &'a wgpu::BindGroup,
    /// Nearest first.
    pub quads: Vec<QuadDraw>,
    pub meshes: Option<(wgpu::BindGroup, Vec<MeshDraw>)>,
}

pub struct PlantDraw<'a> {
    pub layers: Vec<LayerDraw<'a>>,
    pub looks: Vec<Look>,
    pub quad_indices: &'a wgpu::Buffer,
    pub incomplete: bool,
}

impl PlantDraw<'_> {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, variant: Variant, number: usize) -> Stats {
        let mut stats = Stats { incomplete: self.incomplete, ..Stats::default() };
        for layer in &self.layers {
            let quads = layer.quads.iter().filter(|quads| quads.passes.has(number));
            let plants: u64 = quads.clone().map(|quads| u64::from(quads.count)).sum();
            if plants == 0 {
                continue;
            }
            pass.set_bind_group(2, layer.bind_group, &[]);
            stats.triangles += layer.draw_meshes(pass, pipelines, variant, number);
            pass.set_pipeline(
                &pipelines.get(if layer.model.mesh.is_some() { Shader::Impostor } else { Shader::Billboard }, variant),
            );
            self.draw_quads(pass, layer, quads);
            stats.triangles += plants * u64::from(2 * quads_per_plant(&layer.settings, layer.model));
            stats.plants_drawn += plants;
            stats.animated |= layer.settings.wind > 0.0;
        }
        stats
    }

    /// Blends in the fringes of soft-edged billboards, far to near, over everything opaque.
    pub fn draw_soft_edges(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, variant: Variant) {
        for layer in self.layers.iter().filter(|layer| layer.settings.soft_edges && layer.model.mesh.is_none()) {
            pass.set_bind_group(2, layer.bind_group, &[]);
            pass.set_pipeline(&pipelines.get(Shader::SoftEdge, variant));
            self.draw_quads(pass, layer, layer.quads.iter().rev().filter(|quads| quads.passes.has(CAMERA_PASS)));
        }
    }

    fn draw_quads<'a>(
        &self,
        pass: &mut wgpu::RenderPass,
        layer: &LayerDraw,
        batches: impl Iterator<Item = &'a QuadDraw>,
    ) {
        pass.set_bind_group(1, &layer.model.quads, &[]);
        pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint16);
        for batch in batches {
            pass.set_bind_group(3, &batch.instances, &[]);
            let quads = batch.count * quads_per_plant(&layer.settings, layer.model);
            for first in (0..quads).step_by(QUADS_PER_DRAW as usize) {
                pass.draw_indexed(0..6 * (quads - first).min(QUADS_PER_DRAW), 4 * first as i32, 0..1);
            }
        }
    }
}

impl LayerDraw<'_> {
    /// Returns how many triangles it drew.
    fn draw_meshes(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, variant: Variant, number: usize) -> u64 {
        let (Some(mesh), Some((instances, draws))) = (&self.model.mesh, &self.meshes) else { return 0 };
        let draws = draws.iter().filter(|draw| draw.pass == number);
        pass.set_pipeline(&pipelines.get(Shader::Mesh, variant));
        pass.set_bind_group(3, instances, &[]);
        for part in &mesh.parts {
            pass.set_bind_group(1, &part.material, &[]);
            pass.set_vertex_buffer(0, part.vertices.slice(..));
            pass.set_index_buffer(part.indices.slice(..), wgpu::IndexFormat::Uint32);
            draws.clone().for_each(|draw| pass.draw_indexed(part.lods[draw.lod].clone(), 0, draw.instances.clone()));
        }
        draws.map(|draw| (mesh.lods[draw.lod].1 * draw.instances.len()) as u64).sum()
    }
}
