//! The surface of a junction. Between each two of its arms, one half of the strip turns the corner, so that verges
//! and edge lines run round it and none crosses it.

use std::cmp::Reverse;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::alignment::RoadAlignment;
use super::centreline::{DECK_LIFT_M, RoadCentreline};
use super::drape::{Ribbons, ribbon_corner};
use super::junction::Junction;
use crate::world::{Picture, RoadId, Submesh, Terrain, Vertex, byte_of};

/// From the kerb to the middle of the road: the share of the way, and the texture's `u`, which stops short of a
/// line down its middle.
const ACROSS: [[f32; 2]; 4] = [[0.0, 0.0], [0.3, 0.15], [0.65, 0.3], [1.0, 0.42]];
/// The rows of corners round a kerb. An even number puts one at the junction's middle.
const KERB_STEPS: u8 = 16;
/// In the narrower road's half widths: how far a kerb's curve runs on from the corner, and then fades into the strip.
const KERB_LENGTH: f32 = 1.4;
const FADE_LENGTH: f32 = 1.0;
/// A little less than the kerb is sure to be covered.
const COVERED_LENGTH: f32 = 1.2;
/// In the two roads' half widths: how far out their edges may part.
pub const LONGEST_GORE: f32 = 8.0;
const GORE_STEPS: u8 = 128;
const FINE_COSINE: f32 = 0.1;
/// A cubic whose handles reach this share of the way to the corner is nearly a circle.
const HANDLE_SHARE: f32 = 0.6;

/// A road as it leaves a junction in one direction.
#[derive(Clone, Copy)]
struct Arm<'a> {
    road: &'a RoadAlignment,
    along_m: f32,
    /// 1 if it leaves the way that the road runs, and otherwise -1.
    sense: f32,
}

impl Arm<'_> {
    fn reversed(self) -> Self {
        Self { sense: -self.sense, ..self }
    }

    fn length_m(self) -> f32 {
        match self.road.length_m() {
            whole_m if self.road.settings.is_loop() => whole_m / 2.0,
            whole_m if self.sense > 0.0 => whole_m - self.along_m,
            _ => self.along_m,
        }
    }

    fn middle(self, out_m: f32) -> Vec2 {
        self.road.xz(self.road.place_at(self.along_m + self.sense * out_m))
    }

    fn heading(self, out_m: f32) -> Vec2 {
        self.road.heading(self.road.place_at(self.along_m + self.sense * out_m)) * self.sense
    }

    fn half_width_m(self, out_m: f32) -> f32 {
        self.road.half_width_m(self.road.place_at(self.along_m + self.sense * out_m))
    }

    /// `side` is 1 for the right, going out, and -1 for the left.
    fn edge(self, out_m: f32, side: f32) -> Vec2 {
        self.middle(out_m) + self.heading(out_m).perp() * side * self.half_width_m(out_m)
    }

    fn bearing(self) -> f32 {
        let ahead = self.middle(2.0 * self.half_width_m(0.0)) - self.middle(0.0);
        libm::atan2f(ahead.y, ahead.x)
    }

    /// How far out one of its edges comes clear of another arm's road. `None` if they run on together.
    fn parting_m(self, side: f32, other: Self) -> Option<f32> {
        let longest_m = (LONGEST_GORE * (self.half_width_m(0.0) + other.half_width_m(0.0))).min(self.length_m());
        let distances_m = (0..=GORE_STEPS).map(|step| longest_m * f32::from(step) / f32::from(GORE_STEPS));
        let is_clear = |out_m: &f32| !other.road.is_within(self.edge(*out_m, side), 0.0);
        // The edge of a wide road starts clear of a narrow one that leaves it at a fine angle, and is crossed later.
        let is_fine = self.heading(0.0).dot(other.heading(0.0)) > FINE_COSINE;
        let crossed_m = distances_m.clone().find(|out_m| is_fine && !is_clear(out_m)).unwrap_or(0.0);
        distances_m.filter(|&out_m| out_m >= crossed_m).find(is_clear)
    }
}

/// One row of an apron, from the kerb to the middle of the road.
struct ApronRow {
    kerb: Vec2,
    middle: Vec2,
    opacity: f32,
}

impl RoadCentreline {
    /// The distances along the road at which its strip starts and stops. Where it ends at a junction with a road that
    /// `has_strip`, that is just under the apron, so that its corners do not stick out.
    pub(super) fn strip_ends_m(&self, has_strip: impl Fn(RoadId) -> bool) -> [f32; 2] {
        let road = &*self.alignment;
        let paved = || self.junctions.iter().filter(|junction| has_strip(junction.other.id));
        let covered_m = |junction: &Junction, sense: f32| {
            let arm = Arm { road, along_m: junction.along_m, sense };
            let other = Arm { road: &junction.other, along_m: junction.other_along_m, sense };
            let widest_m = arm.half_width_m(0.0).max(other.half_width_m(0.0));
            let other_arms = [other, other.reversed()].iter().filter(|arm| arm.length_m() > widest_m).count();
            if arm.reversed().length_m() > widest_m || arm.length_m() <= widest_m || other_arms == 0 {
                return None;
            }
            let parting_m = arm.parting_m(1.0, other)?.min(arm.parting_m(-1.0, other)?);
            let kerb_m = COVERED_LENGTH * arm.half_width_m(0.0).min(other.half_width_m(0.0));
            Some(arm.reversed().length_m() + kerb_m + if other_arms == 2 { parting_m } else { 0.0 })
        };
        let [start_m, end_m] = [1.0, -1.0]
            .map(|sense| paved().filter_map(|junction| covered_m(junction, sense)).reduce(f32::min).unwrap_or(0.0));
        [start_m, road.length_m() - end_m]
    }

    /// The surfaces of the junctions at which this is the widest road that `has_strip`, or the oldest of those. They
    /// go over all strips, and fade into them by their vertices' alpha.
    pub(super) fn aprons(
        &self,
        surface: &Terrain,
        texture: &Arc<Picture>,
        has_strip: impl Fn(RoadId) -> bool,
    ) -> Option<Submesh> {
        let own = &*self.alignment;
        let rank = |road: &RoadAlignment| (road.settings.width.to_bits(), Reverse(road.id));
        let mut junctions: Vec<&Junction> =
            self.junctions.iter().filter(|junction| has_strip(junction.other.id)).collect();
        junctions.sort_by(|a, b| a.along_m.total_cmp(&b.along_m));
        let mut ribbons = Ribbons::default();
        for group in junctions.chunk_by(|a, b| b.along_m - a.along_m < own.half_width_m(own.place_at(a.along_m))) {
            if group.iter().any(|junction| rank(&junction.other) > rank(own)) {
                continue;
            }
            let others = group.iter().map(|junction| (&*junction.other, junction.other_along_m));
            let arms = arms_of([(own, group[0].along_m)].into_iter().chain(others));
            let deck = self.deck_height(own.place_at(group[0].along_m)).map(|_| group[0].height() + DECK_LIFT_M);
            let through = arms
                .iter()
                .find(|arm| arms.iter().any(|other| other.road.id == arm.road.id && other.sense != arm.sense));
            let Some(centre) = through.or(arms.first()).map(|arm| arm.middle(0.0)) else { continue };
            for (index, &arm) in arms.iter().enumerate() {
                let next = arms[(index + 1) % arms.len()];
                if let Some(rows) = (arm.road.id != next.road.id).then(|| corner_rows([arm, next], centre)).flatten() {
                    ribbons.add(&textured(&rows, surface, deck, self.repeat_m(texture)), surface);
                }
            }
        }
        ribbons.draped(surface, texture)
    }
}

/// In their order round the junction. A stub that does not get clear of it is no arm.
fn arms_of<'a>(roads: impl Iterator<Item = (&'a RoadAlignment, f32)>) -> Vec<Arm<'a>> {
    let mut arms: Vec<Arm> =
        roads.flat_map(|(road, along_m)| [1.0, -1.0].map(|sense| Arm { road, along_m, sense })).collect();
    let widest_m = arms.iter().map(|arm| arm.half_width_m(0.0)).fold(0.0, f32::max);
    arms.retain(|arm| arm.length_m() > widest_m);
    arms.sort_by(|a, b| a.bearing().total_cmp(&b.bearing()));
    arms
}

/// In along the right of the first arm, and out along the left of the second.
fn corner_rows(arms: [Arm; 2], centre: Vec2) -> Option<Vec<ApronRow>> {
    const SIDES: [f32; 2] = [1.0, -1.0];
    let narrowest_m = arms[0].half_width_m(0.0).min(arms[1].half_width_m(0.0));
    let angle = (arms[1].bearing() - arms[0].bearing()).rem_euclid(TAU);
    // Round the outside of a bend, the edges would meet this far behind the junction.
    let behind_m = narrowest_m * libm::tanf((angle - PI).clamp(0.0, 0.7 * PI) / 2.0);
    let parting_m =
        |end: usize| if angle < PI { arms[end].parting_m(SIDES[end], arms[1 - end]) } else { Some(-behind_m) };
    let partings_m = [parting_m(0)?, parting_m(1)?];
    let mouths_m = [0, 1].map(|end| (partings_m[end].max(0.0) + KERB_LENGTH * narrowest_m).min(arms[end].length_m()));
    let [start, finish] = [0, 1].map(|end| arms[end].edge(mouths_m[end], SIDES[end]));
    let handle = |end: usize| arms[end].heading(mouths_m[end]) * HANDLE_SHARE * (partings_m[end] - mouths_m[end]);

    let faded = |end: usize| {
        let out_m = (mouths_m[end] + FADE_LENGTH * narrowest_m).min(arms[end].length_m());
        ApronRow { kerb: arms[end].edge(out_m, SIDES[end]), middle: arms[end].middle(out_m), opacity: 0.0 }
    };
    let turning = |step: u8| {
        let t = f32::from(step) / f32::from(KERB_STEPS);
        let controls = [start, start + handle(0), finish + handle(1), finish];
        let [first, second, third] = [0, 1, 2].map(|index| controls[index].lerp(controls[index + 1], t));
        let end = usize::from(t > 0.5);
        let outwards = (2.0 * t - 1.0).abs();
        let middle = arms[end].middle(mouths_m[end] * outwards) + (centre - arms[end].middle(0.0)) * (1.0 - outwards);
        ApronRow { kerb: first.lerp(second, t).lerp(second.lerp(third, t), t), middle, opacity: 1.0 }
    };
    Some([faded(0)].into_iter().chain((0..=KERB_STEPS).map(turning)).chain([faded(1)]).collect())
}

fn textured(rows: &[ApronRow], surface: &Terrain, deck: Option<f32>, repeat_m: f32) -> Vec<[Vertex; ACROSS.len()]> {
    let mut gone_m = 0.0;
    let mut last = None;
    let corners = |row: &ApronRow| {
        let halfway = row.kerb.midpoint(row.middle);
        gone_m += last.replace(halfway).map_or(0.0, |last| halfway.distance(last));
        ACROSS.map(|[share, u]| {
            let corner = ribbon_corner(surface, row.kerb.lerp(row.middle, share), deck, vec2(u, -gone_m / repeat_m));
            Vertex { colour: [u8::MAX, u8::MAX, u8::MAX, byte_of(row.opacity)], ..corner }
        })
    };
    rows.iter().map(corners).collect()
}
