//! What follows from what was authored. It depends only on what is authored now, never on the order of work.
//!
//! Each stage reads only those before it. It keeps the inputs that it last read, finds by the identity of their tiles
//! what is [`StaleTiles`], and works only that out again.
//!
//! | Stage | Reads | Gives |
//! |---|---|---|
//! | [`Grading`] | Sculpted heights, areas, pads | Graded heights |
//! | [`Waters`] | Graded heights, the sea, lakes, rivers | Heights with rivers' beds, water levels, shores, and the rivers' paint and clearings |
//! | [`RoadEffects`] | Those heights, roads | `World::terrain`, and the roads' paint and clearings |
//! | [`CoverInputs`] | The terrain, live rules, hand paint, areas | Each ground layer's `cover` |

mod cover;
mod grading;
mod roads;
mod stale;
mod water;

use glam::{UVec2, Vec2};

pub use self::cover::CoverInputs;
pub use self::grading::Grading;
pub use self::roads::{RoadCentreline, RoadEffects};
#[cfg(doc)]
use self::stale::StaleTiles;
pub use self::water::{Basin, Current, NO_WATER, RiverCourse, RiverStation, WaterTile, Waters};
use crate::world::{GridRect, LayerId, Mask, TILE, World};

impl World {
    /// Brings what is derived up to date, at a cost that follows what changed.
    pub fn derive(&mut self) {
        self.grading.update(&self.sculpted, &self.areas, &self.scene);
        let sea_level = self.environment.water.as_ref().map(|sea| sea.level);
        self.waters.update(self.grading.surface(), sea_level, &self.lakes, &self.rivers);
        self.road_effects.update(&mut self.terrain, self.waters.surface(), &self.roads);
        cover::update(self);
    }

    /// The height of the surface of the lake, river or sea that covers the ground at `xz`.
    pub fn water_at(&self, xz: Vec2) -> Option<f32> {
        self.waters.level_over(xz, self.terrain.height_at(xz))
    }

    /// The terrain tiles in which anything that this world's rules read about water may differ from `other`.
    pub fn water_changes(&self, other: &Self) -> Vec<UVec2> {
        let of_plants = self.layers.iter().map(|layer| &layer.settings.rules);
        let mut rules = of_plants.chain(self.ground.iter().map(|layer| &layer.settings.rules));
        self.waters.rule_changes(&other.waters, rules.any(|rules| rules.water_distance.is_some()))
    }

    /// The ground layers that roads and then rivers paint, over all else. A layer may come twice.
    pub fn laid_paint(&self) -> impl Iterator<Item = (LayerId, &Mask)> {
        self.road_effects.paint().chain(self.waters.paint())
    }

    /// Whether a hole, a road, a river, an area or a pad hides a plant of `layer` at `xz`.
    #[inline]
    pub fn hides(&self, layer: LayerId, xz: Vec2) -> bool {
        self.is_hole(self.terrain.quad_at(xz))
            || self.road_effects.clears(xz)
            || self.waters.clears(xz)
            || self.grading.clears(layer, xz)
    }

    /// Whether anything in a box of the map may be hidden.
    pub fn hides_any(&self, min: Vec2, max: Vec2) -> bool {
        let samples = GridRect { min: self.terrain.quad_at(min), max: self.terrain.quad_at(max) + 2 };
        self.holes.touches(samples)
            || self.road_effects.cleared().touches(samples)
            || self.waters.cleared().touches(samples)
            || self.grading.clears_any(samples)
    }

    /// The terrain tiles in which the two worlds may hide other plants.
    pub fn hiding_changes(&self, other: &Self) -> Vec<UVec2> {
        let mut tiles = self.holes.tiles().changes(other.holes.tiles());
        tiles.extend(self.road_effects.cleared().tiles().changes(other.road_effects.cleared().tiles()));
        tiles.extend(self.waters.cleared().tiles().changes(other.waters.cleared().tiles()));
        tiles.extend(self.grading.footprints().changes(other.grading.footprints()));
        tiles
    }

    /// The world as a game gets it: without the plants that are hidden.
    pub fn without_hidden_plants(&self) -> Self {
        let masks = [&self.holes, self.road_effects.cleared(), self.waters.cleared()];
        let mut tiles: Vec<UVec2> = masks.iter().flat_map(|mask| mask.tiles().tiles()).map(|(at, _)| at).collect();
        tiles.extend(self.grading.footprints().tiles().map(|(at, _)| at));
        tiles.sort_unstable_by_key(|at| at.to_array());
        tiles.dedup();

        let mut shown = self.clone();
        let spacing_m = self.terrain.spacing_m();
        let tile_m = TILE as f32 * spacing_m;
        for layer in &mut shown.layers {
            let id = layer.id;
            for at in &tiles {
                let cells = layer.plants.cells_around(at.as_vec2() * tile_m - spacing_m, (at + 1).as_vec2() * tile_m);
                layer
                    .plants
                    .revise(cells, |position, attributes| (!self.hides(id, position.xz())).then_some(attributes));
            }
        }
        shown
    }
}
