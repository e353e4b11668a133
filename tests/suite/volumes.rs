//! Markers that are boxes and spheres, on their way to games and back.

use std::sync::Arc;

use serde_json::{Value, json};
use sward::world::World;

use crate::support::sandbox::Sandbox;
use crate::support::*;

/// `world.sward` has a box that is turned by a quarter, a sphere and a point.
pub fn with_volumes(sandbox: &Sandbox) -> Arc<World> {
    sandbox.save("world.sward", &World::new(flat(65)));
    sandbox.edit(
        "world.sward",
        json!([
            {"op": "add_marker", "name": "Gate", "type": "Trigger", "shape": "box",
             "pose": {"at": [20, 20], "y": 2, "rotation": 90, "scale": [10, 4, 2]}},
            {"op": "add_marker", "name": "Bees", "type": "Sound", "shape": "sphere", "pose": {"at": [45, 40], "scale": [3, -8, 1]}},
            {"op": "add_marker", "name": "Start", "type": "Spawn", "pose": {"at": [5, 5]}},
        ]),
    )
}

#[test]
fn volumes_come_back_from_a_custom_export() {
    let sandbox = Sandbox::new();
    with_volumes(&sandbox);
    sandbox.run("export world.sward out");
    sandbox.run("new again.sward --freeworld out/world.xml");
    let expected = json!([
        {"name": "Gate", "shape": "box", "size": [10.0, 4.0, 2.0]},
        {"name": "Bees", "shape": "sphere", "size": [8.0, 8.0, 8.0]},
    ]);
    for project in ["world.sward", "again.sward"] {
        assert_eq!(sandbox.json(&format!("info {project}"))["volumes"], expected, "{project}");
    }
}

#[test]
fn gltf_and_the_engines_have_each_volumes_shape_and_size_in_their_own_axes() {
    let sandbox = Sandbox::new();
    with_volumes(&sandbox);
    let facts = |marker: &Value| json!([marker["shape"], marker["size_m"]]);
    let expected = |size: [f32; 3]| [json!(["box", size]), json!(["sphere", [8.0, 8.0, 8.0]]), json!(["point", null])];

    sandbox.run("export world.sward gltf --target gltf");
    let glb = sandbox.read("gltf/world.glb");
    let document: Value = serde_json::from_slice(&gltf::Glb::from_slice(&glb).unwrap().json).unwrap();
    let nodes = document["nodes"].as_array().unwrap();
    let extras = |name: &str| facts(&nodes.iter().find(|node| node["name"] == name).unwrap()["extras"]);
    assert_eq!(["Gate", "Bees", "Start"].map(extras), expected([10.0, 4.0, 2.0]));

    sandbox.run("export world.sward unreal --target unreal");
    let listing: Value = serde_json::from_slice(&sandbox.read("unreal/world.json")).unwrap();
    assert_eq!([0, 1, 2].map(|index| facts(&listing["markers"][index])), expected([10.0, 2.0, 4.0]));
}
