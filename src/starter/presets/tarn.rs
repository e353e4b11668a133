//! The valley's tarn, and the beck that runs from it, under the road, into the lake.

use std::sync::Arc;

use glam::Vec2;

use super::PresetBuilder;
use crate::edit::{AreaEdit, Edit, EditError, WaterEdit, usual_catchment_m2};
use crate::world::{Area, AreaSettings, Flatten, Lake, LakeSettings, River, RiverCourse, RiverSettings, World};

/// Streams are sought with this share of the usual catchment, so that they rise high up.
const CATCHMENT_SHARE: f32 = 0.3;
/// Fewer points leave no room for a tarn above the road.
const LEAST_POINTS: usize = 16;
const BECK_WIDTHS_M: [f32; 2] = [6.0, 10.0];
/// The corners of the tarn's shelf and of its bed, in radii.
const OUTLINE: [[f32; 2]; 8] =
    [[1.7, 0.3], [1.0, 0.9], [0.1, 0.6], [-0.9, 1.0], [-1.6, 0.2], [-1.0, -0.6], [0.0, -0.9], [0.9, -0.5]];
const TARN_RADIUS_M: f32 = 34.0;
const TARN_DEPTH_M: f32 = 5.0;
const SHALLOWS_M: f32 = 12.0;
const SHELF_M: f32 = 12.0;
const SHELF_FADE_M: f32 = 55.0;
const FREEBOARD_M: f32 = 0.6;

impl PresetBuilder<'_> {
    /// Does nothing to a valley in which no long stream crosses the road.
    pub(super) fn tarn_and_beck(&mut self) -> Result<(), EditError> {
        let Some(stream) = self.stream_under_road()? else { return Ok(()) };
        let ground = &self.world.terrain;
        let points = &stream.points;
        let fall_m = |&index: &usize| ground.height_at(points[index - 2]) - ground.height_at(points[index + 2]);
        let upper_reach = 2..points.len() / 4;
        let Some(gentlest) = upper_reach.min_by(|a, b| fall_m(a).total_cmp(&fall_m(b))) else { return Ok(()) };
        let at = points[gentlest];
        let shelf = ground.height_at(at);
        self.level_ground(at, TARN_RADIUS_M + SHELF_M, shelf, SHELF_FADE_M)?;
        self.level_ground(at, TARN_RADIUS_M - SHALLOWS_M, shelf - TARN_DEPTH_M, SHALLOWS_M)?;
        let tarn = LakeSettings { name: "Tarn".into(), at, level: shelf - FREEBOARD_M, held_by_edge: false };
        self.apply(WaterEdit::AddLake(Lake::new(tarn)))?;

        let mut beck = RiverSettings { name: "Beck".into(), ground: self.ground_named("Scree"), ..stream };
        beck.width = beck.width.map(|width_m| width_m.clamp(BECK_WIDTHS_M[0], BECK_WIDTHS_M[1]));
        for _ in 0..gentlest {
            beck.remove_point(0);
        }
        self.apply(WaterEdit::AddRiver(River::new(beck)))
    }

    /// The longest of those that cross the road once and end in the lake.
    fn stream_under_road(&self) -> Result<Option<RiverSettings>, EditError> {
        let mut bare = World::new(self.world.sculpted.clone());
        bare.environment.water.clone_from(&self.world.environment.water);
        bare.derive();
        let catchment_m2 = CATCHMENT_SHARE * usual_catchment_m2(&bare);
        let find = Edit::from(WaterEdit::FindRiversAndLakes { catchment_m2, ground: None });
        let found = match find.apply(&bare, self.progress) {
            Err(EditError::Invalid(_)) => return Ok(None),
            result => result?,
        };
        let roads = self.world.road_effects.courses();
        let is_fit = |course: &&Arc<RiverCourse>| {
            let is_on_road = |xz: Vec2| roads.iter().any(|road| road.covers(xz));
            let crossings = course.stations.windows(2).filter(|ends| !is_on_road(ends[0].xz) && is_on_road(ends[1].xz));
            let ends_in_lake = course.stations.last().is_some_and(|mouth| self.world.water_at(mouth.xz).is_some());
            ends_in_lake && crossings.count() == 1 && course.settings().points.len() >= LEAST_POINTS
        };
        let longest = found.waters.courses().iter().filter(is_fit).max_by_key(|course| course.settings().points.len());
        Ok(longest.map(|course| course.settings().clone()))
    }

    fn level_ground(&mut self, middle: Vec2, radius_m: f32, height: f32, fade: f32) -> Result<(), EditError> {
        let points = OUTLINE.map(|corner| middle + Vec2::from(corner) * radius_m).into();
        let flatten = Flatten::ToHeight(height);
        let settings =
            AreaSettings { name: "Tarn".into(), points, curvature: 0.5, fade, flatten, ..Default::default() };
        self.apply(AreaEdit::Add(Area::new(settings)))?;
        self.apply(AreaEdit::Bake { area: self.world.areas[self.world.areas.len() - 1].id })
    }
}
