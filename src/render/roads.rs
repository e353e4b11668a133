//! The textured strips that roads may carry.

use std::sync::Arc;

use glam::Vec3Swizzles;
use wgpu::BindingResource::TextureView;

use super::frame::Scene;
use super::pipelines::{Pipelines, Shader, Variant};
use crate::bake;
use crate::world::{ContentHash, Road, RoadCentreline, Vertex};

const CORNERS_ACROSS: u32 = 5;

struct Strip {
    course: Arc<RoadCentreline>,
    texture: (ContentHash, wgpu::BindGroup),
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

#[derive(Default)]
pub struct RoadRenderer(Vec<Strip>);

impl RoadRenderer {
    pub fn update(&mut self, scene: &Scene) {
        let (Scene { gpu, world, .. }, mut old) = (scene, std::mem::take(&mut self.0));
        for (road, course) in
            world.roads.iter().zip(world.road_effects.courses()).filter(|(_, course)| course.stations.len() > 1)
        {
            let Some(picture) = &road.texture else { continue };
            let is_on_same_ground = || {
                !course
                    .stations
                    .iter()
                    .any(|station| scene.changes.heights.overlaps((station.xz(), station.xz()), road.settings.width))
            };
            if let Some(same) = old.iter().position(|strip| {
                Arc::ptr_eq(&strip.course, course) && strip.texture.0 == picture.hash() && is_on_same_ground()
            }) {
                self.0.push(old.swap_remove(same));
                continue;
            }
            let texture = old
                .iter()
                .chain(&self.0)
                .map(|strip| &strip.texture)
                .find(|texture| texture.0 == picture.hash())
                .cloned();
            let texture = texture.unwrap_or_else(|| {
                let (unused, view) =
                    (gpu.uniform([0.0_f32; 4]), gpu.texture_array(&[bake::mip_levels(picture, Some(0.5))]));
                (
                    picture.hash(),
                    gpu.bind_group(
                        &scene.layouts.surface,
                        &[unused.as_entire_binding(), TextureView(&view), TextureView(&view)],
                    ),
                )
            });
            let vertices: Vec<Vertex> = road.strip(&course.stations, &world.terrain, CORNERS_ACROSS);
            let indices =
                gpu.buffer(wgpu::BufferUsages::INDEX, &Road::strip_indices(course.stations.len(), CORNERS_ACROSS));
            self.0.push(Strip {
                course: Arc::clone(course),
                texture,
                vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, &vertices),
                indices,
            });
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, variant: Variant) {
        for strip in &self.0 {
            pass.set_pipeline(&pipelines.get(Shader::Road, variant));
            pass.set_bind_group(1, &strip.texture.1, &[]);
            pass.set_vertex_buffer(0, strip.vertices.slice(..));
            pass.set_index_buffer(strip.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(strip.indices.size() / 4) as u32, 0, 0..1);
        }
    }
}
