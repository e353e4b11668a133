//! The upright cylinder that a plant collides as.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use crate::world::{Layer, Mesh, Picture, PlantArt, Submesh, limits};

/// The trunk is measured at this share of the plant's height, which is clear of its roots.
const FOOT_SHARE: f32 = 0.1;
/// A tall tree's is measured no higher than this, where a walker meets it.
const HIGHEST_FOOT_M: f32 = 1.0;
/// The radius as a share of the plant's width, where the art has nothing at its foot to measure.
const FALLBACK_RADIUS_SHARE: f32 = 0.1;

/// For an upright plant of scale 1, with the layer's width and height applied. It stands on the plant's origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trunk {
    /// Half way up its axis, in metres from the plant's origin.
    pub centre: Vec3,
    pub radius_m: f32,
    pub height_m: f32,
}

impl Trunk {
    fn new(axis: Vec2, radius_m: f32, height_m: f32) -> Self {
        let height_m = height_m.max(limits::TRUNK_RADIUS.min);
        Self { centre: vec3(axis.x, height_m / 2.0, axis.y), radius_m: limits::TRUNK_RADIUS.clamp(radius_m), height_m }
    }
}

impl Layer {
    /// What each plant collides as, if the layer has collision.
    pub fn trunk(&self) -> Option<Trunk> {
        self.settings.collision.then(|| {
            let measured = self.measured_trunk();
            Trunk { radius_m: self.settings.collision_radius.unwrap_or(measured.radius_m), ..measured }
        })
    }

    /// The trunk that the art itself has.
    pub fn measured_trunk(&self) -> Trunk {
        let bounds = self.plant_bounds();
        let foot_m = (bounds.max.y * FOOT_SHARE).min(HIGHEST_FOOT_M);
        let measured = match &self.art {
            PlantArt::Mesh(mesh) => of_mesh(mesh, self.stretch(), foot_m),
            PlantArt::Billboard(atlas) => self.billboard_trunk(atlas, foot_m),
        };
        let width_m = bounds.size().xz().max_element();
        measured.unwrap_or(Trunk::new(Vec2::ZERO, width_m * FALLBACK_RADIUS_SHARE, bounds.max.y))
    }

    /// As wide as what is opaque in the atlas's row at `foot_m`, in the mean of its cells.
    fn billboard_trunk(&self, atlas: &Picture, foot_m: f32) -> Option<Trunk> {
        let settings = &self.settings;
        let share_up = foot_m / settings.height;
        let share_down = if settings.flip { share_up } else { 1.0 - share_up };
        let size = atlas.size();
        let row_index = ((share_down * size.y as f32) as u32).min(size.y - 1);
        let row = Picture::from_fn(size.with_y(1), |at| atlas.pixel(at.with_y(row_index))).cut_out(settings.cutout());
        let is_opaque = |pixel: &&[u8; 4]| f32::from(pixel[3]) >= settings.alpha_threshold * 255.0;
        let opaque_share = row.pixels().iter().filter(is_opaque).count() as f32 / size.x as f32;
        let radius_m = opaque_share * settings.width / 2.0;
        (radius_m > 0.0).then(|| Trunk::new(Vec2::ZERO, radius_m, settings.height))
    }
}

/// The circle that fits the mesh's outline at `foot_m`, up to the mesh's top. Leaves count only if it has nothing else.
fn of_mesh(mesh: &Mesh, stretch: Vec3, foot_m: f32) -> Option<Trunk> {
    let is_all_leaves = mesh.submeshes().iter().all(|submesh| submesh.material.cut_out);
    let solid = || mesh.submeshes().iter().filter(move |submesh| is_all_leaves || !submesh.material.cut_out);
    let triangles = solid().flat_map(Submesh::triangles).map(|corners| corners.map(|at| at.position * stretch));
    let outline: Vec<[Vec2; 2]> = triangles.filter_map(|corners| cross_section(corners, foot_m)).collect();

    let length_m: f32 = outline.iter().map(|&[from, to]| from.distance(to)).sum();
    if length_m <= 0.0 {
        return None;
    }
    let share = |[from, to]: [Vec2; 2]| from.distance(to) / length_m;
    let axis: Vec2 = outline.iter().map(|&[from, to]| from.midpoint(to) * share([from, to])).sum();
    // By Simpson's rule.
    let mean_distance = |[from, to]: [Vec2; 2]| {
        (from.distance(axis) + 4.0 * from.midpoint(to).distance(axis) + to.distance(axis)) / 6.0
    };
    let radius_m = outline.iter().map(|&edge| mean_distance(edge) * share(edge)).sum();
    let heights = solid().flat_map(|submesh| &submesh.vertices).map(|vertex| vertex.position.y * stretch.y);
    Some(Trunk::new(axis, radius_m, heights.fold(foot_m, f32::max)))
}

/// The line in which a level plane cuts a triangle.
fn cross_section([a, b, c]: [Vec3; 3], height: f32) -> Option<[Vec2; 2]> {
    let crossing = |(from, to): (Vec3, Vec3)| {
        ((from.y < height) != (to.y < height)).then(|| from.lerp(to, (height - from.y) / (to.y - from.y)).xz())
    };
    let mut crossings = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing);
    Some([crossings.next()?, crossings.next()?])
}
