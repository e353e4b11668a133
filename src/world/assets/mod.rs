//! The pictures and meshes that a world uses, once each.

mod mesh;
mod picture;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::mesh::{Material, Mesh, Submesh, Vertex};
pub use self::picture::{ContentHash, Cutout, Picture, linear_from_srgb, srgb_from_linear};
use crate::world::{PlantArt, World};

#[derive(Default)]
pub struct Assets {
    pub pictures: BTreeMap<ContentHash, Arc<Picture>>,
    pub meshes: BTreeMap<ContentHash, Arc<Mesh>>,
}

impl Assets {
    pub fn of(world: &World) -> Self {
        let mut pictures = Vec::new();
        let mut meshes = Vec::new();
        for layer in &world.layers {
            match &layer.art {
                PlantArt::Billboard(picture) => pictures.push(picture),
                PlantArt::Mesh(mesh) => meshes.push(mesh),
            }
            pictures.extend(&layer.mask);
            pictures.extend(layer.dabs.pictures().iter().map(|picture| &picture.packed));
        }
        meshes.extend(world.scene.library.iter().map(|model| &model.mesh));
        pictures.extend(meshes.iter().flat_map(|mesh| mesh.textures()));
        pictures.extend(world.ground.iter().flat_map(|layer| layer.normal_map.iter().chain([&layer.texture])));
        pictures.extend(world.areas.iter().flat_map(|area| &area.stamp_picture));
        pictures.extend(world.roads.iter().flat_map(|road| &road.texture));
        pictures.extend(world.environment.skybox.iter().flatten());
        pictures.extend(world.environment.lightmap.iter().map(|lightmap| &lightmap.picture));
        // Hundreds of roads may share one texture.
        pictures.dedup_by_key(|picture| picture.hash());
        Self {
            pictures: pictures.into_iter().map(|picture| (picture.hash(), Arc::clone(picture))).collect(),
            meshes: meshes.into_iter().map(|mesh| (mesh.hash(), Arc::clone(mesh))).collect(),
        }
    }

    pub fn has(&self, hash: ContentHash) -> bool {
        self.pictures.contains_key(&hash) || self.meshes.contains_key(&hash)
    }

    /// Each asset with its memory. A mesh's textures are assets of their own.
    pub fn sizes(&self) -> impl Iterator<Item = (ContentHash, usize)> {
        let pictures = self.pictures.iter().map(|(&hash, picture)| (hash, picture.bytes()));
        pictures.chain(self.meshes.iter().map(|(&hash, mesh)| (hash, mesh.bytes())))
    }
}
