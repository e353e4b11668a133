//! Where two worlds differ, found by comparing their tiles.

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
        let hiding = new.hiding_differences(old);
        let mut masks = mask_differences(old, new);
        masks.add(&hiding, 0.0);
        masks.add(&DirtyRegion::of_tiles(&road_paint_changes(old, new), tile_m), 0.0);
        let object_cells = new.objects().cells().changes(old.objects().cells());
        Self {
            any: !old.is_same(new),
            layout: false,
            heights: new.height_differences(old),
            hiding,
            water: DirtyRegion::of_tiles(&new.waters.tiles().changes(old.waters.tiles()), tile_m),
            shores: DirtyRegion::of_tiles(&new.water_changes(old), tile_m),
            masks,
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

/// Of the authored masks and the ground layers' covers.
fn mask_differences(old: &World, new: &World) -> DirtyRegion {
    let authored = new.masks().filter_map(|(id, mask)| Some((mask, old.mask(id)?)));
    let covers = new.ground.iter().filter_map(|layer| Some((&layer.cover, &old.ground_layer(layer.id)?.cover)));
    let mut region = DirtyRegion::default();
    for (mask, old_mask) in authored.chain(covers) {
        region.add(&new.mask_differences(mask, old_mask), 0.0);
    }
    region
}

fn road_paint_changes(old: &World, new: &World) -> Vec<UVec2> {
    let mut tiles = Vec::new();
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
