//! The real binary in a real window, under Xvfb.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::support::sandbox::{Sandbox, files_under};
use crate::support::*;

/// Ends its process, however the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

struct Desktop {
    display: String,
    _server: Running,
}

impl Desktop {
    fn start() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Running(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb; tests/run.sh installs it"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    fn xdotool(&self, arguments: &str) -> String {
        String::from_utf8(
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap().stdout,
        )
        .unwrap()
    }

    /// The editor sets its title at the end of a frame, so the title shows how far it has got.
    fn wait_for_title(&self, title: &str) {
        wait_for(title, || self.xdotool("search --onlyvisible --name Sward$ getwindowname").trim() == title);
    }

    /// With no window manager, nothing else gives a new window the keyboard.
    fn focus_window(&self) {
        self.xdotool("search --onlyvisible --name Sward$ windowfocus --sync");
    }

    fn launch(&self, sandbox: &Sandbox, arguments: &str) -> Running {
        Running(sandbox.command(arguments).env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").spawn().unwrap())
    }

    /// With no pauses, as a quick hand would.
    fn paint(&self) {
        self.xdotool("mousemove 350 420 mousedown 1 mousemove 450 430 mousemove 560 420 mouseup 1");
    }
}

fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        sleep(Duration::from_millis(100));
    }
}

#[test]
fn paints_saves_and_quits_leaving_nothing_to_recover() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start();
    sandbox.save("world.sward", &meadow(flat(65)));
    let mut editor = desktop.launch(&sandbox, "world.sward");
    desktop.wait_for_title("world - Sward");
    desktop.focus_window();
    desktop.paint();
    desktop.wait_for_title("world* - Sward");
    desktop.xdotool("key ctrl+z");
    desktop.wait_for_title("world - Sward");
    desktop.xdotool("key ctrl+y");
    desktop.wait_for_title("world* - Sward");
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_title("world - Sward");
    desktop.xdotool("key ctrl+q");
    wait_for("the editor to quit", || editor.0.try_wait().unwrap().is_some());
    assert!(editor.0.wait().unwrap().success() && sandbox.tree("home/recovery").is_empty());
    assert!(sandbox.open("world.sward").plant_count() > 300);
    let log = std::fs::read_to_string(&files_under(&sandbox.path("home/logs"))[0]).unwrap();
    assert_mentions(
        &log,
        &[env!("CARGO_PKG_VERSION"), "adapter", "label=\"Paint\"", "world.sward", "undone", "redone"],
    );
    assert!(!log.contains("recovery"), "{log}");
}

#[test]
fn killed_while_painting_it_offers_the_finished_strokes_back() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start();
    let on_disk = std::fs::read(sandbox.save("world.sward", &meadow(flat(65)))).unwrap();
    let editor = desktop.launch(&sandbox, "world.sward");
    desktop.wait_for_title("world - Sward");
    desktop.focus_window();
    desktop.paint();
    desktop.wait_for_title("world* - Sward");
    desktop.xdotool("mousemove 300 560 mousedown 1 mousemove 600 560");
    wait_for("recovery", || {
        files_under(&sandbox.path("home/recovery")).iter().any(|file| file.ends_with("unsaved.json"))
    });
    drop(editor);
    desktop.xdotool("mouseup 1");
    assert!(sandbox.read("world.sward") == on_disk);

    let _editor = desktop.launch(&sandbox, "");
    desktop.wait_for_title("Untitled - Sward");
    desktop.focus_window();
    desktop.xdotool("key Return");
    desktop.wait_for_title("world* - Sward");
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_title("world - Sward");
    assert!(sandbox.open("world.sward").plant_count() > 300);
}
