//! Many small steps add up to one large one, across saves too.

use serde_json::{Value, json};
use sward::world::{PlantAttributes, World, byte_of};

use crate::support::sandbox::Sandbox;
use crate::support::*;

/// A project with one tilted plant at (16, 16), and two ground layers.
fn one_plant() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.save("world.sward", &meadow(flat(33)));
    let variation = json!({"scale": [1, 1], "yaw": [0, 0], "tilt": 40});
    sandbox.edit(
        "world.sward",
        json!([
            {"op": "set_layer", "layer": "Grass", "variation": variation},
            {"op": "place", "layer": "Grass", "at": [16, 16], "cell": 3},
            {"op": "add_ground", "name": "Under", "texture": "atlas.png"},
            {"op": "add_ground", "name": "Over", "texture": "atlas.png"},
        ]),
    );
    sandbox
}

/// Applies `op` so many times, in five runs that each save the project.
fn repeat(sandbox: &Sandbox, times: usize, op: &Value) -> World {
    for _ in 0..5 {
        sandbox.edit("world.sward", vec![op.clone(); times / 5].into());
    }
    World::clone(&sandbox.open("world.sward"))
}

fn transform(key: &str, amount: f32) -> Value {
    json!({"op": "transform_plants", "select": {"layer": "Grass", "at": [[16, 16]]}, key: amount})
}

fn the_plant(world: &World) -> PlantAttributes {
    plants(world, "Grass")[0].1
}

#[test]
fn small_turns_add_up_and_turn_the_tilt_too() {
    let sandbox = one_plant();
    let [x, z] = the_plant(&sandbox.open("world.sward")).tilt;
    assert!(x != 0 && z != 0);
    let turned = the_plant(&repeat(&sandbox, 180, &transform("rotate", 0.5)));
    assert_eq!((turned.yaw_radians().to_degrees(), turned.tilt), (90.0, [z, -x]));
}

#[test]
fn small_resizes_add_up_by_gizmo_and_by_brush() {
    let brush = json!({"op": "resize", "layer": "Grass", "factor": 1.01, "radius": 5, "path": [[15, 16], [17, 16]]});
    for op in [transform("scale", 1.01), brush] {
        assert_near(the_plant(&repeat(&one_plant(), 50, &op)).scale_factor(), 1.01_f32.powi(50), 0.005);
    }
}

#[test]
fn what_is_left_over_survives_other_edits_of_the_cell() {
    let sandbox = one_plant();
    let steps = json!([
        transform("rotate", 0.5),
        {"op": "place", "layer": "Grass", "at": [3, 3]},
        {"op": "set_cell", "layer": "Grass", "cell": 1, "everywhere": true},
        {"op": "extend", "east": 1},
        {"op": "erase", "layer": "Grass", "radius": 2, "path": [[3, 3]]},
        transform("rotate", 0.5),
    ]);
    assert_eq!(the_plant(&sandbox.edit("world.sward", steps)).yaw, 1);
}

#[test]
fn a_plant_is_lifted_as_far_as_asked_and_comes_back_from_an_export() {
    let sandbox = one_plant();
    assert_near(the_plant(&repeat(&sandbox, 50, &transform("lift", 0.0004))).offset_m(), 0.02, 1e-6);
    let lifted = the_plant(&sandbox.edit("world.sward", json!([transform("lift", 99.98)])));
    assert_eq!((lifted.offset_m(), lifted.atlas_cell()), (100.0, 3));

    sandbox.run("export world.sward out");
    sandbox.run("new back.sward --freeworld out/world.xml");
    assert_eq!(the_plant(&sandbox.open("back.sward")), lifted);
}

#[test]
fn a_transform_past_what_a_plant_can_hold_is_refused() {
    let sandbox = one_plant();
    for (op, word) in [(transform("lift", 20_000.0), "30000"), (transform("scale", 15.0), "scale")] {
        sandbox.write("script.json", json!([op, op]).to_string());
        assert_mentions(&sandbox.refusal("edit world.sward script.json"), &["edit 2", word]);
    }
}

#[test]
fn a_weak_ground_brush_keeps_its_pace_and_reaches_full_and_none() {
    let sandbox = one_plant();
    let dab = |erase: bool| json!({"op": "paint_ground", "ground": "Over", "strength": 0.01, "erase": erase, "everywhere": true});
    let cover = |world: World| world.ground[1].cover.get([16, 16].into());
    assert_near(cover(repeat(&sandbox, 200, &dab(false))), 1.0 - 0.99_f32.powi(200), 0.002);
    assert_eq!(byte_of(cover(repeat(&sandbox, 600, &dab(false)))), 255);
    assert!(repeat(&sandbox, 800, &dab(true)).ground[1].cover.is_empty());
}

#[test]
fn softness_does_not_fade_towards_an_open_end() {
    let sandbox = one_plant();
    let world = sandbox.edit(
        "world.sward",
        json!([
            {"op": "sculpt", "tool": "raise", "strength": 100, "radius": 16, "hardness": 0, "path": [[16, 16]]},
            {"op": "set_ground", "ground": "Over", "rules": {"altitude": [50, null], "altitude_softness": 20}},
            {"op": "rescale_heights", "heights": [0, 400]},
            {"op": "fill_ground", "ground": "Over"},
        ]),
    );
    assert_eq!(world.ground[1].settings.rules.altitude, Some([Some(200.0), None].into()));
    assert_eq!([[16, 16], [2, 16]].map(|at| world.ground[1].cover.get(at.into())), [1.0, 0.0]);
}

#[test]
fn the_weakest_thinning_takes_a_plant_at_every_stroke() {
    let sandbox = Sandbox::new();
    sandbox.save("world.sward", &apply(&meadow(flat(33)), [fill(GRASS, 0.5)]));
    let before = places(&sandbox.open("world.sward"), "Grass");
    let thin = json!({"op": "thin", "layer": "Grass", "strength": 0.0001, "path": [[16, 16]], "radius": 6});
    let after = places(&repeat(&sandbox, 10, &thin), "Grass");
    assert_eq!(after.len(), before.len() - 10);
    assert!(before.iter().all(|xz| after.contains(xz) || xz.distance([16.0; 2].into()) < 6.0));
}
