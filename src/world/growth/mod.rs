//! What stands on the ground: a layer's stored and pinned plants, and what a live layer grows.
//!
//! A live plant is a point of an endless ranked pattern. It stands if its rank is under the density that the fill, the
//! areas and the brush work want there, times the share that the rules allow. Everything that decides this lies within
//! a bounded distance, so any box of the map grows alone, and gives the same plants however the map is cut up.
//!
//! Nothing here is kept. Whoever draws or exports plants asks for those that it needs, and [`World::plant_changes`]
//! tells a cache what to drop. What grows is part of the project format: fixtures hold it to the byte.

mod brush_work;
mod changes;
mod count;
mod grower;
mod held;
mod neighbours;
mod order;
mod pattern;
mod rows;
mod seeds;
mod sowing;
mod whole;

pub use self::count::PlantCount;
use self::grower::Grower;
pub use self::neighbours::Neighbours;
use self::neighbours::PlantsByLayer;
pub use self::pattern::Pattern;
pub use self::sowing::{PreparedSowing, Sowing};
pub use self::whole::GrowthError;
use crate::world::{ExactAttributes, GridRect, Layer, MapRect, PlantAttributes, PlantPosition, World};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StandingPlant {
    pub position: PlantPosition,
    pub attributes: PlantAttributes,
    /// From 0 to 1. Those under any one rank are evenly spread, and are that share of all.
    pub rank: f32,
}

impl World {
    /// The positions that are on the terrain.
    pub fn plant_area(&self) -> GridRect {
        PlantPosition::all_in(self.terrain.map_rect())
    }

    /// The plants that stand in `area` and whose rank is under `share`, in no useful order.
    pub fn standing_plants(&self, layer: &Layer, area: GridRect, share: f32) -> Vec<StandingPlant> {
        Grower::new(self, layer, share, None).grow(area)
    }

    /// All of those in a rectangle of the map, edges included.
    pub fn plants_in(&self, layer: &Layer, rect: MapRect) -> Vec<StandingPlant> {
        self.standing_plants(layer, PlantPosition::all_in(rect), 1.0)
    }

    /// The same, given the plants of the layers that its rules read.
    fn plants_among(&self, layer: &Layer, rect: MapRect, others: &PlantsByLayer) -> Vec<StandingPlant> {
        Grower::new(self, layer, 1.0, Some(others)).grow(PlantPosition::all_in(rect))
    }

    /// The unrounded values of the plant at `position`, and whether it is pinned.
    pub fn exact_plant(&self, layer: &Layer, position: PlantPosition) -> Option<(ExactAttributes, bool)> {
        let [pinned, stored] = [&layer.pinned, &layer.plants]
            .map(|plants| plants.exact_in_cell(position.cell()).find(|(at, _)| *at == position).map(|plant| plant.1));
        let grown = || {
            let only = GridRect::from_corner(position.0, glam::UVec2::ONE);
            Some(self.standing_plants(layer, only, 1.0).first()?.attributes.into())
        };
        Some((pinned.or(stored).or_else(grown)?, pinned.is_some()))
    }
}
