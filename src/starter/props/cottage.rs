//! A half-timbered cottage on a stone plinth, with a tiled roof. Its ridge runs along X, and its door faces +Z.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::builder::{Coat, IRON, PropBuilder, STONE};
use super::materials::PropMaterial::{Glass, Masonry, Mottled, Plaster, Wood};
use crate::world::Mesh;

const HALF_LENGTH_M: f32 = 4.0;
const HALF_DEPTH_M: f32 = 2.6;
/// The heights of the top of the plinth, the rail under the windows, the top of the walls, and the ridge.
const PLINTH_M: f32 = 0.55;
const RAIL_M: f32 = 1.25;
const EAVES_M: f32 = 2.85;
const RIDGE_M: f32 = 5.55;
const OVERHANG_M: f32 = 0.45;
/// A timber of the frame is this wide and deep, and half sunk in the wall.
const TIMBER_M: Vec2 = vec2(0.17, 0.09);

const OAK: Coat = Coat(Wood, 0x7e_7066);
const PAINTED: Coat = Coat(Wood, 0x80_a0a4);
const WHITE: Coat = Coat(Wood, 0xff_ffff);
const SLAB: Coat = Coat(Mottled, 0xb4_b0a8);
const TILE_TINTS: [u32; 5] = [0xb8_8068, 0xae_7460, 0xc0_8c70, 0xa0_7262, 0xb0_846e];

/// What fills a wall between two posts.
#[derive(Clone, Copy)]
enum Bay {
    Window,
    Door,
    /// A strut that rises to the right, or to the left.
    Brace(bool),
}

pub fn cottage() -> Mesh {
    use Bay::{Brace, Door, Window};
    let mut prop = PropBuilder::new(1);
    let corner = vec3(HALF_LENGTH_M + 0.08, 0.0, HALF_DEPTH_M + 0.08);
    prop.block(STONE, (-corner).with_y(-0.8), corner.with_y(PLINTH_M));
    let gable = [(-1.0, PLINTH_M), (1.0, PLINTH_M), (1.0, EAVES_M), (0.0, RIDGE_M), (-1.0, EAVES_M)];
    let ends = [-HALF_LENGTH_M, HALF_LENGTH_M].map(|x| (Vec3::X * x, Vec2::ONE));
    prop.sweep(Coat(Plaster, 0xff_ffff), &gable.map(|(side, y)| vec2(side * HALF_DEPTH_M, y)), Vec3::NEG_Z, &ends);
    chimney(&mut prop, vec3(-2.5, 0.0, -0.1));

    let long_walls = [
        [(Brace(true), 1.1), (Window, 2.2), (Door, 1.4), (Window, 2.2), (Brace(false), 1.1)],
        [(Brace(true), 1.2), (Window, 2.2), (Brace(false), 1.2), (Window, 2.2), (Brace(false), 1.2)],
    ];
    for (bays, turn) in long_walls.into_iter().zip([0.0, PI]) {
        prop.frame = Affine3A::from_rotation_y(turn);
        roof_slope(&mut prop);
        prop.frame *= Affine3A::from_translation(Vec3::Z * HALF_DEPTH_M);
        wall(&mut prop, HALF_LENGTH_M, &bays);
        prop.frame = Affine3A::from_rotation_y(turn + FRAC_PI_2) * Affine3A::from_translation(Vec3::Z * HALF_LENGTH_M);
        wall(&mut prop, HALF_DEPTH_M, &[(Brace(true), 1.5), (Window, 2.2), (Brace(false), 1.5)]);
        gable_frame(&mut prop);
    }
    prop.frame = Affine3A::IDENTITY;
    ridge(&mut prop);
    prop.mesh()
}

/// In a wall's space, X runs along it and Z out of it. Each timber stands a little proud of those that it meets.
fn timber(prop: &mut PropBuilder, from: Vec2, to: Vec2, proud_m: f32) {
    prop.beam(OAK, [from, to].map(|end| end.extend(proud_m)), (to - from).perp().extend(0.0), TIMBER_M);
}

/// Each bay has its width.
fn wall(prop: &mut PropBuilder, half_width_m: f32, bays: &[(Bay, f32)]) {
    let sill_m = PLINTH_M + TIMBER_M.x / 2.0;
    let plate_m = EAVES_M - TIMBER_M.x / 2.0;
    timber(prop, vec2(-half_width_m, plate_m), vec2(half_width_m, plate_m), 0.006);
    let corner = vec3(-half_width_m + 0.05, 0.0, -0.05);
    prop.beam(OAK, [corner.with_y(PLINTH_M), corner.with_y(EAVES_M)], Vec3::X, Vec2::splat(0.23));
    let mut left = -half_width_m;
    for (index, &(bay, width_m)) in bays.iter().enumerate() {
        let right = left + width_m;
        if index > 0 {
            timber(prop, vec2(left, PLINTH_M), vec2(left, plate_m), 0.002);
        }
        if !matches!(bay, Bay::Door) {
            timber(prop, vec2(left, sill_m), vec2(right, sill_m), -0.003);
            timber(prop, vec2(left, RAIL_M), vec2(right, RAIL_M), -0.006);
        }
        match bay {
            Bay::Window => window(prop, vec2(left.midpoint(right), RAIL_M + 0.14), vec2(0.9, 1.0)),
            Bay::Door => door(prop, left.midpoint(right), width_m - TIMBER_M.x),
            Bay::Brace(rises_right) => {
                let [foot, head] = if rises_right { [left + 0.2, right - 0.2] } else { [right - 0.2, left + 0.2] };
                timber(prop, vec2(foot, sill_m), vec2(head, plate_m), -0.012);
            }
        }
        left = right;
    }
}

fn gable_frame(prop: &mut PropBuilder) {
    const COLLAR_M: f32 = 4.3;
    let half_width_at = |y: f32| HALF_DEPTH_M * (RIDGE_M - y) / (RIDGE_M - EAVES_M);
    timber(prop, vec2(-half_width_at(COLLAR_M), COLLAR_M), vec2(half_width_at(COLLAR_M), COLLAR_M), 0.0);
    timber(prop, vec2(0.0, COLLAR_M), vec2(0.0, RIDGE_M - 0.1), -0.004);
    for side in [-1.0, 1.0] {
        timber(prop, vec2(side * 0.95, EAVES_M - 0.05), vec2(side * 0.95, COLLAR_M), -0.004);
        timber(prop, vec2(side * HALF_DEPTH_M, EAVES_M - 0.1), vec2(0.0, RIDGE_M - 0.1), 0.012 + side * 0.002);
    }
    window(prop, vec2(0.0, EAVES_M + 0.4), vec2(0.6, 0.7));
}

/// `foot` is the middle of its lower edge.
fn window(prop: &mut PropBuilder, foot: Vec2, size: Vec2) {
    let at = |x: f32, y: f32, z: f32| (foot + vec2(x / 2.0, y) * size).extend(z);
    // One face: simplifying would fold a thin box into the wall.
    let pane =
        [(-1.0, 0.0), (1.0, 0.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| (at(x, y, 0.016), vec2(x / 2.0, y) + foot));
    prop.face(Coat(Glass, 0x4c_5a66), &pane, |corner| if corner < 2 { 0.6 } else { 1.0 });
    for (x, width_m) in [(-1.0, 0.07), (0.0, 0.06), (1.0, 0.07)] {
        prop.beam(WHITE, [at(x, 0.0, 0.01), at(x, 1.0, 0.01)], Vec3::X, vec2(width_m, 0.025 + width_m));
    }
    for (y, width_m) in [(0.02, 0.06), (0.35, 0.03), (0.67, 0.03), (1.0, 0.06)] {
        prop.beam(WHITE, [at(-1.0, y, 0.01), at(1.0, y, 0.01)], Vec3::Y, vec2(width_m, 0.02 + width_m));
    }
    prop.beam(OAK, [at(-1.25, -0.03, 0.05), at(1.25, -0.03, 0.05)], Vec3::Y, vec2(0.06, 0.2));
    prop.beam(OAK, [at(-1.25, 1.08, 0.02), at(1.25, 1.08, 0.02)], Vec3::Y, vec2(0.1, 0.13));
    for side in [-1.0, 1.0] {
        boards(prop, at(side * 1.6 - 0.48, 0.02, 0.025), size * vec2(0.48, 0.98), 3);
    }
}

/// A leaf of painted boards on iron straps, from its lower left `corner`.
fn boards(prop: &mut PropBuilder, corner: Vec3, size: Vec2, count: u8) {
    let board_m = size.x / f32::from(count);
    let at = |x: f32, y: f32, z: f32| corner + vec3(x, y * size.y, z);
    for x in (0..count).map(|board| (f32::from(board) + 0.5) * board_m) {
        prop.beam(PAINTED, [at(x, 0.0, 0.0), at(x, 1.0, 0.0)], Vec3::X, vec2(board_m - 0.002, 0.045));
        for y in [0.18, 0.82] {
            prop.stud(Coat(Mottled, 0x78_7878), at(x, y, 0.028), Vec3::Z, 0.008);
        }
    }
    for y in [0.18, 0.82] {
        prop.block(IRON, at(0.01, y, 0.0) - Vec3::Y * 0.02, at(size.x - 0.01, y, 0.028) + Vec3::Y * 0.02);
    }
}

fn door(prop: &mut PropBuilder, x: f32, opening_m: f32) {
    const THRESHOLD_M: f32 = 0.34;
    const HEAD_M: f32 = 2.42;
    // It reaches below the top of the plinth, so it stands in front of that.
    const FACE_M: f32 = 0.09;
    let half_m = opening_m / 2.0 - 0.1;
    boards(prop, vec3(x - half_m, THRESHOLD_M, FACE_M), vec2(2.0 * half_m, HEAD_M - THRESHOLD_M), 6);
    for side in [x - half_m - 0.06, x + half_m + 0.06] {
        prop.beam(OAK, [vec3(side, 0.1, 0.06), vec3(side, HEAD_M, 0.06)], Vec3::X, vec2(0.14, 0.2));
    }
    let lintel = [-1.0, 1.0].map(|side| vec3(x + side * (half_m + 0.24), HEAD_M + 0.07, 0.06));
    prop.beam(OAK, lintel, Vec3::Y, vec2(0.17, 0.23));
    let knob = [(0.0, 0.045), (0.008, 0.045), (0.012, 0.012), (0.04, 0.012), (0.05, 0.03), (0.07, 0.03), (0.08, 0.012)];
    prop.turned(IRON, vec3(x + half_m - 0.1, 1.3, FACE_M + 0.02), Vec3::Z, 10, &knob);
    for (top_m, reach_m, half_width_m) in [(THRESHOLD_M, 0.45, 0.75), (THRESHOLD_M / 2.0, 0.78, 0.85)] {
        let ends = [-half_width_m, half_width_m].map(|aside| vec3(x + aside, top_m - 0.4, reach_m / 2.0));
        prop.beam(SLAB, ends, Vec3::Y, vec2(0.8, reach_m));
    }
}

/// The side that faces +Z: boards on rafters, and courses of tiles, each a little askew.
fn roof_slope(prop: &mut PropBuilder) {
    const COURSES: u8 = 20;
    const TILES_ALONG: u8 = 40;
    const TILE_THICKNESS_M: f32 = 0.022;
    let down = vec3(0.0, EAVES_M - RIDGE_M, HALF_DEPTH_M).normalize();
    let out = down.cross(Vec3::X);
    let slope_m = vec2(RIDGE_M - EAVES_M, HALF_DEPTH_M).length() + OVERHANG_M;
    let half_m = HALF_LENGTH_M + OVERHANG_M;
    let at = |x: f32, down_m: f32, out_m: f32| vec3(x, RIDGE_M + 0.08, 0.0) + down * down_m + out * out_m;

    let deck = [at(0.0, -0.02, 0.0), at(0.0, slope_m - 0.03, 0.0)];
    prop.beam(Coat(Wood, 0x84_5c48), deck, Vec3::X, vec2(2.0 * half_m - 0.04, 0.05));
    for x in (-6_i8..=6).map(|rafter| f32::from(rafter) * 0.64) {
        prop.beam(OAK, [at(x, slope_m - 0.8, -0.08), at(x, slope_m - 0.08, -0.08)], Vec3::X, vec2(0.08, 0.11));
    }
    for x in [-half_m, half_m] {
        // One side's lies just outside the other's, where they cross.
        let x = x + 0.003;
        prop.beam(OAK, [at(x, -0.08, -0.01), at(x, slope_m, -0.01)], Vec3::X, vec2(0.05, 0.22));
    }

    let tile_m = vec2(2.0 * half_m / f32::from(TILES_ALONG), slope_m / f32::from(COURSES));
    for course in 0..COURSES {
        for tile in 0..TILES_ALONG + course % 2 {
            let left = (f32::from(tile) - f32::from(course % 2) / 2.0) * tile_m.x - half_m;
            let [left, right] = [left + 0.004, left + tile_m.x - 0.004].map(|x| x.clamp(-half_m, half_m));
            let head_m = f32::from(course) * tile_m.y - 0.03;
            let foot_m = head_m + tile_m.y + 0.05 + prop.rng.around(0.009);
            let [left_lift_m, right_lift_m] = [(); 2].map(|()| 0.066 + prop.rng.around(0.005));
            let coat = Coat(Mottled, TILE_TINTS[prop.rng.between(0.0, TILE_TINTS.len() as f32) as usize]);
            let shift = prop.rng.within(Vec2::ONE);
            let corner = |x: f32, down_m: f32, out_m: f32| (at(x, down_m, out_m), shift + vec2(x, out_m - down_m));
            let [low_left, low_right] = [corner(left, foot_m, left_lift_m), corner(right, foot_m, right_lift_m)];
            let top = [low_left, low_right, corner(right, head_m, 0.03), corner(left, head_m, 0.03)];
            // It is darker where the next course lies over it.
            prop.face(coat, &top, |index| if index < 2 { 1.0 } else { 0.62 });
            let under_left = corner(left, foot_m, left_lift_m - TILE_THICKNESS_M);
            let under_right = corner(right, foot_m, right_lift_m - TILE_THICKNESS_M);
            prop.face(coat, &[under_left, under_right, low_right, low_left], |_| 0.6);
        }
    }
}

fn ridge(prop: &mut PropBuilder) {
    const TILES: u8 = 21;
    let half_m = HALF_LENGTH_M + OVERHANG_M + 0.04;
    let tile_m = 2.0 * half_m / f32::from(TILES);
    for (tile, &tint) in (0..TILES).zip(TILE_TINTS.iter().cycle()) {
        let start = vec3(f32::from(tile) * tile_m - half_m, RIDGE_M + 0.11, 0.0);
        prop.turned(Coat(Mottled, tint), start, Vec3::X, 10, &[(0.0, 0.13), (tile_m, 0.112)]);
    }
}

fn chimney(prop: &mut PropBuilder, at: Vec3) {
    const TOP_M: f32 = RIDGE_M + 0.85;
    let half = vec3(0.36, 0.0, 0.46);
    prop.block(Coat(Masonry, 0xf0_e8e0), (at - half).with_y(EAVES_M), (at + half).with_y(TOP_M));
    prop.beam(SLAB, [at.with_y(TOP_M), at.with_y(TOP_M + 0.09)], Vec3::X, vec2(0.86, 1.06));
    for z in [-0.22, 0.22] {
        let base = at + vec3(0.0, TOP_M + 0.09, z);
        let pot = [(0.0, 0.15), (0.32, 0.115), (0.33, 0.14), (0.39, 0.14)];
        prop.turned(Coat(Mottled, TILE_TINTS[2]), base, Vec3::Y, 12, &pot);
        prop.stud(Coat(Mottled, 0x18_1818), base + Vec3::Y * 0.39, Vec3::Y, 0.115);
    }
}
