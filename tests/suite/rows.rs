//! Rows of models along roads, rivers and lines of their own.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, uvec2, vec2, vec3};
use serde_json::{Value, json};
use sward::edit::{RowEdit, SceneEdit, SculptTool, TerrainEdit};
use sward::world::{Pose, Terrain, World};

use crate::support::sandbox::Sandbox;
use crate::support::*;

/// With a model "Panel", which runs from 0 to 2 m along X, and one "Post", and a road "Lane" along z = 30.
fn farm(sandbox: &Sandbox, terrain: Terrain, script: Value) -> Arc<World> {
    sandbox.write("panel.obj", "v 0 0 0\nv 2 0 0\nv 2 1 0.1\nv 0 1 0\nf 1 2 3 4\n");
    sandbox.write("gate.obj", "v 0 0 -1\nv 0 0 1\nv 0.1 1 1\nv 0 1 -1\nf 1 2 3 4\n");
    sandbox.save("world.sward", &meadow(terrain));
    sandbox.edit(
        "world.sward",
        json!([
            {"op": "add_model", "name": "Panel", "mesh": "panel.obj"},
            {"op": "add_model", "name": "Post", "mesh": "gate.obj"},
            {"op": "add_road", "name": "Lane", "points": [[20, 30], [220, 30]]},
        ]),
    );
    sandbox.edit("world.sward", script)
}

fn plain() -> Terrain {
    Terrain::flat(uvec2(300, 129), 1.0).unwrap()
}

fn poses(world: &World) -> Vec<Pose> {
    world.row_objects.of_row(world.rows[0].id).iter().map(|object| object.pose).collect()
}

#[test]
fn lamps_line_both_sides_of_a_road_leave_its_junctions_clear_and_follow_it() {
    let sandbox = Sandbox::new();
    let row = json!({"op": "add_row", "name": "Lamps", "model": "Post", "along": "Lane", "offset": 4, "step": 20, "both_sides": true});
    let world = farm(&sandbox, plain(), json!([row]));
    let lamps = poses(&world);
    assert_eq!((lamps.len(), world.objects().count(), world.scene.objects.count()), (22, 22, 0));
    assert!(lamps[3].at.distance(vec2(80.0, 34.0)) < 0.01 && lamps[14].at.distance(vec2(80.0, 26.0)) < 0.01);
    assert_eq!([lamps[3].rotation.y.abs(), lamps[14].rotation.y.abs()], [0.0, 180.0]);

    let forked =
        sandbox.edit("world.sward", json!([{"op": "add_road", "name": "Spur", "points": [[81, 30], [81, 100]]}]));
    assert_eq!(poses(&forked).len(), 21);
    let moved = sandbox.edit("world.sward", json!([{"op": "set_road", "road": "Lane", "move": [0, 20]}]));
    assert!(poses(&moved).iter().all(|pose| ((pose.at.y - 50.0).abs() - 4.0).abs() < 0.01));

    let deleted = apply(&moved, [SceneEdit::DeleteRoad { road: moved.roads[0].id }.into()]);
    assert_eq!(deleted.objects().count(), 0);
    assert_eq!(sward::edit::removals(&moved, &deleted), ["Removed the row \"Lamps\""]);
}

#[test]
fn a_fence_meets_end_to_end_round_corners_and_over_slopes_with_a_gap_for_a_road() {
    for (model, ends) in [("Panel", [Vec3::ZERO, Vec3::X * 2.0]), ("Post", [Vec3::NEG_Z, Vec3::Z])] {
        let sandbox = Sandbox::new();
        let corners = [[50.0, 10.0], [91.3, 10.0], [91.3, 70.0], [50.0, 70.0]];
        let row = json!({"op": "add_row", "name": "Fence", "model": model, "points": corners, "fence": true, "jitter": {"position": 0.1}});
        let world = farm(&sandbox, hillside(uvec2(300, 129), 1.0), json!([row]));
        let ends_of = |pose: &Pose| ends.map(|end| pose.transform(&world.terrain).transform_point3(end));
        let panels: Vec<[Vec3; 2]> = poses(&world).iter().map(ends_of).collect();
        let breaks: Vec<[Vec3; 2]> =
            panels.windows(2).map(|pair| [pair[0][1], pair[1][0]]).filter(|[a, b]| a.distance(*b) > 0.002).collect();
        assert_eq!(breaks.len(), 1);
        assert_near(breaks[0][0].z, 26.5, 0.02);
        assert_near(breaks[0][1].z, 33.5, 0.02);
        assert!(panels.iter().flatten().all(|end| (end.y - world.terrain.height_at(end.xz())).abs() < 0.002));
        assert!(
            corners.iter().all(|&corner| panels.iter().flatten().any(|end| end.xz().distance(corner.into()) < 0.002))
        );
        assert!(panels.iter().all(|[a, b]| (1.6..2.4).contains(&a.distance(*b))));
    }
}

#[test]
fn objects_tilt_with_the_slope_if_asked_and_differ_by_their_jitter() {
    let tilted = Terrain::from_fn(uvec2(300, 129), 1.0, |at| 0.3 * at.x as f32 - 0.4 * at.y as f32).unwrap();
    let row = json!({"op": "add_row", "name": "Stones", "model": "Post", "points": [[10, 90], [210, 90]], "step": 4,
        "from": 20, "to": 180, "follow_slope": true, "jitter": {"position": 1, "rotation": 180, "scale": 0.3}});
    let stones = poses(&farm(&Sandbox::new(), tilted, json!([row])));
    assert_eq!(stones.len(), 41);
    for (pose, number) in stones.iter().zip(0..) {
        assert!((pose.quaternion() * Vec3::Y).distance(vec3(-0.3, 1.0, 0.4).normalize()) < 1e-3);
        assert!((pose.at - vec2(30.0 + 4.0 * number as f32, 90.0)).abs().max_element() <= 1.0);
    }
    assert!(stones.iter().any(|pose| pose.scale.x > 1.2) && stones.iter().any(|pose| pose.scale.x < 0.8));
}

#[test]
fn a_row_follows_a_river_and_keeps_to_the_deck_of_a_bridge() {
    let slope = || Terrain::from_fn(uvec2(300, 129), 1.0, |at| 30.0 - 0.02 * at.y as f32).unwrap();
    let river = json!({"op": "add_river", "name": "Brook", "points": [[100, 2], [100, 126]], "width": 10});
    let beside = |along: &str, offset: f32| {
        let row =
            json!({"op": "add_row", "name": "Posts", "model": "Post", "along": along, "offset": offset, "step": 2});
        farm(&Sandbox::new(), slope(), json!([river, row]))
    };
    let reeds = poses(&beside("Brook", 6.0));
    assert!(
        reeds.len() > 50 && reeds.iter().all(|pose| (pose.at.x - 94.0).abs() < 1.5 && (pose.at.y - 30.0).abs() > 3.4)
    );
    assert!(poses(&beside("Lane", 4.0)).iter().all(|pose| (pose.at.x - 100.0).abs() > 5.0));
    let world = beside("Lane", 2.0);
    assert_eq!(poses(&world).len(), 101);
    for pose in poses(&world) {
        assert_near(pose.position(&world.terrain).y, world.road_effects.road_height_at(pose.at).unwrap(), 0.01);
    }
}

#[test]
fn only_the_cells_in_which_objects_differ_change() {
    let row =
        json!({"op": "add_row", "name": "Fence", "model": "Panel", "points": [[10, 90], [290, 90]], "fence": true});
    let world = farm(&Sandbox::new(), plain(), json!([row]));
    let changes = |after: &World| after.objects().cells().changes(world.objects().cells());
    assert_eq!(changes(&apply(&world, [stroke(sculpt(SculptTool::Raise, 2.0), 5.0, &[[275.0, 90.0]])])), [uvec2(1, 0)]);
    assert!(changes(&apply(&world, [stroke(sculpt(SculptTool::Raise, 2.0), 5.0, &[[275.0, 60.0]])])).is_empty());
    let poses = vec![Pose { at: Vec2::splat(9.0), ..Pose::default() }];
    let placed = apply(&world, [SceneEdit::PlaceObjects { model: world.rows[0].model, layer: None, poses }.into()]);
    assert_eq!((changes(&placed), placed.objects().count()), (vec![uvec2(0, 0)], 141));
}

#[test]
fn a_row_is_listed_kept_away_from_cropped_exported_and_baked() {
    let sandbox = Sandbox::new();
    let world = farm(
        &sandbox,
        plain(),
        json!([
            {"op": "add_row", "name": "Posts", "model": "Post", "points": [[20, 90], [120, 90]], "step": 20},
            {"op": "add_row", "name": "Lamps", "model": "Post", "along": "Lane", "offset": 4, "step": 100},
            {"op": "set_layer", "layer": "Grass", "rules": {"object_distance": 5}},
            {"op": "fill", "layer": "Grass", "density": 0.3},
        ]),
    );
    assert!(places(&world, "Grass").iter().all(|xz| poses(&world).iter().all(|pose| pose.at.distance(*xz) > 4.99)));
    let info = sandbox.json("info world.sward --objects");
    assert_eq!(
        [&info["objects"], &info["rows"][0]["objects"], &info["object_list"][0]["row"]],
        [&json!(9), &json!(6), &json!("Posts")]
    );
    let first = world.objects().all().next().unwrap();
    assert_mentions(
        &refusal(&world, SceneEdit::SetObject { id: first.id, pose: first.pose }.into()),
        &["Posts", "bake"],
    );

    let cropped = apply(&world, [TerrainEdit::MoveEdges([-50, 0, 0, 0]).into()]);
    assert_eq!(poses(&cropped).iter().map(|pose| pose.at.x).collect::<Vec<_>>(), [10.0, 30.0, 50.0, 70.0]);

    sandbox.run("export world.sward out");
    sandbox.run("new again.sward --freeworld out/world.xml");
    let again = sandbox.open("again.sward");
    assert_eq!((poses(&again), again.objects().count(), again.scene.objects.count()), (poses(&world), 9, 0));
    std::fs::remove_file(sandbox.path("out/rows.json")).unwrap();
    sandbox.run("new plain.sward --freeworld out/world.xml");
    assert_eq!(sandbox.open("plain.sward").scene.objects.count(), 9);

    let baked = apply(&world, [RowEdit::Bake { row: world.rows[0].id }.into()]);
    assert_eq!(baked.scene.objects.all().map(|object| object.pose).collect::<Vec<_>>(), poses(&world));
    assert_eq!((baked.rows.len(), baked.objects().count()), (1, 9));
}

#[test]
fn a_row_that_cannot_be_made_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    farm(&sandbox, plain(), json!([{"op": "add_scene_layer", "name": "Kept", "locked": true}]));
    for (keys, words) in [
        (json!({"along": "Street"}), ["Street", "Lane"]),
        (json!({}), ["two points", "along"]),
        (json!({"along": "Lane", "step": 0}), ["step", "0.05"]),
        (json!({"along": "Lane", "layer": "Kept"}), ["Kept", "locked"]),
        (json!({"points": [[0, 0], [900_000, 0]], "step": 1}), ["at most", "step"]),
    ] {
        let mut op = json!({"op": "add_row", "name": "Posts", "model": "Post"});
        op.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        sandbox.write("script.json", json!([op]).to_string());
        assert_mentions(&sandbox.refusal("edit world.sward script.json"), &words);
    }
}
