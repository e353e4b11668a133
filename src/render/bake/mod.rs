//! Prepares art for drawing, on the CPU: mip levels, mesh LODs and impostors.

mod canopy;
mod impostor;
mod lods;
mod mips;
mod sketch;

use glam::{UVec2, Vec3, Vec4};
pub use impostor::Impostor;
pub use mips::{atlas_levels, levels, shrunk};
use rayon::prelude::*;
pub use sketch::Portraitist;

use crate::world::random::value_noise;
use crate::world::{Mesh, Picture, Submesh, Vertex};

pub struct BakedPart {
    /// Leaf normals are bent towards the open air, and the colour's alpha is how much sky a vertex sees.
    pub vertices: Vec<Vertex>,
    /// The indices of each LOD, finest first.
    pub lods: Vec<Vec<u32>>,
    /// Mip levels; one white texel if the material has no texture.
    pub texture: Vec<Picture>,
    pub colour: Vec3,
    pub is_foliage: bool,
}

pub struct BakedMesh {
    pub parts: Vec<BakedPart>,
    /// For each LOD, as a share of the mesh's size.
    pub lod_errors: Vec<f32>,
}

impl BakedMesh {
    pub fn new(mesh: &Mesh, alpha_threshold: f32) -> Self {
        let canopy = canopy::Canopy::of(mesh);
        let size = mesh.bounds().size().length();
        let part = |part: &Submesh| {
            let material = &part.material;
            let white = || vec![Picture::new(UVec2::ONE, vec![[255; 4]])];
            let levels = |texture: &Picture| mips::levels(texture, material.cut_out.then_some(alpha_threshold));
            BakedPart {
                vertices: part
                    .vertices
                    .iter()
                    .map(|&vertex| canopy.as_ref().map_or(vertex, |canopy| canopy.shade(vertex, material.cut_out)))
                    .collect(),
                lods: lods::of(part, size),
                texture: material.texture.as_deref().map_or_else(white, levels),
                colour: material.colour,
                is_foliage: material.cut_out,
            }
        };
        Self {
            parts: mesh.submeshes().par_iter().map(part).collect(),
            lod_errors: [0.0].into_iter().chain(lods::ERRORS).collect(),
        }
    }

    pub fn triangles(&self, lod: usize) -> usize {
        self.parts.iter().map(|part| part.lods[lod].len() / 3).sum()
    }
}

/// The mean colour of what is opaque in `pictures`, gamma-encoded, with the share that is opaque as its alpha.
pub fn mean_colour<'a>(pictures: impl IntoIterator<Item = &'a Picture>) -> Vec4 {
    let (mut sum, mut count) = (Vec4::ZERO, 0.0);
    for pixel in pictures.into_iter().flat_map(Picture::pixels) {
        let pixel = Vec4::from(pixel.map(f32::from)) / 255.0;
        (sum, count) = (sum + pixel.with_w(1.0) * pixel.w, count + 1.0);
    }
    (sum / sum.w.max(1e-6)).with_w(sum.w / count)
}

/// Seamless noise for ground detail and clouds, a different one in each channel.
pub fn noise_levels() -> Vec<Picture> {
    const SIDE: u32 = 256;
    let channel = |at: UVec2, seed: u64, falloff: f32| {
        let octaves = (2..8).map(|octave| (1_u32 << octave, falloff.powi(octave)));
        let noise = |period: u32| {
            value_noise(
                seed << 8 | u64::from(period),
                (at + period * 37).as_vec2() * period as f32 / SIDE as f32,
                period,
            ) - 0.5
        };
        let (sum, power) = octaves
            .fold((0.0, 0.0), |(sum, power), (period, weight)| (sum + noise(period) * weight, power + weight * weight));
        ((0.5 + 0.75 * sum / f32::sqrt(power)) * 255.0) as u8
    };
    mips::levels(
        &Picture::from_fn(UVec2::splat(SIDE), |at| {
            [channel(at, 1, 0.55), channel(at, 2, 0.75), channel(at, 3, 1.25), 255]
        }),
        None,
    )
}
