//! An export has the lightmap that fits the world.

use serde_json::json;

use crate::support::everything::everything;
use crate::support::sandbox::Sandbox;

fn exported(sandbox: &Sandbox, project: &str) -> Vec<u8> {
    sandbox.run(&format!("export {project} maps --target maps"));
    sandbox.read("maps/lightmap.png")
}

#[test]
fn a_lightmap_is_baked_again_after_any_change_that_it_shows() {
    let sandbox = Sandbox::new();
    everything(&sandbox);
    let mut last = exported(&sandbox, "world.sward");
    for change in [
        json!({"op": "set_sky", "hour": 16}),
        json!({"op": "sculpt", "tool": "raise", "strength": 20, "radius": 9, "path": [[50, 20]]}),
        json!({"op": "clear", "layer": "Shrub"}),
        json!({"op": "set_scene_layer", "layer": "Village", "visible": false}),
        json!({"op": "set_road", "road": "Lane", "width": 12}),
    ] {
        sandbox.edit("world.sward", json!([change]));
        let after_change = exported(&sandbox, "world.sward");
        sandbox.edit("world.sward", json!([{"op": "bake_lightmap", "size": 48}]));
        assert!(after_change != last && after_change == exported(&sandbox, "world.sward"), "{change}");
        last = after_change;
    }
}

#[test]
fn an_imported_lightmap_is_kept_until_the_light_changes() {
    let sandbox = Sandbox::new();
    everything(&sandbox);
    sandbox.run("export world.sward level");
    sandbox.write("level/terrain/lightmap.png", sandbox.read("red.png"));
    sandbox.run("new back.sward --freeworld level/world.xml");
    let is_red =
        |png: Vec<u8>| image::load_from_memory(&png).unwrap().to_rgb8().pixels().all(|pixel| pixel.0 == [230, 10, 10]);

    sandbox.edit("back.sward", json!([{"op": "set_water", "level": 1}, {"op": "set_sky", "haze": 3}]));
    assert!(is_red(exported(&sandbox, "back.sward")));
    sandbox.edit("back.sward", json!([{"op": "set_sky", "hour": 12}]));
    assert!(!is_red(exported(&sandbox, "back.sward")));
    let omissions = sward::export::omissions(&sandbox.open("back.sward"), sward::export::Target::Maps);
    assert!(omissions.iter().any(|sentence| sentence.contains("newly baked")));
}
