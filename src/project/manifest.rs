//! The JSON row that holds everything about a world but its bulk data.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::world::limits::{self, Invalid, require};
use crate::world::{
    Art, Biome, ContentHash, Layer, LayerId, LayerSettings, Material, Mesh, Part, Picture, Plants, Terrain, Vertex,
    World,
};

/// `MIGRATIONS[n]` turns the manifest of format `n + 1` into that of format `n + 2`.
const MIGRATIONS: &[fn(&mut Value)] = &[];
pub const FORMAT_VERSION: i32 = MIGRATIONS.len() as i32 + 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    samples: UVec2,
    spacing: f32,
    next_id: u32,
    pictures: BTreeMap<ContentHash, UVec2>,
    meshes: BTreeMap<ContentHash, Vec<PartRecord>>,
    layers: Vec<LayerRecord>,
    biomes: Vec<BiomeRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PartRecord {
    vertices: u32,
    indices: u32,
    colour: Vec3,
    texture: Option<ContentHash>,
    cut_out: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ArtRecord {
    Billboard(ContentHash),
    Mesh(ContentHash),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerRecord {
    id: LayerId,
    art: ArtRecord,
    mask: Option<ContentHash>,
    settings: Arc<LayerSettings>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BiomeRecord {
    name: String,
    members: Vec<(LayerId, f32)>,
}

/// Every picture and mesh that a world uses, once each.
#[derive(Default)]
pub struct Assets {
    pub pictures: BTreeMap<ContentHash, Arc<Picture>>,
    pub meshes: BTreeMap<ContentHash, Arc<Mesh>>,
}

impl Assets {
    pub fn of(world: &World) -> Self {
        let mut assets = Self::default();
        for layer in &world.layers {
            match &layer.art {
                Art::Billboard(picture) => assets.add_picture(picture),
                Art::Mesh(mesh) => assets.add_mesh(mesh),
            }
            layer.mask.iter().for_each(|mask| assets.add_picture(mask));
        }
        assets
    }

    fn add_picture(&mut self, picture: &Arc<Picture>) {
        self.pictures.insert(picture.hash(), Arc::clone(picture));
    }

    fn add_mesh(&mut self, mesh: &Arc<Mesh>) {
        mesh.textures().into_iter().for_each(|texture| self.add_picture(texture));
        self.meshes.insert(mesh.hash(), Arc::clone(mesh));
    }

    /// An asset that was lost comes back as a placeholder.
    fn picture(&self, hash: ContentHash) -> Arc<Picture> {
        self.pictures.get(&hash).map_or_else(|| Arc::new(Picture::placeholder()), Arc::clone)
    }

    fn mesh(&self, hash: ContentHash) -> Arc<Mesh> {
        self.meshes.get(&hash).map_or_else(|| Arc::new(Mesh::placeholder()), Arc::clone)
    }
}

/// A mesh's geometry as 32-bit words: each part's vertices, then its indices.
pub fn mesh_words(mesh: &Mesh) -> Vec<u32> {
    let pieces = mesh.parts().iter().flat_map(|part| [bytemuck::cast_slice(&part.vertices), &part.indices[..]]);
    pieces.collect::<Vec<&[u32]>>().concat()
}

impl Manifest {
    pub fn of(world: &World, assets: &Assets) -> Self {
        let part = |part: &Part| PartRecord {
            vertices: part.vertices.len() as u32,
            indices: part.indices.len() as u32,
            colour: part.material.colour,
            texture: part.material.texture.as_deref().map(Picture::hash),
            cut_out: part.material.cut_out,
        };
        let layer = |layer: &Layer| LayerRecord {
            id: layer.id,
            art: match &layer.art {
                Art::Billboard(picture) => ArtRecord::Billboard(picture.hash()),
                Art::Mesh(mesh) => ArtRecord::Mesh(mesh.hash()),
            },
            mask: layer.mask.as_deref().map(Picture::hash),
            settings: Arc::clone(&layer.settings),
        };
        let biome = |biome: &Biome| BiomeRecord { name: biome.name.clone(), members: biome.members.clone() };
        Self {
            samples: world.terrain.samples(),
            spacing: world.terrain.spacing_m(),
            next_id: world.next_id,
            pictures: assets.pictures.iter().map(|(&hash, picture)| (hash, picture.size())).collect(),
            meshes: assets.meshes.iter().map(|(&hash, mesh)| (hash, mesh.parts().iter().map(part).collect())).collect(),
            layers: world.layers.iter().map(layer).collect(),
            biomes: world.biomes.iter().map(biome).collect(),
        }
    }

    pub fn parse(json: &[u8], version: i32) -> serde_json::Result<Self> {
        let mut manifest: Value = serde_json::from_slice(json)?;
        MIGRATIONS.iter().skip(version as usize - 1).for_each(|migrate| migrate(&mut manifest));
        serde_json::from_value(manifest)
    }

    /// Rebuilds the assets from their rows, which `take` hands over. Returns how many were missing or unfit.
    pub fn assets(&self, mut take: impl FnMut(ContentHash) -> Option<Vec<u32>>) -> (Assets, usize) {
        let mut assets = Assets::default();
        for (&hash, &size) in &self.pictures {
            let fits =
                |words: &Vec<u32>| !words.is_empty() && words.len() as u64 == size.as_u64vec2().element_product();
            let pixels = take(hash).filter(fits).map(|words| words.into_iter().map(u32::to_le_bytes).collect());
            assets.pictures.extend(pixels.map(|pixels| (hash, Arc::new(Picture::new(size, pixels)))));
        }
        for (&hash, parts) in &self.meshes {
            let mesh = take(hash).and_then(|words| mesh_from_words(&words, parts, &assets));
            assets.meshes.extend(mesh.map(|mesh| (hash, Arc::new(mesh))));
        }
        let lost = self.pictures.len() + self.meshes.len() - assets.pictures.len() - assets.meshes.len();
        (assets, lost)
    }

    /// The world with flat ground and no plants.
    pub fn bare_world(self, assets: &Assets) -> Result<World, Invalid> {
        let mut world = World::new(Terrain::flat(self.samples, self.spacing)?);
        world.next_id = self.next_id;
        for LayerRecord { id, art, mask, settings } in self.layers {
            settings.check()?;
            require(id.0 < self.next_id && world.layer(id).is_none(), || "two layers share an id".into())?;
            let art = match art {
                ArtRecord::Billboard(hash) => Art::Billboard(assets.picture(hash)),
                ArtRecord::Mesh(hash) => Art::Mesh(assets.mesh(hash)),
            };
            let (mask, plants) = (mask.map(|hash| assets.picture(hash)), Plants::new(world.terrain.extent_m()));
            world.layers.push(Layer { id, art, settings, mask, plants });
        }
        for BiomeRecord { name, members } in self.biomes {
            limits::check_name(&name)?;
            world.biomes.push(Biome { name, members });
        }
        Ok(world)
    }
}

fn mesh_from_words(mut words: &[u32], parts: &[PartRecord], assets: &Assets) -> Option<Mesh> {
    let part = |record: &PartRecord| {
        let vertices = words.split_off(..record.vertices as usize * (size_of::<Vertex>() / 4))?;
        let indices = words.split_off(..record.indices as usize)?.to_vec();
        let texture = record.texture.map(|hash| assets.picture(hash));
        let material = Material { colour: record.colour, texture, cut_out: record.cut_out };
        let sound =
            !indices.is_empty() && indices.len() % 3 == 0 && indices.iter().all(|&index| index < record.vertices);
        sound.then(|| Part { vertices: bytemuck::cast_slice(vertices).to_vec(), indices, material })
    };
    parts.iter().map(part).collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty()).map(Mesh::new)
}
