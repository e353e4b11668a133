//! A small, non-square world that has every feature, and dips below zero.

use std::sync::Arc;

use glam::uvec2;
use sward::world::{Picture, Terrain, World};

use super::sandbox::Sandbox;
use super::{atlas, hillside};

pub const HUT: &str = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0.5 3 0\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";

pub fn plain(side: u32, [r, g, b]: [u8; 3]) -> Picture {
    Picture::from_fn(uvec2(side, side / 2 + 1), |_| [r, g, b, 255])
}

pub fn write_art(sandbox: &Sandbox) {
    sandbox.write_picture("atlas.png", &atlas());
    sandbox.write_picture("green.png", &plain(8, [20, 200, 20]));
    sandbox.write_picture("red.png", &plain(37, [230, 10, 10]));
    sandbox.write_picture("flat.png", &plain(4, [128, 128, 255]));
    sandbox.write("hut.obj", HUT);
}

/// Saved as `world.sward`.
pub fn everything(sandbox: &Sandbox) -> Arc<World> {
    let slope = hillside(uvec2(97, 65), 1.0);
    sandbox.save(
        "world.sward",
        &World::new(Terrain::from_fn(slope.samples(), 1.0, |at| slope.sample(at) - 12.0).unwrap()),
    );
    write_art(sandbox);
    sandbox.edit("world.sward", serde_json::from_str(include_str!("../../fixtures/everything.json")).unwrap())
}
