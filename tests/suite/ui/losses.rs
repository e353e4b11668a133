//! Nothing is lost or replaced without a word.

use eframe::egui::Modifiers;
use glam::{Vec2, uvec2};
use sward::app::Command;
use sward::edit::Edit;
use sward::world::{Interval, KeepAway, World};

use super::{Steps, User};
use crate::support::everything::everything;
use crate::support::sandbox::Sandbox;
use crate::support::*;

const MIDDLE: [f32; 2] = [32.0, 32.0];

fn two_filled_layers() -> World {
    apply(&meadow(flat(65)), [add_layer("Trees"), fill(GRASS, 1.0), fill(SECOND_LAYER, 1.0)])
}

fn count(user: &User, layer: &str) -> u64 {
    user.world().layer_named(layer).unwrap().plants.count()
}

#[test]
fn erasing_with_a_biome_spares_the_layers_outside_it() {
    let biome = Edit::AddBiome { name: "Lawn".into(), members: vec![(SECOND_LAYER, 1.0)] };
    let mut user = User::alone_with(&apply(&two_filled_layers(), [biome]));
    let grass = count(&user, "Grass");
    user.point_and_click("Paint With");
    user.point_and_click("Lawn");
    user.enter("Hardness", 1);
    user.with_work_held(|user| user.drag_with(Modifiers::COMMAND, &[MIDDLE]));
    user.settle();
    assert_eq!(count(&user, "Grass"), grass);
    assert!(places(&user.world(), "Trees").iter().all(|xz| xz.distance(MIDDLE.into()) > 3.9));
}

#[test]
fn the_brush_density_is_saved_with_its_layer_and_undone_with_it() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &meadow(flat(33)));
    user.enter("Density", 0.5);
    user.command(Command::Save);

    let mut user = User::start(&sandbox, Some(sandbox.path("world.sward")));
    user.click("Duplicate Layer");
    let undone_id = user.world().layers[1].id;
    user.enter("Density", 20);
    user.clicks(&["Undo", "Undo", "Duplicate Layer", "Fill"]);
    assert_eq!(user.world().layers[1].id, undone_id);
    assert_near(count(&user, "Grass 2") as f32, 512, 15);
}

#[test]
fn an_altitude_rule_is_open_above_until_it_is_given_an_end() {
    let mut user = User::alone_with(&World::new(hillside(uvec2(65, 65), 1.0)));
    let altitude = |user: &User| user.world().ground[1].settings.rules.altitude.unwrap();
    user.clicks(&["Ground", "New", "Sand", "New", "Dirt", "Where It Goes", "Altitude"]);
    user.enter("Altitude from", 18);
    user.enter("Altitude Softness", 4);
    user.click("Fill by Rules");
    assert_eq!((altitude(&user), user.world().ground[1].cover.get(uvec2(64, 64))), (Interval::at_least(18.0), 1.0));

    let summit = user.world().terrain.range().max.ceil();
    user.enter("Altitude to", summit);
    assert_eq!(altitude(&user), Interval::between(18.0, summit));
    user.enter("Altitude to", 10);
    assert_eq!(altitude(&user), Interval::at_most(10.0));
    user.enter("Altitude from", 10);
    assert_eq!(altitude(&user), Interval::at_least(10.0));
    user.click("No limit for Altitude from");
    assert_eq!(altitude(&user), Interval::ALL);
}

#[test]
fn erasing_is_noted_in_the_status_bar_and_other_losses_raise_a_warning() {
    let world = two_filled_layers();
    let rule = KeepAway { layer: world.layers[1].id, distance: 1.0 };
    let mut user = User::alone_with(&with_settings(&world, "Grass", |settings| settings.rules.keep_away.push(rule)));
    let before = count(&user, "Grass");
    user.with_work_held(|user| user.drag_with(Modifiers::COMMAND, &[[20.0, 32.0], MIDDLE]));
    user.settle();
    assert!(user.sees(&format!("Removed {} plants of \"Grass\"", before - count(&user, "Grass"))));
    assert!(user.control("Dismiss").is_none() && user.editor().messages().count() == 1);

    user.clicks(&["Trees", "Delete Layer"]);
    assert!(user.sees("kept \"Grass\" away from \"Trees\"") && user.control("Dismiss").is_some());
    user.clicks(&["Scene", "Road"]);
    user.drag(&[[10.0, 10.0]]);
    user.drag(&[[50.0, 10.0]]);
    assert!(user.sees("now hides") && user.world().hides(GRASS, Vec2::new(30.0, 10.0)));
    user.command(Command::Export);
    user.click("Export");
    assert!(user.sees("are left out"));
}

#[test]
fn an_export_asks_before_it_replaces_the_users_files_and_asks_again_next_time() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &World::new(flat(33)));
    sandbox.write("out/heightmap.png", "precious");
    user.command(Command::Export);
    user.clicks(&["Target", "Heightmap"]);
    user.enter("Folder", sandbox.text_path("out"));
    user.click("Export");
    assert!(user.sees("heightmap.png"));
    user.press(eframe::egui::Key::Enter);
    assert!(!user.sees("Replace Your Files?") && sandbox.read("out/heightmap.png") == b"precious");

    user.command(Command::ExportAgain);
    user.click("Replace");
    assert_eq!(image::image_dimensions(sandbox.path("out/heightmap.png")).unwrap(), (33, 33));
    sandbox.write("out/heightmap.png", "retouched");
    user.command(Command::ExportAgain);
    assert!(user.sees("Replace Your Files?") && sandbox.read("out/heightmap.png") == b"retouched");
}

#[test]
fn screenshots_density_maps_and_biomes_ask_before_they_replace_a_file() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &meadow(flat(33)));
    user.clicks(&["Biomes", "New Biome"]);
    let writers: [(&str, Steps); 3] = [
        ("png", |user| {
            user.command(Command::Screenshot);
            user.click("Save…");
        }),
        ("png", |user| user.command(Command::ExportDensityMap)),
        ("biome", |user| user.click("Save Biome…")),
    ];
    for (extension, start) in writers {
        let name = format!("mine.{extension}");
        sandbox.write(&name, "precious");
        for typed in ["mine", &name] {
            start(&mut user);
            user.enter("Path", sandbox.text_path(typed));
            assert!(user.sees("already exists"));
            user.click("Cancel");
            assert_eq!(sandbox.read(&name), b"precious");
        }
    }
}

#[test]
fn a_locked_scene_layer_cannot_be_deleted() {
    let sandbox = Sandbox::new();
    let mut user = User::alone_with(&everything(&sandbox));
    user.clicks(&["Scene", "Village"]);
    assert!(user.sees("Delete Layer") && user.control("Delete Layer").is_none());
    user.clicks(&["Unlock Village", "Delete Layer"]);
    assert!(user.world().scene.layers.is_empty() && user.sees("Removed 2 objects"));
}

#[test]
fn a_mesh_without_its_material_library_says_so() {
    let sandbox = Sandbox::new();
    let mut user = User::start(&sandbox, None);
    std::fs::remove_file(sandbox.path("spike.mtl")).unwrap();
    user.drop_file(&sandbox.path("spike.obj"));
    user.wait_until("the warning", |user| user.sees("spike.mtl"));
}
