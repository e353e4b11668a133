//! Fit and finish: the palette, the keyboard, lists that drop down, and small windows.

use eframe::egui::{Event, Key, Rect, vec2};
use sward::app::Command;
use sward::world::World;

use super::User;
use crate::support::sandbox::Sandbox;
use crate::support::*;

#[test]
fn the_palette_finds_a_tool_and_a_command_by_what_it_leads_to() {
    let mut user = User::alone_with(&World::new(flat(65)));
    let search = |user: &mut User, words: &str| {
        user.command(Command::Palette);
        user.harness.event(Event::Text(words.into()));
        user.press(Key::Enter);
    };
    search(&mut user, "marker");
    user.drag(&[[20.0, 30.0]]);
    assert_eq!(user.world().scene.markers.len(), 1);
    search(&mut user, "UNREAL");
    assert!(user.sees("Export World"));
}

#[test]
fn shortcuts_work_on_the_start_screen() {
    let mut user = User::at_start_screen(&Sandbox::new());
    user.command(Command::New);
    user.click("Create");
    assert!(user.world().plant_count() == 0 && !user.sees("Welcome"));
}

#[test]
fn a_list_drops_down_in_front_of_its_dialog_each_time_and_each_target_has_its_own_folder() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &World::new(flat(33)));
    for (target, file) in [("glTF", "world-gltf/world.glb"), ("Terrain as OBJ", "world-obj/terrain.obj")] {
        user.command(Command::Export);
        ["Target", target, "Export"].iter().for_each(|label| user.point_and_click(label));
        assert!(sandbox.path(file).is_file(), "{file}");
    }
}

#[test]
fn dialogs_keep_their_buttons_in_reach_on_a_small_screen_at_twice_the_size() {
    let mut user = User::alone_with(&meadow(flat(33)));
    let window = Rect::from_min_size(Default::default(), vec2(640.0, 360.0));
    user.harness.set_size(window.size());
    let dialogs =
        [Command::New, Command::Generate, Command::Erode, Command::Resize, Command::NewLayer, Command::Export];
    for command in dialogs {
        user.command(command);
        let cancel = user.control("Cancel").unwrap().rect();
        assert!(window.contains_rect(cancel), "{command:?}");
        user.point_and_click("Cancel");
        assert!(user.control("Cancel").is_none(), "{command:?}");
    }
}

#[test]
fn the_size_of_the_interface_is_remembered() {
    let sandbox = Sandbox::new();
    let mut user = User::start(&sandbox, None);
    user.command(Command::LargerInterface);
    let zoom = user.harness.ctx.zoom_factor();
    assert!(zoom > 1.0);
    drop(user);
    assert_eq!(User::start(&sandbox, None).harness.ctx.zoom_factor(), zoom);
}

#[test]
fn a_dialog_whose_job_fails_comes_back_as_it_was_left_and_the_error_is_logged() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &World::new(flat(33)));
    user.command(Command::Export);
    user.clicks(&["Target", "Heightmap"]);
    user.enter("Folder", sandbox.text_path("atlas.png/out"));
    user.clicks(&["Export", "OK"]);
    assert_mentions(user.editor().messages().next().unwrap(), &["atlas.png", "Choose another folder"]);
    user.enter("Folder", sandbox.text_path("out"));
    user.click("Export");
    assert!(sandbox.path("out/heightmap.png").is_file() && !user.sees("Export World"));
}

#[test]
fn a_new_layer_and_the_control_that_tab_reaches_scroll_into_view() {
    let layers = ["A", "B", "C", "D", "E", "F", "G"].map(add_layer);
    let mut user = User::alone_with(&apply(&World::new(flat(33)), layers));
    user.harness.set_size(vec2(1000.0, 420.0));
    user.clicks(&["New", "Flowers"]);
    user.harness.run_steps(90);
    assert!(user.control("Flowers").unwrap().rect().bottom() < user.control("Width").unwrap().rect().top());
    user.point_and_click("Hide Flowers");
    assert!(!user.world().layer_named("Flowers").unwrap().settings.visible);

    assert!(user.control("Biomes").unwrap().rect().top() > 420.0);
    user.control("Rules").unwrap().focus();
    user.settle();
    user.press(Key::Tab);
    user.harness.run_steps(30);
    assert!(user.control("Biomes").unwrap().rect().bottom() < 400.0);
}
