//! What the editor remembers from one run to the next. None of it is part of a project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Command;
use crate::export;
use crate::render::Quality;

const FILE: &str = "preferences.json";
const RECENT_PROJECTS: usize = 10;
/// The sizes that the interface steps through.
pub const ZOOMS: [f32; 9] = [0.5, 0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub size: [f32; 2],
    pub maximised: bool,
    pub panel_width: f32,
    pub zoom: f32,
}

impl Default for Window {
    fn default() -> Self {
        Self { size: [1280.0, 720.0], maximised: false, panel_width: 384.0, zoom: 1.0 }
    }
}

/// The commands that are on or off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Toggles {
    pub wireframe: bool,
    pub contours: bool,
    pub grid: bool,
    pub minimap: bool,
    pub lighting: bool,
    pub wind: bool,
    pub statistics: bool,
    pub history: bool,
    pub messages: bool,
    pub light_theme: bool,
}

impl Default for Toggles {
    fn default() -> Self {
        Self {
            wireframe: false,
            contours: false,
            grid: false,
            minimap: false,
            lighting: true,
            wind: false,
            statistics: false,
            history: false,
            messages: false,
            light_theme: false,
        }
    }
}

impl Toggles {
    pub fn of(&mut self, command: Command) -> Option<&mut bool> {
        Some(match command {
            Command::Wireframe => &mut self.wireframe,
            Command::Contours => &mut self.contours,
            Command::Grid => &mut self.grid,
            Command::Minimap => &mut self.minimap,
            Command::Lighting => &mut self.lighting,
            Command::Wind => &mut self.wind,
            Command::Statistics => &mut self.statistics,
            Command::History => &mut self.history,
            Command::Messages => &mut self.messages,
            Command::LightTheme => &mut self.light_theme,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportChoice {
    pub options: export::Options,
    pub folder: String,
}

/// Paths are kept as text, which JSON needs; one that is not valid Unicode is simply not found again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub window: Window,
    #[serde(rename = "switches")]
    pub toggles: Toggles,
    /// Chosen by the adapter at the first start.
    pub quality: Option<Quality>,
    /// Newest first.
    pub recent: Vec<String>,
    pub last_folder: Option<String>,
    /// By project path; an untitled world's is under the empty path, until another is opened.
    pub exports: BTreeMap<String, ExportChoice>,
}

impl Preferences {
    /// A missing or unreadable file gives the defaults.
    pub fn load(home: &Path) -> Self {
        std::fs::read(home.join(FILE)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    pub fn store(&self, home: &Path) -> std::io::Result<()> {
        std::fs::create_dir_all(home)?;
        export::write_file(&home.join(FILE), &serde_json::to_vec_pretty(self)?)
    }

    pub fn remember_project(&mut self, path: &Path) {
        let text = path.display().to_string();
        self.recent.retain(|recent| *recent != text);
        self.recent.insert(0, text);
        self.recent.truncate(RECENT_PROJECTS);
        self.remember_folder_of(path);
    }

    pub fn remember_folder_of(&mut self, path: &Path) {
        self.last_folder = path.parent().map(|folder| folder.display().to_string());
    }

    pub fn start_folder(&self) -> PathBuf {
        let last = self.last_folder.as_ref().map(PathBuf::from).filter(|folder| folder.is_dir());
        last.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }
}
