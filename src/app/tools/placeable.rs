//! What a click puts on the ground.

use glam::{Vec2, Vec3};

use crate::edit::{AtlasCellChoice, Edit, SceneEdit};
use crate::world::{Marker, Pose};

pub enum Placeable {
    Plant { layer: String, cell: AtlasCellChoice },
    Object { model: String, layer: Option<String>, rotation: Vec3 },
    Marker { name: String, kind: String },
}

impl Placeable {
    pub fn edit_at(self, at: Vec2) -> Edit {
        let pose = Pose { at, ..Pose::default() };
        match self {
            Self::Plant { layer, cell } => Edit::Place { layer, at, cell },
            Self::Object { model, layer, rotation } => {
                SceneEdit::PlaceObjects { model, layer, poses: vec![Pose { rotation, ..pose }] }.into()
            }
            Self::Marker { name, kind } => {
                SceneEdit::SetMarker { marker: None, value: Marker { name, kind, pose, ..Marker::default() } }.into()
            }
        }
    }
}
