//! Randomness as a pure function of seed and position, so that no result depends on order or threads.

use glam::{IVec2, UVec2, Vec2, ivec2};

/// Scrambles 64 bits (the SplitMix64 finaliser).
#[inline]
pub fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[inline]
pub fn hash_at(seed: u64, at: UVec2) -> u64 {
    mix(seed ^ (u64::from(at.x) << 32 | u64::from(at.y)))
}

/// The low 16 bits of a hash as a number in `[0, 1)`.
#[inline]
pub fn unit(bits: u64) -> f32 {
    f32::from(bits as u16) / 65_536.0
}

/// Smooth value noise in `[0, 1)` with features one unit wide, repeating every `period` units.
#[inline]
pub fn value_noise(seed: u64, at: Vec2, period: u32) -> f32 {
    // Rounded down without `floor`, which is a call on some processors.
    let corner = at.as_ivec2() - IVec2::from(at.cmplt(at.as_ivec2().as_vec2()));
    let t = at - corner.as_vec2();
    let t = t * t * (3.0 - 2.0 * t);
    let value = |x: i32, y: i32| unit(hash_at(seed, (corner + ivec2(x, y)).as_uvec2() % period));
    let row = |y: i32| value(0, y) + (value(1, y) - value(0, y)) * t.x;
    row(0) + (row(1) - row(0)) * t.y
}

/// 0 at or below 0, 1 at or above 1, and an S-curve between.
#[inline]
pub fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
