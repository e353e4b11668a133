//! Where a road leaves the ground: over water, and over ravines.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::profile::Profile;
use crate::world::{NO_WATER, Terrain, Waters};

/// A deck is at least this far above the water.
pub const FREEBOARD_M: f32 = 1.8;
/// A bridge goes on until the road is no further than this above the ground.
const ABUTMENT_HEIGHT_M: f32 = 1.5;
/// Water is looked for this often along a road, and at most so many times in a stretch.
const SOUNDING_STEP_M: f32 = 0.5;
const MAX_SOUNDINGS: f32 = 16.0;

/// What a road bridges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bridges {
    None,
    /// Rivers and lakes.
    #[default]
    Inland,
    /// The sea too, and ravines.
    All,
}

/// What roads are laid over.
#[derive(Clone, Copy)]
pub struct RoadSite<'a> {
    pub ground: &'a Terrain,
    waters: &'a Waters,
}

impl<'a> RoadSite<'a> {
    pub fn of(waters: &'a Waters) -> Self {
        Self { ground: waters.surface(), waters }
    }

    /// The level of the water at `xz`, if it is of a kind that is bridged.
    pub fn water_at(&self, xz: Vec2, bridges: Bridges) -> Option<f32> {
        let may_be_wet = match bridges {
            Bridges::None => false,
            Bridges::Inland => self.waters.inland_level(self.ground.quad_at(xz) + UVec2::X) != NO_WATER,
            Bridges::All => self.waters.has_any(),
        };
        (may_be_wet && self.ground.contains(xz)).then(|| self.waters.level_at(xz)).flatten()
    }

    /// The level of the lake or river that a sample of this `height` is the shore of, or [`NO_WATER`]. A cutting must
    /// leave that much of the bank.
    pub fn held_level(&self, sample: UVec2, height: f32) -> f32 {
        Some(self.waters.inland_level(sample)).filter(|&level| level <= height).unwrap_or(NO_WATER)
    }

    /// For each place of a line, the least height of a deck over the water beside it; minus infinity if it is dry.
    pub(super) fn floors(&self, line: &[Vec2], half_widths_m: &[f32], bridges: Bridges) -> Vec<f32> {
        let mut floors = vec![f32::NEG_INFINITY; line.len()];
        for (stretch, ends) in line.windows(2).enumerate() {
            let (ahead, length_m) = (ends[1] - ends[0]).normalize_and_length();
            let to_edge = ahead.perp() * half_widths_m[stretch];
            let count = (length_m / SOUNDING_STEP_M).ceil().clamp(1.0, MAX_SOUNDINGS);
            let middles = (0..count as u32).map(|step| ends[0].lerp(ends[1], (step as f32 + 0.5) / count));
            let soundings = middles.flat_map(|xz| [xz - to_edge, xz, xz + to_edge]);
            if let Some(level) = soundings.filter_map(|xz| self.water_at(xz, bridges)).reduce(f32::max) {
                for floor in &mut floors[stretch..=stretch + 1] {
                    *floor = floor.max(level + FREEBOARD_M);
                }
            }
        }
        floors
    }
}

/// The ground with its hollows filled to the brim, where they are too steep to go down into and either hold water
/// or are deeper than `max_fill_m`. A road that follows this crosses them level.
pub fn without_ravines(profile: &Profile, ground: &[f32], floors: &[f32], max_fill_m: f32) -> Vec<f32> {
    let mut filled: Vec<f32> = ground.iter().zip(floors).map(|(height, &floor)| height.max(floor)).collect();
    let built = profile.built_up(filled.iter().copied());
    for steep in runs_where(ground.len(), |station| built[station] > ground[station]) {
        let first = steep.start().saturating_sub(1);
        let last = (steep.end() + 1).min(ground.len() - 1);
        let heights = &ground[first..=last];
        let runs_m = &profile.runs_m[first..last];
        let brim = held_from_both_sides(heights, runs_m, 0.0);
        let reachable = held_from_both_sides(heights, runs_m, profile.gradient);
        for hollow in runs_where(heights.len(), |at| brim[at] > heights[at]) {
            if hollow.clone().any(|at| floors[first + at].is_finite() || reachable[at] - heights[at] > max_fill_m) {
                for at in hollow {
                    filled[first + at] = filled[first + at].max(brim[at]);
                }
            }
        }
    }
    filled
}

/// How low a course gets that comes down from either end at no more than `gradient`, whichever gets lower.
fn held_from_both_sides(heights: &[f32], runs_m: &[f32], gradient: f32) -> Vec<f32> {
    let mut forwards = heights.to_vec();
    let mut backwards = heights.to_vec();
    for (stretch, run_m) in runs_m.iter().enumerate() {
        forwards[stretch + 1] = forwards[stretch + 1].max(forwards[stretch] - gradient * run_m);
    }
    for (stretch, run_m) in runs_m.iter().enumerate().rev() {
        backwards[stretch] = backwards[stretch].max(backwards[stretch + 1] - gradient * run_m);
    }
    forwards.into_iter().zip(backwards).map(|(forwards, backwards)| forwards.min(backwards)).collect()
}

/// What decides whether a station is on a bridge.
pub struct Headroom {
    pub along_m: f32,
    pub above_ground_m: f32,
    pub needs_bridge: bool,
}

/// The stations of each bridge, which reaches `margin_m` onto the embankment at each end.
pub fn bridged_stations(stations: &[Headroom], margin_m: f32) -> Vec<RangeInclusive<usize>> {
    let is_high = |at: usize| stations[at].needs_bridge || stations[at].above_ground_m > ABUTMENT_HEIGHT_M;
    let mut bridges: Vec<RangeInclusive<usize>> = Vec::new();
    for high in runs_where(stations.len(), is_high) {
        if !stations[high.clone()].iter().any(|station| station.needs_bridge) {
            continue;
        }
        let from_m = stations[*high.start()].along_m - margin_m;
        let to_m = stations[*high.end()].along_m + margin_m;
        let first = stations.partition_point(|station| station.along_m <= from_m).saturating_sub(1);
        let last = stations.partition_point(|station| station.along_m < to_m).min(stations.len() - 1);
        let touching = bridges.pop_if(|before| stations[*before.end()].along_m + margin_m >= stations[first].along_m);
        bridges.push(touching.map_or(first, |before| *before.start())..=last);
    }
    bridges
}

pub fn runs_where(count: usize, holds: impl Fn(usize) -> bool) -> Vec<RangeInclusive<usize>> {
    let held: Vec<usize> = (0..count).filter(|&index| holds(index)).collect();
    held.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
}
