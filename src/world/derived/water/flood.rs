//! Flooding the ground from one sample: what a level covers, and where rising water first runs away.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::{IVec2, UVec2, Vec3, ivec2};

use crate::world::{GridRect, TILE, Terrain};

/// The samples that share a side of a triangle with one.
pub const LINKED: [IVec2; 6] = [ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, -1), ivec2(-1, 1)];

/// A bit for each sample of a tile, row by row.
pub type SampleBits = [u128; TILE as usize];

pub fn linked(sample: UVec2, ground: &Terrain) -> impl Iterator<Item = UVec2> {
    let rect = ground.rect();
    LINKED.into_iter().map(move |step| sample.wrapping_add_signed(step)).filter(move |&next| rect.contains(next))
}

/// The lowest sample that is reached by going downhill from `sample`.
pub fn pit_below(mut sample: UVec2, ground: &Terrain) -> UVec2 {
    loop {
        let lowest = linked(sample, ground).min_by(|&a, &b| ground.sample(a).total_cmp(&ground.sample(b)));
        match lowest.filter(|&lowest| ground.sample(lowest) < ground.sample(sample)) {
            Some(lower) => sample = lower,
            None => return sample,
        }
    }
}

/// Some of a terrain's samples.
pub struct SampleSet {
    tiles: GridRect,
    bits: Vec<Option<Box<SampleBits>>>,
}

impl SampleSet {
    pub fn new(ground: &Terrain) -> Self {
        let tiles = ground.tiles().rect();
        Self { tiles, bits: vec![None; tiles.area()] }
    }

    /// Returns whether it is new.
    #[inline]
    fn insert(&mut self, sample: UVec2) -> bool {
        let tile = self.bits[self.tiles.index_of(sample / TILE)].get_or_insert_with(|| Box::new([0; _]));
        let row = &mut tile[(sample.y % TILE) as usize];
        let bit = 1 << (sample.x % TILE);
        std::mem::replace(row, *row | bit) & bit == 0
    }

    pub fn into_tiles(self) -> BTreeMap<[u32; 2], Box<SampleBits>> {
        self.tiles.coords().zip(self.bits).filter_map(|(at, bits)| Some((at.into(), bits?))).collect()
    }
}

/// Where water leaves a basin for good.
#[derive(Debug, Clone, PartialEq)]
pub struct Drains {
    pub has_edge: bool,
    pub sea_level: Option<f32>,
    /// A sample in each lake that is lower, and its level.
    pub lakes: Vec<(UVec2, f32)>,
}

impl Drains {
    /// Whether water that stands at `level` runs away at `sample`.
    #[inline]
    fn take(&self, sample: UVec2, level: f32, ground: &Terrain) -> bool {
        (self.has_edge && (sample.min_element() == 0 || sample.cmpeq(ground.quads()).any()))
            || self.sea_level.is_some_and(|sea_level| ground.sample(sample) < sea_level)
            || self.lakes.iter().any(|&(at, lower)| at == sample && lower < level)
    }
}

/// The samples below `level` that are joined to `pit`, or `None` if one of them is among `drains`.
pub fn fill(pit: UVec2, level: f32, drains: Option<&Drains>, ground: &Terrain) -> Option<SampleSet> {
    let mut wet = SampleSet::new(ground);
    let mut pending = std::collections::VecDeque::new();
    if ground.sample(pit) < level {
        wet.insert(pit);
        pending.push_back(pit);
    }
    while let Some(sample) = pending.pop_front() {
        if drains.is_some_and(|drains| drains.take(sample, level, ground)) {
            return None;
        }
        pending.extend(linked(sample, ground).filter(|&next| ground.sample(next) < level && wet.insert(next)));
    }
    Some(wet)
}

/// The pass over which water that rises in `pit` first reaches a drain, if that is below `ceiling`. Every sample that
/// is read goes into `seen`.
pub fn find_pass(pit: UVec2, ceiling: f32, drains: &Drains, ground: &Terrain, seen: &mut SampleSet) -> Option<Vec3> {
    // These bits sort as the heights do. Ties go north, so that flat ground is crossed and not searched.
    let entry = |sample: UVec2| {
        let bits = ground.sample(sample).to_bits() as i32;
        Reverse((bits ^ ((bits >> 31) & i32::MAX), sample.y, sample.x))
    };
    let mut pass = pit;
    let mut shore = BinaryHeap::from([entry(pit)]);
    seen.insert(pit);
    while let Some(Reverse((_, row, column))) = shore.pop() {
        let sample = UVec2::new(column, row);
        if ground.sample(sample) >= ceiling {
            return None;
        }
        if ground.sample(sample) >= ground.sample(pass) {
            pass = sample;
        }
        if drains.take(sample, ground.sample(pass), ground) {
            let xz = pass.as_vec2() * ground.spacing_m();
            return Some(Vec3::new(xz.x, ground.sample(pass), xz.y));
        }
        shore.extend(linked(sample, ground).filter(|&next| seen.insert(next)).map(entry));
    }
    None
}
