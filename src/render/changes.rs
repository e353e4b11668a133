//! Where two worlds differ, found by comparing the identity of their tiles.

use std::collections::HashMap;

use glam::UVec2;

use crate::world::{DirtyRegion, LayerId, OBJECT_CELL_M, TILE, World};

/// What has changed since the last frame.
#[derive(Debug, Default)]
pub struct WorldChanges {
    /// Whether anything at all has, settings included.
    pub any: bool,
    /// Whether the terrain has another size or spacing, so that nothing cached is of use.
    pub layout: bool,
    pub heights: DirtyRegion,
    /// Where holes, roads or areas changed which plants are hidden.
    pub hiding: DirtyRegion,
    /// Where the levels or currents of lakes and rivers changed.
    pub water: DirtyRegion,
    /// Where what rules read about water changed.
    pub shores: DirtyRegion,
    /// Where any mask changed, those of hiding included.
    pub masks: DirtyRegion,
    /// The cells whose objects changed, and the same as a region.
    pub object_cells: Vec<UVec2>,
    pub objects: DirtyRegion,
    /// Only for layers whose plants changed, or that were added or deleted.
    pub plants: HashMap<LayerId, DirtyRegion>,
}

impl WorldChanges {
    pub fn between(old: Option<&World>, new: &World) -> Self {
        let Some(old) = old.filter(|old| old.terrain.has_layout_of(&new.terrain)) else {
            return Self::everything(new);
        };
        let tile_m = TILE as f32 * new.terrain.spacing_m();
        let hiding_tiles = new.hiding_changes(old);
        let mut mask_tiles = [hiding_tiles.clone(), changed_mask_tiles(old, new)].concat();
        mask_tiles.sort_unstable_by_key(|tile| tile.to_array());
        mask_tiles.dedup();
        let object_cells = new.objects().cells().changes(old.objects().cells());
        Self {
            any: !old.is_same(new),
            layout: false,
            heights: DirtyRegion::of_tiles(&new.terrain.tiles().changes(old.terrain.tiles()), tile_m),
            hiding: DirtyRegion::of_tiles(&hiding_tiles, tile_m),
            water: DirtyRegion::of_tiles(&new.waters.tiles().changes(old.waters.tiles()), tile_m),
            shores: DirtyRegion::of_tiles(&new.water_changes(old), tile_m),
            masks: DirtyRegion::of_tiles(&mask_tiles, tile_m),
            objects: DirtyRegion::of_tiles(&object_cells, OBJECT_CELL_M),
            object_cells,
            plants: new.plant_changes(old),
        }
    }

    fn everything(world: &World) -> Self {
        Self {
            any: true,
            layout: true,
            heights: DirtyRegion::everywhere(),
            hiding: DirtyRegion::everywhere(),
            water: DirtyRegion::everywhere(),
            shores: DirtyRegion::everywhere(),
            masks: DirtyRegion::everywhere(),
            object_cells: Vec::new(),
            objects: DirtyRegion::everywhere(),
            plants: world.layers.iter().map(|layer| (layer.id, DirtyRegion::everywhere())).collect(),
        }
    }
}

/// Of the authored masks, the ground layers' covers and the roads' paint.
fn changed_mask_tiles(old: &World, new: &World) -> Vec<UVec2> {
    let mut tiles = Vec::new();
    for (id, mask) in new.masks() {
        if let Some(old_mask) = old.mask(id) {
            tiles.extend(mask.tiles().changes(old_mask.tiles()));
        }
    }
    for layer in &new.ground {
        if let Some(old_layer) = old.ground_layer(layer.id) {
            tiles.extend(layer.cover.tiles().changes(old_layer.cover.tiles()));
        }
    }
    let mut old_paint: HashMap<_, _> = old.road_effects.paint().collect();
    for (id, paint) in new.road_effects.paint() {
        match old_paint.remove(&id) {
            Some(old_paint) => tiles.extend(paint.tiles().changes(old_paint.tiles())),
            None => tiles.extend(paint.tiles().tiles().map(|(tile, _)| tile)),
        }
    }
    for removed in old_paint.into_values() {
        tiles.extend(removed.tiles().tiles().map(|(tile, _)| tile));
    }
    tiles
}
