//! The tools: their settings, and how pointer gestures with them become edits.

mod choosing;
mod gesture;
mod gizmo;
mod overlay;
mod plants;
mod terrain;

pub use choosing::{Chosen, delete_chosen, duplicate_chosen, transform_chosen};
use eframe::egui::Modifiers;
pub use gesture::Gesture;
pub use gizmo::DEFAULT_SNAP;
pub use overlay::paint_overlay;
pub use plants::{PlantOverlay, PlantSettings, PlantTool};
pub use terrain::TerrainSettings;

use crate::edit::{Action, Brush, CellChoice};
use crate::render::Overlay;
use crate::world::{Layer, LayerId, World, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Terrain,
    Vegetation,
    Camera,
}

/// What the left button does now.
pub enum Tool {
    Brush(Action, Brush),
    Place { layer: String, cell: CellChoice },
    Select { lasso: bool },
}

/// The state of the tools and panels. None of it is part of the world.
pub struct Workbench {
    pub tab: Tab,
    pub layer: Option<LayerId>,
    /// The layer whose name is being typed.
    pub renaming: Option<LayerId>,
    pub terrain: TerrainSettings,
    pub plants: PlantSettings,
    pub chosen: Chosen,
    /// The steps that the gizmo moves and turns in, in metres and degrees.
    pub snap: Option<[f32; 2]>,
}

impl Workbench {
    pub fn new(world: &World) -> Self {
        // A round number that shows well with the whole terrain in view.
        let radius_m = limits::RADIUS.clamp((world.terrain.extent_m().max_element() / 16.0).log2().round().exp2());
        Self {
            tab: if world.layers.is_empty() { Tab::Terrain } else { Tab::Vegetation },
            layer: world.layers.first().map(|layer| layer.id),
            renaming: None,
            terrain: TerrainSettings::new(radius_m),
            plants: PlantSettings::new(radius_m.min(32.0)),
            chosen: Chosen::default(),
            snap: None,
        }
    }

    pub fn layer<'a>(&self, world: &'a World) -> Option<&'a Layer> {
        world.layer(self.layer?)
    }

    /// Keeps up with a change to the world: what is new is selected, and what is gone is not.
    pub fn follow(&mut self, before: &World, world: &World) {
        if let Some(new) = world.layers.iter().rfind(|layer| before.layer(layer.id).is_none()) {
            (self.layer, self.tab, self.plants.biome) = (Some(new.id), Tab::Vegetation, None);
        }
        if let Some(new) = world.biomes.iter().rfind(|biome| before.biome_named(&biome.name).is_none()) {
            self.plants.biome = Some(new.name.clone());
        }
        if self.layer(world).is_none() {
            self.layer = world.layers.last().map(|layer| layer.id);
        }
        self.plants.biome.take_if(|name| world.biome_named(name).is_none());
        if self.tab != Tab::Vegetation
            || self.plants.tool != PlantTool::Select
            || !before.terrain.has_layout_of(&world.terrain)
        {
            self.chosen.clear();
        }
    }

    pub fn tool(&self, world: &World, modifiers: Modifiers) -> Option<Tool> {
        match self.tab {
            Tab::Terrain => Some(self.terrain.tool(modifiers)),
            Tab::Vegetation => self.plants.tool(self.layer(world)?, modifiers).ok(),
            Tab::Camera => None,
        }
    }

    /// What the status bar says when no gesture is in progress.
    pub fn hint(&self, world: &World) -> &'static str {
        match (self.tab, self.layer(world)) {
            (Tab::Terrain, _) => self.terrain.hint(),
            (Tab::Vegetation, None) => "Click New to add a layer of grass, flowers or trees",
            (Tab::Vegetation, Some(layer)) => {
                self.plants.tool(layer, Modifiers::NONE).err().unwrap_or(self.plants.hint())
            }
            (Tab::Camera, _) => "Drag to orbit  ·  Wheel zooms  ·  Right button + WASD flies",
        }
    }

    pub fn overlay(&self, world: &World) -> Overlay {
        match (self.layer(world).filter(|_| self.tab == Tab::Vegetation), self.plants.overlay) {
            (Some(layer), PlantOverlay::Rules) => Overlay::Rules(layer.id),
            (Some(layer), PlantOverlay::Density) => {
                Overlay::Density { layer: layer.id, full: self.plants.density(layer) * 1.25 }
            }
            _ => Overlay::None,
        }
    }

    pub fn scale_brush(&mut self, factor: f32) {
        let brush = if self.tab == Tab::Terrain { &mut self.terrain.brush } else { &mut self.plants.brush };
        brush.radius_m = limits::RADIUS.clamp(brush.radius_m * factor);
    }
}
