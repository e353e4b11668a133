//! Keeps lakes and rivers as they were when the terrain as a whole changes. `world.waters` is still the old water.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3Swizzles};

use crate::world::{GridRect, Terrain, World, limits};

/// Passes each of their places through `moved`.
pub fn move_places(world: &mut World, moved: impl Fn(Vec2) -> Vec2) {
    for lake in &mut world.lakes {
        lake.settings.at = moved(lake.settings.at);
    }
    for river in &mut world.rivers {
        let settings = Arc::make_mut(&mut river.settings);
        for point in &mut settings.points {
            *point = moved(*point);
        }
        for inflow in &mut settings.inflows {
            *inflow = moved(inflow.xz()).extend(inflow.y).xzy();
        }
    }
}

/// Passes each of their heights through `rescaled`, which stretches differences by `scale`.
pub fn rescale(world: &mut World, rescaled: impl Fn(f32) -> f32, scale: f32) {
    for lake in &mut world.lakes {
        lake.settings.level = rescaled(lake.settings.level);
    }
    for river in &mut world.rivers {
        let settings = Arc::make_mut(&mut river.settings);
        settings.depth = settings.depth.map(|depth| limits::RIVER_DEPTH.clamp(depth * scale));
        for inflow in &mut settings.inflows {
            inflow.y = rescaled(inflow.y);
        }
    }
}

pub fn forget_inflows(world: &mut World) {
    for river in world.rivers.iter_mut().filter(|river| !river.settings.inflows.is_empty()) {
        Arc::make_mut(&mut river.settings).inflows.clear();
    }
}

/// After the edges have moved, and everything on the `old` terrain with them by `shift`. The water that is left stays
/// at its heights, although the ground that set them may be gone.
pub fn keep_levels(world: &mut World, old: &Terrain, shift: Vec2) {
    let terrain = &world.sculpted;
    let spacing_m = old.spacing_m();
    let first = (-shift / spacing_m).round();
    let kept = GridRect { min: first.as_uvec2(), max: (first + terrain.samples().as_vec2()).as_uvec2() };
    let inner = GridRect { min: (first + 1.0).as_uvec2(), max: kept.max.saturating_sub(UVec2::ONE) };
    let ground = world.grading.surface();
    for (lake, basin) in world.lakes.iter_mut().zip(world.waters.basins()) {
        let depth_order = |a: &UVec2, b: &UVec2| ground.sample(*a).total_cmp(&ground.sample(*b));
        let Some(deepest) = basin.wet_in(kept).min_by(depth_order) else { continue };
        if basin.wet_in(old.rect()).any(|sample| !inner.contains(sample)) {
            lake.settings.held_by_edge = true;
            lake.settings.at = deepest.as_vec2() * spacing_m + shift;
            lake.settings.level = basin.level;
        } else if !terrain.contains(lake.settings.at) {
            lake.settings.at = deepest.as_vec2() * spacing_m + shift;
        }
    }
    for (river, course) in world.rivers.iter_mut().zip(world.waters.courses()) {
        let is_kept = |xz: Vec2| terrain.contains(xz + shift);
        let entries = course.stations.windows(2).filter(|pair| old.contains(pair[0].xz) && !is_kept(pair[0].xz));
        let entries = entries.map(|pair| pair[1]).filter(|station| is_kept(station.xz));
        let inflows = &mut Arc::make_mut(&mut river.settings).inflows;
        inflows.retain(|inflow| terrain.contains(inflow.xz()));
        inflows.extend(entries.map(|station| (station.xz + shift).extend(station.level).xzy()));
    }
}
