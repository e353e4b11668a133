//! A plain rectangle of numbers, for work that needs a whole area at once: blurring, resampling, erosion.

use glam::{UVec2, Vec2, uvec2};
use rayon::prelude::*;

use crate::progress::{Cancelled, Progress};
use crate::world::{GridRect, HeightRange};

/// Rows per parallel task are chosen to hold about this many values.
const TASK_VALUES: usize = 1 << 15;

#[derive(Debug, Clone, PartialEq)]
pub struct ScalarField {
    pub size: UVec2,
    /// Row by row.
    pub values: Vec<f32>,
}

impl ScalarField {
    /// `fill` is given each row's number and its values, in parallel.
    pub fn try_from_rows(
        size: UVec2,
        progress: &Progress,
        fill: impl Fn(u32, &mut [f32]) + Sync,
    ) -> Result<Self, Cancelled> {
        let width = size.x as usize;
        let mut values = vec![0.0; GridRect::from_size(size).area()];
        let rows = values.par_chunks_exact_mut(width).enumerate().with_min_len(TASK_VALUES.div_ceil(width));
        rows.try_for_each(|(y, row)| progress.check().map(|()| fill(y as u32, row)))?;
        Ok(Self { size, values })
    }

    /// `band` gives the values of some whole rows, in parallel.
    pub fn from_bands(size: UVec2, band: impl Fn(GridRect) -> Vec<f32> + Sync) -> Self {
        Progress::unwatched(|progress| Self::try_from_bands(size, progress, band))
    }

    /// [`Self::from_bands`] that stops on a cancel, as do the other `try_` functions.
    pub fn try_from_bands(
        size: UVec2,
        progress: &Progress,
        band: impl Fn(GridRect) -> Vec<f32> + Sync,
    ) -> Result<Self, Cancelled> {
        const ROWS: u32 = 64;
        let whole = GridRect::from_size(size);
        let mut values = vec![0.0; whole.area()];
        values.par_chunks_mut((size.x * ROWS) as usize).enumerate().try_for_each(|(number, values)| {
            progress.check()?;
            let rows = GridRect::from_corner(uvec2(0, number as u32 * ROWS), uvec2(size.x, ROWS));
            values.copy_from_slice(&band(rows.intersect(whole)));
            Ok(())
        })?;
        Ok(Self { size, values })
    }

    pub fn from_fn(size: UVec2, value: impl Fn(UVec2) -> f32 + Sync) -> Self {
        Progress::unwatched(|progress| Self::try_from_fn(size, progress, value))
    }

    pub fn try_from_fn(
        size: UVec2,
        progress: &Progress,
        value: impl Fn(UVec2) -> f32 + Sync,
    ) -> Result<Self, Cancelled> {
        Self::try_from_rows(size, progress, |y, row| {
            for (slot, x) in row.iter_mut().zip(0..) {
                *slot = value(uvec2(x, y));
            }
        })
    }

    pub fn range(&self) -> HeightRange {
        self.values.par_chunks(TASK_VALUES).map(HeightRange::of).reduce(|| HeightRange::EMPTY, HeightRange::union)
    }

    /// Stretched so that its lowest value is 0 and its highest is 1.
    pub fn normalised(mut self) -> Self {
        let range = self.range();
        self.values
            .par_iter_mut()
            .with_min_len(TASK_VALUES)
            .for_each(|value| *value = (*value - range.min) / range.span().max(f32::MIN_POSITIVE));
        self
    }

    #[inline]
    pub fn get(&self, at: UVec2) -> f32 {
        self.values[at.y as usize * self.size.x as usize + at.x as usize]
    }

    pub fn row(&self, y: u32) -> &[f32] {
        &self.values[y as usize * self.size.x as usize..][..self.size.x as usize]
    }

    /// Bilinear, between samples; beyond the edge it repeats the edge.
    #[inline]
    pub fn interpolate(&self, at: Vec2) -> f32 {
        let at = at.clamp(Vec2::ZERO, (self.size - 1).as_vec2());
        let near = at.as_uvec2();
        let t = at - at.as_uvec2().as_vec2();
        let far = (near + 1).min(self.size - 1);
        let row = |y: u32| self.get(uvec2(near.x, y)) * (1.0 - t.x) + self.get(uvec2(far.x, y)) * t.x;
        row(near.y) * (1.0 - t.y) + row(far.y) * t.y
    }

    /// The mean within `reach` samples. The box narrows evenly at the edges, so a plane stays a plane.
    pub fn blurred(&self, reach: u32) -> Self {
        Progress::unwatched(|progress| self.try_blurred(reach, progress))
    }

    pub fn try_blurred(&self, reach: u32, progress: &Progress) -> Result<Self, Cancelled> {
        let window = |middle: u32, length: u32| {
            let half = reach.min(middle).min(length - 1 - middle);
            middle - half..middle + half + 1
        };
        Self::try_from_bands(self.size, progress, |band| {
            // Each column's sum over the rows in `summed`, which slide down the band, and those sums' running total.
            let mut columns = vec![0.0; self.size.x as usize];
            let mut totals = vec![0.0; self.size.x as usize + 1];
            let first = window(band.min.y, self.size.y).start;
            let mut summed = first..first;
            let mut blurred = Vec::with_capacity(band.area());
            for rows in (band.min.y..band.max.y).map(|y| window(y, self.size.y)) {
                for (change, sign) in [(summed.end..rows.end, 1.0), (summed.start..rows.start, -1.0)] {
                    for row in change.map(|y| self.row(y)) {
                        for (sum, &value) in columns.iter_mut().zip(row) {
                            *sum += sign * f64::from(value);
                        }
                    }
                }
                let mut total = 0.0;
                for (slot, column) in totals[1..].iter_mut().zip(&columns) {
                    total += column;
                    *slot = total;
                }
                blurred.extend((0..self.size.x).map(|x| window(x, self.size.x)).map(|across| {
                    let count = (across.end - across.start) * (rows.end - rows.start);
                    ((totals[across.end as usize] - totals[across.start as usize]) / f64::from(count)) as f32
                }));
                summed = rows;
            }
            blurred
        })
    }

    /// Corner to corner: the corners keep their values, and a plane stays a plane.
    pub fn resampled(self, size: UVec2) -> Self {
        Progress::unwatched(|progress| self.try_resampled(size, progress))
    }

    pub fn try_resampled(self, size: UVec2, progress: &Progress) -> Result<Self, Cancelled> {
        if size == self.size {
            return Ok(self);
        }
        let step = (self.size - 1).as_dvec2() / (size - 1).as_dvec2();
        let reach = (step.min_element() / 2.0) as u32;
        let source = if reach > 0 { self.try_blurred(reach, progress)? } else { self };
        Self::try_from_fn(size, progress, |at| source.interpolate((at.as_dvec2() * step).as_vec2()))
    }

    /// Replaces each NaN with a smooth blend of its surroundings. There must be at least one number.
    pub fn fill_gaps(&mut self) {
        const RELAXING_PASSES: usize = 4;
        if self.size == UVec2::ONE || !self.values.par_iter().any(|value| value.is_nan()) {
            return;
        }
        let known_mean = |rect: GridRect, field: &Self| {
            let known = rect.intersect(GridRect::from_size(field.size)).coords().map(|at| field.get(at));
            let (sum, count) =
                known.filter(|value| !value.is_nan()).fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
            sum / count
        };
        let mut coarse =
            Self::from_fn((self.size + 1) / 2, |at| known_mean(GridRect::from_corner(at * 2, UVec2::splat(2)), self));
        coarse.fill_gaps();

        let keep_or = |at: UVec2, guess: &dyn Fn() -> f32| if self.get(at).is_nan() { guess() } else { self.get(at) };
        let mut filled = Self::from_fn(self.size, |at| keep_or(at, &|| coarse.interpolate((at.as_vec2() - 0.5) / 2.0)));
        for _ in 0..RELAXING_PASSES {
            filled = Self::from_fn(self.size, |at| {
                keep_or(at, &|| known_mean(GridRect::from_corner(at, UVec2::ONE).grown(1), &filled))
            });
        }
        *self = filled;
    }
}
