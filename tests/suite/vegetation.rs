//! Scatter, rules, variation, the plant brushes, selections and biomes.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec2, Vec3, uvec2, vec2};
use proptest::prelude::*;
use sward::edit::{Action, BiomeKit, CellChoice, Edit, Planting, Selection, Transform, Which};
use sward::world::random::{mix, unit};
use sward::world::{Clumps, KeepAway, Picture, Terrain, World};

use crate::support::*;

fn nearest(map: Vec2, others: &[Vec2]) -> f32 {
    others.iter().map(|other| other.distance(map)).filter(|&distance| distance > 0.0).fold(f32::MAX, f32::min)
}

fn count_in(world: &World, layer: &str, inside: impl Fn(Vec2) -> bool) -> f32 {
    places(world, layer).into_iter().filter(|&map| inside(map)).count() as f32
}

/// Flat at 0 m up to x = 40, a 45° bank, and flat at 40 m from x = 80.
fn bank() -> Terrain {
    Terrain::from_fn(uvec2(129, 65), 1.0, |at| (at.x as f32 - 40.0).clamp(0.0, 40.0)).unwrap()
}

#[test]
fn painting_gives_the_density_and_never_piles_up() {
    for (density, radius) in [(0.0005, 900.0), (0.03, 150.0), (3.0, 20.0), (90.0, 4.0)] {
        let dab = |density: f32| stroke(paint("Grass", density), radius, &[[1000.0, 1000.0]]);
        let once = apply(&meadow(Terrain::flat(uvec2(257, 257), 8.0).unwrap()), [dab(density)]);
        let want = density * PI * radius * radius;
        assert_near(once.plant_count() as f32, want, want * 0.03);
        assert!(apply(&once, [dab(density), dab(density * 0.9)]).is_same(&once));
        assert_near(apply(&once, [dab(density * 2.5)]).plant_count() as f32, want * 2.5, want * 0.08);
    }
}

#[test]
fn topping_up_counts_plants_that_are_off_the_pattern() {
    let strays = (0..4000).map(|n| (vec2(unit(mix(n)), unit(mix(n) >> 16)) * 64.0, None)).collect::<Vec<_>>().into();
    let world =
        apply(&meadow(flat(65)), [Edit::AddPlants { layer: "Grass".into(), plants: strays }, fill("Grass", 2.0)]);
    assert_near(world.plant_count() as f32, 2.0 * 4096.0, 120);
    assert!(apply(&world, [fill("Grass", 2.0)]).plant_count() < world.plant_count() + 20);
}

#[test]
fn any_prefix_of_a_cell_is_an_even_sample_of_it() {
    let world = apply(
        &meadow(flat(64)),
        [stroke(paint("Grass", 2.0), 12.0, &[[15.0, 15.0]]), stroke(paint("Grass", 6.0), 12.0, &[[48.0, 48.0]])],
    );
    let places = places(&world, "Grass");
    let first_patch = places[..places.len() / 10].iter().filter(|map| map.x < 32.0).count();
    assert_near(first_patch as f32 / (places.len() / 10) as f32, 0.25, 0.02);
}

#[test]
fn soft_limits_fade_inward_and_reapplying_removes_no_more() {
    let world = with_settings(&meadow(bank()), "Grass", |settings| {
        (settings.rules.altitude, settings.rules.altitude_softness) =
            (Some(sward::world::Interval::at_least(10.0)), 20.0)
    });
    let world = apply(&world, [fill("Grass", 3.0)]);
    let density =
        |from: f32, to: f32| count_in(&world, "Grass", |map| (from..to).contains(&map.x)) / (to - from) / 64.0;
    assert_eq!(density(0.0, 50.0), 0.0);
    assert_near(density(50.0, 70.0), 1.5, 0.12);
    assert_near(density(70.0, 128.0), 3.0, 0.05);
    assert!(apply(&world, [Edit::Everywhere(Action::Reapply { layer: "Grass".into() })]).is_same(&world));
}

#[test]
fn keep_away_masks_and_clumps_limit_a_fill() {
    let world = apply(&meadow(flat(201)), [add_layer("Trees"), fill("Trees", 0.002)]);
    let trees = world.layer_named("Trees").unwrap().id;
    let apart = apply(
        &with_settings(&world, "Grass", |settings| {
            settings.rules.keep_away = vec![KeepAway { layer: trees, distance: 6.0 }]
        }),
        [fill("Grass", 0.3)],
    );
    let trunks = places(&apart, "Trees");
    assert!(
        (6.0..6.1).contains(&places(&apart, "Grass").iter().map(|&map| nearest(map, &trunks)).fold(f32::MAX, f32::min))
    );
    assert!(apply(&apart, [Edit::DeleteLayer { layer: "Trees".into() }]).layers[0].settings.rules.keep_away.is_empty());

    let north_is_white = Picture::from_fn(uvec2(8, 100), |at| if at.y < 50 { [255; 4] } else { [0, 0, 0, 255] });
    let masked = apply(
        &world,
        [Edit::SetMask { layer: "Grass".into(), mask: Some(Arc::new(north_is_white)) }, fill("Grass", 0.5)],
    );
    assert_near(count_in(&masked, "Grass", |map| map.y < 101.0), 10_000, 150);
    assert_eq!(count_in(&masked, "Grass", |map| map.y >= 101.0), 0.0);

    for cover in [0.2, 0.5, 0.8] {
        let clumped = apply(
            &with_settings(&world, "Grass", |settings| settings.rules.clumps = Some(Clumps { size: 8.0, cover })),
            [fill("Grass", 0.5)],
        );
        assert_near(places(&clumped, "Grass").len() as f32 / 20_000.0, cover, 0.08);
    }
}

#[test]
fn a_fill_that_its_rules_keep_small_is_not_refused() {
    let world = with_settings(&meadow(flat(1601)), "Grass", |settings| settings.rules.spacing = 20.0);
    assert!((3000..5500).contains(&apply(&world, [fill("Grass", 200.0)]).plant_count()));
}

#[test]
fn variation_stays_within_its_ranges() {
    let world = with_settings(&meadow(bank()), "Grass", |settings| {
        let variation = &mut settings.variation;
        (variation.scale, variation.yaw, variation.sink, variation.lean) = ([0.5, 2.0], [0.0, 90.0], 0.25, 1.0);
        variation.cell_weights = vec![3.0, 0.0, 1.0, 0.0];
    });
    let world = apply(&world, [fill("Grass", 1.0)]);
    for (map, plant) in plants(&world, "Grass") {
        assert!(
            (0.5..=2.0).contains(&plant.scale_factor()) && plant.yaw_radians() <= PI / 2.0 && plant.offset_m() == -0.25
        );
        assert!((plant.rotation() * Vec3::Y).angle_between(world.terrain.surface(map).normal()) < 0.02);
    }
    let cells = world.layers[0].plants_per_cell();
    assert_eq!((cells[1], cells[3]), (0, 0));
    assert_near(cells[0] as f32 / cells[2] as f32, 3.0, 0.25);
}

#[test]
fn brushes_thin_resize_and_repaint_once_a_stroke() {
    let (world, layer, path) = (
        apply(&meadow(flat(129)), [fill("Grass", 2.0)]),
        || "Grass".to_owned(),
        [[20.0, 64.0], [110.0, 64.0], [20.0, 64.0]],
    );
    let is_inside = |map: Vec2| (20.0..110.0).contains(&map.x) && (map.y - 64.0).abs() < 9.5;
    let thin = || stroke(Action::Thin { layer: layer(), strength: 0.5 }, 10.0, &path);
    assert_near(
        count_in(&apply(&world, [thin()]), "Grass", is_inside) / count_in(&world, "Grass", is_inside),
        0.5,
        0.03,
    );
    assert_near(
        count_in(&apply(&world, [thin(), thin()]), "Grass", is_inside) / count_in(&world, "Grass", is_inside),
        0.25,
        0.03,
    );

    let actions = [
        Action::Resize { layer: layer(), factor: 2.0 },
        Action::SetCell { layer: layer(), cell: CellChoice::Index(3) },
    ];
    let changed = apply(&world, actions.map(|action| stroke(action, 10.0, &path)));
    for ((map, before), (_, after)) in plants(&world, "Grass").into_iter().zip(plants(&changed, "Grass")) {
        assert!(!is_inside(map) || (after.scale, after.atlas_cell()) == (before.scale + 32, 3));
        assert!((map.y - 64.0).abs() <= 10.0 || after == before);
    }
}

#[test]
fn erasing_all_layers_spares_the_hidden() {
    let world = apply(&meadow(flat(33)), [add_layer("Hidden"), fill("Grass", 1.0), fill("Hidden", 1.0)]);
    let world = apply(
        &with_settings(&world, "Hidden", |settings| settings.visible = false),
        [Edit::Everywhere(Action::Erase { layer: None, all: true })],
    );
    assert!(places(&world, "Grass").is_empty() && places(&world, "Hidden").len() > 1000);
}

#[test]
fn a_selection_turns_about_its_middle_and_cannot_leave_the_terrain() {
    let place = |x: f32| Edit::Place { layer: "Grass".into(), at: vec2(x, 60.0), cell: CellChoice::Index(1) };
    let world = apply(&meadow(flat(129)), [place(50.0), place(70.0), place(100.0)]);
    let selection = || {
        Selection::of_plants(vec![(
            "Grass".into(),
            Which::Area(vec![vec2(40.0, 50.0), vec2(80.0, 50.0), vec2(80.0, 70.0), vec2(40.0, 70.0)]),
        )])
    };
    let transform = Transform { rotate: 90.0, scale: 2.0, shift: vec2(1.0, 0.0), ..Transform::default() };
    let moved = apply(&world, [Edit::Transform { selection: selection(), transform }]);
    let (east, north) =
        (plants(&world, "Grass").into_iter().find(|plant| plant.0.x == 70.0).unwrap(), plants(&moved, "Grass")[0]);
    assert_eq!(
        (north.0, north.1.yaw, north.1.scale),
        (vec2(61.0, 40.0), east.1.yaw.wrapping_add(64), east.1.scale + 32)
    );
    assert_eq!(
        apply(
            &world,
            [Edit::Transform { selection: selection(), transform: Transform { duplicate: true, ..transform } }]
        )
        .plant_count(),
        5
    );
    assert_eq!(places(&apply(&world, [Edit::Delete { selection: selection() }]), "Grass"), [vec2(100.0, 60.0)]);
    let away = Transform { shift: vec2(-55.0, 0.0), ..Transform::default() };
    assert_mentions(
        &refusal(&world, Edit::Transform { selection: selection(), transform: away }),
        &["off the terrain"],
    );
}

#[test]
fn a_biome_carries_its_layers_and_rules_to_another_world() {
    let source = apply(&meadow(flat(9)), [add_layer("Unused"), add_layer("Trees")]);
    let trees = source.layer_named("Trees").unwrap().id;
    let source = with_settings(&source, "Grass", |settings| {
        settings.rules.keep_away = vec![KeepAway { layer: trees, distance: 3.0 }]
    });
    let source = apply(
        &source,
        [Edit::SetBiome { name: "Wood".into(), members: vec![("Grass".into(), 0.5), ("Trees".into(), 0.01)] }],
    );

    let edits = [
        Edit::AddBiomeKit(BiomeKit::of(&source, "Wood").unwrap()),
        Edit::Everywhere(Action::Paint(Planting::of_biome("Wood", 1.0))),
    ];
    let world = apply(&World::new(flat(101)), edits);
    let trunks = places(&world, "Trees");
    assert_eq!(world.layers.len(), 2);
    assert_near(trunks.len() as f32, 100, 8);
    assert!(
        places(&world, "Grass").len() > 3000 && places(&world, "Grass").iter().all(|&map| nearest(map, &trunks) >= 3.0)
    );
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn spacing_is_exact_across_borders_and_strokes(spacing in 0.3..9_f32, crowding in 0.2..3_f32, x in 120.0..136_f32, z in 120.0..136_f32) {
        let world = with_settings(&meadow(flat(257)), "Grass", |settings| settings.rules.spacing = spacing);
        let dabs = [(0.3, [x, z]), (1.0, [z, x])].map(|(share, at)| stroke(paint("Grass", share * crowding / spacing.powi(2)), spacing * 12.0, &[at, [128.0, 128.0 + spacing]]));
        let places = places(&apply(&world, dabs), "Grass");
        prop_assert!(places.len() > 60);
        prop_assert!(places.iter().all(|&map| nearest(map, &places) >= spacing - 1e-4));
    }
}
