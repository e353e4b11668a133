//! Live vegetation layers, in the editor.

use glam::{Vec2, uvec2, vec2};
use sward::app::Command;
use sward::edit::{AreaEdit, AtlasCellChoice, Edit};
use sward::world::{Area, AreaSettings, Crop, CropRows, PlantPosition, Terrain, World};

use super::User;
use crate::support::*;

fn live_meadow() -> World {
    with_settings(&meadow(flat(65)), "Grass", |settings| settings.live = true)
}

fn count_near(user: &User, centre: [f32; 2]) -> usize {
    places(&user.world(), "Grass").iter().filter(|xz| xz.distance(centre.into()) < 2.0).count()
}

#[test]
fn a_clearing_survives_a_new_fill_until_it_is_reset() {
    let mut user = User::alone_with(&live_meadow());
    user.click("Filled");
    user.enter("Fill Density", 1);
    user.clicks(&["Filled", "Filled", "Erase"]);
    assert_eq!(user.world().layers[0].settings.fill.map(|fill| fill.density), Some(1.0));
    user.drag(&[[20.0, 30.0], [45.0, 30.0]]);
    user.enter("Fill Density", 3);
    assert_eq!([count_near(&user, [22.0, 30.0]), count_near(&user, [43.0, 30.0])], [0, 0]);
    assert!(count_near(&user, [30.0, 50.0]) > 30);
    assert!(user.sees(&format!("{} plants", sward::wording::grouped(places(&user.world(), "Grass").len() as u64))));

    user.click("Reset");
    user.drag(&[[20.0, 30.0], [25.0, 30.0]]);
    assert!(count_near(&user, [22.0, 30.0]) > 30 && count_near(&user, [43.0, 30.0]) == 0);
    user.click("Remove All Hand Work");
    assert!(count_near(&user, [43.0, 30.0]) > 30);

    let grown = places(&user.world(), "Grass");
    user.click("Live");
    assert!(user.world().layers[0].plants.count() == grown.len() as u64 && places(&user.world(), "Grass") == grown);
    user.command(Command::Undo);
    assert_eq!(user.world().layers[0].plants.count(), 0);
}

#[test]
fn typing_a_value_of_a_grown_plant_pins_it() {
    let world = with_settings(&apply(&live_meadow(), [fill(GRASS, 0.004)]), "Grass", |settings| {
        settings.width = 3.0;
        settings.height = 3.0;
    });
    let middle = |xz: &Vec2| xz.distance(vec2(32.0, 32.0)) as u32;
    let chosen = places(&world, "Grass").into_iter().min_by_key(middle).unwrap();
    let mut user = User::alone_with(&world);
    user.click("Select");
    user.drag(&[chosen.into()]);
    assert!(user.sees("Grass, not pinned"));
    user.enter("Plant Scale", 2.5);
    user.enter("Plant Yaw", 33.3);
    user.enter("Position X", 40);
    assert!(user.sees("Grass, pinned"));

    let after = user.world();
    let moved = PlantPosition::nearest(chosen.with_x(40.0).as_dvec2());
    let (exact, _) = after.exact_plant(&after.layers[0], moved).unwrap();
    assert_near(exact.scale_factor(), 2.5, 1e-4);
    assert_near(exact.yaw_degrees(), 33.3, 1e-3);
    assert_eq!(places(&after, "Grass").len(), places(&world, "Grass").len());
}

#[test]
fn an_area_is_given_a_crop_in_rows() {
    let points = vec![vec2(20.0, 20.0), vec2(44.0, 20.0), vec2(44.0, 40.0), vec2(20.0, 40.0)];
    let field = Area::new(AreaSettings { name: "Field".into(), points, ..AreaSettings::default() });
    let mut user = User::alone_with(&apply(&live_meadow(), [AreaEdit::Add(field).into()]));
    user.clicks(&["Scene", "Area"]);
    user.drag(&[[32.0, 30.0]]);
    user.clicks(&["Grow", "Grass", "In Rows"]);
    user.enter("Row Step", 1);
    let rows = Some(CropRows { step: 1.0, from: Some(vec2(20.0, 20.0)), ..CropRows::default() });
    assert!(
        matches!(user.world().areas[0].settings.grow, Some(Crop { layer: Some(GRASS), rows: found, .. }) if found == rows)
    );
    assert_eq!(places(&user.world(), "Grass").len(), 24 * 10);
}

#[test]
fn shelter_is_ticked_and_a_circle_is_explained() {
    let terrain = Terrain::flat(uvec2(33, 33), 1.0).unwrap();
    let world = with_settings(&apply(&meadow(terrain), [add_layer("Oak")]), "Oak", |settings| {
        settings.live = true;
        settings.rules.shelter.layers = vec![GRASS];
    });
    let oak = Edit::Place { layer: SECOND_LAYER, at: vec2(9.0, 9.0), atlas_cell: AtlasCellChoice::Random };
    let mut user = User::alone_with(&apply(&world, [oak]));
    user.clicks(&["Rules", "Shelter under Oak"]);
    assert_eq!(user.world().layers[0].settings.rules.shelter.layers, [SECOND_LAYER]);
    user.click("Live");
    assert!(user.was_told("in a circle") && !user.world().layers[0].settings.live);
}
