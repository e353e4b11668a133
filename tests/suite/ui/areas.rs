//! Areas, pads and live ground, in the editor.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::{Vec2, uvec2, vec2};
use sward::app::Command;
use sward::world::{Flatten, KeepAway, Rules, Terrain, World};

use super::User;
use crate::support::everything::write_art;
use crate::support::sandbox::Sandbox;
use crate::support::*;

fn gentle_slope() -> Terrain {
    Terrain::from_fn(uvec2(65, 65), 1.0, |at| at.x as f32 / 32.0).unwrap()
}

#[test]
fn an_area_is_drawn_moved_reshaped_and_deleted() {
    let before = apply(&meadow(gentle_slope()), [fill(GRASS, 0.5)]);
    let mut user = User::alone_with(&before);
    let corners = |user: &User| -> Vec<Vec2> {
        user.world().areas[0].settings.points.iter().map(|point| point.round()).collect()
    };
    user.clicks(&["Scene", "Area"]);
    for corner in [[10.0, 20.0], [30.0, 20.0], [30.0, 40.0], [10.0, 40.0]] {
        user.drag(&[corner]);
    }
    assert!(user.world().hides(GRASS, vec2(20.0, 30.0)));
    assert_near(user.world().terrain.height_at(vec2(12.0, 30.0)), 20.0 / 32.0, 0.01);

    user.press(Key::Escape);
    user.drag(&[[20.0, 30.0], [40.0, 30.0]]);
    user.drag_with(Modifiers::COMMAND, &[[30.0, 40.0]]);
    assert_eq!(corners(&user), [vec2(30.0, 20.0), vec2(50.0, 20.0), vec2(50.0, 40.0)]);
    assert!(!user.world().hides(GRASS, vec2(20.0, 30.0)) && user.world().hides(GRASS, vec2(45.0, 25.0)));
    user.enter("Level", 3);
    assert_eq!(user.world().areas[0].settings.flatten, Flatten::ToHeight(3.0));

    user.click("Delete Area");
    assert!(heights(&user.world()) == heights(&before));
    user.command(Command::Undo);
    user.click("Bake Area");
    assert!(user.world().areas.is_empty() && user.world().sculpted.height_at(vec2(45.0, 25.0)) == 3.0);
}

#[test]
fn a_pad_levels_the_ground_under_what_is_placed() {
    let sandbox = Sandbox::new();
    write_art(&sandbox);
    let mut user = User::editing(&sandbox, &World::new(gentle_slope()));
    user.click("Scene");
    user.drop_file(&sandbox.path("hut.obj"));
    user.clicks(&["OK", "Level Pad"]);
    user.enter("Pad Margin", 5);
    user.drag(&[[32.0, 30.0]]);
    assert_near(user.world().terrain.height_at(vec2(37.0, 30.0)), 1, 0.01);
}

#[test]
fn a_new_ground_layer_is_live_and_shift_gives_it_back_to_its_rules() {
    let sandbox = Sandbox::new();
    write_art(&sandbox);
    let mut user = User::editing(&sandbox, &World::new(gentle_slope()));
    user.click("Ground");
    for file in ["green.png", "red.png"] {
        user.command(Command::NewGround);
        user.enter("Texture", sandbox.text_path(file));
        user.click("OK");
    }
    user.clicks(&["Where It Goes", "Fill by Rules"]);
    user.enter("Strength", 1);
    let cover = |user: &User| user.world().ground[1].cover.get(uvec2(30, 30));
    user.drag_with(Modifiers::COMMAND, &[[25.0, 30.0], [35.0, 30.0]]);
    assert_eq!(cover(&user), 0.0);
    user.drag_with(Modifiers::SHIFT, &[[25.0, 30.0], [35.0, 30.0]]);
    assert_eq!(cover(&user), 1.0);
    user.click("Unfill");
    assert_eq!(cover(&user), 0.0);
}

#[test]
fn rules_are_copied_from_another_layer() {
    let world = with_settings(&apply(&meadow(flat(33)), [add_layer("Trees")]), "Trees", |settings| {
        settings.rules.spacing = 4.0;
        settings.rules.keep_away = vec![KeepAway { layer: GRASS, distance: 1.0 }];
    });
    let mut user = User::alone_with(&world);
    user.clicks(&["Rules", "Copy From"]);
    user.harness.get_all_by_label("Trees").last().unwrap().click_accesskit();
    user.settle();
    assert_eq!(user.world().layers[0].settings.rules, Rules { spacing: 4.0, ..Rules::default() });
}
