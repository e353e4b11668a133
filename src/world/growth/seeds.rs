//! The points at which a live layer's plants may stand, each with the density from which one does.

use glam::{UVec2, Vec2};

use super::Pattern;
use crate::world::random::mix;
use crate::world::{GridRect, Layer, PlantPosition, PointIndex, World};

/// Tiles of 16,384 m, 512 m and 16 m. Each adds its points to all those of the one before, so a lower density always
/// keeps a subset. Two mix just above 0.0002 and 0.25 per m², where plants that stand close are least noticed.
const BAND_SIDE_BITS: [u32; 3] = [24, 19, 14];
/// The pattern's coordinates of the map's origin, before its edges are moved.
const PATTERN_MIDDLE: UVec2 = UVec2::splat(1 << 31);
/// Measured: the plants per squared spacing that are left of ever more points.
const PACKED: f32 = 0.55;
/// A layer gets no nearer to that than this share, since each further plant takes many points.
const MOST_PACKED_SHARE: f32 = 0.95;
/// Spacing is settled in this many rounds, each of which looks one spacing further.
const SPACING_ROUNDS: u32 = 3;

#[derive(Debug, Clone, Copy)]
pub struct Seed {
    pub position: PlantPosition,
    /// Its place in the pattern, which stays when the terrain is cropped or extended.
    pub identity: UVec2,
    /// It is left out at or below this many plants per square metre.
    pub density: f32,
}

/// The greatest density that a spacing leaves room for.
pub fn most_density(spacing_m: f32) -> f32 {
    PACKED * MOST_PACKED_SHARE / (spacing_m * spacing_m)
}

/// The seeds in `area` that make up `density`, and perhaps a few more. No two are nearer than the layer's spacing.
pub fn seeds(world: &World, layer: &Layer, area: GridRect, density: f32) -> Vec<Seed> {
    /// Allows for rounding.
    const SLACK: f32 = 1.01;
    let spacing_m = layer.settings.rules.spacing;
    let origin = PATTERN_MIDDLE.wrapping_add_signed(world.pattern_origin);
    let area = GridRect { min: area.min + origin, max: area.max + origin };
    let mut seeds = Vec::new();
    let mut add = |identity: UVec2, density: f32| {
        seeds.push(Seed { position: PlantPosition(identity - origin), identity, density });
    };
    if spacing_m == 0.0 {
        visit_points(layer.seed(), area, density * SLACK, add);
        return seeds;
    }

    let packed = PACKED / (spacing_m * spacing_m);
    let points = density / (1.0 - fourth_power(density / packed)).sqrt().sqrt() * SLACK;
    let around = area.grown(SPACING_ROUNDS * PlantPosition::units_in(spacing_m));
    let mut spacer = Spacer::new(PlantPosition(around.max).local_m(around), spacing_m, points);
    visit_points(layer.seed(), around, points, |identity, points| {
        if spacer.admits(PlantPosition(identity).local_m(around)) && area.contains(identity) {
            // Spacing takes ever more of the later points, so they count for less.
            add(identity, points / (1.0 + fourth_power(points / packed)).sqrt().sqrt());
        }
    });
    seeds
}

fn fourth_power(value: f32) -> f32 {
    (value * value) * (value * value)
}

/// Calls `visit` with the pattern's points in `area` up to `density`, in rank order, each with the density so far.
#[inline]
fn visit_points(seed: u64, area: GridRect, density: f32, mut visit: impl FnMut(UVec2, f32)) {
    let mut before = 0.0;
    for side_bits in BAND_SIDE_BITS {
        let pattern = Pattern::new(mix(seed ^ u64::from(side_bits)), side_bits);
        let per_rank = pattern.ranks_for(1.0).recip();
        let ranks = (pattern.ranks_for(density - before).ceil() as usize).min(Pattern::RANKS);
        if ranks == 0 {
            return;
        }
        pattern.visit(area, 0..ranks, |rank, point| visit(point.0, before + (rank as f32 + 0.5) * per_rank));
        before += Pattern::RANKS as f32 * per_rank;
    }
}

/// Keeps points apart by their rank alone, so that no rule, brush or neighbouring box has a say in it.
///
/// In the first round a point is admitted if no earlier one is near it. In each later round it is admitted if no
/// earlier one near it was admitted in the round before. After an odd round, no two admitted points are near.
struct Spacer {
    index: PointIndex,
    spacing_m: f32,
    /// For each point, a bit for each round that admitted it.
    rounds: Vec<u8>,
}

impl Spacer {
    fn new(extent_m: Vec2, spacing_m: f32, density: f32) -> Self {
        let expected = (extent_m.element_product() * density) as usize;
        Self { index: PointIndex::new(Vec2::ZERO, extent_m, spacing_m, expected), spacing_m, rounds: Vec::new() }
    }

    /// Points must come in rank order.
    #[inline]
    fn admits(&mut self, point: Vec2) -> bool {
        let mut refusals = 0;
        self.index.visit_within(point, self.spacing_m, |earlier, _| refusals |= self.rounds[earlier] << 1 | 1);
        self.index.insert(point);
        self.rounds.push(!refusals);
        refusals & 1 << (SPACING_ROUNDS - 1) == 0
    }
}
