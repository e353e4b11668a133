//! Godot's Terrain3D, whose axes and units are Sward's own.

use std::io;

use glam::UVec2;

use super::{Engine, EngineTerrain};
use crate::export::staging::Staging;
use crate::export::{ground, heights};
use crate::world::limits::MAX_GROUND_LAYERS;
use crate::world::{ScalarField, byte_of};

pub const GODOT: Engine = Engine {
    samples: |samples| samples,
    convert: |placement, _| placement,
    write_terrain,
    script: ("sward_import.gd", include_str!("../../../assets/engines/sward_import.gd")),
};

fn write_terrain(land: &EngineTerrain, staging: &Staging) -> io::Result<String> {
    let world = land.world;
    let mix = ground::mix(land.world);
    heights::write_exr(&staging.create("heightmap.exr")?, &land.heights)?;
    // The bits of a float hold the two heaviest layers, the blend between them, and a hole.
    let control = |at: UVec2| {
        let mut weights = [0.0_f32; MAX_GROUND_LAYERS];
        mix.visit(|mask| mask.get(at), |index, weight| weights[index] += weight);
        let heaviest = |but: Option<usize>| {
            (0..world.ground.len())
                .rev()
                .filter(|&index| Some(index) != but)
                .max_by(|&a, &b| weights[a].total_cmp(&weights[b]))
        };
        let base = heaviest(None).unwrap_or(0);
        let overlay = heaviest(Some(base)).filter(|&index| weights[index] > 0.0);
        let blend = overlay.map_or(0, |overlay| byte_of(weights[overlay] / (weights[base] + weights[overlay])));
        f32::from_bits(
            (base as u32) << 27
                | (overlay.unwrap_or(base) as u32) << 22
                | u32::from(blend) << 14
                | u32::from(world.is_hole(at)) << 2,
        )
    };
    heights::write_exr(&staging.create("control.exr")?, &ScalarField::from_fn(land.heights.size, control))?;
    Ok(format!(
        "1. Install Terrain3D, and copy this folder into the project.\n\
         2. Open addons/terrain_3d/tools/importer.tscn, set these, and run the import:\n\
         \x20     Vertex Spacing     {}\n\
         \x20     Height File Name   heightmap.exr\n\
         \x20     Control File Name  control.exr\n\
         \x20     Import Position    0, 0\n\
         \x20     Import Scale       1\n\
         \x20     Height Offset      0\n\
         3. Add the pictures in textures/ as texture assets, in this order: {}.\n\
         4. With your scene open, open sward_import.gd and choose File > Run. It places the plants.\n",
        world.terrain.spacing_m(),
        if land.grounds.is_empty() { "there are none".into() } else { land.grounds.join(", ") },
    ))
}
