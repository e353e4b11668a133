//! Records the draws of one frame's instances.

use super::assets::GpuAsset;
use super::group::{GroupStyle, QuadDraw};
use super::mesh_lod::MeshDrawList;
use crate::render::gpu::Gpu;
use crate::render::layouts::slot;
use crate::render::pipelines::ActivePass;
use crate::render::shaders::Shader;

const VERTICES_PER_QUAD: u32 = 4;
const TRIANGLES_PER_QUAD: u32 = 2;
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];
/// Quads do not use hardware instancing, which is slow for so few vertices: the shader finds its instance from the
/// vertex's index. This many fit 16-bit indices.
const QUADS_PER_DRAW: u32 = (1 << u16::BITS) / VERTICES_PER_QUAD;

pub(super) fn upload_quad_indices(gpu: &Gpu) -> wgpu::Buffer {
    let quad_indices = |quad: u32| QUAD_INDICES.map(|corner| (VERTICES_PER_QUAD * quad + corner) as u16);
    let indices: Vec<u16> = (0..QUADS_PER_DRAW).flat_map(quad_indices).collect();
    gpu.buffer("quad indices", wgpu::BufferUsages::INDEX, &indices)
}

/// What one pass drew.
#[derive(Debug, Default)]
pub struct InstanceStats {
    pub instances: u64,
    pub triangles: u64,
    pub sways_in_wind: bool,
}

pub(super) struct GroupDraw<'a> {
    pub style: GroupStyle,
    pub asset: &'a GpuAsset,
    pub bind_group: wgpu::BindGroup,
    /// Nearest first.
    pub quads: Vec<QuadDraw>,
    pub meshes: Option<MeshDrawList>,
}

pub struct InstanceDrawList<'a> {
    groups: Vec<GroupDraw<'a>>,
    quad_indices: &'a wgpu::Buffer,
}

impl<'a> InstanceDrawList<'a> {
    pub(super) fn new(groups: Vec<GroupDraw<'a>>, quad_indices: &'a wgpu::Buffer) -> Self {
        Self { groups, quad_indices }
    }

    pub fn draw(&self, pass: &mut ActivePass) -> InstanceStats {
        let pass_id = pass.id;
        let mut stats = InstanceStats::default();
        for group in &self.groups {
            let quads = group.quads.iter().filter(|quads| quads.passes.contains(pass_id));
            let instances: u64 = quads.clone().map(|quads| u64::from(quads.count)).sum();
            if instances == 0 {
                continue;
            }
            pass.encoder.set_bind_group(slot::INSTANCE_GROUP, &group.bind_group, &[]);
            stats.triangles += draw_meshes(pass, group);
            pass.set_shader(if group.asset.mesh.is_some() { Shader::Impostor } else { Shader::Billboard });
            self.draw_quads(pass, group, quads);
            stats.triangles += instances * u64::from(TRIANGLES_PER_QUAD * group.style.quads_per_instance());
            stats.instances += instances;
            stats.sways_in_wind |= group.style.wind > 0.0;
        }
        stats
    }

    /// Blends in the fringes of soft-edged billboards, far to near, over everything opaque.
    pub fn draw_soft_edges(&self, pass: &mut ActivePass) {
        let pass_id = pass.id;
        for group in self.groups.iter().filter(|group| group.style.has_soft_edges()) {
            pass.encoder.set_bind_group(slot::INSTANCE_GROUP, &group.bind_group, &[]);
            pass.set_shader(Shader::SoftEdges);
            self.draw_quads(pass, group, group.quads.iter().rev().filter(|quads| quads.passes.contains(pass_id)));
        }
    }

    fn draw_quads<'b>(&self, pass: &mut ActivePass, group: &GroupDraw, draws: impl Iterator<Item = &'b QuadDraw>) {
        pass.encoder.set_bind_group(slot::MATERIAL, &group.asset.quad_material, &[]);
        pass.encoder.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint16);
        for draw in draws {
            pass.encoder.set_bind_group(slot::INSTANCES, &draw.instances, &[]);
            let quad_count = draw.count * group.style.quads_per_instance();
            for first_quad in (0..quad_count).step_by(QUADS_PER_DRAW as usize) {
                let index_count = QUAD_INDICES.len() as u32 * (quad_count - first_quad).min(QUADS_PER_DRAW);
                pass.encoder.draw_indexed(0..index_count, (VERTICES_PER_QUAD * first_quad) as i32, 0..1);
            }
        }
    }
}

/// Returns how many triangles it drew.
fn draw_meshes(pass: &mut ActivePass, group: &GroupDraw) -> u64 {
    let Some(mesh) = &group.asset.mesh else { return 0 };
    let Some(meshes) = &group.meshes else { return 0 };
    let pass_id = pass.id;
    let draws = meshes.draws.iter().filter(|draw| draw.pass == pass_id);
    pass.set_shader(Shader::Mesh);
    pass.encoder.set_bind_group(slot::INSTANCES, &meshes.instances, &[]);
    for submesh in &mesh.submeshes {
        pass.encoder.set_bind_group(slot::MATERIAL, &submesh.material, &[]);
        pass.encoder.set_vertex_buffer(0, submesh.vertices.slice(..));
        pass.encoder.set_index_buffer(submesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        for draw in draws.clone() {
            pass.encoder.draw_indexed(submesh.lod_indices[draw.lod].clone(), 0, draw.instances.clone());
        }
    }
    draws.map(|draw| (mesh.lods[draw.lod].triangles * draw.instances.len()) as u64).sum()
}
