//! Where `world.xml` puts its meshes and entities, before there is a terrain to stand them on.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use glam::{Affine3A, Mat3, Mat4, Quat, Vec3, Vec4};

use super::Element;
use super::document::XmlNode;
use crate::world::limits::MAX_OBJECTS;
use crate::world::{Pose, Terrain};

#[derive(Clone, Copy)]
pub struct ObjectTransform {
    scale: Vec3,
    rotation: Quat,
    position: Vec3,
    is_grounded: Option<bool>,
}

impl ObjectTransform {
    pub fn of(element: Element) -> Option<Self> {
        let (scale, rotation, position) = match element.vector("Matrix") {
            Some(matrix) if !element.says("Coords", "Quaternion") => {
                let matrix = Mat4::from_cols_array(&matrix);
                if !Mat3::from_mat4(matrix).determinant().is_normal() {
                    return None;
                }
                Affine3A::from_mat4(matrix).to_scale_rotation_translation()
            }
            _ => (
                element.vector("Scale").map_or(Vec3::ONE, Vec3::from),
                element.vector("Quat").map_or(Quat::IDENTITY, Quat::from_array),
                element.vector("Position")?.into(),
            ),
        };
        let rotation = Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        let is_grounded = element.text("Grounded").map(|_| element.flag("Grounded"));
        Some(Self { scale, rotation, position, is_grounded })
    }

    fn pose(self, terrain: &Terrain, lift_m: f32) -> anyhow::Result<Pose> {
        let mut pose = Pose::from_transform(self.scale, self.rotation, self.position - Vec3::Y * lift_m, terrain);
        if let Some(is_grounded) = self.is_grounded {
            pose = pose.with_grounded(is_grounded, terrain);
        }
        pose.check()?;
        Ok(pose)
    }
}

/// A pose from what may be missing or out of range.
pub fn usable_pose(transform: Option<ObjectTransform>, terrain: &Terrain, lift_m: f32) -> anyhow::Result<Pose> {
    transform.context("it has no usable position")?.pose(terrain, lift_m)
}

pub struct PlacedMesh {
    pub scene_layer: usize,
    /// An index into [`PlacedMeshes::first_uses`].
    pub mesh: usize,
    pub transform: Option<ObjectTransform>,
    /// The name of the row that it belongs to.
    pub row: Option<Box<str>>,
}

#[derive(Default)]
pub struct PlacedMeshes {
    pub all: Vec<PlacedMesh>,
    /// The first element to use each `CachedMeshId`, which describes the mesh if the library does not.
    pub first_uses: Vec<XmlNode>,
    index_by_id: HashMap<String, usize>,
}

impl PlacedMeshes {
    pub fn add(&mut self, scene_layer: usize, node: XmlNode) -> anyhow::Result<()> {
        ensure!(self.all.len() < MAX_OBJECTS, "it has more than {MAX_OBJECTS} placed meshes");
        let transform = ObjectTransform::of(Element(&node));
        let row = Element(&node).text("Row").map(Into::into);
        let id = mesh_id(Element(&node)).to_owned();
        let mesh = *self.index_by_id.entry(id).or_insert_with(|| {
            self.first_uses.push(node);
            self.first_uses.len() - 1
        });
        self.all.push(PlacedMesh { scene_layer, mesh, transform, row });
        Ok(())
    }
}

pub fn mesh_id(placed: Element<'_>) -> &str {
    placed.text("CachedMeshId").unwrap_or("").trim()
}
