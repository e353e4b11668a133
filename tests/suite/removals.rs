//! Every edit says what it removed or hid, and removes no more than it was asked to.

use serde_json::{Value, json};

use crate::support::everything::everything;
use crate::support::sandbox::Sandbox;
use crate::support::*;

/// What the last of `ops` reports.
fn removed_by(sandbox: &Sandbox, ops: Value) -> Vec<String> {
    sandbox.write("script.json", ops.to_string());
    let report = sandbox.json("edit world.sward script.json");
    serde_json::from_value(report["ops"].as_array().unwrap().last().unwrap()["removed"].clone()).unwrap()
}

#[test]
fn deleting_a_layer_names_the_rules_that_go_with_it() {
    let sandbox = Sandbox::new();
    let shrubs = places(&everything(&sandbox), "Shrub").len();
    let rules =
        json!({"keep_away": [{"layer": "Shrub", "distance": 2}], "ground": {"layer": "Clay & <grit>", "avoid": true}});
    let ops = json!([{"op": "set_layer", "layer": "Grass", "rules": rules}, {"op": "delete_layer", "layer": "Shrub"}]);
    assert_eq!(
        removed_by(&sandbox, ops),
        [
            &format!("Removed {shrubs} plants of \"Shrub\""),
            "Removed the rule that kept \"Grass\" away from \"Shrub\"",
            "Removed \"Shrub\" from the biome \"Heath\"",
        ]
    );
    assert_eq!(
        removed_by(&sandbox, json!([{"op": "delete_ground", "ground": "Clay & <grit>"}])),
        [
            "Removed the paint of \"Clay & <grit>\"",
            "Removed the rule that kept \"Grass\" off \"Clay & <grit>\"",
            "Removed \"Clay & <grit>\" from under the road \"Lane\"",
        ]
    );
}

#[test]
fn reapplying_and_cropping_count_what_they_remove() {
    let sandbox = Sandbox::new();
    let before = places(&everything(&sandbox), "Grass").len();
    let higher = json!({"op": "set_layer", "layer": "Grass", "rules": {"altitude": [5, null]}});
    let said = removed_by(&sandbox, json!([higher, {"op": "reapply", "layer": "Grass", "everywhere": true}]));
    let removed = before - places(&sandbox.open("world.sward"), "Grass").len();
    assert!(removed > 100);
    assert_eq!(said, [format!("Removed {removed} plants of \"Grass\"")]);

    sandbox.edit("world.sward", json!([{"op": "set_scene_layer", "layer": "Village", "locked": false}]));
    sandbox.write("script.json", json!([{"op": "crop", "first": [0, 0], "samples": [45, 45]}]).to_string());
    let printed = String::from_utf8(sandbox.command("edit world.sward script.json").output().unwrap().stderr).unwrap();
    assert_mentions(&printed, &["edit 1 (crop): Removed 1 object", "Removed 1 marker", "plants of \"Shrub\""]);
}

#[test]
fn hiding_a_plant_is_reported_whichever_came_first() {
    let sandbox = Sandbox::new();
    sandbox.save("world.sward", &meadow(flat(300)));
    let place = |x: u32| json!({"op": "place", "layer": "Grass", "at": [x, 200]});
    let road = json!({"op": "add_road", "name": "Lane", "points": [[0, 200], [280, 200]]});
    let hidden = ["A road, river, hole, area or pad now hides 1 plant of \"Grass\", which exports leave out"];
    assert_eq!(removed_by(&sandbox, json!([place(200), road])), hidden);
    assert_eq!(removed_by(&sandbox, json!([place(20)])), hidden);
    assert!(removed_by(&sandbox, json!([{"op": "set_road", "road": "Lane", "width": 6}])).is_empty());
}

#[test]
fn erasing_a_biome_leaves_other_layers() {
    let sandbox = Sandbox::new();
    let before = everything(&sandbox);
    let ops = json!([{"op": "set_biome", "name": "Scrub", "layers": {"Shrub": 1}}, {"op": "clear", "biome": "Scrub"}]);
    let after = sandbox.edit("world.sward", ops);
    assert!(places(&after, "Shrub").is_empty() && places(&after, "Grass") == places(&before, "Grass"));
}

#[test]
fn a_locked_scene_layer_cannot_be_deleted() {
    let sandbox = Sandbox::new();
    everything(&sandbox);
    sandbox.write("script.json", json!([{"op": "delete_scene_layer", "layer": "Village"}]).to_string());
    assert_mentions(&sandbox.refusal("edit world.sward script.json"), &["\"Village\" is locked"]);
}

#[test]
fn saving_a_biome_names_the_masks_and_rules_that_stay_behind() {
    let sandbox = Sandbox::new();
    sandbox.save("world.sward", &apply(&meadow(flat(9)), [add_layer("Trees")]));
    let rules = json!({"keep_away": [{"layer": "Trees", "distance": 2}], "ground": {"layer": "Soil"}});
    let ops = json!([
        {"op": "add_ground", "name": "Soil", "texture": "atlas.png"},
        {"op": "set_layer", "layer": "Grass", "mask": "atlas.png", "rules": rules},
        {"op": "set_biome", "name": "Lawn", "layers": {"Grass": 1}},
    ]);
    sandbox.edit("world.sward", ops);
    let world = sandbox.open("world.sward");
    assert_eq!(
        sward::edit::BiomeKit::of(&world, world.biomes[0].id).unwrap().omissions(),
        ["the mask", "the ground rule", "the distance from \"Trees\""]
            .map(|what| format!("The biome \"Lawn\" leaves out {what} of \"Grass\""))
    );
}

#[test]
fn a_crop_does_not_take_locked_objects() {
    let sandbox = Sandbox::new();
    everything(&sandbox);
    sandbox.write("script.json", json!([{"op": "crop", "first": [0, 0], "samples": [3, 3]}]).to_string());
    assert_mentions(&sandbox.refusal("edit world.sward script.json"), &["Village", "locked"]);
}
