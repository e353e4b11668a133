//! How many plants each layer has. Live layers are counted in the background, once no edit is under way.

use std::sync::Arc;

use eframe::egui;

use super::background::{BackgroundValue, ByAddress};
use super::document::Document;
use crate::world::{Layer, LayerId, PlantCount, World};

#[derive(Default)]
pub struct PlantCounts {
    counted: BackgroundValue<ByAddress<World>, Vec<(LayerId, PlantCount)>>,
}

impl PlantCounts {
    /// Returns whether the counts are those of the document's world, or need not be yet.
    pub fn update(&mut self, egui: &egui::Context, document: &Document) -> bool {
        let world = document.world();
        if !document.edits.is_settled() || world.layers.iter().all(|layer| !layer.settings.live) {
            return true;
        }
        self.counted.update(egui, &ByAddress(Arc::clone(world)), |world, progress| {
            let counts = world.0.count_all_plants(progress).unwrap_or_default();
            world.0.layers.iter().map(|layer| layer.id).zip(counts).collect()
        })
    }

    /// A live layer's is the latest that there is.
    pub fn of(&self, layer: &Layer) -> PlantCount {
        let counts = self.counted.latest().filter(|_| layer.settings.live);
        let counted = counts.and_then(|counts| counts.iter().find(|(id, _)| *id == layer.id));
        counted.map_or_else(|| PlantCount::exactly(layer.held_count()), |(_, count)| count.clone())
    }

    pub fn total(&self, world: &World) -> PlantCount {
        PlantCount::sum(world.layers.iter().map(|layer| self.of(layer)).collect::<Vec<_>>().iter())
    }
}
