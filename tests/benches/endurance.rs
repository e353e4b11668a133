//! The long runs behind `docs/reliability.md`: kills in the middle of saving, and a soak.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use sward::edit::{BrushAction, EditReport, EraseTarget, History, SculptTool};
use sward::progress::Progress;
use sward::project::{Project, Recovery};
use sward::world::random::{mix, unit};

use crate::support::sandbox::Sandbox;
use crate::support::*;

const KILLS: u64 = 1000;
const STROKES: u64 = 10_000;

pub fn run() {
    kill_while_saving();
    soak();
}

fn kill_while_saving() {
    let sandbox = Sandbox::new();
    let original = std::fs::read(
        sandbox.save("world.sward", &apply(&meadow(hillside([300, 300].into(), 1.0)), [fill(GRASS, 1.0)])),
    )
    .unwrap();
    let script = json!([{"op": "rescale_heights", "heights": [0, 9]}, {"op": "fill", "layer": "Grass", "density": 2}]);
    sandbox.write("script.json", script.to_string());
    let before = contents(&sandbox.open("world.sward"));
    let save_seconds = sandbox.json("edit world.sward script.json")["save_seconds"].as_f64().unwrap();
    let after = contents(&sandbox.open("world.sward"));
    let journal = sandbox.path("world.sward-journal");

    let mut kills = 0;
    let mut rolled_back = 0;
    let mut attempt = 0;
    while kills < KILLS {
        attempt += 1;
        drop(std::fs::remove_file(&journal));
        sandbox.write("world.sward", &original);
        let mut child =
            sandbox.command("edit world.sward script.json").stdout(std::process::Stdio::null()).spawn().unwrap();
        while !journal.exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_secs_f64(save_seconds * f64::from(unit(mix(attempt)))));
        child.kill().unwrap();
        let has_finished = child.wait().unwrap().success();
        let found = contents(&sandbox.open("world.sward"));
        assert!(found == after || found == before && !has_finished, "attempt {attempt} lost work");
        kills += u64::from(!has_finished);
        rolled_back += u64::from(found == before);
    }
    println!("{kills} kills while saving: {rolled_back} left the old world whole, and {} the new", kills - rolled_back);
}

fn soak() {
    const UNDO_BYTES: usize = 64 << 20;
    let sandbox = Sandbox::new();
    let progress = Progress::default();
    let (mut project, world) =
        Project::open(&sandbox.save("world.sward", &apply(&meadow(flat(513)), [fill(GRASS, 1.0)])), &progress).unwrap();
    let mut history = History::new(world, UNDO_BYTES);
    let recovery = Recovery::start(&sandbox.path("recovery")).unwrap();
    for number in 1..=STROKES {
        let at = [unit(mix(number)) * 512.0, unit(mix(number) >> 16) * 512.0];
        let actions =
            [paint(GRASS, 2.0), BrushAction::Erase(EraseTarget::VisibleLayers), sculpt(SculptTool::Raise, 0.1)];
        let edit = stroke(actions[number as usize % 3].clone(), 16.0, &[at, [at[0] + 20.0, at[1]]]);
        history.commit("Stroke", Arc::new(edit.apply(history.world(), &progress).unwrap()), EditReport::default());
        recovery.record(history.world(), Some(&project), true);
        if number % 100 == 0 {
            project.save(history.world(), &progress).unwrap();
        }
        if number % 2000 == 0 {
            println!("{number} strokes: {:?} MB", crate::memory_mb("VmRSS"));
        }
    }
}
