//! Breaks the soft edge of a range into tongues and patches, which stay within the fade.

use glam::Vec2;

use crate::world::random::{smoothstep, value_noise};

/// Each octave of the noise: the width of its features in metres, and its weight.
const OCTAVES: [(f32, f32); 4] = [(83.0, 0.3), (31.0, 0.3), (12.0, 0.24), (4.7, 0.16)];
/// A sum of octaves gathers around one half. This spreads it over the whole fade.
const CONTRAST: f32 = 2.4;
/// At full raggedness, the edge wanders over this share of the fade, and the rest is its own softness.
const MOST_WANDER: f32 = 0.8;

/// The share that is allowed at `depth` into a fade, which runs from 0 to 1. `place` is fixed to the land, in metres.
pub fn faded(depth: f32, raggedness: f32, seed: u64, place: Vec2) -> f32 {
    if depth <= 0.0 || depth >= 1.0 {
        return smoothstep(depth);
    }
    let octave = |(&(size_m, weight), number): (&(f32, f32), u64)| {
        weight * value_noise(seed.wrapping_add(number), place / size_m, u32::MAX)
    };
    let noise: f32 = OCTAVES.iter().zip(1..).map(octave).sum();
    let wander = raggedness * MOST_WANDER;
    let start = wander * ((noise - 0.5) * CONTRAST + 0.5).clamp(0.0, 1.0);
    smoothstep((depth - start) / (1.0 - wander))
}
