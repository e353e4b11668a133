//! Revisions of the live valley, in the real editor.

use eframe::egui::{Event, Modifiers, PointerButton, Pos2, Vec2, vec2};
use serde_json::json;
use sward::app::Command;

use crate::support::sandbox::Sandbox;
use crate::support::user::User;
use crate::{median_and_worst, milliseconds};

/// Lets the panel finish scrolling or folding after each click.
fn click_slowly(user: &mut User, labels: &[&str]) {
    for label in labels {
        user.click(label);
        user.harness.run_steps(30);
    }
}

/// Drags from `from`, and then waits for the picture to show all of it.
fn time_revision(user: &mut User, name: &str, from: Pos2, step: Vec2) {
    const DRAGS: usize = 5;
    const FRAMES_PER_DRAG: usize = 12;
    let mut work = Vec::new();
    let mut catching_up = Vec::new();
    for drag in 0..DRAGS {
        let along = |frame: usize| from + step * frame as f32;
        let before = user.world();
        user.button(from, PointerButton::Primary, true, Modifiers::NONE);
        for frame in 1..=FRAMES_PER_DRAG {
            // The software renderer has finished before each frame is timed, as a graphics card would have.
            user.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            user.harness.event(Event::PointerMoved(along(frame)));
            work.push(milliseconds(|| user.harness.step()));
        }
        catching_up.push(milliseconds(|| {
            user.wait_until("the picture", |user| !user.editor().is_busy() && !user.editor().is_picture_outdated());
        }));
        user.button(along(FRAMES_PER_DRAG), PointerButton::Primary, false, Modifiers::NONE);
        user.settle();
        assert!(!user.world().is_same(&before), "drag {drag} of {name} changed nothing");
        user.command(Command::Undo);
    }
    let (work, worst) = median_and_worst(work);
    println!("| {name} | {work:.1} | {worst:.1} | {:.0} |", median_and_worst(catching_up).0);
}

pub fn run() {
    let sandbox = Sandbox::new();
    sandbox.run("new world.sward --preset valley");
    let ground = sandbox.open("world.sward").terrain.height_at(glam::vec2(700.0, 500.0));
    sandbox.edit("world.sward", json!([
        {"op": "add_area", "name": "Site", "points": [[650, 450], [750, 450], [750, 550], [650, 550]], "fade": 10, "flatten": true, "clear": true},
        {"op": "save_viewpoint", "name": "Lakeside", "eye": [820, ground + 60.0, 590], "at": [700, ground + 20.0, 500]},
    ]));
    let user = &mut User::start(&sandbox, Some(sandbox.path("world.sward")));
    println!("| Dragging | Editor's work, median ms | Worst ms | Catching up, median ms |\n|---|--:|--:|--:|");
    // The list scrolls on as its last row in sight is chosen.
    for (layer, rows) in [("Conifer", &["Conifer"][..]), ("Grass", &["Rock", "Fern", "Flowers", "Grass"])] {
        click_slowly(user, rows);
        let field = user.control("Fill Density").unwrap().rect().center();
        time_revision(user, &format!("the density of {layer}"), field, vec2(-3.0, 0.0));
    }
    click_slowly(user, &["Ground", "Snow", "Texture", "Brush", "Where It Goes"]);
    user.control("Altitude from").unwrap().scroll_to_me();
    user.harness.run_steps(30);
    let field = user.control("Altitude from").unwrap().rect().center();
    time_revision(user, "the snow line", field, vec2(-6.0, 0.0));
    user.clicks(&["Scene", "Area"]);
    time_revision(user, "an area 100 m wide", user.over([700.0, 500.0]), vec2(8.0, 0.0));
}
