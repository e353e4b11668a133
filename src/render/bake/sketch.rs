//! A small software rasteriser, for impostors and for the pictures of meshes in the editor.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, vec3};

use super::{BakedMesh, BakedPart};
use crate::world::{GridRect, Mesh, Picture, Vertex};

/// What is nearest at one pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    depth: f32,
    /// Linear.
    pub albedo: Vec3,
    pub normal: Vec3,
    pub openness: f32,
}

/// An orthographic view of a mesh.
pub struct Sketch {
    rect: GridRect,
    fragments: Vec<Option<Fragment>>,
}

impl Sketch {
    /// Looks at `centre` from the direction `towards_eye`, showing `half_size` metres to each side.
    pub fn new(
        mesh: &BakedMesh,
        lod: usize,
        alpha_threshold: f32,
        side: u32,
        (centre, towards_eye, half_size): (Vec3, Vec3, Vec2),
    ) -> Self {
        let right = Vec3::Y.cross(towards_eye).normalize_or(Vec3::X);
        let axes =
            Mat3::from_cols(right / half_size.x, right.cross(towards_eye) / half_size.y, towards_eye).transpose();
        let pixels =
            Affine3A::from_scale(Vec3::splat(side as f32 / 2.0)) * Affine3A::from_translation(vec3(1.0, 1.0, 0.0));
        let pixel_from_mesh = pixels * Affine3A::from_mat3(axes) * Affine3A::from_translation(-centre);

        let rect = GridRect::from_size(UVec2::splat(side));
        let mut sketch = Self { rect, fragments: vec![None; rect.area()] };
        for part in &mesh.parts {
            for corners in Vertex::triangles(&part.vertices, &part.lods[lod]) {
                sketch.fill(
                    part,
                    corners,
                    corners.map(|corner| pixel_from_mesh.transform_point3(corner.position)),
                    alpha_threshold,
                );
            }
        }
        sketch
    }

    /// Transparent where nothing was drawn.
    pub fn picture(&self, texel: impl Fn(Fragment) -> Vec4) -> Picture {
        let bytes = |fragment: Fragment| (texel(fragment) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        Picture::new(self.rect.max, self.fragments.iter().map(|fragment| fragment.map_or([0; 4], bytes)).collect())
    }

    fn fill(&mut self, part: &BakedPart, corners: [Vertex; 3], [a, b, c]: [Vec3; 3], alpha_threshold: f32) {
        let area = (b - a).xy().perp_dot((c - a).xy());
        if !area.is_normal() {
            return;
        }
        let uv_area = (corners[1].uv - corners[0].uv).perp_dot(corners[2].uv - corners[0].uv);
        let texels_per_pixel = (uv_area / area).abs() * part.texture[0].size().as_vec2().element_product();
        let texture = &part.texture[((texels_per_pixel.log2() / 2.0) as usize).min(part.texture.len() - 1)];
        // Rows run down the picture, so a face that is seen from its front has a negative area.
        let facing = if part.is_foliage { 1.0 } else { -area.signum() };

        for at in
            GridRect::covering(a.min(b).min(c).xy() + 0.5, a.max(b).max(c).xy() - 0.5, 1.0, self.rect.max).coords()
        {
            let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.xy() - at.as_vec2() - 0.5);
            let weights = vec3(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
            let (depth, slot) = (weights.dot(vec3(a.z, b.z, c.z)), &mut self.fragments[self.rect.index_of(at)]);
            if weights.min_element() < 0.0 || slot.is_some_and(|nearest| nearest.depth > depth) {
                continue;
            }
            let mix = |value: fn(&Vertex) -> Vec4| {
                value(&corners[0]) * weights.x + value(&corners[1]) * weights.y + value(&corners[2]) * weights.z
            };
            let uv = mix(|corner| corner.uv.extend(0.0).extend(0.0)).truncate().xy().fract_gl();
            let texel = Vec4::from(
                texture.pixel((uv * texture.size().as_vec2()).as_uvec2().min(texture.size() - 1)).map(f32::from),
            ) / 255.0;
            if texel.w >= alpha_threshold {
                let colour = mix(|corner| Vec4::from(corner.colour.map(f32::from)) / 255.0);
                let normal = mix(|corner| corner.normal.extend(0.0)).truncate().normalize_or(Vec3::Y) * facing;
                *slot = Some(Fragment {
                    depth,
                    albedo: (texel * texel * colour).truncate() * part.colour,
                    normal,
                    openness: colour.w,
                });
            }
        }
    }
}

/// Lit pictures of one mesh, from any side.
pub struct Portraitist {
    baked: BakedMesh,
    centre: Vec3,
    radius: f32,
}

impl Portraitist {
    pub fn new(mesh: &Mesh) -> Self {
        let centre = mesh.bounds().centre();
        let radius = mesh
            .submeshes()
            .iter()
            .flat_map(|part| &part.vertices)
            .map(|vertex| vertex.position.distance(centre))
            .fold(0.0, f32::max);
        Self { baked: BakedMesh::new(mesh, 0.5), centre, radius }
    }

    /// A square picture on a transparent ground, from a little above and `yaw` radians round.
    pub fn picture(&self, side: u32, yaw: f32) -> Picture {
        let towards_eye = vec3(yaw.sin(), 0.3, yaw.cos()).normalize();
        let sun = (towards_eye + Vec3::Y + towards_eye.cross(Vec3::Y) * 0.7).normalize();
        let lit = |fragment: Fragment| {
            (fragment.albedo * (0.55 + 1.1 * fragment.normal.dot(sun).max(0.0)) * fragment.openness).sqrt().extend(1.0)
        };
        let large = Sketch::new(&self.baked, 1, 0.5, side * 2, (self.centre, towards_eye, Vec2::splat(self.radius)))
            .picture(lit);
        super::mips::shrunk(&large, side)
    }
}
