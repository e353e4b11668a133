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
