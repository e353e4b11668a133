//! Fractal gradient noise on a regular grid.
//!
//! Between two rows of an octave's lattice, every row of samples is a weighted sum of the same four vectors.
//! So the hashing is done once for each lattice row, and the work for each sample is four multiplications that
//! the compiler vectorises. No operation is fused or reordered, so every machine gives the same bits.

use glam::{DVec2, I64Vec2, UVec2, Vec2};
use multiversion::multiversion;

use crate::progress::{Cancelled, Progress};
use crate::world::random::{mix, unit};
use crate::world::{GridRect, ScalarField};

/// Not quite 2, so that the octaves' lattices never line up.
const LACUNARITY: f64 = 1.973;
/// These bring the sum of the octaves to about 0 to 1.
const SMOOTH_GAIN: f32 = 0.75;
const RIDGE_GAIN: f32 = 0.62;
/// How quickly a ridge falls away from where the noise crosses zero.
const RIDGE_SHARPNESS: f32 = 1.7;
/// An octave is damped where the one before is lower than `FULL_CREST`, so that valleys stay smooth.
const FULL_CREST: f32 = 0.55;
const CREST_GAIN: f32 = 1.8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fractal {
    pub seed: u64,
    pub wavelength_m: f32,
    pub octaves: u32,
    /// How much each octave counts against the one before.
    pub roughness: f32,
    /// Folds each octave into sharp crests, and lets detail grow only on the crests before it.
    pub ridged: bool,
}

impl Fractal {
    pub fn new(seed: u64, wavelength_m: f32, octaves: u32) -> Self {
        Self { seed, wavelength_m, octaves, roughness: 0.5, ridged: false }
    }

    /// Values from about 0 to 1 for the samples of `rect`, the sample (0, 0) being at `origin`.
    pub fn block(&self, origin: Vec2, rect: GridRect, spacing_m: f32) -> Vec<f32> {
        let mut total = 0.0;
        let mut amplitude = 1.0;
        let mut step = f64::from(spacing_m) / f64::from(self.wavelength_m);
        let mut octave = |number: u32| {
            let seed = mix(self.seed ^ mix(number.into()));
            let shift = DVec2::new(unit(seed).into(), unit(seed >> 16).into());
            let octave = Octave::new(seed, origin.as_dvec2() / f64::from(spacing_m), shift, step, rect, amplitude);
            total += amplitude * amplitude;
            amplitude *= self.roughness;
            step *= LACUNARITY;
            octave
        };
        let mut octaves: Vec<Octave> = (0..self.octaves).map(&mut octave).collect();
        let mut values = vec![0.0; rect.area()];
        sum_octaves(&mut octaves, rect, self.ridged, total.sqrt().recip(), &mut values);
        values
    }

    pub fn field(
        &self,
        origin: Vec2,
        size: UVec2,
        spacing_m: f32,
        progress: &Progress,
    ) -> Result<ScalarField, Cancelled> {
        ScalarField::try_from_bands(size, progress, |rect| self.block(origin, rect, spacing_m))
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn sum_octaves(octaves: &mut [Octave], rect: GridRect, ridged: bool, scale: f32, values: &mut [f32]) {
    let width = rect.size().x as usize;
    let mut crests = vec![0.0_f32; width];
    for (row, z) in values.chunks_exact_mut(width).zip(rect.min.y..) {
        row.fill(if ridged { 0.0 } else { 0.5 });
        if ridged {
            crests.fill(1.0);
        }
        for octave in octaves.iter_mut() {
            let [a, b, c, d] = octave.advance_to(z);
            let amplitude = octave.amplitude * scale;
            let [near, far] = &octave.rows;
            let noise = near.level.iter().zip(&near.slope).zip(far.level.iter().zip(&far.slope));
            let noise = noise.map(|((p, q), (r, s))| p * a + q * b + r * c + s * d);
            if ridged {
                for ((value, crest), noise) in row.iter_mut().zip(&mut crests).zip(noise) {
                    let fold = 1.0 - RIDGE_SHARPNESS * noise.abs();
                    let ridge = fold * fold * *crest;
                    *value += ridge * amplitude * RIDGE_GAIN;
                    *crest = if ridge < FULL_CREST { ridge * CREST_GAIN } else { 1.0 };
                }
            } else {
                for (value, noise) in row.iter_mut().zip(noise) {
                    *value += noise * (amplitude * SMOOTH_GAIN);
                }
            }
        }
    }
}

/// One lattice row, blended along X: the noise on the row itself, and its slope along Z.
#[derive(Default)]
struct LatticeRow {
    level: Vec<f32>,
    slope: Vec<f32>,
}

struct Octave {
    seed: u64,
    amplitude: f32,
    /// The lattice position of the sample (0, 0), and the lattice squares per sample.
    start: DVec2,
    step: f64,
    first_column: i64,
    /// For each column of samples: its lattice square from the first, how far across that it is, and that eased.
    squares: Vec<u32>,
    across: Vec<f32>,
    eased: Vec<f32>,
    /// The lattice row that `rows` starts at.
    row: Option<i64>,
    rows: [LatticeRow; 2],
    /// Scratch: each lattice point of a row, as its gradient and its value.
    points: Vec<[f32; 3]>,
}

#[inline]
fn ease(t: f32) -> f32 {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

impl Octave {
    fn new(seed: u64, origin_samples: DVec2, shift: DVec2, step: f64, rect: GridRect, amplitude: f32) -> Self {
        // Far from zero, truncating is the same as rounding down, and much quicker.
        let start = origin_samples * step + shift + 1_048_576.0;
        let positions = (rect.min.x..rect.max.x).map(|x| start.x + f64::from(x) * step);
        let first_column = (start.x + f64::from(rect.min.x) * step) as i64;
        let (squares, across): (Vec<u32>, Vec<f32>) =
            positions.map(|x| ((x as i64 - first_column) as u32, (x - x as i64 as f64) as f32)).unzip();
        let eased = across.iter().copied().map(ease).collect();
        Self {
            seed,
            amplitude,
            start,
            step,
            first_column,
            squares,
            across,
            eased,
            row: None,
            rows: Default::default(),
            points: Vec::new(),
        }
    }

    /// Makes `rows` the lattice rows around sample row `z`, and returns the weights of their four vectors.
    #[inline(always)]
    fn advance_to(&mut self, z: u32) -> [f32; 4] {
        let position = self.start.y + f64::from(z) * self.step;
        let row = position as i64;
        let across = (position - position as i64 as f64) as f32;
        if self.row != Some(row) {
            if self.row == Some(row - 1) {
                self.rows.swap(0, 1)
            } else {
                self.blend_row(0, row)
            }
            self.blend_row(1, row + 1);
            self.row = Some(row);
        }
        let eased = ease(across);
        [1.0 - eased, (1.0 - eased) * across, eased, eased * (across - 1.0)]
    }

    #[inline(always)]
    fn blend_row(&mut self, slot: usize, row: i64) {
        let point = |column: i64| {
            let bits = mix(self.seed ^ I64Vec2::new(column, row).as_u64vec2().dot([1, 1 << 32].into()));
            // A value of its own keeps the noise from being zero at every lattice point.
            [(unit(bits) - 0.5) * 2.2, (unit(bits >> 16) - 0.5) * 2.2, (unit(bits >> 32) - 0.5) * 0.6]
        };
        let blend = |left: [f32; 3], right: [f32; 3], across: f32, eased: f32| {
            let near = left[2] + left[0] * across;
            let far = right[2] + right[0] * (across - 1.0);
            (near + (far - near) * eased, left[1] + (right[1] - left[1]) * eased)
        };
        let LatticeRow { level, slope } = &mut self.rows[slot];
        level.resize(self.squares.len(), 0.0);
        slope.resize(self.squares.len(), 0.0);
        // An octave finer than the samples skips most lattice points, so it has no use for a table of them.
        let is_sparse = self.step > 2.0;
        self.points.clear();
        self.points.extend(
            (0..=i64::from(self.squares[self.squares.len() - 1]) + 1)
                .take_while(|_| !is_sparse)
                .map(|square| point(self.first_column + square)),
        );
        for (((level, slope), &square), (&across, &eased)) in
            level.iter_mut().zip(slope).zip(&self.squares).zip(self.across.iter().zip(&self.eased))
        {
            let at = |square: u32| {
                self.points
                    .get(square as usize)
                    .copied()
                    .unwrap_or_else(|| point(self.first_column + i64::from(square)))
            };
            (*level, *slope) = blend(at(square), at(square + 1), across, eased);
        }
    }
}
