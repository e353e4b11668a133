//! Terrain3D's control map: 32 bits a vertex for two textures, the blend between them, and a hole.

use glam::UVec2;

use crate::export::ground;
use crate::world::limits::MAX_GROUND_LAYERS;
use crate::world::{GroundMix, World, byte_of};

pub const HOLE: u32 = 1 << 2;
const BASE_SHIFT: u32 = 27;
const OVERLAY_SHIFT: u32 = 22;
const BLEND_SHIFT: u32 = 14;

pub struct ControlMap<'a> {
    mix: GroundMix<'a>,
    layer_count: usize,
}

impl<'a> ControlMap<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { mix: ground::mix(world), layer_count: world.ground.len() }
    }

    /// The two heaviest ground layers at a sample.
    pub fn textures(&self, sample: UVec2) -> u32 {
        let mut weights = [0.0_f32; MAX_GROUND_LAYERS];
        self.mix.visit(|mask| mask.get(sample), |index, weight| weights[index] += weight);
        let heaviest = |but: Option<usize>| {
            let others = (0..self.layer_count).rev().filter(|&index| Some(index) != but);
            others.max_by(|&a, &b| weights[a].total_cmp(&weights[b]))
        };
        let base = heaviest(None).unwrap_or(0);
        let overlay = heaviest(Some(base)).filter(|&index| weights[index] > 0.0);
        let blend = overlay.map_or(0, |overlay| byte_of(weights[overlay] / (weights[base] + weights[overlay])));
        (base as u32) << BASE_SHIFT
            | (overlay.unwrap_or(base) as u32) << OVERLAY_SHIFT
            | u32::from(blend) << BLEND_SHIFT
    }
}
