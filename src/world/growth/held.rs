//! The plants that a layer holds one by one, and the room that they take from those that it grows.

use foldhash::HashMap;
use glam::{UVec2, Vec2};

use super::StandingPlant;
use crate::world::random::{hash_at, unit};
use crate::world::{CELL_M, GridRect, Layer, Plant, PlantPosition, Plants, PointIndex};

/// Positions this near one another are one plant's, rounded twice.
const SAME_PLACE_M: f32 = 0.003;
/// The density of stored plants is measured in squares that hold about this many.
const PLANTS_PER_BIN: usize = 32;

/// Those in `area` whose rank is under `share`.
pub fn ranked(plants: &Plants, seed: u64, area: GridRect, share: f32) -> impl Iterator<Item = StandingPlant> {
    let cells = plants.cells().tiles_in(area.coarsened(PlantPosition::PER_CELL));
    cells.flat_map(move |(at, cell)| {
        // With a phase, cells of one plant do not all vanish at the same distance.
        let phase = unit(hash_at(seed, at));
        let count = cell.len() as f32;
        let taken = if share >= 1.0 { cell.len() } else { (share * count - phase).ceil() as usize };
        cell.iter().enumerate().take(taken).filter_map(move |(index, plant)| {
            let position = plant.position(at);
            let rank = || (index as f32 + phase) / count;
            area.contains(position.0).then(|| StandingPlant { position, attributes: plant.attributes, rank: rank() })
        })
    })
}

/// Where nothing grows in one area, because a plant is held there or was deleted.
pub struct TakenGround {
    area: GridRect,
    places: Option<PointIndex>,
    spaced: Option<PointIndex>,
    stored: HashMap<UVec2, CellDensity>,
}

impl TakenGround {
    pub fn new(layer: &Layer, area: GridRect) -> Self {
        let index = |radius_m: f32, sets: &[&Plants]| {
            let around = area.grown(PlantPosition::units_in(radius_m));
            let positions = sets.iter().flat_map(|plants| plants.positions_in(around));
            let places: Vec<Vec2> = positions.map(|position| position.local_m(area)).collect();
            let extent_m = PlantPosition(area.max).local_m(area);
            (!places.is_empty()).then(|| PointIndex::of(Vec2::splat(-radius_m), extent_m + radius_m, radius_m, &places))
        };
        let spacing_m = layer.settings.rules.spacing;
        let cells = layer.plants.cells().tiles_in(area.coarsened(PlantPosition::PER_CELL));
        Self {
            area,
            places: index(SAME_PLACE_M, &[&layer.plants, &layer.pinned, &layer.deleted]),
            spaced: (spacing_m > 0.0).then(|| index(spacing_m, &[&layer.plants, &layer.pinned])).flatten(),
            stored: cells.map(|(at, plants)| (at, CellDensity::new(plants))).collect(),
        }
    }

    #[inline]
    pub fn has_plant_at(&self, position: PlantPosition) -> bool {
        self.places.as_ref().is_some_and(|places| places.any_near(position.local_m(self.area)))
    }

    /// Whether a scattered plant that stands from `density` on has room. Stored plants count towards the density.
    #[inline]
    pub fn has_room(&self, position: PlantPosition, density: f32) -> bool {
        !self.has_plant_at(position)
            && self.spaced.as_ref().is_none_or(|spaced| !spaced.any_near(position.local_m(self.area)))
            && self.stored.get(&position.cell()).is_none_or(|cell| cell.at(position) < density)
    }
}

/// The stored plants per square metre across one cell.
struct CellDensity {
    bins: GridRect,
    densities: Vec<f32>,
}

impl CellDensity {
    fn new(plants: &[Plant]) -> Self {
        let bins = GridRect::from_size(UVec2::splat((plants.len() / PLANTS_PER_BIN).isqrt().max(1) as u32));
        let mut density = Self { bins, densities: vec![0.0; bins.area()] };
        for plant in plants {
            let index = density.index_of(plant.position(UVec2::ZERO));
            density.densities[index] += bins.area() as f32 / (CELL_M * CELL_M);
        }
        density
    }

    fn at(&self, position: PlantPosition) -> f32 {
        self.densities[self.index_of(position)]
    }

    fn index_of(&self, position: PlantPosition) -> usize {
        self.bins.index_of(position.0 % PlantPosition::PER_CELL * self.bins.max / PlantPosition::PER_CELL)
    }
}
