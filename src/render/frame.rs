//! What preparing a frame reads, and the passes that it is drawn in.

use glam::{UVec2, Vec3};

use super::camera::Frustum;
use super::changes::Changes;
use super::layouts::Layouts;
use super::shadows::Cascade;
use super::{Gpu, Options, View};
use crate::world::{Aabb, Light, World};

pub const CAMERA_PASS: usize = 0;
/// The world upside down, for the water to reflect.
pub const MIRROR_PASS: usize = 1;
pub const FIRST_SHADOW_PASS: usize = 2;
/// The passes that are sharp enough to show a mesh's detail. The others draw only impostors.
pub const MESH_PASSES: [usize; 3] = [CAMERA_PASS, FIRST_SHADOW_PASS, FIRST_SHADOW_PASS + 1];

/// Everything that preparing a frame reads.
pub struct Scene<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub world: &'a World,
    pub changes: &'a Changes,
    pub view: &'a View,
    /// The view's pixel at the top-left corner of the target.
    pub tile_origin: UVec2,
    pub light: Light,
    pub mirror: Option<Frustum>,
    pub cascades: &'a [Cascade],
    pub options: &'a Options,
}

/// A set of passes, one bit each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PassSet(pub u8);

impl PassSet {
    pub const ALL: Self = Self(u8::MAX);

    pub fn has(self, pass: usize) -> bool {
        self.0 >> pass & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether any of them draws colour.
    pub fn is_shaded(self) -> bool {
        self.has(CAMERA_PASS) || self.has(MIRROR_PASS)
    }
}

impl Scene<'_> {
    pub fn eye(&self) -> Vec3 {
        self.view.camera.eye
    }

    pub fn frustums(&self) -> impl Iterator<Item = (usize, &Frustum)> {
        let mirror = self.mirror.iter().map(|frustum| (MIRROR_PASS, frustum));
        let shadows = (FIRST_SHADOW_PASS..).zip(self.cascades.iter().map(|cascade| &cascade.frustum));
        [(CAMERA_PASS, &self.view.frustum)].into_iter().chain(mirror).chain(shadows)
    }

    /// Those of `passes` that see `bounds`.
    pub fn seeing(&self, bounds: Aabb, passes: PassSet) -> PassSet {
        PassSet(
            self.frustums()
                .filter(|&(pass, frustum)| passes.has(pass) && frustum.sees(bounds))
                .map(|(pass, _)| 1 << pass)
                .sum(),
        )
    }

    /// The passes in which something `height_m` tall shows: what is low has no shadow or reflection.
    pub fn passes_for(&self, height_m: f32) -> PassSet {
        const SHORTEST_M: f32 = 1.0;
        const FEWEST_SHADOW_TEXELS: f32 = 2.0;
        let shadows = (FIRST_SHADOW_PASS..)
            .zip(self.cascades)
            .filter(|(_, cascade)| height_m >= FEWEST_SHADOW_TEXELS * cascade.texel_m);
        let others: u8 = shadows.map(|(pass, _)| 1 << pass).sum::<u8>() | 1 << MIRROR_PASS;
        PassSet(1 << CAMERA_PASS | if height_m >= SHORTEST_M { others } else { 0 })
    }
}
