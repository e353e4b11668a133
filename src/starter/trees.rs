//! Woody plants and ferns, as tubes of bark dressed in cards of leaves. Sizes are in metres.

use std::sync::Arc;

use glam::{Quat, Vec3, uvec2, vec3};

use super::canvas::Rng;
use super::shapes::{card, empty_submesh, tube};
use super::{foliage, grounds};
use crate::world::{Mesh, Submesh};

/// Successive shoots at this angle never line up.
const GOLDEN_ANGLE: f32 = 2.399_963;

fn outwards(shoot: u32) -> Vec3 {
    Quat::from_rotation_y(shoot as f32 * GOLDEN_ANGLE) * Vec3::X
}

/// Points of an arch that sets out at the gradient `rise`, and whose gradient falls by `droop` along its length.
fn arch(from: Vec3, out: Vec3, length: f32, rise: f32, droop: f32, pieces: u32) -> Vec<Vec3> {
    let step = |piece: u32| {
        (out + Vec3::Y * (rise - droop * piece as f32 / pieces as f32)).normalize() * length / pieces as f32
    };
    (0..=pieces).scan(from, |point, piece| Some(std::mem::replace(point, *point + step(piece)))).collect()
}

pub fn fern() -> Mesh {
    let mut fronds = empty_submesh(Arc::new(foliage::fern_frond()), true);
    let mut rng = Rng(1);
    for frond in 0..13 {
        // The young fronds in the middle stand steeper.
        let out = outwards(frond);
        let age = 1.0 - frond as f32 / 13.0;
        let length = rng.between(0.85, 1.2);
        let spine = arch(out * 0.03, out, length, 3.2 - 1.9 * age, 3.6 - 1.1 * age, 5);
        card(
            &mut fronds,
            &spine,
            (out.cross(Vec3::Y) + Vec3::Y * rng.around(0.25)) * length * 0.21,
            Vec3::NEG_Y * 0.04,
        );
    }
    Mesh::new(vec![fronds])
}

pub fn conifer() -> Mesh {
    const HEIGHT: f32 = 15.0;
    const BOUGHS: u32 = 190;
    let mut trunk = empty_submesh(Arc::new(grounds::bark(512, uvec2(22, 24), [0x2c_221a, 0x86_6c54]).picture()), false);
    let mut needles = empty_submesh(Arc::new(foliage::fir_spray()), true);
    let mut rng = Rng(2);
    let rings = [(-0.6, 0.42), (0.15, 0.31), (0.8, 0.25), (3.0, 0.21), (7.0, 0.14), (11.0, 0.07), (HEIGHT - 0.6, 0.01)];
    tube(&mut trunk, &rings.map(|(height, radius)| (Vec3::Y * height, radius)), 9);

    for bough in 0..BOUGHS {
        let up = (bough as f32 / BOUGHS as f32).powf(0.88);
        let out = outwards(bough);
        let length = (0.45 + 3.1 * (1.0 - up).powf(0.85) * (0.72 + up * 2.5).min(1.0)) * rng.between(0.72, 1.12);
        let spine = arch(
            Vec3::Y * (2.3 + (HEIGHT - 3.0) * up),
            out,
            length,
            -0.42 + 1.05 * up * up + rng.around(0.14),
            -0.35,
            2,
        );
        card(
            &mut needles,
            &spine,
            (out.cross(Vec3::Y) + Vec3::Y * rng.around(0.3)) * length * 0.34,
            Vec3::NEG_Y * length * 0.19,
        );
    }
    for across in [Vec3::X, Vec3::Z] {
        card(&mut needles, &[Vec3::Y * (HEIGHT - 1.3), Vec3::Y * (HEIGHT + 0.2)], across * 0.3, Vec3::ZERO);
    }
    Mesh::new(vec![trunk, needles])
}

/// A plant that forks, and carries sprays of leaves on its last two orders of limb.
struct BranchingPlant {
    wood: Submesh,
    leaves: Submesh,
    rng: Rng,
    spray_m: f32,
}

impl BranchingPlant {
    fn grow(&mut self, from: Vec3, heading: Vec3, length: f32, radius: f32, forks_left: u32) {
        let middle = from + (heading + self.rng.in_cube() * 0.13) * length / 2.0;
        let heading = (heading + Vec3::Y * 0.13 + self.rng.in_cube() * 0.16).normalize();
        let end = middle + heading * length / 2.0;
        tube(
            &mut self.wood,
            &[(from, radius), (middle, radius * 0.8), (end, radius * if forks_left > 0 { 0.62 } else { 0.2 })],
            3 + forks_left * 2,
        );

        for spray in 0..[7, 4, 0, 0][forks_left as usize] {
            let start = if spray < 2 { end } else { from.lerp(end, self.rng.between(0.3, 1.0)) };
            let away = (heading * 0.6 + self.rng.in_cube() * vec3(1.0, 0.6, 1.0)).normalize();
            let size = self.spray_m * self.rng.between(0.75, 1.15);
            let across = away.cross(Vec3::Y + self.rng.in_cube() * 0.9).normalize_or(Vec3::X);
            card(&mut self.leaves, &[start, start + away * size], across * size / 2.0, Vec3::ZERO);
        }
        let phase = self.rng.between(0.0, 6.0);
        let aside = heading.any_orthonormal_vector();
        for fork in 0..[0, 3, 4, 6][forks_left as usize] {
            // The first limb carries on; the others leave lower down, and at wider angles.
            let spread = if fork == 0 { 0.15 } else { self.rng.between(0.8, 1.7) };
            let limb = (heading + Quat::from_axis_angle(heading, phase + fork as f32 * GOLDEN_ANGLE) * aside * spread)
                .normalize();
            let start = end.lerp(middle, (fork as f32 * 0.2).min(1.0));
            let share = self.rng.between(0.58, 0.76);
            self.grow(start, limb, length * share, radius * if fork == 0 { 0.62 } else { 0.42 }, forks_left - 1);
        }
    }

    fn new(seed: u64, bark_width_px: u32, leaf_length_px: f32, greens: [u32; 2], spray_m: f32) -> Self {
        let bark = grounds::bark(bark_width_px, uvec2(bark_width_px / 16, 9), [0x2e_2820, 0x88_7e6c]).picture();
        let spray = foliage::leaf_spray(seed, leaf_length_px, greens);
        Self {
            wood: empty_submesh(Arc::new(bark), false),
            leaves: empty_submesh(Arc::new(spray), true),
            rng: Rng(seed),
            spray_m,
        }
    }

    fn mesh(self) -> Mesh {
        Mesh::new(vec![self.wood, self.leaves])
    }
}

pub fn broadleaf() -> Mesh {
    let mut crown = BranchingPlant::new(4, 512, 70.0, [0x46_6a28, 0x74_9238], 1.55);
    tube(&mut crown.wood, &[(Vec3::Y * -0.6, 0.62), (Vec3::Y * 0.1, 0.44), (Vec3::Y * 0.7, 0.33)], 9);
    crown.grow(Vec3::Y * 0.3, Vec3::Y, 4.6, 0.35, 3);
    crown.mesh()
}

pub fn bush() -> Mesh {
    let mut crown = BranchingPlant::new(5, 64, 76.0, [0x3c_5e2a, 0x64_843a], 0.62);
    for stem in 0..7 {
        crown.grow(Vec3::NEG_Y * 0.05, (outwards(stem) * stem as f32 * 0.26 + Vec3::Y).normalize(), 0.72, 0.02, 1);
    }
    crown.mesh()
}
