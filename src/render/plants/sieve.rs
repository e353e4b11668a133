//! Culls a layer's plants one by one, as `plant` in `shaders/plant.wgsl` would shrink them away.

use glam::Vec3;

use super::MAX_WIDENING;
use super::batch::GpuInstance;
use crate::render::camera::Frustum;

pub struct Sieve {
    pub frustum: Frustum,
    pub eye: Vec3,
    /// Within this no plant is thinned, and beyond `range_m` none is drawn.
    pub whole_m: f32,
    pub range_m: f32,
    /// Holds a plant of scale 1, from its foot.
    pub radius_m: f32,
}

impl Sieve {
    pub fn passes(&self, instance: &GpuInstance) -> bool {
        let distance_m = instance.position.distance(self.eye);
        let thinning = distance_m / self.whole_m;
        distance_m < self.range_m
            && instance.rank * thinning * thinning < 1.0
            && self
                .frustum
                .sees_ball(instance.position, self.radius_m * instance.scale * thinning.clamp(1.0, MAX_WIDENING))
    }
}
