//! The JSON row that holds everything about a world but its bulk data.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::world::limits::{self, Invalid, require};
use crate::world::{
    Art, Assets, Biome, ContentHash, Environment, GroundLayer, GroundSettings, Layer, LayerId, LayerSettings, Marker,
    Mask, Material, Mesh, Model, Part, Picture, Plants, Road, RoadSettings, SceneLayer, Sky, Terrain, Vertex,
    Viewpoint, Water, World,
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
    ground: Vec<GroundRecord>,
    roads: Vec<RoadRecord>,
    library: Vec<ModelRecord>,
    scene_layers: Vec<SceneLayer>,
    markers: Arc<Vec<Marker>>,
    sky: Sky,
    skybox: Option<[ContentHash; 6]>,
    water: Option<Water>,
    lightmap: Option<ContentHash>,
    viewpoints: Vec<Viewpoint>,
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
    missing_file: Option<String>,
    mask: Option<ContentHash>,
    settings: Arc<LayerSettings>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BiomeRecord {
    name: String,
    members: Vec<(LayerId, f32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GroundRecord {
    id: LayerId,
    texture: ContentHash,
    normal_map: Option<ContentHash>,
    settings: Arc<GroundSettings>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RoadRecord {
    texture: Option<ContentHash>,
    settings: Arc<RoadSettings>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ModelRecord {
    id: u32,
    name: String,
    mesh: ContentHash,
    missing_file: Option<String>,
}

/// An asset that was lost comes back as a placeholder.
fn picture(assets: &Assets, hash: ContentHash) -> Arc<Picture> {
    assets.pictures.get(&hash).map_or_else(|| Arc::new(Picture::placeholder()), Arc::clone)
}

fn mesh(assets: &Assets, hash: ContentHash) -> Arc<Mesh> {
    assets.meshes.get(&hash).map_or_else(|| Arc::new(Mesh::placeholder()), Arc::clone)
}

fn hash_of(picture: &Option<Arc<Picture>>) -> Option<ContentHash> {
    picture.as_deref().map(Picture::hash)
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
            texture: hash_of(&part.material.texture),
            cut_out: part.material.cut_out,
        };
        let layer = |layer: &Layer| LayerRecord {
            id: layer.id,
            art: match &layer.art {
                Art::Billboard(picture) => ArtRecord::Billboard(picture.hash()),
                Art::Mesh(mesh) => ArtRecord::Mesh(mesh.hash()),
            },
            missing_file: layer.missing_file.clone(),
            mask: hash_of(&layer.mask),
            settings: Arc::clone(&layer.settings),
        };
        let biome = |biome: &Biome| BiomeRecord { name: biome.name.clone(), members: biome.members.clone() };
        let ground = |layer: &GroundLayer| GroundRecord {
            id: layer.id,
            texture: layer.texture.hash(),
            normal_map: hash_of(&layer.normal_map),
            settings: Arc::clone(&layer.settings),
        };
        let road = |road: &Road| RoadRecord { texture: hash_of(&road.texture), settings: Arc::clone(&road.settings) };
        let model = |model: &Model| ModelRecord {
            id: model.id,
            name: model.name.clone(),
            mesh: model.mesh.hash(),
            missing_file: model.missing_file.clone(),
        };
        let Environment { sky, skybox, water, lightmap, viewpoints } = world.environment.clone();
        Self {
            samples: world.terrain.samples(),
            spacing: world.terrain.spacing_m(),
            next_id: world.next_id,
            pictures: assets.pictures.iter().map(|(&hash, picture)| (hash, picture.size())).collect(),
            meshes: assets.meshes.iter().map(|(&hash, mesh)| (hash, mesh.parts().iter().map(part).collect())).collect(),
            layers: world.layers.iter().map(layer).collect(),
            biomes: world.biomes.iter().map(biome).collect(),
            ground: world.ground.iter().map(ground).collect(),
            roads: world.roads.iter().map(road).collect(),
            library: world.scene.library.iter().map(model).collect(),
            scene_layers: world.scene.layers.clone(),
            markers: Arc::clone(&world.scene.markers),
            skybox: skybox.map(|faces| faces.map(|face| face.hash())),
            lightmap: hash_of(&lightmap),
            sky,
            water,
            viewpoints,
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

    /// The world with none of its bulk data.
    pub fn bare_world(self, assets: &Assets) -> Result<World, Invalid> {
        let mut world = World::new(Terrain::flat(self.samples, self.spacing)?);
        world.next_id = self.next_id;
        for LayerRecord { id, art, missing_file, mask, settings } in self.layers {
            settings.check()?;
            require(id.0 < self.next_id && world.layer(id).is_none(), || "two layers share an id".into())?;
            let art = match art {
                ArtRecord::Billboard(hash) => Art::Billboard(picture(assets, hash)),
                ArtRecord::Mesh(hash) => Art::Mesh(mesh(assets, hash)),
            };
            let (mask, plants) = (mask.map(|hash| picture(assets, hash)), Plants::new(world.terrain.extent_m()));
            world.layers.push(Layer { id, art, missing_file, settings, mask, plants });
        }
        for BiomeRecord { name, members } in self.biomes {
            limits::check_name(&name)?;
            world.biomes.push(Biome { name, members });
        }
        let optional = |hash: Option<ContentHash>| hash.map(|hash| picture(assets, hash));
        require(self.ground.len() <= limits::MAX_GROUND_LAYERS, || "it has too many ground layers".into())?;
        for GroundRecord { id, texture, normal_map, settings } in self.ground {
            settings.check()?;
            let (texture, normal_map, cover) =
                (picture(assets, texture), optional(normal_map), Mask::new(self.samples));
            world.ground.push(GroundLayer { id, texture, normal_map, settings, cover });
        }
        for RoadRecord { texture, settings } in self.roads {
            settings.check()?;
            world.roads.push(Road { texture: optional(texture), settings });
        }
        let model = |record: ModelRecord| Model {
            id: record.id,
            name: record.name,
            mesh: mesh(assets, record.mesh),
            missing_file: record.missing_file,
        };
        world.scene.library = Arc::new(self.library.into_iter().map(model).collect());
        (world.scene.layers, world.scene.markers) = (self.scene_layers, self.markers);
        self.sky.check()?;
        let (skybox, lightmap) =
            (self.skybox.map(|faces| faces.map(|face| picture(assets, face))), optional(self.lightmap));
        world.environment =
            Environment { sky: self.sky, skybox, water: self.water, lightmap, viewpoints: self.viewpoints };
        Ok(world)
    }
}

fn mesh_from_words(mut words: &[u32], parts: &[PartRecord], assets: &Assets) -> Option<Mesh> {
    let part = |record: &PartRecord| {
        let vertices = words.split_off(..record.vertices as usize * (size_of::<Vertex>() / 4))?;
        let indices = words.split_off(..record.indices as usize)?.to_vec();
        let texture = record.texture.map(|hash| picture(assets, hash));
        let material = Material { colour: record.colour, texture, cut_out: record.cut_out };
        let sound =
            !indices.is_empty() && indices.len() % 3 == 0 && indices.iter().all(|&index| index < record.vertices);
        sound.then(|| Part { vertices: bytemuck::cast_slice(vertices).to_vec(), indices, material })
    };
    parts.iter().map(part).collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty()).map(Mesh::new)
}
