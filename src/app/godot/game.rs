//! The level, running in Godot.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use eframe::egui;

use super::program::{Godot, GodotProcess, POLL};

/// Dropping it leaves the game running.
pub struct Game {
    stop: Sender<()>,
    failure: Receiver<String>,
}

impl Game {
    /// `scene` is a file in the Godot `project`. The editor is woken if the game fails.
    pub fn start(godot: &Godot, project: &Path, scene: &str, egui: egui::Context) -> anyhow::Result<Self> {
        let process = godot.start(|command| command.arg("--path").arg(project).arg(scene))?;
        let (stop, stop_requests) = mpsc::channel();
        let (report, failure) = mpsc::channel();
        std::thread::spawn(move || {
            if let Some(message) = watch(process, &stop_requests)
                && report.send(message).is_ok()
            {
                egui.request_repaint();
            }
        });
        Ok(Self { stop, failure })
    }

    pub fn stop(self) {
        // Nobody listens if it has ended by itself.
        _ = self.stop.send(());
    }

    /// What went wrong, once, if Godot has ended with an error.
    pub fn take_failure(&self) -> Option<String> {
        self.failure.try_recv().ok()
    }
}

fn watch(mut process: GodotProcess, stop_requests: &Receiver<()>) -> Option<String> {
    loop {
        match stop_requests.recv_timeout(POLL) {
            Ok(()) => {
                process.stop();
                return None;
            }
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(status) = process.child.try_wait().ok()? {
            return (!status.success()).then(|| format!("Godot ended with {status}{}", process.last_words()));
        }
    }
}
