//! The Terrain, Ground and Camera tabs.

use eframe::egui::{Key, Modifiers, PointerButton};
use glam::{Vec2, uvec2, vec2};
use sward::app::Command;
use sward::world::{Picture, World};

use super::User;
use crate::support::everything::write_art;
use crate::support::sandbox::Sandbox;
use crate::support::*;

fn height(user: &User, x: f32, z: f32) -> f32 {
    user.world().terrain.height_at(vec2(x, z))
}

fn hard_brush(user: &mut User) {
    user.enter("Radius", 8);
    user.enter("Hardness", 1);
}

#[test]
fn set_height_ramp_terrace_noise_erode_and_holes() {
    let mut user = User::alone_with(&World::new(hillside(uvec2(65, 65), 1.0)));
    let start = user.world();
    let picked = height(&user, 30.0, 40.0);
    hard_brush(&mut user);
    user.clicks(&["Set Height", "Pick"]);
    user.drag(&[[30.0, 40.0]]);
    user.enter("Strength", 1);
    user.drag(&[[30.0, 20.0]]);
    assert_near(height(&user, 32.0, 22.0), picked, 0.05);

    user.clicks(&["Undo", "Ramp"]);
    user.drag(&[[12.0, 15.0], [30.0, 50.0], [52.0, 15.0]]);
    assert_near(height(&user, 32.0, 19.0), (height(&user, 12.0, 15.0) + height(&user, 52.0, 15.0)) / 2.0, 0.15);
    assert_eq!(height(&user, 30.0, 50.0), start.terrain.height_at(vec2(30.0, 50.0)));
    for tool in ["Terrace", "Noise", "Erode"] {
        user.clicks(&["Undo", tool]);
        assert!(user.world().is_same(&start));
        user.drag(&[[30.0, 30.0]]);
        assert!(heights(&user.world()) != heights(&start), "{tool}");
    }
    user.click("Hole");
    user.drag(&[[30.0, 30.0]]);
    assert!(user.world().hides(GRASS, vec2(31.0, 31.0)));
    user.click("Fill Hole");
    user.drag(&[[30.0, 30.0]]);
    assert!(!user.world().hides(GRASS, vec2(31.0, 31.0)));
}

#[test]
fn a_stamp_takes_its_shape_from_a_picture_and_turns() {
    let sandbox = Sandbox::new();
    let east_half = Picture::from_fn(uvec2(16, 16), |at| if at.x < 8 { [0, 0, 0, 255] } else { [255; 4] });
    let file = sandbox.write_picture("half.png", &east_half);
    let mut user = User::editing(&sandbox, &World::new(flat(65)));
    hard_brush(&mut user);
    user.clicks(&["Stamp", "Picture"]);
    user.enter("Path", file.display());
    user.enter("Strength", 5);
    user.enter("Turn", 90);
    user.drag(&[[10.0, 10.0], [32.0, 32.0]]);
    assert_eq!([height(&user, 32.0, 28.0), height(&user, 32.0, 36.0), height(&user, 10.0, 6.0)], [5.0, 0.0, 0.0]);
}

#[test]
fn generate_erode_and_resize_are_one_step_each() {
    let mut user = User::alone_with(&World::new(flat(65)));
    user.clicks(&["Generate…", "Landform", "Mountains", "Another"]);
    user.enter("Relief", 40);
    user.click("Generate");
    let generated = user.world();
    assert!((15.0..60.0).contains(&generated.terrain.range().span()));
    user.click("Erode…");
    user.press(Key::Enter);
    assert!(heights(&user.world()) != heights(&generated));
    user.click("Undo");
    for (change, field, value) in [
        ("Resample", "Size X", 129),
        ("Crop or Extend", "West", -9),
        ("Stretch", "Spacing", 3),
        ("Rescale Heights", "Heights to", 500),
    ] {
        user.clicks(&["Resize…", change]);
        user.enter(field, value);
        user.click("Apply");
    }
    let terrain = user.world().terrain.clone();
    assert_eq!((terrain.samples(), terrain.spacing_m(), terrain.range().max.round()), (uvec2(120, 65), 3.0, 500.0));
    user.clicks(&["Undo"; 4]);
    assert!(user.world().is_same(&generated));
}

#[test]
fn ground_layers_are_added_painted_filled_reordered_and_deleted() {
    let sandbox = Sandbox::new();
    write_art(&sandbox);
    let mut user = User::editing(&sandbox, &World::new(hillside(uvec2(65, 65), 1.0)));
    user.clicks(&["Ground", "New", "Sand", "New"]);
    user.enter("Texture", sandbox.text_path("red.png"));
    user.click("OK");
    let cover = |user: &User, x: u32, z: u32| user.world().ground[1].cover.get(uvec2(x, z));
    hard_brush(&mut user);
    user.enter("Strength", 1);
    user.drag(&[[20.0, 20.0], [40.0, 20.0]]);
    user.drag_with(Modifiers::COMMAND, &[[40.0, 20.0]]);
    assert_eq!([cover(&user, 20, 20), cover(&user, 40, 20), cover(&user, 20, 40)], [1.0, 0.0, 0.0]);

    user.enter("Tiling X", 9);
    user.clicks(&["Where It Goes", "Altitude"]);
    user.enter("Altitude from", 18);
    user.click("Fill by Rules");
    assert_eq!([cover(&user, 20, 20), cover(&user, 40, 60)], [1.0, 1.0], "a live fill keeps the hand paint");
    user.clicks(&["Live", "Fill by Rules"]);
    assert_eq!([cover(&user, 20, 20), cover(&user, 40, 60), user.world().ground[1].settings.tiling.x], [0.0, 1.0, 9.0]);
    let names = |user: &User| user.world().ground.iter().map(|layer| layer.name().to_owned()).collect::<Vec<_>>();
    user.click("Move Down");
    assert_eq!(names(&user), ["red", "Sand"]);
    user.click("Delete Ground Layer");
    assert_eq!(names(&user), ["Sand"]);
}

#[test]
fn walking_the_top_down_view_the_minimap_viewpoints_and_a_screenshot() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &World::new(hillside(uvec2(129, 129), 1.0)));
    let eye = |user: &User| user.editor().camera().eye;
    let overview = user.editor().camera();
    user.clicks(&["Camera", "Save This View"]);
    user.command(Command::Walk);
    let start = eye(&user);
    user.harness.key_down(Key::W);
    user.harness.run_steps(61);
    user.harness.key_up(Key::W);
    assert_near(start.z - eye(&user).z, 3.0, 0.2);
    assert_near(eye(&user).y - height(&user, eye(&user).x, eye(&user).z), 1.7, 0.001);

    user.command(Command::TopDown);
    user.command(Command::FrameAll);
    let [low, high] = [[10.0, 10.0], [10.0, 120.0]].map(|xz| user.over(xz));
    assert!((low.x - high.x).abs() < 0.01 && low.y < high.y);
    user.command(Command::Minimap);
    let corner = user.control("Map").unwrap().rect().lerp_inside([0.25, 0.75]);
    user.drag_on_screen(PointerButton::Primary, Modifiers::NONE, &[corner]);
    assert!(vec2(eye(&user).x, eye(&user).z).distance(Vec2::new(32.0, 96.0)) < 2.0);
    user.enter("Field of View", 100);
    user.click("Go to View");
    assert_near(user.editor().camera().fov, overview.fov, 1e-5);
    assert!(eye(&user).abs_diff_eq(overview.eye, 0.01) && user.editor().camera().orthographic_at_m.is_none());

    let mut shoot = |name: &str, clicks: &[&str]| {
        user.clicks(clicks);
        user.command(Command::Screenshot);
        user.enter("Size X", 300);
        user.enter("Size Y", 120);
        user.click("Save…");
        user.enter("Path", sandbox.text_path(name));
        sward::import::read_picture(&sandbox.path(name)).unwrap()
    };
    let shots = [
        shoot("a.png", &[]),
        shoot("b.png", &["Contours"]),
        shoot("c.png", &["Grid"]),
        shoot("d.png", &["Colour By", "Slope"]),
    ];
    assert!(shots[0].size() == uvec2(300, 120) && shots.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn snow_and_newly_ticked_rules_start_soft_and_ragged() {
    let mut user = User::alone_with(&World::new(hillside(uvec2(65, 65), 1.0)));
    let rules = |user: &User, index: usize| user.world().ground[index].settings.rules.clone();
    user.clicks(&["Ground", "New", "Rock", "New", "Snow", "New", "Dirt", "Where It Goes"]);
    assert_eq!(rules(&user, 0), Default::default(), "the base goes anywhere");
    let snow = user.world().ground[1].cover.clone();
    assert!(snow.get(uvec2(2, 2)) == 0.0 && snow.get(uvec2(64, 64)) > 0.9 && rules(&user, 1).raggedness > 0.0);

    assert!(user.control("Raggedness").is_none());
    user.clicks(&["Slope", "Altitude"]);
    let ticked = rules(&user, 2);
    assert!(ticked.slope_softness > 0.0 && ticked.altitude_softness > 0.0 && ticked.raggedness > 0.0);
    user.enter("Raggedness", 0.25);
    assert_eq!(rules(&user, 2).raggedness, 0.25);
}
