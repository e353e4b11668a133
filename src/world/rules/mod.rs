//! Where a layer of plants, or of ground, may be put.

mod ground_share;
mod ragged;
mod suitability;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::ground_share::GroundShare;
pub use self::suitability::Suitability;
use crate::world::limits::{self, Invalid};
use crate::world::{Interval, LayerId};

/// Patches of plants with gaps between them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Clumps {
    /// The width of a patch, in metres.
    pub size: f32,
    /// About the share of the ground that patches take.
    pub cover: f32,
}

impl Default for Clumps {
    fn default() -> Self {
        Self { size: 20.0, cover: 0.5 }
    }
}

/// Slopes that face one way. Level ground faces none.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Aspect {
    /// The bearing of downhill, in degrees clockwise from north.
    pub facing: f32,
    /// Degrees to either side. The outer quarter fades.
    pub spread: f32,
}

impl Default for Aspect {
    fn default() -> Self {
        Self { facing: 0.0, spread: 90.0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeepAway {
    pub layer: LayerId,
    /// Metres on the map.
    pub distance: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroundRule {
    /// A ground layer.
    pub layer: LayerId,
    /// Whether to keep off it, and not on it.
    #[serde(default)]
    pub avoid: bool,
}

/// Growing under the crowns of other layers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Shelter {
    /// With none, the rule does not apply.
    pub layers: Vec<LayerId>,
    /// The share of the density that grows in the open.
    pub open: f32,
}

/// Ranges are hard limits; softness fades inward from them. The fields are the keys of scripts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Degrees.
    pub slope: Option<Interval>,
    pub slope_softness: f32,
    pub aspect: Option<Aspect>,
    /// Metres.
    pub altitude: Option<Interval>,
    pub altitude_softness: f32,
    /// From 0, an even fade, to 1: how much the soft edges of slope and height break into tongues and patches.
    pub raggedness: f32,
    /// The least map distance between two plants of the layer, in metres.
    pub spacing: f32,
    pub keep_away: Vec<KeepAway>,
    pub shelter: Shelter,
    pub clumps: Option<Clumps>,
    /// From -1 in hollows to 1 on ridges. This range and the next two have edges of a fixed softness.
    pub curvature: Option<Interval>,
    /// From 0 to 1, on the maps that erosion leaves.
    pub flow: Option<Interval>,
    pub deposit: Option<Interval>,
    /// Metres above the nearest water, with `altitude_softness`. With no water, it does not apply.
    pub above_water: Option<Interval>,
    /// Metres from the nearest shore, negative in the water. Its edges have a softness that follows its width.
    pub water_distance: Option<Interval>,
    pub ground: Option<GroundRule>,
    /// Metres from the edges of roads, and from objects.
    pub road_distance: f32,
    pub object_distance: f32,
}

impl Rules {
    /// What snow and rock have in nature.
    pub const NATURAL_RAGGEDNESS: f32 = 0.8;

    /// Those about the lie of the land, which suit ground layers too.
    pub fn of_land(&self) -> Self {
        Self {
            spacing: 0.0,
            keep_away: Vec::new(),
            shelter: Shelter::default(),
            ground: None,
            road_distance: 0.0,
            object_distance: 0.0,
            ..self.clone()
        }
    }

    pub fn reads_water(&self) -> bool {
        self.above_water.is_some() || self.water_distance.is_some()
    }

    /// The other layers whose plants they read.
    pub fn neighbours(&self) -> impl Iterator<Item = LayerId> {
        self.keep_away.iter().map(|rule| rule.layer).chain(self.shelter.layers.iter().copied())
    }

    /// Passes each of those layers through `change`; `None` removes its rule.
    pub fn revise_neighbours(&mut self, change: impl Fn(LayerId) -> Option<LayerId>) {
        self.keep_away.retain_mut(|rule| change(rule.layer).map(|layer| rule.layer = layer).is_some());
        self.shelter.layers = self.shelter.layers.iter().copied().filter_map(change).collect();
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let ranges = [
            (self.slope, limits::SLOPE),
            (self.altitude, limits::HEIGHT.named("altitude")),
            (self.curvature, limits::CURVATURE),
            (self.flow, limits::SHARE.named("flow")),
            (self.deposit, limits::SHARE.named("deposit")),
            (self.above_water, limits::HEIGHT.named("above_water")),
            (self.water_distance, limits::WATER_DISTANCE),
        ];
        for (range, limit) in ranges {
            range.unwrap_or(Interval::ALL).check(limit)?;
        }
        limits::SLOPE.named("slope_softness").check(self.slope_softness)?;
        if let Some(aspect) = self.aspect {
            limits::ANGLE.named("aspect.facing").check(aspect.facing)?;
            limits::ASPECT_SPREAD.check(aspect.spread)?;
        }
        limits::RISE.named("altitude_softness").check(self.altitude_softness)?;
        limits::SHARE.named("raggedness").check(self.raggedness)?;
        limits::PLANT_SPACING.check(self.spacing)?;
        limits::PLANT_SPACING.named("road_distance").check(self.road_distance)?;
        limits::PLANT_SPACING.named("object_distance").check(self.object_distance)?;
        limits::SHARE.named("shelter.open").check(self.shelter.open)?;
        for rule in &self.keep_away {
            limits::PLANT_SPACING.named("keep_away.distance").check(rule.distance)?;
        }
        self.clumps.map_or(Ok(()), |clumps| {
            limits::CLUMP_SIZE.check(clumps.size)?;
            limits::SHARE.named("clumps.cover").check(clumps.cover)
        })
    }
}
