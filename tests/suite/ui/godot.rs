//! Play in Godot, with a script that stands in for the program, and exporting on every save.

use std::os::unix::fs::PermissionsExt;

use sward::app::Command;
use sward::world::World;

use super::User;
use crate::support::sandbox::Sandbox;
use crate::support::*;

/// It notes each call in `calls`, and does `game` when it is asked to play.
fn install_godot(sandbox: &Sandbox, name: &str, version: &str, game: &str) {
    let calls = sandbox.text_path("calls");
    let script = format!(
        "#!/bin/sh\necho \"$*\" >>'{calls}'\ncase $1 in\n--version) echo {version};;\n--headless) mkdir -p \"$4/.godot/imported\";;\n--path) {game};;\nesac\n"
    );
    // Written by another process, since one that this test's threads fork could hold the file open as it is run.
    sandbox.write(&format!("{name}.txt"), script);
    let copy =
        std::process::Command::new("cp").args([sandbox.path(&format!("{name}.txt")), sandbox.path(name)]).status();
    assert!(copy.unwrap().success());
    std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

fn calls(sandbox: &Sandbox) -> Vec<String> {
    std::fs::read_to_string(sandbox.path("calls")).unwrap_or_default().lines().map(Into::into).collect()
}

fn heightmap(sandbox: &Sandbox) -> Vec<u8> {
    sandbox.read("world-heightmap/heightmap.raw")
}

fn raise_ground(user: &mut User) {
    user.click("Terrain");
    user.drag(&[[20.0, 30.0], [40.0, 30.0]]);
}

fn export_heightmap_on_save(user: &mut User) {
    user.command(Command::ExportOnSave);
    user.clicks(&["Target", "Heightmap", "Export"]);
}

#[test]
fn godot_on_the_path_plays_the_export_and_playing_again_replaces_the_game() {
    let sandbox = Sandbox::new();
    let pids = sandbox.text_path("pids");
    install_godot(
        &sandbox,
        "bin/godot",
        "4.6.stable",
        &format!("echo $$ >>'{pids}'; test -e '{pids}.end' || exec sleep 60"),
    );
    let mut user = User::editing(&sandbox, &World::new(flat(17)));
    user.command(Command::PlayInGodot);
    user.click("Play");
    let games = || std::fs::read_to_string(&pids).unwrap_or_default().lines().map(String::from).collect::<Vec<_>>();
    user.wait_until("the game", |_| games().len() == 1);
    let folder = sandbox.text_path("world-godot-scene");
    assert_eq!(
        calls(&sandbox),
        [
            "--version".into(),
            format!("--headless --import --path {folder}"),
            format!("--path {folder} res://play.tscn")
        ]
    );
    assert!(sandbox.path("world-godot-scene/play.tscn").is_file());

    let is_running = |pid: &str| std::process::Command::new("ps").args(["-p", pid]).output().unwrap().status.success();
    assert!(is_running(&games()[0]));
    sandbox.write("pids.end", "");
    user.command(Command::PlayInGodot);
    user.wait_until("the second game alone", |_| games().len() == 2 && !is_running(&games()[0]));
    assert!(!user.was_told("Godot ended"));
    assert_eq!(calls(&sandbox).iter().filter(|call| call.contains("--import")).count(), 1);
}

#[test]
fn godot_is_asked_for_once_and_a_level_in_the_users_project_plays_there() {
    let sandbox = Sandbox::new();
    install_godot(&sandbox, "apps/Godot v4", "4.6.stable", "true");
    install_godot(&sandbox, "apps/old", "3.5.stable", "true");
    sandbox.write("my game/project.godot", "config_version=5\n");
    let mut user = User::editing(&sandbox, &World::new(flat(17)));
    user.command(Command::PlayInGodot);
    assert!(user.control("Play").is_none());
    user.enter("Folder", sandbox.text_path("my game/levels/one"));
    for (program, complaint) in [("apps/none", "Cannot start"), ("apps/old", "is not Godot 4")] {
        user.enter("Godot Program", sandbox.text_path(program));
        user.click("Play");
        assert!(user.sees(complaint) && !sandbox.path("my game/levels").exists(), "{program}");
        user.click("OK");
    }
    user.enter("Godot Program", sandbox.text_path("apps/Godot v4"));
    user.click("Play");
    let play = format!("--path {} res://levels/one/play.tscn", sandbox.text_path("my game"));
    let plays = || calls(&sandbox).iter().filter(|call| **call == play).count();
    user.wait_until("the game", |_| plays() == 1);
    assert_eq!(sandbox.read("my game/project.godot"), b"config_version=5\n");

    let mut user = User::start(&sandbox, Some(sandbox.path("world.sward")));
    user.command(Command::PlayInGodot);
    user.wait_until("the game, with no question", |_| plays() == 2);
}

#[test]
fn a_game_that_fails_is_reported_in_godots_own_words() {
    let sandbox = Sandbox::new();
    install_godot(&sandbox, "bin/godot4", "4.6.stable", "echo 'ERROR: no Vulkan here' >&2; echo bye; exit 3");
    let mut user = User::editing(&sandbox, &World::new(flat(17)));
    user.command(Command::PlayInGodot);
    user.click("Play");
    user.wait_until("the error", |user| user.was_told("no Vulkan here"));
}

#[test]
fn each_save_exports_until_it_is_turned_off_and_only_for_its_own_project() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &World::new(flat(65)));
    export_heightmap_on_save(&mut user);
    let flat_ground = heightmap(&sandbox);

    let mut user = User::start(&sandbox, Some(sandbox.path("world.sward")));
    raise_ground(&mut user);
    user.command(Command::Quit);
    user.click("Save");
    let raised = heightmap(&sandbox);
    assert!(raised != flat_ground && user.editor().is_closing());

    let mut user = User::start(&sandbox, Some(sandbox.save("other.sward", &World::new(flat(65)))));
    raise_ground(&mut user);
    user.command(Command::Save);
    assert!(!user.was_told("Exported"));

    let mut user = User::start(&sandbox, Some(sandbox.path("world.sward")));
    user.command(Command::ExportOnSave);
    user.drag(&[[30.0, 10.0], [30.0, 50.0]]);
    user.command(Command::Save);
    assert!(user.was_told("Saved") && heightmap(&sandbox) == raised);
}

#[test]
fn an_export_on_save_asks_before_replacing_a_file_and_never_fails_the_save() {
    let sandbox = Sandbox::new();
    let mut user = User::editing(&sandbox, &World::new(flat(65)));
    export_heightmap_on_save(&mut user);
    let is_saved = |user: &User| contents(&sandbox.open("world.sward")) == contents(&user.world());

    sandbox.write("world-heightmap/heightmap.raw", "mine");
    raise_ground(&mut user);
    user.command(Command::Save);
    assert!(user.sees("Replace Your Files?") && is_saved(&user));
    user.click("Cancel");
    assert_eq!(heightmap(&sandbox), b"mine");

    std::fs::remove_dir_all(sandbox.path("world-heightmap")).unwrap();
    sandbox.write("world-heightmap", "a file where the folder was");
    raise_ground(&mut user);
    user.command(Command::Save);
    assert!(user.sees("The project is saved, but") && is_saved(&user) && !user.editor().title().contains('*'));
}
