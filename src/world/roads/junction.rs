//! Where two roads meet: one ends on the other, or they cross.

use std::sync::Arc;

use super::alignment::{RoadAlignment, RoadPlace};
use super::profile::lower_to_rises;
use crate::world::RoadId;

/// Roads that cross at a finer angle than this, as a sine, only run together.
const LEAST_CROSSING_SINE: f32 = 0.1;
/// A bridge this far above another road passes over it.
const OVERPASS_M: f32 = 3.5;
/// A junction is level for at most this many times the two roads' level half widths, each way.
const LONGEST_PLATEAU: f32 = 3.0;

/// One road's side of a meeting with another, which has its twin.
#[derive(Debug, Clone)]
pub struct Junction {
    pub other: Arc<RoadAlignment>,
    pub along_m: f32,
    pub other_along_m: f32,
    /// The first and last of the stations that are level here. On a loop they may count past the seam.
    pub(super) plateau: [isize; 2],
    /// The height that suits the two roads, whatever other junctions they have.
    wanted: f32,
    /// The highest that it can be if junctions are only lowered until every road keeps to its slope, and minus the
    /// lowest if they are only raised. Their mean keeps to the slopes too.
    bounds: [f32; 2],
}

impl PartialEq for Junction {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.other, &other.other)
            && (self.along_m, self.other_along_m, self.plateau, self.wanted, self.bounds)
                == (other.along_m, other.other_along_m, other.plateau, other.wanted, other.bounds)
    }
}

/// A place on each of two roads, and whether each ends there.
#[derive(Clone, Copy)]
struct Contact {
    places: [RoadPlace; 2],
    are_ends: [bool; 2],
}

impl Junction {
    /// Both sides of each meeting of two roads, the older first.
    pub(in crate::world) fn between(roads: [&Arc<RoadAlignment>; 2]) -> Vec<[Self; 2]> {
        let pair = |contact: Contact| {
            let wanted = wanted_height(roads, contact)?;
            Some([0, 1].map(|side| Self {
                other: Arc::clone(roads[1 - side]),
                along_m: roads[side].along_m(contact.places[side]),
                other_along_m: roads[1 - side].along_m(contact.places[1 - side]),
                plateau: plateau(roads, contact, side),
                wanted,
                bounds: [wanted, -wanted],
            }))
        };
        contacts(roads).into_iter().filter_map(pair).collect()
    }

    pub fn height(&self) -> f32 {
        (self.bounds[0] - self.bounds[1]) / 2.0
    }

    /// Puts a road's junctions in their order along it.
    pub(in crate::world) fn sort(junctions: &mut [Self]) {
        junctions.sort_by_key(|junction| {
            (junction.plateau, junction.other.id, junction.along_m.to_bits(), junction.other_along_m.to_bits())
        });
    }

    /// Forgets what other junctions made of its height. Returns whether they had any effect.
    pub(in crate::world) fn release(&mut self) -> bool {
        let free = [self.wanted, -self.wanted];
        std::mem::replace(&mut self.bounds, free) != free
    }

    /// Brings the junctions of one road within its slope of each other. Returns those that this changed.
    pub(in crate::world) fn reconcile(road: &RoadAlignment, junctions: &mut [Self]) -> Vec<Self> {
        let Some(first) = junctions.first() else { return Vec::new() };
        let ends_m = |junction: &Self| junction.plateau.map(|number| road.unrolled(number).1);
        let next_lap = road.settings.is_loop().then(|| ends_m(first).map(|along_m| along_m + road.length_m()));
        let gradient = road.settings.gradient();
        let mut level_to_m = ends_m(first)[1];
        let mut rises_m = Vec::new();
        for [from_m, to_m] in junctions[1..].iter().map(ends_m).chain(next_lap) {
            rises_m.push(gradient * (from_m - level_to_m).max(0.0));
            level_to_m = level_to_m.max(to_m);
        }
        let [cut, built] = [0, 1].map(|side| {
            let mut bounds: Vec<f32> = junctions.iter().map(|junction| junction.bounds[side]).collect();
            lower_to_rises(&mut bounds, &rises_m);
            bounds
        });
        let mut changed = Vec::new();
        for (junction, bounds) in junctions.iter_mut().zip(cut.into_iter().zip(built).map(<[f32; 2]>::from)) {
            if std::mem::replace(&mut junction.bounds, bounds) != bounds {
                changed.push(junction.clone());
            }
        }
        changed
    }

    /// Gives its height to its twin among the other road's junctions. `road` is the one that it is on.
    pub(in crate::world) fn share_with_twin(&self, road: &RoadAlignment, others: &mut [Self]) {
        for twin in others.iter_mut().filter(|other| self.is_twin_of(road.id, other)) {
            twin.bounds = self.bounds;
        }
    }

    /// Releases its twin, and the junctions to either side of that as far as one that nothing had moved. Returns those.
    pub(in crate::world) fn release_around_twin(&self, road: RoadId, others: &mut [Self]) -> Vec<Self> {
        let Some(twin) = others.iter().position(|other| self.is_twin_of(road, other)) else { return Vec::new() };
        others[twin].release();
        let count = others.len();
        let mut released = Vec::new();
        for step in [1, count - 1] {
            let mut index = (twin + step) % count;
            while others[index].release() {
                released.push(others[index].clone());
                index = (index + step) % count;
            }
        }
        released
    }

    fn is_twin_of(&self, road: RoadId, other: &Self) -> bool {
        (other.other.id, other.along_m, other.other_along_m) == (road, self.other_along_m, self.along_m)
    }
}

/// Ends that lie on the other road, and then crossings that are not part of the same meeting.
fn contacts(roads: [&Arc<RoadAlignment>; 2]) -> Vec<Contact> {
    let mut found = Vec::new();
    for side in [0, 1].into_iter().filter(|&side| !roads[side].settings.is_loop()) {
        let other = roads[1 - side];
        for end in [0.0, roads[side].length_m()].map(|along_m| roads[side].place_at(along_m)) {
            let nearest = other.nearest(roads[side].xz(end), other.widest_half_m());
            if let Some((place, _)) = nearest.filter(|&(place, distance_m)| distance_m <= other.half_width_m(place)) {
                let places = if side == 0 { [end, place] } else { [place, end] };
                found.push(Contact { places, are_ends: [side == 0, side == 1] });
            }
        }
    }
    for places in roads[0].line.crossings(&roads[1].line) {
        let places = places.map(|(stretch, share)| RoadPlace { stretch, share });
        if roads[0].heading(places[0]).perp_dot(roads[1].heading(places[1])).abs() >= LEAST_CROSSING_SINE {
            found.push(Contact { places, are_ends: [false; 2] });
        }
    }

    let mut contacts: Vec<Contact> = Vec::new();
    for contact in found {
        let reach_m = roads[0].half_width_m(contact.places[0]) + roads[1].half_width_m(contact.places[1]);
        let is_near = |other: &&mut Contact| {
            (0..2)
                .all(|side| roads[side].xz(other.places[side]).distance(roads[side].xz(contact.places[side])) < reach_m)
        };
        match contacts.iter_mut().find(is_near) {
            Some(same) => same.are_ends = [0, 1].map(|side| same.are_ends[side] || contact.are_ends[side]),
            None => contacts.push(contact),
        }
    }
    contacts
}

/// A fork takes the height of the road that runs through, and other roads meet halfway. `None` for an overpass.
fn wanted_height(roads: [&Arc<RoadAlignment>; 2], contact: Contact) -> Option<f32> {
    let Contact { places, are_ends } = contact;
    let heights = [0, 1].map(|side| places[side].blend(|station| roads[side].heights[station]));
    let passes_over = |side: usize| {
        heights[side] - heights[1 - side] >= OVERPASS_M
            && roads[side].bridges.iter().any(|bridge| bridge.contains(&places[side].stretch))
    };
    let mut wanted = match are_ends {
        [false, false] if passes_over(0) || passes_over(1) => return None,
        [true, false] => heights[1],
        [false, true] => heights[0],
        _ => heights[0].midpoint(heights[1]),
    };
    for side in [1, 0] {
        let road = roads[side];
        let [first, last] = plateau(roads, contact, side);
        let low = (first..=last).map(|number| road.room[road.unrolled(number).0][0]).fold(f32::MIN, f32::max);
        let [_, high] = road.room[places[side].stretch + usize::from(places[side].share > 0.5)];
        wanted = wanted.max(low).min(high);
    }
    Some(wanted)
}

/// The stations of one road from the last that is clear of the other to the first that is clear again.
fn plateau(roads: [&Arc<RoadAlignment>; 2], Contact { places, are_ends }: Contact, side: usize) -> [isize; 2] {
    let road = roads[side];
    let other = roads[1 - side];
    let [own_m, other_m] = [side, 1 - side].map(|side| roads[side].half_width_m(places[side]) + road.shoulder_m());
    let skew =
        if are_ends == [true; 2] { 0.0 } else { road.heading(places[side]).dot(other.heading(places[1 - side])) };
    let clear_m = other_m + own_m * skew.abs();
    let middle_m = road.along_m(places[side]);
    let last = road.stations.len() as isize - 1;
    let walk = |mut number: isize, step: isize| {
        for _ in 0..last {
            let (station, along_m) = road.unrolled(number);
            let is_at_end = !road.settings.is_loop() && !(0..=last).contains(&(number + step));
            let is_far = (along_m - middle_m).abs() > LONGEST_PLATEAU * (own_m + other_m);
            if is_at_end || is_far || !other.line.is_near(road.stations[station].xz, clear_m) {
                break;
            }
            number += step;
        }
        number
    };
    let stretch = places[side].stretch as isize;
    [walk(stretch, -1), walk(stretch + 1, 1)]
}
