//! The largest scale and vertical offset among a layer's plants, which decide how far they reach for culling.

use glam::UVec2;
use rayon::prelude::*;

use crate::world::DirtyRegion;
use crate::world::{CELL_M, GridRect, Layer, PlantAttributes};

#[derive(Debug, Clone, Copy, Default)]
pub struct PlantExtremes {
    pub scale: f32,
    pub offset_m: f32,
}

impl PlantExtremes {
    /// Of any plant that the layer may grow.
    pub fn of_grown(layer: &Layer) -> Self {
        let variation = &layer.settings.variation;
        let largest = PlantAttributes { scale: u8::MAX, ..PlantAttributes::UPRIGHT }.scale_factor();
        let scale = (variation.scale[1] * layer.dabs.most_octaves().exp2()).min(largest);
        if layer.settings.live { Self { scale, offset_m: variation.sink.abs() } } else { Self::default() }
    }

    fn of_cell(layer: &Layer, cell: UVec2) -> Self {
        let attributes = || layer.plants.cell(cell).iter().chain(layer.pinned.cell(cell)).map(|plant| plant.attributes);
        // Codes are compared, since decoding every plant's would take most of the time.
        let largest = attributes().max_by_key(|attributes| attributes.scale);
        Self {
            scale: largest.map_or(0.0, PlantAttributes::scale_factor),
            offset_m: attributes().map(|attributes| attributes.offset_m().abs()).fold(0.0, f32::max),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self { scale: self.scale.max(other.scale), offset_m: self.offset_m.max(other.offset_m) }
    }
}

/// Of the plants that one layer holds, kept for each cell so that an edit costs only the cells that it changed.
pub struct LayerExtremes {
    by_cell: Vec<PlantExtremes>,
    pub overall: PlantExtremes,
}

impl LayerExtremes {
    pub fn new(layer: &Layer) -> Self {
        let all = layer.plants.cells().rect();
        let mut extremes =
            Self { by_cell: vec![PlantExtremes::default(); all.area()], overall: PlantExtremes::default() };
        extremes.measure(layer, all.coords().collect());
        extremes
    }

    pub fn update(&mut self, layer: &Layer, changed: &DirtyRegion) {
        let size = layer.plants.cells().size();
        let extent_m = size.as_vec2() * CELL_M;
        // The rectangles end on the edges of cells, and this keeps their neighbours out.
        let inset_m = CELL_M / 2.0;
        let rects = changed
            .rects()
            .iter()
            .map(|rect| GridRect::covering(rect.min + inset_m, rect.max.min(extent_m) - inset_m, CELL_M, size));
        self.measure(layer, rects.flat_map(GridRect::coords).collect());
    }

    fn measure(&mut self, layer: &Layer, cells: Vec<UVec2>) {
        const MIN_CELLS_PER_THREAD: usize = 16;
        let measured: Vec<PlantExtremes> = cells
            .par_iter()
            .with_min_len(MIN_CELLS_PER_THREAD)
            .map(|&cell| PlantExtremes::of_cell(layer, cell))
            .collect();
        for (cell, extremes) in cells.into_iter().zip(measured) {
            self.by_cell[layer.plants.cells().rect().index_of(cell)] = extremes;
        }
        self.overall = self.by_cell.iter().copied().fold(PlantExtremes::default(), PlantExtremes::max);
    }
}
