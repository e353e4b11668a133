//! What is typed lands on the item that it was typed for, however the field is left.

use eframe::egui::{Event, Key, Modifiers, PointerButton};
use sward::app::Command;
use sward::world::World;

use super::{Steps, User};
use crate::support::sandbox::Sandbox;
use crate::support::*;

fn twins() -> World {
    apply(&meadow(flat(33)), [add_layer("Twin")])
}

fn widths(user: &User) -> Vec<f32> {
    user.world().layers.iter().map(|layer| layer.settings.width).collect()
}

fn click_events(user: &User, label: &str) -> [Event; 3] {
    let pos = user.control(label).unwrap().rect().center();
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    [Event::PointerMoved(pos), button(true), button(false)]
}

#[test]
fn a_number_lands_on_its_own_layer() {
    let ways: [Steps; 4] = [
        |user| user.point_and_click("Twin"),
        |user| user.click("Twin"),
        |user| user.point_and_click("Sky"),
        |user| user.command(Command::FocusPanel),
    ];
    for leave in ways {
        let mut user = User::alone_with(&twins());
        let usual = widths(&user)[1];
        user.type_into("Width", 3);
        leave(&mut user);
        assert_eq!(widths(&user), [3.0, usual]);
    }
}

#[test]
fn clicks_and_keys_in_one_slow_frame_keep_their_order() {
    let mut user = User::alone_with(&twins());
    for (text, next) in [("3", "Twin"), ("5", "Sky")] {
        let events =
            [&click_events(&user, "Width")[..], &[Event::Text(text.into())], &click_events(&user, next)].concat();
        user.harness.input_mut().events.extend(events);
    }
    user.settle();
    assert_eq!(widths(&user), [3.0, 5.0]);
}

#[test]
fn a_click_on_the_same_layer_keeps_the_number_and_is_a_step_of_its_own() {
    let mut user = User::alone_with(&twins());
    user.type_into("Width", 3);
    user.point_and_click("Hide Grass");
    assert_eq!((widths(&user)[0], user.world().layers[0].settings.visible), (3.0, false));
    user.command(Command::Undo);
    assert_eq!((widths(&user)[0], user.world().layers[0].settings.visible), (3.0, true));
}

#[test]
fn a_new_name_survives_a_click_on_a_row_above_a_tab_and_another_window() {
    let ways: [Steps; 3] = [
        |user| user.point_and_click("Grass"),
        |user| user.point_and_click("Ground"),
        |user| {
            for is_in_front in [false, true] {
                user.harness.input_mut().focused = is_in_front;
                user.harness.event(Event::WindowFocused(is_in_front));
                user.settle();
            }
            user.press(Key::Enter);
        },
    ];
    for leave in ways {
        let mut user = User::alone_with(&twins());
        user.clicks(&["Twin", "Rename Layer"]);
        user.type_into("Layer Name", "Poppy");
        leave(&mut user);
        assert_eq!(user.world().layers.iter().map(|layer| layer.name()).collect::<Vec<_>>(), ["Grass", "Poppy"]);
    }
}

#[test]
fn a_markers_name_and_height_stay_with_it() {
    let mut user = User::alone_with(&World::new(flat(65)));
    user.harness.set_size(eframe::egui::vec2(1000.0, 1100.0));
    user.clicks(&["Scene", "Marker"]);
    user.drag(&[[20.0, 30.0]]);
    user.drag(&[[40.0, 30.0]]);
    user.clicks(&["Select", "Spawn 2"]);
    user.type_into("Marker Name", "Exit");
    user.point_and_click("Spawn");
    user.type_into("Above Ground", 7);
    user.point_and_click("Exit");
    let world = user.world();
    let markers: Vec<_> = world.scene.markers.iter().map(|marker| (marker.name.as_str(), marker.pose.y)).collect();
    assert_eq!(markers, [("Spawn", 7.0), ("Exit", 0.0)]);

    user.clicks(&["Add Property", "Add Property"]);
    user.enter("Key key 2", "key");
    assert!(user.was_told("already has a property named \"key\""));
}

#[test]
fn saving_takes_what_is_being_typed() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &World::new(flat(33)));
    user.clicks(&["Ground", "New", "Sand"]);
    user.type_into("Name", "Beach");
    user.command(Command::Save);
    assert_eq!(sandbox.open("world.sward").ground[0].name(), "Beach");
    assert_eq!(user.editor().title(), "world - Sward");
}

#[test]
fn leaving_the_world_asks_about_what_is_being_typed() {
    let ways: [fn(&mut User, &Sandbox); 3] = [
        |user, _| user.command(Command::Quit),
        |user, _| assert!(user.close_window()),
        |user, sandbox| user.drop_file(&sandbox.save("other.sward", &meadow(flat(9)))),
    ];
    for leave in ways {
        let sandbox = Sandbox::new();
        let mut user = User::editing(&sandbox, &twins());
        user.type_into("Width", 3);
        leave(&mut user, &sandbox);
        user.settle();
        assert!(user.sees("Save the changes") && !user.editor().is_closing());
        assert_eq!(widths(&user)[0], 3.0);
    }
}

#[test]
fn escape_drops_what_is_typed() {
    let mut user = User::alone_with(&twins());
    let before = widths(&user);
    user.type_into("Width", 3);
    user.press(Key::Escape);
    user.point_and_click("Twin");
    assert_eq!(widths(&user), before);
}

#[test]
fn the_file_dialog_takes_a_name_each_time_that_it_opens_and_enter_replaces_nothing() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &apply(&meadow(flat(33)), [fill(GRASS, 1.0)]));
    sandbox.write("mine.png", "precious");
    for name in ["first", "second", "mine"] {
        user.point_and_click("Layer");
        user.point_and_click("Export Density Map…");
        user.harness.event(Event::Text(name.into()));
        user.press(Key::Enter);
        assert!(sandbox.path(&format!("{name}.png")).is_file() && !sandbox.path("Grass.png").exists());
        if name == "mine" {
            assert!(user.sees("already exists"));
            user.press(Key::Enter);
        }
        user.command(Command::Screenshot);
        user.point_and_click("Cancel");
    }
    assert_eq!(sandbox.read("mine.png"), b"precious");
}

#[test]
fn a_click_that_has_waited_lands_where_it_was_made() {
    let mut user = User::alone_with(&twins());
    user.type_into("Width", 3);
    let away = user.control("Sky").unwrap().rect().center();
    let events = click_events(&user, "Hide Twin").into_iter().chain([Event::PointerMoved(away)]);
    user.harness.input_mut().events.extend(events);
    user.settle();
    assert_eq!((widths(&user)[0], user.world().layers[1].settings.visible), (3.0, false));
}
