//! What a world is. Space is right-handed, Y up, in metres, with the origin at the terrain's corner.
//!
//! Bulk data sits in copy-on-write tiles, so cloning a [`World`] is cheap, and two worlds are compared by
//! the identity of their tiles.

mod field;
mod grid;
mod layer;
pub mod limits;
mod mesh;
mod picture;
mod plant;
mod plants;
mod point_index;
pub mod random;
mod ray;
mod rules;
mod terrain;

use std::sync::Arc;

pub use field::Field;
pub use grid::{Grid, GridRect};
pub use layer::{Art, BillboardStyle, Layer, LayerId, LayerSettings, Variation};
pub use mesh::{Bounds, Material, Mesh, Part, Vertex};
pub use picture::{ContentHash, Cutout, Picture, linear_from_srgb, srgb_from_linear};
pub use plant::{Attributes, Plant, Spot};
pub use plants::{CELL_M, Plants};
pub use point_index::PointIndex;
pub use ray::Ray;
pub use rules::{Clumps, KeepAway, Rules, Suitability};
pub use terrain::{HeightRange, HeightTile, Surface, TILE, Terrain};

/// A named mix of layers that is painted or filled as one.
#[derive(Debug, Clone, PartialEq)]
pub struct Biome {
    pub name: String,
    /// Each layer with its density, in plants per square metre.
    pub members: Vec<(LayerId, f32)>,
}

#[derive(Debug, Clone)]
pub struct World {
    pub terrain: Terrain,
    pub layers: Vec<Layer>,
    pub biomes: Vec<Biome>,
    /// The counter that layer ids and seeds come from.
    pub next_id: u32,
}

impl World {
    pub fn new(terrain: Terrain) -> Self {
        Self { terrain, layers: Vec::new(), biomes: Vec::new(), next_id: 1 }
    }

    /// Appends an empty layer with a fresh id.
    pub fn add_layer(&mut self, art: Art, settings: LayerSettings) -> &mut Layer {
        let id = LayerId(self.next_id);
        self.next_id += 1;
        let plants = Plants::new(self.terrain.extent_m());
        self.layers.push_mut(Layer { id, art, settings: Arc::new(settings), mask: None, plants })
    }

    pub fn layer(&self, id: LayerId) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.id == id)
    }

    pub fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name() == name)
    }

    pub fn biome_named(&self, name: &str) -> Option<&Biome> {
        self.biomes.iter().find(|biome| biome.name == name)
    }

    pub fn unused_layer_name(&self, wanted: &str) -> String {
        unused_name(wanted, |name| self.layer_named(name).is_some())
    }

    pub fn plant_count(&self) -> u64 {
        self.layers.iter().map(|layer| layer.plants.count()).sum()
    }

    /// Whether nothing differs. Tiles are compared by identity, so the cost follows what changed.
    pub fn is_same(&self, other: &Self) -> bool {
        self.terrain.is_same(&other.terrain)
            && self.biomes == other.biomes
            && self.layers.len() == other.layers.len()
            && self.layers.iter().zip(&other.layers).all(|(ours, theirs)| ours.is_same(theirs))
    }

    /// The memory that its heights and plants take.
    pub fn bytes(&self) -> usize {
        self.terrain.rect().area() * size_of::<f32>() + self.plant_count() as usize * size_of::<Plant>()
    }

    /// The memory that this world holds and `other` does not share.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let heights = self.terrain.tiles().bytes_apart_from(Some(other.terrain.tiles()), HeightTile::bytes);
        let layers = self.layers.iter().map(|layer| layer.bytes_apart_from(other.layer(layer.id)));
        size_of::<Self>() + heights + layers.sum::<usize>()
    }
}

/// `wanted`, or `wanted 2`, `wanted 3` and so on if it is taken.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted} {number}");
    }
    name
}
