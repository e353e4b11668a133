//! How each sample of a block of ground lies to one road.

use glam::{FloatExt, UVec2, Vec2, Vec3Swizzles, uvec2};

use crate::world::polyline::project_onto_segment;
use crate::world::{BLOCK_SAMPLES, GridRect, RoadCentreline, RoadPlace};

/// Stretches count as one from this many times their length away.
const MERGING_LENGTHS: f32 = 5.0;
/// Samples are interpolated, and not worked out, from this many times the gap between them away from the road.
const SMOOTH_GAPS: f32 = 6.0;
/// Two samples whose nearest places on the road are this many gaps apart have a crease between them.
const CREASE_GAPS: f32 = 2.0;

#[derive(Clone, Copy)]
pub struct Nearness {
    /// Negative on the road.
    pub past_edge_m: f32,
    /// How far out on a bridge the nearest place is.
    pub overhang_m: f32,
    /// How far along the road that place is. Only interpolation needs it.
    along_m: f32,
    /// The road's height nearby.
    pub height: f32,
}

impl Nearness {
    fn midpoint(self, other: Self) -> Self {
        Self {
            past_edge_m: (self.past_edge_m + other.past_edge_m) / 2.0,
            overhang_m: (self.overhang_m + other.overhang_m) / 2.0,
            along_m: (self.along_m + other.along_m) / 2.0,
            height: (self.height + other.height) / 2.0,
        }
    }
}

/// For each sample of `block`, which is in `tile`, row by row. Those out of the road's reach may be `None`.
pub fn survey(road: &RoadCentreline, tile: UVec2, block: GridRect, spacing_m: f32) -> Vec<Option<Nearness>> {
    if road.alignment.reach.is_far { interpolated(road, block, spacing_m) } else { exact(road, tile, block, spacing_m) }
}

/// What a stretch adds to a weighted mean of heights. A blend, and not just the nearest, leaves no step between the
/// legs of a hairpin.
#[inline]
fn weighted(height: f32, distance_m: f32, width_m: f32) -> Vec2 {
    let square = |number: f32| number * number;
    Vec2::new(height, 1.0) * square(square(square(distance_m / width_m + 0.3))).recip()
}

fn exact(road: &RoadCentreline, tile: UVec2, block: GridRect, spacing_m: f32) -> Vec<Option<Nearness>> {
    let stations = &road.alignment.stations;
    let mut near = vec![(f32::MAX, 0.0, Vec2::ZERO); block.area()];
    for &(stretch, samples) in
        road.alignment.reach.tiles.get(&tile.to_array()).iter().flat_map(|reach| &reach.stretches)
    {
        let samples = samples.intersect(block);
        if samples.is_empty() {
            continue;
        }
        let [a, b] = [stretch, stretch + 1].map(|station| road.stations[station]);
        let [first_half_m, last_half_m] = [stretch, stretch + 1].map(|station| stations[station].half_width_m);
        for sample in samples.coords() {
            let xz = sample.as_vec2() * spacing_m;
            let share = project_onto_segment(xz, a.xz(), b.xz());
            let closest = a.lerp(b, share);
            let distance_m = closest.xz().distance(xz);
            let (least_m, overhang_m, sum) = &mut near[block.index_of(sample)];
            *sum += weighted(closest.y, distance_m, road.settings.width);
            let past_edge_m = distance_m - first_half_m.lerp(last_half_m, share);
            if past_edge_m < *least_m {
                *least_m = past_edge_m;
                *overhang_m = RoadPlace { stretch, share }.blend(|station| road.overhangs_m[station]);
            }
        }
    }
    let nearness = |(past_edge_m, overhang_m, sum): (f32, f32, Vec2)| {
        (past_edge_m < f32::MAX).then_some(Nearness { past_edge_m, overhang_m, along_m: 0.0, height: sum.x / sum.y })
    };
    near.into_iter().map(nearness).collect()
}

/// Starts from the block's corners and halves the gaps, working out only the samples that are near enough to the
/// road, a crease or the edge of its clearing for a mean of their neighbours to be wrong. A side of the block depends on
/// nothing off that side, so blocks meet without seams.
fn interpolated(road: &RoadCentreline, block: GridRect, spacing_m: f32) -> Vec<Option<Nearness>> {
    let lattice = GridRect::from_size(UVec2::splat(BLOCK_SAMPLES + 1));
    let worked_out = |at: UVec2| from_afar(road, (block.min + at).as_vec2() * spacing_m);
    let mut near = vec![worked_out(UVec2::ZERO); lattice.area()];
    for corner in [UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| corner * BLOCK_SAMPLES) {
        near[lattice.index_of(corner)] = worked_out(corner);
    }
    for step in std::iter::successors(Some(BLOCK_SAMPLES / 2), |step| Some(step / 2).filter(|&step| step > 0)) {
        let gap_m = 2.0 * step as f32 * spacing_m;
        for (across, rows_apart) in
            [(uvec2(step, 0), uvec2(2 * step, 2 * step)), (uvec2(0, step), uvec2(step, 2 * step))]
        {
            for at in GridRect::from_size((BLOCK_SAMPLES - across) / rows_apart + 1)
                .coords()
                .map(|at| across + at * rows_apart)
            {
                let [before, after] = [at - across, at + across].map(|end| near[lattice.index_of(end)]);
                let guess = before.midpoint(after);
                let is_smooth = guess.past_edge_m > SMOOTH_GAPS * gap_m
                    && (before.along_m - after.along_m).abs() < CREASE_GAPS * gap_m
                    && (guess.past_edge_m - road.settings.clearance).abs() > gap_m;
                near[lattice.index_of(at)] = if is_smooth { guess } else { worked_out(at) };
            }
        }
    }
    block.coords().map(|sample| Some(near[lattice.index_of(sample - block.min)])).collect()
}

fn from_afar(road: &RoadCentreline, xz: Vec2) -> Nearness {
    let alignment = &road.alignment;
    let (place, distance_m) =
        alignment.nearest(xz, f32::MAX).unwrap_or((RoadPlace { stretch: 0, share: 0.0 }, f32::MAX));
    let sum = merged(road, [0, road.stations.len() - 1], xz);
    Nearness {
        past_edge_m: distance_m - alignment.half_width_m(place),
        overhang_m: place.blend(|station| road.overhangs_m[station]),
        along_m: alignment.along_m(place),
        height: sum.x / sum.y,
    }
}

/// The weighted heights of the stretches between two stations.
fn merged(road: &RoadCentreline, [first, last]: [usize; 2], xz: Vec2) -> Vec2 {
    let width_m = road.settings.width;
    if last == first + 1 {
        let [a, b] = [road.stations[first], road.stations[last]];
        let closest = a.lerp(b, project_onto_segment(xz, a.xz(), b.xz()));
        return weighted(closest.y, closest.xz().distance(xz), width_m);
    }
    let split = first.midpoint(last);
    let middle = road.stations[split].midpoint(road.stations[(first + last).div_ceil(2)]);
    let distance_m = middle.xz().distance(xz);
    let length_m = road.alignment.stations[last].along_m - road.alignment.stations[first].along_m;
    if distance_m > MERGING_LENGTHS * length_m {
        return weighted(middle.y, distance_m, width_m) * (last - first) as f32;
    }
    merged(road, [first, split], xz) + merged(road, [split, last], xz)
}
