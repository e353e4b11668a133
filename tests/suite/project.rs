//! The project file under damage, rival writers and failing disks; and crash recovery.

use std::fs;
use std::sync::Arc;

use glam::uvec2;
use sward::edit::{Action, Edit};
use sward::progress::Progress;
use sward::project::{Existing, Orphan, Problem, Project, Recovery};
use sward::world::World;
use sward::world::random::mix;

use crate::support::sandbox::Sandbox;
use crate::support::*;

fn planted() -> World {
    apply(&meadow(hillside(uvec2(300, 260), 1.0)), [fill("Grass", 1.0)])
}

fn with_dab(world: &World, x: f32) -> Arc<World> {
    Arc::new(apply(world, [stroke(paint("Grass", 3.0), 5.0, &[[x, 20.0]])]))
}

fn problem_opening(sandbox: &Sandbox, bytes: &[u8]) -> Option<Problem> {
    Project::open(&sandbox.write("tampered.sward", bytes), &Progress::default()).err().map(|error| error.problem)
}

#[test]
fn a_flipped_byte_is_never_opened_as_whole() {
    let (sandbox, world) = (Sandbox::new(), planted());
    let (whole, want, mut noticed) = (fs::read(sandbox.save("world.sward", &world)).unwrap(), contents(&world), 0);
    let page_starts = (0..whole.len()).step_by(32_768).take(6).flat_map(|page| page..page + 16);
    for place in (0..120).chain(page_starts).chain((0..100).map(|n| mix(n) as usize % whole.len())) {
        let mut bytes = whole.clone();
        bytes[place] ^= 1 << (place % 8);
        match problem_opening(&sandbox, &bytes) {
            Some(_) => noticed += 1,
            // Some bytes of a page are unused.
            None => assert!(contents(&sandbox.open("tampered.sward")) == want, "byte {place} went unnoticed"),
        }
    }
    assert!(noticed > 100);
}

#[test]
fn damage_is_named_and_the_rest_is_salvaged() {
    let (sandbox, world) = (Sandbox::new(), planted());
    let whole = fs::read(sandbox.save("world.sward", &world)).unwrap();
    let database = rusqlite::Connection::open(sandbox.path("world.sward")).unwrap();
    database
        .execute_batch("UPDATE blobs SET data = zeroblob(9) WHERE key = (4 << 56) + (1 << 32) + (2 << 16) + 1")
        .unwrap();
    assert_mentions(
        &sandbox.refusal("info world.sward"),
        &["world.sward", "plants of \"Grass\" near x 64, z 128", "salvage"],
    );
    sandbox.run("salvage world.sward rescued.sward");
    assert_near((world.plant_count() - sandbox.open("rescued.sward").plant_count()) as f64, 4096, 60);

    database.execute_batch("DELETE FROM blobs WHERE length(data) = 9").unwrap();
    assert_mentions(&sandbox.refusal("info world.sward"), &["missing"]);

    sandbox.write("cut.sward", &whole[..whole.len() * 3 / 4]);
    assert_mentions(&sandbox.refusal("info cut.sward"), &["cut.sward", "cut short"]);
    sandbox.run("salvage cut.sward rescued.sward --force");
    let rescued = sandbox.open("rescued.sward");
    assert!(
        heights(&rescued) == heights(&world)
            && (world.plant_count() / 3..world.plant_count()).contains(&rescued.plant_count())
    );
}

#[test]
fn a_newer_project_is_refused_by_name_and_left_alone() {
    let sandbox = Sandbox::new();
    rusqlite::Connection::open(sandbox.save("future.sward", &planted()))
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    let before = sandbox.read("future.sward");
    sandbox.write("script.json", "[]");
    assert_mentions(&sandbox.refusal("edit future.sward script.json"), &["future.sward", "newer", "99"]);
    assert!(sandbox.read("future.sward") == before);
}

#[test]
fn a_second_writer_is_refused_and_the_first_is_kept() {
    let (sandbox, progress) = (Sandbox::new(), Progress::default());
    let path = sandbox.save("world.sward", &planted());
    let [(mut first, world), (mut second, _)] = [(); 2].map(|()| Project::open(&path, &progress).unwrap());
    first.save(&with_dab(&world, 20.0), &progress).unwrap();
    assert!(matches!(second.save(&with_dab(&world, 200.0), &progress).unwrap_err().problem, Problem::Conflict));
    assert!(contents(&sandbox.open("world.sward")) == contents(&with_dab(&world, 20.0)));
}

#[test]
fn a_save_rewrites_only_what_changed_and_gives_back_freed_space() {
    let (sandbox, progress) = (Sandbox::new(), Progress::default());
    let (mut project, world) =
        Project::open(&sandbox.save("world.sward", &apply(&planted(), [fill("Grass", 3.0)])), &progress).unwrap();
    let before = sandbox.read("world.sward");
    project.save(&Arc::new(apply(&world, [stroke(paint("Grass", 4.0), 3.0, &[[20.0, 20.0]])])), &progress).unwrap();
    let changed = sandbox.read("world.sward").iter().zip(&before).filter(|(new, old)| new != old).count();
    assert!(changed < before.len() / 8, "{changed} of {} bytes changed", before.len());
    project
        .save(&Arc::new(apply(&world, [Edit::Everywhere(Action::Erase { layer: None, all: true })])), &progress)
        .unwrap();
    assert!(sandbox.read("world.sward").len() < before.len() / 3);
}

#[test]
fn a_cancelled_save_leaves_the_old_file_and_no_litter() {
    let (sandbox, cancelled) = (Sandbox::new(), Progress::default());
    let (mut project, world) = Project::open(&sandbox.save("world.sward", &planted()), &cancelled).unwrap();
    let (before, changed) = (sandbox.tree(""), with_dab(&world, 20.0));
    cancelled.cancel();
    assert!(project.save(&changed, &cancelled).is_err());
    assert!(Project::create(project.path(), &changed, Existing::Replace, &cancelled).is_err());
    assert!(sandbox.tree("") == before && !project.holds(&changed));
}

#[test]
fn a_deleted_file_is_written_anew_and_a_vanished_folder_is_an_error() {
    let (sandbox, progress) = (Sandbox::new(), Progress::default());
    fs::create_dir(sandbox.path("disk")).unwrap();
    let (mut project, world) = Project::open(&sandbox.save("disk/world.sward", &planted()), &progress).unwrap();
    fs::remove_file(project.path()).unwrap();
    project.save(&world, &progress).unwrap();
    assert!(contents(&sandbox.open("disk/world.sward")) == contents(&world));
    fs::remove_dir_all(sandbox.path("disk")).unwrap();
    assert_mentions(
        &project.save(&world, &progress).unwrap_err().to_string(),
        &["world.sward", "no such file or folder"],
    );
}

#[test]
fn save_as_does_not_inherit_the_journal_of_a_killed_save() {
    let sandbox = Sandbox::new();
    let database = rusqlite::Connection::open(sandbox.save("old.sward", &planted())).unwrap();
    database.execute_batch("PRAGMA cache_size = 1; BEGIN; UPDATE blobs SET data = zeroblob(40000)").unwrap();
    for (from, to) in
        [("old.sward", "killed.sward"), ("old.sward-journal", "killed.sward-journal"), ("old.sward", "orphaned.sward")]
    {
        sandbox.write(to, sandbox.read(from));
    }
    assert_mentions(&sandbox.refusal("info orphaned.sward"), &["-journal"]);
    let other = meadow(flat(33));
    sandbox.save("killed.sward", &other);
    assert!(contents(&sandbox.open("killed.sward")) == contents(&other));
}

#[cfg(unix)]
#[test]
fn a_full_disk_changes_neither_the_project_nor_the_export() {
    let sandbox = Sandbox::new();
    sandbox.save("world.sward", &planted());
    sandbox.run("export world.sward out");
    sandbox.write("script.json", r#"[{"op": "fill", "layer": "Grass", "density": 30}]"#);
    let (world, export) = (contents(&sandbox.open("world.sward")), sandbox.tree("out"));
    for (blocks, arguments, name) in
        [(4000, "edit world.sward script.json", "world.sward"), (400, "export world.sward out", "out")]
    {
        let limited = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
        let output = std::process::Command::new("sh")
            .args(["-c", &limited, env!("CARGO_BIN_EXE_sward")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["error", name, "space"]);
    }
    assert!(!sandbox.path("world.sward-journal").exists());
    assert!(contents(&sandbox.open("world.sward")) == world && sandbox.tree("out") == export);
}

#[test]
fn a_panic_leaves_the_work_to_be_recovered_into_its_project() {
    let (sandbox, progress) = (Sandbox::new(), Progress::default());
    let (project, saved) = Project::open(&sandbox.save("world.sward", &planted()), &progress).unwrap();
    let (root, unsaved, on_disk) = (sandbox.path("recovery"), with_dab(&saved, 20.0), sandbox.read("world.sward"));
    std::thread::scope(|scope| {
        let editor = scope.spawn(|| {
            let recovery = Recovery::start(&root).unwrap();
            recovery.record(&saved, Some(&project), false);
            recovery.record(&unsaved, Some(&project), true);
            assert!(Orphan::find(&root).is_empty(), "a running editor's work is not on offer");
            std::panic::resume_unwind(Box::new("a bug"));
        });
        assert!(editor.join().unwrap_err().is::<&str>());
    });
    assert!(sandbox.read("world.sward") == on_disk);

    let orphan = Orphan::find(&root).remove(0);
    orphan.project().unwrap().save(&orphan.open(&progress).unwrap(), &progress).unwrap();
    assert!(contents(&sandbox.open("world.sward")) == contents(&unsaved));
    orphan.discard();
    assert!(sandbox.tree("recovery").is_empty());
}

#[test]
fn saved_work_is_not_offered_back() {
    let (sandbox, world) = (Sandbox::new(), Arc::new(planted()));
    let recovery = Recovery::start(&sandbox.path("recovery")).unwrap();
    recovery.record(&world, None, true);
    recovery.record(&world, None, false);
    drop(recovery);
    assert!(Orphan::find(&sandbox.path("recovery")).is_empty() && sandbox.tree("recovery").is_empty());
}

/// The fixture was made from `everything.json`. It is never made again, and these facts about it never change.
#[test]
fn the_first_format_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("old.sward", include_bytes!("../fixtures/format-1.sward"));
    let world = sandbox.open("old.sward");
    let masks: Vec<u8> = world
        .masks()
        .flat_map(|(_, mask)| world.terrain.rect().coords().map(|at| sward::world::byte_of(mask.get(at))))
        .collect();
    let plants: Vec<_> = world.layers.iter().flat_map(|layer| layer.plants.all()).collect();
    let digest = |bytes: &[u8]| twox_hash::XxHash3_64::oneshot(bytes) % 1_000_000;
    let digests = [
        digest(bytemuck::cast_slice(&world.sculpted.read(world.sculpted.rect()))),
        digest(&masks),
        digest(bytemuck::cast_slice(&plants.iter().map(|plant| plant.0.0).collect::<Vec<_>>())),
        digest(bytemuck::cast_slice(&plants.iter().map(|plant| plant.1).collect::<Vec<_>>())),
    ];
    assert_eq!((plants.len(), digests), (881, [720_641, 622_979, 112_022, 553_360]));

    let (grass, shrub, clay, scene) = (&world.layers[0], &world.layers[1], &world.ground[1], &world.scene);
    assert_eq!(
        (grass.cell_count(), grass.settings.variation.tilt, shrub.settings.rules.spacing, world.biomes[0].members[1]),
        (4, 20.0, 3.0, (shrub.id, 0.02))
    );
    assert!(grass.art == sward::world::Art::Billboard(Arc::new(atlas())) && grass.mask.is_some());
    assert_eq!((clay.name(), clay.settings.tiling.y, clay.normal_map.is_some()), ("Clay & <grit>", 7.0, true));
    let floating = scene.objects.all().last().unwrap().pose();
    assert_eq!((floating.y, floating.grounded, floating.rotation.z, floating.scale.z), (30.0, false, 30.0, 3.0));
    assert_eq!(
        (
            scene.library[0].mesh.triangle_count(),
            scene.layers[0].settings.locked,
            scene.markers[0].properties["team"].as_str()
        ),
        (4, true, "red & blue")
    );
    assert_eq!(
        (world.roads[0].settings.points.len(), world.roads[0].settings.ground, world.roads[0].texture.is_some()),
        (3, Some(clay.id), true)
    );
    let around = &world.environment;
    assert_eq!((around.sky.hour, around.water.as_ref().unwrap().clarity, around.viewpoints[0].eye.z), (9.0, 7.0, 90.0));
    assert!(around.skybox.is_some() && around.lightmap.as_ref().unwrap().size().x == 48);
}
