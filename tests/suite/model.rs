//! Any sequence of edits, undos, redos, saves and reopens gives the same world as a model that keeps deep copies.
//! Every kind of edit belongs in [`edit_for`].

use std::mem::discriminant;
use std::sync::Arc;

use glam::{Vec2, uvec2, vec2};
use proptest::prelude::*;
use sward::edit::*;
use sward::progress::Progress;
use sward::project::Project;
use sward::world::*;

use crate::support::sandbox::Sandbox;
use crate::support::*;

const KINDS: u32 = 55;

/// An edit of one kind that suits `world`, varied by two numbers from 0 to 1. It may still be refused.
fn edit_for(world: &World, kind: u32, [a, b]: [f32; 2]) -> Edit {
    let chosen = world.layers.get((a * world.layers.len() as f32) as usize);
    let (layer, at) = (chosen.map_or("none", |layer| layer.name()).to_owned(), vec2(a, b) * world.terrain.extent_m());
    let biome = world.biomes.first().map_or("none", |biome| &biome.name).to_owned();
    let along = |action: BrushAction| stroke(action, 4.0 + 20.0 * b, &[at.into(), (at + 15.0).into()]);
    let picture = Arc::new(Picture::from_fn(uvec2(5, 4), |at| [(at.x as f32 * 60.0 * b) as u8, 255, 90, 255]));
    let selection = Selection::of_plants(vec![(
        layer.clone(),
        PlantFilter::Area(vec![at - 25.0, at + vec2(25.0, -25.0), at + vec2(0.0, 25.0)]),
    )]);
    match kind {
        0 => add_layer(&world.unused_layer_name("Layer")),
        1 => along(paint(&layer, 0.4 + b)),
        2 => fill(&layer, 0.06 + b * 0.1),
        3 => along(BrushAction::Erase { layer: Some(layer), all: false }),
        4 => Edit::Everywhere(BrushAction::Erase { layer: None, all: true }),
        5 => along(BrushAction::Thin { layer, strength: b }),
        6 => along(BrushAction::SetCell { layer, cell: AtlasCellChoice::Index(0) }),
        7 => along(BrushAction::Resize { layer, factor: 1.2 + b }),
        8 => along(BrushAction::Reapply { layer }),
        9 => along(sculpt(SculptTool::Raise, b * 3.0)),
        10 => along(sculpt(SculptTool::Smooth, b)),
        11 => {
            let mut settings =
                chosen.map_or_else(LayerSettings::default, |layer| LayerSettings::clone(&layer.settings));
            (settings.name, settings.width, settings.variation.tilt) =
                (world.unused_layer_name("Renamed"), 0.1 + b, 30.0 * a);
            Edit::SetLayer { layer, settings: Box::new(settings) }
        }
        12 => Edit::SetArt { layer, art: PlantArt::Billboard(picture) },
        13 => Edit::SetArt { layer, art: PlantArt::Mesh(Arc::new(Mesh::placeholder())) },
        14 => Edit::SetMask { layer, mask: (b > 0.3).then_some(picture) },
        15 => Edit::DuplicateLayer { layer, name: None },
        16 => Edit::DeleteLayer { layer },
        17 => Edit::Place { layer, at, cell: AtlasCellChoice::Random },
        18 => Edit::AddPlants { layer, plants: vec![(at, None), (at / 2.0, None)].into() },
        19 => Edit::SetDensityMap { layer, picture, density: 0.1, cell: AtlasCellChoice::Random },
        20 => Edit::Transform {
            selection,
            transform: Transform { shift: Vec2::X, duplicate: b < 0.4, ..Transform::default() },
        },
        21 => Edit::Delete { selection },
        22 => Edit::SetBiome { name: "Mix".into(), members: vec![(layer, 0.05 + b)] },
        23 if b < 0.3 => Edit::DeleteBiome { biome },
        23 => Edit::RenameBiome { name: format!("{biome}+"), biome },
        24 => BiomeKit::of(world, &biome).map_or(Edit::DeleteBiome { biome }, Edit::AddBiomeKit),
        25 => Edit::Terrain(TerrainEdit::Replace(hillside(uvec2(70 + (a * 80.0) as u32, 130), 0.5 + b))),
        26 => along(sculpt(SculptTool::Hole, 1.0)),
        27 => along(BrushAction::PaintGround { ground: "Top".into(), strength: b, erase: false }),
        28 => Edit::Terrain(TerrainEdit::Generate(Generate::new(Landform::Ridged, (a * 99.0) as u32))),
        29 => Edit::Terrain(TerrainEdit::Erode(Erode {
            kind: Erosion::ALL[(a * 2.0) as usize * 2],
            steps: 1,
            ..Erode::default()
        })),
        30 => Edit::Terrain(TerrainEdit::Resample(uvec2(100 + (a * 50.0) as u32, 90))),
        31 => Edit::Terrain(TerrainEdit::MoveEdges([(a * 20.0) as i32, -3, 0, 2])),
        32 => Edit::Terrain(TerrainEdit::SetSpacing(0.5 + b)),
        33 => Edit::Terrain(TerrainEdit::Rescale([-a, 50.0 * b])),
        34 => Edit::Ground(add_ground(&format!("Ground {a}"), picture)),
        35 => Edit::Ground(GroundEdit::Set {
            ground: "Top".into(),
            texture: picture.clone(),
            normal_map: Some(picture),
            settings: ground_settings("Top"),
        }),
        36 => Edit::Ground(GroundEdit::Move { ground: "Top".into(), to: 0 }),
        37 => Edit::Ground(GroundEdit::Fill { ground: "Top".into() }),
        38 => Edit::Ground(GroundEdit::Delete { ground: "Top".into() }),
        39 => Edit::Transform {
            selection: Selection {
                objects: first_object(world),
                markers: vec!["Start".into()],
                ..Selection::default()
            },
            transform: Transform { shift: at, duplicate: b < 0.4, ..Transform::default() },
        },
        _ => Edit::Scene(scene_edit_for(world, kind - 40, at, picture)),
    }
}

fn ground_settings(name: &str) -> Box<GroundSettings> {
    Box::new(GroundSettings { name: name.into(), ..GroundSettings::default() })
}

fn add_ground(name: &str, texture: Arc<Picture>) -> GroundEdit {
    GroundEdit::Add { texture, normal_map: None, settings: ground_settings(name) }
}

fn first_object(world: &World) -> Vec<ObjectId> {
    world.scene.objects.all().map(|object| object.id).take(1).collect()
}

/// The first seven make the things that the rest change.
fn scene_edit_for(world: &World, kind: u32, at: Vec2, picture: Arc<Picture>) -> SceneEdit {
    let (pose, fresh) =
        (
            Pose { at, ..Pose::default() },
            |name: &str| if at == Vec2::ONE { name.to_owned() } else { format!("{name} {at}") },
        );
    match kind {
        0 => SceneEdit::SetModel { model: None, name: fresh("Box"), mesh: Arc::new(Mesh::placeholder()) },
        1 => SceneEdit::PlaceObjects { model: "Box".into(), layer: None, poses: vec![pose] },
        2 => SceneEdit::SetLayer {
            layer: None,
            settings: SceneLayerSettings { name: fresh("Spare"), ..Default::default() },
        },
        3 => SceneEdit::SetMarker {
            marker: None,
            value: Marker { name: fresh("Start"), kind: "Spawn".into(), pose, ..Marker::default() },
        },
        4 => {
            let (name, points, ground) =
                (fresh("Lane"), vec![at, vec2(60.0, 9.0)], world.ground.last().map(|layer| layer.id));
            SceneEdit::SetRoad {
                road: None,
                value: Road {
                    settings: Arc::new(RoadSettings { name, points, ground, ..RoadSettings::default() }),
                    texture: Some(picture),
                },
            }
        }
        5 => SceneEdit::SaveViewpoint(Viewpoint {
            name: "View".into(),
            eye: at.extend(1.0),
            at: glam::Vec3::ZERO,
            fov: 40.0,
        }),
        6 => SceneEdit::SetWater(Some(Water { level: at.x / 9.0, ..Water::default() })),
        7 => SceneEdit::SetSky {
            sky: Sky { sun: Some([at.x, 30.0]), ..Sky::default() },
            skybox: Some(std::array::from_fn(|_| picture.clone())),
        },
        8 => SceneEdit::SetLightmap(Some(16)),
        9 => SceneEdit::SetObject { id: first_object(world).pop().unwrap_or(ObjectId(0)), pose },
        10 => SceneEdit::MoveToLayer { ids: first_object(world), layer: "Spare".into() },
        11 => SceneEdit::DeleteModel { model: "Box".into() },
        12 => SceneEdit::DeleteLayer { layer: "Objects".into() },
        13 => SceneEdit::DeleteRoad { road: "Lane".into() },
        14 => SceneEdit::DeleteViewpoint { viewpoint: "View".into() },
        _ => unreachable!(),
    }
}

fn first_world() -> World {
    let world = apply(&meadow(hillside(uvec2(140, 131), 1.0)), [fill("Grass", 0.05)]);
    let world = with_settings(&world, "Grass", |settings| settings.variation.sink = 0.1);
    let picture = Arc::new(atlas());
    let world = apply(&world, ["Base", "Top"].map(|name| Edit::Ground(add_ground(name, picture.clone()))));
    let world = (0..7).fold(world, |world, kind| {
        apply(&world, [Edit::Scene(scene_edit_for(&world, kind, Vec2::ONE, picture.clone()))])
    });
    apply(&world, [Edit::SetBiome { name: "First".into(), members: vec![("Grass".into(), 1.0)] }])
}

#[test]
fn every_kind_of_edit_survives_edit_save_edit_save_reopen() {
    let (sandbox, progress, mut kinds_seen) = (Sandbox::new(), Progress::default(), std::collections::HashSet::new());
    for kind in 0..KINDS {
        let (mut project, first) = Project::open(&sandbox.save("world.sward", &first_world()), &progress).unwrap();
        let edit = edit_for(&first, kind, [0.4, 0.6]);
        kinds_seen.insert(discriminant(&edit));
        let once = Arc::new(apply(&first, [edit]));
        assert!(contents(&once) != contents(&first) && !once.is_same(&first), "edit {kind} changed nothing");
        project.save(&once, &progress).unwrap();
        let twice = edit_for(&once, kind, [0.7, 0.2]).apply(&once, &progress).map_or(once, Arc::new);
        project.save(&twice, &progress).unwrap();
        assert!(contents(&sandbox.open("world.sward")) == contents(&twice), "edit {kind} was not saved");
    }
    assert!(kinds_seen.len() >= 19);
}

#[derive(Debug, Clone)]
enum Step {
    Edit(u32, [f32; 2]),
    Undo,
    Redo,
    Save,
    Reopen,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        8 => (0..KINDS, prop::array::uniform2(0.0..1_f32)).prop_map(|(kind, numbers)| Step::Edit(kind, numbers)),
        3 => Just(Step::Undo),
        2 => Just(Step::Redo),
        3 => Just(Step::Save),
        1 => Just(Step::Reopen),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn history_and_saving_match_a_simple_model(steps in prop::collection::vec(step(), 10..50)) {
        let (sandbox, progress) = (Sandbox::new(), Progress::default());
        let path = sandbox.save("world.sward", &first_world());
        let (mut project, world) = Project::open(&path, &progress).unwrap();
        let (mut timeline, mut present, mut on_disk) = (vec![contents(&world)], 0, contents(&world));
        let mut history = History::new(world, usize::MAX);

        for step in steps.into_iter().chain([Step::Reopen]) {
            match step {
                Step::Edit(kind, numbers) => {
                    let edit = edit_for(history.world(), kind, numbers);
                    if let Ok(world) = edit.apply(history.world(), &progress) {
                        present += 1;
                        timeline.splice(present.., [contents(&world)]);
                        history.commit(edit.label(), Arc::new(world));
                    }
                }
                Step::Undo => {
                    prop_assert_eq!(history.undo(), present > 0);
                    present = present.saturating_sub(1);
                }
                Step::Redo => {
                    prop_assert_eq!(history.redo(), present + 1 < timeline.len());
                    present = (present + 1).min(timeline.len() - 1);
                }
                Step::Save => {
                    project.save(history.world(), &progress).unwrap();
                    on_disk = timeline[present].clone();
                }
                Step::Reopen => {
                    let (reopened, world) = Project::open(&path, &progress).unwrap();
                    (project, history, timeline, present) = (reopened, History::new(world, usize::MAX), vec![on_disk.clone()], 0);
                }
            }
            prop_assert!(contents(history.world()) == timeline[present]);
        }
    }
}
