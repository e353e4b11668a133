//! Builds binary glTF files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, cast_slice};
use glam::{Quat, Vec2, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::material::{AlphaCutoff, AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Node};
use serde::Serialize;
use tempfile::SpooledTempFile;

use super::instances::InstanceTransform;
use super::png;
use crate::world::{Aabb, ContentHash, Material, Mesh, Picture, Submesh, Vertex};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const USUAL_ALPHA_CUTOFF: f32 = 0.5;
const MOST_BYTES_IN_MEMORY: usize = 16 << 20;
/// The file's header, and those of its two chunks.
const HEADER_BYTES: u64 = 28;
const GLB_VERSION: u32 = 2;

/// Writes a file that holds just `mesh`.
pub fn write_mesh(mesh: &Mesh, alpha_cutoff: f32, path: &Path) -> io::Result<()> {
    let mut glb = Glb::new(path);
    let mesh = glb.add_mesh(mesh.submeshes(), alpha_cutoff)?;
    glb.add_node(Node { mesh: Some(mesh), ..Node::default() });
    glb.finish()
}

/// What an accessor can hold.
trait AccessorElement: Pod {
    const COMPONENT: ComponentType = ComponentType::F32;
    const TYPE: Type;
    const IS_NORMALISED: bool = false;
}

impl AccessorElement for Vec2 {
    const TYPE: Type = Type::Vec2;
}

impl AccessorElement for Vec3 {
    const TYPE: Type = Type::Vec3;
}

impl AccessorElement for Quat {
    const TYPE: Type = Type::Vec4;
}

impl AccessorElement for u32 {
    const COMPONENT: ComponentType = ComponentType::U32;
    const TYPE: Type = Type::Scalar;
}

impl AccessorElement for [u8; 4] {
    const COMPONENT: ComponentType = ComponentType::U8;
    const TYPE: Type = Type::Vec4;
    const IS_NORMALISED: bool = true;
}

/// A node's `EXT_mesh_gpu_instancing`, for which gltf-json has no type.
#[derive(Serialize)]
struct Instancing {
    attributes: BTreeMap<&'static str, Index<Accessor>>,
}

/// Every node is a root of the one scene.
pub struct Glb {
    path: PathBuf,
    root: json::Root,
    /// It comes after the JSON in the file, so it waits here, and on disk when it grows large.
    binary: SpooledTempFile,
    bytes: u64,
    textures: BTreeMap<ContentHash, Index<json::Texture>>,
}

impl Glb {
    pub fn new(path: &Path) -> Self {
        let binary = tempfile::spooled_tempfile_in(MOST_BYTES_IN_MEMORY, path.parent().unwrap_or(path));
        let asset = json::Asset { generator: Some("Sward".into()), ..json::Asset::default() };
        let root = json::Root { asset, ..json::Root::default() };
        Self { path: path.to_owned(), root, binary, bytes: 0, textures: BTreeMap::new() }
    }

    /// The size of the binary data so far.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn last_material_mut(&mut self) -> Option<&mut json::Material> {
        self.root.materials.last_mut()
    }

    pub fn add_node(&mut self, node: Node) -> Index<Node> {
        self.root.push(node)
    }

    /// Adds `node`, whose mesh is drawn once for each of `instances`.
    pub fn add_instanced_node(&mut self, node: Node, instances: &[InstanceTransform]) -> io::Result<()> {
        let attributes = BTreeMap::from([
            ("TRANSLATION", self.add_column(instances, None, |instance| instance.position)?),
            ("ROTATION", self.add_column(instances, None, |instance| instance.rotation)?),
            ("SCALE", self.add_column(instances, None, |instance| instance.scale)?),
        ]);
        let mut extensions = json::extensions::scene::Node::default();
        extensions.others.insert(INSTANCING.into(), serde_json::to_value(Instancing { attributes })?);
        self.root.extensions_used = vec![INSTANCING.into()];
        self.add_node(Node { extensions: Some(extensions), ..node });
        Ok(())
    }

    pub fn add_mesh(&mut self, submeshes: &[Submesh], alpha_cutoff: f32) -> io::Result<Index<json::Mesh>> {
        let primitives =
            submeshes.iter().map(|submesh| self.primitive(submesh, alpha_cutoff)).collect::<io::Result<_>>()?;
        Ok(self.root.push(json::Mesh { primitives, name: None, weights: None, extensions: None, extras: None }))
    }

    pub fn finish(mut self) -> io::Result<()> {
        let nodes = (0..self.root.nodes.len() as u32).map(Index::new).collect();
        self.root.scene = Some(self.root.push(json::Scene { nodes, name: None, extensions: None, extras: None }));
        let byte_length = self.bytes.into();
        self.root.push(json::Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
        let mut text = self.root.to_vec()?;
        text.resize(text.len().next_multiple_of(4), b' ');

        // `gltf::Glb` would need all the binary data in memory.
        let length = |bytes: u64| {
            u32::try_from(bytes)
                .map(u32::to_le_bytes)
                .map_err(|_| io::Error::other("one tile is over glTF's limit of 4 GiB"))
        };
        let text_bytes = text.len() as u64;
        let mut file = File::create(&self.path)?;
        file.write_all(
            [*b"glTF", GLB_VERSION.to_le_bytes(), length(HEADER_BYTES + text_bytes + self.bytes)?].as_flattened(),
        )?;
        file.write_all([length(text_bytes)?, *b"JSON"].as_flattened())?;
        file.write_all(&text)?;
        file.write_all([length(self.bytes)?, *b"BIN\0"].as_flattened())?;
        self.binary.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, self.binary), &mut file)?;
        Ok(())
    }

    fn primitive(&mut self, submesh: &Submesh, alpha_cutoff: f32) -> io::Result<Primitive> {
        let Submesh { vertices, indices, material } = submesh;
        let target = Some(Target::ArrayBuffer);
        let mut attributes = BTreeMap::new();
        attributes.insert(Valid(Semantic::Positions), self.add_positions(vertices)?);
        attributes.insert(Valid(Semantic::Normals), self.add_column(vertices, target, |vertex| vertex.normal)?);
        if material.texture.is_some() {
            attributes.insert(Valid(Semantic::TexCoords(0)), self.add_column(vertices, target, |vertex| vertex.uv)?);
        }
        if vertices.iter().any(|vertex| vertex.colour != [255; 4]) {
            attributes.insert(Valid(Semantic::Colors(0)), self.add_column(vertices, target, |vertex| vertex.colour)?);
        }
        Ok(Primitive {
            attributes,
            indices: Some(self.add_accessor(indices, Some(Target::ElementArrayBuffer))?),
            material: Some(self.add_material(material, alpha_cutoff)?),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        })
    }

    fn add_material(&mut self, material: &Material, alpha_cutoff: f32) -> io::Result<Index<json::Material>> {
        let texture = material.texture.as_ref().map(|picture| self.add_texture(picture)).transpose()?;
        let texture_info = |index| json::texture::Info { index, tex_coord: 0, extensions: None, extras: None };
        let pbr_metallic_roughness = PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(material.colour.extend(1.0).into()),
            base_color_texture: texture.map(texture_info),
            metallic_factor: StrengthFactor(0.0),
            ..PbrMetallicRoughness::default()
        };
        Ok(self.root.push(json::Material {
            pbr_metallic_roughness,
            alpha_mode: Valid(if material.cut_out { AlphaMode::Mask } else { AlphaMode::Opaque }),
            alpha_cutoff: material.cut_out.then_some(AlphaCutoff(alpha_cutoff)),
            double_sided: true,
            ..json::Material::default()
        }))
    }

    fn add_texture(&mut self, picture: &Picture) -> io::Result<Index<json::Texture>> {
        if let Some(&texture) = self.textures.get(&picture.hash()) {
            return Ok(texture);
        }
        let view = self.add_view(&png(picture)?, None)?;
        let source = self.root.push(json::Image {
            buffer_view: Some(view),
            mime_type: Some(json::image::MimeType("image/png".into())),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        let texture =
            self.root.push(json::Texture { source, sampler: None, name: None, extensions: None, extras: None });
        self.textures.insert(picture.hash(), texture);
        Ok(texture)
    }

    /// glTF requires their bounds.
    fn add_positions(&mut self, vertices: &[Vertex]) -> io::Result<Index<Accessor>> {
        let index = self.add_column(vertices, Some(Target::ArrayBuffer), |vertex| vertex.position)?;
        let bounds = Aabb::of(vertices.iter().map(|vertex| vertex.position));
        let accessor = &mut self.root.accessors[index.value()];
        accessor.min = Some(serde_json::to_value(bounds.min)?);
        accessor.max = Some(serde_json::to_value(bounds.max)?);
        Ok(index)
    }

    /// An accessor for one `field` of all the `rows`.
    fn add_column<Row, T: AccessorElement>(
        &mut self,
        rows: &[Row],
        target: Option<Target>,
        field: impl Fn(&Row) -> T,
    ) -> io::Result<Index<Accessor>> {
        self.add_accessor(&rows.iter().map(field).collect::<Vec<T>>(), target)
    }

    fn add_accessor<T: AccessorElement>(
        &mut self,
        elements: &[T],
        target: Option<Target>,
    ) -> io::Result<Index<Accessor>> {
        let view = self.add_view(cast_slice(elements), target)?;
        Ok(self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: elements.len().into(),
            component_type: Valid(GenericComponentType(T::COMPONENT)),
            type_: Valid(T::TYPE),
            normalized: T::IS_NORMALISED,
            min: None,
            max: None,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        }))
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<Target>) -> io::Result<Index<View>> {
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(self.bytes.into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        });
        let padded = bytes.len().next_multiple_of(4);
        self.binary.write_all(bytes)?;
        self.binary.write_all(&[0; 3][..padded - bytes.len()])?;
        self.bytes += padded as u64;
        Ok(view)
    }
}
