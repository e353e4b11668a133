//! A layer's plants, in one array for each square cell of the map.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::random::{hash_at, unit};
use super::{Attributes, Grid, GridRect, Plant, Spot};

/// The side of a plant cell.
pub const CELL_M: f32 = 64.0;

/// Each cell is in rank order: any prefix of it is an even sample of the whole cell.
#[derive(Debug, Clone)]
pub struct Plants {
    cells: Grid<Vec<Plant>>,
    count: u64,
}

impl Plants {
    pub fn new(extent_m: Vec2) -> Self {
        Self { cells: Grid::new(Spot::nearest(extent_m.as_dvec2()).cell() + 1), count: 0 }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn cells(&self) -> &Grid<Vec<Plant>> {
        &self.cells
    }

    pub fn cell(&self, at: UVec2) -> &[Plant] {
        self.cells.get(at).map_or(&[], |cell| cell)
    }

    /// The cells that a box of the map touches.
    pub fn cells_around(&self, min: Vec2, max: Vec2) -> GridRect {
        GridRect::covering(min, max, CELL_M, self.cells.size())
    }

    pub fn set_cell(&mut self, at: UVec2, mut plants: Vec<Plant>) {
        plants.shrink_to_fit();
        self.count += plants.len() as u64;
        let old = self.cells.set(at, (!plants.is_empty()).then(|| Arc::new(plants)));
        self.count -= old.map_or(0, |cell| cell.len() as u64);
    }

    /// Every plant of the cells in `cells`.
    pub fn in_cells(&self, cells: GridRect) -> impl Iterator<Item = (Spot, Attributes)> {
        let cells = self.cells.tiles_in(cells);
        cells.flat_map(|(at, cell)| cell.iter().map(move |plant| (plant.spot(at), plant.attributes)))
    }

    /// The plants inside a box of the map, edges included.
    pub fn in_box(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = (Spot, Attributes)> {
        let spots = GridRect { min: Spot::nearest(min.as_dvec2()).0, max: Spot::nearest(max.as_dvec2()).0 + 1 };
        self.in_cells(self.cells_around(min, max)).filter(move |(spot, _)| spots.contains(spot.0))
    }

    pub fn all(&self) -> impl Iterator<Item = (Spot, Attributes)> {
        self.in_cells(self.cells.rect())
    }

    /// The mean density of the cell that holds `map`, in plants per square metre.
    pub fn density_near(&self, map: Vec2) -> f32 {
        self.cell((map / CELL_M).as_uvec2()).len() as f32 / (CELL_M * CELL_M)
    }

    /// The cell at `at` with `added`, itself in rank order, spread evenly through it.
    pub fn cell_merged_with(&self, at: UVec2, added: Vec<Plant>) -> Vec<Plant> {
        interleave(at, self.cell(at), added)
    }

    /// Adds plants that come in no useful order. Their spots must be on the terrain.
    pub fn insert(&mut self, plants: impl IntoIterator<Item = (Spot, Attributes)>) {
        let merge = |(at, mut added): (UVec2, Vec<Plant>)| {
            added.sort_by_cached_key(|plant| hash_at(0, plant.spot(at).0));
            (at, self.cell_merged_with(at, added))
        };
        let cells: Vec<_> = Vec::from_iter(by_cell(plants)).into_par_iter().map(merge).collect();
        cells.into_iter().for_each(|(at, cell)| self.set_cell(at, cell));
    }

    /// The same plants on a map of another extent, each where `place` puts it; `None` leaves one out.
    pub fn moved(&self, extent_m: Vec2, place: impl Fn(DVec2) -> Option<DVec2> + Sync) -> Self {
        let split = |&(at, cell): &(UVec2, &Arc<Vec<Plant>>)| {
            by_cell(cell.iter().filter_map(|plant| {
                Some((Spot::nearest(place(plant.spot(at).exact_map())?.min(extent_m.as_dvec2())), plant.attributes))
            }))
        };
        let pieces: Vec<_> = self.cells.tiles().collect::<Vec<_>>().par_iter().map(split).collect();
        let mut by_new_cell: HashMap<UVec2, Vec<Vec<Plant>>> = HashMap::default();
        pieces.into_iter().flatten().for_each(|(at, piece)| by_new_cell.entry(at).or_default().push(piece));
        let merge = |(at, pieces): (UVec2, Vec<Vec<Plant>>)| {
            (at, pieces.into_iter().fold(Vec::new(), |cell, piece| interleave(at, &cell, piece)))
        };
        let mut moved = Self::new(extent_m);
        for (at, cell) in Vec::from_iter(by_new_cell).into_par_iter().map(merge).collect::<Vec<_>>() {
            moved.set_cell(at, cell);
        }
        moved
    }

    /// Passes each plant in `cells` through `change`, in parallel; `None` removes it.
    /// Cells that come out unchanged stay shared.
    pub fn revise(&mut self, cells: GridRect, change: impl Fn(Spot, Attributes) -> Option<Attributes> + Sync) {
        let revise_cell = |&(at, cell): &(UVec2, &Arc<Vec<Plant>>)| {
            let revised =
                |plant: &Plant| Some(Plant { attributes: change(plant.spot(at), plant.attributes)?, ..*plant });
            let first_change = cell.iter().position(|plant| revised(plant) != Some(*plant))?;
            let mut plants = Vec::with_capacity(cell.len());
            plants.extend_from_slice(&cell[..first_change]);
            plants.extend(cell[first_change..].iter().filter_map(revised));
            Some((at, plants))
        };
        let old: Vec<_> = self.cells.tiles_in(cells).collect();
        let new: Vec<_> = old.par_iter().filter_map(revise_cell).collect();
        new.into_iter().for_each(|(at, cell)| self.set_cell(at, cell));
    }
}

fn by_cell(plants: impl IntoIterator<Item = (Spot, Attributes)>) -> HashMap<UVec2, Vec<Plant>> {
    let mut cells: HashMap<UVec2, Vec<Plant>> = HashMap::default();
    for (spot, attributes) in plants {
        cells.entry(spot.cell()).or_default().push(Plant::new(spot, attributes));
    }
    cells
}

/// Merges two lists so that any prefix of the result holds the same share of each.
fn interleave(at: UVec2, old: &[Plant], added: Vec<Plant>) -> Vec<Plant> {
    if old.is_empty() {
        return added;
    }
    // Without a phase, plants added one by one would all land at the same rank.
    let phase = f64::from(unit(hash_at(old.len() as u64, at)));
    let stride = old.len() as f64 / added.len() as f64;
    let (mut merged, mut taken) = (Vec::with_capacity(old.len() + added.len()), 0);
    for (index, plant) in added.into_iter().enumerate() {
        let until = ((index as f64 + phase) * stride) as usize;
        merged.extend_from_slice(&old[taken..until]);
        merged.push(plant);
        taken = until;
    }
    merged.extend_from_slice(&old[taken..]);
    merged
}
