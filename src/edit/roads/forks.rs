//! Roads that end on another stay on it when it moves.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;

use crate::world::limits::Invalid;
use crate::world::{Road, RoadAlignment, RoadId, RoadSettings, RoadSite, World, by_id, by_id_mut};

/// An end that is no further than this from where it was on its road is left alone.
const LEAST_MOVE_M: f32 = 0.01;
/// Roads that end on each other could push each other round for ever.
const MAX_MOVES: u32 = 4;

/// Replaces the road that has its id, and brings along the ends of those that fork from it, and from those in turn.
pub fn set_with_forks(world: &mut World, road: &Road) -> Result<(), Invalid> {
    road.settings.check()?;
    let old = std::mem::replace(by_id_mut(&mut world.roads, road.id)?, road.clone());
    let is_reshaped = shape_of(&old.settings) != shape_of(&road.settings);
    let mut queue: VecDeque<RoadId> = is_reshaped.then_some(road.id).into_iter().collect();
    let mut moves: BTreeMap<RoadId, u32> = BTreeMap::from([(road.id, MAX_MOVES)]);
    while let Some(id) = queue.pop_front() {
        let Some(old) = world.road_effects.course(id).cloned() else { continue };
        let mut new = None;
        for branch in old.junctions.iter().map(|junction| &junction.other) {
            for (point, xz) in ends_of(&branch.settings).filter(|&(_, xz)| old.covers(xz)) {
                let settings = Arc::clone(&by_id(&world.roads, id)?.settings);
                let new = new.get_or_insert_with(|| RoadAlignment::new(id, &settings, RoadSite::of(&world.waters)));
                let Some(place) = place_on(new, &old.alignment, xz) else { continue };
                let branch = by_id_mut(&mut world.roads, branch.id)?;
                let count = moves.entry(branch.id).or_default();
                if *count < MAX_MOVES && branch.settings.points[point].distance(place) > LEAST_MOVE_M {
                    *count += 1;
                    Arc::make_mut(&mut branch.settings).points[point] = place;
                    queue.push_back(branch.id);
                }
            }
        }
    }
    Ok(())
}

/// A road moved as a whole, but for ends that fork from another road, which stay on it unless it `detaches`.
pub fn moved_road(world: &World, road: &Road, shift: Vec2, detaches: bool) -> Road {
    let junctions = world.road_effects.course(road.id).into_iter().flat_map(|course| &course.junctions);
    let is_fork = |xz: Vec2| {
        junctions.clone().any(|junction| {
            let mut their_ends = ends_of(&junction.other.settings);
            junction.other.is_within(xz, 0.0)
                && their_ends.all(|(_, end)| end.distance(xz) > junction.other.widest_half_m())
        })
    };
    let mut settings = RoadSettings::clone(&road.settings);
    for point in &mut settings.points {
        *point += shift;
    }
    for (point, xz) in ends_of(&road.settings).filter(|&(_, xz)| !detaches && is_fork(xz)) {
        settings.points[point] = xz;
    }
    Road { settings: Arc::new(settings), ..road.clone() }
}

/// The middle, or a near end, of the road other than `own` whose edge is within `reach_m` of `xz`.
pub fn snapped_to_road(world: &World, xz: Vec2, reach_m: f32, own: Option<RoadId>) -> Option<(RoadId, Vec2)> {
    let near = world.road_effects.courses_around(xz - reach_m, xz + reach_m).map(|course| &course.alignment);
    let snap = |road: &Arc<RoadAlignment>| {
        let (place, distance_m) = road.nearest(xz, road.widest_half_m() + reach_m)?;
        let middle = road.xz(place);
        let end = ends_of(&road.settings).find(|(_, end)| end.distance(middle) < road.half_width_m(place));
        Some((distance_m, road.id, end.map_or(middle, |(_, end)| end)))
    };
    let snaps = near.filter(|road| Some(road.id) != own && road.is_within(xz, reach_m)).filter_map(snap);
    snaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id, xz)| (id, xz))
}

fn shape_of(settings: &RoadSettings) -> (&[Vec2], f32, bool, f32, &[Option<f32>]) {
    (&settings.points, settings.curvature, settings.closed, settings.width, &settings.widths)
}

fn ends_of(settings: &RoadSettings) -> impl Iterator<Item = (usize, Vec2)> + use<> {
    let last = settings.points.len().checked_sub(1).filter(|&last| last > 0 && !settings.is_loop());
    last.map(|last| [0, last].map(|point| (point, settings.points[point]))).into_iter().flatten()
}

/// Where on `new` something belongs that was at `xz` on `old`: there still if the road is, and otherwise as far
/// between the points that the two have in common.
fn place_on(new: &RoadAlignment, old: &RoadAlignment, xz: Vec2) -> Option<Vec2> {
    let (was, off_middle_m) = old.nearest(xz, old.widest_half_m())?;
    new.stations.first()?;
    if new.is_within(xz, 0.0) && new.nearest(xz, off_middle_m + LEAST_MOVE_M).is_some() {
        return Some(xz);
    }
    let parameter = was.blend(|station| old.stations[station].parameter);
    let [old_points, new_points] = [old, new].map(|road| road.settings.points.as_slice());
    let at_parameter = |road: &RoadAlignment, parameter: f32| road.place_where(parameter, |station| station.parameter);
    if old_points.len() == new_points.len() {
        return Some(new.xz(at_parameter(new, parameter)));
    }
    let before = old_points.iter().zip(new_points).take_while(|(old, new)| old == new).count();
    let rest = old_points[before..].iter().rev().zip(new_points[before..].iter().rev());
    let after = rest.take_while(|(old, new)| old == new).count();
    let changed_m = |road: &RoadAlignment| {
        let ends = [before.saturating_sub(1), road.settings.points.len() - after];
        ends.map(|point| road.along_m(at_parameter(road, point as f32)))
    };
    let [old_from_m, old_to_m] = changed_m(old);
    let [new_from_m, new_to_m] = changed_m(new);
    let along_m = old.along_m(was);
    let place = if after > 0 && along_m >= old_to_m {
        at_parameter(new, parameter + new_points.len() as f32 - old_points.len() as f32)
    } else if along_m <= old_from_m {
        at_parameter(new, parameter)
    } else {
        let share = (along_m - old_from_m) / (old_to_m - old_from_m).max(f32::MIN_POSITIVE);
        new.place_at(new_from_m + (new_to_m - new_from_m) * share.min(1.0))
    };
    Some(new.xz(place))
}
