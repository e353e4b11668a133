//! A river as it lies in the ground, among the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::confluence::LevelChanges;
use super::profile::{RIM_SAMPLES, RiverProfile, RiverStation};
use crate::world::derived::stale::StaleTiles;
use crate::world::random::smoothstep;
use crate::world::{GridRect, RiverId, RiverSettings, TILE, Terrain};

/// A bank is this many times as wide as it is high, until it is as wide as a cut may make it.
const BANK_RUN_PER_RISE: f32 = 2.4;
const WIDEST_CUT_SAMPLES: f32 = 40.0;
/// As in Manning's formula, speed grows with the root of the gradient. These are metres per second.
const POOL_SPEED: f32 = 0.45;
const SPEED_PER_ROOT_GRADIENT: f32 = 5.0;
pub const MAX_SPEED: f32 = 6.0;
/// Water begins to break at the first gradient, and is all white at the second.
const FOAM_GRADIENTS: [f32; 2] = [0.04, 0.7];
/// Foam and speed die away over this many widths below a fall, and within still water.
const CALMING_WIDTHS: f32 = 1.5;

#[derive(Debug)]
pub struct RiverCourse {
    pub river: RiverId,
    /// From its source to its mouth. There are none if it is wholly off the terrain.
    pub stations: Vec<RiverStation>,
    pub(super) profile: Arc<RiverProfile>,
    pub(super) changes: LevelChanges,
    /// For each terrain tile that the river affects, the stations at which its stretches there start.
    stretches: BTreeMap<[u32; 2], Vec<usize>>,
}

impl RiverCourse {
    pub(super) fn new(river: RiverId, profile: Arc<RiverProfile>, changes: LevelChanges, ground: &Terrain) -> Self {
        let mut stations = profile.stations.clone();
        for (index, (station, site)) in stations.iter_mut().zip(&profile.sites).enumerate() {
            station.level = changes.level(&profile, index);
            let cut_m = (site.crest - station.level).max(0.0);
            let for_cut_m = (cut_m * BANK_RUN_PER_RISE).min(WIDEST_CUT_SAMPLES * ground.spacing_m());
            station.bank = for_cut_m.max(profile.settings.bank).max(RIM_SAMPLES * ground.spacing_m());
        }
        set_currents(&mut stations, &profile);
        let mut course = Self { river, stations, profile, changes, stretches: BTreeMap::new() };
        for stretch in 0..course.stations.len().saturating_sub(1) {
            for tile in course.samples_near(stretch, ground).coarsened(TILE).coords() {
                course.stretches.entry(tile.into()).or_default().push(stretch);
            }
        }
        course
    }

    pub fn settings(&self) -> &RiverSettings {
        &self.profile.settings
    }

    /// How far outside the water's edge `xz` is, unless that is over `within_m`. It is negative in the river.
    pub fn distance_within(&self, xz: Vec2, within_m: f32) -> Option<f32> {
        self.profile.nearest(xz, within_m).map(|(_, outside_m)| outside_m)
    }

    /// How far beyond the water's edge a stretch has any effect.
    pub(super) fn reach_m(&self, stretch: usize, ground: &Terrain) -> f32 {
        let bank_m = self.stations[stretch].bank.max(self.stations[stretch + 1].bank);
        bank_m.max(self.settings().clearance) + 2.0 * RIM_SAMPLES * ground.spacing_m()
    }

    pub(super) fn samples_near(&self, stretch: usize, ground: &Terrain) -> GridRect {
        let [from, to] = [stretch, stretch + 1].map(|index| &self.stations[index]);
        let reach_m = from.half_width.max(to.half_width) + self.reach_m(stretch, ground);
        let [min, max] = [from.xz.min(to.xz) - reach_m, from.xz.max(to.xz) + reach_m];
        GridRect::covering(min, max, ground.spacing_m(), ground.samples())
    }

    pub(super) fn stretches_in(&self, tile: UVec2) -> &[usize] {
        self.stretches.get(&tile.to_array()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn touches(&self, stale: &StaleTiles) -> bool {
        self.stretches.keys().any(|&tile| stale.contains(tile.into()))
    }

    /// Adds the tiles in which the two do not have the very same stretches.
    pub(super) fn add_apart_from(&self, other: Option<&Self>, stale: &mut StaleTiles) {
        fn shape(course: &RiverCourse, tile: UVec2) -> impl Iterator<Item = &[RiverStation]> {
            course.stretches_in(tile).iter().map(|&index| &course.stations[index..index + 2])
        }
        let ours = self.settings();
        let alike = other
            .filter(|other| other.settings().ground == ours.ground && other.settings().clearance == ours.clearance);
        for tile in self.stretches.keys().copied().map(UVec2::from) {
            if alike.is_none_or(|other| !shape(self, tile).eq(shape(other, tile))) {
                stale.add_tile(tile);
            }
        }
    }
}

fn set_currents(stations: &mut [RiverStation], profile: &RiverProfile) {
    let last = stations.len().saturating_sub(1);
    let calming = |stations: &[RiverStation], index: usize, from: usize| {
        stations[index].xz.distance(stations[from].xz) / (CALMING_WIDTHS * 2.0 * stations[index].half_width)
    };
    let gradient_at = |stations: &[RiverStation], index: usize| {
        let [above, below] = [index.saturating_sub(1), (index + 1).min(last)].map(|near| &stations[near]);
        ((above.level - below.level) / above.xz.distance(below.xz).max(f32::EPSILON)).max(0.0)
    };
    // The share of its speed that a river keeps: all on land, and less the further it is out in still water.
    let mut vigour: Vec<f32> = profile.sites.iter().map(|site| f32::from(site.still_level.is_none())).collect();
    let downstream = (1..=last).map(|index| (index, index - 1));
    for (index, from) in downstream.chain((0..last).rev().map(|index| (index, index + 1))) {
        vigour[index] = vigour[index].max(vigour[from] - calming(stations, index, from));
    }
    let mut foam = 0.0_f32;
    let mut rush = 0.0_f32;
    for index in 0..stations.len() {
        let gradient = gradient_at(stations, index);
        let calmed = calming(stations, index, index.saturating_sub(1));
        let breaking = (gradient - FOAM_GRADIENTS[0]) / (FOAM_GRADIENTS[1] - FOAM_GRADIENTS[0]);
        foam = (foam - calmed).max(breaking.clamp(0.0, 1.0).sqrt());
        rush = (rush - calmed * SPEED_PER_ROOT_GRADIENT / 2.0).max(gradient.min(1.0).sqrt() * SPEED_PER_ROOT_GRADIENT);
        stations[index].foam = foam;
        stations[index].speed = (POOL_SPEED + rush).min(MAX_SPEED) * smoothstep(vigour[index]);
    }
}
