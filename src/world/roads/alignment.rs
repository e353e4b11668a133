//! A road as it would lie if it met no other: its stations, their widths and their heights.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{FloatExt, Vec2};

use super::RoadSettings;
use super::bridging::{Bridges, FREEBOARD_M, Headroom, RoadSite, bridged_stations, runs_where, without_ravines};
use super::profile::{HeightPins, Profile};
use super::reach::RoadReach;
use crate::world::RoadId;
use crate::world::polyline::{Polyline, distance_to_segment};
use crate::world::random::smoothstep;

/// How far a road's straight stretches may stray from its spline, as a share of its width.
const MAX_STRAY_WIDTHS: f32 = 0.05;
/// The share of a stretch below which it is not halved again.
const SHORTEST_PIECE: f32 = 1.0 / 128.0;
/// A road's heights are the ground's, averaged over this many widths each way.
const SMOOTHING_WIDTHS: f32 = 3.0;
/// A road is level this many spacings past its edge, so that the edge is level too.
const SHOULDER_SPACINGS: f32 = 0.7;
/// A deck that is less than this too low is only rounded.
const SAG_M: f32 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Station {
    pub xz: Vec2,
    /// On the map, from the road's start.
    pub along_m: f32,
    /// The number of the point before it, and the share of the way to the next.
    pub parameter: f32,
    pub half_width_m: f32,
    pub(super) ground: f32,
    /// The least height of a deck over the water here; minus infinity where it is dry.
    pub(super) floor: f32,
}

/// A place on a road's middle line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoadPlace {
    pub stretch: usize,
    pub share: f32,
}

impl RoadPlace {
    /// What is here, given what is at each station.
    pub fn blend(self, at_station: impl Fn(usize) -> f32) -> f32 {
        at_station(self.stretch).lerp(at_station(self.stretch + 1), self.share)
    }
}

#[derive(Debug)]
pub struct RoadAlignment {
    pub id: RoadId,
    pub settings: Arc<RoadSettings>,
    /// None, or at least two. A loop's last is its first.
    pub stations: Vec<Station>,
    pub(in crate::world) line: Polyline,
    pub(in crate::world) reach: RoadReach,
    pub(super) heights: Vec<f32>,
    pub(super) bridges: Vec<RangeInclusive<usize>>,
    /// The lowest and highest that each station can be, given the water and the points that have heights.
    pub(super) room: Vec<[f32; 2]>,
    pub(super) spacing_m: f32,
    widest_half_m: f32,
}

impl RoadAlignment {
    pub fn new(id: RoadId, settings: &Arc<RoadSettings>, site: RoadSite) -> Self {
        let (stations, heights) = graded_stations(settings, site);
        let line: Vec<Vec2> = stations.iter().map(|station| station.xz).collect();
        let spacing_m = site.ground.spacing_m();
        let widest_half_m = stations.iter().map(|station| station.half_width_m).fold(0.0, f32::max);
        let level_m = widest_half_m + spacing_m * SHOULDER_SPACINGS;
        let reach_m = level_m + settings.fade_off.max(settings.clearance) + 2.0 * spacing_m;
        let mut alignment = Self {
            id,
            settings: Arc::clone(settings),
            reach: RoadReach::of(&line, settings.station_step_m(site.ground), reach_m, site.ground),
            line: Polyline::new(line),
            stations,
            heights,
            bridges: Vec::new(),
            room: Vec::new(),
            spacing_m,
            widest_half_m,
        };
        if !alignment.stations.is_empty() {
            alignment.meet_own_heights();
        }
        alignment
    }

    /// Whether the two are the same in all but identity.
    pub(in crate::world) fn is_like(&self, other: &Self) -> bool {
        (&self.settings, &self.stations, &self.heights) == (&other.settings, &other.stations, &other.heights)
    }

    pub fn length_m(&self) -> f32 {
        self.stations.last().map_or(0.0, |station| station.along_m)
    }

    pub fn widest_half_m(&self) -> f32 {
        self.widest_half_m
    }

    /// How far past its edge the road is level.
    pub fn shoulder_m(&self) -> f32 {
        self.spacing_m * SHOULDER_SPACINGS
    }

    /// The place on it that is nearest to `xz`, and how far away that is, if less than `limit_m`.
    pub fn nearest(&self, xz: Vec2, limit_m: f32) -> Option<(RoadPlace, f32)> {
        self.line.nearest(xz, limit_m).map(|(stretch, share, distance_m)| (RoadPlace { stretch, share }, distance_m))
    }

    /// Whether `xz` is on the road, or nearer than `margin_m` to its edge.
    #[inline]
    pub fn is_within(&self, xz: Vec2, margin_m: f32) -> bool {
        if self.settings.widths.is_empty() {
            return self.line.is_near(xz, self.widest_half_m + margin_m);
        }
        self.line.is_near_where(xz, self.widest_half_m + margin_m, |stretch, share| {
            self.half_width_m(RoadPlace { stretch, share }) + margin_m
        })
    }

    /// The place this far from the start: round again on a loop, and otherwise no further than the ends.
    pub fn place_at(&self, along_m: f32) -> RoadPlace {
        let is_past_seam = self.settings.is_loop() && self.length_m() > 0.0;
        let along_m = if is_past_seam { along_m.rem_euclid(self.length_m()) } else { along_m };
        self.place_where(along_m, |station| station.along_m)
    }

    /// The place at which something that grows along the road has a `value`.
    pub fn place_where(&self, value: f32, of: fn(&Station) -> f32) -> RoadPlace {
        let after = self.stations.partition_point(|station| of(station) <= value).clamp(1, self.stations.len() - 1);
        let [from, to] = [after - 1, after].map(|station| of(&self.stations[station]));
        RoadPlace { stretch: after - 1, share: ((value - from) / (to - from).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0) }
    }

    pub fn xz(&self, place: RoadPlace) -> Vec2 {
        self.stations[place.stretch].xz.lerp(self.stations[place.stretch + 1].xz, place.share)
    }

    pub fn along_m(&self, place: RoadPlace) -> f32 {
        place.blend(|station| self.stations[station].along_m)
    }

    pub fn half_width_m(&self, place: RoadPlace) -> f32 {
        place.blend(|station| self.stations[station].half_width_m)
    }

    /// The way that it runs, which turns smoothly from stretch to stretch.
    pub fn heading(&self, place: RoadPlace) -> Vec2 {
        let last = self.stations.len() - 1;
        let at_station = |index: usize| {
            let at_seam = self.settings.is_loop() && (index == 0 || index == last);
            let [before, after] = if at_seam { [last - 1, 1] } else { [index.saturating_sub(1), last.min(index + 1)] };
            (self.stations[after].xz - self.stations[before].xz).normalize_or(Vec2::X)
        };
        at_station(place.stretch).lerp(at_station(place.stretch + 1), place.share).normalize_or(Vec2::X)
    }

    /// The station with a number that may count on past a loop's seam, either way, and how far along that is.
    pub(in crate::world) fn unrolled(&self, number: isize) -> (usize, f32) {
        let stretches = self.stations.len() as isize - 1;
        let laps = if self.settings.is_loop() { number.div_euclid(stretches) } else { 0 };
        let station = (number - laps * stretches) as usize;
        (station, self.stations[station].along_m + laps as f32 * self.length_m())
    }

    /// Its heights, once they are eased to those of its own points and to `pins`, which go before those. A deck
    /// keeps its height over the water, however steep that makes the way to it.
    pub(super) fn heights_through(&self, pins: HeightPins) -> Vec<f32> {
        if pins.is_empty() {
            return self.heights.clone();
        }
        let mut all = self.point_pins();
        all.extend(pins);
        let heights = self.pinned(&all);
        let decks = self.stations.iter().zip(&self.heights).map(|(station, &alone)| station.floor.min(alone));
        let sunk: HeightPins =
            decks.enumerate().filter(|(at, deck)| heights[*at] < deck - SAG_M && !all.contains_key(at)).collect();
        if sunk.is_empty() {
            return heights;
        }
        all.extend(sunk);
        self.pinned(&all)
    }

    /// The stations of its bridges, if it has these heights.
    pub(super) fn bridges_at(&self, heights: &[f32]) -> Vec<RangeInclusive<usize>> {
        let spans_ravines = self.settings.bridges == Bridges::All;
        let headroom = |(station, &height): (&Station, &f32)| Headroom {
            along_m: station.along_m,
            above_ground_m: height - station.ground,
            needs_bridge: station.floor.is_finite() && height > station.floor - FREEBOARD_M
                || spans_ravines && height - station.ground > self.settings.max_fill,
        };
        bridged_stations(&self.stations.iter().zip(heights).map(headroom).collect::<Vec<_>>(), self.abutment_m())
    }

    /// How far a bridge reaches onto the embankment. On a coarse grid, the ground takes longer to rise to it.
    pub(super) fn abutment_m(&self) -> f32 {
        1.0 + 1.5 * self.spacing_m
    }

    fn profile(&self) -> Profile {
        profile_of(&self.settings, &self.stations.iter().map(|station| station.xz).collect::<Vec<_>>())
    }

    fn pinned(&self, pins: &HeightPins) -> Vec<f32> {
        let floors: Vec<f32> = self.stations.iter().map(|station| station.floor).collect();
        self.profile().pinned(&self.heights, pins, &floors, SMOOTHING_WIDTHS * self.settings.width)
    }

    fn station_of_point(&self, point: usize) -> usize {
        self.stations.partition_point(|station| station.parameter < point as f32).min(self.stations.len() - 1)
    }

    fn point_pins(&self) -> HeightPins {
        let heights = self.settings.heights.iter().enumerate();
        heights.filter_map(|(point, &height)| Some((self.station_of_point(point), height?))).collect()
    }

    /// Lifts it over water, takes it through its points' own heights, and runs it straight between two of those.
    fn meet_own_heights(&mut self) {
        let stations = &self.stations;
        let count = stations.len() - usize::from(self.settings.is_loop());
        let wet = runs_where(count, |station| stations[station].floor.is_finite());
        let too_low = wet.into_iter().filter(|run| run.clone().any(|at| self.heights[at] < stations[at].floor));
        let decks: HeightPins = too_low.flatten().map(|at| (at, self.heights[at].max(stations[at].floor))).collect();
        self.heights = self.pinned(&decks);

        let mut pins = self.point_pins();
        let profile = self.profile();
        let floors = profile.built_up(stations.iter().map(|station| station.floor));
        let room = profile.room(&pins).into_iter().zip(floors);
        self.room = room.map(|([low, high], floor)| [low.max(floor).min(high), high]).collect();
        let points = self.settings.heights.len();
        for point in 0..if self.settings.is_loop() { points } else { points.saturating_sub(1) } {
            let ends = self.settings.own_height(point).zip(self.settings.own_height((point + 1) % points));
            let Some((from, to)) = ends else { continue };
            let [first, last] = [point, point + 1].map(|point| self.station_of_point(point));
            let length_m = (stations[last].along_m - stations[first].along_m).max(f32::MIN_POSITIVE);
            let share = |at: usize| (stations[at].along_m - stations[first].along_m) / length_m;
            pins.extend((first + 1..last).map(|at| (at, from.lerp(to, share(at)))));
        }
        self.heights = self.pinned(&pins);
        self.bridges = self.bridges_at(&self.heights);
    }
}

fn profile_of(settings: &RoadSettings, line: &[Vec2]) -> Profile {
    let runs_m = line.windows(2).map(|ends| ends[0].distance(ends[1])).collect();
    Profile { runs_m, is_loop: settings.is_loop(), gradient: settings.gradient() }
}

fn half_width_at(settings: &RoadSettings, span: usize, t: f32) -> f32 {
    let width = |point: usize| settings.own_width(point % settings.points.len()).unwrap_or(settings.width);
    width(span).lerp(width(span + 1), smoothstep(t)) / 2.0
}

/// Stations at even steps, and more wherever a straight stretch would stray from the spline, with heights that are
/// smooth and keep to the slope.
fn graded_stations(settings: &RoadSettings, site: RoadSite) -> (Vec<Station>, Vec<f32>) {
    let step_m = settings.station_step_m(site.ground);
    let spline = settings.spline();
    let steps = spline.steps(step_m);
    let line: Vec<Vec2> = steps.iter().map(|&(span, t)| spline.at(span, t)).collect();
    let half_widths_m: Vec<f32> = steps.iter().map(|&(span, t)| half_width_at(settings, span, t)).collect();
    let ground = settings.ground_heights(site.ground, line.iter().copied());
    let floors = site.floors(&line, &half_widths_m, settings.bridges);
    let profile = profile_of(settings, &line);
    let max_fill_m = if settings.bridges == Bridges::All { settings.max_fill } else { f32::INFINITY };
    let followed = without_ravines(&profile, &ground, &floors, max_fill_m);
    let graded =
        profile.kept_to_slope(&profile.smoothed(&followed, (SMOOTHING_WIDTHS * settings.width / step_m) as isize));

    let mut stations: Vec<Station> = Vec::with_capacity(steps.len());
    let mut heights = Vec::with_capacity(steps.len());
    for (stretch, ends) in steps.windows(2).enumerate() {
        let (span, first_t) = ends[0];
        let last_t = if ends[1].0 == span { ends[1].1 } else { 1.0 };
        let t_at = |share: f32| if share == 1.0 { last_t } else { first_t + (last_t - first_t) * share };
        let mut shares = vec![0.0];
        let stray_m = 2.0 * half_widths_m[stretch] * MAX_STRAY_WIDTHS;
        subdivide(&mut shares, [0.0, 1.0], stray_m, &|share| spline.at(span, t_at(share)));
        shares.extend((stretch + 2 == steps.len()).then_some(1.0));
        for share in shares {
            let xz = spline.at(span, t_at(share));
            let place = RoadPlace { stretch, share };
            let [before, after] = [floors[stretch], floors[stretch + 1]];
            stations.push(Station {
                xz,
                along_m: stations.last().map_or(0.0, |last| last.along_m + last.xz.distance(xz)),
                parameter: span as f32 + t_at(share),
                half_width_m: half_width_at(settings, span, t_at(share)),
                ground: place.blend(|at| ground[at]),
                floor: if share == 0.0 {
                    before
                } else if share == 1.0 {
                    after
                } else {
                    before.min(after)
                },
            });
            heights.push(place.blend(|at| graded[at]));
        }
    }
    (stations, heights)
}

/// Appends the shares needed between two of a stretch, halving it until each piece is straight enough.
fn subdivide(shares: &mut Vec<f32>, [from, to]: [f32; 2], stray_m: f32, xz_at: &impl Fn(f32) -> Vec2) {
    let start = xz_at(from);
    let end = xz_at(to);
    let strays = |share: f32| distance_to_segment(xz_at(from + (to - from) * share), start, end) > stray_m;
    if to - from > SHORTEST_PIECE && [0.25, 0.5, 0.75].into_iter().any(strays) {
        let middle = from.midpoint(to);
        subdivide(shares, [from, middle], stray_m, xz_at);
        shares.push(middle);
        subdivide(shares, [middle, to], stray_m, xz_at);
    }
}
