//! The editor says what happened, and takes it back when it no longer holds.

use sward::app::Command;
use sward::world::{Interval, World};

use super::User;
use crate::support::sandbox::Sandbox;
use crate::support::*;

const MIDDLE: [f32; 2] = [32.0, 32.0];

#[test]
fn painting_says_why_it_added_nothing() {
    let mut user = User::alone_with(&meadow(flat(65)));
    user.click("Fill");
    assert!(!user.was_told("Nothing was added"));
    user.click("Fill");
    assert!(user.sees("\"Grass\" has the brush's density already"));

    user.clicks(&["Clear", "Rules", "Slope"]);
    user.enter("Slope from", 60);
    assert_eq!(user.world().layers[0].settings.rules.slope, Some(Interval::at_least(60.0)));
    user.drag(&[MIDDLE]);
    assert!(user.sees("the rules of \"Grass\" allow no plants there"));
    user.click("Fill");
    assert!(user.sees("the rules of \"Grass\" allow no plants anywhere"));
}

#[test]
fn ground_paint_says_when_its_rules_allow_none() {
    let mut user = User::alone_with(&World::new(flat(65)));
    user.clicks(&["Ground", "New", "Sand", "New", "Dirt", "Where It Goes", "Altitude"]);
    user.enter("Altitude from", 500);
    user.click("Fill by Rules");
    assert!(user.sees("the rules of \"Dirt\" allow no paint anywhere"));
}

#[test]
fn undo_takes_the_word_of_a_removal_off_the_screen() {
    for remove in ["Clear", "Delete Layer"] {
        let mut user = User::alone_with(&apply(&meadow(flat(33)), [fill(GRASS, 1.0)]));
        user.click(remove);
        assert!(user.sees("Removed"));
        user.command(Command::Undo);
        assert!(!user.sees("Removed") && user.was_told("Removed"), "{remove}");
    }
}

#[test]
fn the_message_log_names_its_folder_above_the_messages() {
    use egui_kittest::kittest::Queryable;
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &apply(&meadow(flat(33)), [fill(GRASS, 1.0)]));
    user.click("Clear");
    user.command(Command::Messages);
    let top_of =
        |text: &str| user.harness.query_all_by_label_contains(text).map(|node| node.rect().top()).reduce(f32::min);
    assert!(top_of(&sandbox.path("home").join("logs").display().to_string()).unwrap() < top_of("Removed").unwrap());
}
