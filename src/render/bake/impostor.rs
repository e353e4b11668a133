//! A mesh as pictures from all over the upper hemisphere. `shaders/impostor.wgsl` reads the same layout.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use rayon::prelude::*;

use super::sketch::Sketch;
use super::{BakedMesh, mips};
use crate::world::{Aabb, GridRect, Picture};

/// Views along each side of the hemi-octahedral grid.
const VIEWS: u32 = 8;
const SIDE: u32 = 128;
/// Keeps the mesh off the pictures' edges, which the sampler repeats.
const MARGIN: f32 = 1.06;
const SOURCE_LOD: usize = 1;

pub struct Impostor {
    pub centre: Vec3,
    /// The radius and half the height of the upright cylinder around the mesh, and the radius of the sphere.
    pub reach: Vec3,
    /// Each view's mip levels.
    pub albedo: Vec<Vec<Picture>>,
    /// The normal in RGB, and how much sky is seen in alpha.
    pub normals: Vec<Vec<Picture>>,
}

impl Impostor {
    pub fn new(mesh: &BakedMesh, bounds: Aabb, alpha_threshold: f32) -> Self {
        let centre = bounds.centre();
        let offsets = mesh.parts.iter().flat_map(|part| &part.vertices).map(|vertex| vertex.position - centre);
        let reach = offsets
            .map(|offset| vec3(offset.xz().length(), offset.y.abs(), offset.length()))
            .fold(Vec3::ZERO, Vec3::max);
        let reach = reach.max(Vec3::splat(reach.z * 0.01)) * MARGIN;

        let view = |at: UVec2| {
            let towards_eye = direction(at);
            let half_size = vec2(reach.x, (reach.y * towards_eye.xz().length() + reach.x * towards_eye.y).min(reach.z));
            let sketch = Sketch::new(mesh, SOURCE_LOD, alpha_threshold, SIDE, (centre, towards_eye, half_size));
            let levels = |picture: Picture| mips::levels(&picture, Some(alpha_threshold));
            let normals = levels(sketch.picture(|fragment| (fragment.normal * 0.5 + 0.5).extend(1.0)));
            let openness = levels(sketch.picture(|fragment| Vec3::splat(fragment.openness).extend(1.0)));
            let packed = normals.iter().zip(&openness).map(|(normals, openness)| {
                Picture::from_fn(normals.size(), |at| {
                    let [x, y, z, _] = normals.pixel(at);
                    [x, y, z, openness.pixel(at)[0]]
                })
            });
            (levels(sketch.picture(|fragment| fragment.albedo.sqrt().extend(1.0))), packed.collect())
        };
        let views: Vec<UVec2> = GridRect::from_size(UVec2::splat(VIEWS)).coords().collect();
        let (albedo, normals) = views.into_par_iter().map(view).unzip();
        Self { centre, reach, albedo, normals }
    }
}

fn direction(view: UVec2) -> Vec3 {
    let square = view.as_vec2() / (VIEWS - 1) as f32 * 2.0 - 1.0;
    let flat = Vec2::new(square.x + square.y, square.x - square.y) / 2.0;
    vec3(flat.x, 1.0 - flat.abs().element_sum(), flat.y).normalize()
}
