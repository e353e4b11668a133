//! Decides which plants and objects a frame draws: squares are culled, thinned with distance, and paged to the GPU.

mod batch;
mod census;
mod draw;
mod extremes;
mod model;
mod near;
mod objects;
mod sieve;

use std::collections::HashMap;

use glam::Vec3;

use self::batch::{Batch, Square};
use self::census::{Census, Stand};
use self::draw::{GpuLayer, LayerDraw, PlantDraw, QuadDraw};
use self::extremes::LayerExtremes;
use self::model::{Model, Models};
use self::near::Near;
use self::objects::ObjectBatches;
use self::sieve::Sieve;
use super::Gpu;
use super::cache::Cache;
use super::frame::Scene;
use super::terrain::Tree;
use crate::world::{Layer, LayerId};

/// How much wider than its own a survivor of thinning may be drawn; see `shaders/plant.wgsl`.
const MAX_WIDENING: f32 = 3.0;

/// What a layer looks like from afar.
#[derive(Debug, Clone, PartialEq)]
pub struct Look {
    pub layer: LayerId,
    /// Gamma-encoded.
    pub colour: Vec3,
    /// How much ground one plant hides, seen at a slant.
    pub area_m2: f32,
    pub width_m: f32,
}

struct LayerState {
    census: Census,
    batches: Cache<Square, Batch>,
    uniform: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// Measured when the layer is first in range.
    extremes: Option<LayerExtremes>,
}

pub struct PlantRenderer {
    models: Models,
    objects: ObjectBatches,
    layers: HashMap<LayerId, LayerState>,
    quad_indices: wgpu::Buffer,
}

impl PlantRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            models: Models::default(),
            objects: ObjectBatches::default(),
            layers: HashMap::new(),
            quad_indices: draw::quad_indices(gpu),
        }
    }

    pub fn prepare(&mut self, scene: &Scene, tree: &Tree) -> PlantDraw<'_> {
        self.objects.update(scene);
        let placed = self.objects.layers();
        self.models.update(scene, &scene.world.layers.iter().chain(&placed).collect::<Vec<_>>());
        let planted = scene.world.layers.iter().filter(|layer| layer.settings.visible && layer.plants.count() > 0);
        self.layers
            .retain(|&id, _| !scene.changes.layout && planted.clone().chain(&placed).any(|layer| layer.id == id));
        for layer in planted.clone().chain(&placed) {
            self.layers.entry(layer.id).or_insert_with(|| LayerState::new(scene)).catch_up(scene, layer);
        }
        let mut planted: Vec<(&Layer, &Model)> =
            planted.filter_map(|layer| Some((layer, self.models.get(layer.id)?))).collect();
        // Large plants first, since they hide the small.
        planted.sort_by(|a, b| size_m(b.0).total_cmp(&size_m(a.0)));

        let census = |&(layer, _): &(&Layer, &Model)| {
            let state = self.layers.get_mut(&layer.id);
            state.map(|state| state.census.stands(scene, tree, layer, size_m(layer))).unwrap_or_default()
        };
        let mut stands: Vec<Vec<Stand>> = planted.iter().map(census).collect();
        let whole_px = census::whole_px(stands.iter().flatten(), scene.options.quality.budget().plants);
        for stands in &mut stands {
            stands.retain(|stand| stand.drawn_at_px.contains(&whole_px));
            stands.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        }

        let placed = placed.iter().filter_map(|layer| Some((layer, self.models.get(layer.id)?)));
        let mut paged: Vec<_> =
            placed.map(|(layer, model)| (layer, model, None, self.objects.page_in(scene, layer, model))).collect();
        for (&(layer, model), stands) in planted.iter().zip(&stands) {
            let whole_m = whole_m(scene, layer, whole_px);
            paged.extend(
                self.layers
                    .get_mut(&layer.id)
                    .map(|state| (layer, model, Some(whole_m), state.page_in(scene, layer, model, stands, whole_px))),
            );
        }
        let reach = Near::affordable_reach(paged.iter().filter_map(|(.., (_, near))| near.as_ref()), scene);

        let looks = planted.iter().map(|&(layer, model)| look(layer, model)).collect();
        let layers = paged.into_iter().map(|(layer, model, whole_m, (quads, mut near))| {
            near.iter_mut().for_each(|near| near.shorten(reach));
            let (state, uniform) = (
                &self.layers[&layer.id],
                GpuLayer::new(layer, model, whole_m, near.as_ref().map_or(0.0, |near| near.range_m)),
            );
            scene.gpu.queue.write_buffer(&state.uniform, 0, bytemuck::bytes_of(&uniform));
            LayerDraw {
                settings: layer.settings.clone(),
                model,
                bind_group: &state.bind_group,
                quads,
                meshes: near.and_then(|near| near.upload(scene)),
            }
        });
        PlantDraw {
            layers: layers.collect(),
            looks,
            quad_indices: &self.quad_indices,
            incomplete: self.models.is_preparing(),
        }
    }
}

impl LayerState {
    fn new(scene: &Scene) -> Self {
        let uniform = scene.gpu.uniform(<GpuLayer as bytemuck::Zeroable>::zeroed());
        let bind_group = scene.gpu.bind_group(&scene.layouts.layer, &[uniform.as_entire_binding()]);
        Self { census: Census::default(), batches: Cache::default(), uniform, bind_group, extremes: None }
    }

    fn catch_up(&mut self, Scene { world, changes, .. }: &Scene, layer: &Layer) {
        self.batches.forget(|square, _| {
            [&changes.heights, &changes.hiding]
                .iter()
                .any(|area| area.overlaps(square.map_box(), world.terrain.spacing_m()))
        });
        if let Some(changed) = changes.plants.get(&layer.id) {
            self.census.forget(changed);
            if let Some(extremes) = &mut self.extremes {
                extremes.update(&layer.plants, changed);
            }
            self.batches.forget(|square, _| changed.overlaps(square.map_box(), 0.0));
        }
    }

    fn page_in(
        &mut self,
        scene: &Scene,
        layer: &Layer,
        model: &Model,
        stands: &[Stand],
        whole_px: f32,
    ) -> (Vec<QuadDraw>, Option<Near>) {
        if !stands.is_empty() {
            self.extremes.get_or_insert_with(|| LayerExtremes::new(&layer.plants));
        }
        let largest = self.extremes.as_ref().map(|extremes| extremes.overall).unwrap_or_default();
        let plant = layer.plant_bounds();
        let (radius_m, passes) = (plant.reach(), scene.passes_for(plant.size().y));
        let mut near = model.mesh.as_ref().map(|mesh| (mesh, Near::new(scene, mesh, plant.size().max_element())));
        let near_m = near.as_ref().map_or(0.0, |(_, near)| near.range_m * largest.scale + largest.offset_m);

        let wish = |stand: &Stand| {
            let widening = stand.share(whole_px).recip().min(MAX_WIDENING);
            let passes =
                scene.seeing(stand.bounds.grown(radius_m * largest.scale * widening + largest.offset_m), passes);
            (stand.square, (stand.share(whole_px), passes, stand.distance_m < near_m))
        };
        let wanted: Vec<_> =
            stands.iter().map(wish).filter(|(_, (_, passes, is_near))| !passes.is_empty() || *is_near).collect();
        // A batch holds more than it needs now, so that it lasts while the camera comes nearer.
        self.batches.provide(
            &wanted,
            |batch, &(share, ..)| (share..=share * 16.0).contains(&batch.share),
            |square, &(share, ..)| Batch::build(scene, layer, square, (share * 2.0).min(1.0)),
        );

        let (mut quads, mut sifted) = (Vec::new(), Vec::new());
        let sieve = scene.options.quality.budget().sifts_plants.then(|| Sieve {
            frustum: scene.view.frustum,
            eye: scene.eye(),
            whole_m: whole_m(scene, layer, whole_px),
            range_m: layer.settings.render_distance,
            radius_m,
        });
        for (square, (share, passes, is_near)) in wanted {
            let batch = self.batches.get(&square);
            if let Some((mesh, near)) = near.as_mut().filter(|_| is_near) {
                near.gather(scene, mesh, radius_m, batch.kept(share), passes);
            }
            match &sieve {
                Some(sieve) => sifted.extend(batch.kept(share).iter().filter(|instance| sieve.passes(instance))),
                None => quads.extend(QuadDraw::new(batch.bind_group.clone(), batch.kept(share).len(), passes)),
            }
        }
        quads.extend(QuadDraw::new(batch::upload(scene, &sifted), sifted.len(), passes));
        (quads, near.map(|(_, near)| near))
    }
}

/// One number for how large a layer's plants look.
fn size_m(layer: &Layer) -> f32 {
    let size = layer.plant_bounds().size();
    (size.x.max(size.z) * size.y.max(size.max_element() / 4.0)).sqrt()
}

/// The distance at which a layer's plants are `whole_px` on screen; beyond it they are thinned.
fn whole_m(scene: &Scene, layer: &Layer, whole_px: f32) -> f32 {
    size_m(layer) * scene.view.focal_px() / whole_px
}

fn look(layer: &Layer, model: &Model) -> Look {
    let ([from, to], size) = (layer.settings.variation.linear_tints(), layer.plant_bounds().size());
    let width_m = size.x.max(size.z);
    let area_m2 = width_m * (width_m + 2.0 * size.y) * model.mean_colour.w;
    Look { layer: layer.id, colour: model.mean_colour.truncate() * from.midpoint(to).sqrt(), area_m2, width_m }
}
