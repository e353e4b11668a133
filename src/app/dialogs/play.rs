//! Asks where the level goes for Play in Godot, and where Godot is.

use eframe::egui::Ui;

use super::{Dialog, Outcome, confirm};
use crate::app::EditorContext;
use crate::app::document::{Deferred, ExportPurpose, ExportRequest, JobKind};
use crate::app::picker::{FileQuery, PickMode};
use crate::app::preferences::ExportChoice;
use crate::app::ui::file_field::FileField;
use crate::app::ui::widgets;
use crate::export::Target;

pub struct PlayDialog {
    folder: FileField,
    program: FileField,
}

impl PlayDialog {
    pub fn open(cx: &mut EditorContext) {
        let remembered = cx.preferences.play_folders.get(&cx.document.preference_key());
        let folder = remembered.map_or_else(|| cx.export_folder(Target::GodotScene), Into::into);
        let program = cx.game_runner.program(cx.preferences);
        cx.dialogs.open(Self { folder: FileField::new(Some(&folder)), program: FileField::new(program.as_deref()) });
    }

    /// Exports and plays at once, or asks for what is not known yet.
    pub fn play(cx: &mut EditorContext) {
        let folder = cx.preferences.play_folders.get(&cx.document.preference_key()).cloned();
        match folder.zip(cx.game_runner.program(cx.preferences)) {
            Some((folder, program)) => start(cx, folder, program),
            None => Self::open(cx),
        }
    }
}

fn start(cx: &mut EditorContext, folder: String, program: std::path::PathBuf) {
    let choice = ExportChoice { options: Target::GodotScene.into(), folder, on_save: false };
    cx.document.defer(Deferred::Export(ExportRequest { choice, purpose: ExportPurpose::Play { program } }));
}

impl Dialog for PlayDialog {
    fn title(&self) -> &str {
        "Play in Godot"
    }

    fn width(&self) -> f32 {
        560.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let folder_query = FileQuery { title: "Export Folder", mode: PickMode::Folder, extensions: &[] };
        self.folder.show(ui, cx, "Folder", folder_query);
        let program_query = FileQuery { title: "The Godot 4 Program", mode: PickMode::Open, extensions: &[] };
        self.program.show(ui, cx, "Godot Program", program_query);
        ui.add_space(4.0);
        widgets::note(
            ui,
            "The level is exported to the folder, which may be inside your own Godot project, and you walk about in it. \
            It needs Godot 4, from godotengine.org. Both choices are remembered, and F5 then plays at once.",
        );
        confirm(ui, "Play", self.folder.path().zip(self.program.path()), |(folder, program)| {
            let folder = folder.display().to_string();
            cx.preferences.play_folders.insert(cx.document.preference_key(), folder.clone());
            cx.preferences.godot_program = Some(program.display().to_string());
            start(cx, folder, program);
        })
        .submitting(JobKind::Play)
    }
}
