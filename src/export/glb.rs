//! Builds binary glTF files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, cast_slice};
use serde_json::{Map, Value, json};
use tempfile::SpooledTempFile;

use super::png;
use crate::world::{Aabb, ContentHash, Material, Mesh, Picture, Submesh};

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const USUAL_ALPHA_CUTOFF: f32 = 0.5;
const MOST_BYTES_IN_MEMORY: usize = 16 << 20;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// Writes a file that holds just `mesh`.
pub fn write_mesh(mesh: &Mesh, alpha_cutoff: f32, path: &Path) -> io::Result<()> {
    let mut glb = Glb::new(path);
    let mesh = glb.add_mesh(mesh.submeshes(), alpha_cutoff)?;
    glb.push("nodes", json!({"mesh": mesh}));
    glb.finish()
}

/// Every node is a root of the one scene.
pub struct Glb {
    path: PathBuf,
    arrays: BTreeMap<&'static str, Vec<Value>>,
    /// It comes after the JSON in the file, so it waits here, and on disk when it grows large.
    binary: SpooledTempFile,
    bytes: u64,
    textures: BTreeMap<ContentHash, usize>,
}

impl Glb {
    pub fn new(path: &Path) -> Self {
        let binary = tempfile::spooled_tempfile_in(MOST_BYTES_IN_MEMORY, path.parent().unwrap_or(path));
        Self { path: path.to_owned(), arrays: BTreeMap::new(), binary, bytes: 0, textures: BTreeMap::new() }
    }

    /// The size of the binary data so far.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn last_mut(&mut self, array: &str) -> Option<&mut Value> {
        self.arrays.get_mut(array)?.last_mut()
    }

    /// Appends to one of the top-level arrays, and returns the index.
    pub fn push(&mut self, array: &'static str, item: Value) -> usize {
        let items = self.arrays.entry(array).or_default();
        items.push(item);
        items.len() - 1
    }

    pub fn add_mesh(&mut self, submeshes: &[Submesh], alpha_cutoff: f32) -> io::Result<usize> {
        let primitives =
            submeshes.iter().map(|submesh| self.primitive(submesh, alpha_cutoff)).collect::<io::Result<Value>>()?;
        Ok(self.push("meshes", json!({"primitives": primitives})))
    }

    /// `describe` holds the accessor's `componentType`, `type` and anything else particular to it.
    pub fn add_accessor<T: Pod>(&mut self, items: &[T], target: Option<u32>, mut describe: Value) -> io::Result<usize> {
        describe["bufferView"] = self.add_view(cast_slice(items), target)?.into();
        describe["count"] = items.len().into();
        Ok(self.push("accessors", describe))
    }

    pub fn finish(mut self) -> io::Result<()> {
        let nodes = self.arrays.get("nodes").map_or(&[][..], Vec::as_slice);
        if nodes.iter().any(|node| node["extensions"].is_object()) {
            self.push("extensionsUsed", INSTANCING.into());
        }
        let roots: Vec<usize> = (0..self.arrays.get("nodes").map_or(0, Vec::len)).collect();
        self.push("scenes", json!({"nodes": roots}));
        self.push("buffers", json!({"byteLength": self.bytes}));
        let mut root = Map::from_iter([
            ("asset".into(), json!({"version": "2.0", "generator": "Sward"})),
            ("scene".into(), 0.into()),
        ]);
        root.extend(self.arrays.into_iter().map(|(name, items)| (name.to_owned(), items.into())));
        let mut text = Value::Object(root).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: u64| {
            u32::try_from(bytes)
                .map(u32::to_le_bytes)
                .map_err(|_| io::Error::other("one tile is over glTF's limit of 4 GiB"))
        };
        let mut file = File::create(&self.path)?;
        let text_bytes = text.len() as u64;
        let total = length(28 + text_bytes + self.bytes)?;
        file.write_all(
            &[b"glTF", &length(2)?[..], &total, &length(text_bytes)?, b"JSON", &text, &length(self.bytes)?, b"BIN\0"]
                .concat(),
        )?;
        self.binary.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, self.binary), &mut file).map(drop)
    }

    fn texture(&mut self, picture: &Picture) -> io::Result<usize> {
        if let Some(&texture) = self.textures.get(&picture.hash()) {
            return Ok(texture);
        }
        let view = self.add_view(&png(picture)?, None)?;
        let image = self.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
        let texture = self.push("textures", json!({"source": image}));
        self.textures.insert(picture.hash(), texture);
        Ok(texture)
    }

    fn primitive(&mut self, Submesh { vertices, indices, material }: &Submesh, alpha_cutoff: f32) -> io::Result<Value> {
        let Aabb { min, max } = Aabb::of(vertices.iter().map(|vertex| vertex.position));
        let target = Some(VERTEX_BUFFER);
        let positions: Vec<_> = vertices.iter().map(|vertex| vertex.position).collect();
        let normals: Vec<_> = vertices.iter().map(|vertex| vertex.normal).collect();
        let mut attributes = json!({
            "POSITION": self.add_accessor(&positions, target, json!({"componentType": FLOAT, "type": "VEC3", "min": min, "max": max}))?,
            "NORMAL": self.add_accessor(&normals, target, json!({"componentType": FLOAT, "type": "VEC3"}))?,
        });
        if material.texture.is_some() {
            let uvs: Vec<_> = vertices.iter().map(|vertex| vertex.uv).collect();
            attributes["TEXCOORD_0"] =
                self.add_accessor(&uvs, target, json!({"componentType": FLOAT, "type": "VEC2"}))?.into();
        }
        if vertices.iter().any(|vertex| vertex.colour != [255; 4]) {
            let colours: Vec<_> = vertices.iter().map(|vertex| vertex.colour).collect();
            let describe = json!({"componentType": UNSIGNED_BYTE, "type": "VEC4", "normalized": true});
            attributes["COLOR_0"] = self.add_accessor(&colours, target, describe)?.into();
        }
        let indices =
            self.add_accessor(indices, Some(INDEX_BUFFER), json!({"componentType": UNSIGNED_INT, "type": "SCALAR"}))?;
        Ok(json!({"attributes": attributes, "indices": indices, "material": self.material(material, alpha_cutoff)?}))
    }

    fn material(&mut self, material: &Material, alpha_cutoff: f32) -> io::Result<usize> {
        let mut surface = json!({"baseColorFactor": material.colour.extend(1.0), "metallicFactor": 0});
        if let Some(texture) = &material.texture {
            surface["baseColorTexture"] = json!({"index": self.texture(texture)?});
        }
        let mut described = json!({"pbrMetallicRoughness": surface, "doubleSided": true});
        if material.cut_out {
            described["alphaMode"] = "MASK".into();
            described["alphaCutoff"] = alpha_cutoff.into();
        }
        Ok(self.push("materials", described))
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> io::Result<usize> {
        let mut view = json!({"buffer": 0, "byteOffset": self.bytes, "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        let padded = bytes.len().next_multiple_of(4);
        self.binary.write_all(bytes)?;
        self.binary.write_all(&[0; 3][..padded - bytes.len()])?;
        self.bytes += padded as u64;
        Ok(self.push("bufferViews", view))
    }
}
