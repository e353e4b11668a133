//! Triangle meshes, in metres with Y up and node transforms applied.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Vec2, Vec3};

use super::limits::{Invalid, require};
use super::{ContentHash, Picture};

/// An axis-aligned box.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |so_far, point| Self { min: so_far.min.min(point), max: so_far.max.max(point) })
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The furthest that any of it is from the origin.
    pub fn reach(self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }

    /// Its least and greatest corners on the map.
    pub fn map_box(self) -> (Vec2, Vec2) {
        (Vec2::new(self.min.x, self.min.z), Vec2::new(self.max.x, self.max.z))
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}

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
pub struct Part {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub material: Material,
}

impl Part {
    pub fn triangles(&self) -> impl Iterator<Item = [Vertex; 3]> {
        Vertex::triangles(&self.vertices, &self.indices)
    }
}

#[derive(Debug)]
pub struct Mesh {
    parts: Vec<Part>,
    bounds: Bounds,
    hash: ContentHash,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Mesh {
    pub fn new(parts: Vec<Part>) -> Self {
        let part_hash = |Part { vertices, indices, material }: &Part| {
            let texture = [material.texture.as_ref().map_or(0, |picture| picture.hash().0), material.cut_out.into()];
            let colour = bytemuck::bytes_of(&material.colour);
            ContentHash::of([cast_slice(vertices), cast_slice(indices), colour, cast_slice(&texture)]).0
        };
        let hash = ContentHash::of([cast_slice(&parts.iter().map(part_hash).collect::<Vec<u64>>())]);
        let bounds = Bounds::of(parts.iter().flat_map(|part| &part.vertices).map(|vertex| vertex.position));
        Self { parts, bounds, hash }
    }

    /// A pyramid, one metre tall, that stands in for a mesh that could not be read.
    pub fn placeholder() -> Self {
        let base = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z, Vec3::X].map(|corner| corner * 0.4);
        let face = |edge: &[Vec3]| {
            let normal = (edge[1] - edge[0]).cross(Vec3::Y - edge[0]).normalize();
            [edge[0], edge[1], Vec3::Y].map(|position| Vertex { normal, ..Vertex::at(position) })
        };
        let material = Material { colour: Vec3::new(0.6, 0.1, 0.6), ..Material::default() };
        Self::new(vec![Part {
            vertices: base.windows(2).flat_map(face).collect(),
            indices: (0..12).collect(),
            material,
        }])
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let has_triangles = |part: &Part| {
            let is_vertex = |&index: &u32| (index as usize) < part.vertices.len();
            !part.indices.is_empty() && part.indices.len().is_multiple_of(3) && part.indices.iter().all(is_vertex)
        };
        require(!self.parts.is_empty() && self.parts.iter().all(has_triangles), || {
            "every part of a mesh needs whole triangles".into()
        })?;
        require(self.parts.iter().all(|part| part.material.colour.is_finite()), || {
            "a material's colour must be finite".into()
        })
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }

    /// Each texture once, in the order of first use.
    pub fn textures(&self) -> Vec<&Arc<Picture>> {
        let mut textures = Vec::new();
        for texture in self.parts.iter().filter_map(|part| part.material.texture.as_ref()) {
            if !textures.contains(&texture) {
                textures.push(texture);
            }
        }
        textures
    }

    /// The memory of its geometry.
    pub fn bytes(&self) -> usize {
        self.parts.iter().map(|part| size_of_val(&*part.vertices) + size_of_val(&*part.indices)).sum()
    }
}
