//! Areas and pads, through scripts.

use glam::{Vec2, uvec2, vec2};
use serde_json::{Value, json};
use sward::world::{Terrain, World};

use crate::support::everything::write_art;
use crate::support::sandbox::Sandbox;
use crate::support::*;

fn square(x: f32, z: f32, side: f32) -> Value {
    json!([[x, z], [x + side, z], [x + side, z + side], [x, z + side]])
}

/// Two layers of plants and two of ground, on a plane that rises 1 in 4 towards +X.
fn slope(spacing_m: f32) -> Sandbox {
    let sandbox = Sandbox::new();
    write_art(&sandbox);
    let samples = (160.0 / spacing_m) as u32 + 1;
    let terrain = Terrain::from_fn(uvec2(samples, samples), spacing_m, |at| at.x as f32 * spacing_m / 4.0).unwrap();
    sandbox
        .save("world.sward", &apply(&meadow(terrain), [add_layer("Trees"), fill(GRASS, 1.0), fill(SECOND_LAYER, 0.2)]));
    let ground = |name: &str| json!({"op": "add_ground", "name": name, "texture": "green.png"});
    sandbox.edit("world.sward", json!([ground("Turf"), ground("Dirt")]));
    sandbox
}

fn shown_within(world: &World, layer: &str, min: Vec2, max: Vec2) -> usize {
    let shown = places(&grown(world), layer);
    shown.into_iter().filter(|xz| xz.cmpgt(min).all() && xz.cmplt(max).all()).count()
}

#[test]
fn an_area_flattens_paints_and_clears_and_leaves_no_trace() {
    let sandbox = slope(1.0);
    let before = sandbox.open("world.sward");
    let yard = json!({
        "op": "add_area", "name": "Yard", "points": square(20.0, 20.0, 20.0),
        "fade": 8, "flatten": true, "raise": 1, "ground": "Dirt", "clear": ["Trees"],
    });
    let world = sandbox.edit("world.sward", json!([yard, {"op": "set_area", "area": "Yard", "move": [100, 100]}]));
    let at = &sandbox.json("info world.sward --at 120,139 --at 144,130 --at 148,130 --at 30,30")["at"];
    for (point, (height, dirt)) in
        at.as_array().unwrap().iter().zip([(33.5, 1.0), (34.75, 0.5), (37.0, 0.0), (7.5, 0.0)])
    {
        assert_near(point["height"].as_f64().unwrap(), height, 1e-3);
        assert_near(point["ground"]["Dirt"].as_f64().unwrap_or(0.0), dirt, 1e-3);
    }
    assert_eq!((&at[0]["areas"], &at[3]["areas"]), (&json!(["Yard"]), &json!([])));
    assert_eq!(shown_within(&world, "Trees", Vec2::splat(120.0), Vec2::splat(140.0)), 0);
    assert!(places(&grown(&world), "Grass") == places(&before, "Grass"));
    // Half of the 32 in a strip of the fade.
    assert_near(shown_within(&world, "Trees", vec2(140.0, 120.0), vec2(148.0, 140.0)) as f32, 16, 7);

    for gone in
        [json!({"op": "set_area", "area": "Yard", "visible": false}), json!({"op": "delete_area", "area": "Yard"})]
    {
        let world = sandbox.edit("world.sward", json!([gone]));
        assert!(heights(&world) == heights(&before) && world.ground[1].cover.is_empty());
        assert_eq!(grown(&world).plant_count(), before.plant_count());
    }
}

#[test]
fn an_area_smaller_than_a_quad_clears_just_its_own_plants() {
    let sandbox = slope(8.0);
    let before = sandbox.open("world.sward");
    let world = sandbox.edit(
        "world.sward",
        json!([{"op": "add_area", "name": "Well", "points": square(18.0, 18.0, 4.0), "clear": true}]),
    );
    let inside = |world: &World| {
        ["Grass", "Trees"].map(|layer| shown_within(world, layer, Vec2::splat(18.0), Vec2::splat(22.0)))
    };
    assert_eq!(inside(&world), [0, 0]);
    let hidden = before.plant_count() - grown(&world).plant_count();
    assert!(hidden > 10 && hidden as usize == inside(&before).iter().sum::<usize>());
}

#[test]
fn later_areas_lie_over_earlier_ones_and_bake_in_order() {
    let sandbox = slope(1.0);
    let mesa = json!({"op": "add_area", "name": "Mesa", "points": square(20.0, 20.0, 120.0), "flatten": 0, "stamp": {"shape": "mesa", "height": 30}});
    let yard = json!({"op": "add_area", "name": "Yard", "points": square(70.0, 70.0, 20.0), "flatten": true, "fade": 5, "ground": "Dirt", "clear": true});
    let world = sandbox.edit("world.sward", json!([mesa, yard]));
    assert_near(world.terrain.height_at(Vec2::splat(80.0)), 30, 1);
    assert_eq!(world.terrain.height_at(Vec2::splat(71.0)), world.terrain.height_at(Vec2::splat(89.0)));

    let bake = |area: &str| json!({"op": "bake_area", "area": area});
    sandbox.write("script.json", json!([bake("Yard")]).to_string());
    assert_mentions(&sandbox.refusal("edit world.sward script.json"), &["\"Yard\" lies over \"Mesa\""]);
    let baked = sandbox.edit("world.sward", json!([bake("Mesa"), bake("Yard")]));
    assert!(baked.areas.is_empty() && heights(&baked) == heights(&world));
    assert!(world.terrain.rect().coords().all(|at| baked.ground[1].cover.get(at) == world.ground[1].cover.get(at)));
    assert!(plants(&baked, "Grass") == plants(&grown(&world), "Grass"));
}

#[test]
fn a_stamped_picture_keeps_its_sixteen_bits() {
    let sandbox = slope(1.0);
    let levels = [0, 1, 2, 3, 4, 5, 6, 7, u16::MAX];
    let ramp = image::ImageBuffer::from_fn(9, 9, |x, _| image::Luma([levels[x as usize]]));
    ramp.save(sandbox.path("ramp.png")).unwrap();
    let stamp = json!({"op": "add_area", "name": "Ramp", "points": square(0.0, 0.0, 80.0), "flatten": 0, "stamp_picture": "ramp.png", "stamp": {"height": 6553.5}});
    let world = sandbox.edit("world.sward", json!([stamp]));
    assert_near(world.terrain.height_at(vec2(35.0, 40.0)), 0.35, 1e-3);
}

#[test]
fn set_height_aims_at_the_ground_that_is_seen() {
    let sandbox = slope(1.0);
    let bank = json!({"op": "add_area", "name": "Bank", "points": square(20.0, 20.0, 60.0), "raise": 5});
    let level = json!({"op": "sculpt", "tool": "set_height", "height": 9, "strength": 1, "hardness": 1, "radius": 10, "path": [[80, 50]]});
    let world = sandbox.edit("world.sward", json!([bank, level]));
    assert_eq!([75.0, 85.0].map(|x| world.terrain.height_at(vec2(x, 50.0))), [9.0; 2]);
}

#[test]
fn a_pad_follows_its_building_and_the_ground_under_it() {
    for spacing_m in [1.0, 8.0] {
        let sandbox = slope(spacing_m);
        let before = sandbox.open("world.sward");
        let ops = json!([
            {"op": "add_model", "name": "Hut", "mesh": "hut.obj", "pad": {"margin": 2, "fade": 6}},
            {"op": "place_objects", "model": "Hut", "poses": [{"at": [30, 30], "scale": [5, 1, 1]}]},
            {"op": "transform_objects", "select": {"area": square(20.0, 20.0, 20.0)}, "move": [98, 98], "rotate": 90},
        ]);
        let world = sandbox.edit("world.sward", ops);
        // It is 2 m by 10 m, and now runs north to south.
        for corner in [vec2(125.5, 121.5), vec2(130.5, 134.5)] {
            assert_eq!(world.terrain.height_at(corner), 32.0);
        }
        assert_eq!(shown_within(&world, "Grass", vec2(125.0, 123.0), vec2(131.0, 133.0)), 0);
        assert_near(shown_within(&world, "Grass", vec2(131.1, 118.0), vec2(135.1, 138.0)) as f32, 80, 8);
        assert_eq!(world.terrain.height_at(vec2(33.0, 30.0)), before.terrain.height_at(vec2(33.0, 30.0)));

        let raised =
            sandbox.edit("world.sward", json!([{"op": "sculpt", "tool": "raise", "strength": 3, "everywhere": true}]));
        assert_eq!(raised.terrain.height_at(vec2(125.5, 121.5)), 35.0);
        let without = sandbox.edit("world.sward", json!([{"op": "set_model", "model": "Hut", "pad": null}]));
        assert!(without.terrain.is_same(&without.sculpted));
    }
}

#[test]
fn an_area_reaches_the_game_and_moves_with_a_crop() {
    let sandbox = slope(1.0);
    let yard = json!({"op": "add_area", "name": "Yard", "points": square(60.0, 60.0, 20.0), "flatten": 3, "ground": "Dirt", "clear": true});
    let lane = json!({"op": "add_road", "name": "Lane", "points": [[10, 120], [150, 120]]});
    let world =
        sandbox.edit("world.sward", json!([yard, lane, {"op": "crop", "first": [20, 10], "samples": [129, 129]}]));
    sandbox.run("export world.sward out");
    sandbox.run("new back.sward --freeworld out/world.xml");
    let back = sandbox.open("back.sward");
    assert_near(back.terrain.height_at(vec2(41.0, 51.0)), 3, 0.01);
    assert_eq!(back.ground[1].cover.get(uvec2(41, 51)), 1.0);
    assert_eq!(back.plant_count(), grown(&world).plant_count());
}

#[test]
fn deleting_a_layer_takes_it_out_of_areas_and_says_so() {
    let sandbox = slope(8.0);
    let yard = json!({"op": "add_area", "name": "Yard", "points": square(8.0, 8.0, 16.0), "ground": "Dirt", "clear": ["Trees"]});
    sandbox.write(
        "script.json",
        json!([yard, {"op": "delete_layer", "layer": "Trees"}, {"op": "delete_ground", "ground": "Dirt"}]).to_string(),
    );
    let report = sandbox.json("edit world.sward script.json")["ops"].to_string();
    assert_mentions(&report, &["from what the area", "Dirt\\\" from the area"]);
}
