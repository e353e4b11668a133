//! Meshes, materials and textures in a GLB file.

use std::collections::BTreeMap;
use std::io;

use glam::Vec2;
use gltf::json::buffer::Target;
use gltf::json::material::{AlphaCutoff, AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};
use serde::Serialize;

use super::Glb;
use crate::export::png;
use crate::world::{Aabb, Picture, Submesh, Vertex};

const SPECULAR: &str = "KHR_materials_specular";
const WATER_ROUGHNESS: f32 = 0.08;
const WATER_OPACITY: f32 = 0.85;

#[derive(Debug, Clone)]
pub struct GlbSubmesh {
    pub submesh: Submesh,
    pub finish: Finish,
}

/// What a glTF material says beyond colour and texture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finish {
    Opaque,
    CutOut {
        alpha_cutoff: f32,
    },
    /// Cut out and one-sided: the second half of the triangles are the backs of the first.
    Leaves {
        alpha_cutoff: f32,
    },
    Water,
}

/// A material's `KHR_materials_specular`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Specular {
    specular_factor: f32,
}

impl Glb {
    pub fn add_mesh(&mut self, submeshes: &[GlbSubmesh]) -> io::Result<Index<json::Mesh>> {
        let primitives = submeshes.iter().map(|submesh| self.primitive(submesh)).collect::<io::Result<_>>()?;
        Ok(self.root.push(json::Mesh { primitives, name: None, weights: None, extensions: None, extras: None }))
    }

    fn primitive(&mut self, GlbSubmesh { submesh, finish }: &GlbSubmesh) -> io::Result<Primitive> {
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
            material: Some(self.add_material(submesh, *finish)?),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        })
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

    fn add_material(&mut self, submesh: &Submesh, finish: Finish) -> io::Result<Index<json::Material>> {
        let mut surface = PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(submesh.material.colour.extend(1.0).into()),
            metallic_factor: StrengthFactor(0.0),
            ..PbrMetallicRoughness::default()
        };
        if let Some(picture) = &submesh.material.texture {
            // Repeating would bring the roots of grass round to show above its tips.
            let repeats = submesh.vertices.iter().any(|vertex| vertex.uv.clamp(Vec2::ZERO, Vec2::ONE) != vertex.uv);
            let index = self.add_texture(picture, repeats)?;
            surface.base_color_texture =
                Some(json::texture::Info { index, tex_coord: 0, extensions: None, extras: None });
        }
        let mut material =
            json::Material { double_sided: !matches!(finish, Finish::Leaves { .. }), ..json::Material::default() };
        match finish {
            Finish::Opaque => {}
            Finish::CutOut { alpha_cutoff } | Finish::Leaves { alpha_cutoff } => {
                material.alpha_mode = Valid(AlphaMode::Mask);
                material.alpha_cutoff = Some(AlphaCutoff(alpha_cutoff));
            }
            Finish::Water => {
                material.alpha_mode = Valid(AlphaMode::Blend);
                surface.base_color_factor.0[3] = WATER_OPACITY;
                surface.roughness_factor = StrengthFactor(WATER_ROUGHNESS);
            }
        }
        if finish != Finish::Water {
            // Matte, as in the editor. Normals that point to the sky are seen at a grazing angle, and would shine white.
            let specular = serde_json::to_value(Specular { specular_factor: 0.0 })?;
            material.extensions.get_or_insert_default().others.insert(SPECULAR.into(), specular);
            self.note_extension(SPECULAR);
        }
        Ok(self.root.push(json::Material { pbr_metallic_roughness: surface, ..material }))
    }

    fn add_texture(&mut self, picture: &Picture, repeats: bool) -> io::Result<Index<json::Texture>> {
        if let Some(&texture) = self.textures.get(&(picture.hash(), repeats)) {
            return Ok(texture);
        }
        let source = match self.textures.get(&(picture.hash(), !repeats)) {
            Some(other) => self.root.textures[other.value()].source,
            None => self.add_image(picture)?,
        };
        let wrap = Valid(if repeats { WrappingMode::Repeat } else { WrappingMode::ClampToEdge });
        let sampler = Some(self.root.push(Sampler {
            mag_filter: Some(Valid(MagFilter::Linear)),
            min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
            wrap_s: wrap,
            wrap_t: wrap,
            ..Sampler::default()
        }));
        let texture = self.root.push(json::Texture { source, sampler, name: None, extensions: None, extras: None });
        self.textures.insert((picture.hash(), repeats), texture);
        Ok(texture)
    }

    fn add_image(&mut self, picture: &Picture) -> io::Result<Index<json::Image>> {
        let view = self.add_view(&png(picture)?, None)?;
        Ok(self.root.push(json::Image {
            buffer_view: Some(view),
            mime_type: Some(json::image::MimeType("image/png".into())),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        }))
    }
}
