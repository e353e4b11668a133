//! The ids by which edits, rules and files refer to things. Names are for people and scripts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A vegetation layer or a ground layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "String", description = "The name of a layer")]
pub struct LayerId(pub u64);

/// A mesh in the scene's library.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SceneLayerId(pub u64);

/// A placed mesh. Objects have no names, so scripts see this number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ObjectId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "String", description = "The name of a biome")]
pub struct BiomeId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AreaId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LakeId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RiverId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoadId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MarkerId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ViewpointId(pub u64);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SceneGroupId(pub u64);

/// Anything in a world that has an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemId {
    Layer(LayerId),
    Ground(LayerId),
    Biome(BiomeId),
    Model(ModelId),
    SceneLayer(SceneLayerId),
    Object(ObjectId),
    Marker(MarkerId),
    Group(SceneGroupId),
    Area(AreaId),
    Lake(LakeId),
    River(RiverId),
    Road(RoadId),
    Row(RowId),
    Viewpoint(ViewpointId),
}
