//! Where the sun's shadow maps lie: nested squares ahead of the camera, each wider than the last.

use glam::camera::rh::proj::directx as projection;
use glam::camera::rh::view;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::camera::Frustum;
use super::{Options, View};
use crate::world::Terrain;

pub const MAX_CASCADES: usize = 4;
const SMALLEST_RADIUS_M: f32 = 20.0;
/// The last cascade is this many times as wide as the first.
const REACH: f32 = 125.0;

/// A cascade moves in this many steps of its own width, so that its map lasts while the camera moves.
const STEPS: f32 = 16.0;
/// Swaying does not show in a map with larger texels than this.
const LARGEST_SWAYING_TEXEL_M: f32 = 0.15;

/// The camera has jumped if in one frame it moves this share of the first cascade's radius, or turns this far.
const JUMP_SHARE: f32 = 0.5;
const JUMP_RADIANS: f32 = 0.35;

pub struct Cascade {
    /// All that decides what its map shows of a world.
    place: Place,
    pub frustum: Frustum,
    pub texel_m: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    towards_sun: Vec3,
    centre: Vec3,
    radius_m: f32,
}

/// What each shadow map holds, so that it is drawn again only when it would come out differently.
#[derive(Default)]
pub struct ShadowsHeld {
    places: [Option<Place>; MAX_CASCADES],
    last_view: Option<View>,
}

impl ShadowsHeld {
    pub fn forget(&mut self) {
        self.places = Default::default();
    }

    /// Forgets the maps if the camera has jumped or zoomed, since their casters have the LODs that it chose.
    pub fn follow(&mut self, view: &View, cascades: &[Cascade]) {
        let (Some(last), Some(first)) = (self.last_view.replace(*view), cascades.first()) else { return self.forget() };
        if last.focal_px() != view.focal_px()
            || last.camera.eye.distance(view.camera.eye) > JUMP_SHARE * first.place.radius_m
            || last.camera.forward().angle_between(view.camera.forward()) > JUMP_RADIANS
        {
            self.forget();
        }
    }

    pub fn holds(&self, number: usize, cascade: &Cascade) -> bool {
        self.places[number] == Some(cascade.place)
    }

    /// `sways` says whether the wind is moving something that was drawn.
    pub fn record(&mut self, number: usize, cascade: &Cascade, sways: bool) {
        self.places[number] = (!sways || cascade.texel_m > LARGEST_SWAYING_TEXEL_M).then_some(cascade.place);
    }
}

pub fn cascades(camera_view: &View, terrain: &Terrain, towards_sun: Vec3, options: &Options) -> Vec<Cascade> {
    let (budget, camera) = (options.quality.budget(), camera_view.camera);
    let count = if options.lighting { budget.shadow_cascades } else { 0 };
    // Sizes change only in whole octaves, and places in whole texels, so that shadows do not crawl.
    let nearest_ground = terrain.point_at(camera.eye.xz().clamp(Vec2::ZERO, terrain.extent_m()));
    let first_m =
        SMALLEST_RADIUS_M * (camera.eye.distance(nearest_ground) / SMALLEST_RADIUS_M).log2().ceil().max(0.0).exp2();
    let last_m = (first_m * REACH).min((terrain.extent_m().length() * 0.8).max(first_m * 8.0));
    let sun_from_world = view::look_to_quat(-towards_sun, if towards_sun.y > 0.999 { Vec3::Z } else { Vec3::Y });

    let cascade = |number: usize| {
        let radius = first_m * (last_m / first_m).powf(number as f32 / (count - 1) as f32);
        let texel_m = 2.0 * radius / budget.shadow_side as f32;
        let step_m = 2.0 * radius / STEPS;
        let centre = (sun_from_world * (camera.eye + camera.forward() * radius * 0.75) / step_m).round() * step_m;
        let depth = radius * 3.0 + terrain.range().span() / towards_sun.y.max(0.1) + 100.0;
        let from_eye = Mat4::from_rotation_translation(sun_from_world, sun_from_world * camera.eye - centre);
        let clip_from_relative = projection::orthographic(-radius, radius, -radius, radius, depth, -depth) * from_eye;
        Cascade {
            place: Place { towards_sun, centre, radius_m: radius },
            frustum: Frustum::new(clip_from_relative, camera.eye),
            texel_m,
        }
    };
    (0..count).map(cascade).collect()
}
