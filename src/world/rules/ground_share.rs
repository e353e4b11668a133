//! Judges places by the ground layer that shows on them.

use glam::Vec2;

use crate::world::random::smoothstep;
use crate::world::{GridRect, GroundMix, GroundRule, MapRect, World};

/// The rule allows nothing below this share of its layer, and everything from `SHARE_RAMP` more.
const SHARE_FROM: f32 = 0.3;
const SHARE_RAMP: f32 = 0.4;

pub struct GroundShare<'a> {
    mix: GroundMix<'a>,
    index: usize,
    avoid: bool,
}

impl<'a> GroundShare<'a> {
    /// For places in `rect`. `None` if there is no rule.
    pub fn new(world: &'a World, rule: Option<GroundRule>, rect: MapRect) -> Option<Self> {
        let GroundRule { layer, avoid } = rule?;
        let index = world.ground.iter().position(|ground| ground.id == layer)?;
        let samples = GridRect { min: world.terrain.quad_at(rect.min), max: world.terrain.quad_at(rect.max) + 2 };
        Some(Self { mix: GroundMix::new(world, samples), index, avoid })
    }

    /// From 0 to 1.
    pub fn at(&self, xz: Vec2) -> f32 {
        smoothstep(((self.mix.weight_at(self.index, xz) - f32::from(self.avoid)).abs() - SHARE_FROM) / SHARE_RAMP)
    }
}
