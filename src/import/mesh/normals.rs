//! Normals for corners that came without one.

use foldhash::HashMap;
use glam::Vec3;

use crate::world::Vertex;

/// Faces that meet at a sharper angle than this keep a hard edge.
const CREASE_COSINE: f32 = 0.55;
/// How many of the faces at one point are blended, which keeps a pole of thousands from costing its square.
const MAX_BLENDED: usize = 32;

/// `corners` holds three for each triangle.
pub fn compute_missing(corners: &mut [Vertex]) {
    if corners.iter().all(|corner| corner.normal != Vec3::ZERO) {
        return;
    }
    // As long as twice the triangle's area, so that large faces count for more.
    let face = |[a, b, c]: &[Vertex; 3]| (b.position - a.position).cross(c.position - a.position);
    let faces: Vec<Vec3> = corners.as_chunks().0.iter().map(face).collect();
    let key = |corner: &Vertex| (corner.position + 0.0).to_array().map(f32::to_bits);
    let mut meeting: HashMap<[u32; 3], Vec<Vec3>> = HashMap::default();
    for (index, corner) in corners.iter().enumerate() {
        meeting.entry(key(corner)).or_default().push(faces[index / 3]);
    }
    for (index, corner) in corners.iter_mut().enumerate().filter(|(_, corner)| corner.normal == Vec3::ZERO) {
        let own = faces[index / 3].normalize_or(Vec3::Y);
        let alike = meeting[&key(corner)]
            .iter()
            .take(MAX_BLENDED)
            .filter(|face| face.normalize_or_zero().dot(own) > CREASE_COSINE);
        corner.normal = alike.sum::<Vec3>().normalize_or(own);
    }
}
