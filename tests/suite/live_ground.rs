//! Live ground layers follow their rules and the ground, and hand paint stays over them.

use glam::uvec2;
use serde_json::{Value, json};
use sward::edit::SculptTool;
use sward::world::{Terrain, World};

use crate::support::everything::write_art;
use crate::support::sandbox::Sandbox;
use crate::support::*;

/// Snow above 200 m on ground as high as its x, with a path of turf, a bare patch, and a patch painted low down.
fn snowy() -> Sandbox {
    let sandbox = Sandbox::new();
    write_art(&sandbox);
    sandbox.save("world.sward", &World::new(Terrain::from_fn(uvec2(257, 129), 1.0, |at| at.x as f32).unwrap()));
    let dab = |ground: &str, erase: bool, at: [u32; 2]| json!({"op": "paint_ground", "ground": ground, "erase": erase, "strength": 1, "hardness": 1, "radius": 4, "path": [at]});
    let ops = json!([
        {"op": "add_ground", "name": "Turf", "texture": "green.png"},
        {"op": "add_ground", "name": "Snow", "texture": "red.png", "live": true, "rules": {"altitude": [200, null]}},
        {"op": "fill_ground", "ground": "Snow"},
        dab("Turf", false, [150, 20]),
        dab("Snow", true, [220, 60]),
        dab("Snow", false, [30, 60]),
    ]);
    sandbox.edit("world.sward", ops);
    sandbox
}

/// The snow on the path, the bare patch and the painted patch, and then at 150 m and 220 m.
fn snow_after(sandbox: &Sandbox, op: Value) -> [f32; 5] {
    let world = sandbox.edit("world.sward", json!([op]));
    [[150, 20], [220, 60], [30, 60], [150, 100], [220, 100]].map(|at| world.ground[1].cover.get(at.into()))
}

fn snow_line(metres: u32) -> Value {
    json!({"op": "set_ground", "ground": "Snow", "rules": {"altitude": [metres, null]}})
}

#[test]
fn the_snow_line_moves_and_hand_paint_stays() {
    let sandbox = snowy();
    assert_eq!(snow_after(&sandbox, snow_line(100)), [0.0, 0.0, 1.0, 1.0, 1.0]);
    assert_eq!(snow_after(&sandbox, json!({"op": "fill_ground", "ground": "Snow"})), [0.0, 0.0, 1.0, 1.0, 1.0]);
    let dig =
        json!({"op": "sculpt", "tool": "lower", "strength": 90, "hardness": 1, "radius": 9, "path": [[150, 100]]});
    assert_eq!(snow_after(&sandbox, dig), [0.0, 0.0, 1.0, 0.0, 1.0]);
    let reset = json!({"op": "reset_ground", "ground": "Snow", "everywhere": true});
    assert_eq!(snow_after(&sandbox, reset), [1.0, 1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_frozen_layer_keeps_what_it_had() {
    let sandbox = snowy();
    assert_eq!(
        snow_after(&sandbox, json!({"op": "set_ground", "ground": "Snow", "live": false})),
        [0.0, 0.0, 1.0, 0.0, 1.0]
    );
    assert_eq!(snow_after(&sandbox, snow_line(100)), [0.0, 0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_dab_derives_only_the_tiles_near_it() {
    let before = snowy().open("world.sward");
    let raise = sculpt(SculptTool::Raise, 50.0);
    let after = apply(&before, [stroke(raise, 5.0, &[[180.0, 60.0]])]);
    assert_eq!(after.ground[1].cover.tiles().changes(before.ground[1].cover.tiles()), [uvec2(1, 0)]);
}

#[test]
fn aspect_picks_the_slopes_that_face_one_way() {
    let sandbox = Sandbox::new();
    write_art(&sandbox);
    let cone = |at: glam::UVec2| (20.0 - at.as_vec2().distance(glam::Vec2::splat(32.0))).max(0.0);
    sandbox.save("world.sward", &World::new(Terrain::from_fn(uvec2(65, 65), 1.0, cone).unwrap()));
    let ground =
        |name: &str| json!({"op": "add_ground", "name": name, "texture": "green.png", "live": true, "filled": true});
    sandbox.edit("world.sward", json!([ground("Turf"), ground("Moss")]));
    // North, east, south and west of the summit, and the plain.
    let places = [[32, 22], [42, 32], [32, 42], [22, 32], [2, 2]];
    for (facing, covered) in [(0, 0), (90, 1), (180, 2), (-90, 3), (350, 0)] {
        let rules = json!({"aspect": {"facing": facing, "spread": 60}});
        let world = sandbox.edit("world.sward", json!([{"op": "set_ground", "ground": "Moss", "rules": rules}]));
        assert_eq!(
            places.map(|at| world.ground[1].cover.get(at.into())),
            std::array::from_fn(|index| f32::from(index == covered))
        );
    }
}

/// Snow that fades in from 100 to 160 m, on ground as high as its x.
fn ragged_snow(sandbox: &Sandbox, raggedness: f32) -> std::sync::Arc<World> {
    let rules = json!({"altitude": [100, null], "altitude_softness": 60, "raggedness": raggedness});
    let reset = json!({"op": "reset_ground", "ground": "Snow", "everywhere": true});
    sandbox.edit("world.sward", json!([reset, {"op": "set_ground", "ground": "Snow", "rules": rules}]))
}

/// The least and the most snow along a column of samples.
fn snow_along(world: &World, x: u32) -> [f32; 2] {
    let shares = (0..world.terrain.samples().y).map(|z| world.ground[1].cover.get(uvec2(x, z)));
    shares.fold([1.0, 0.0], |[least, most], share| [share.min(least), share.max(most)])
}

#[test]
fn a_ragged_edge_wanders_within_its_fade_and_stays_through_a_crop() {
    let sandbox = snowy();
    let [least, most] = snow_along(&ragged_snow(&sandbox, 0.0), 130);
    assert!(least > 0.49 && most < 0.51);
    let ragged = ragged_snow(&sandbox, 1.0);
    let [least, most] = snow_along(&ragged, 130);
    assert!(least < 0.1 && most > 0.9, "{least} to {most}");
    assert_eq!([99, 161].map(|x| snow_along(&ragged, x)), [[0.0; 2], [1.0; 2]]);

    let cropped = sandbox.edit("world.sward", json!([{"op": "crop", "first": [37, 21], "samples": [200, 90]}]));
    for at in cropped.terrain.rect().coords() {
        assert_near(cropped.ground[1].cover.get(at), ragged.ground[1].cover.get(at + uvec2(37, 21)), 0.01);
    }
}

#[test]
fn a_ragged_slope_breaks_an_even_hillside_into_patches_of_ground_and_of_plants() {
    let sandbox = snowy();
    let rules = json!({"altitude": null, "slope": [35, null], "slope_softness": 20, "raggedness": 1});
    let world = sandbox.edit(
        "world.sward",
        json!([
            {"op": "reset_ground", "ground": "Snow", "everywhere": true},
            {"op": "set_ground", "ground": "Snow", "rules": rules},
            {"op": "add_layer", "name": "Moss", "texture": "atlas.png", "rules": rules},
            {"op": "fill", "layer": "Moss", "density": 2},
        ]),
    );
    let [least, most] = snow_along(&world, 130);
    assert!(least < 0.1 && most > 0.9, "{least} to {most}");
    // An even fade would put 16 plants on each square of 4 m.
    let mut counts = [[0_u32; 32]; 64];
    for xz in places(&world, "Moss") {
        counts[(xz.x as usize / 4).min(63)][(xz.y as usize / 4).min(31)] += 1;
    }
    let squares_with =
        |plants: std::ops::Range<u32>| counts.as_flattened().iter().filter(|count| plants.contains(count)).count();
    assert!(squares_with(0..3) > 200 && squares_with(28..99) > 200);
}
