//! Shorelines, and the nearest one to any place. A tile of either is worked out when it is first asked for.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles, ivec2, uvec2};

use crate::world::derived::stale::StaleTiles;
use crate::world::limits::WATER_DISTANCE;
use crate::world::polyline::{distance_to_segment, project_onto_segment};
use crate::world::{Grid, GridRect, TILE, Terrain};

const NO_SHORE: u32 = u32::MAX;
/// Segments outside a tile are offered to one in this many of the corners on its border. It is odd, since the
/// corners of the two sides alternate.
const BORDER_STEP: usize = 5;

/// The water's edge across one triangle, at the height of the water.
pub type ShoreSegment = [Vec3; 2];

/// The water whose shores are meant.
#[derive(Clone, Copy)]
pub struct Flooding<'a> {
    pub ground: &'a Terrain,
    pub level: &'a (dyn Fn(UVec2) -> f32 + Sync),
}

impl Flooding<'_> {
    /// The shoreline over the quads of one tile.
    pub fn trace(self, tile: UVec2) -> Vec<ShoreSegment> {
        const CORNERS: [UVec2; 4] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
        let mut segments = Vec::new();
        for quad in self.ground.tile_rect(tile).intersect(GridRect::from_size(self.ground.quads())).coords() {
            // These two corners are in both triangles.
            if !(self.level)(quad + UVec2::X).is_finite() {
                continue;
            }
            let levels = CORNERS.map(|corner| (self.level)(quad + corner));
            let heights = self.ground.quad_corners(quad);
            let depth = |corner: usize| levels[corner] - heights[corner];
            let point = |corner: usize| {
                ((quad + CORNERS[corner]).as_vec2() * self.ground.spacing_m()).extend(levels[corner]).xzy()
            };
            let crossing = |[a, b]: [usize; 2]| {
                let crosses = (depth(a) > 0.0) != (depth(b) > 0.0) && (depth(a) + depth(b)).is_finite();
                crosses.then(|| point(a) + (point(b) - point(a)) * (depth(a) / (depth(a) - depth(b))))
            };
            for sides in [[[0, 1], [1, 2], [2, 0]], [[3, 1], [1, 2], [2, 3]]] {
                let mut crossings = sides.into_iter().filter_map(crossing);
                segments.extend(crossings.next().zip(crossings.next()).map(|(from, to)| [from, to]));
            }
        }
        segments
    }
}

/// The nearest segment to each corner of a tile's quads.
#[derive(Debug)]
struct NearestShores {
    corners: GridRect,
    segments: Vec<ShoreSegment>,
    numbers: Vec<u32>,
}

#[derive(Debug, Clone)]
pub struct Shores {
    /// A tile that is absent has no shoreline.
    lines: Grid<OnceLock<Vec<ShoreSegment>>>,
    /// A tile is replaced whenever a line within reach of it is.
    nearest: Grid<OnceLock<NearestShores>>,
}

impl Shores {
    pub fn none(ground: &Terrain) -> Self {
        Self { lines: Grid::new(ground.tiles().size()), nearest: Grid::new(ground.tiles().size()) }
    }

    /// Takes new `lines` for some tiles: `None` where there is none, and empty where it is yet to be traced.
    pub fn replace(&mut self, lines: Vec<(UVec2, Option<OnceLock<Vec<ShoreSegment>>>)>, ground: &Terrain) {
        let mut stale = StaleTiles::none(ground.rect());
        for (tile, line) in lines {
            let is_same = match (self.lines.get(tile), &line) {
                (Some(old), Some(new)) => new.get().is_some() && old.get() == new.get(),
                (old, new) => old.is_none() && new.is_none(),
            };
            if !is_same {
                self.lines.set(tile, line.map(Arc::new));
                stale.add(within_reach(tile, ground));
            }
        }
        for tile in stale.tiles() {
            let has_shore = self.lines.tiles_in(within_reach(tile, ground).coarsened(TILE)).next().is_some();
            self.nearest.set(tile, has_shore.then(Arc::default));
        }
    }

    /// The tiles in which [`Self::nearest`] may differ.
    pub fn changes(&self, other: &Self) -> Vec<UVec2> {
        self.nearest.changes(&other.nearest)
    }

    /// The distance to the nearest shore within [`WATER_DISTANCE`], and the water's level there.
    pub fn nearest(&self, xz: Vec2, water: Flooding) -> Option<(f32, f32)> {
        let quad = water.ground.quad_at(xz);
        let tile = self.nearest.get(quad / TILE)?.get_or_init(|| self.survey(quad / TILE, water));
        let measure = |corner: UVec2| {
            let [from, to] = *tile.segments.get(tile.numbers[tile.corners.index_of(corner)] as usize)?;
            let point = from + (to - from) * project_onto_segment(xz, from.xz(), to.xz());
            Some((point.xz().distance(xz), point.y))
        };
        let shores = GridRect::from_corner(quad, UVec2::splat(2)).coords().filter_map(measure);
        shores.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(distance_m, _)| distance_m <= WATER_DISTANCE.max)
    }

    /// A distance transform. Each segment claims the corners around it, or the nearest on the tile's border if it is
    /// outside, and two sweeps then pass on whichever is nearer.
    fn survey(&self, tile: UVec2, water: Flooding) -> NearestShores {
        const BEHIND: [IVec2; 4] = [ivec2(-1, 0), ivec2(-1, -1), ivec2(0, -1), ivec2(1, -1)];
        let ground = water.ground;
        let spacing_m = ground.spacing_m();
        let corners = GridRect::from_corner(tile * TILE, UVec2::splat(TILE + 1)).intersect(ground.rect());
        let [min, max] = [corners.min, corners.max - 1].map(|corner| corner.as_vec2() * spacing_m);
        let lines = self.lines.tiles_in(within_reach(tile, ground).coarsened(TILE));
        let segments: Vec<ShoreSegment> = lines
            .flat_map(|(at, line)| line.get_or_init(|| water.trace(at)))
            .filter(|[from, _]| from.xz().clamp(min, max).distance(from.xz()) <= WATER_DISTANCE.max + 2.0 * spacing_m)
            .copied()
            .collect();

        let mut nearest = vec![(NO_SHORE, f32::MAX); corners.area()];
        let offer = |nearest: &mut [(u32, f32)], corner: UVec2, number: u32| {
            let known = &mut nearest[corners.index_of(corner)];
            if let Some([from, to]) = segments.get(number as usize).filter(|_| number != known.0) {
                let distance_m = distance_to_segment(corner.as_vec2() * spacing_m, from.xz(), to.xz());
                *known = if distance_m < known.1 { (number, distance_m) } else { *known };
            }
        };
        let is_border = |corner: &UVec2| corner.cmpeq(corners.min).any() || corner.cmpeq(corners.max - 1).any();
        let border: Vec<UVec2> = corners.coords().filter(is_border).collect();
        for ([from, to], number) in segments.iter().zip(0..) {
            let quad = ground.quad_at(from.midpoint(*to).xz());
            if GridRect::from_corner(tile * TILE, UVec2::splat(TILE)).contains(quad) {
                for corner in GridRect::from_corner(quad, UVec2::splat(2)).coords() {
                    offer(&mut nearest, corner, number);
                }
            } else {
                let closest = quad.clamp(corners.min, corners.max - 1);
                for &corner in border.iter().step_by(BORDER_STEP).chain([&closest]) {
                    offer(&mut nearest, corner, number);
                }
            }
        }
        let size = corners.size();
        for sign in [1, -1, 1] {
            let turned = |at: UVec2| corners.min + if sign > 0 { at } else { size - 1 - at };
            for corner in (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y))).map(turned) {
                let neighbours = BEHIND.map(|step| corner.wrapping_add_signed(step * sign));
                for neighbour in neighbours.into_iter().filter(|&neighbour| corners.contains(neighbour)) {
                    let number = nearest[corners.index_of(neighbour)].0;
                    offer(&mut nearest, corner, number);
                }
            }
        }
        NearestShores { corners, numbers: nearest.into_iter().map(|(number, _)| number).collect(), segments }
    }
}

fn within_reach(tile: UVec2, ground: &Terrain) -> GridRect {
    ground.tile_rect(tile).grown((WATER_DISTANCE.max / ground.spacing_m()) as u32 + 2).intersect(ground.rect())
}
