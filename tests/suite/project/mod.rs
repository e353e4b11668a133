//! The project file: saving, damage, older formats and crash recovery.

mod damage;
mod extremes;
mod formats;
mod recovery;
mod saving;

use std::sync::Arc;

use glam::uvec2;
use sward::world::World;

use crate::support::*;

fn planted() -> World {
    apply(&meadow(hillside(uvec2(300, 260), 1.0)), [fill(GRASS, 1.0)])
}

fn with_dab(world: &World, x: f32) -> Arc<World> {
    Arc::new(apply(world, [stroke(paint(world.layer_named("Grass").unwrap().id, 3.0), 5.0, &[[x, 20.0]])]))
}
