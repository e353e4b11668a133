//! Lakes, rivers and the sea as one field of water levels, and the ground as rivers leave it.
//!
//! Lakes fill the graded ground. Each river takes its levels from that ground and from the still water on its way, is
//! brought to one height with the rivers that it meets, and is then cut in.

mod basin;
mod confluence;
mod course;
mod flood;
mod profile;
mod shores;
mod tile;
mod update;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

pub use self::basin::Basin;
use self::confluence::Confluence;
pub use self::course::RiverCourse;
pub use self::profile::RiverStation;
use self::shores::{Flooding, Shores};
pub use self::tile::{Current, NO_WATER, WaterTile};
use crate::world::limits::WATER_DISTANCE;
use crate::world::{Grid, LakeId, LayerId, Mask, RiverId, TILE, Terrain};

#[derive(Debug, Clone)]
pub struct Waters {
    /// The graded ground and the sea that all this was derived from.
    ground: Terrain,
    sea_level: Option<f32>,
    basins: Arc<Vec<Arc<Basin>>>,
    courses: Arc<Vec<Arc<RiverCourse>>>,
    /// For each two rivers whose boxes overlap.
    confluences: Arc<BTreeMap<[RiverId; 2], Vec<Confluence>>>,
    surface: Terrain,
    tiles: Grid<WaterTile>,
    cleared: Mask,
    paint: BTreeMap<LayerId, Mask>,
    inland_shores: Shores,
    coast: Shores,
}

impl Waters {
    pub fn none(ground: &Terrain) -> Self {
        Self {
            ground: ground.clone(),
            sea_level: None,
            basins: Arc::default(),
            courses: Arc::default(),
            confluences: Arc::default(),
            surface: ground.clone(),
            tiles: Grid::new(ground.tiles().size()),
            cleared: Mask::new(ground.samples()),
            paint: BTreeMap::new(),
            inland_shores: Shores::none(ground),
            coast: Shores::none(ground),
        }
    }

    /// The graded ground with the rivers' beds and banks, and without roads.
    pub fn surface(&self) -> &Terrain {
        &self.surface
    }

    pub fn sea_level(&self) -> Option<f32> {
        self.sea_level
    }

    /// One for each of the world's lakes, in order.
    pub fn basins(&self) -> &[Arc<Basin>] {
        &self.basins
    }

    pub fn basin(&self, lake: LakeId) -> Option<&Arc<Basin>> {
        self.basins.iter().find(|basin| basin.lake == lake)
    }

    /// One for each of the world's rivers, in order.
    pub fn courses(&self) -> &[Arc<RiverCourse>] {
        &self.courses
    }

    pub fn course(&self, river: RiverId) -> Option<&Arc<RiverCourse>> {
        self.courses.iter().find(|course| course.river == river)
    }

    /// Of lakes and rivers, by terrain tile. A tile keeps its identity for as long as its levels and currents do.
    pub fn tiles(&self) -> &Grid<WaterTile> {
        &self.tiles
    }

    /// A blurred picture of where rivers hide plants. It is above 0 wherever one hides or paints anything, and a tile
    /// gets a new identity whenever either may have changed there.
    pub fn cleared(&self) -> &Mask {
        &self.cleared
    }

    pub fn paint(&self) -> impl Iterator<Item = (LayerId, &Mask)> {
        self.paint.iter().map(|(&id, mask)| (id, mask))
    }

    /// Whether there is a sea, a lake or a river.
    pub fn has_any(&self) -> bool {
        self.sea_level.is_some() || self.has_inland()
    }

    pub fn has_inland(&self) -> bool {
        !self.basins.is_empty() || !self.courses.is_empty()
    }

    /// The level of the lake or river at a sample, or [`NO_WATER`]. On a shore it is under the ground.
    #[inline]
    pub fn inland_level(&self, sample: UVec2) -> f32 {
        self.tiles.get(sample / TILE).map_or(NO_WATER, |tile| tile.level(sample))
    }

    pub fn current(&self, sample: UVec2) -> Current {
        self.tiles.get(sample / TILE).map(|tile| tile.current(sample)).unwrap_or_default()
    }

    /// The height of the surface of the lake, river or sea that covers [`Self::surface`] at `xz`.
    pub fn level_at(&self, xz: Vec2) -> Option<f32> {
        self.level_over(xz, self.surface.height_at(xz))
    }

    /// The same, over ground of another height.
    #[inline]
    pub fn level_over(&self, xz: Vec2, height: f32) -> Option<f32> {
        let level = self.inland_level_at(xz).max(self.sea_level.unwrap_or(NO_WATER));
        (level > height).then_some(level)
    }

    /// The lake whose water is at `xz`.
    pub fn lake_at(&self, xz: Vec2) -> Option<&Arc<Basin>> {
        basin_at(&self.basins, &self.ground, xz)
    }

    /// The river that `xz` is furthest inside.
    pub fn river_at(&self, xz: Vec2) -> Option<&Arc<RiverCourse>> {
        let inside = self.courses.iter().filter_map(|course| Some((course, course.distance_within(xz, 0.0)?)));
        inside.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(course, _)| course)
    }

    /// Whether a river hides the plants at `xz`.
    #[inline]
    pub fn clears(&self, xz: Vec2) -> bool {
        let clears = |course: &Arc<RiverCourse>| {
            let clearance_m = course.settings().clearance;
            // The ground's triangles may let the water out by up to a quad.
            let outside_m = course.distance_within(xz, clearance_m.max(self.ground.spacing_m()));
            outside_m.is_some_and(|outside_m| outside_m < clearance_m || self.level_at(xz).is_some())
        };
        self.cleared.level(self.ground.quad_at(xz)) > 0 && self.courses.iter().any(clears)
    }

    /// How far ground of this `height` is above the nearest lake or river within [`WATER_DISTANCE`], or above the sea
    /// if that is less. It is negative only under water.
    pub fn height_above(&self, xz: Vec2, height: f32) -> f32 {
        /// Land beside a stream, or below a tarn, may be level with it for a long way, and is none the wetter for that.
        const LEAST_GRADIENT: f32 = 0.2;
        let above_sea = self.sea_level.map_or(f32::MAX, |level| height - level);
        if !self.has_inland() {
            return above_sea;
        }
        if let Some(level) = self.level_over(xz, height) {
            return height - level;
        }
        self.nearest_inland_shore(xz)
            .map_or(above_sea, |(distance_m, level)| above_sea.min((height - level).max(LEAST_GRADIENT * distance_m)))
    }

    /// The metres to the nearest shore, negative in the water. Beyond [`WATER_DISTANCE`] it is twice that.
    pub fn shore_distance(&self, xz: Vec2) -> f32 {
        let sea_level = self.sea_level.unwrap_or(NO_WATER);
        let coast = self.coast.nearest(xz, Flooding { ground: &self.surface, level: &|_| sea_level });
        let shores = coast.into_iter().chain(self.nearest_inland_shore(xz));
        let distance_m = shores.map(|(distance_m, _)| distance_m).fold(2.0 * WATER_DISTANCE.max, f32::min);
        if self.level_at(xz).is_some() { -distance_m } else { distance_m }
    }

    /// The tiles in which [`Self::level_at`] may differ, apart from changes to [`Self::surface`].
    pub fn level_changes(&self, other: &Self) -> Vec<UVec2> {
        if self.sea_level != other.sea_level || !self.ground.has_layout_of(&other.ground) {
            return self.tiles.rect().coords().collect();
        }
        self.tiles.changes(&other.tiles)
    }

    /// The same for [`Self::height_above`] and, if `with_coast`, for [`Self::shore_distance`].
    pub(super) fn rule_changes(&self, other: &Self, with_coast: bool) -> Vec<UVec2> {
        if self.has_any() != other.has_any() || !self.ground.has_layout_of(&other.ground) {
            return self.tiles.rect().coords().collect();
        }
        let mut tiles = self.level_changes(other);
        tiles.extend(self.inland_shores.changes(&other.inland_shores));
        if with_coast {
            tiles.extend(self.coast.changes(&other.coast));
        }
        tiles.sort_unstable_by_key(|tile| tile.to_array());
        tiles.dedup();
        tiles
    }

    fn nearest_inland_shore(&self, xz: Vec2) -> Option<(f32, f32)> {
        self.inland_shores.nearest(xz, Flooding { ground: &self.surface, level: &|sample| self.inland_level(sample) })
    }

    /// Over the same triangles as the ground.
    #[inline]
    fn inland_level_at(&self, xz: Vec2) -> f32 {
        let quad = self.ground.quad_at(xz);
        let east = self.inland_level(quad + UVec2::X);
        if east == NO_WATER {
            return NO_WATER;
        }
        let south = self.inland_level(quad + UVec2::Y);
        let within = (xz / self.ground.spacing_m() - quad.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let level = if within.x + within.y < 1.0 {
            let corner = self.inland_level(quad);
            corner + (east - corner) * within.x + (south - corner) * within.y
        } else {
            let corner = self.inland_level(quad + 1);
            corner + (south - corner) * (1.0 - within.x) + (east - corner) * (1.0 - within.y)
        };
        if level.is_finite() { level } else { NO_WATER }
    }
}

/// The highest of those whose water is at `xz`.
fn basin_at<'a>(basins: &'a [Arc<Basin>], ground: &Terrain, xz: Vec2) -> Option<&'a Arc<Basin>> {
    let height = ground.height_at(xz);
    let covering = basins.iter().filter(|basin| height < basin.level && basin.reaches(xz, ground));
    covering.max_by(|a, b| a.level.total_cmp(&b.level))
}
