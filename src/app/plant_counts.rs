//! How many plants each layer has. Live layers are counted in the background, once no edit is under way.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use eframe::egui;

use super::background::POLL;
use super::document::Document;
use crate::progress::{Cancelled, Progress};
use crate::task::Task;
use crate::world::{Layer, LayerId, PlantCount, World};

#[derive(Clone)]
struct CountedWorld {
    world: Arc<World>,
    layers: HashMap<LayerId, PlantCount>,
}

impl CountedWorld {
    /// Keeps the counts of the layers that are as they were in `last`.
    fn new(world: Arc<World>, last: Option<Self>, progress: &Progress) -> Result<Self, Cancelled> {
        let mut layers = HashMap::new();
        if let Some(last) = last.filter(|last| last.world.terrain.has_layout_of(&world.terrain)) {
            let changes = world.plant_changes(&last.world);
            layers.extend(last.layers.into_iter().filter(|(id, _)| !changes.contains_key(id)));
        }
        for layer in world.layers.iter().filter(|layer| layer.settings.live) {
            if let Entry::Vacant(unknown) = layers.entry(layer.id) {
                unknown.insert(world.count_plants(layer, PlantCount::QUICK_EFFORT, progress)?);
            }
        }
        Ok(Self { world, layers })
    }
}

#[derive(Default)]
pub struct PlantCounts {
    last: Option<CountedWorld>,
    counting: Option<Task<Result<CountedWorld, Cancelled>>>,
}

impl PlantCounts {
    /// Counting stops while `is_drawing_behind`, so that the cores are free to grow what is seen.
    pub fn update(&mut self, egui: &egui::Context, document: &Document, is_drawing_behind: bool) {
        if let Some(counted) = self.counting.as_ref().and_then(Task::poll) {
            self.last = counted.ok();
            self.counting = None;
        }
        let world = document.world();
        if !document.edits.is_settled() || self.is_current(world) {
            self.counting = None;
            return;
        }
        egui.request_repaint_after(POLL);
        if is_drawing_behind {
            self.counting = None;
        } else {
            let world = Arc::clone(world);
            let last = self.last.clone();
            self.counting.get_or_insert_with(|| Task::spawn(move |progress| CountedWorld::new(world, last, progress)));
        }
    }

    pub fn is_current(&self, world: &Arc<World>) -> bool {
        self.last.as_ref().is_some_and(|last| Arc::ptr_eq(&last.world, world))
            || world.layers.iter().all(|layer| !layer.settings.live)
    }

    /// A live layer's is the latest that there is.
    pub fn of(&self, layer: &Layer) -> PlantCount {
        let counted = self.last.as_ref().filter(|_| layer.settings.live).and_then(|last| last.layers.get(&layer.id));
        counted.cloned().unwrap_or_else(|| PlantCount::exactly(layer.held_count()))
    }

    pub fn total(&self, world: &World) -> PlantCount {
        PlantCount::sum(world.layers.iter().map(|layer| self.of(layer)).collect::<Vec<_>>().iter())
    }
}
