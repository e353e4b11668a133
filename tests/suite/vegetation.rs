//! Scatter, rules, variation, the plant brushes, selections and biomes.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, uvec2, vec2};
use proptest::prelude::*;
use serde_json::json;
use sward::edit::*;
use sward::progress::Progress;
use sward::world::limits::MAX_PLANTS;
use sward::world::random::{hash_at, mix, unit};
use sward::world::{BiomeId, Clumps, KeepAway, Picture, Plant, PlantAttributes, PlantPosition, Terrain, World};

use crate::support::sandbox::Sandbox;
use crate::support::*;

fn nearest(xz: Vec2, others: &[Vec2]) -> f32 {
    others.iter().map(|other| other.distance(xz)).filter(|&distance| distance > 0.0).fold(f32::MAX, f32::min)
}

fn count_in(world: &World, layer: &str, inside: impl Fn(Vec2) -> bool) -> f32 {
    places(world, layer).into_iter().filter(|&xz| inside(xz)).count() as f32
}

/// Flat at 0 m up to x = 40, a 45° bank, and flat at 40 m from x = 80.
fn bank() -> Terrain {
    Terrain::from_fn(uvec2(129, 65), 1.0, |at| (at.x as f32 - 40.0).clamp(0.0, 40.0)).unwrap()
}

#[test]
fn painting_gives_the_density_and_never_piles_up() {
    for (density, radius) in [(0.0005, 900.0), (0.03, 150.0), (3.0, 20.0), (90.0, 4.0)] {
        let dab = |density: f32| stroke(paint(GRASS, density), radius, &[[1000.0, 1000.0]]);
        let once = apply(&meadow(Terrain::flat(uvec2(257, 257), 8.0).unwrap()), [dab(density)]);
        let want = density * PI * radius * radius;
        assert_near(once.plant_count() as f32, want, want * 0.03);
        assert!(apply(&once, [dab(density), dab(density * 0.9)]).is_same(&once));
        assert_near(apply(&once, [dab(density * 2.5)]).plant_count() as f32, want * 2.5, want * 0.08);
    }
}

#[test]
fn topping_up_counts_plants_that_are_off_the_pattern() {
    let world = apply(&meadow(flat(65)), [random_plants(4000, 64.0), fill(GRASS, 2.0)]);
    assert_near(world.plant_count() as f32, 2.0 * 4096.0, 120);
    assert!(apply(&world, [fill(GRASS, 2.0)]).plant_count() < world.plant_count() + 20);
}

fn random_plants(count: u64, side_m: f32) -> Edit {
    let plants: Vec<_> = (0..count).map(|n| (vec2(unit(mix(n)), unit(mix(n) >> 16)) * side_m, None)).collect();
    Edit::AddPlants { layer: GRASS, plants: plants.into() }
}

#[track_caller]
fn assert_growth(before: &World, after: &World, want: f32, within: f32) {
    assert_near(after.plant_count() as f32 / before.plant_count() as f32, want, within);
}

#[test]
fn plants_from_another_band_of_density_count_in_full() {
    let bare = meadow(flat(161));
    let dense = apply(&bare, [fill(GRASS, 4.1)]);
    assert!(apply(&dense, [fill(GRASS, 4.0)]).is_same(&dense));
    let sparse = apply(&bare, [fill(GRASS, 2.0)]);
    let topped_up = apply(&sparse, [fill(GRASS, 5.0)]);
    assert_growth(&sparse, &topped_up, 2.5, 0.02);
    assert!(apply(&topped_up, [5.0, 4.0, 3.0].map(|density| fill(GRASS, density))).is_same(&topped_up));
}

#[test]
fn extending_and_filling_plants_only_the_new_ground() {
    let grey = Arc::new(Picture::from_fn(uvec2(1, 1), |_| [60, 60, 60, 255]));
    let plain = meadow(flat(129));
    let masked = apply(&plain, [Edit::SetMask { layer: GRASS, mask: Some(grey) }]);
    let spaced = with_settings(&plain, "Grass", |settings| settings.rules.spacing = 0.45);
    for (bare, within) in [(plain, 0.01), (masked, 0.04), (spaced, 0.02)] {
        let first = apply(&bare, [fill(GRASS, 2.0)]);
        let round = [TerrainEdit::MoveEdges([4, 0, 0, 0]).into(), fill(GRASS, 2.0)];
        let last = (0..8).fold(first.clone(), |world, _| apply(&world, round.clone()));
        let old_ground = count_in(&last, "Grass", |xz| xz.x >= 32.0) / first.plant_count() as f32;
        assert_near(old_ground, 1.0, within);
        assert_growth(&first, &last, 1.25, 2.0 * within);
    }
}

#[test]
fn clumps_stay_where_they_are_when_the_edges_move() {
    let bare = with_settings(&meadow(flat(129)), "Grass", |settings| settings.rules.clumps = Some(Clumps::default()));
    let first = apply(&bare, [fill(GRASS, 2.0)]);
    let sandbox = Sandbox::new();
    sandbox.save("world.sward", &apply(&first, [TerrainEdit::MoveEdges([150, 70, 0, 30]).into()]));
    let filled = apply(&sandbox.open("world.sward"), [fill(GRASS, 2.0)]);
    let on_old_ground = count_in(&filled, "Grass", |xz| xz.x >= 150.0 && (70.0..198.0).contains(&xz.y));
    assert_near(on_old_ground / first.plant_count() as f32, 1.0, 0.02);
    assert_near(count_in(&filled, "Grass", |xz| xz.x < 150.0) / (2.0 * 150.0 * 228.0), 0.5, 0.1);
}

#[test]
fn strokes_and_fills_add_nothing_to_full_ground_that_is_off_the_pattern() {
    let shifted = apply(&meadow(flat(65)), [fill(GRASS, 2.0), TerrainEdit::MoveEdges([-3, -5, 0, 0]).into()]);
    let scribble = [[5.0, 5.0], [55.0, 20.0], [5.0, 21.0], [50.0, 50.0], [6.0, 6.0]];
    let strokes = [0.4, 2.0, 12.0].map(|radius| stroke(paint(GRASS, 2.0), radius, &scribble));
    assert_growth(&shifted, &apply(&shifted, strokes), 1.0, 0.002);

    let loaded = apply(&meadow(flat(129)), [random_plants(2 * 128 * 128, 128.0)]);
    assert_growth(&loaded, &apply(&loaded, [fill(GRASS, 2.0)]), 1.0, 0.01);

    let stretched = apply(&shifted, [TerrainEdit::SetSpacing(1.5).into()]);
    assert_growth(&stretched, &apply(&stretched, [fill(GRASS, 2.0)]), 2.25, 0.03);
}

#[test]
fn gaps_are_filled_however_crowded_the_ground_beside_them_is() {
    let erase = |radius: f32, path: &[[f32; 2]]| stroke(BrushAction::Erase(EraseTarget::Layer(GRASS)), radius, path);
    let crowded = apply(&meadow(flat(65)), [fill(GRASS, 12.0), erase(10.0, &[[30.0, 30.0]])]);
    let filled = apply(&crowded, [fill(GRASS, 3.0)]);
    let in_clearing = count_in(&filled, "Grass", |xz| xz.distance(vec2(30.0, 30.0)) < 10.0);
    assert_near(in_clearing, 3.0 * PI * 100.0, 60);
    assert_near((filled.plant_count() - crowded.plant_count()) as f32, in_clearing, 10);

    // Among plants that are off the pattern, a path two spacings wide gets most back, some of them at its sides.
    let shifted = apply(&meadow(flat(65)), [fill(GRASS, 4.0), TerrainEdit::MoveEdges([-1, 0, 0, 0]).into()]);
    let filled = apply(&shifted, [erase(0.6, &[[0.0, 30.0], [63.0, 30.0]]), fill(GRASS, 4.0)]);
    assert_growth(&shifted, &filled, 1.0, 0.005);
    assert!(count_in(&filled, "Grass", |xz| (xz.y - 30.0).abs() < 0.6) > 0.5 * 4.0 * 1.2 * 63.0);
}

#[test]
fn a_first_fill_is_the_pattern_of_the_first_release() {
    let digest = |world: &World| {
        let plants = world.layers[0].plants.all();
        plants.fold(0, |digest, (position, attributes)| hash_at(digest, position.0) ^ u64::from(attributes.yaw))
    };
    let soft = with_settings(&meadow(bank()), "Grass", |settings| settings.rules.clumps = Some(Clumps::default()));
    let spaced = with_settings(&soft, "Grass", |settings| settings.rules.spacing = 0.5);
    assert_eq!(
        [soft, spaced].map(|world| digest(&apply(&world, [fill(GRASS, 1.7)]))),
        [14_449_669_847_658_503_452, 16_442_164_482_017_879_942]
    );
}

/// The world after the layer's own density map has been exported and planted from.
fn replanted_from_export(world: &World) -> World {
    let (png, density) = sward::export::density_map(world, &world.layers[0]).unwrap();
    let sandbox = Sandbox::new();
    let picture = Arc::new(sward::import::read_picture(&sandbox.write("density.png", png)).unwrap());
    apply(world, [Edit::SetDensityMap { layer: GRASS, picture, density, atlas_cell: AtlasCellChoice::Random }])
}

#[test]
fn a_density_map_keeps_a_small_patch_where_it_is() {
    for side in [65, 513] {
        let world = apply(&meadow(flat(side)), [stroke(paint(GRASS, 0.2), 8.0, &[[32.0, 32.0]])]);
        let again = places(&replanted_from_export(&world), "Grass");
        assert_near(again.len() as f32, world.plant_count() as f32, 8);
        assert!(again.iter().all(|xz| xz.distance(vec2(32.0, 32.0)) < 20.0));
    }
}

#[test]
fn a_density_map_gives_its_own_layer_the_same_number_of_plants() {
    let stripes = Picture::from_fn(uvec2(50, 1), |at| if at.x % 2 == 0 { [200; 4] } else { [0; 4] });
    let cases = [
        (json!({"clumps": {"size": 20, "cover": 0.4}, "altitude": [8, 24], "altitude_softness": 10}), 2.0),
        (json!({"clumps": {"size": 3, "cover": 0.2}}), 0.3),
        (json!({"slope": [0, 6]}), 0.3),
        (json!({"spacing": 1.5}), 0.2),
        (json!({"spacing": 1.5, "clumps": {"size": 30, "cover": 0.5}}), 5.0),
    ];
    for (rules, density) in cases {
        let bare = with_settings(&meadow(hillside(uvec2(200, 200), 1.0)), "Grass", |settings| {
            settings.rules = serde_json::from_value(rules.clone()).unwrap();
        });
        let world = apply(&bare, [fill(GRASS, density)]);
        let ratio = replanted_from_export(&world).plant_count() as f32 / world.plant_count() as f32;
        assert!((ratio - 1.0).abs() < 0.04, "{ratio} with {rules}");
    }
    let mask = Edit::SetMask { layer: GRASS, mask: Some(Arc::new(stripes)) };
    let masked = apply(&meadow(flat(201)), [mask, fill(GRASS, 1.0)]);
    let again = replanted_from_export(&masked);
    assert_growth(&masked, &again, 1.0, 0.02);
    assert!(again.layers[0].mask.is_some());
}

#[test]
fn a_painted_density_map_sets_the_density_within_the_hard_limits() {
    let world = with_settings(&meadow(bank()), "Grass", |settings| {
        settings.rules = serde_json::from_value(json!({"altitude": [10, 100], "altitude_softness": 20})).unwrap();
    });
    let picture = Arc::new(Picture::from_fn(uvec2(128, 64), |at| if at.y < 32 { [255; 4] } else { [51, 51, 51, 255] }));
    let world = apply(
        &world,
        [Edit::SetDensityMap { layer: GRASS, picture, density: 5.0, atlas_cell: AtlasCellChoice::Random }],
    );
    assert_eq!(count_in(&world, "Grass", |xz| xz.x < 50.0), 0.0);
    assert_near(count_in(&world, "Grass", |xz| xz.x < 70.0 && xz.y < 30.0) / (20.0 * 30.0), 5.0, 0.1);
    assert_near(count_in(&world, "Grass", |xz| xz.x > 52.0 && xz.y > 34.0) / (76.0 * 30.0), 1.0, 0.04);
}

#[test]
fn a_thin_stroke_past_the_plant_limit_is_refused_with_its_size() {
    let world = meadow(Terrain::flat(UVec2::splat(1025), 10.0).unwrap());
    let border = [[100.0, 100.0], [10_000.0, 100.0], [10_000.0, 10_000.0], [100.0, 10_000.0], [100.0, 100.0]];
    for (path, millions) in [(&border[..], 396), (&[border[0], border[2], border[1], border[3]][..], 379)] {
        let message = refusal(&world, stroke(paint(GRASS, 250.0), 20.0, path));
        let estimate: u32 = message.split(' ').find_map(|word| word.parse().ok()).unwrap();
        assert!((millions * 93 / 100..=millions).contains(&estimate), "{message}");
    }
}

#[test]
fn the_plant_limit_is_exact_for_a_stroke_that_comes_in_pieces() {
    // Copies of a layer share their cells, so this world of 249,990,000 plants takes little memory.
    let mut world = meadow(flat(129));
    let plant = Plant::new(PlantPosition(UVec2::ZERO), PlantAttributes::UPRIGHT);
    let mut ballast = world.layers[0].clone();
    ballast.plants.set_cell(UVec2::ZERO, vec![plant; 249_990]);
    world.layers.extend(vec![ballast; 1000]);

    let mut stroke = Stroke::new(paint(GRASS, 10.0), Brush::round(5.0, 1.0)).unwrap();
    for x in 10..120 {
        let mut next = world.clone();
        if let Err(error) = stroke.extend(&mut next, &[PathPoint::at(vec2(x as f32, 60.0))], &Progress::default()) {
            assert_mentions(&error.to_string(), &["250 million"]);
            break;
        }
        world = next;
    }
    assert!((MAX_PLANTS - 200..=MAX_PLANTS).contains(&world.plant_count()), "{}", world.plant_count());
}

#[test]
fn any_prefix_of_a_cell_is_an_even_sample_of_it() {
    let world = apply(
        &meadow(flat(64)),
        [stroke(paint(GRASS, 2.0), 12.0, &[[15.0, 15.0]]), stroke(paint(GRASS, 6.0), 12.0, &[[48.0, 48.0]])],
    );
    let places = places(&world, "Grass");
    let first_patch = places[..places.len() / 10].iter().filter(|xz| xz.x < 32.0).count();
    assert_near(first_patch as f32 / (places.len() / 10) as f32, 0.25, 0.02);
}

#[test]
fn soft_limits_fade_inward_and_reapplying_removes_no_more() {
    let world = with_settings(&meadow(bank()), "Grass", |settings| {
        (settings.rules.altitude, settings.rules.altitude_softness) =
            (Some(sward::world::Interval::at_least(10.0)), 20.0)
    });
    let world = apply(&world, [fill(GRASS, 3.0)]);
    let density = |from: f32, to: f32| count_in(&world, "Grass", |xz| (from..to).contains(&xz.x)) / (to - from) / 64.0;
    assert_eq!(density(0.0, 50.0), 0.0);
    assert_near(density(50.0, 70.0), 1.5, 0.12);
    assert_near(density(70.0, 128.0), 3.0, 0.05);
    assert!(apply(&world, [Edit::Everywhere(BrushAction::Reapply { layer: GRASS })]).is_same(&world));
}

#[test]
fn keep_away_masks_and_clumps_limit_a_fill() {
    let world = apply(&meadow(flat(201)), [add_layer("Trees"), fill(SECOND_LAYER, 0.002)]);
    let trees = world.layer_named("Trees").unwrap().id;
    let apart = apply(
        &with_settings(&world, "Grass", |settings| {
            settings.rules.keep_away = vec![KeepAway { layer: trees, distance: 6.0 }]
        }),
        [fill(GRASS, 0.3)],
    );
    let trunks = places(&apart, "Trees");
    assert!(
        (6.0..6.1).contains(&places(&apart, "Grass").iter().map(|&xz| nearest(xz, &trunks)).fold(f32::MAX, f32::min))
    );
    assert!(apply(&apart, [Edit::DeleteLayer { layer: SECOND_LAYER }]).layers[0].settings.rules.keep_away.is_empty());

    let north_is_white = Picture::from_fn(uvec2(8, 100), |at| if at.y < 50 { [255; 4] } else { [0, 0, 0, 255] });
    let masked =
        apply(&world, [Edit::SetMask { layer: GRASS, mask: Some(Arc::new(north_is_white)) }, fill(GRASS, 0.5)]);
    assert_near(count_in(&masked, "Grass", |xz| xz.y < 101.0), 10_000, 150);
    assert_eq!(count_in(&masked, "Grass", |xz| xz.y >= 101.0), 0.0);

    for cover in [0.2, 0.5, 0.8] {
        let clumped = apply(
            &with_settings(&world, "Grass", |settings| settings.rules.clumps = Some(Clumps { size: 8.0, cover })),
            [fill(GRASS, 0.5)],
        );
        assert_near(places(&clumped, "Grass").len() as f32 / 20_000.0, cover, 0.08);
    }
}

#[test]
fn a_fill_that_its_rules_keep_small_is_not_refused() {
    let world = with_settings(&meadow(flat(1601)), "Grass", |settings| settings.rules.spacing = 20.0);
    assert!((3000..5500).contains(&apply(&world, [fill(GRASS, 200.0)]).plant_count()));
}

#[test]
fn variation_stays_within_its_ranges() {
    let world = with_settings(&meadow(bank()), "Grass", |settings| {
        let variation = &mut settings.variation;
        variation.scale = [0.5, 2.0];
        variation.yaw = [0.0, 90.0];
        variation.sink = 0.25;
        variation.lean = 1.0;
        variation.atlas_cell_weights = vec![3.0, 0.0, 1.0, 0.0];
    });
    let world = apply(&world, [fill(GRASS, 1.0)]);
    for (xz, plant) in plants(&world, "Grass") {
        assert!(
            (0.5..=2.0).contains(&plant.scale_factor()) && plant.yaw_radians() <= PI / 2.0 && plant.offset_m() == -0.25
        );
        assert!((plant.rotation() * Vec3::Y).angle_between(world.terrain.surface(xz).normal()) < 0.02);
    }
    let cells = plants_per_atlas_cell(&world, &world.layers[0]);
    assert_eq!((cells[1], cells[3]), (0, 0));
    assert_near(cells[0] as f32 / cells[2] as f32, 3.0, 0.25);
}

#[test]
fn brushes_thin_resize_and_repaint_once_a_stroke() {
    let world = apply(&meadow(flat(129)), [fill(GRASS, 2.0)]);
    let path = [[20.0, 64.0], [110.0, 64.0], [20.0, 64.0]];
    let is_inside = |xz: Vec2| (20.0..110.0).contains(&xz.x) && (xz.y - 64.0).abs() < 9.5;
    let thin = || stroke(BrushAction::Thin { layer: GRASS, strength: 0.5 }, 10.0, &path);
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
        BrushAction::Resize { layer: GRASS, factor: 2.0 },
        BrushAction::SetCell { layer: GRASS, atlas_cell: AtlasCellChoice::Index(3) },
    ];
    let changed = apply(&world, actions.map(|action| stroke(action, 10.0, &path)));
    for ((xz, before), (_, after)) in plants(&world, "Grass").into_iter().zip(plants(&changed, "Grass")) {
        assert!(!is_inside(xz) || (after.scale, after.atlas_cell()) == (before.scale + 32, 3));
        assert!((xz.y - 64.0).abs() <= 10.0 || after == before);
    }
}

#[test]
fn erasing_all_layers_spares_the_hidden() {
    let world = apply(&meadow(flat(33)), [add_layer("Hidden"), fill(GRASS, 1.0), fill(SECOND_LAYER, 1.0)]);
    let world = apply(
        &with_settings(&world, "Hidden", |settings| settings.visible = false),
        [Edit::Everywhere(BrushAction::Erase(EraseTarget::VisibleLayers))],
    );
    assert!(places(&world, "Grass").is_empty() && places(&world, "Hidden").len() > 1000);
}

#[test]
fn a_selection_turns_about_its_middle_and_cannot_leave_the_terrain() {
    let place = |x: f32| Edit::Place { layer: GRASS, at: vec2(x, 60.0), atlas_cell: AtlasCellChoice::Index(1) };
    let world = apply(&meadow(flat(129)), [place(50.0), place(70.0), place(100.0)]);
    let selection = || {
        Selection::of_plants(vec![(
            GRASS,
            PlantFilter::Area(vec![vec2(40.0, 50.0), vec2(80.0, 50.0), vec2(80.0, 70.0), vec2(40.0, 70.0)]),
        )])
    };
    let transform = Transform { rotate: 90.0, scale: 2.0, shift: vec2(1.0, 0.0), ..Transform::default() };
    let moved = apply(&world, [Edit::Transform { selection: selection(), transform }]);
    let east = plants(&world, "Grass").into_iter().find(|plant| plant.0.x == 70.0).unwrap();
    let north = plants(&moved, "Grass")[0];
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
    let source = apply(&source, [Edit::AddBiome { name: "Wood".into(), members: vec![(GRASS, 0.5), (trees, 0.01)] }]);

    let edits = [
        Edit::AddBiomeKit(BiomeKit::of(&source, source.biomes[0].id).unwrap()),
        Edit::Everywhere(BrushAction::Paint(Planting::of_biome(BiomeId(1), 1.0))),
    ];
    let world = apply(&World::new(flat(101)), edits);
    let trunks = places(&world, "Trees");
    assert_eq!(world.layers.len(), 2);
    assert_near(trunks.len() as f32, 100, 8);
    assert!(
        places(&world, "Grass").len() > 3000 && places(&world, "Grass").iter().all(|&xz| nearest(xz, &trunks) >= 3.0)
    );
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn spacing_is_exact_across_borders_and_strokes(spacing in 0.3..9_f32, crowding in 0.2..3_f32, x in 120.0..136_f32, z in 120.0..136_f32) {
        let world = with_settings(&meadow(flat(257)), "Grass", |settings| settings.rules.spacing = spacing);
        let dabs = [(0.3, [x, z]), (1.0, [z, x])].map(|(share, at)| stroke(paint(GRASS, share * crowding / spacing.powi(2)), spacing * 12.0, &[at, [128.0, 128.0 + spacing]]));
        let places = places(&apply(&world, dabs), "Grass");
        prop_assert!(places.len() > 60);
        prop_assert!(places.iter().all(|&xz| nearest(xz, &places) >= spacing - 1e-4));
    }
}
