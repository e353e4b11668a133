//! The start screen. While it is up, the sample world is grown behind it.

use std::path::Path;

use eframe::egui::{self, Ui};

use super::{Dialog, Outcome, TerrainDialog, footer, is_entering};
use crate::app::files::{self, Opened};
use crate::app::ui::widgets::{self, Card};
use crate::app::{Command, EditorContext, Request, previews};
use crate::edit::Generate;
use crate::progress::Progress;
use crate::starter::Preset;
use crate::task::Task;
use crate::world::{Picture, World};

const RECENT_SHOWN: usize = 5;

pub struct StartScreen {
    /// `None` once it has been opened.
    sample: Option<Task<Option<World>>>,
}

impl StartScreen {
    pub fn new() -> Self {
        let grow = |progress: &Progress| {
            Preset::Valley
                .world(Preset::DEFAULT_SAMPLES, Preset::DEFAULT_SPACING_M, Preset::DEFAULT_SEED, progress)
                .ok()
        };
        Self { sample: Some(Task::spawn(grow)) }
    }

    fn presets(ui: &mut Ui, cx: &mut EditorContext) -> Option<Request> {
        let card = |preset: Preset| {
            let draw = move || {
                let land = Generate::new(preset.landform(), Preset::DEFAULT_SEED);
                let extent_m = (Preset::DEFAULT_SAMPLES - 1).as_vec2() * Preset::DEFAULT_SPACING_M;
                previews::landform_map(land, extent_m, 256, &Progress::default()).unwrap_or_else(Picture::placeholder)
            };
            let name = preset.landform().label();
            Card { name, picture: cx.thumbnails.named(ui.ctx(), ("preset", name), draw), is_selected: false }
        };
        let cards = Preset::ALL.map(card).into();
        widgets::gallery(ui, Preset::ALL.len(), cards)
            .map(|index| Request::dialog(TerrainDialog::from_preset(Preset::ALL[index])))
    }
}

impl Dialog for StartScreen {
    fn title(&self) -> &str {
        "Welcome to Sward"
    }

    fn width(&self) -> f32 {
        560.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        if let Some(world) = self.sample.as_ref().and_then(Task::poll) {
            cx.requests.extend(world.map(|world| Request::install(Opened::untitled(world, true))));
            self.sample = None;
        }
        widgets::note(ui, "Start from a planted landscape:");
        let mut chosen = Self::presets(ui, cx);
        let pressed = ui.input_mut(|input| Command::pressed(input, false));
        chosen = chosen.or(pressed.first().map(|&command| Request::Command(command)));
        ui.separator();
        for command in [Command::New, Command::Open, Command::ImportHeightmap, Command::ImportFreeworld] {
            if widgets::command_row(ui, cx, command, command.label(), false).clicked() {
                chosen = Some(Request::Command(command));
            }
        }
        if !cx.preferences.recent.is_empty() {
            ui.separator();
            widgets::note(ui, "Recent projects:");
        }
        for path in cx.preferences.recent.iter().take(RECENT_SHOWN).map(Path::new) {
            let button =
                egui::Button::new(path.file_name().unwrap_or_default().to_string_lossy()).frame_when_inactive(false);
            if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
                chosen = Some(files::open(path.to_owned()));
            }
        }
        let explores = footer(ui, |ui| {
            let clicked = widgets::primary_button(ui, self.sample.is_none(), "Explore the Sample").clicked();
            if self.sample.is_some() {
                ui.spinner();
                ui.weak("Growing a sample valley");
            }
            clicked || self.sample.is_none() && is_entering(ui)
        });
        let flow = if explores || chosen.is_some() { Outcome::Close } else { Outcome::Stay };
        cx.requests.extend(chosen);
        flow
    }
}
