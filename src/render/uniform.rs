//! The numbers that all of a frame's shaders share.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::Overlay;
use super::camera::Frustum;
use super::frame::{CAMERA_PASS, MESH_PASSES, Scene};
use super::shadows::MAX_CASCADES;
use crate::world::linear_from_srgb;

/// The twin of `Frame` in `shaders/common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuFrame {
    clip_from_relative: Mat4,
    shadow_from_relative: [Mat4; MAX_CASCADES],
    shadow_texel_m: Vec4,
    eye: Vec3,
    seconds: f32,
    right: Vec3,
    slope_x: f32,
    up: Vec3,
    slope_y: f32,
    forward: Vec3,
    skirt_slope: f32,
    sun: Vec3,
    haze_per_m: f32,
    sun_light: Vec3,
    wind: f32,
    ambient_light: Vec3,
    overlay: f32,
    horizon: Vec3,
    impostors_only: f32,
    zenith: Vec3,
    spacing_m: f32,
    water_colour: Vec3,
    water_level: f32,
    water_clarity_m: f32,
    water_ripples: f32,
    water_endless: f32,
    water_mirrors: f32,
    wireframe: f32,
    contour_m: f32,
    grid_m: f32,
    clouds: f32,
    extent_m: Vec2,
    tile_origin: Vec2,
}

impl GpuFrame {
    pub fn new(scene: &Scene, skirt_slope: f32) -> Self {
        let (Scene { view, world, light, options, .. }, rotation) = (scene, scene.view.camera.rotation());
        let (terrain, sky, water) =
            (&world.terrain, &world.environment.sky, world.environment.water.clone().unwrap_or_default());
        let cascade = |number: usize| scene.cascades.get(number);
        let is_hazy = view.camera.orthographic_at_m.is_none() && options.lighting;
        // A round number of metres that gives about `lines` lines over `span_m`.
        let interval = |is_on: bool, span_m: f32, lines: f32| {
            let decade = 10_f32.powf((span_m.max(0.01) / lines).log10().floor());
            f32::from(is_on)
                * decade
                * [5.0, 2.0, 1.0].into_iter().find(|step| step * decade * lines <= span_m).unwrap_or(1.0)
        };
        Self {
            clip_from_relative: Mat4::IDENTITY,
            shadow_from_relative: std::array::from_fn(|number| {
                cascade(number).map_or(Mat4::ZERO, |c| c.frustum.clip_from_relative)
            }),
            shadow_texel_m: Vec4::from_array(std::array::from_fn(|number| cascade(number).map_or(0.0, |c| c.texel_m))),
            eye: scene.eye(),
            seconds: options.wind_seconds.unwrap_or(0.0),
            right: rotation * Vec3::X,
            slope_x: view.slopes.x,
            up: rotation * Vec3::Y,
            slope_y: view.slopes.y,
            forward: view.camera.forward(),
            skirt_slope,
            sun: light.towards_sun,
            haze_per_m: f32::from(is_hazy) * sky.haze / (terrain.extent_m().length() * 7.0).max(14_000.0),
            sun_light: light.sun,
            wind: options.wind_seconds.is_some().into(),
            ambient_light: light.ambient,
            overlay: (options.overlay != Overlay::None).into(),
            horizon: light.horizon,
            impostors_only: 0.0,
            zenith: light.zenith,
            spacing_m: terrain.spacing_m(),
            water_colour: water.colour.map(linear_from_srgb).into(),
            water_level: water.level,
            water_clarity_m: water.clarity,
            water_ripples: water.ripples,
            water_endless: water.endless.into(),
            water_mirrors: scene.mirror.is_some().into(),
            wireframe: options.wireframe.into(),
            contour_m: interval(options.contours, terrain.range().span(), 18.0),
            grid_m: interval(
                options.grid,
                terrain.extent_m().max_element().min((scene.eye().y - terrain.range().min).abs() * 4.0),
                16.0,
            ),
            extent_m: terrain.extent_m(),
            tile_origin: scene.tile_origin.as_vec2(),
            // A skybox is marked by a negative value.
            clouds: if world.environment.skybox.is_some() { -1.0 } else { sky.clouds },
        }
    }

    pub fn for_pass(self, pass: usize, frustum: &Frustum) -> Self {
        Self {
            clip_from_relative: frustum.clip_from_relative,
            impostors_only: (!MESH_PASSES.contains(&pass)).into(),
            tile_origin: if pass == CAMERA_PASS { self.tile_origin } else { Vec2::ZERO },
            ..self
        }
    }
}
