//! The regions of the `godot` target, read as its import script reads them.

use std::collections::{HashMap, HashSet};

use glam::{UVec2, uvec2};
use serde_json::{Value, json};
use sward::world::{GridRect, World};

use crate::support::sandbox::Sandbox;
use crate::support::*;

const HOLE: u32 = 4;

/// The spacing, and the height of every vertex that Terrain3D draws.
fn drawn_vertices(sandbox: &Sandbox) -> (f32, HashMap<UVec2, f32>) {
    let list: Value = serde_json::from_slice(&sandbox.read("out/regions.json")).unwrap();
    let side = list["region_size"].as_u64().unwrap() as u32;
    let rect = GridRect::from_size(UVec2::splat(side));
    let mut drawn = HashMap::new();
    for region in list["regions"].as_array().unwrap() {
        let location: UVec2 = serde_json::from_value(region["location"].clone()).unwrap();
        assert!(location.max_element() < 16, "Terrain3D has no region at {location}");
        let packed = sandbox.read(&format!("out/{}", region["file"].as_str().unwrap()));
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&zstd::decode_all(&packed[..]).unwrap());
        let (heights, controls) = words.split_at(rect.area());
        for at in rect.coords().filter(|&at| controls[rect.index_of(at)] & HOLE == 0) {
            drawn.insert(location * side + at, f32::from_bits(heights[rect.index_of(at)]));
        }
    }
    let solid: HashSet<UVec2> = drawn.keys().copied().collect();
    let collision_shapes: HashSet<UVec2> = solid.iter().map(|at| at / 8).collect();
    assert_eq!(
        collision_shapes.len(),
        list["regions"].as_array().unwrap().len() * rect.area() / 64,
        "a shape is all holes"
    );
    let has_neighbour = |at: UVec2| {
        [UVec2::X, UVec2::Y].iter().any(|&step| solid.contains(&(at + step)) || solid.contains(&at.wrapping_sub(step)))
    };
    drawn.retain(|&at, _| has_neighbour(at));
    (list["vertex_spacing_m"].as_f64().unwrap() as f32, drawn)
}

#[test]
fn regions_hold_each_sample_and_draw_no_apron_whatever_the_size() {
    for samples in [uvec2(2, 2), uvec2(257, 100), uvec2(4200, 3)] {
        let sandbox = Sandbox::new();
        let world = World::new(hillside(samples, 3.0));
        sandbox.save("world.sward", &world);
        sandbox.run("export world.sward out --target godot");
        let expected = world.terrain.rect().coords().map(|at| (at, world.terrain.sample(at))).collect();
        assert!(drawn_vertices(&sandbox) == (3.0, expected), "{samples}");
    }
}

#[test]
fn a_spacing_that_terrain3d_lacks_is_resampled_and_reported() {
    for (spacing_m, vertex_spacing_m, vertices) in [(0.125, 0.25, uvec2(5, 3)), (400.0, 100.0, uvec2(33, 17))] {
        let sandbox = Sandbox::new();
        let world = World::new(hillside(uvec2(9, 5), spacing_m));
        sandbox.save("world.sward", &world);
        let report = sandbox.json("export world.sward out --target godot");
        assert_mentions(&report["omissions"].to_string(), &["resampled", "Terrain3D"]);
        let (exported_m, drawn) = drawn_vertices(&sandbox);
        assert_eq!((exported_m, drawn.len() as u32), (vertex_spacing_m, vertices.element_product()));
        for (at, height) in drawn {
            assert_near(height, world.terrain.height_at(at.as_vec2() * exported_m), 1e-3);
        }
    }
}

#[test]
fn a_wide_hole_keeps_its_outline_and_the_smallest_stays_open() {
    let sandbox = Sandbox::new();
    sandbox.save("world.sward", &World::new(flat(41)));
    let hole = |radius: f32, at: [f32; 2]| json!({"op": "sculpt", "tool": "hole", "shape": "square", "radius": radius, "hardness": 1, "path": [at]});
    let world = sandbox.edit("world.sward", json!([hole(3.2, [10.0, 10.0]), hole(0.3, [30.5, 30.5])]));
    sandbox.run("export world.sward out --target godot");
    let (_, drawn) = drawn_vertices(&sandbox);
    let quads = || GridRect::from_size(world.terrain.quads()).coords();
    let lacks_a_corner =
        |quad: &UVec2| GridRect::from_corner(*quad, uvec2(2, 2)).coords().any(|at| !drawn.contains_key(&at));
    let open: HashSet<UVec2> = quads().filter(lacks_a_corner).collect();
    let (wide, small): (HashSet<UVec2>, HashSet<UVec2>) =
        quads().filter(|&quad| world.is_hole(quad)).partition(|quad| quad.x < 20);
    assert!(wide.len() > 30 && small.len() == 1, "{} {}", wide.len(), small.len());
    assert_eq!(open.iter().copied().filter(|quad| quad.x < 20).collect::<HashSet<_>>(), wide);
    assert!(open.is_superset(&small));
}
