//! Objects, drawn by the same code as mesh plants: each library mesh is a layer, with a batch in each cell.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::batch::{Batch, GpuInstance};
use super::draw::QuadDraw;
use super::model::Model;
use super::near::Near;
use crate::render::frame::Scene;
use crate::world::{self, Aabb, Layer, LayerId, LayerSettings, ModelId, Object, PlantArt, Plants, SceneLayer};

/// Buildings bear impostors worse than trees do, so they stay meshes this much further out.
const MESH_RANGE_FACTOR: f32 = 4.0;

struct Placed {
    model: ModelId,
    bounds: Aabb,
    batch: Batch,
}

#[derive(Default)]
pub struct ObjectBatches {
    /// In a fixed order, which decides between surfaces at the same depth.
    cells: BTreeMap<[u32; 2], Vec<Placed>>,
    made_for: (Arc<Vec<world::Model>>, Vec<SceneLayer>),
}

impl ObjectBatches {
    pub fn update(&mut self, scene: &Scene) {
        let (world, changes) = (&scene.world.scene, scene.changes);
        if changes.layout || (&self.made_for.0, &self.made_for.1) != (&world.library, &world.layers) {
            *self = Self { cells: BTreeMap::new(), made_for: (Arc::clone(&world.library), world.layers.clone()) };
        }
        changes.objects.iter().for_each(|at| drop(self.cells.remove(&at.to_array())));
        let is_on_changed_ground =
            |placed: &Placed| changes.heights.overlaps(placed.bounds.map_box(), scene.world.terrain.spacing_m());
        self.cells.retain(|_, cell| !cell.iter().any(is_on_changed_ground));
        let missing: Vec<_> =
            world.objects.cells().tiles().filter(|(at, _)| !self.cells.contains_key(&at.to_array())).collect();
        self.cells.par_extend(missing.into_par_iter().map(|(at, objects)| (at.to_array(), place(scene, objects))));
    }

    /// A stand-in layer for each mesh that is placed.
    pub fn layers(&self) -> Vec<Layer> {
        let placed: std::collections::HashSet<ModelId> =
            self.cells.values().flatten().map(|placed| placed.model).collect();
        let settings = Arc::new(LayerSettings { render_distance: f32::MAX, wind: 0.0, ..LayerSettings::default() });
        let layer = |model: &world::Model| Layer {
            missing_file: None,
            id: LayerId(model.id.0),
            art: PlantArt::Mesh(Arc::clone(&model.mesh)),
            settings: Arc::clone(&settings),
            mask: None,
            plants: Plants::new(Vec2::ZERO),
        };
        self.made_for.0.iter().filter(|model| placed.contains(&model.id)).map(layer).collect()
    }

    pub fn page_in(&self, scene: &Scene, layer: &Layer, model: &Model) -> (Vec<QuadDraw>, Option<Near>) {
        let Some(mesh) = &model.mesh else { return Default::default() };
        let (shape, mut quads) = (layer.plant_bounds(), Vec::new());
        let mut near = Near::new(scene, mesh, shape.size().max_element() * MESH_RANGE_FACTOR);
        for Placed { bounds, batch, .. } in self.cells.values().flatten().filter(|placed| placed.model.0 == layer.id.0)
        {
            let distance_m = bounds.distance_to(scene.eye()).max(1e-3);
            let (kept, passes) =
                (batch.kept(distance_m.powi(-2)), scene.seeing(*bounds, scene.passes_for(bounds.size().y.max(1.0))));
            if distance_m < near.range_m * batch.largest_scale {
                near.gather(scene, mesh, shape.reach(), kept, passes);
            }
            quads.extend(QuadDraw::new(batch.bind_group.clone(), kept.len(), passes));
        }
        (quads, Some(near))
    }
}

fn place(scene: &Scene, objects: &[Object]) -> Vec<Placed> {
    let mut by_model: BTreeMap<ModelId, Vec<GpuInstance>> = BTreeMap::new();
    for object in objects {
        if let Some(layer) = scene.world.scene.layer(object.layer).filter(|layer| layer.visible) {
            // With this rank, the thinning that drops far plants drops the object at its draw distance.
            let rank = layer.draw_distance.map_or(0.0, |metres| metres.powi(-2));
            by_model.entry(object.model).or_default().push(GpuInstance::of_object(
                &scene.world.terrain,
                object.pose(),
                rank,
            ));
        }
    }
    let placed = |(model, instances): (ModelId, Vec<GpuInstance>)| {
        let reach_m = scene.world.scene.model(model)?.mesh.bounds().reach();
        let corners = instances
            .iter()
            .flat_map(|instance| [-1.0, 1.0].map(|side| instance.position + side * reach_m * instance.scale));
        Some(Placed { model, bounds: Aabb::of(corners), batch: Batch::of(scene, instances, 1.0) })
    };
    by_model.into_iter().filter_map(placed).collect()
}
