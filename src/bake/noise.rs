//! The tiling noise texture behind ground detail, clouds and waves.

use std::ops::Range;

use glam::UVec2;

use super::mip_levels;
use crate::world::Picture;
use crate::world::random::value_noise;

const SIDE: u32 = 256;
/// Octave `n` has 2^n lattice points along a side.
const OCTAVES: Range<i32> = 2..8;
/// For red, green and blue: each octave's weight, relative to the one before. Blue is the finest.
const PERSISTENCE: [f32; 3] = [0.55, 0.75, 1.25];
/// Texels by which an octave is moved for each of its lattice points, so that the lattices do not line up.
const OCTAVE_SHIFT: u32 = 37;
const CONTRAST: f32 = 0.75;

/// Seamless fractal noise, a different one in each colour channel.
pub fn noise_mip_levels() -> Vec<Picture> {
    let texel = |at: UVec2| {
        let [red, green, blue] = [0, 1, 2].map(|channel| fractal_noise(at, channel as u64 + 1, PERSISTENCE[channel]));
        [red, green, blue, u8::MAX]
    };
    mip_levels(&Picture::from_fn(UVec2::splat(SIDE), texel), None)
}

fn fractal_noise(at: UVec2, seed: u64, persistence: f32) -> u8 {
    let mut sum = 0.0;
    let mut power = 0.0;
    for octave in OCTAVES {
        let period = 1_u32 << octave;
        let weight = persistence.powi(octave);
        let position = (at + period * OCTAVE_SHIFT).as_vec2() * period as f32 / SIDE as f32;
        sum += (value_noise(seed << 8 | u64::from(period), position, period) - 0.5) * weight;
        power += weight * weight;
    }
    ((0.5 + CONTRAST * sum / f32::sqrt(power)) * 255.0) as u8
}
