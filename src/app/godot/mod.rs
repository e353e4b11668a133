//! Play in Godot: finding the program, and running an exported level in it.

mod game;
mod program;

use std::path::{Path, PathBuf};

use anyhow::Context;

use self::game::Game;
pub use self::program::Godot;
use super::messages::Messages;
use super::preferences::Preferences;
use crate::export::GodotLaunch;
use crate::progress::Progress;

/// A level that Godot can start at once.
pub struct PlayableLevel {
    godot: Godot,
    launch: GodotLaunch,
}

impl PlayableLevel {
    /// Of the export in `folder`, which may be a Godot project or lie in one.
    pub fn prepare(godot: Godot, folder: &Path, progress: &Progress) -> anyhow::Result<Self> {
        let launch = GodotLaunch::of_export(folder)
            .with_context(|| format!("{} is in no Godot project, so it cannot be played", folder.display()))?;
        godot.import_if_new(&launch.project, progress)?;
        Ok(Self { godot, launch })
    }
}

pub struct GameRunner {
    /// Where programs are looked for.
    search_path: Vec<PathBuf>,
    game: Option<Game>,
}

impl GameRunner {
    pub fn new(search_path: Vec<PathBuf>) -> Self {
        Self { search_path, game: None }
    }

    /// The one that the user chose, while it is still there, or else one on the search path.
    pub fn program(&self, preferences: &Preferences) -> Option<PathBuf> {
        let chosen = preferences.godot_program.as_ref().map(PathBuf::from).filter(|path| path.exists());
        chosen.or_else(|| program::find(&self.search_path))
    }

    /// In place of the game that is running, if there is one.
    pub fn play(&mut self, level: &PlayableLevel, egui: &eframe::egui::Context) -> anyhow::Result<()> {
        if let Some(game) = self.game.take() {
            game.stop();
        }
        self.game = Some(Game::start(&level.godot, &level.launch.project, &level.launch.scene, egui.clone())?);
        Ok(())
    }

    pub fn report_failure(&self, messages: &mut Messages) {
        if let Some(failure) = self.game.as_ref().and_then(Game::take_failure) {
            messages.error(failure);
        }
    }
}
