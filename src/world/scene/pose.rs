//! Where an object or a marker stands, and how it is turned and scaled.

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::limits::{self, Invalid};
use crate::world::{Terrain, shorthand};

/// Where an object or a marker is. The fields are the keys of scripts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pose {
    #[schemars(with = "[f32; 2]")]
    pub at: Vec2,
    /// Metres above the ground if `grounded`, and otherwise above zero.
    pub y: f32,
    /// Whether it rises and falls with the ground.
    pub grounded: bool,
    /// Degrees about X, Y and Z, applied in the order Z, X, Y.
    #[serde(deserialize_with = "shorthand::about_y")]
    #[schemars(with = "shorthand::OneOr<[f32; 3]>")]
    pub rotation: Vec3,
    #[serde(deserialize_with = "shorthand::all_axes")]
    #[schemars(with = "shorthand::OneOr<[f32; 3]>")]
    pub scale: Vec3,
}

impl Default for Pose {
    fn default() -> Self {
        Self { at: Vec2::ZERO, y: 0.0, grounded: true, rotation: Vec3::ZERO, scale: Vec3::ONE }
    }
}

impl Pose {
    /// A pose that keeps its height above the ground if it stands near enough to it.
    pub fn from_transform(scale: Vec3, rotation: Quat, position: Vec3, terrain: &Terrain) -> Self {
        const STANDS_WITHIN_M: f32 = 0.5;
        let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
        let rotation = Vec3::new(pitch, yaw, roll).map(f32::to_degrees);
        let floating = Self { at: position.xz(), y: position.y, grounded: false, rotation, scale };
        floating.with_grounded((position.y - terrain.height_at(position.xz())).abs() < STANDS_WITHIN_M, terrain)
    }

    /// The same place, with `y` measured as asked.
    pub fn with_grounded(self, grounded: bool, terrain: &Terrain) -> Self {
        Self { y: self.position(terrain).y - if grounded { terrain.height_at(self.at) } else { 0.0 }, grounded, ..self }
    }

    pub fn position(&self, terrain: &Terrain) -> Vec3 {
        Vec3::new(self.at.x, self.y + if self.grounded { terrain.height_at(self.at) } else { 0.0 }, self.at.y)
    }

    pub fn quaternion(&self) -> Quat {
        let radians = self.rotation.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
    }

    pub fn transform(&self, terrain: &Terrain) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.quaternion(), self.position(terrain))
    }

    pub fn check(&self) -> Result<(), Invalid> {
        [self.at.x, self.y, self.at.y].into_iter().try_for_each(|metres| limits::COORDINATE.check(metres))?;
        self.rotation.to_array().into_iter().try_for_each(|degrees| limits::ANGLE.named("rotation").check(degrees))?;
        // A negative factor mirrors.
        self.scale.abs().to_array().into_iter().try_for_each(|factor| limits::OBJECT_SCALE.check(factor))
    }
}
