//! The heights of one river's water, from the ground and the still water along it. They only ever fall, and they stay
//! below the ground on both sides, so a river is cut into the land.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

use crate::world::polyline::{Polyline, project_onto_segment};
use crate::world::random::{smoothstep, value_noise};
use crate::world::{RiverSettings, Terrain};

/// How many samples beyond the water's edge the banks must hold it. It is more than a quad's diagonal.
pub const RIM_SAMPLES: f32 = 1.5;
const STATIONS_PER_WIDTH: f32 = 3.0;
const LEAST_STEP_SAMPLES: f32 = 0.75;
/// The banks stand this share of the depth above the water, within these metres.
const FREEBOARD_PER_DEPTH: f32 = 0.35;
const FREEBOARD_M: [f32; 2] = [0.1, 1.0];
/// Leaving still water, a river sinks to its freeboard over this many widths.
const OUTLET_WIDTHS: f32 = 3.0;
/// A river crosses a dip this far below the lake that it is bound for between raised banks, and so still gets there.
const MOST_LEVEE_M: f32 = 2.0;
/// The lip of each fall is rounded over this many stations each way.
const ROUNDING_STATIONS: usize = 3;

/// One cross-section of a river. Lengths are in metres.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RiverStation {
    pub xz: Vec2,
    /// The height of the water.
    pub level: f32,
    /// At least the terrain's spacing, which can hold nothing narrower.
    pub half_width: f32,
    pub depth: f32,
    /// How far from the water the banks meet the ground.
    pub bank: f32,
    /// Per second.
    pub speed: f32,
    /// From 0 to 1.
    pub foam: f32,
}

impl RiverStation {
    pub(super) fn freeboard(&self) -> f32 {
        (self.depth * FREEBOARD_PER_DEPTH).clamp(FREEBOARD_M[0], FREEBOARD_M[1])
    }
}

/// What lies across a river at one station.
#[derive(Debug, Clone, Copy)]
pub struct RiverSite {
    /// The highest that water can stand, and the highest ground.
    brim: f32,
    pub crest: f32,
    /// The level of the lake or sea that it is in.
    pub still_level: Option<f32>,
    /// The level of the next still water downstream, which it need never sink below.
    pub base_level: f32,
}

/// A river as it would be with no other rivers. Its stations have no banks, speeds or foam yet.
#[derive(Debug)]
pub struct RiverProfile {
    pub settings: Arc<RiverSettings>,
    pub stations: Vec<RiverStation>,
    pub sites: Vec<RiverSite>,
    pub line: Polyline,
    pub widest_half_m: f32,
    /// The corners of a box around its water.
    pub bounds: [Vec2; 2],
}

impl RiverProfile {
    /// `still_level` gives the level of the lake or sea over a place.
    pub fn new(
        settings: &Arc<RiverSettings>,
        ground: &Terrain,
        sea_level: Option<f32>,
        still_level: &dyn Fn(Vec2) -> Option<f32>,
    ) -> Self {
        let mut stations = lay_out(settings, ground);
        let mut sites: Vec<RiverSite> =
            (0..stations.len()).map(|index| survey(&stations, index, ground, still_level)).collect();
        for inflow in &settings.inflows {
            let distance = |&index: &usize| stations[index].xz.distance(inflow.xz());
            let nearest = (0..stations.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            if let Some(index) = nearest.filter(|index| distance(index) < stations[*index].half_width) {
                sites[index].brim = sites[index].brim.min(inflow.y + stations[index].freeboard());
            }
        }
        let mut base_level = sea_level.unwrap_or(f32::MIN);
        for site in sites.iter_mut().rev() {
            base_level = site.still_level.unwrap_or(base_level);
            site.base_level = base_level;
            if (base_level - MOST_LEVEE_M..base_level).contains(&site.brim) {
                site.brim = base_level;
            }
        }
        if !sink(&mut stations, &sites) {
            stations.clear();
            sites.clear();
        }
        let points: Vec<Vec2> = stations.iter().map(|station| station.xz).collect();
        let widest_half_m = stations.iter().map(|station| station.half_width).fold(0.0, f32::max);
        let min = points.iter().copied().fold(Vec2::MAX, Vec2::min) - widest_half_m;
        let max = points.iter().copied().fold(Vec2::MIN, Vec2::max) + widest_half_m;
        let line = Polyline::new(points);
        Self { settings: Arc::clone(settings), stations, sites, line, widest_half_m, bounds: [min, max] }
    }

    /// The station nearest to `xz` and how far outside the water's edge `xz` is, unless that is over `within_m`.
    pub fn nearest(&self, xz: Vec2, within_m: f32) -> Option<(usize, f32)> {
        let least = std::cell::Cell::new(None);
        self.line.visit_near(xz, self.widest_half_m + within_m, &|stretch| {
            let [from, to] = [stretch, stretch + 1].map(|index| &self.stations[index]);
            let share = project_onto_segment(xz, from.xz, to.xz);
            let half_width = from.half_width + (to.half_width - from.half_width) * share;
            let outside_m = from.xz.lerp(to.xz, share).distance(xz) - half_width;
            if outside_m < least.get().map_or(within_m, |(_, least_m)| least_m) {
                least.set(Some((stretch + usize::from(share > 0.5), outside_m)));
            }
        });
        least.get()
    }
}

fn lay_out(settings: &RiverSettings, ground: &Terrain) -> Vec<RiverStation> {
    let narrowest_m = settings.width.values().iter().copied().fold(f32::MAX, f32::min);
    let step_m = (narrowest_m / STATIONS_PER_WIDTH).max(ground.spacing_m() * LEAST_STEP_SAMPLES);
    let station = |(span, share): (usize, f32)| {
        let xz = settings.spline().at(span, share);
        let half_width = settings.width.between(span, share) / 2.0;
        let [from, to] = [span, span + 1].map(|point| settings.points[point]);
        let [left, right] =
            wander(xz, from, to, settings.width.at_point(span)).map(|side| side * settings.irregularity);
        RiverStation {
            xz: xz + (to - from).normalize_or_zero().perp() * half_width * (right - left) / 2.0,
            half_width: (half_width * (1.0 + (right + left) / 2.0)).max(ground.spacing_m()),
            depth: settings.depth.between(span, share),
            ..RiverStation::default()
        }
    };
    settings.spline().steps(step_m).into_iter().map(station).collect()
}

/// How far out each bank is at `xz`, from -1 to 1, on a span between two points. It is 0 at both, and it is measured
/// from them, so it goes with a river that is moved and stays the same on the spans that are not.
fn wander(xz: Vec2, from: Vec2, to: Vec2, width_m: f32) -> [f32; 2] {
    const BEND_WIDTHS: f32 = 1.3;
    const RAGGED_FREQUENCY: f32 = 2.3;
    const RAGGED_SHARE: f32 = 0.3;
    const CONTRAST: f32 = 3.6;
    let place = ((xz - from) + (to - from).perp()) / (BEND_WIDTHS * width_m);
    let taper = smoothstep(xz.distance(from).min(xz.distance(to)) / (width_m / 2.0));
    [1, 2].map(|seed| {
        let bends = value_noise(seed, place, u32::MAX);
        let ragged = value_noise(!seed, place * RAGGED_FREQUENCY, u32::MAX);
        ((bends + (ragged - bends) * RAGGED_SHARE - 0.5) * CONTRAST).clamp(-1.0, 1.0) * taper
    })
}

fn survey(
    stations: &[RiverStation],
    index: usize,
    ground: &Terrain,
    still_level: &dyn Fn(Vec2) -> Option<f32>,
) -> RiverSite {
    let station = &stations[index];
    let mut site = RiverSite { brim: f32::INFINITY, crest: f32::MIN, still_level: None, base_level: f32::MIN };
    if !ground.contains(station.xz) {
        return site;
    }
    let last = stations.len() - 1;
    let direction = (stations[(index + 1).min(last)].xz - stations[index.saturating_sub(1)].xz).normalize_or(Vec2::X);
    let ahead = direction * (station.half_width + RIM_SAMPLES * ground.spacing_m());
    // Only the rims count: a gully between them makes the water deeper, and not lower.
    let ends = [(index == 0).then_some(-ahead), (index == last).then_some(ahead)];
    site.still_level = still_level(station.xz);
    for offset in [ahead.perp(), -ahead.perp()].into_iter().chain(ends.into_iter().flatten()) {
        let height = ground.height_at(station.xz + offset);
        site.brim = site.brim.min(still_level(station.xz + offset).unwrap_or(height));
        site.crest = site.crest.max(height);
    }
    // In a narrow valley the rims are far above the floor, which the water must not be.
    site.brim = site.still_level.unwrap_or(site.brim.min(ground.height_at(station.xz) + station.freeboard()));
    site
}

/// Gives each station its level. Returns whether any is on the terrain.
fn sink(stations: &mut [RiverStation], sites: &[RiverSite]) -> bool {
    let Some(mut lowest) = sites.iter().map(|site| site.brim).find(|brim| brim.is_finite()) else { return false };
    let falling = sites.iter().map(|site| {
        lowest = lowest.min(site.brim);
        lowest
    });
    let brims: Vec<f32> = falling.collect();

    let mut level = f32::MAX;
    let mut from_outlet_m = f32::MAX;
    let mut before = stations[0].xz;
    for (index, (station, site)) in stations.iter_mut().zip(sites).enumerate() {
        from_outlet_m = if site.still_level.is_some() { 0.0 } else { from_outlet_m + before.distance(station.xz) };
        before = station.xz;
        let freeboard_share = (from_outlet_m / (OUTLET_WIDTHS * 2.0 * station.half_width)).min(1.0);
        let reach = ROUNDING_STATIONS.min(index).min(brims.len() - 1 - index);
        let around = &brims[index - reach..=index + reach];
        let rounding = around.iter().map(|brim| brim - brims[index]).sum::<f32>() / around.len() as f32;
        let wanted = brims[index] + rounding.min(0.0) - station.freeboard() * freeboard_share;
        level = level.min(wanted.max(site.base_level.min(brims[index])));
        station.level = level;
    }
    true
}
