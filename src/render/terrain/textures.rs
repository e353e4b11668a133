//! The ground layers' textures, brought to one size in two arrays, in the background.

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;
use wgpu::BindingResource::TextureView;

use crate::bake;
use crate::render::frame::Scene;
use crate::render::layouts::Layouts;
use crate::render::{Gpu, Quality};
use crate::task::Task;
use crate::world::limits::MAX_GROUND_LAYERS;
use crate::world::{ContentHash, GroundLayer, Picture};

/// The twin of `GroundLayer` in `shaders/ground.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuGroundLayer {
    /// Repeats per metre along X and Z.
    repeats: Vec4,
    /// Both gamma-encoded; the mean is of the untinted texture.
    tint: Vec4,
    mean: Vec4,
}

/// The pictures of each layer, and the side that they are brought to.
type Recipe = (Vec<(ContentHash, Option<ContentHash>)>, u32);

pub struct GroundTextures {
    uniform: wgpu::Buffer,
    /// Fills the slot of the textures, or of a page, in a pass that reads neither.
    pub blank: wgpu::BindGroup,
    ready: Option<(Recipe, wgpu::BindGroup)>,
    preparing: Option<(Recipe, Task<wgpu::BindGroup>)>,
}

impl GroundTextures {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let (uniform, any) = (
            gpu.uniform([GpuGroundLayer::zeroed(); MAX_GROUND_LAYERS]),
            gpu.texture_array(&[[Picture::placeholder()]]),
        );
        let blank =
            gpu.bind_group(&layouts.surface, &[uniform.as_entire_binding(), TextureView(&any), TextureView(&any)]);
        Self { uniform, blank, ready: None, preparing: None }
    }

    pub fn is_preparing(&self) -> bool {
        self.preparing.is_some()
    }

    /// `None` if there are no ground layers, or their textures are not ready.
    pub fn update(&mut self, scene: &Scene) -> Option<wgpu::BindGroup> {
        let layers = &scene.world.ground;
        let largest = layers.iter().map(|layer| layer.texture.size().max_element().next_power_of_two()).max();
        let side = largest.unwrap_or(1).min(if scene.options.quality == Quality::High { 2048 } else { 1024 });
        let recipe = (
            layers.iter().map(|layer| (layer.texture.hash(), layer.normal_map.as_deref().map(Picture::hash))).collect(),
            side,
        );
        self.ready.take_if(|(ready, _)| *ready != recipe);
        self.preparing.take_if(|(preparing, _)| *preparing != recipe);
        largest?;
        if self.ready.is_none() {
            let (gpu, layout, uniform, layers) =
                (scene.gpu.clone(), scene.layouts.surface.clone(), self.uniform.clone(), layers.clone());
            let (_, task) = self.preparing.get_or_insert_with(|| {
                (recipe.clone(), Task::spawn(move |_| build(&gpu, &layout, &uniform, &layers, side)))
            });
            self.ready =
                Some((recipe, task.wait(if scene.options.wait_for_art { Duration::MAX } else { Duration::ZERO })?));
            self.preparing = None;
        }

        let gpu_layer = |layer: &GroundLayer| GpuGroundLayer {
            repeats: layer.settings.tiling.recip().extend(0.0).extend(0.0),
            tint: (Vec3::from(layer.settings.tint.map(f32::from)) / 255.0).extend(1.0),
            mean: layer.texture.mean_colour().extend(1.0),
        };
        scene.gpu.queue.write_buffer(
            &self.uniform,
            0,
            bytemuck::cast_slice(&layers.iter().map(gpu_layer).collect::<Vec<_>>()),
        );
        self.ready.as_ref().map(|(_, bind_group)| bind_group.clone())
    }
}

fn build(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    uniform: &wgpu::Buffer,
    layers: &[GroundLayer],
    side: u32,
) -> wgpu::BindGroup {
    let array = |side: u32, picture_of: fn(&GroundLayer) -> Option<&Picture>| {
        let size = UVec2::splat(side);
        let levels = |layer: &GroundLayer| match picture_of(layer) {
            Some(picture) if picture.size() == size => bake::mip_levels(picture, None),
            Some(picture) => bake::mip_levels(&picture.resized(size), None),
            None => bake::mip_levels(&Picture::from_fn(size, |_| [128, 128, 255, 255]), None),
        };
        gpu.texture_array(&layers.par_iter().map(levels).collect::<Vec<_>>())
    };
    let normal_side = if layers.iter().any(|layer| layer.normal_map.is_some()) { side } else { 1 };
    let (albedo, normals) =
        (array(side, |layer| Some(&layer.texture)), array(normal_side, |layer| layer.normal_map.as_deref()));
    gpu.bind_group(layout, &[uniform.as_entire_binding(), TextureView(&albedo), TextureView(&normals)])
}
