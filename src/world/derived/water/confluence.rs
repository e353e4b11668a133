//! Where rivers meet, and the changes of level that bring them to one height there.

use std::sync::Arc;

use super::profile::RiverProfile;
use crate::world::Terrain;

/// The station at which each of two rivers meets the other.
pub type Confluence = [usize; 2];

/// How other rivers change one river's levels.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LevelChanges {
    /// Up to each of these stations, the water is at least this high.
    lifts: Vec<(usize, f32)>,
    /// From each of these stations on, it is at most this high.
    drops: Vec<(usize, f32)>,
}

impl LevelChanges {
    pub fn level(&self, profile: &RiverProfile, station: usize) -> f32 {
        let lifts = self.lifts.iter().filter(|lift| station <= lift.0).map(|lift| lift.1);
        let drops = self.drops.iter().filter(|drop| station >= drop.0).map(|drop| drop.1);
        drops.fold(lifts.fold(profile.stations[station].level, f32::max), f32::min)
    }
}

pub fn may_meet(one: &RiverProfile, other: &RiverProfile) -> bool {
    one.bounds[0].cmple(other.bounds[1]).all() && other.bounds[0].cmple(one.bounds[1]).all()
}

/// One for each stretch along which their waters touch.
pub fn confluences(one: &RiverProfile, other: &RiverProfile, ground: &Terrain) -> Vec<Confluence> {
    let touch = |(index, station): (usize, &super::RiverStation)| {
        let (nearest, outside_m) = other.nearest(station.xz, station.half_width)?;
        ground.contains(station.xz).then_some(([index, nearest], outside_m))
    };
    let touches: Vec<(Confluence, f32)> = one.stations.iter().enumerate().filter_map(touch).collect();
    let stretches = touches.chunk_by(|a, b| a.0[0] + 1 == b.0[0]);
    stretches.filter_map(|stretch| stretch.iter().min_by(|a, b| a.1.total_cmp(&b.1))).map(|touch| touch.0).collect()
}

/// The changes for each of `profiles`. Each of `meetings` has the numbers of two of them.
pub fn settle(profiles: &[Arc<RiverProfile>], meetings: &[([usize; 2], Confluence)]) -> Vec<LevelChanges> {
    let mut changes = vec![LevelChanges::default(); profiles.len()];
    let sides = || meetings.iter().flat_map(|&([a, b], [i, j])| [[(a, i), (b, j)], [(b, j), (a, i)]]);
    // A tributary gives up its freeboard sooner than pull a river below the lake that it is about to enter.
    for [(river, index), (other, other_index)] in sides() {
        let station = &profiles[river].stations[index];
        let base_level = profiles[other].sites[other_index].base_level.min(profiles[other].stations[other_index].level);
        if station.level < base_level && base_level <= station.level + station.freeboard() {
            changes[river].lifts.push((index, base_level));
        }
    }
    // Levels only fall, and only to ones that there are already, so this ends.
    let mut is_settled = false;
    while !is_settled {
        is_settled = true;
        for [(river, index), (other, other_index)] in sides() {
            let profile = &profiles[river];
            let ours = changes[river].level(profile, index);
            let level = changes[other].level(&profiles[other], other_index);
            if level < ours {
                // It is at that level from where it enters the other's water.
                let reach_m = profiles[other].stations[other_index].half_width;
                let is_inside = |&up: &usize| profile.stations[up].xz.distance(profile.stations[index].xz) <= reach_m;
                changes[river].drops.push(((0..index).rev().take_while(is_inside).last().unwrap_or(index), level));
                is_settled = false;
            }
        }
    }
    changes
}
