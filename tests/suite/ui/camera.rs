use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use glam::{Vec3Swizzles, uvec2, vec3};
use sward::app::Command;
use sward::world::World;

use super::User;
use crate::support::sandbox::Sandbox;
use crate::support::*;

fn hill() -> World {
    World::new(hillside(uvec2(129, 129), 1.0))
}

#[test]
fn orbit_pan_and_zoom_hold_on_to_the_ground_under_the_pointer() {
    let mut user = User::alone_with(&hill());
    let position = [40.0, 80.0];
    let home = user.editor().camera();
    let start = user.over(position);
    user.drag_on_screen(
        PointerButton::Middle,
        Modifiers::NONE,
        &[start, start + vec2(60.0, 10.0), start + vec2(120.0, 20.0)],
    );
    assert!((user.editor().camera().yaw - home.yaw).abs() > 0.4 && user.over(position).distance(start) < 1.0);
    user.drag_on_screen(PointerButton::Primary, Modifiers::ALT | Modifiers::SHIFT, &[start, start + vec2(70.0, -40.0)]);
    assert!(user.over(position).distance(start + vec2(70.0, -40.0)) < 1.0);

    let start = user.over(position);
    let distance = |user: &User| user.editor().camera().eye.distance(user.world().terrain.point_at(position.into()));
    let before = distance(&user);
    user.harness.event(Event::PointerMoved(start));
    user.harness.event(Event::MouseWheel {
        unit: MouseWheelUnit::Line,
        delta: vec2(0.0, 6.0),
        phase: TouchPhase::Move,
        source: eframe::egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    user.harness.run_steps(20);
    assert!(distance(&user) < before * 0.7 && user.over(position).distance(start) < 1.0 && user.sees("X 40.0"));
    user.command(Command::FrameAll);
    assert_eq!(user.editor().camera(), home);
    assert!(user.editor().title() == "world - Sward", "moving the camera edits nothing");
}

#[test]
fn flying_is_the_same_at_any_frame_rate_and_never_under_the_ground() {
    let [slow, fast] = [10, 40].map(|hertz| {
        let sandbox = Sandbox::new();
        let mut user = User::start_at_rate(&sandbox, Some(sandbox.save("world.sward", &hill())), hertz as f32);
        user.hold(PointerButton::Secondary, Modifiers::NONE, &[user.over([64.0, 64.0])]);
        user.harness.key_down(Key::W);
        user.harness.run_steps(1 + 6 * hertz);
        let eye = user.editor().camera().eye;
        assert!((0.29..0.5).contains(&(eye.y - user.world().terrain.height_at(eye.xz()))), "{eye}");
        eye
    });
    assert!(slow.distance(fast) < 0.05, "{slow} and {fast}");
}

#[test]
fn the_camera_can_be_typed_and_the_view_switches_change_the_frame() {
    let mut user = User::alone_with(&hill());
    user.click("Camera");
    for (field, value) in
        [("Position X", 30), ("Position Z", 90), ("Position Y", 45), ("Yaw", -40), ("Pitch", -50), ("Roll", 10)]
    {
        user.enter(field, value);
    }
    let camera = user.editor().camera();
    assert_eq!(
        (camera.eye, [camera.yaw, camera.pitch, camera.roll].map(|angle| angle.to_degrees().round())),
        (vec3(30.0, 45.0, 90.0), [-40.0, -50.0, 10.0])
    );

    let viewport =
        |user: &mut User| image::imageops::crop_imm(&user.harness.render().unwrap(), 100, 100, 400, 400).to_image();
    let mut seen = vec![viewport(&mut user)];
    for switch in ["Lighting", "Wireframe", "Medium"] {
        user.click(switch);
        let frame = viewport(&mut user);
        assert!(!seen.contains(&frame), "{switch} changed nothing");
        seen.push(frame);
    }
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut user = User::alone_with(&apply(&meadow(flat(65)), [fill(GRASS, 1.0)]));
    user.wait_until("quiet", |user| !user.harness.ctx.has_requested_repaint());
    assert_eq!(user.harness.run(), 1);
}
