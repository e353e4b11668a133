//! Lakes and rivers, as they are authored. The sea is the environment's `water`.

mod river;

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::river::{River, RiverMeasure, RiverSettings};
use crate::world::LakeId;
use crate::world::limits::{self, Invalid};

/// The fields are the keys of scripts and of exports.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LakeSettings {
    pub name: String,
    /// Any place in its basin.
    #[schemars(with = "[f32; 2]")]
    pub at: Vec2,
    /// The height that it fills to, unless it spills before that.
    pub level: f32,
    /// Whether the terrain's edge holds it in, as for a lake that goes on beyond the map.
    pub held_by_edge: bool,
}

impl LakeSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        self.at.to_array().into_iter().try_for_each(|metres| limits::COORDINATE.check(metres))?;
        limits::HEIGHT.named("level").check(self.level)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lake {
    pub id: LakeId,
    pub settings: LakeSettings,
}

impl Lake {
    /// A lake that is yet to be added to a world.
    pub fn new(settings: LakeSettings) -> Self {
        Self { id: LakeId::default(), settings }
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }
}

/// How all lakes and rivers look. The fields are the keys of scripts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FreshWater {
    /// The sRGB colour of deep water.
    pub colour: [u8; 3],
    /// The depth, in metres, at which the bottom can hardly be seen.
    pub clarity: f32,
    /// Of still water, from 0, a mirror, to 1.
    pub ripples: f32,
}

impl Default for FreshWater {
    fn default() -> Self {
        Self { colour: [20, 66, 70], clarity: 4.0, ripples: 0.2 }
    }
}

impl FreshWater {
    pub fn check(self) -> Result<(), Invalid> {
        limits::CLARITY.check(self.clarity)?;
        limits::SHARE.named("ripples").check(self.ripples)
    }
}
