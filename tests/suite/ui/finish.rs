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
    search(&mut user, "GODOT");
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
fn every_dialog_fits_a_small_screen_at_twice_the_size() {
    let mut user = User::alone_with(&meadow(flat(33)));
    let window = Rect::from_min_size(Default::default(), vec2(640.0, 360.0));
    user.harness.set_size(window.size());
    let dialogs =
        [Command::New, Command::Generate, Command::Erode, Command::Resize, Command::NewLayer, Command::Export];
    for command in dialogs {
        user.command(command);
        let cancel = user.control("Cancel").unwrap().rect();
        assert!(window.x_range().contains(cancel.right()), "{command:?}");
        user.press(Key::Escape);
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
