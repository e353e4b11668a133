//! Moves the camera: orbit, pan, zoom to the pointer, and fly.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use eframe::egui::{self, Key, Pos2, Rect, Ui};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::Screen;
use super::pointer::{Drag, Input};
use crate::render::Camera;
use crate::world::{Terrain, limits};

const RADIANS_PER_POINT: f32 = 0.005;
const CLEARANCE_M: f32 = 0.3;
/// Flying is worked out in steps this long, so that the frame rate changes nothing.
const FLIGHT_STEP_SECONDS: f32 = 1.0 / 240.0;
const LONGEST_FRAME_SECONDS: f32 = 0.5;

pub struct Navigator {
    pub camera: Camera,
    wants_framing: bool,
    /// The place that the drag in progress began over, with where on screen that was.
    anchor: Option<(Pos2, Vec3)>,
    /// When flying was last worked out, on egui's clock.
    flown_until: Option<f64>,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera::looking_at(Vec3::Y, Vec3::ZERO, Camera::DEFAULT_FOV_DEGREES.to_radians());
        Self { camera, wants_framing: true, anchor: None, flown_until: None }
    }
}

impl Navigator {
    pub fn frame_all(&mut self) {
        self.wants_framing = true;
    }

    pub fn is_moving(&self) -> bool {
        self.anchor.is_some()
    }

    /// With `left_drag_orbits`, the button that tools use turns the camera.
    pub fn steer(&mut self, ui: &Ui, input: &Input, rect: Rect, terrain: &Terrain, left_drag_orbits: bool) {
        if std::mem::take(&mut self.wants_framing) {
            self.camera = Camera::framing(terrain, rect.aspect_ratio(), self.camera.fov);
        }
        for &(drag, origin, moved) in input.drags.iter().filter(|drag| drag.0 != Drag::Tool || left_drag_orbits) {
            let screen = Screen::new(rect, self.camera);
            let anchor = self
                .anchor
                .filter(|anchor| anchor.0 == origin)
                .map_or_else(|| aim(&screen, origin, terrain), |anchor| anchor.1);
            self.anchor = Some((origin, anchor));
            match drag {
                Drag::Orbit | Drag::Tool => self.turn(moved, anchor),
                Drag::Look => self.turn(moved * 0.7, self.camera.eye),
                Drag::Pan => {
                    self.camera.eye +=
                        self.camera.rotation() * vec3(-moved.x, moved.y, 0.0) * screen.metres_per_point(anchor)
                }
            }
        }
        self.anchor.take_if(|_| input.held.is_none());

        let closeness = ui.input(|input| (input.smooth_scroll_delta.y * 0.002).exp() * input.zoom_delta());
        if let Some(pointer) = input.hover.filter(|_| closeness != 1.0) {
            let target = aim(&Screen::new(rect, self.camera), pointer, terrain);
            let (away, distance) = (self.camera.eye - target).normalize_and_length();
            self.camera.eye =
                target + away * (distance / closeness).clamp(0.5, (terrain.extent_m().length() * 6.0).max(distance));
        }
        self.fly(ui, input, terrain);
        self.settle(terrain);
    }

    fn turn(&mut self, moved: egui::Vec2, pivot: Vec3) {
        let (before, camera) = (self.camera.rotation(), &mut self.camera);
        camera.yaw -= moved.x * RADIANS_PER_POINT;
        camera.pitch = (camera.pitch - moved.y * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
        camera.eye = pivot + camera.rotation() * before.inverse() * (camera.eye - pivot);
    }

    fn fly(&mut self, ui: &Ui, input: &Input, terrain: &Terrain) {
        let axis =
            |less: Key, more: Key| ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
        let heading = match input.held {
            Some(Drag::Look) => {
                self.camera.rotation() * vec3(axis(Key::A, Key::D), 0.0, axis(Key::W, Key::S))
                    + Vec3::Y * axis(Key::Q, Key::E)
            }
            _ if input.has_keyboard => {
                Quat::from_rotation_y(self.camera.yaw)
                    * vec3(
                        axis(Key::ArrowLeft, Key::ArrowRight),
                        axis(Key::PageDown, Key::PageUp),
                        axis(Key::ArrowUp, Key::ArrowDown),
                    )
            }
            _ => Vec3::ZERO,
        };
        let Some(heading) = heading.try_normalize() else { return self.flown_until = None };
        ui.ctx().request_repaint();
        let now = ui.input(|input| input.time);
        let clock = self.flown_until.get_or_insert(now);
        *clock = clock.max(now - f64::from(LONGEST_FRAME_SECONDS));
        let steps = ((now - *clock) as f32 / FLIGHT_STEP_SECONDS).round();
        *clock += f64::from(steps * FLIGHT_STEP_SECONDS);
        for _ in 0..steps as u32 {
            // Faster when higher, so that the ground passes at a steady pace.
            let height =
                self.camera.eye.distance(terrain.point_at(self.camera.eye.xz().clamp(Vec2::ZERO, terrain.extent_m())));
            self.camera.eye +=
                heading * (6.0 + height * 1.2) * if input.modifiers.shift { 4.0 } else { 1.0 } * FLIGHT_STEP_SECONDS;
            self.settle(terrain);
        }
    }

    /// Keeps the camera above the ground and within bounds.
    fn settle(&mut self, terrain: &Terrain) {
        let camera = &mut self.camera;
        camera.eye = camera.eye.map(|coordinate| limits::COORDINATE.clamp(coordinate));
        camera.eye.y = camera.eye.y.max(terrain.height_at(camera.eye.xz()) + CLEARANCE_M);
        if camera.yaw.abs() > PI {
            camera.yaw = (camera.yaw + PI).rem_euclid(TAU) - PI;
        }
    }
}

/// The ground under the pointer or, over the sky, a point in that direction about as far away as the terrain.
fn aim(screen: &Screen, pointer: Pos2, terrain: &Terrain) -> Vec3 {
    let ray = screen.ray(pointer);
    terrain
        .pick(ray)
        .unwrap_or_else(|| ray.at(ray.origin.distance(terrain.point_at(terrain.extent_m() / 2.0)).max(10.0)))
}
