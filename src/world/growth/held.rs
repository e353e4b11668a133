//! The plants that a layer holds one by one, and the room that they take from those that it grows.

use foldhash::HashMap;
use glam::{UVec2, Vec2};

use super::StandingPlant;
use crate::world::random::{hash_at, unit};
use crate::world::{CELL_M, GridRect, Layer, Plant, PlantPosition, Plants, PointIndex};

/// Positions this near one another are one plant's, rounded twice.
const SAME_PLACE_M: f32 = 0.003;
/// The density of stored plants is measured in squares that hold about this many.
const PLANTS_PER_BIN: usize = 24;
const MOST_BINS_PER_SIDE: u32 = 256;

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
}

impl TakenGround {
    /// Stored plants take room only where the ground `is_open`.
    pub fn new(layer: &Layer, area: GridRect, is_open: impl Fn(Vec2) -> bool) -> Self {
        let index = |radius_m: f32, others: &[&Plants]| {
            let around = area.grown(PlantPosition::units_in(radius_m));
            let stored = layer.plants.positions_in(around).filter(|position| is_open(position.xz()));
            let positions = stored.chain(others.iter().flat_map(|plants| plants.positions_in(around)));
            let places: Vec<Vec2> = positions.map(|position| position.local_m(area)).collect();
            let extent_m = PlantPosition(area.max).local_m(area);
            (!places.is_empty()).then(|| PointIndex::of(Vec2::splat(-radius_m), extent_m + radius_m, radius_m, &places))
        };
        let spacing_m = layer.settings.rules.spacing;
        Self {
            area,
            places: index(SAME_PLACE_M, &[&layer.pinned, &layer.deleted]),
            spaced: (spacing_m > 0.0).then(|| index(spacing_m, &[&layer.pinned])).flatten(),
        }
    }

    #[inline]
    pub fn has_plant_at(&self, position: PlantPosition) -> bool {
        self.places.as_ref().is_some_and(|places| places.any_near(position.local_m(self.area)))
    }

    /// Whether a scattered plant would also keep its spacing.
    #[inline]
    pub fn has_room(&self, position: PlantPosition) -> bool {
        !self.has_plant_at(position)
            && self.spaced.as_ref().is_none_or(|spaced| !spaced.any_near(position.local_m(self.area)))
    }
}

/// The stored plants per square metre, in the cells of one area.
pub struct StoredDensity(HashMap<UVec2, CellDensity>);

impl StoredDensity {
    pub fn new(layer: &Layer, area: GridRect) -> Self {
        let cells = layer.plants.cells().tiles_in(area.coarsened(PlantPosition::PER_CELL));
        Self(cells.map(|(at, plants)| (at, CellDensity::fitted(plants))).collect())
    }

    #[inline]
    pub fn at(&self, position: PlantPosition) -> f32 {
        self.0.get(&position.cell()).map_or(0.0, |cell| cell.at(position))
    }
}

struct CellDensity {
    bins: GridRect,
    densities: Vec<f32>,
}

impl CellDensity {
    /// In finer bins if the plants stand in a patch.
    fn fitted(plants: &[Plant]) -> Self {
        let even = Self::new(plants, plants.len());
        let if_all_as_dense = (even.densities.iter().copied().fold(0.0, f32::max) * CELL_M * CELL_M) as usize;
        if if_all_as_dense > 2 * plants.len() { Self::new(plants, if_all_as_dense) } else { even }
    }

    /// In bins that suit a cell of `count` plants.
    fn new(plants: &[Plant], count: usize) -> Self {
        let per_side = ((count / PLANTS_PER_BIN).isqrt() as u32).clamp(1, MOST_BINS_PER_SIDE);
        let bins = GridRect::from_size(UVec2::splat(per_side));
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
