//! Where two worlds differ, found by comparing the identity of their tiles.

use std::collections::HashMap;

use glam::{UVec2, Vec2};

use crate::world::{CELL_M, LayerId, OBJECT_CELL_M, TILE, World};

/// More boxes than this are merged into one, which keeps each test against them cheap.
const MAX_BOXES: usize = 128;

/// Boxes of the map, as their least and greatest corners.
#[derive(Debug, Default)]
pub struct Area(Vec<(Vec2, Vec2)>);

impl Area {
    const EVERYWHERE: (Vec2, Vec2) = (Vec2::MIN, Vec2::MAX);

    fn of_tiles(tiles: &[UVec2], side_m: f32) -> Self {
        let boxes = tiles.iter().map(|at| (at.as_vec2() * side_m, (at + 1).as_vec2() * side_m));
        if tiles.len() <= MAX_BOXES {
            return Self(boxes.collect());
        }
        Self(boxes.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).into_iter().collect())
    }

    pub fn boxes(&self) -> &[(Vec2, Vec2)] {
        &self.0
    }

    pub fn overlaps(&self, (min, max): (Vec2, Vec2), margin_m: f32) -> bool {
        self.0.iter().any(|(low, high)| low.cmplt(max + margin_m).all() && high.cmpgt(min - margin_m).all())
    }
}

#[derive(Debug, Default)]
pub struct Changes {
    /// Whether the terrain has another size or spacing, so that nothing cached is of use.
    pub layout: bool,
    pub heights: Area,
    /// Where holes or roads changed which plants are hidden.
    pub hiding: Area,
    /// Where any mask changed, those of hiding included.
    pub masks: Area,
    /// The cells whose objects changed.
    pub objects: Vec<UVec2>,
    /// Only for layers whose plants changed.
    pub plants: HashMap<LayerId, Area>,
}

impl Changes {
    pub fn object_area(&self) -> Area {
        Area::of_tiles(&self.objects, OBJECT_CELL_M)
    }

    pub fn between(old: Option<&World>, new: &World) -> Self {
        let Some(old) = old.filter(|old| old.terrain.has_layout_of(&new.terrain)) else {
            let everywhere = || Area(vec![Area::EVERYWHERE]);
            return Self {
                layout: true,
                heights: everywhere(),
                hiding: everywhere(),
                masks: everywhere(),
                objects: Vec::new(),
                plants: new.layers.iter().map(|layer| (layer.id, everywhere())).collect(),
            };
        };
        let plants = new.layers.iter().map(|layer| match old.layer(layer.id) {
            Some(before) => (layer.id, Area::of_tiles(&layer.plants.cells().changes(before.plants.cells()), CELL_M)),
            None => (layer.id, Area(vec![Area::EVERYWHERE])),
        });
        let deleted = old.layers.iter().filter(|layer| new.layer(layer.id).is_none());
        let plants = plants.chain(deleted.map(|layer| (layer.id, Area(vec![Area::EVERYWHERE]))));
        let area = |tiles: &[UVec2]| Area::of_tiles(tiles, TILE as f32 * new.terrain.spacing_m());
        let hiding = [
            new.holes.tiles().changes(old.holes.tiles()),
            new.road_effects.cleared().tiles().changes(old.road_effects.cleared().tiles()),
        ]
        .concat();
        let mut masks = hiding.clone();
        masks.extend(new.masks().filter_map(|(id, mask)| Some(mask.tiles().changes(old.mask(id)?.tiles()))).flatten());
        for (one, other) in [(old, new), (new, old)] {
            for (id, paint) in one.road_effects.paint() {
                match other.road_effects.paint().find(|(other_id, _)| *other_id == id) {
                    Some((_, other_paint)) => masks.extend(paint.tiles().changes(other_paint.tiles())),
                    None => masks.extend(paint.tiles().tiles().map(|(at, _)| at)),
                }
            }
        }
        masks.sort_unstable_by_key(|tile| tile.to_array());
        masks.dedup();
        Self {
            layout: false,
            heights: area(&new.terrain.tiles().changes(old.terrain.tiles())),
            hiding: area(&hiding),
            masks: area(&masks),
            objects: new.scene.objects.cells().changes(old.scene.objects.cells()),
            plants: plants.filter(|(_, area)| !area.0.is_empty()).collect(),
        }
    }
}
