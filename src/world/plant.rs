//! One plant in twelve bytes. `docs/project-format.md` gives the same layout to the bit.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Quat, UVec2, Vec2, uvec2, vec2, vec3};

/// An exact place on the map, in 1/1024 m. The high 16 bits of each axis name the plant cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot(pub UVec2);

impl Spot {
    pub const PER_METRE: f32 = 1024.0;

    pub fn nearest(map: DVec2) -> Self {
        Self((map * f64::from(Self::PER_METRE)).round().as_uvec2())
    }

    #[inline]
    pub fn map(self) -> Vec2 {
        // Signed conversion is one instruction, and no spot reaches 2³¹.
        self.0.as_ivec2().as_vec2() / Self::PER_METRE
    }

    pub fn exact_map(self) -> DVec2 {
        self.0.as_dvec2() / f64::from(Self::PER_METRE)
    }

    #[inline]
    pub fn cell(self) -> UVec2 {
        self.0 >> 16
    }
}

/// All there is to a plant but its place. `.attr` files hold these eight bytes as they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Attributes {
    /// 256ths of a turn about +Y.
    pub yaw: u8,
    /// The factor is `2^((scale - 128) / 32)`.
    pub scale: u8,
    pub atlas_cell: u8,
    /// Where the plant's colour lies between the layer's two tints.
    pub tint: u8,
    /// How far the top leans towards +X and +Z, in steps of 0.75°.
    pub tilt: [i8; 2],
    /// Millimetres above the ground.
    pub offset_mm: i16,
}

impl Attributes {
    pub const UPRIGHT: Self = Self { yaw: 0, scale: 128, atlas_cell: 0, tint: 128, tilt: [0; 2], offset_mm: 0 };
    /// How an `.attr` file begins: a name and a version.
    pub const FILE_SIGNATURE: [u8; 8] = *b"SWATTR\x01\x00";
    const SCALE_STEPS_PER_OCTAVE: f32 = 32.0;
    const TILT_STEP: f32 = 0.75_f32.to_radians();

    pub fn yaw_code(degrees: f32) -> u8 {
        (degrees / 360.0 * 256.0).round().rem_euclid(256.0) as u8
    }

    /// The scale byte for a factor, before rounding.
    pub fn scale_code(factor: f32) -> f32 {
        128.0 + factor.log2() * Self::SCALE_STEPS_PER_OCTAVE
    }

    pub fn tilt_code(radians: Vec2) -> [i8; 2] {
        (radians / Self::TILT_STEP).round().to_array().map(|steps| steps as i8)
    }

    pub fn scale_factor(self) -> f32 {
        ((f32::from(self.scale) - 128.0) / Self::SCALE_STEPS_PER_OCTAVE).exp2()
    }

    /// Multiplies the scale by `factor`, to the nearest step.
    pub fn rescale(&mut self, factor: f32) {
        self.scale = Self::scale_code(self.scale_factor() * factor).round() as u8;
    }

    pub fn yaw_radians(self) -> f32 {
        f32::from(self.yaw) / 256.0 * TAU
    }

    pub fn tilt_radians(self) -> Vec2 {
        vec2(self.tilt[0].into(), self.tilt[1].into()) * Self::TILT_STEP
    }

    pub fn offset_m(self) -> f32 {
        f32::from(self.offset_mm) / 1000.0
    }

    /// Yaw first, then tilt.
    pub fn rotation(self) -> Quat {
        let (yaw, tilt) = (Quat::from_rotation_y(self.yaw_radians()), self.tilt_radians());
        if self.tilt == [0; 2] { yaw } else { Quat::from_scaled_axis(vec3(tilt.y, 0.0, -tilt.x)) * yaw }
    }
}

/// A plant within its cell. It has no height of its own: it stands on the ground.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Plant {
    /// The low 16 bits of its [`Spot`], X then Z.
    pub local: [u16; 2],
    pub attributes: Attributes,
}

impl Plant {
    #[inline]
    pub fn new(spot: Spot, attributes: Attributes) -> Self {
        Self { local: [spot.0.x as u16, spot.0.y as u16], attributes }
    }

    #[inline]
    pub fn spot(self, cell: UVec2) -> Spot {
        Spot(cell << 16 | uvec2(self.local[0].into(), self.local[1].into()))
    }
}
