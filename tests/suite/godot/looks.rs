//! Godot's pictures of a level, beside Sward's.

use glam::{UVec2, Vec3};
use serde_json::json;
use sward::import::read_picture;
use sward::world::{GridRect, Picture};

use super::game::Game;
use crate::support::apply;
use crate::support::sandbox::Sandbox;
use crate::water::{add_lake, add_river, tarn_and_slope};

const BLOCK_PIXELS: u32 = 10;
/// Out of 255.
const MAX_MEAN_DIFFERENCE: f32 = 4.0;

/// Between the mean colours of blocks, so that it does not matter on which pixel a leaf falls.
fn mean_difference(ours: &Picture, theirs: &Picture) -> f32 {
    let mean = |picture: &Picture, block: UVec2| {
        let pixels = GridRect::from_corner(block * BLOCK_PIXELS, UVec2::splat(BLOCK_PIXELS));
        let colours = pixels.coords().map(|at| Vec3::from_slice(&picture.pixel(at).map(f32::from)));
        colours.sum::<Vec3>() / pixels.area() as f32
    };
    let blocks = GridRect::from_size(ours.size() / BLOCK_PIXELS);
    let differences = blocks.coords().map(|block| (mean(ours, block) - mean(theirs, block)).abs().element_sum() / 3.0);
    differences.sum::<f32>() / blocks.area() as f32
}

#[test]
#[ignore = "needs Godot: run tests/godot.sh"]
fn both_renderers_show_what_sward_shows_from_near_and_far() {
    let sandbox = Sandbox::new();
    sandbox.run("new world.sward --preset valley --size 129");
    let world = sandbox.edit(
        "world.sward",
        json!([
            {"op": "set_sky", "hour": 16.5, "haze": 4},
            {"op": "add_model", "name": "Crag", "starter": "boulder"},
            {"op": "place_objects", "model": "Crag", "poses": [{"at": [128, 100], "scale": [8, 12, 6]}]},
            {"op": "sculpt", "tool": "hole", "radius": 12, "hardness": 1, "path": [[60, 200]]},
        ]),
    );
    let game = Game::new(&sandbox);
    game.export("level");
    let crag = world.terrain.point_at([128.0, 100.0].into());
    let views = [
        (world.terrain.point_at([130.0, 150.0].into()) + Vec3::Y * 1.7, crag),
        (Vec3::new(128.0, world.terrain.range().max + 80.0, 300.0), crag),
    ];
    let listed = |point: Vec3| format!("{},{},{}", point.x, point.y, point.z);
    let mut stops = Vec::new();
    for (number, (eye, at)) in views.into_iter().enumerate() {
        let camera = format!("--eye {} --at {}", listed(eye), listed(at));
        sandbox.run(&format!("render world.sward sward{number}.png --size 320x180 {camera}"));
        stops.push(json!({"eye": eye, "at": at, "picture": sandbox.path(&format!("godot{number}.png"))}));
    }
    for method in ["forward_plus", "mobile"] {
        game.probe_with(&["--path", "game", "--rendering-method", method], "level/world.tscn", json!(stops));
        for number in 0..views.len() {
            let [ours, theirs] = ["sward", "godot"].map(|who| sandbox.path(&format!("{who}{number}.png")));
            let difference = mean_difference(&read_picture(&ours).unwrap(), &read_picture(&theirs).unwrap());
            assert!(difference < MAX_MEAN_DIFFERENCE, "{method}, view {number}: {difference}");
        }
    }
}

#[test]
#[ignore = "needs Godot: run tests/godot.sh"]
fn a_lake_and_its_river_look_as_they_do_in_sward() {
    let sandbox = Sandbox::new();
    let brook = add_river("Brook", &[[80.0, 80.0], [150.0, 84.0], [220.0, 80.0]]);
    let dry = tarn_and_slope();
    sandbox.save("dry.sward", &dry);
    sandbox.save("world.sward", &apply(&dry, [add_lake("Tarn", [60.0, 80.0], 49.0), brook]));
    let game = Game::new(&sandbox);
    game.export("level");
    let stop = json!([{"eye": [135, 85, 100], "at": [95, 48, 80], "picture": sandbox.path("godot.png")}]);
    game.probe_with(&["--path", "game"], "level/world.tscn", stop);
    let [with_water, without] = ["world", "dry"].map(|name| {
        sandbox.run(&format!("render {name}.sward {name}.png --size 320x180 --eye 135,85,100 --at 95,48,80"));
        let [ours, theirs] = [name, "godot"].map(|who| read_picture(&sandbox.path(&format!("{who}.png"))).unwrap());
        mean_difference(&ours, &theirs)
    });
    assert!(with_water < MAX_MEAN_DIFFERENCE && with_water < without / 2.0, "{with_water}, and {without} when dry");
}
