//! Builds binary glTF files.

use std::collections::BTreeMap;
use std::io;

use bytemuck::{Pod, cast_slice};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::maps;
use crate::world::{Bounds, ContentHash, Material, Mesh, Part};

pub const UNSIGNED_BYTE: u32 = 5121;
pub const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// Textures as PNG files, by the hash of their pictures.
pub type Textures = Vec<(ContentHash, Vec<u8>)>;

pub fn encode_textures(mesh: &Mesh) -> io::Result<Textures> {
    mesh.textures().par_iter().map(|picture| Ok((picture.hash(), maps::png(picture)?))).collect()
}

/// A file that holds just `mesh`.
pub fn of_mesh(mesh: &Mesh, textures: &Textures, alpha_cutoff: f32) -> Vec<u8> {
    let mut glb = Glb::default();
    textures.iter().for_each(|(hash, png)| glb.add_texture(*hash, png));
    let mesh = glb.add_mesh(mesh.parts(), alpha_cutoff);
    glb.push("nodes", json!({"mesh": mesh}));
    glb.finish()
}

/// Every node is a root of the one scene.
#[derive(Default)]
pub struct Glb {
    arrays: BTreeMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    textures: BTreeMap<ContentHash, usize>,
}

impl Glb {
    /// Appends to one of the top-level arrays, and returns the index.
    pub fn push(&mut self, array: &'static str, item: Value) -> usize {
        let items = self.arrays.entry(array).or_default();
        items.push(item);
        items.len() - 1
    }

    pub fn add_texture(&mut self, hash: ContentHash, png: &[u8]) {
        let view = self.add_view(png, None);
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        let texture = self.push("textures", json!({"source": image}));
        self.textures.insert(hash, texture);
    }

    /// The parts' textures must have been added.
    pub fn add_mesh(&mut self, parts: &[Part], alpha_cutoff: f32) -> usize {
        let primitives: Vec<Value> = parts.iter().map(|part| self.primitive(part, alpha_cutoff)).collect();
        self.push("meshes", json!({"primitives": primitives}))
    }

    /// `describe` holds the accessor's `componentType`, `type` and anything else particular to it.
    pub fn add_accessor<T: Pod>(&mut self, items: &[T], target: Option<u32>, mut describe: Value) -> usize {
        describe["bufferView"] = self.add_view(cast_slice(items), target).into();
        describe["count"] = items.len().into();
        self.push("accessors", describe)
    }

    pub fn finish(mut self) -> Vec<u8> {
        let roots: Vec<usize> = (0..self.arrays.get("nodes").map_or(0, Vec::len)).collect();
        self.push("scenes", json!({"nodes": roots}));
        self.push("buffers", json!({"byteLength": self.binary.len()}));
        let mut root = Map::from_iter([
            ("asset".into(), json!({"version": "2.0", "generator": "Sward"})),
            ("scene".into(), 0.into()),
        ]);
        root.extend(self.arrays.into_iter().map(|(name, items)| (name.to_owned(), items.into())));
        let mut text = Value::Object(root).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let total = length(28 + text.len() + self.binary.len());
        [
            b"glTF",
            &length(2)[..],
            &total,
            &length(text.len()),
            b"JSON",
            &text,
            &length(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    fn primitive(&mut self, Part { vertices, indices, material }: &Part, alpha_cutoff: f32) -> Value {
        let Bounds { min, max } = Bounds::of(vertices.iter().map(|vertex| vertex.position));
        let target = Some(VERTEX_BUFFER);
        let positions: Vec<_> = vertices.iter().map(|vertex| vertex.position).collect();
        let normals: Vec<_> = vertices.iter().map(|vertex| vertex.normal).collect();
        let mut attributes = json!({
            "POSITION": self.add_accessor(&positions, target, json!({"componentType": FLOAT, "type": "VEC3", "min": min, "max": max})),
            "NORMAL": self.add_accessor(&normals, target, json!({"componentType": FLOAT, "type": "VEC3"})),
        });
        if material.texture.is_some() {
            let uvs: Vec<_> = vertices.iter().map(|vertex| vertex.uv).collect();
            attributes["TEXCOORD_0"] =
                self.add_accessor(&uvs, target, json!({"componentType": FLOAT, "type": "VEC2"})).into();
        }
        if vertices.iter().any(|vertex| vertex.colour != [255; 4]) {
            let colours: Vec<_> = vertices.iter().map(|vertex| vertex.colour).collect();
            let describe = json!({"componentType": UNSIGNED_BYTE, "type": "VEC4", "normalized": true});
            attributes["COLOR_0"] = self.add_accessor(&colours, target, describe).into();
        }
        let indices =
            self.add_accessor(indices, Some(INDEX_BUFFER), json!({"componentType": UNSIGNED_INT, "type": "SCALAR"}));
        json!({"attributes": attributes, "indices": indices, "material": self.material(material, alpha_cutoff)})
    }

    fn material(&mut self, material: &Material, alpha_cutoff: f32) -> usize {
        let mut surface = json!({"baseColorFactor": material.colour.extend(1.0), "metallicFactor": 0});
        if let Some(texture) = material.texture.as_ref().and_then(|picture| self.textures.get(&picture.hash())) {
            surface["baseColorTexture"] = json!({"index": texture});
        }
        let mut described = json!({"pbrMetallicRoughness": surface, "doubleSided": true});
        if material.cut_out {
            (described["alphaMode"], described["alphaCutoff"]) = ("MASK".into(), alpha_cutoff.into());
        }
        self.push("materials", described)
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }
}
