//! The textured strips that roads may carry.

use std::sync::Arc;

use glam::Vec3Swizzles;
use wgpu::BindingResource::TextureView;

use super::frame::ExtractedFrame;
use super::layouts::slot;
use super::pipelines::ActivePass;
use super::shaders::Shader;
use crate::bake;
use crate::world::MapRect;
use crate::world::{ContentHash, Picture, Road, RoadCentreline, Vertex};

const VERTICES_ACROSS: u32 = 5;
/// The texture's mip levels keep its coverage at this alpha.
const ALPHA_THRESHOLD: f32 = 0.5;

#[derive(Clone)]
struct RoadTexture {
    hash: ContentHash,
    bind_group: wgpu::BindGroup,
}

impl RoadTexture {
    fn upload(frame: &ExtractedFrame, picture: &Picture) -> Self {
        let view = frame.gpu.texture_array("road texture", &[bake::mip_levels(picture, Some(ALPHA_THRESHOLD))]);
        let bind_group = frame.gpu.bind_group("road texture", &frame.layouts.road_texture, &[TextureView(&view)]);
        Self { hash: picture.hash(), bind_group }
    }
}

struct RoadMesh {
    centreline: Arc<RoadCentreline>,
    texture: RoadTexture,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl RoadMesh {
    fn build(frame: &ExtractedFrame, road: &Road, centreline: &Arc<RoadCentreline>, texture: RoadTexture) -> Self {
        let vertices: Vec<Vertex> = road.strip(&centreline.stations, &frame.world.terrain, VERTICES_ACROSS);
        let indices: Vec<u32> = Road::strip_indices(&centreline.stations, &frame.world.terrain, VERTICES_ACROSS);
        Self {
            centreline: Arc::clone(centreline),
            texture,
            vertices: frame.gpu.buffer("road vertices", wgpu::BufferUsages::VERTEX, &vertices),
            indices: frame.gpu.buffer("road indices", wgpu::BufferUsages::INDEX, &indices),
            index_count: indices.len() as u32,
        }
    }

    fn is_on_changed_ground(&self, frame: &ExtractedFrame) -> bool {
        let margin_m = self.centreline.settings.width;
        let mut surroundings =
            self.centreline.stations.iter().map(|station| MapRect::at_point(station.xz()).grown(margin_m));
        surroundings.any(|rect| frame.changes.heights.overlaps(rect))
    }
}

#[derive(Default)]
pub struct RoadRenderer {
    meshes: Vec<RoadMesh>,
}

impl RoadRenderer {
    pub fn prepare(&mut self, frame: &ExtractedFrame) {
        let mut old_meshes = std::mem::take(&mut self.meshes);
        for (road, centreline) in frame.world.roads.iter().zip(frame.world.road_effects.courses()) {
            let Some(picture) = &road.texture else { continue };
            if !Road::has_strip(&centreline.stations, &frame.world.terrain) {
                continue;
            }
            let has_texture = |mesh: &RoadMesh| mesh.texture.hash == picture.hash();
            let is_current = |mesh: &RoadMesh| {
                Arc::ptr_eq(&mesh.centreline, centreline) && has_texture(mesh) && !mesh.is_on_changed_ground(frame)
            };
            if let Some(index) = old_meshes.iter().position(is_current) {
                self.meshes.push(old_meshes.swap_remove(index));
                continue;
            }
            let texture = match old_meshes.iter().chain(&self.meshes).find(|mesh| has_texture(mesh)) {
                Some(mesh) => mesh.texture.clone(),
                None => RoadTexture::upload(frame, picture),
            };
            self.meshes.push(RoadMesh::build(frame, road, centreline, texture));
        }
    }

    pub fn draw(&self, pass: &mut ActivePass) {
        for mesh in &self.meshes {
            pass.set_shader(Shader::Road);
            pass.encoder.set_bind_group(slot::ROAD_TEXTURE, &mesh.texture.bind_group, &[]);
            pass.encoder.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.encoder.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.encoder.draw_indexed(0..mesh.index_count, 0, 0..1);
        }
    }
}
