//! A frame has one planar reflection. This chooses the water that gets it.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::camera::View;
use crate::world::{GridRect, Ray, World};

/// The view is probed with this many rays across and down.
const PROBES: UVec2 = UVec2::new(12, 8);
/// Water within this height of the mirror shows its reflection well.
const NEAR_LEVEL_M: f32 = 0.5;
const STILL_VOTES: usize = 4;

/// The level that most of the water in view is at or near.
pub fn mirror_level_m(world: &World, view: &View) -> Option<f32> {
    let eye = view.camera.eye;
    let sea_level = world.environment.water.as_ref().map(|sea| sea.level);
    if !world.waters.has_inland() {
        return sea_level.filter(|&level| level < eye.y);
    }
    let level_seen = |probe: UVec2| {
        let offset: Vec2 = ((probe.as_vec2() + 0.5) / PROBES.as_vec2() * 2.0 - 1.0) * view.tan_half_fov;
        let direction = (view.camera.rotation() * Vec3::new(offset.x, offset.y, -1.0)).normalize();
        world.water_at(world.terrain.pick(Ray { origin: eye, direction })?.xz())
    };
    let probes = GridRect::from_size(PROBES).coords();
    let levels: Vec<f32> = probes.filter_map(level_seen).filter(|&level| level < eye.y).collect();
    // Its own level counts for more, so that a lake wins over the river that enters it.
    let support = |&level: &f32| -> usize {
        levels
            .iter()
            .map(|&other| usize::from((other - level).abs() < NEAR_LEVEL_M) + STILL_VOTES * usize::from(other == level))
            .sum()
    };
    levels.iter().copied().max_by_key(support).or(sea_level.filter(|&level| level < eye.y))
}
