//! The stonework of bridges.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3, uvec2};

use crate::world::random::{hash_at, smoothstep, unit, value_noise};
use crate::world::{Picture, byte_of};

/// The side of the wall that the texture covers once.
pub const MASONRY_M: f32 = 3.0;
const SIDE_PX: u32 = 512;
const COURSES: u32 = 10;
const STONES_PER_COURSE: u32 = 5;
const JOINT_M: f32 = 0.014;
const MORTAR: Vec3 = Vec3::new(0.36, 0.34, 0.31);
const STONES: [Vec3; 2] = [Vec3::new(0.50, 0.49, 0.46), Vec3::new(0.63, 0.58, 0.49)];

/// Coursed stone, made on first use. It repeats both ways.
pub fn masonry() -> Arc<Picture> {
    static MADE: LazyLock<Arc<Picture>> = LazyLock::new(|| {
        Arc::new(Picture::from_fn(UVec2::splat(SIDE_PX), |at| {
            colour_at((at.as_vec2() + 0.5) / SIDE_PX as f32).extend(1.0).to_array().map(byte_of)
        }))
    });
    Arc::clone(&MADE)
}

fn colour_at(uv: Vec2) -> Vec3 {
    let noise = |seed: u64, period: u32| value_noise(seed, uv * period as f32, period) - 0.5;
    let course = (uv.y * COURSES as f32) as u32;
    let stagger = (course % 2) as f32 * 0.5 + 0.3 * unit(hash_at(1, uvec2(0, course)));
    let along = uv.x * STONES_PER_COURSE as f32 + stagger + 1.0;
    let joint = |number: u32| number as f32 + 0.5 * unit(hash_at(2, uvec2(number % STONES_PER_COURSE, course)));
    let stone = along as u32 - u32::from(along < joint(along as u32));

    let down = uv.y * COURSES as f32 - course as f32;
    let from_ends_m = (along - joint(stone)).min(joint(stone + 1) - along) * MASONRY_M / STONES_PER_COURSE as f32;
    let from_beds_m = down.min(1.0 - down) * MASONRY_M / COURSES as f32;
    let inside_m = from_ends_m.min(from_beds_m) + noise(3, 48) * JOINT_M;

    let kind = hash_at(4, uvec2(stone % STONES_PER_COURSE, course));
    let weathering = 0.2 * noise(5, 6) + 0.16 * noise(6, 40) + 0.14 * noise(7, 170);
    let rounding = 0.86 + 0.14 * smoothstep(inside_m / (4.0 * JOINT_M));
    let face = STONES[0].lerp(STONES[1], unit(kind)) * (0.88 + 0.2 * unit(kind >> 16) + weathering) * rounding;
    MORTAR.lerp(face, smoothstep(inside_m / JOINT_M - 0.2))
}
