//! Lakes and rivers, in the editor.

use eframe::egui::{Key, Modifiers, PointerButton, vec2 as points};
use glam::{Vec2, uvec2, vec2};
use sward::app::Command;
use sward::world::{Interval, RiverMeasure, Terrain, World};

use super::User;
use crate::support::*;

/// A bowl at (20, 32) that spills at 4 m, into a trough that falls to the east.
fn hollow_and_trough() -> World {
    let height =
        |xz: Vec2| (xz.distance(vec2(20.0, 32.0)) / 4.0).min(4.0 - (xz.x - 36.0) / 4.0 + (xz.y - 32.0).abs() / 8.0);
    meadow(Terrain::from_fn(uvec2(65, 65), 1.0, |at| height(at.as_vec2())).unwrap())
}

#[test]
fn a_lake_is_made_raised_filled_and_deleted() {
    let mut user = User::alone_with(&hollow_and_trough());
    let level = |user: &User| user.world().water_at(vec2(20.0, 32.0));
    user.clicks(&["Scene", "Lake"]);
    user.drag(&[[16.0, 32.0]]);
    assert_near(level(&user).unwrap(), 2, 0.05);
    user.wait_until("the pass is found", |user| user.sees("would spill at 4.00 m"));

    let on_water = user.over([25.0, 32.0]);
    user.drag_on_screen(PointerButton::Primary, Modifiers::NONE, &[on_water, on_water - points(0.0, 30.0)]);
    assert!((2.1..4.0).contains(&level(&user).unwrap()) && user.world().lakes.len() == 1, "{:?}", level(&user));
    user.click("Fill to Brim");
    assert_eq!(level(&user), Some(4.0));
    user.drag_with(Modifiers::COMMAND, &[[25.0, 32.0]]);
    assert_eq!(level(&user), None);

    user.drag(&[[55.0, 32.0]]);
    assert!(user.sees("Water runs away from here"));
}

#[test]
fn a_river_is_drawn_widened_at_a_point_reversed_and_deleted() {
    let before = hollow_and_trough();
    let mut user = User::alone_with(&before);
    let settings = |user: &User| user.world().rivers[0].settings.clone();
    user.clicks(&["Scene", "River"]);
    for point in [[38.0, 32.0], [49.0, 36.0], [60.0, 32.0]] {
        user.drag(&[point]);
    }
    user.enter("Width at Point", 9);
    assert_eq!(settings(&user).width, RiverMeasure::AtEachPoint(vec![6.0, 6.0, 9.0]));
    user.enter("Width", 4.5);
    assert_eq!(settings(&user).width, RiverMeasure::AtEachPoint(vec![3.0, 3.0, 4.5]));

    user.press(Key::Escape);
    user.drag(&[[49.0, 36.0]]);
    user.drag(&[[49.0, 36.0], [49.0, 26.0]]);
    assert!(user.world().water_at(vec2(49.0, 26.0)).is_some() && user.world().water_at(vec2(49.0, 36.0)).is_none());
    user.drag_with(Modifiers::COMMAND, &[[49.0, 26.0]]);
    user.click("Reverse");
    assert!(settings(&user).width == RiverMeasure::AtEachPoint(vec![4.5, 3.0]) && user.sees("cuts a gorge"));
    user.click("Delete River");
    assert!(heights(&user.world()) == heights(&before));
}

#[test]
fn rivers_are_traced_and_found_and_rules_can_keep_to_their_shores() {
    let mut user = User::alone_with(&hollow_and_trough());
    user.clicks(&["Scene", "Trace"]);
    user.drag(&[[42.0, 22.0]]);
    assert!(user.world().water_at(vec2(63.0, 32.0)).is_some());
    user.command(Command::Undo);
    user.enter("Catchment", 0.03);
    user.click("Find Rivers and Lakes");
    assert_eq!(user.world().water_at(vec2(20.0, 32.0)), Some(4.0));

    user.clicks(&["Vegetation", "Rules", "From Shore"]);
    assert_eq!(user.world().layers[0].settings.rules.water_distance, Some(Interval::between(0.0, 10.0)));
}
