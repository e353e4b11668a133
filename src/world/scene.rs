//! Placed meshes and markers.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, EulerRot, Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{self, Invalid, require};
use super::{Grid, GridRect, Mesh, Terrain};

/// The side of a cell of objects.
pub const OBJECT_CELL_M: f32 = 256.0;

/// A mesh in the library.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub id: u32,
    pub name: String,
    pub mesh: Arc<Mesh>,
    /// For a placeholder, the file that could not be read. Exports name it again.
    pub missing_file: Option<String>,
}

/// A group of objects. The keys are part of the script and project formats.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SceneLayerSettings {
    pub name: String,
    pub visible: bool,
    /// Its objects cannot be selected or changed.
    pub locked: bool,
    /// Metres; `None` is any distance.
    pub draw_distance: Option<f32>,
}

impl Default for SceneLayerSettings {
    fn default() -> Self {
        Self { name: "Objects".into(), visible: true, locked: false, draw_distance: None }
    }
}

impl SceneLayerSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        self.draw_distance.map_or(Ok(()), |metres| limits::RENDER_DISTANCE.named("draw_distance").check(metres))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SceneLayer {
    pub id: u32,
    pub settings: SceneLayerSettings,
}

/// Where an object or a marker is. The keys are part of the script and project formats.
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
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    #[schemars(with = "[f32; 3]")]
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

/// One placed mesh, as it is stored.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Object {
    pub id: u32,
    pub model: u32,
    pub layer: u32,
    grounded: u32,
    position: Vec3,
    rotation: Vec3,
    scale: Vec3,
}

impl Object {
    pub fn new(id: u32, model: u32, layer: u32, pose: Pose) -> Self {
        let Pose { at, y, grounded, rotation, scale } = pose;
        Self { id, model, layer, grounded: grounded.into(), position: Vec3::new(at.x, y, at.y), rotation, scale }
    }

    pub fn pose(&self) -> Pose {
        Pose {
            at: self.position.xz(),
            y: self.position.y,
            grounded: self.grounded != 0,
            rotation: self.rotation,
            scale: self.scale,
        }
    }

    pub fn with_pose(self, pose: Pose) -> Self {
        Self::new(self.id, self.model, self.layer, pose)
    }
}

/// All of a world's objects, by cell. Those beyond the terrain's edge are in the nearest.
#[derive(Debug, Clone)]
pub struct Objects(Grid<Vec<Object>>);

impl Objects {
    pub fn new(extent_m: Vec2) -> Self {
        Self(Grid::new((extent_m / OBJECT_CELL_M).as_uvec2() + 1))
    }

    pub fn cells(&self) -> &Grid<Vec<Object>> {
        &self.0
    }

    pub fn count(&self) -> usize {
        self.0.tiles().map(|(_, cell)| cell.len()).sum()
    }

    pub fn all(&self) -> impl Iterator<Item = &Object> {
        self.0.tiles().flat_map(|(_, cell)| cell.iter())
    }

    /// Those in the cells that a box of the map touches.
    pub fn around(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = &Object> {
        self.0
            .tiles_in(GridRect { min: self.cell_of(min), max: self.cell_of(max) + 1 })
            .flat_map(|(_, cell)| cell.iter())
    }

    pub fn get(&self, id: u32) -> Option<&Object> {
        self.all().find(|object| object.id == id)
    }

    pub fn set_cell(&mut self, at: UVec2, objects: Vec<Object>) {
        self.0.set(at, (!objects.is_empty()).then(|| Arc::new(objects)));
    }

    /// Each cell stays in the order of its ids.
    pub fn insert(&mut self, objects: impl IntoIterator<Item = Object>) {
        let mut cells: BTreeMap<[u32; 2], Vec<Object>> = BTreeMap::new();
        for object in objects {
            let at = self.cell_of(object.position.xz());
            cells
                .entry(at.into())
                .or_insert_with(|| self.0.get(at).map_or(Vec::new(), |cell| cell.to_vec()))
                .push(object);
        }
        for (at, mut cell) in cells {
            cell.sort_by_key(|object| object.id);
            self.set_cell(at.into(), cell);
        }
    }

    /// Removes the objects that `is_taken`, and returns them.
    pub fn take(&mut self, is_taken: impl Fn(&Object) -> bool + Sync) -> Vec<Object> {
        let split = |&(at, cell): &(UVec2, &Arc<Vec<Object>>)| {
            cell.iter().any(&is_taken).then(|| (at, cell.iter().copied().partition(&is_taken)))
        };
        let changed: Vec<(UVec2, (_, Vec<Object>))> =
            self.0.tiles().collect::<Vec<_>>().par_iter().filter_map(split).collect();
        let mut all_taken = Vec::new();
        for (at, (taken, left)) in changed {
            all_taken.extend(taken);
            self.set_cell(at, left);
        }
        all_taken
    }

    fn cell_of(&self, map: Vec2) -> UVec2 {
        (map / OBJECT_CELL_M).as_uvec2().min(self.0.size() - 1)
    }
}

/// A named, typed point for the game: a spawn point, a trigger. The keys are part of the script and project formats.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Marker {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub pose: Pose,
    pub properties: BTreeMap<String, String>,
}

impl Marker {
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

#[derive(Debug, Clone)]
pub struct Scene {
    pub library: Arc<Vec<Model>>,
    pub layers: Vec<SceneLayer>,
    pub objects: Objects,
    pub markers: Arc<Vec<Marker>>,
}

impl Scene {
    pub fn new(extent_m: Vec2) -> Self {
        Self { library: Arc::default(), layers: Vec::new(), objects: Objects::new(extent_m), markers: Arc::default() }
    }

    pub fn model(&self, id: u32) -> Option<&Model> {
        self.library.iter().find(|model| model.id == id)
    }

    pub fn layer(&self, id: u32) -> Option<&SceneLayerSettings> {
        self.layers.iter().find(|layer| layer.id == id).map(|layer| &layer.settings)
    }

    pub fn marker(&self, name: &str) -> Option<&Marker> {
        self.markers.iter().find(|marker| marker.name == name)
    }

    /// Whether an object is visible and not locked.
    pub fn is_editable(&self, object: &Object) -> bool {
        self.layer(object.layer).is_some_and(|layer| layer.visible && !layer.locked)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let same_markers = Arc::ptr_eq(&self.markers, &other.markers) || self.markers == other.markers;
        same_markers
            && (&self.library, &self.layers) == (&other.library, &other.layers)
            && self.objects.0.changes(&other.objects.0).is_empty()
    }

    pub(super) fn bytes_apart_from(&self, other: &Self) -> usize {
        const MARKER_BYTES: usize = 256;
        let markers = if Arc::ptr_eq(&self.markers, &other.markers) { 0 } else { self.markers.len() * MARKER_BYTES };
        markers + self.objects.0.bytes_apart_from(Some(&other.objects.0), |cell| size_of_val(cell.as_slice()))
    }
}
