//! Chooses an export's target and folder, and remembers them for each project.

use std::path::PathBuf;

use eframe::egui::Ui;

use super::{Dialog, Outcome, confirm};
use crate::app::EditorContext;
use crate::app::document::{Deferred, JobKind};
use crate::app::picker::{FileQuery, PickMode};
use crate::app::preferences::ExportChoice;
use crate::app::ui::file_field::FileField;
use crate::app::ui::{fields, widgets};
use crate::export::{ExportOptions, Target};
use crate::world::limits;

pub struct ExportDialog {
    options: ExportOptions,
    folder: FileField,
}

fn project_key(cx: &EditorContext) -> String {
    cx.document.project.as_ref().map(|project| project.path().display().to_string()).unwrap_or_default()
}

/// Each target gets a folder of its own, since some have files of the same name.
fn suggested_folder(cx: &EditorContext, target: Target) -> PathBuf {
    cx.home_folder().join(format!("{}-{}", cx.document.name(), target.name()))
}

impl ExportDialog {
    pub fn open(cx: &mut EditorContext) {
        let remembered = cx.preferences.exports.get(&project_key(cx));
        let options = remembered.map(|choice| choice.options).unwrap_or_default();
        let folder =
            remembered.map_or_else(|| suggested_folder(cx, options.target), |choice| choice.folder.clone().into());
        cx.dialogs.open(Self { options, folder: FileField::new(Some(&folder)) });
    }

    /// Repeats the project's last export, or asks if it has had none.
    pub fn repeat_last(cx: &mut EditorContext) {
        match cx.preferences.exports.get(&project_key(cx)) {
            Some(choice) => cx.document.defer(Deferred::Export(choice.clone())),
            None => Self::open(cx),
        }
    }
}

impl Dialog for ExportDialog {
    fn title(&self) -> &str {
        "Export World"
    }

    fn width(&self) -> f32 {
        560.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let targets: Vec<(Target, &str)> = Target::ALL.iter().map(|&target| (target, target.label())).collect();
        let before = self.options.target;
        fields::list(ui, "Target", &mut self.options.target, &targets);
        let target = self.options.target;
        if target != before && self.folder.path() == Some(suggested_folder(cx, before)) {
            self.folder = FileField::new(Some(&suggested_folder(cx, target)));
        }
        if target.is_mesh() {
            fields::number(ui, "Terrain Error", &mut self.options.error_m, limits::RISE)
                .on_hover_text("How far the simplified terrain may stray; 0 keeps every triangle");
        }
        if target == Target::Gltf {
            fields::toggle(ui, "Instancing", &mut self.options.instancing).on_hover_text(
                "Blender and three.js read it, and Godot does not. Without it each plant is a node, for up to a million",
            );
        }
        self.folder.show(
            ui,
            cx,
            "Folder",
            FileQuery { title: "Export Folder", mode: PickMode::Folder, extensions: &[] },
        );
        fields::row(ui, "Size", |ui| {
            ui.label(format!("About {} MB", widgets::grouped(target.estimated_bytes(cx.world).div_ceil(1_000_000))))
        });
        ui.add_space(4.0);
        let help = target.description();
        widgets::note(
            ui,
            &format!("{help}. This target's last export in the folder is replaced, and other files are left alone."),
        );
        confirm(ui, "Export", self.folder.path(), |folder| {
            let choice = ExportChoice { options: self.options, folder: folder.display().to_string() };
            cx.preferences.exports.insert(project_key(cx), choice.clone());
            cx.document.defer(Deferred::Export(choice));
        })
        .submitting(JobKind::Export)
    }
}
