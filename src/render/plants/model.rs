//! A layer's art on the GPU, prepared in the background.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec3, Vec4};
use wgpu::BindingResource::TextureView;

use crate::bake::{self, BakedMesh, BakedPart, Impostor};
use crate::render::Gpu;
use crate::render::frame::Scene;
use crate::task::Task;
use crate::world::{ContentHash, Cutout, Layer, LayerId, Picture, PlantArt};

/// All that a model is made from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    art: ContentHash,
    cutout: Cutout,
    atlas_cell_count: u32,
    alpha_threshold_bits: u32,
}

impl Recipe {
    fn of(layer: &Layer) -> Self {
        let (settings, atlas_cell_count) = (&layer.settings, layer.atlas_cell_count());
        Self {
            art: layer.art.hash(),
            cutout: settings.cutout(),
            atlas_cell_count,
            alpha_threshold_bits: settings.alpha_threshold.to_bits(),
        }
    }
}

pub struct Model {
    /// The material of the quads: the atlas of a billboard, or the impostor of a mesh.
    pub quads: wgpu::BindGroup,
    pub mesh: Option<GpuMesh>,
    /// See [`bake::mean_colour`].
    pub mean_colour: Vec4,
}

pub struct GpuMesh {
    pub parts: Vec<GpuPart>,
    /// For each LOD, its error as a share of the mesh's size, and its triangles.
    pub lods: Vec<(f32, usize)>,
    pub impostor_centre: Vec3,
    pub impostor_reach: Vec3,
}

pub struct GpuPart {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub lods: Vec<Range<u32>>,
    pub material: wgpu::BindGroup,
}

impl Model {
    fn build(gpu: &Gpu, layout: &wgpu::BindGroupLayout, art: &PlantArt, recipe: Recipe) -> Self {
        let alpha_threshold = f32::from_bits(recipe.alpha_threshold_bits);
        // The uniform is the twin of `Material` in `shaders/plant.wgsl`.
        let material = |colour: Vec3, is_foliage: bool, albedo: &[Vec<Picture>], normals: Option<&[Vec<Picture>]>| {
            let (uniform, albedo) = (gpu.uniform(colour.extend(is_foliage.into())), gpu.texture_array(albedo));
            let normals = normals.map_or(albedo.clone(), |normals| gpu.texture_array(normals));
            gpu.bind_group(layout, &[uniform.as_entire_binding(), TextureView(&albedo), TextureView(&normals)])
        };
        let mean_colour =
            |views: &[Vec<Picture>]| bake::mean_colour(views.iter().map(|levels| &levels[levels.len() / 2]));
        let mesh = match art {
            PlantArt::Billboard(atlas) => {
                let cells =
                    bake::atlas_mip_levels(&atlas.cut_out(recipe.cutout), recipe.atlas_cell_count, alpha_threshold);
                return Self {
                    quads: material(Vec3::ONE, true, &cells, None),
                    mesh: None,
                    mean_colour: mean_colour(&cells),
                };
            }
            PlantArt::Mesh(mesh) => mesh,
        };

        let baked = BakedMesh::new(mesh, alpha_threshold);
        let impostor = Impostor::new(&baked, mesh.bounds(), alpha_threshold);
        let part = |part: &BakedPart| GpuPart {
            vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, &part.vertices),
            indices: gpu.buffer(wgpu::BufferUsages::INDEX, &part.lods.concat()),
            lods: part
                .lods
                .iter()
                .scan(0, |end, lod| Some(std::mem::replace(end, *end + lod.len() as u32)..*end))
                .collect(),
            material: material(part.colour, part.is_foliage, std::slice::from_ref(&part.texture), None),
        };
        Self {
            quads: material(
                Vec3::ONE,
                baked.parts.iter().any(|part| part.is_foliage),
                &impostor.albedo,
                Some(&impostor.normals),
            ),
            mean_colour: mean_colour(&impostor.albedo),
            mesh: Some(GpuMesh {
                parts: baked.parts.iter().map(part).collect(),
                lods: baked.lod_errors.iter().enumerate().map(|(lod, &error)| (error, baked.triangles(lod))).collect(),
                impostor_centre: impostor.centre,
                impostor_reach: impostor.extents,
            }),
        }
    }
}

/// The model of each layer. While a new one is being prepared, the layer keeps its last.
#[derive(Default)]
pub struct Models {
    worn: HashMap<LayerId, (Recipe, Arc<Model>)>,
    /// One at a time, so that dragging a slider does not start a pile of them.
    preparing: Option<(Recipe, Task<Model>)>,
}

impl Models {
    pub fn update(&mut self, scene: &Scene, all: &[&Layer]) {
        let layers = || all.iter().copied().filter(|layer| layer.settings.visible);
        self.worn.retain(|&id, (_, model)| {
            all.iter().any(|layer| layer.id == id && matches!(layer.art, PlantArt::Mesh(_)) == model.mesh.is_some())
        });
        let patience = if scene.options.wait_for_art { Duration::MAX } else { Duration::ZERO };
        loop {
            if let Some((recipe, task)) = &self.preparing {
                let Some(model) = task.wait(patience).map(Arc::new) else { return };
                let wearers = layers().filter(|layer| layer.art.hash() == recipe.art && !self.is_current(layer));
                let wearers: Vec<LayerId> = wearers.map(|layer| layer.id).collect();
                self.worn.extend(wearers.into_iter().map(|id| (id, (*recipe, Arc::clone(&model)))));
                self.preparing = None;
            }
            let Some(layer) = layers().find(|layer| !self.is_current(layer)) else { return };
            let recipe = Recipe::of(layer);
            if let Some(shared) = self.worn.values().find(|worn| worn.0 == recipe).cloned() {
                self.worn.insert(layer.id, shared);
                continue;
            }
            let (gpu, layout, art) = (scene.gpu.clone(), scene.layouts.surface.clone(), layer.art.clone());
            self.preparing = Some((recipe, Task::spawn(move |_| Model::build(&gpu, &layout, &art, recipe))));
        }
    }

    pub fn get(&self, layer: LayerId) -> Option<&Model> {
        self.worn.get(&layer).map(|(_, model)| &**model)
    }

    pub fn is_preparing(&self) -> bool {
        self.preparing.is_some()
    }

    fn is_current(&self, layer: &Layer) -> bool {
        self.worn.get(&layer.id).is_some_and(|(recipe, _)| *recipe == Recipe::of(layer))
    }
}
