//! The part of the map in which something has changed.

use glam::UVec2;

use super::MapRect;

/// More rectangles than this are merged into one, which keeps each test against them cheap.
const MAX_RECTS: usize = 128;

#[derive(Debug, Clone, Default)]
pub struct DirtyRegion(Vec<MapRect>);

impl DirtyRegion {
    pub fn everywhere() -> Self {
        Self(vec![MapRect::EVERYWHERE])
    }

    pub fn of_tiles(tiles: &[UVec2], side_m: f32) -> Self {
        tiles.iter().map(|&tile| MapRect::of_tile(tile, side_m)).collect()
    }

    /// Adds `other`, and all that is within `margin_m` of it.
    pub fn add(&mut self, other: &Self, margin_m: f32) {
        *self = self.0.iter().copied().chain(other.0.iter().map(|rect| rect.grown(margin_m))).collect();
    }

    pub fn rects(&self) -> &[MapRect] {
        &self.0
    }

    pub fn overlaps(&self, rect: MapRect) -> bool {
        self.0.iter().any(|dirty| dirty.overlaps(rect))
    }
}

impl FromIterator<MapRect> for DirtyRegion {
    fn from_iter<T: IntoIterator<Item = MapRect>>(rects: T) -> Self {
        let rects = Vec::from_iter(rects);
        Self(if rects.len() <= MAX_RECTS { rects } else { Vec::from_iter(rects.into_iter().reduce(MapRect::union)) })
    }
}
