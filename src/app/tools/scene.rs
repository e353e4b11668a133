//! The Scene tab's tools.

use glam::Vec3;

use super::{Placeable, Tool};
use crate::world::random::mix;
use crate::world::{Area, AreaId, MarkerShape, Model, ModelId, Road, RoadId, SceneLayerId, World, unused_name_among};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SceneTool {
    Select,
    Place,
    Marker,
    Road,
    Area,
}

pub struct SceneToolSettings {
    pub tool: SceneTool,
    pub model: Option<ModelId>,
    /// The scene layer that new objects go into.
    pub layer: Option<SceneLayerId>,
    pub random_turn: bool,
    pub marker_type: String,
    pub marker_shape: MarkerShape,
    /// With none, the next click starts a road.
    pub road: Option<RoadId>,
    /// With none, the next click starts an area, or selects the one under it.
    pub area: Option<AreaId>,
}

impl SceneToolSettings {
    pub fn new(world: &World) -> Self {
        let model = world.scene.library.first().map(|model| model.id);
        let road = world.roads.first().map(|road| road.id);
        Self {
            tool: SceneTool::Select,
            model,
            layer: None,
            random_turn: false,
            marker_type: "Spawn".into(),
            marker_shape: MarkerShape::Point,
            area: None,
            road,
        }
    }

    pub fn model<'a>(&self, world: &'a World) -> Option<&'a Model> {
        world.scene.model(self.model?)
    }

    pub fn road<'a>(&self, world: &'a World) -> Option<&'a Road> {
        world.road(self.road?)
    }

    pub fn area<'a>(&self, world: &'a World) -> Option<&'a Area> {
        world.area(self.area?)
    }

    pub fn tool(&self, world: &World, lasso: bool) -> Option<Tool> {
        Some(match self.tool {
            SceneTool::Select => Tool::Select { lasso },
            SceneTool::Road => Tool::Road,
            SceneTool::Area => Tool::Area,
            SceneTool::Place => {
                let model = self.model(world)?.id;
                let rotation = Vec3::Y * if self.random_turn { (mix(world.next_id) % 360) as f32 - 180.0 } else { 0.0 };
                Tool::Place(Placeable::Object { model, layer: self.layer, rotation })
            }
            SceneTool::Marker => {
                let kind = self.marker_type.trim().to_owned();
                let name = unused_name_among(&world.scene.markers, &kind);
                Tool::Place(Placeable::Marker { name, kind, shape: self.marker_shape })
            }
        })
    }

    pub fn hint(&self, world: &World) -> &'static str {
        match self.tool {
            SceneTool::Select if !world.scene.groups.is_empty() => {
                "Click or drag to select  ·  Click again for one member of a group  ·  Shift adds  ·  Ctrl removes"
            }
            SceneTool::Select => {
                "Click or drag to select  ·  Shift adds  ·  Ctrl removes  ·  Drag the gizmo to move, turn or scale"
            }
            SceneTool::Place if self.model(world).is_none() => "Add a mesh to the library, or choose one, to place it",
            SceneTool::Place => "Click to place the chosen mesh",
            SceneTool::Marker => "Click to place a marker",
            SceneTool::Area if self.area.is_none() => {
                "Click to start an area, or to select one  ·  Shift+click starts one inside another"
            }
            SceneTool::Area => {
                "Click to add a corner  ·  Drag a corner, or the inside  ·  Ctrl+click removes a corner  ·  Escape ends the area"
            }
            SceneTool::Road if self.road.is_none() => "Click to start a road",
            SceneTool::Road => {
                "Click to add a point  ·  Drag a point to move it  ·  Ctrl+click removes it  ·  Escape ends the road"
            }
        }
    }
}
