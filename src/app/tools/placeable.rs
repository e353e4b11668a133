//! What a click puts on the ground.

use glam::{Vec2, Vec3};

use super::reshape_marker;
use crate::edit::{AtlasCellChoice, Edit, SceneEdit};
use crate::world::{LayerId, Marker, MarkerShape, ModelId, Pose, SceneLayerId};

pub enum Placeable {
    Plant { layer: LayerId, atlas_cell: AtlasCellChoice },
    Object { model: ModelId, layer: Option<SceneLayerId>, rotation: Vec3 },
    Marker { name: String, kind: String, shape: MarkerShape },
}

impl Placeable {
    pub fn edit_at(self, at: Vec2) -> Edit {
        let pose = Pose { at, ..Pose::default() };
        match self {
            Self::Plant { layer, atlas_cell } => Edit::Place { layer, at, atlas_cell },
            Self::Object { model, layer, rotation } => {
                SceneEdit::PlaceObjects { model, layer, poses: vec![Pose { rotation, ..pose }] }.into()
            }
            Self::Marker { name, kind, shape } => {
                let mut marker = Marker { name, kind, pose, ..Marker::default() };
                reshape_marker(&mut marker, shape);
                SceneEdit::AddMarker(marker).into()
            }
        }
    }
}
