//! A road's heights along its length: smoothed, kept to a slope, and brought to the heights that it must have.

use std::collections::BTreeMap;

use crate::world::random::smoothstep;

/// A correction dies away over at least this many times the run that the slope limit asks for.
const EASING: f32 = 2.0;

/// The heights that some stations must have.
pub type HeightPins = BTreeMap<usize, f32>;

/// The line that heights lie along. A loop's last station is its first.
pub struct Profile {
    /// The length of each stretch between two stations.
    pub runs_m: Vec<f32>,
    pub is_loop: bool,
    /// The most that it rises in a metre.
    pub gradient: f32,
}

impl Profile {
    /// The mean within `reach` stations, weighted by nearness.
    pub fn smoothed(&self, heights: &[f32], reach: isize) -> Vec<f32> {
        let last = heights.len() as isize - 1;
        let mean_at = |index: isize| {
            let reach = if self.is_loop { reach } else { reach.min(index).min(last - index) };
            let weighted = |step: isize| {
                let near = if self.is_loop { (index + step).rem_euclid(last) } else { index + step };
                heights[near as usize] * (reach + 1 - step.abs()) as f32
            };
            (-reach..=reach).map(weighted).sum::<f32>() / (reach + 1).pow(2) as f32
        };
        (0..=last).map(mean_at).collect()
    }

    /// The highest course that only cuts and the lowest that only builds up both keep to the slope, and so does
    /// their mean.
    pub fn kept_to_slope(&self, heights: &[f32]) -> Vec<f32> {
        self.within_rises(heights, &self.rises_m())
    }

    /// The lowest course that keeps to the slope and is nowhere under `floors`.
    pub fn built_up(&self, floors: impl Iterator<Item = f32>) -> Vec<f32> {
        self.raised(floors, &self.rises_m())
    }

    /// For each station, the lowest and highest that it can be and still reach all the pins.
    pub fn room(&self, pins: &HeightPins) -> Vec<[f32; 2]> {
        self.room_within(pins, &self.rises_between(pins))
    }

    /// `heights`, eased to the pins over at least `ease_m`. They keep to the slope wherever the pins allow it, and
    /// then to the `floors`.
    pub fn pinned(&self, heights: &[f32], pins: &HeightPins, floors: &[f32], ease_m: f32) -> Vec<f32> {
        if pins.is_empty() {
            return heights.to_vec();
        }
        let rises_m = self.rises_between(pins);
        let eased = self.within_rises(&self.eased(heights, pins, ease_m), &rises_m);
        let floors = self.raised(floors.iter().copied(), &rises_m);
        let bounded = eased.into_iter().zip(floors).zip(self.room_within(pins, &rises_m));
        let mut heights: Vec<f32> =
            bounded.map(|((height, floor), [low, high])| height.max(floor).max(low).min(high)).collect();
        for (&station, &height) in pins {
            heights[station] = height;
        }
        if self.is_loop {
            heights[self.runs_m.len()] = heights[0];
        }
        heights
    }

    fn rises_m(&self) -> Vec<f32> {
        self.runs_m.iter().map(|run_m| self.gradient * run_m).collect()
    }

    /// Each pinned station with the next. On a loop, the last pair counts on past the seam.
    fn gaps(&self, pins: &HeightPins) -> Vec<[usize; 2]> {
        let again = pins.keys().next().filter(|_| self.is_loop).map(|first| first + self.runs_m.len());
        let stations: Vec<usize> = pins.keys().copied().chain(again).collect();
        stations.windows(2).map(|ends| [ends[0], ends[1]]).collect()
    }

    fn wrapped(&self, station: usize) -> usize {
        if self.is_loop { station % self.runs_m.len() } else { station }
    }

    fn length_m(&self, [from, to]: [usize; 2]) -> f32 {
        (from..to).map(|stretch| self.runs_m[self.wrapped(stretch)]).sum()
    }

    /// Two pins that the slope cannot join are joined as gently as can be.
    fn rises_between(&self, pins: &HeightPins) -> Vec<f32> {
        let mut rises_m = self.rises_m();
        for [from, to] in self.gaps(pins) {
            let needed = (pins[&from] - pins[&self.wrapped(to)]).abs() / self.length_m([from, to]).max(1e-6);
            for stretch in (from..to).map(|stretch| self.wrapped(stretch)) {
                rises_m[stretch] = rises_m[stretch].max(needed * self.runs_m[stretch]);
            }
        }
        rises_m
    }

    /// Spreads each pin's correction to either side of it, no further than the next pin.
    fn eased(&self, heights: &[f32], pins: &HeightPins, ease_m: f32) -> Vec<f32> {
        let mut eased = heights.to_vec();
        let mut spread = |pin: usize, room_m: f32, steps: &mut dyn Iterator<Item = [usize; 2]>| {
            let correction_m = pins[&pin] - heights[pin];
            let reach_m = ease_m.max(EASING * correction_m.abs() / self.gradient.max(1e-3)).min(room_m);
            let mut gone_m = 0.0;
            for [stretch, station] in steps {
                gone_m += self.runs_m[self.wrapped(stretch)];
                if gone_m >= reach_m {
                    break;
                }
                eased[self.wrapped(station)] += correction_m * smoothstep(1.0 - gone_m / reach_m);
            }
        };
        let forwards = |from: usize, to: usize| (from..to).map(|stretch| [stretch, stretch + 1]);
        let backwards = |from: usize, to: usize| (from..to).rev().map(|stretch| [stretch, stretch]);
        for [from, to] in self.gaps(pins) {
            let room_m = self.length_m([from, to]);
            spread(from, room_m, &mut forwards(from, to));
            spread(self.wrapped(to), room_m, &mut backwards(from, to));
        }
        if let Some((&first, &last)) = pins.keys().next().zip(pins.keys().next_back()).filter(|_| !self.is_loop) {
            spread(first, f32::MAX, &mut backwards(0, first));
            spread(last, f32::MAX, &mut forwards(last, self.runs_m.len()));
        }
        for (&station, &height) in pins {
            eased[station] = height;
        }
        if self.is_loop {
            eased[self.runs_m.len()] = eased[0];
        }
        eased
    }

    fn room_within(&self, pins: &HeightPins, rises_m: &[f32]) -> Vec<[f32; 2]> {
        let pinned_or = |free: f32| (0..=rises_m.len()).map(move |station| pins.get(&station).copied().unwrap_or(free));
        let lowest = self.raised(pinned_or(f32::NEG_INFINITY), rises_m);
        let highest = self.lowered(pinned_or(f32::INFINITY), rises_m);
        lowest.into_iter().zip(highest).map(Into::into).collect()
    }

    fn within_rises(&self, heights: &[f32], rises_m: &[f32]) -> Vec<f32> {
        let cut = self.lowered(heights.iter().copied(), rises_m);
        let built = self.raised(heights.iter().copied(), rises_m);
        cut.into_iter().zip(built).map(|(cut, built)| (cut + built) / 2.0).collect()
    }

    fn raised(&self, heights: impl Iterator<Item = f32>, rises_m: &[f32]) -> Vec<f32> {
        self.lowered(heights.map(|height| -height), rises_m).into_iter().map(|depth| -depth).collect()
    }

    fn lowered(&self, heights: impl Iterator<Item = f32>, rises_m: &[f32]) -> Vec<f32> {
        let mut heights: Vec<f32> = heights.collect();
        let seam = self.is_loop.then_some(0.0);
        lower_to_rises(&mut heights, &rises_m.iter().copied().chain(seam).collect::<Vec<f32>>());
        heights
    }
}

/// Lowers the heights until each is within its rise of the next. With as many rises as heights, they form a ring.
pub fn lower_to_rises(heights: &mut [f32], rises_m: &[f32]) {
    let count = heights.len();
    let laps = if rises_m.len() == count { 2 } else { 1 };
    let lap = || rises_m.iter().enumerate().map(|(from, &rise_m)| (from, (from + 1) % count, rise_m));
    for (from, to, rise_m) in (0..laps).flat_map(|_| lap()) {
        heights[to] = heights[to].min(heights[from] + rise_m);
    }
    for (to, from, rise_m) in (0..laps).flat_map(|_| lap().rev()) {
        heights[to] = heights[to].min(heights[from] + rise_m);
    }
}
