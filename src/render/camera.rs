//! The camera, and what follows from it for one frame size.

use glam::camera::rh::proj::directx as projection;
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use crate::world::{Aabb, Ray, Terrain, Viewpoint};

const NEAR_M: f32 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    /// Radians about +Y; 0 looks north, along -Z.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    pub roll: f32,
    /// Vertical, in radians.
    pub fov: f32,
    /// With a distance, there is no perspective, and everything has the size it would have that far away.
    pub orthographic_at_m: Option<f32>,
}

impl Camera {
    pub const DEFAULT_FOV_DEGREES: f32 = Viewpoint::usual_fov();

    pub fn looking_at(eye: Vec3, target: Vec3, fov: f32) -> Self {
        let ahead = (target - eye).normalize_or(Vec3::NEG_Z);
        let yaw = if ahead.x == 0.0 && ahead.z == 0.0 { 0.0 } else { (-ahead.x).atan2(-ahead.z) };
        Self { eye, yaw, pitch: ahead.y.clamp(-1.0, 1.0).asin(), roll: 0.0, fov, orthographic_at_m: None }
    }

    /// Looks down on the whole terrain from the south, as near as a frame of this aspect ratio allows.
    pub fn framing(terrain: &Terrain, aspect: f32, fov: f32) -> Self {
        let (extent, range) = (terrain.extent_m(), terrain.range());
        let centre = vec3(extent.x, range.min + range.max, extent.y) / 2.0;
        let camera = Self::looking_at(vec3(0.0, 0.72, 1.0), Vec3::ZERO, fov);
        let slopes = vec2(aspect, 1.0) * (fov / 2.0).tan() * 0.96;
        let distance_for = |corner: u32| {
            let sign = vec3((corner & 1) as f32, (corner >> 1 & 1) as f32, (corner >> 2) as f32) - 0.5;
            let seen = camera.rotation().inverse() * (sign * vec3(extent.x, range.span(), extent.y));
            seen.z + (seen.truncate().abs() / slopes).max_element()
        };
        Self { eye: centre - camera.forward() * (0..8).map(distance_for).fold(0.0, f32::max), ..camera }
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, self.roll)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    pub fn view(&self, size: Vec2) -> View {
        let slopes = vec2(size.x / size.y, 1.0) * (self.fov / 2.0).tan();
        let clip_from_camera = match self.orthographic_at_m {
            None => projection::perspective_infinite_reverse(self.fov, size.x / size.y, NEAR_M),
            Some(distance) => {
                let (half, depth) = (slopes * distance, distance * 4.0 + 20_000.0);
                projection::orthographic(-half.x, half.x, -half.y, half.y, depth, -depth)
            }
        };
        let clip_from_relative = clip_from_camera * Mat4::from_quat(self.rotation().inverse());
        View { camera: *self, size, slopes, frustum: Frustum::new(clip_from_relative, self.eye) }
    }
}

/// A camera for a frame of a given size. Pixels count from the top-left corner.
#[derive(Debug, Clone, Copy)]
pub struct View {
    pub camera: Camera,
    pub size: Vec2,
    /// The tangents of half the horizontal and vertical fields of view.
    pub(super) slopes: Vec2,
    pub(super) frustum: Frustum,
}

impl View {
    /// The size in pixels of one metre, one metre away.
    pub fn focal_px(&self) -> f32 {
        self.size.y / 2.0 / self.slopes.y
    }

    /// Whether any corner of the frame looks down.
    pub(super) fn sees_below_horizon(&self) -> bool {
        let rotation = self.camera.rotation();
        let rises = vec2((rotation * Vec3::X).y, (rotation * Vec3::Y).y);
        self.camera.forward().y < rises.abs().dot(self.slopes)
    }

    pub fn ray(&self, pixel: Vec2) -> Ray {
        let across = (pixel / self.size * 2.0 - 1.0) * vec2(1.0, -1.0) * self.slopes;
        let (eye, rotation) = (self.camera.eye, self.camera.rotation());
        match self.camera.orthographic_at_m {
            None => Ray { origin: eye, direction: rotation * across.extend(-1.0).normalize() },
            Some(distance) => {
                Ray { origin: eye + rotation * (across * distance).extend(20_000.0), direction: self.camera.forward() }
            }
        }
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.frustum.clip_from_relative * (point - self.camera.eye).extend(1.0);
        (clip.w > NEAR_M).then(|| (vec2(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * self.size)
    }
}

/// The sides of what a pass sees. Positions are taken relative to the eye, which keeps them precise far from
/// the origin.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frustum {
    pub clip_from_relative: Mat4,
    eye: Vec3,
    sides: [Vec4; 4],
}

impl Frustum {
    pub fn new(clip_from_relative: Mat4, eye: Vec3) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_relative.row(row));
        Self {
            clip_from_relative,
            eye,
            sides: [w + x, w - x, w + y, w - y].map(|side| side / side.truncate().length()),
        }
    }

    /// What is seen in a level mirror at `height`.
    pub fn mirrored(&self, height: f32) -> Self {
        let flip =
            Mat4::from_translation(Vec3::Y * 2.0 * (height - self.eye.y)) * Mat4::from_scale(vec3(1.0, -1.0, 1.0));
        Self::new(self.clip_from_relative * flip, self.eye)
    }

    pub fn sees_ball(&self, centre: Vec3, radius: f32) -> bool {
        let centre = (centre - self.eye).extend(1.0);
        self.sides.iter().all(|side| side.dot(centre) >= -radius)
    }

    pub fn sees(&self, bounds: Aabb) -> bool {
        let (centre, half) = ((bounds.centre() - self.eye).extend(1.0), bounds.size() / 2.0);
        self.sides.iter().all(|side| side.dot(centre) + side.truncate().abs().dot(half) >= 0.0)
    }
}
