//! Live vegetation layers: what grows, and what becomes of hand work.

mod areas;
mod hand_work;
mod rules;

use std::collections::BTreeSet;

use glam::{Vec2, uvec2, vec2};
use proptest::prelude::*;
use sward::edit::*;
use sward::progress::Progress;
use sward::world::*;

use crate::support::*;

/// A [`meadow`] whose grass is live.
fn live_meadow(terrain: Terrain) -> World {
    with_settings(&meadow(terrain), "Grass", |settings| settings.live = true)
}

/// Adds a live layer, which is the [`SECOND_LAYER`].
fn with_oaks(world: &World) -> World {
    with_settings(&apply(world, [add_layer("Oak")]), "Oak", |settings| {
        settings.live = true;
        settings.width = 8.0;
    })
}

fn spots(world: &World, layer: &str) -> BTreeSet<[u32; 2]> {
    places(world, layer).into_iter().map(|xz| PlantPosition::nearest(xz.as_dvec2()).0.into()).collect()
}

fn within(world: &World, layer: &str, centre: Vec2, radius_m: f32) -> Vec<(Vec2, PlantAttributes)> {
    plants(world, layer).into_iter().filter(|(xz, _)| xz.distance(centre) < radius_m).collect()
}

fn least_distance(one: &[Vec2], other: &[Vec2]) -> f32 {
    let distances = one.iter().flat_map(|a| other.iter().map(|b| a.distance(*b)));
    distances.filter(|&distance| distance > 0.0).fold(f32::MAX, f32::min)
}

#[test]
fn every_density_is_met_and_holds_all_the_plants_of_a_lower_one() {
    for (side, spacing_m, densities) in
        [(129, 64.0, [0.00003, 0.0002, 0.0006]), (257, 1.0, [0.05, 0.2, 0.6]), (17, 1.0, [9.0, 60.0, 250.0])]
    {
        let bare = live_meadow(Terrain::flat(uvec2(side, side), spacing_m).unwrap());
        let mut lower = BTreeSet::new();
        for density in densities {
            let found = spots(&apply(&bare, [fill(GRASS, density)]), "Grass");
            assert_near(found.len() as f32 / (density * bare.terrain.extent_m().element_product()), 1.0, 0.02);
            assert!(lower.is_subset(&found), "at {density}");
            lower = found;
        }
    }
}

#[test]
fn spacing_holds_and_the_density_is_met_until_there_is_no_room() {
    let bare = with_settings(&live_meadow(flat(257)), "Grass", |settings| settings.rules.spacing = 4.0);
    for (asked, expected) in [(0.1, 0.1), (0.2, 0.2), (0.3, 0.3), (0.4, 0.4), (0.45, 0.45), (9.0, 0.52)] {
        let found = places(&apply(&bare, [fill(GRASS, asked / 16.0)]), "Grass");
        assert!(least_distance(&found, &found) >= 4.0);
        assert_near(found.len() as f32 * 16.0 / (256.0 * 256.0) / expected, 1.0, 0.08);
    }
}

#[test]
fn a_billion_plants_cost_nothing_until_they_are_asked_for() {
    let bare = live_meadow(Terrain::flat(uvec2(129, 129), 128.0).unwrap());
    let world = apply(&bare, [fill(GRASS, 4.0)]);
    assert!(world.bytes_apart_from(&bare) < 10_000);
    let count = world.count_plants(&world.layers[0], 50_000, &Progress::default()).unwrap();
    assert_eq!(count.to_string(), "~1,100,000,000");
    let near = world.plants_in(&world.layers[0], MapRect::at_point(vec2(9000.0, 16_000.0)).grown(16.0));
    assert_near(near.len() as f32, 4096.0, 60.0);

    let settings = Box::new(LayerSettings { live: false, ..LayerSettings::clone(&world.layers[0].settings) });
    assert_mentions(&refusal(&world, Edit::SetLayer { layer: GRASS, settings }), &["million plants"]);
    assert_mentions(&world.with_plants_grown(&Progress::default()).unwrap_err().to_string(), &["million plants"]);
}

#[test]
fn cropping_and_extending_leave_the_plants_in_place() {
    let world = with_settings(&live_meadow(flat(129)), "Grass", |settings| {
        settings.rules.spacing = 0.7;
        settings.variation.tilt = 9.0;
    });
    let erase = stroke(BrushAction::Erase(EraseTarget::Layer(GRASS)), 9.0, &[[70.0, 70.0]]);
    let unwanted = Selection::of_plants(vec![(GRASS, PlantFilter::Near(vec![vec2(100.0, 40.0)]))]);
    let world = apply(&world, [fill(GRASS, 0.9), erase, Edit::Delete { selection: unwanted }]);
    let moved = apply(&world, [TerrainEdit::MoveEdges([-37, 90, 0, 0]).into()]);
    let in_old_place = |world: &World, shift: Vec2| -> BTreeSet<_> {
        let all = plants(world, "Grass").into_iter().map(|(xz, attributes)| (xz - shift, attributes));
        all.filter(|(xz, _)| xz.x >= 37.0 && xz.y >= 0.0).map(|plant| format!("{plant:?}")).collect()
    };
    assert!(in_old_place(&moved, vec2(-37.0, 90.0)) == in_old_place(&world, Vec2::ZERO));
    assert!(places(&moved, "Grass").iter().any(|xz| xz.y < 80.0), "the new ground grows too");
}

#[test]
fn a_frozen_layer_keeps_its_plants_and_follows_the_rules_again_once_it_is_live() {
    let gentle = with_settings(&live_meadow(flat(129)), "Grass", |settings| {
        settings.rules.slope = Some(Interval::at_most(20.0));
    });
    let hero = Edit::Place { layer: GRASS, at: vec2(50.0, 40.0), atlas_cell: AtlasCellChoice::Random };
    let live = apply(&gentle, [fill(GRASS, 1.0), hero]);
    let frozen = with_settings(&live, "Grass", |settings| settings.live = false);
    let sorted =
        |world: &World| plants(world, "Grass").iter().map(|plant| format!("{plant:?}")).collect::<BTreeSet<_>>();
    assert!(sorted(&frozen) == sorted(&live));
    assert_eq!((frozen.layers[0].pinned.count(), frozen.layers[0].settings.fill), (1, None));

    let hill = Edit::Stroke {
        action: sculpt(SculptTool::Raise, 20.0),
        brush: Brush::round(16.0, 0.0),
        path: vec![PathPoint::at(vec2(40.0, 40.0))],
    };
    let hilly = apply(&frozen, [hill.clone()]);
    assert!(spots(&hilly, "Grass") == spots(&live, "Grass"));
    let thawed = with_settings(&hilly, "Grass", |settings| settings.live = true);
    assert!(spots(&thawed, "Grass") == spots(&apply(&live, [hill]), "Grass"));
    assert!(spots(&apply(&thawed, [fill(GRASS, 1.0)]), "Grass") == spots(&thawed, "Grass"), "a fill piled up");
}

#[test]
fn an_old_layer_that_is_made_live_is_topped_up_and_not_planted_twice() {
    let old = apply(&meadow(flat(129)), [stroke(paint(GRASS, 1.0), 30.0, &[[64.0, 64.0]])]);
    let live = with_settings(&old, "Grass", |settings| settings.live = true);
    assert!(spots(&live, "Grass") == spots(&old, "Grass"));
    for density in [1.0, 3.0] {
        let filled = apply(&live, [fill(GRASS, density)]);
        assert!(spots(&old, "Grass").is_subset(&spots(&filled, "Grass")));
        let inside = within(&filled, "Grass", vec2(64.0, 64.0), 20.0).len() as f32;
        assert_near(inside / (400.0 * std::f32::consts::PI * density), 1.0, 0.08);
    }
}

/// Two layers with every kind of rule and hand work that looks beyond a plant's own place.
fn tangled_world() -> World {
    let old = apply(&meadow(hillside(uvec2(100, 100), 2.0)), [stroke(paint(GRASS, 0.3), 25.0, &[[60.0, 60.0]])]);
    let world = with_oaks(&with_settings(&old, "Grass", |settings| settings.live = true));
    let world = with_settings(&world, "Oak", |settings| {
        settings.rules.spacing = 6.0;
        settings.variation.edge = Some(StandEdge::default());
    });
    let world = with_settings(&world, "Grass", |settings| {
        settings.rules.spacing = 0.6;
        settings.rules.slope = Some(Interval::at_most(9.0));
        settings.rules.slope_softness = 3.0;
        settings.rules.keep_away = vec![KeepAway { layer: SECOND_LAYER, distance: 1.5 }];
        settings.rules.shelter = Shelter { layers: vec![SECOND_LAYER], open: 0.3 };
    });
    let soft = |action: BrushAction, radius_m: f32, z: f32| Edit::Stroke {
        action,
        brush: Brush::round(radius_m, 0.6),
        path: [vec2(10.0, z), vec2(190.0, 200.0 - z)].map(PathPoint::at).into(),
    };
    let rows = Some(CropRows { angle: 33.0, ..CropRows::default() });
    let field = areas::field("Field", Crop { layer: Some(GRASS), rows, ..Crop::default() });
    let edits = [
        fill(SECOND_LAYER, 0.012),
        fill(GRASS, 0.5),
        AreaEdit::Add(Area::new(field)).into(),
        soft(BrushAction::Paint(Planting::of_layer(GRASS, 1.2, AtlasCellChoice::Index(2))), 30.0, 20.0),
        soft(BrushAction::Resize { layer: GRASS, factor: 2.0 }, 25.0, 50.0),
        soft(BrushAction::Erase(EraseTarget::VisibleLayers), 20.0, 150.0),
        soft(paint(GRASS, 0.8), 12.0, 30.0),
        soft(BrushAction::Thin { layer: GRASS, strength: 0.5 }, 9.0, 90.0),
        soft(BrushAction::ResetPlants { layer: GRASS }, 15.0, 170.0),
        Edit::Place { layer: SECOND_LAYER, at: vec2(64.1, 63.0), atlas_cell: AtlasCellChoice::Random },
    ];
    apply(&world, edits)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_box_at_any_share_grows_its_part_of_the_whole(
        layer in 0..2_usize,
        corner in prop::array::uniform2(0..200_000_u32),
        side_bits in prop::array::uniform2(10..18_u32),
        halvings in 0..7_i32,
    ) {
        static WHOLE: std::sync::LazyLock<(World, Vec<Vec<StandingPlant>>)> = std::sync::LazyLock::new(|| {
            let world = tangled_world();
            let all = world.layers.iter().map(|layer| world.standing_plants(layer, world.plant_area(), 1.0)).collect();
            (world, all)
        });
        let (world, all) = &*WHOLE;
        let area = GridRect::from_corner(corner.into(), side_bits.map(|bits| 1 << bits).into());
        let share = 0.5_f32.powi(halvings);
        let described = |plants: Vec<StandingPlant>| plants.iter().map(|plant| format!("{plant:?}")).collect::<BTreeSet<_>>();
        let part = all[layer].iter().copied().filter(|plant| area.contains(plant.position.0) && plant.rank < share);
        prop_assert_eq!(described(world.standing_plants(&world.layers[layer], area, share)), described(part.collect()));
    }
}

#[test]
fn a_small_stroke_outdates_only_the_plants_near_it() {
    let before = live_meadow(flat(257));
    let after = apply(&before, [stroke(sculpt(SculptTool::Raise, 1.0), 8.0, &[[100.0, 100.0]])]);
    let changed = &after.plant_changes(&before)[&after.layers[0].id];
    let is_outdated = |x: f32| changed.overlaps(MapRect::at_point(vec2(x, 100.0)));
    assert_eq!([75.0, 100.0, 125.0].map(is_outdated), [false, true, false]);
}

#[test]
fn what_grows_is_held_to_the_byte() {
    let world = grown(&tangled_world());
    let cells = world.layers.iter().flat_map(|layer| layer.plants.cells().tiles());
    let digest = ContentHash::of(cells.map(|(_, cell)| bytemuck::cast_slice(cell.as_slice())));
    assert_eq!(
        (world.plant_count(), digest.0),
        (7244, 16_468_365_918_110_874_818),
        "this changes saved projects, and so needs a new format"
    );
}
