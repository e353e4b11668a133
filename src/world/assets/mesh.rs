//! Triangle meshes, in metres with Y up and node transforms applied.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Vec2, Vec3};

use crate::world::limits::{Invalid, require};
use crate::world::{Aabb, ContentHash, Picture};

#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// (0, 0) is the picture's top-left corner.
    pub uv: Vec2,
    /// Linear RGBA.
    pub colour: [u8; 4],
}

impl Vertex {
    /// A white vertex whose normal is still to be computed.
    pub fn at(position: Vec3) -> Self {
        Self { position, normal: Vec3::ZERO, uv: Vec2::ZERO, colour: [255; 4] }
    }

    /// The corners that each three of `indices` name.
    pub fn triangles(vertices: &[Self], indices: &[u32]) -> impl Iterator<Item = [Self; 3]> {
        indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| vertices[index as usize]))
    }

    pub fn area([a, b, c]: [Self; 3]) -> f32 {
        (b.position - a.position).cross(c.position - a.position).length() / 2.0
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// Linear RGB, multiplied with the texture and the vertex colour.
    pub colour: Vec3,
    pub texture: Option<Arc<Picture>>,
    /// Whether the texture's alpha cuts holes.
    pub cut_out: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self { colour: Vec3::splat(0.6), texture: None, cut_out: false }
    }
}

/// The triangles of one material, anticlockwise seen from the front.
#[derive(Debug, Clone)]
pub struct Submesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub material: Material,
}

impl Submesh {
    pub fn triangles(&self) -> impl Iterator<Item = [Vertex; 3]> {
        Vertex::triangles(&self.vertices, &self.indices)
    }
}

#[derive(Debug)]
pub struct Mesh {
    submeshes: Vec<Submesh>,
    bounds: Aabb,
    hash: ContentHash,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Mesh {
    pub fn new(submeshes: Vec<Submesh>) -> Self {
        let part_hash = |Submesh { vertices, indices, material }: &Submesh| {
            let texture = [material.texture.as_ref().map_or(0, |picture| picture.hash().0), material.cut_out.into()];
            let colour = bytemuck::bytes_of(&material.colour);
            ContentHash::of([cast_slice(vertices), cast_slice(indices), colour, cast_slice(&texture)]).0
        };
        let hash = ContentHash::of([cast_slice(&submeshes.iter().map(part_hash).collect::<Vec<u64>>())]);
        let bounds = Aabb::of(submeshes.iter().flat_map(|submesh| &submesh.vertices).map(|vertex| vertex.position));
        Self { submeshes, bounds, hash }
    }

    /// A pyramid, one metre tall, that stands in for a mesh that could not be read.
    pub fn placeholder() -> Self {
        let base = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z, Vec3::X].map(|corner| corner * 0.4);
        let face = |edge: &[Vec3]| {
            let normal = (edge[1] - edge[0]).cross(Vec3::Y - edge[0]).normalize();
            [edge[0], edge[1], Vec3::Y].map(|position| Vertex { normal, ..Vertex::at(position) })
        };
        let material = Material { colour: Vec3::new(0.6, 0.1, 0.6), ..Material::default() };
        Self::new(vec![Submesh {
            vertices: base.windows(2).flat_map(face).collect(),
            indices: (0..12).collect(),
            material,
        }])
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let has_triangles = |submesh: &Submesh| {
            let is_vertex = |&index: &u32| (index as usize) < submesh.vertices.len();
            !submesh.indices.is_empty()
                && submesh.indices.len().is_multiple_of(3)
                && submesh.indices.iter().all(is_vertex)
        };
        require(!self.submeshes.is_empty() && self.submeshes.iter().all(has_triangles), || {
            "every part of a mesh needs whole triangles".into()
        })?;
        require(self.submeshes.iter().all(|submesh| submesh.material.colour.is_finite()), || {
            "a material's colour must be finite".into()
        })
    }

    pub fn submeshes(&self) -> &[Submesh] {
        &self.submeshes
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    pub fn triangle_count(&self) -> usize {
        self.submeshes.iter().map(|submesh| submesh.indices.len() / 3).sum()
    }

    /// Each texture once, in the order of first use.
    pub fn textures(&self) -> Vec<&Arc<Picture>> {
        let mut textures = Vec::new();
        for texture in self.submeshes.iter().filter_map(|submesh| submesh.material.texture.as_ref()) {
            if !textures.contains(&texture) {
                textures.push(texture);
            }
        }
        textures
    }

    /// The memory of its geometry.
    pub fn bytes(&self) -> usize {
        self.submeshes.iter().map(|submesh| size_of_val(&*submesh.vertices) + size_of_val(&*submesh.indices)).sum()
    }
}
