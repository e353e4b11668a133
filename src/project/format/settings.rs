//! The manifest's records of settings. Each names every field of the run-time struct that it stores.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::world::{
    self, AreaId, BiomeId, LakeId, LayerId, MarkerId, ModelId, ObjectId, RiverId, RoadId, RowId, SceneGroupId,
    SceneLayerId, ViewpointId,
};

/// The file's form of a run-time `Value`.
pub trait Record<Value> {
    fn store(value: &Value) -> Self;

    fn load(self) -> Value;
}

/// Declares a record with the same field names as a run-time struct. A field that only one has fails to compile.
macro_rules! record {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),+ $(,)? }) => {
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $($(#[$attribute])* $field: $type),+ }

        impl Record<world::$name> for $name {
            fn store(world::$name { $($field),+ }: &world::$name) -> Self {
                Self { $($field: Record::store($field)),+ }
            }

            fn load(self) -> world::$name {
                world::$name { $($field: self.$field.load()),+ }
            }
        }
    };
}

type Colour = [u8; 3];
type IntervalRecord = [Option<f32>; 2];

record!(LayerSettings {
    name: String,
    visible: bool,
    width: f32,
    height: f32,
    render_distance: f32,
    #[serde(rename = "cell_count")]
    atlas_cell_count: u32,
    style: BillboardStyleRecord,
    alpha_threshold: f32,
    soft_edges: bool,
    colour_key: Option<Colour>,
    flip: bool,
    wind: f32,
    collision: bool,
    collision_radius: Option<f32>,
    brush_density: Option<f32>,
    live: bool,
    fill: Option<Fill>,
    rules: Rules,
    variation: Variation,
});

record!(Variation {
    scale: [f32; 2],
    yaw: [f32; 2],
    tilt: f32,
    lean: f32,
    sink: f32,
    tint: [Colour; 2],
    #[serde(rename = "cell_weights")]
    atlas_cell_weights: Vec<f32>,
    edge: Option<StandEdge>,
});

record!(Fill { density: f32, atlas_cell: AtlasCellChoiceRecord, ground: Option<GroundRule> });
record!(StandEdge { width: f32, scale: f32 });

record!(Rules {
    slope: Option<IntervalRecord>,
    slope_softness: f32,
    aspect: Option<Aspect>,
    altitude: Option<IntervalRecord>,
    altitude_softness: f32,
    #[serde(default)]
    raggedness: f32,
    spacing: f32,
    keep_away: Vec<KeepAway>,
    shelter: Shelter,
    clumps: Option<Clumps>,
    curvature: Option<IntervalRecord>,
    flow: Option<IntervalRecord>,
    deposit: Option<IntervalRecord>,
    above_water: Option<IntervalRecord>,
    water_distance: Option<IntervalRecord>,
    ground: Option<GroundRule>,
    road_distance: f32,
    object_distance: f32,
});

record!(Aspect { facing: f32, spread: f32 });
record!(KeepAway { layer: u64, distance: f32 });
record!(Shelter { layers: Vec<u64>, open: f32 });
record!(Clumps { size: f32, cover: f32 });
record!(GroundRule { layer: u64, avoid: bool });
record!(Biome { id: u64, name: String, members: Vec<(u64, f32)> });
record!(GroundSettings { name: String, tiling: [f32; 2], tint: Colour, rules: Rules, live: bool, filled: bool });

record!(AreaSettings {
    name: String,
    points: Vec<[f32; 2]>,
    curvature: f32,
    fade: f32,
    visible: bool,
    flatten: FlattenRecord,
    raise: f32,
    stamp: Option<Stamp>,
    ground: Option<u64>,
    clear: ClearedLayersRecord,
    grow: Option<Crop>,
});

record!(Crop { layer: Option<u64>, biome: Option<u64>, density: Option<f32>, rows: Option<CropRows> });
record!(CropRows { apart: f32, step: f32, angle: f32, from: Option<[f32; 2]> });

record!(Lake { id: u64, settings: LakeSettings });
record!(LakeSettings { name: String, at: [f32; 2], level: f32, held_by_edge: bool });
record!(River { id: u64, settings: RiverSettings });
record!(FreshWater { colour: Colour, clarity: f32, ripples: f32 });

record!(RiverSettings {
    name: String,
    points: Vec<[f32; 2]>,
    width: RiverMeasureRecord,
    depth: RiverMeasureRecord,
    curvature: f32,
    irregularity: f32,
    bank: f32,
    clearance: f32,
    ground: Option<u64>,
    inflows: Vec<[f32; 3]>,
});

impl Record<Arc<world::RiverSettings>> for RiverSettings {
    fn store(settings: &Arc<world::RiverSettings>) -> Self {
        Record::<world::RiverSettings>::store(settings)
    }

    fn load(self) -> Arc<world::RiverSettings> {
        Arc::new(self.load())
    }
}

record!(Stamp { shape: StampShapeRecord, height: f32, seed: u32 });
record!(Pad { margin: f32, fade: f32 });

record!(RoadSettings {
    name: String,
    points: Vec<[f32; 2]>,
    heights: Vec<Option<f32>>,
    widths: Vec<Option<f32>>,
    width: f32,
    curvature: f32,
    closed: bool,
    max_slope: f32,
    fade_off: f32,
    clearance: f32,
    bridges: BridgesRecord,
    max_fill: f32,
    ground: Option<u64>,
    ground_offsets: Vec<[f32; 3]>,
});

record!(Row { id: u64, model: u64, layer: u64, guide: RowGuideRecord, settings: RowSettings });
record!(RowJitter { position: f32, rotation: f32, scale: f32 });

record!(RowSettings {
    name: String,
    points: Vec<[f32; 2]>,
    curvature: f32,
    closed: bool,
    offset: f32,
    both_sides: bool,
    step: f32,
    fence: bool,
    from: f32,
    to: Option<f32>,
    follow_slope: Option<bool>,
    rotation: f32,
    scale: f32,
    lift: f32,
    jitter: RowJitter,
    seed: u32,
    gap: Option<f32>,
});

impl Record<Arc<world::RowSettings>> for RowSettings {
    fn store(settings: &Arc<world::RowSettings>) -> Self {
        Record::<world::RowSettings>::store(settings)
    }

    fn load(self) -> Arc<world::RowSettings> {
        load_shared(self)
    }
}

record!(SceneLayer { id: u64, settings: SceneLayerSettings });
record!(SceneLayerSettings { name: String, visible: bool, locked: bool, draw_distance: Option<f32> });
record!(Marker {
    id: u64,
    name: String,
    kind: String,
    shape: MarkerShapeRecord,
    pose: Pose,
    properties: BTreeMap<String, String>,
});
record!(Group { id: u64, name: String, members: Vec<SceneItemRecord> });
record!(Pose { at: [f32; 2], y: f32, grounded: bool, rotation: [f32; 3], scale: [f32; 3] });

record!(Sky {
    hour: f32,
    sun: Option<[f32; 2]>,
    sun_colour: Colour,
    ambient_colour: Colour,
    ambient: f32,
    haze: f32,
    clouds: f32,
});

record!(Water { level: f32, colour: Colour, clarity: f32, ripples: f32, reflections: bool, endless: bool });
record!(Viewpoint { id: u64, name: String, eye: [f32; 3], at: [f32; 3], fov: f32 });

/// Declares a record with the same variants as a run-time enum. A variant that only one has fails to compile.
macro_rules! enum_record {
    ($record:ident for $name:ident { $($variant:ident $(($value:ident: $type:ty))?),+ $(,)? }) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum $record { $($variant $(($type))?),+ }

        impl Record<world::$name> for $record {
            fn store(value: &world::$name) -> Self {
                match value { $(world::$name::$variant $(($value))? => Self::$variant $((Record::store($value)))?),+ }
            }

            fn load(self) -> world::$name {
                match self { $(Self::$variant $(($value))? => world::$name::$variant $(($value.load()))?),+ }
            }
        }
    };
}

enum_record!(BillboardStyleRecord for BillboardStyle { Facing, Crossed });
enum_record!(AtlasCellChoiceRecord for AtlasCellChoice { Index(index: u32), Random });
enum_record!(BridgesRecord for Bridges { None, Inland, All });
enum_record!(RowGuideRecord for RowGuide { OwnPoints, Road(road: u64), River(river: u64) });
enum_record!(FlattenRecord for Flatten { No, ToMean, ToHeight(height: f32) });
enum_record!(ClearedLayersRecord for ClearedLayers { All, Only(layers: Vec<u64>) });
enum_record!(MarkerShapeRecord for MarkerShape { Point, Box, Sphere });
enum_record!(SceneItemRecord for SceneItem { Object(id: u64), Marker(id: u64), Area(id: u64) });
enum_record!(RiverMeasureRecord for RiverMeasure { Even(metres: f32), AtEachPoint(metres: Vec<f32>) });
enum_record!(StampShapeRecord for StampShape { Mountain, Crater, Mesa, Picture });

/// Stores each value as a plain type that converts to it and back.
macro_rules! converted {
    ($($value:ty => $record:ty),+ $(,)?) => {$(
        impl Record<$value> for $record {
            fn store(value: &$value) -> Self {
                value.clone().into()
            }

            fn load(self) -> $value {
                self.into()
            }
        }
    )+};
}

converted! {
    bool => bool,
    u32 => u32,
    f32 => f32,
    [f32; 2] => [f32; 2],
    Colour => Colour,
    [Colour; 2] => [Colour; 2],
    String => String,
    BTreeMap<String, String> => BTreeMap<String, String>,
    Vec2 => [f32; 2],
    Vec3 => [f32; 3],
    world::Interval => IntervalRecord,
}

/// Stores each kind of id as its number.
macro_rules! ids {
    ($($id:ident),+) => {$(
        impl Record<$id> for u64 {
            fn store(id: &$id) -> Self {
                id.0
            }

            fn load(self) -> $id {
                $id(self)
            }
        }
    )+};
}

ids!(
    AreaId,
    ModelId,
    RoadId,
    RowId,
    BiomeId,
    SceneGroupId,
    LayerId,
    MarkerId,
    ObjectId,
    LakeId,
    RiverId,
    SceneLayerId,
    ViewpointId
);

impl<Value, R: Record<Value>> Record<Option<Value>> for Option<R> {
    fn store(value: &Option<Value>) -> Self {
        value.as_ref().map(R::store)
    }

    fn load(self) -> Option<Value> {
        self.map(R::load)
    }
}

impl<Value, R: Record<Value>> Record<Vec<Value>> for Vec<R> {
    fn store(values: &Vec<Value>) -> Self {
        values.iter().map(R::store).collect()
    }

    fn load(self) -> Vec<Value> {
        self.into_iter().map(R::load).collect()
    }
}

impl<Value: Ord, R: Record<Value>> Record<BTreeSet<Value>> for Vec<R> {
    fn store(values: &BTreeSet<Value>) -> Self {
        values.iter().map(R::store).collect()
    }

    fn load(self) -> BTreeSet<Value> {
        self.into_iter().map(R::load).collect()
    }
}

impl<A, B, RecordA: Record<A>, RecordB: Record<B>> Record<(A, B)> for (RecordA, RecordB) {
    fn store((a, b): &(A, B)) -> Self {
        (RecordA::store(a), RecordB::store(b))
    }

    fn load(self) -> (A, B) {
        (self.0.load(), self.1.load())
    }
}

/// Loads a record as a value that worlds share.
pub fn load_shared<Value>(record: impl Record<Value>) -> Arc<Value> {
    Arc::new(record.load())
}
