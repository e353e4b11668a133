//! A mesh as pictures from all over the upper hemisphere. The impostor shader reads the same layout.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use rayon::prelude::*;

use super::rasteriser::{GBuffer, OrthographicView};
use super::{BakedMesh, mip_levels};
use crate::world::{Aabb, GridRect, Picture};

const VIEW_SIDE: u32 = 128;
/// Keeps the mesh off the pictures' edges, which the sampler repeats.
const MARGIN: f32 = 1.06;
const SOURCE_LOD: usize = 1;
/// The least extent, as a share of the radius, so that a flat mesh has a view from its edge.
const LEAST_EXTENT: f32 = 0.01;

pub struct Impostor {
    pub centre: Vec3,
    /// The radius and half the height of the upright cylinder around the mesh, and the radius of the sphere.
    pub extents: Vec3,
    /// Each view's mip levels.
    pub albedo: Vec<Vec<Picture>>,
    /// The normal in RGB, and how much sky is seen in alpha.
    pub normals: Vec<Vec<Picture>>,
}

impl Impostor {
    /// Views along each side of the hemi-octahedral grid.
    pub const VIEWS_PER_SIDE: u32 = 8;

    pub fn new(mesh: &BakedMesh, bounds: Aabb, alpha_threshold: f32) -> Self {
        let centre = bounds.centre();
        let offsets =
            mesh.submeshes.iter().flat_map(|submesh| &submesh.vertices).map(|vertex| vertex.position - centre);
        let extents = offsets
            .map(|offset| vec3(offset.xz().length(), offset.y.abs(), offset.length()))
            .fold(Vec3::ZERO, Vec3::max);
        let extents = extents.max(Vec3::splat(extents.z * LEAST_EXTENT)) * MARGIN;

        let bake_view = |at: UVec2| {
            let towards_eye = direction(at);
            let half_size =
                vec2(extents.x, (extents.y * towards_eye.xz().length() + extents.x * towards_eye.y).min(extents.z));
            let view = OrthographicView { centre, towards_eye, half_size };
            let g_buffer = GBuffer::rasterise(mesh, SOURCE_LOD, alpha_threshold, VIEW_SIDE, view);
            let levels = |picture: Picture| mip_levels(&picture, Some(alpha_threshold));
            let normals = levels(g_buffer.resolve(|fragment| (fragment.normal * 0.5 + 0.5).extend(1.0)));
            let sky_visibility = levels(g_buffer.resolve(|fragment| Vec3::splat(fragment.sky_visibility).extend(1.0)));
            let packed = normals.iter().zip(&sky_visibility).map(|(normals, sky_visibility)| {
                Picture::from_fn(normals.size(), |at| {
                    let [x, y, z, _] = normals.pixel(at);
                    [x, y, z, sky_visibility.pixel(at)[0]]
                })
            });
            (levels(g_buffer.resolve(|fragment| fragment.albedo.sqrt().extend(1.0))), packed.collect())
        };
        let views: Vec<UVec2> = GridRect::from_size(UVec2::splat(Self::VIEWS_PER_SIDE)).coords().collect();
        let (albedo, normals) = views.into_par_iter().map(bake_view).unzip();
        Self { centre, extents, albedo, normals }
    }
}

fn direction(view: UVec2) -> Vec3 {
    let square = view.as_vec2() / (Impostor::VIEWS_PER_SIDE - 1) as f32 * 2.0 - 1.0;
    let flat = Vec2::new(square.x + square.y, square.x - square.y) / 2.0;
    vec3(flat.x, 1.0 - flat.abs().element_sum(), flat.y).normalize()
}
