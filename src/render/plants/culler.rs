//! Culls plants one by one on the CPU, where the instancing shader would shrink them away.

use glam::Vec3;

use crate::render::camera::Frustum;
use crate::render::frame::ExtractedFrame;
use crate::render::instancing::GroupStyle;
use crate::render::shader_types::{MAX_WIDENING, PackedInstance};

pub struct InstanceCuller {
    frustum: Frustum,
    eye: Vec3,
    thinning_distance_m: f32,
    draw_distance_m: f32,
    radius_m: f32,
}

impl InstanceCuller {
    /// A sphere of `radius_m` around its origin holds an instance of scale 1.
    pub fn new(frame: &ExtractedFrame, style: &GroupStyle, radius_m: f32) -> Self {
        Self {
            frustum: frame.view.frustum,
            eye: frame.eye(),
            thinning_distance_m: style.thinning_distance_m,
            draw_distance_m: style.draw_distance_m,
            radius_m,
        }
    }

    pub fn is_visible(&self, instance: &PackedInstance) -> bool {
        let distance_m = instance.position.distance(self.eye);
        let thinning = distance_m / self.thinning_distance_m;
        let widening = thinning.clamp(1.0, MAX_WIDENING);
        distance_m < self.draw_distance_m
            && instance.rank * thinning * thinning < 1.0
            && self.frustum.intersects_sphere(instance.position, self.radius_m * instance.scale * widening)
    }
}
