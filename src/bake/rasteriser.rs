//! A small software rasteriser, for impostors and thumbnails.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, vec3};

use super::{BakedMesh, BakedSubmesh};
use crate::world::{GridRect, Picture, Vertex};

/// What is nearest at one pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    depth: f32,
    /// Linear.
    pub albedo: Vec3,
    pub normal: Vec3,
    /// The opposite of ambient occlusion.
    pub sky_visibility: f32,
}

#[derive(Clone, Copy)]
pub struct OrthographicView {
    pub centre: Vec3,
    pub towards_eye: Vec3,
    /// Metres shown to each side of the centre.
    pub half_size: Vec2,
}

/// The nearest fragment of a mesh at each pixel of a square, not yet shaded.
pub struct GBuffer {
    rect: GridRect,
    fragments: Vec<Option<Fragment>>,
}

impl GBuffer {
    pub fn rasterise(mesh: &BakedMesh, lod: usize, alpha_threshold: f32, side: u32, view: OrthographicView) -> Self {
        let OrthographicView { centre, towards_eye, half_size } = view;
        let right = Vec3::Y.cross(towards_eye).normalize_or(Vec3::X);
        let axes =
            Mat3::from_cols(right / half_size.x, right.cross(towards_eye) / half_size.y, towards_eye).transpose();
        let pixels =
            Affine3A::from_scale(Vec3::splat(side as f32 / 2.0)) * Affine3A::from_translation(vec3(1.0, 1.0, 0.0));
        let pixel_from_mesh = pixels * Affine3A::from_mat3(axes) * Affine3A::from_translation(-centre);

        let rect = GridRect::from_size(UVec2::splat(side));
        let mut g_buffer = Self { rect, fragments: vec![None; rect.area()] };
        for submesh in &mesh.submeshes {
            for corners in Vertex::triangles(&submesh.vertices, &submesh.lods[lod]) {
                let projected = corners.map(|corner| pixel_from_mesh.transform_point3(corner.position));
                g_buffer.fill_triangle(submesh, corners, projected, alpha_threshold);
            }
        }
        g_buffer
    }

    /// Transparent where nothing was drawn.
    pub fn resolve(&self, shade: impl Fn(Fragment) -> Vec4) -> Picture {
        let bytes = |fragment: Fragment| (shade(fragment) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        Picture::new(self.rect.max, self.fragments.iter().map(|fragment| fragment.map_or([0; 4], bytes)).collect())
    }

    fn fill_triangle(
        &mut self,
        submesh: &BakedSubmesh,
        corners: [Vertex; 3],
        [a, b, c]: [Vec3; 3],
        alpha_threshold: f32,
    ) {
        let area = (b - a).xy().perp_dot((c - a).xy());
        if !area.is_normal() {
            return;
        }
        let uv_area = (corners[1].uv - corners[0].uv).perp_dot(corners[2].uv - corners[0].uv);
        let texels_per_pixel = (uv_area / area).abs() * submesh.texture[0].size().as_vec2().element_product();
        let texture = &submesh.texture[((texels_per_pixel.log2() / 2.0) as usize).min(submesh.texture.len() - 1)];
        // Rows run down the picture, so a face that is seen from its front has a negative area.
        let facing = if submesh.is_foliage { 1.0 } else { -area.signum() };

        let top_left = a.min(b).min(c).xy() + 0.5;
        let bottom_right = a.max(b).max(c).xy() - 0.5;
        for at in GridRect::covering(top_left, bottom_right, 1.0, self.rect.max).coords() {
            let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.xy() - at.as_vec2() - 0.5);
            let weights = vec3(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
            let depth = weights.dot(vec3(a.z, b.z, c.z));
            let slot = &mut self.fragments[self.rect.index_of(at)];
            if weights.min_element() < 0.0 || slot.is_some_and(|nearest| nearest.depth > depth) {
                continue;
            }
            let interpolate = |value: fn(&Vertex) -> Vec4| {
                value(&corners[0]) * weights.x + value(&corners[1]) * weights.y + value(&corners[2]) * weights.z
            };
            let uv = interpolate(|corner| corner.uv.extend(0.0).extend(0.0)).truncate().xy().fract_gl();
            let texel = Vec4::from(
                texture.pixel((uv * texture.size().as_vec2()).as_uvec2().min(texture.size() - 1)).map(f32::from),
            ) / 255.0;
            if texel.w >= alpha_threshold {
                let colour = interpolate(|corner| Vec4::from(corner.colour.map(f32::from)) / 255.0);
                let normal = interpolate(|corner| corner.normal.extend(0.0)).truncate().normalize_or(Vec3::Y) * facing;
                *slot = Some(Fragment {
                    depth,
                    albedo: (texel * texel * colour).truncate() * submesh.colour,
                    normal,
                    sky_visibility: colour.w,
                });
            }
        }
    }
}
