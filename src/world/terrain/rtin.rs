//! Which of a grid's samples are worth a triangle. Right triangles are halved across their longest side, after
//! Evans, Kirkpatrick and Townsend (2001), until they lie near the full grid.

use glam::{IVec2, UVec2, ivec2};

use crate::world::{GridRect, ScalarField};

const DIAGONALS: [IVec2; 4] = [ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1), ivec2(1, 1)];
const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Along this, every quad of a terrain is split.
const OWN_DIAGONAL: IVec2 = ivec2(1, -1);

/// The points that must be corners. They count in half quads, so that the middle of a quad is one too: it stands
/// for giving the quad its own two triangles.
pub struct Rtin {
    points: GridRect,
    kept: Vec<bool>,
    block: i32,
}

impl Rtin {
    /// The errors of nested triangles add up, to about this many tolerances.
    pub const WORST_CASE: f32 = 2.5;

    /// A sample is kept if leaving it out would move it by more than its `tolerance_m`, or if a kept one depends on
    /// it. A negative tolerance keeps the quad that the sample starts. No triangle is wider than `block` quads, a
    /// power of two that divides the grid.
    pub fn of(heights: &ScalarField, block: u32, tolerance_m: impl Fn(UVec2) -> f32) -> Self {
        let points = GridRect::from_size(heights.size * 2 - 1);
        let mut rtin = Self { points, kept: vec![false; points.area()], block: block as i32 };
        let height = |point: IVec2| heights.get(point.as_uvec2() / 2);
        let between = |point: IVec2, arm: IVec2| (height(point - arm) + height(point + arm)) / 2.0;
        let is_off = |point: IVec2, arm: IVec2, truth: f32| {
            (between(point, arm) - truth).abs() > tolerance_m(point.as_uvec2() / 2)
        };
        lattice(points, IVec2::ONE, 1).for_each(|point| {
            rtin.kept[points.index_of(point.as_uvec2())] =
                is_off(point, diagonal(point, 1), between(point, OWN_DIAGONAL));
        });
        for reach in (1..=block.ilog2()).map(|level| 1 << level) {
            let mut judge = |point: IVec2, arm: IVec2, children: [IVec2; 4]| {
                rtin.kept[points.index_of(point.as_uvec2())] =
                    children.iter().any(|&step| rtin.keeps(point + step)) || is_off(point, arm, height(point));
            };
            for arm in [IVec2::X * reach, IVec2::Y * reach] {
                lattice(points, arm, reach)
                    .for_each(|point| judge(point, arm, DIAGONALS.map(|step| step * (reach / 2))));
            }
            lattice(points, IVec2::splat(reach), reach)
                .for_each(|point| judge(point, diagonal(point, reach), AXES.map(|step| step * reach)));
        }
        rtin
    }

    /// Three samples for each triangle, anticlockwise seen from above.
    pub fn triangles(&self) -> Vec<[UVec2; 3]> {
        let mut triangles = Vec::new();
        for middle in lattice(self.points, IVec2::splat(self.block), self.block) {
            for arm in [diagonal(middle, self.block), -diagonal(middle, self.block)] {
                self.split(middle, arm, &mut triangles);
            }
        }
        triangles
    }

    /// The triangle whose longest side reaches `arm` each way from `middle`.
    fn split(&self, middle: IVec2, mut arm: IVec2, triangles: &mut Vec<[UVec2; 3]>) {
        if self.keeps(middle) && arm.abs() != IVec2::ONE {
            let apex = -arm.perp();
            self.split(middle + (apex + arm) / 2, (apex - arm) / 2, triangles);
            return self.split(middle + (apex - arm) / 2, -(apex + arm) / 2, triangles);
        }
        if self.keeps(middle) && arm.dot(OWN_DIAGONAL) == 0 {
            // Both halves of the quad come here, and both turn.
            arm = arm.perp();
        }
        triangles.push([middle - arm, middle + arm, middle - arm.perp()].map(|point| point.as_uvec2() / 2));
    }

    #[inline]
    fn keeps(&self, point: IVec2) -> bool {
        self.points.contains(point.as_uvec2()) && self.kept[self.points.index_of(point.as_uvec2())]
    }
}

/// The points that lie twice `reach` apart, from `first`.
fn lattice(points: GridRect, first: IVec2, reach: i32) -> impl Iterator<Item = IVec2> {
    let counts = (points.max.as_ivec2() - 1 - first) / (2 * reach) + 1;
    GridRect::from_size(counts.as_uvec2()).coords().map(move |at| first + at.as_ivec2() * 2 * reach)
}

/// From the middle of a square to a corner, along the line that halves it. The lines alternate like a chequerboard.
#[inline]
fn diagonal(middle: IVec2, reach: i32) -> IVec2 {
    ivec2(reach, if (middle.x ^ middle.y) & (2 * reach) == 0 { reach } else { -reach })
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3Swizzles};

    use super::*;
    use crate::world::Terrain;
    use crate::world::random::value_noise;

    #[test]
    fn triangles_cover_the_grid_without_cracks_and_keep_to_the_tolerance() {
        let height = |at: UVec2| value_noise(1, at.as_vec2() / 9.0, u32::MAX) * 6.0;
        let terrain = Terrain::from_fn(UVec2::splat(33), 1.0, height).unwrap();
        let counts = [0.0, 0.1, 0.5, 50.0].map(|tolerance_m| {
            let triangles = Rtin::of(&terrain.to_field(), 8, |_| tolerance_m).triangles();
            let edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
            let is_on_rim = |a: UVec2, b: UVec2| (a.cmpeq(b) & (a % 32).cmpeq(UVec2::ZERO)).any();
            assert!(edges.iter().all(|&(a, b)| is_on_rim(a, b) || edges.contains(&(b, a))));

            let mut area = 0.0;
            for [a, b, c] in triangles.iter().map(|corners| corners.map(|at| terrain.point_at(at.as_vec2()))) {
                area += (b - a).cross(c - a).y / 2.0;
                for weights in GridRect::from_size(UVec2::splat(9)).coords().filter(|at| at.element_sum() <= 8) {
                    let Vec2 { x, y } = weights.as_vec2() / 8.0;
                    let point = a + (b - a) * x + (c - a) * y;
                    assert!((point.y - terrain.height_at(point.xz())).abs() <= tolerance_m * Rtin::WORST_CASE + 1e-4);
                }
            }
            assert_eq!(area, 32.0 * 32.0);
            triangles.len()
        });
        assert!(counts.is_sorted_by(|finer, coarser| finer > coarser) && counts[3] == 32, "{counts:?}");
    }
}
