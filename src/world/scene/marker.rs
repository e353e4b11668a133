//! Points and volumes that mean something to the game.

use std::collections::BTreeMap;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::limits::{self, Invalid, require};
use crate::world::{MarkerId, Pose};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MarkerShape {
    #[default]
    Point,
    Box,
    Sphere,
}

impl MarkerShape {
    pub const ALL: [Self; 3] = [Self::Point, Self::Box, Self::Sphere];

    pub fn label(self) -> &'static str {
        ["Point", "Box", "Sphere"][self as usize]
    }
}

/// A named, typed place for the game: a spawn point, a trigger. The fields are the keys of scripts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Marker {
    #[serde(skip)]
    pub id: MarkerId,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub shape: MarkerShape,
    /// A volume is centred on it, and its scale is the size in metres.
    pub pose: Pose,
    pub properties: BTreeMap<String, String>,
}

impl Marker {
    /// In metres along its own axes, if it is a volume. A sphere is as wide as its largest scale.
    pub fn volume_size(&self) -> Option<Vec3> {
        let size = self.pose.scale.abs();
        match self.shape {
            MarkerShape::Point => None,
            MarkerShape::Box => Some(size),
            MarkerShape::Sphere => Some(Vec3::splat(size.max_element())),
        }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        [&self.name, &self.kind]
            .into_iter()
            .chain(self.properties.keys())
            .try_for_each(|name| limits::check_name(name))?;
        let is_text = |value: &String| value.len() <= limits::MAX_TEXT_BYTES && !value.contains(limits::is_unprintable);
        require(self.properties.values().all(is_text), || {
            format!("a property is one line of at most {} bytes", limits::MAX_TEXT_BYTES)
        })?;
        self.pose.check()
    }
}
